package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Products gives the test of whether some riverhead.yaml declares a table a product, which is read out of sight.
func Products(ctx context.Context, r store.Reader) (isProduct func(table string) bool, err error) {
	products, err := r.Annotations(ctx, graph.ProductKey)
	return func(table string) bool {
		return slices.ContainsFunc(products, func(a graph.Annotation) bool { return graph.MatchesTable(a.Subject, table) })
	}, err
}
