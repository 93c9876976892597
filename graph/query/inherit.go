package query

import (
	"context"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A TableDetail is a table with everything that touches it, its owners, and the comments that its columns inherit.
type TableDetail struct {
	store.TableDetail
	Owners    []graph.Owner      `json:"owners"`
	Inherited []InheritedComment `json:"inherited" doc:"For the columns that have no comment of their own"`
}

// An InheritedComment is that of the column which another one copies.
type InheritedComment struct {
	Column     string `json:"column"`
	Comment    string `json:"comment"`
	FromTable  string `json:"fromTable"`
	FromColumn string `json:"fromColumn"`
}

// Table describes a table. An unknown name gives a *NotFoundError.
func Table(ctx context.Context, r store.Reader, name string) (*TableDetail, error) {
	stored, err := r.Table(ctx, name)
	if err != nil {
		return nil, err
	}
	for i := range stored.Gaps {
		stored.Gaps[i] = shown(&stored.Gaps[i])
	}
	annotations, err := r.Annotations(ctx, OwnerKeys...)
	if err != nil {
		return nil, err
	}
	return store.Ask(ctx, r, func(ix *store.Index) (*TableDetail, error) {
		n, err := ix.LookUp(ctx, stored.Name)
		if err == nil {
			err = ix.Complete(ctx, []*store.Vertex{n}, store.ByWrite, store.ByDeclared)
		}
		if err != nil {
			return nil, err
		}
		inherited, err := inherit(ctx, ix, n, stored.Columns)
		return &TableDetail{*stored, NewDirectory(annotations).ofVertex(n), inherited}, err
	})
}

// An heir is a column on its way upstream in search of a comment.
type heir struct {
	met    map[tablePart]bool
	found  InheritedComment
	barred bool // it is computed somewhere, or its sources disagree
}

// inherit gives a comment to each column without one that is nothing but a copy, if the nearest comments upstream agree.
func inherit(ctx context.Context, ix *store.Index, n *store.Vertex, columns []graph.Column) ([]InheritedComment, error) {
	heirs, level := make([]heir, len(columns)), map[*store.Vertex]map[string][]*heir{n: {}}
	for i, column := range columns {
		if column.Comment == "" {
			heirs[i].met, level[n][column.Name] = map[tablePart]bool{{n, part{column: column.Name}}: true}, []*heir{&heirs[i]}
		}
	}
	for len(level) > 0 {
		if err := ix.Complete(ctx, slices.Collect(maps.Keys(level)), store.ByWrite); err != nil {
			return nil, err
		}
		level = sourcesOf(level)
		tables := slices.SortedFunc(maps.Keys(level), store.CompareVertices)
		if err := ix.Complete(ctx, tables, store.ByDeclared); err != nil {
			return nil, err
		}
		for _, table := range tables {
			for _, column := range table.DeclaredColumns() {
				if column.Comment != "" {
					bequeath(level[table][column.Name], InheritedComment{Comment: column.Comment, FromTable: table.Name, FromColumn: column.Name})
					delete(level[table], column.Name)
				}
			}
			if len(level[table]) == 0 {
				delete(level, table)
			}
		}
	}
	inherited := []InheritedComment{}
	for i, h := range heirs {
		if h.found.Column = columns[i].Name; h.found.Comment != "" && !h.barred {
			inherited = append(inherited, h.found)
		}
	}
	return inherited, nil
}

func bequeath(heirs []*heir, comment InheritedComment) {
	for _, h := range heirs {
		if h.found.Comment == "" {
			h.found = comment
		}
		h.barred = h.barred || h.found.Comment != comment.Comment
	}
}

// sourcesOf moves heirs one edge upstream.
func sourcesOf(level map[*store.Vertex]map[string][]*heir) map[*store.Vertex]map[string][]*heir {
	next := map[*store.Vertex]map[string][]*heir{}
	cross := func(heirs []*heir, source *store.Vertex, edge graph.ColumnEdge) {
		isCopy := edge.Kind == graph.Identity && edge.FromField == "" && edge.ToField == "" && edge.From != graph.AllColumns
		for _, h := range heirs {
			at := tablePart{source, part{column: edge.From}}
			if h.barred = h.barred || !isCopy; h.barred || h.met[at] {
				continue
			}
			if h.met[at] = true; next[source] == nil {
				next[source] = map[string][]*heir{}
			}
			next[source][edge.From] = append(next[source][edge.From], h)
		}
	}
	for n, heirs := range level {
		for _, a := range n.Arcs[graph.Upstream] {
			for edges := n.ColumnEdges(a); edges.More() && len(heirs) > 0; {
				whole := edges
				if to := edges.NearColumn(graph.Upstream); heirs[to] == nil && to != graph.AllColumns {
					continue
				}
				switch edge := whole.Next(); {
				case edge.CopiesAll():
					for edge.From = range heirs {
						cross(heirs[edge.From], n.Peer(a), edge)
					}
				case edge.Kind.IsValue():
					cross(heirs[edge.To], n.Peer(a), edge)
				}
			}
		}
	}
	return next
}
