package resolve

import (
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A temporary is what a table that is folded away holds at one point of a job. The table's pointer to it is the place
// that writes change; the value itself never changes, so a copy of it is a snapshot. The zero value holds nothing.
type temporary struct {
	rows      *graph.Scratch
	functions []string
	formulas  map[string]uint64
	filler    *filler
	unnamed   bool // it has real columns that came through a star, and that no statement has named yet
}

func (held temporary) isEmpty() bool { return held.rows == nil }

// feeds gives the edges from real datasets.
func (held temporary) feeds() []graph.Feed {
	if held.rows == nil {
		return nil
	}
	return held.rows.Settle()
}

// joined gives what a table holds if it holds both, or may hold either.
func (held temporary) joined(other temporary) temporary {
	sum := temporary{
		rows: held.rows, formulas: held.formulas, unnamed: held.unnamed || other.unnamed,
		functions: sets.Sorted(slices.Concat(held.functions, other.functions)), filler: joinFillers(held.filler, other.filler),
	}
	if held.rows == nil {
		sum.rows = other.rows
	} else if other.rows != nil && other.rows != held.rows {
		sum.rows = &graph.Scratch{Also: []*graph.Scratch{held.rows, other.rows}}
	}
	if len(other.formulas) > 0 && !maps.Equal(held.formulas, other.formulas) {
		sum.formulas = maps.Clone(other.formulas)
		for name, formula := range held.formulas {
			sum.formulas[name] = combine(sum.formulas[name], formula)
		}
	}
	return sum
}

// sameAs reports whether two temporaries would give the same edges.
func (held temporary) sameAs(other temporary) bool {
	merged := func(feeds []graph.Feed) []graph.Edge {
		edges := make([]graph.Edge, len(feeds))
		for i, feed := range feeds {
			edges[i] = graph.Edge{From: feed.From, Columns: feed.Columns}
		}
		return graph.Merge(edges)
	}
	return slices.Equal(held.functions, other.functions) && (held.rows == other.rows ||
		slices.EqualFunc(merged(held.feeds()), merged(other.feeds()), func(a, b graph.Edge) bool {
			return a.From == b.From && slices.Equal(a.Columns, b.Columns)
		}))
}

// hold adds a write to what its temporary target holds.
func (t *tracer) hold(d *draft) {
	target, held := d.target, d.target.temporary
	written := temporary{functions: t.functionsBehind(d), formulas: t.addFormulas(nil, d), unnamed: d.unnamed}
	if feeds := t.feedsOf(d); len(feeds) > 0 {
		written.rows, written.filler = &graph.Scratch{Feeds: feeds}, t.asFiller(d)
	}
	if d.replaces && target.Kind != graph.View && target.partitions() == nil {
		*held = temporary{}
	}
	if d.creates || target.Kind != graph.View {
		*held = held.joined(written)
	}
}
