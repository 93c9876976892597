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
	return t.bridge(t.feedsOf(d), d.target.Name), t.functionsBehind(d)
}

func (t *tracer) bridge(feeds []graph.Feed, target string) []graph.Edge {
	for _, feed := range feeds {
		if feed.Via != nil {
			feed.Via.Settle()
		}
	}
	edges := graph.Bridge(feeds, target)
	for _, edge := range edges {
		t.spend(len(edge.Columns))
	}
	return edges
}

func (t *tracer) functionsBehind(d *draft) []string {
	functions := d.functions
	for _, ref := range d.sources {
		if ref.temporary != nil && len(ref.temporary.functions) > 0 {
			functions = sets.Sorted(slices.Concat(functions, ref.temporary.functions))
		}
	}
	return functions
}

// feedsOf gives a draft's edges under the names of their datasets, with what each temporary table holds by now.
func (t *tracer) feedsOf(d *draft) (feeds []graph.Feed) {
	for i, ref := range d.sources {
		feeds = t.appendFeeds(feeds, ref.table, d.edges[i].Columns)
	}
	return feeds
}

func (t *tracer) appendFeeds(feeds []graph.Feed, def *table, columns []graph.ColumnEdge) []graph.Feed {
	if held := def.temporary; held != nil {
		feed := graph.Feed{From: def.Name, Columns: columns, Via: held.rows}
		if def.isOpen() {
			feed.Declares = func(column string) bool { return def.position(column) >= 0 }
		}
		if held.isEmpty() {
			return feeds
		}
		return append(feeds, feed)
	}
	if def.computed != nil {
		columns = def.withoutComputed(columns)
	}
	feeds = append(feeds, graph.Feed{From: def.Name, Columns: columns})
	if def.external {
		t.session.see(def.asSeen())
	}
	for _, twin := range def.twins {
		own, _ := split(columns, func(c graph.ColumnEdge) bool { return twin.mayHave(c.From) })
		if feeds = append(feeds, graph.Feed{From: twin.Name, Columns: own}); twin.external {
			t.session.see(twin.asSeen())
		}
	}
	return feeds
}

// withoutComputed leads the edges from a local name's computed columns back to the dataset's own.
func (t *table) withoutComputed(columns []graph.ColumnEdge) []graph.ColumnEdge {
	computed, own := split(columns, func(c graph.ColumnEdge) bool { _, ok := t.computed[c.From]; return ok })
	for _, c := range computed {
		formula := &graph.Scratch{Feeds: []graph.Feed{{Columns: t.computed[c.From]}}}
		own = append(own, graph.Bridge([]graph.Feed{{Columns: []graph.ColumnEdge{c}, Via: formula}}, "")[0].Columns...)
	}
	return own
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
