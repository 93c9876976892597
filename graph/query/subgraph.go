package query

import (
	"context"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Drawing is a set of tables with every edge among them.
type Drawing struct {
	Tables []Card       `json:"tables"` // by name
	Edges  []graph.Link `json:"edges"`  // by target, then source
}

// A Card is a table as a drawing shows it.
type Card struct {
	graph.Table
	graph.Degree
	Gaps int `json:"gaps,omitempty"`
}

func cardOf(n *store.Vertex, columns bool) Card {
	card := Card{n.Declared(), n.Degrees(), len(n.Gaps)}
	if columns {
		card.Table, _ = n.Table()
	}
	return card
}

// Subgraph draws the named tables, leaving out unknown names. Edges come with their jobs. With columns, tables have
// all their columns and edges all their column edges.
func Subgraph(ctx context.Context, r store.Reader, names []string, columns bool) (*Drawing, error) {
	return store.Ask(ctx, r, func(ix *store.Index) (*Drawing, error) {
		nodes, err := ix.Named(ctx, names, store.TableKeys...)
		if err == nil {
			err = ix.CompleteWithGaps(ctx, nodes)
		}
		if err != nil {
			return nil, err
		}
		drawing := &Drawing{Tables: make([]Card, len(nodes)), Edges: []graph.Link{}}
		linker, places := linker{direction: graph.Upstream, columns: columns, jobs: true}, placesOf(nodes)
		for i, n := range nodes {
			drawing.Tables[i] = cardOf(n, columns)
			drawing.Edges = linker.appendLinks(drawing.Edges, n, places)
		}
		return drawing, nil
	})
}

// LinksInto gives the edges that end in the named tables, by target and then source, with their columns and jobs.
func LinksInto(ctx context.Context, r store.Reader, names []string) ([]graph.Link, error) {
	return store.Ask(ctx, r, func(ix *store.Index) ([]graph.Link, error) {
		nodes, err := ix.Named(ctx, names, store.ByWrite)
		linker, links := linker{direction: graph.Upstream, columns: true, jobs: true}, []graph.Link{}
		for _, n := range nodes {
			links = linker.appendLinks(links, n, placesOf(n.Peers(graph.Upstream)))
		}
		return links, err
	})
}
