package query

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

var dateInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(19|20)\d\d([-_]?[01]\d([-_]?[0-3]\d(\d\d)?)?)?`) })

// familiesOf gives the tables that stand for many, this one among them: sales_${date} and BigQuery's sales_* for
// sales_20240101. What reads one of those may read this, and no gap says so.
func familiesOf(ctx context.Context, ix *store.Index, n *store.Vertex) ([]*store.Vertex, error) {
	if graph.KindOf(n.Name) != graph.PlainTable {
		return nil, nil
	}
	own := len(n.Name) - len(graph.ParseName(n.Name).Table)
	names := []string{dateInName().ReplaceAllLiteralString(n.Name, "${date}")}
	for _, at := range dateInName().FindAllStringIndex(n.Name, -1) {
		names = append(names, n.Name[:at[0]]+"${date}"+n.Name[at[1]:])
	}
	for end := own; graph.SystemOf(n.Name) == "bigquery" && end <= len(n.Name); end++ {
		names = append(names, n.Name[:end]+"*")
	}
	return ix.Named(ctx, slices.DeleteFunc(names, func(name string) bool { return name == n.Name }), store.TableKeys...)
}
