package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Path gives a shortest chain of edges from one table to another, with their columns and jobs. If data flows only the
// other way, it gives that chain. Tables come in the order of the flow; where there is none, the Lineage is empty.
func Path(ctx context.Context, r store.Reader, from, to string) (*Lineage, error) {
	return store.Ask(ctx, r, func(ix *store.Index) (*Lineage, error) {
		first, last, err := ix.LookUpBoth(ctx, from, to)
		if err != nil {
			return nil, err
		}
		chain, err := shortestChain(ctx, ix, first, last)
		if err != nil {
			return nil, err
		}
		w := walk{Query: Query{Degrees: true}, ix: ix}
		if w.Edges = []graph.Link{}; chain == nil {
			chain, err = shortestChain(ctx, ix, last, first)
			w.Reversed = chain != nil
		}
		for i := 1; i < len(chain) && !w.Cycle && err == nil; i++ {
			var back []*store.Vertex
			back, err = shortestChain(ctx, ix, chain[i], chain[i-1])
			w.Cycle = back != nil
		}
		if err != nil {
			return nil, err
		}
		w.nodes = chain
		linker := linker{direction: graph.Upstream, columns: true, jobs: true}
		for i, n := range chain {
			w.distances = append(w.distances, i)
			if i > 0 {
				w.Edges = linker.appendLinks(w.Edges, n, placesOf(chain[i-1:i]))
			}
		}
		return w.finish(ctx)
	})
}

// shortestChain searches upstream from the last table, since a table has fewer sources than a hub has consumers.
func shortestChain(ctx context.Context, ix *store.Index, first, last *store.Vertex) ([]*store.Vertex, error) {
	feeds := map[*store.Vertex]*store.Vertex{last: last}
	for level := []*store.Vertex{last}; len(level) > 0 && feeds[first] == nil; {
		if err := ix.Complete(ctx, level, store.ByWrite); err != nil {
			return nil, err
		}
		var next []*store.Vertex
		for _, n := range level {
			for _, a := range n.Arcs[graph.Upstream] {
				if peer := n.Peer(a); feeds[peer] == nil {
					feeds[peer] = n
					next = append(next, peer)
				}
			}
		}
		slices.SortFunc(next, store.CompareVertices)
		level = next
	}
	if feeds[first] == nil {
		return nil, nil
	}
	chain := []*store.Vertex{first}
	for n := first; n != last; n = feeds[n] {
		chain = append(chain, feeds[n])
	}
	return chain, nil
}
