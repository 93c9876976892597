package query

import (
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Nodes lists every table by name, with its degree.
func Nodes(ctx context.Context, r store.Reader) ([]Node, error) {
	return store.Ask(ctx, r, func(ix *store.Index) ([]Node, error) {
		tables, err := ix.Survey(ctx, func(string) bool { return true })
		if err != nil {
			return nil, err
		}
		return nodesOf(ctx, ix, tables)
	})
}

// TablesIn gives the best connected of a database's tables whose names hold a text, in any letter case, and counts them
// all. A limit of 0 gives all.
func TablesIn(ctx context.Context, r store.Reader, database, text string, limit int) (first []Node, total int, err error) {
	isIn, text := isInDatabase(database), strings.ToLower(strings.TrimSpace(text))
	first, err = store.Ask(ctx, r, func(ix *store.Index) ([]Node, error) {
		tables, err := ix.Survey(ctx, func(name string) bool { return isIn(name) && strings.Contains(strings.ToLower(name), text) })
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(tables, func(a, b store.Surveyed) int { return b.Upstream + b.Downstream - a.Upstream - a.Downstream })
		if total = len(tables); limit > 0 {
			tables = tables[:min(limit, total)]
		}
		return nodesOf(ctx, ix, tables)
	})
	return first, total, err
}

// EdgesBetween gives the first of the table edges from one database to another, and counts them all.
func EdgesBetween(ctx context.Context, r store.Reader, from, to string, limit int) (first []graph.Edge, total int, err error) {
	first, err = store.Ask(ctx, r, func(ix *store.Index) (first []graph.Edge, err error) {
		first, total, err = ix.Links(ctx, isInDatabase(from), isInDatabase(to), limit)
		return first, err
	})
	return first, total, err
}

func isInDatabase(database string) func(name string) bool {
	last := database[strings.LastIndexAny(database, ".:")+1:] // which rules out most names without taking them apart
	return func(name string) bool { return strings.Contains(name, last) && graph.DatabaseOf(name) == database }
}

// nodesOf looks up the kinds that a survey left open.
func nodesOf(ctx context.Context, ix *store.Index, tables []store.Surveyed) ([]Node, error) {
	nodes, places := make([]Node, len(tables)), map[string]int{}
	var open []string
	for i, t := range tables {
		if nodes[i] = (Node{Name: t.Name, Kind: t.Kind, Degree: t.Degree}); t.Kind == "" {
			places[t.Name], open = i, append(open, t.Name)
		}
	}
	return nodes, ix.InParts(ctx, open, []store.Key{store.ByDeclared}, func(_ *store.Index, declared []*store.Vertex) error {
		for _, n := range declared {
			nodes[places[n.Name]].Kind = n.Kind
		}
		return nil
	})
}

// TableNames gives, sorted, the names that start with a text.
func TableNames(ctx context.Context, r store.Reader, start string) ([]string, error) {
	return store.Ask(ctx, r, func(ix *store.Index) ([]string, error) {
		return ix.TableNames(ctx, func(name string) bool { return strings.HasPrefix(name, start) })
	})
}
