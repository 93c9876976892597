package store

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// declared reconciles the table's declarations. Without any, it gives what the name implies.
func (n *Vertex) declared(skip func(jobID string) bool) (d declaration, found bool) {
	declarations := make([]declaration, 0, 2)
	for _, m := range n.declarations {
		if skip == nil || !skip(n.Job(m).ID) {
			declarations = append(declarations, n.item(m).declaration())
		}
	}
	if len(declarations) == 0 {
		return declaration{Table: graph.Table{Name: n.Name, Kind: graph.KindOf(n.Name)}}, false
	}
	return graph.ReconcileAs(declarations, (*declaration).withWidth), true
}

// DeclaredColumns gives those of the declaration that wins.
func (n *Vertex) DeclaredColumns() []graph.Column {
	d, _ := n.declared(nil)
	return d.table().Columns
}

// Table gives the declared columns, then by name those that only edges and uses know.
// It is open if its declaration or edges say that there may be more.
func (n *Vertex) Table() (t graph.Table, open bool) {
	d, _ := n.declared(nil)
	t = d.table()
	t.Columns = slices.DeleteFunc(t.Columns, func(c graph.Column) bool { return c.Name == graph.AllColumns })
	open = len(t.Columns) < d.width
	known := make(map[string]bool, len(t.Columns))
	for _, c := range t.Columns {
		known[c.Name] = true
	}
	var others []string
	for direction, arcs := range n.Arcs {
		for _, a := range arcs {
			for c := n.ColumnEdges(a); c.more(); {
				name := c.NearColumn(graph.Direction(direction))
				if name == graph.AllColumns {
					open = open || d.width == 0 || d.Derived
				} else if name != "" && !known[name] {
					known[name] = true
					others = append(others, name)
				}
			}
		}
	}
	uses := n.Uses
	if len(t.Columns) == d.width && d.width > 0 && !d.Derived { // DDL has its columns, and edges show the other reads
		uses = n.DeadEnds
	}
	for _, m := range uses {
		for _, columns := n.item(m).useAndColumns(); columns.more(); {
			// DDL may name a column in order to drop it.
			if c := columns.section().columnUse(); c.How != graph.DDL && c.Name != graph.AllColumns && !known[c.Name] {
				known[c.Name] = true
				others = append(others, c.Name)
			}
		}
	}
	for _, name := range sets.Sorted(others) {
		t.Columns = append(t.Columns, graph.Column{Name: name})
	}
	return t, open
}

func (s *store) Table(ctx context.Context, name string) (*TableDetail, error) {
	return Ask(ctx, s, func(ix *Index) (*TableDetail, error) {
		n, err := ix.LookUp(ctx, name)
		if err != nil {
			return nil, err
		}
		if err := ix.CompleteWithGaps(ctx, []*Vertex{n}); err != nil {
			return nil, err
		}
		detail := &TableDetail{Writers: n.stepRefs(n.writes, func(s graph.Step, _ cursor) bool { return s.Target == n.Name }), Gaps: []graph.Gap{}}
		detail.Table, _ = n.Table()
		detail.Readers = n.stepRefs(mentionsOf(n.Arcs[graph.Downstream], nil), func(_ graph.Step, edges cursor) bool { return reads(edges, n.Name) })
		for _, m := range n.Gaps {
			detail.Gaps = append(detail.Gaps, n.Gap(m))
		}
		return detail, nil
	})
}

// CompleteWithGaps fetches every job that bears on the tables.
func (ix *Index) CompleteWithGaps(ctx context.Context, nodes []*Vertex) error {
	if err := ix.Complete(ctx, nodes, WithGaps); err != nil {
		return err
	}
	return ix.Complete(ctx, nodes, TableKeys...)
}

// mentionsOf picks the arcs that lead to a peer, or all of them.
func mentionsOf(arcs []Arc, peer *Vertex) []Mention {
	var mentions []Mention
	for _, a := range arcs {
		if peer == nil || a.Peer == peer.Number {
			mentions = append(mentions, a.Mention)
		}
	}
	return mentions
}

func reads(edges cursor, table string) bool {
	for edges.more() {
		if edges.section().name() == table {
			return true
		}
	}
	return false
}

// stepRefs lists the matching steps of the mentioned jobs.
func (n *Vertex) stepRefs(mentions []Mention, match func(step graph.Step, edges cursor) bool) []StepRef {
	jobs := make([]*Outline, len(mentions))
	for i, m := range mentions {
		jobs[i] = n.Job(m)
	}
	refs := []StepRef{}
	for _, job := range byID(jobs) {
		i := 0
		for step, edges := range job.steps() {
			if match(step, edges) {
				refs = append(refs, RefOf(&step, job.ID, i))
			}
			i++
		}
	}
	return refs
}

func (s *store) Declared(ctx context.Context, names []string, skip func(jobID string) bool) (map[string]graph.Table, error) {
	return Ask(ctx, s, func(ix *Index) (map[string]graph.Table, error) {
		nodes, err := ix.Named(ctx, names, ByDeclared)
		tables := make(map[string]graph.Table, len(nodes))
		for _, n := range nodes {
			if d, found := n.declared(skip); found {
				tables[n.Name] = d.table()
			}
		}
		return tables, err
	})
}

// RefOf points at a step, given its job and its place in it.
func RefOf(s *graph.Step, jobID string, i int) StepRef {
	return StepRef{Job: jobID, Step: i, Kind: s.Kind, File: s.File, Line: s.Line, Target: s.Target}
}

// StepsFrom lists the steps that write the table and read another.
func (n *Vertex) StepsFrom(source *Vertex) []StepRef {
	return n.stepRefs(mentionsOf(n.Arcs[graph.Upstream], source), func(s graph.Step, edges cursor) bool {
		return s.Target == n.Name && reads(edges, source.Name)
	})
}

// A Part is a column, or a field such as addr.zip.
type Part struct {
	Name, Comment string
	IsField       bool
}

// DeclaredFields lists the fields that a column's type gives it, each as addr.zip.
func DeclaredFields(c graph.Column) []string { return appendFields(nil, c.Name, c.Type, 0) }

func appendFields(paths []string, path, declared string, depth int) []string {
	names, types := graph.MembersOf(declared)
	for i := 0; i < len(names) && depth < graph.MaxFieldDepth; i++ {
		inner := graph.JoinFields(path, graph.ColumnPath{Fields: names[i : i+1]}.Field())
		paths = appendFields(append(paths, inner), inner, types[i], depth+1)
	}
	return paths
}
