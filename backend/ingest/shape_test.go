package ingest

import (
	"testing"
)

func TestFoldBridgesWithinAndBetweenJobs(t *testing.T) {
	f := newFixture(t,
		"etl/one.sql", copies("a", "tmp_shared")+copies("tmp_shared", "b"),
		"etl/two.sql", copies("m", "tmp_shared")+copies("tmp_shared", "n"),
		"etl/fill.sql", "create table d.tmp_1 as select p as q from d.p; create table d.tmp_2 as select q as x from d.tmp_1",
		"etl/use.sql", copies("tmp_2", "r")+copies("tmp_unwritten", "s"),
	)
	f.flags("fold", `\.tmp_`)
	f.ingest("etl")
	f.wantColumns("d.a.x > d.b.x", "d.m.x > d.n.x", "d.p.p > d.r.x", "d.tmp_unwritten.x > d.s.x")

	f.write("etl/use.sql", copies("tmp_2", "r2"))
	f.ingest("etl/use.sql")
	f.wantEdges("d.a > d.b", "d.m > d.n", "d.p > d.r2")
	if _, err := f.store.Table(t.Context(), "d.tmp_1"); err == nil {
		t.Error("a folded table is still stored")
	}
}

func TestExcludeLeavesTablesOut(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "audit")+"insert into d.b (x, y) select a.x, l.y from d.a a, d.audit l")
	f.flags("exclude", "audit")
	f.same("tables", f.ingest("etl").Tables, 2)
	f.wantEdges("d.a > d.b")
}

func TestAReusedStagingFileJoinsNoChains(t *testing.T) {
	f := newFixture(t, "etl/a.sh", `for t in a b; do
		hive -e "select x from ads.$t" > /tmp/out.csv
		mysql shop -e "load data local infile '/tmp/out.csv' into table $t (x)"
	done`)
	f.ingest("etl")
	f.wantEdges("ads.a > file:/tmp/out.csv", "ads.a > mysql:shop.a", "ads.b > file:/tmp/out.csv", "ads.b > mysql:shop.b")
}
