package query_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func TestSearchRanking(t *testing.T) {
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "riverhead.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	job := storetest.Job("load_order.sql", "dw.reorder ods.ods_order dw.order_items kafka:Order a_very_long_database.order -> dw.sales")
	job.Tables = []graph.Table{{Name: "dw.sales", Comment: "每日订单 per order", Columns: []graph.Column{
		{Name: "border"}, {Name: "order_id"}, {Name: "order"}, {Name: "amount", Comment: "订单金额 of the order"},
	}}}
	if err := store.Put(t.Context(), []*graph.Job{job}); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"ORDER": "kafka:Order a_very_long_database.order dw.order_items ods.ods_order dw.sales.order dw.reorder " +
			"dw.sales.order_id dw.sales.border dw.sales s/load_order.sql dw.sales.amount",
		"订单":              "dw.sales dw.sales.amount",
		"额":               "dw.sales.amount",
		"items order":     "dw.order_items",
		"sales bord":      "dw.sales.border",
		"sales.ord":       "dw.sales.order dw.sales.order_id",
		"dw.sales.amount": "dw.sales.amount",
		"`dw`.`sales`":    "dw.sales",
		"load_order.sql":  "s/load_order.sql",
		"%":               "",
		" ":               "",
	} {
		all := strings.Fields(want)
		for limit := 1; limit <= len(all)+1; limit++ {
			hits, err := query.Search(t.Context(), store, text, limit)
			var names []string
			for _, hit := range hits {
				names = append(names, hit.Name)
			}
			if got, want := strings.Join(names, " "), strings.Join(all[:min(limit, len(all))], " "); err != nil || got != want {
				t.Errorf("the first %d for %q: got %s, %v, want %s", limit, text, got, err, want)
			}
		}
	}
}
