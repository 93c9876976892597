package ingest

import (
	"fmt"
	"slices"
	"testing"
)

func TestOrderOfIngestsDoesNotMatter(t *testing.T) {
	files := []string{
		"pull/shop.sh", "sqoop import --connect jdbc:mysql://db/shop --table shops --columns no,title --target-dir /in/shop/2024-01-01",
		"ddl/shop.sql", "create external table ods.shop (id int, name string) location 'hdfs://nn:9000/in/shop'",
		"dw/first.sql", "create table dw.first as select * from ods.shop",
		"dw/second.sql", "create table dw.second as select * from dw.first",
	}
	for _, order := range [][]string{{"pull", "dw", "ddl"}, {"ddl", "dw", "pull"}, {"dw", "ddl", "pull"}} {
		f := newFixture(t, files...)
		for _, source := range order {
			f.ingest(source)
		}
		f.wantEdges("dw.first > dw.second", "mysql:shop.shops > ods.shop", "ods.shop > dw.first")
		f.wantAsIfFresh("ddl", "dw", "pull")
	}
}

func TestChangedDDLReachesStoredStars(t *testing.T) {
	f := newFixture(t, "etl/ddl.sql", "create table d.a (x int)",
		"etl/b.sql", "create table d.b as select * from d.a", "etl/c.sql", "create view d.c as select * from d.b")
	f.ingest("etl")
	f.write("etl/ddl.sql", "create table d.a (y int)")
	f.same("refreshed", f.ingest("etl/ddl.sql").Refreshed, 2)
	f.wantColumns("d.a.y > d.b.y", "d.b.y > d.c.y")

	f.write("etl/ddl.sql", "create table d.a (y bigint comment 'wider')")
	f.ingest("etl/ddl.sql")
	f.wantAsIfFresh("etl")

	f.write("etl/ddl.sql", "create table d.other (y int)")
	f.ingest("etl/ddl.sql")
	f.wantAsIfFresh("etl")
}

func TestWithdrawnDDLIsNoticedAmongManyChanges(t *testing.T) {
	f := newFixture(t, "ddl/z.sql", "create table d.a (x int)", "etl/b.sql", "create table d.b as select * from d.a")
	for i := range 2*batchJobs + 1 {
		f.write(fmt.Sprintf("ddl/many/%d.sql", i), fmt.Sprintf("create table d.t%d (x int)", i))
	}
	f.ingest("ddl", "etl")
	f.remove("ddl")
	f.write("ddl/other.sql", "create table d.other (x int)")
	f.ingest("ddl")
	f.wantColumns("d.a.* > d.b.*")
}

func TestJobsThatCannotBeReadAgainAreMarkedStale(t *testing.T) {
	f := newFixture(t, "ddl/a.sql", "create table d.a (x int)",
		"etl/b.sql", "create table ${db}.b as select * from d.a", "gone/c.sql", "create table d.c as select * from d.a")
	upload := Files(Bytes("e.sql", []byte("create table d.e as select * from d.a")))
	f.ingest("ddl", "gone")
	f.run(upload)
	f.flags("var", "db=d")
	f.ingest("etl")
	f.flags()
	f.remove("gone")
	for _, columns := range []string{"y int", "z int"} {
		f.write("ddl/a.sql", "create table d.a ("+columns+")")
		f.same("stale", f.ingest("ddl").Stale, 2)
		f.wantGaps("stale c.sql", "stale e.sql")
	}
	f.run(upload)
	f.wantGaps("stale c.sql")
	f.wantColumns("d.a.x > d.c.x", "d.a.z > d.b.z", "d.a.z > d.e.z")

	f.write("gone/c.sql", "create table d.c as select * from d.a")
	f.ingest("gone")
	f.wantGaps()
}

func TestTablesThatCopyEachOtherSettle(t *testing.T) {
	f := newFixture(t, "one/a.sql", "create table d.a as select * from d.b", "two/b.sql", "create table d.b as select *, 1 as n from d.a")
	for _, source := range slices.Repeat([]string{"one", "two"}, 2) {
		f.ingest(source)
	}
	f.wantEdges("d.a > d.b", "d.b > d.a")
}

func TestANewFileReachesProgramsOnlyIfTheyCouldImportIt(t *testing.T) {
	f := newFixture(t, "etl/job.py", "from names import TARGET\nspark.sql(f'insert into {TARGET} (x) select x from d.a')")
	f.ingest("etl")
	f.write("etl/other.sql", copies("m", "n"))
	f.same("jobs that a script leaves alone", f.ingest("etl").Untouched, 1)
	f.write("etl/lib/names.py", "TARGET = 'd.b'")
	f.ingest("etl")
	f.wantEdges("d.a > d.b", "d.m > d.n")
}
