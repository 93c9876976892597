package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// fold gives a draft's edges between real datasets: a temporary table gives way to what was written to it, and a
// local name to the dataset behind it.
func (t *tracer) fold(d *draft) (edges []graph.Edge, functions []string) {
	plain := d.target.written == d.target.Name
	for _, ref := range d.sources {
		plain = plain && ref.written == ref.Name && ref.temporary == nil && !ref.external && ref.computed == nil && ref.twins == nil
	}
	if plain {
		return slices.Clip(d.edges), d.functions
	}
	functions = d.functions
	add := func(from string, columns []graph.ColumnEdge) {
		t.spend(len(columns))
		edges = append(edges, graph.Edge{From: from, To: d.target.Name, Columns: columns})
	}
	for i, ref := range d.sources {
		columns := d.edges[i].Columns
		if held := ref.temporary; held != nil {
			functions = sets.Sorted(slices.Concat(functions, held.functions))
			// A star written to the table stands only for the columns that it does not declare.
			declared, others := split(columns, func(c graph.ColumnEdge) bool {
				return c.From != graph.AllColumns && ref.position(c.From) >= 0 && ref.isOpen()
			})
			for _, before := range held.edges {
				_, named := split(before.Columns, isStarCopy)
				if len(declared) > 0 {
					add(before.From, graph.Chain(named, declared))
				}
				undeclared, _ := split(before.Columns, func(c graph.ColumnEdge) bool {
					return !ref.isOpen() || c.To == graph.AllColumns || ref.position(c.To) < 0
				})
				add(before.From, graph.Chain(undeclared, others))
			}
			continue
		}
		if ref.computed != nil {
			var computed []graph.ColumnEdge
			computed, columns = split(columns, func(c graph.ColumnEdge) bool { _, ok := ref.computed[c.From]; return ok })
			for _, c := range computed {
				columns = append(columns, graph.Chain(ref.computed[c.From], []graph.ColumnEdge{c})...)
			}
		}
		add(ref.Name, columns)
		if ref.external {
			t.session.see(ref.asSeen())
		}
		for _, twin := range ref.twins {
			own, _ := split(columns, func(c graph.ColumnEdge) bool { return twin.mayHave(c.From) })
			if add(twin.Name, own); twin.external {
				t.session.see(twin.asSeen())
			}
		}
	}
	return graph.MergeStep(edges), functions
}

func split[T any](items []T, test func(T) bool) (yes, no []T) {
	for _, item := range items {
		if test(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}
