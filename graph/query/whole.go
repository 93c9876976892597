package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Nodes lists every table by name, with its degree.
func Nodes(ctx context.Context, r store.Reader) ([]Node, error) {
	return store.Ask(ctx, r, func(ix *store.Index) ([]Node, error) {
		tables, err := ix.Tables()
		slices.SortFunc(tables, store.CompareVertices)
		nodes := make([]Node, len(tables))
		for i, n := range tables {
			nodes[i] = Node{Name: n.Name, Kind: n.Kind, Degree: n.Degrees()}
		}
		return nodes, err
	})
}
