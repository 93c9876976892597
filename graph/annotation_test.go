package graph_test

import (
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
)

func TestAPatternMatchesANameOrItsLastParts(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"ads.*", "ads.daily"}: true, {"ads.*", "snowflake:db.ads.daily"}: true, {"ads.*", "leads.daily"}: false, {"ads.*", "dw.ads"}: false,
		{"daily", "ads.daily"}: true, {"daily", "ads.new_daily"}: false, {"*_rpt", "ads.a_rpt"}: true, {"a*a*a", "x.aa"}: false,
		{"mysql:shop.*", "mysql:shop.Orders"}: true, {"mysql:shop.*", "shop.orders"}: false,
		{"hdfs:/out/*", "hdfs:/out/a/b"}: true, {"csv", "hdfs:/out/a.csv"}: false,
	} {
		if graph.MatchesTable(pair[0], pair[1]) != want {
			t.Errorf("%s on %s is not %v", pair[0], pair[1], want)
		}
	}
}
