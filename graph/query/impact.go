package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// An ImpactQuery asks what dropping or changing a table, a column or a field would touch.
type ImpactQuery struct {
	Table  string
	Column string
	Depth  int // 0 for all
	Limit  int // tables further downstream; 0 for all
}

// A Verdict says whether something is safe to drop.
type Verdict string

// The verdicts.
const (
	InUse   Verdict = "in_use"  // something reads it
	Unknown Verdict = "unknown" // nothing is known to, but there are doubts
	Unused  Verdict = "unused"
)

// An Assessment answers an ImpactQuery.
type Assessment struct {
	Table   string  `json:"table"`
	Column  string  `json:"column,omitempty"` // as the table spells it, with its field
	Verdict Verdict `json:"verdict" enum:"in_use,unknown,unused"`
	Readers int     `json:"readers"` // how many statements read it; one that several jobs run counts once
	Others  int     `json:"others"`  // how many write it, or name it in DDL

	Uses      []Usage      `json:"uses"`             // the statements that name it: those that read, then write, then DDL
	Itself    *Affected    `json:"itself,omitempty"` // what else of its own table a column shapes
	Tables    []Affected   `json:"tables"`           // further downstream, nearest first
	DeadEnds  []Usage      `json:"deadEnds"`         // the statements that read those, and write nothing from them
	Doubts    []Doubt      `json:"doubts"`           // its own first
	Truncated bool         `json:"truncated"`        // the limit cut the tables short
	AsOf      *store.Dated `json:"asOf,omitempty"`   // if it is of the past

	Owners      []Contact `json:"owners"`      // who to tell: first those with uses
	Unowned     []int     `json:"unowned"`     // the indexes of the uses that have no owner
	KnowsOwners bool      `json:"knowsOwners"` // false if nothing names any, so that to have none is no news
}

// An Affected table lies downstream of what was asked about.
type Affected struct {
	Name     string          `json:"name"`
	Kind     graph.TableKind `json:"kind"`
	Distance int             `json:"distance"`
	Columns  []ReachedColumn `json:"columns,omitempty"` // those whose values a column shapes
	Rows     bool            `json:"rows,omitempty"`    // a column shapes which rows it has
	Jobs     []string        `json:"jobs"`              // those that carry it there
	Owners   []string        `json:"owners,omitempty"`
}

// Impact says what uses a table, a column or a field, what lies further downstream, and what could be hidden from both.
// An unknown name gives a *NotFoundError.
func Impact(ctx context.Context, r store.Reader, q ImpactQuery) (*Assessment, error) {
	annotations, err := r.Annotations(ctx, OwnerKeys...)
	if err != nil {
		return nil, err
	}
	return afterChange(ctx, r, q, func(w *walk) (*Assessment, error) {
		a, err := w.assess(ctx)
		if err == nil {
			w.addOwners(a, NewDirectory(annotations))
		}
		return a, err
	})
}

// afterChange walks to all that a change reaches, by values or by rows, and answers from that.
func afterChange[T any](ctx context.Context, r store.Reader, q ImpactQuery, answer func(*walk) (*T, error)) (*T, error) {
	if q.Limit > 0 {
		q.Limit++ // a walk counts its start
	}
	unread, err := r.Unread(ctx)
	if err != nil {
		return nil, err
	}
	return store.Ask(ctx, r, func(ix *store.Index) (*T, error) {
		w := &walk{ix: ix, unread: unread, brief: true, withFamilies: true, Query: Query{
			Direction: graph.Downstream, Table: q.Table, Column: q.Column, Depth: q.Depth, Limit: q.Limit, Indirect: true,
		}}
		if err := w.follow(ctx); err != nil {
			return nil, err
		}
		if err := ix.Complete(ctx, w.nodes[:1], store.TableKeys...); err != nil {
			return nil, err
		}
		if err := ix.Complete(ctx, w.nodes, store.ByDeclared); err != nil {
			return nil, err
		}
		return answer(w)
	})
}

func (w *walk) assess(ctx context.Context) (*Assessment, error) {
	start, asked, tables := w.nodes[0], w.nodes[:1+len(w.families)], w.affected()
	a := &Assessment{
		Table: start.Name, Verdict: Unused, Uses: usesOf(asked, w.starts), Tables: tables[len(asked):], DeadEnds: []Usage{}, Truncated: w.Truncated,
	}
	if w.Column != "" {
		itself := tables[0]
		a.Column = graph.JoinFields(w.starts[0].column, w.starts[0].field)
		itself.Columns = slices.DeleteFunc(slices.Clone(itself.Columns), func(c ReachedColumn) bool { return c.Distance == 0 })
		if itself.Rows || len(itself.Columns) > 0 {
			a.Itself = &itself
		}
	}
	err := w.eachDeadEnd(ctx, func(n *store.Vertex, m store.Mention, use graph.Use) {
		isListed := func(c graph.ColumnUse) bool { return touches(c, w.starts) }
		if !slices.Contains(asked, n) || w.Column != "" && !slices.ContainsFunc(use.Columns, isListed) {
			use.How, use.Target = graph.Select, ""
			a.DeadEnds = append(a.DeadEnds, newUsage(n.Job(m), use))
		}
	})
	if err != nil {
		return nil, err
	}
	own, further, err := w.doubts(ctx)
	a.Doubts = append(append([]Doubt{}, own...), further...)
	if a.Readers, a.Others = countStatements(a.Uses); a.Readers > 0 {
		a.Verdict = InUse
	} else if len(own) > 0 {
		a.Verdict = Unknown
	}
	return a, err
}

// affected describes the tables of a brief walk.
func (w *walk) affected() []Affected {
	tables := make([]Affected, len(w.nodes))
	for i, n := range w.nodes {
		_, rows := w.rowsReached[n]
		tables[i] = Affected{Name: n.Name, Kind: n.Kind, Distance: w.distances[i], Rows: rows, Jobs: []string{}}
		if w.Column != "" {
			tables[i].Columns = w.Tables[i].Columns
		}
	}
	slices.Sort(w.ways)
	w.ways = slices.Compact(w.ways)
	ways := w.ways
	jobs := make([]string, 0, len(ways))
	for len(ways) > 0 {
		table, first := ways[0]>>32, len(jobs)
		for ; len(ways) > 0 && ways[0]>>32 == table; ways = ways[1:] {
			jobs = append(jobs, w.nodes[0].Job(store.Mention{JobNumber: int32(ways[0])}).ID)
		}
		if place := w.places[int32(table)]; place != refused {
			tables[place].Jobs = slices.Clip(jobs[first:])
			slices.Sort(tables[place].Jobs)
		}
	}
	return tables
}
