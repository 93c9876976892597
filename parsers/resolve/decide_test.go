package resolve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each repository is files as jobsOf reads them, with the dialect and database of each after "=>" on its first line.
var repositories = map[string]string{
	"one file's project is every file's": `
-- file a.sql => bigquery
create view ` + "`kiln-1.mart.pots` as select id from `kiln-1.raw.pots`" + `
-- file b.sql => bigquery kiln-1
create view mart.glazed as select id from mart.pots
-- file c.sql => bigquery kiln-1
create view shop.stock as select id from mart.glazed`,

	"signs that each fit several engines meet in one": `
-- file a.sql => snowflake
create or replace table farm.mart.eggs as select id from farm.raw.eggs
-- file b.sql => snowflake
use database farm; use schema mart; create view fresh as select id from eggs
-- file c.sql => snowflake
create view farm.mart.boxes as select id::string as id from farm.mart.eggs
-- file d.sql => snowflake farm
create view mart.trays as select id from mart.boxes`,

	"Databricks's catalog is that of the other files": `
-- file a.sql => databricks
create or refresh streaming table prod.bronze.kegs as select id from stream(prod.raw.kegs)
-- file b.sql => databricks prod
create view gold.kegs as select id from bronze.kegs`,

	"bare names are in the dataset that has most of them": `
-- file a.sql => bigquery mill-1 flour
create table sacks as select safe_cast(id as int64) as id from ` + "`mill-1.flour.bins` join `mill-1.grain.sacks` using (id)" + `
-- file b.sql => bigquery mill-1 flour
create table bins as select id from ` + "`mill-1.flour.sacks`" + ` -- and is read in a.sql`,

	"prose is no USE": `
-- file a.sql => snowflake
create procedure p() returns int language javascript as $$ return 1 /2; // for use in pivots
  use in any way; $$; insert into mart.a select id from raw.a
-- file b.sql => snowflake
insert into mart.b select id from mart.a`,

	"DDL tells Redshift from PostgreSQL": `
-- file ddl/nets.sql => redshift
create table sea.nets (id int) distkey (id)
-- file load/catch.sql => redshift
insert into port.catch select id::text from port.boats`,

	"a source's dump does not take the warehouse's plain SQL": `
-- file shop.sql => mysql
create table shop.carts (id int auto_increment) engine=InnoDB
-- file index.sql => mysql
create index i on shop.carts (id)
-- file day.sql => hive
insert into dws.cart_day select id from ods.carts`,

	"each folder keeps its engine": `
-- file erp/load.sql => sqlserver
set nocount on; insert into a select x from b
-- file erp/view.sql => sqlserver
create view v as select x from c
-- file crm/load.sql => oracle
insert into d select x from e, f where e.k = f.k(+)
-- file crm/view.sql => oracle
create view w as select x from g`,

	"a folder's name and an extension choose among the engines that fit": `
-- file teradata/load.sql => teradata
insert into a.b select x from a.c
-- file oracle/ods.sql => hive
create table ods.emp (id string) stored as orc
-- file jobs/load.prc => oracle
insert into m.n select x from m.o`,

	"one Spark script does not make Hive's its own": `
-- file a.sql => hive
insert overwrite table a select x from b
-- file b.sql => hive
insert overwrite table c select x from a
-- file c.sql => hive
insert overwrite table d select x from c
-- file d.sql => spark
create table e using parquet as select x from d`,

	"a database that is copied from is not the job's own": `
-- file copy.sql => sqlserver
set nocount on; insert into dbo.hops select x from landing.dbo.hops
-- file brew.sql => sqlserver
insert into dbo.beer select x from dbo.hops`,

	"a script that names no database takes that of its tables": `
-- file ddl.sql => sqlserver
use cellar; create table dbo.casks (id uniqueidentifier)
-- file fill.sql => sqlserver cellar
insert into dbo.bottles select id from dbo.casks
-- file sell.sql => sqlserver cellar
insert into dbo.sales select id from dbo.bottles`,
}

func evidenceOfAll(jobs []*Job) (all []Evidence) {
	for _, job := range jobs {
		all = append(all, NewCatalog(Options{}).EvidenceOf(job))
	}
	return all
}

func TestDecide(t *testing.T) {
	for name, text := range repositories {
		t.Run(name, func(t *testing.T) {
			jobs := jobsOf("", text)[1:]
			var want, got []string
			for _, job := range jobs {
				want = append(want, job.Name)
				job.File, _, _ = strings.Cut(job.Name, " =>")
			}
			for i, d := range Decide(evidenceOfAll(jobs)) {
				got = append(got, strings.TrimSpace(fmt.Sprint(jobs[i].File, " => ", d.Dialect, " ", d.Database, " ", d.Schema, d.Rival)))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDecisionsDoNotDependOnOrder(t *testing.T) {
	var all []Evidence
	for _, text := range repositories {
		all = append(all, evidenceOfAll(jobsOf("", text)[1:])...)
	}
	want, random := Decide(all), rand.New(rand.NewPCG(1, 1))
	for range 50 {
		order := random.Perm(len(all))
		shuffled := make([]Evidence, len(all))
		for i, from := range order {
			shuffled[i] = all[from]
		}
		for i, got := range Decide(shuffled) {
			if got != want[order[i]] {
				t.Fatalf("%+v gives %+v, and in another order %+v", shuffled[i], want[order[i]], got)
			}
		}
	}
}

func TestACloseCallIsReported(t *testing.T) {
	lines := describe(Analyze(Options{}, jobsOf("", `-- file a.sql
set nocount on; insert into a select x from b
-- file b.sql
insert into c select x from d, e where d.k = e.k(+)
-- file plain.sql
insert into f (x) select x from g`)...)...)
	if !slices.Contains(lines, "! uncertain_dialect sqlserver") {
		t.Errorf("no close call in %q", lines)
	}
}
