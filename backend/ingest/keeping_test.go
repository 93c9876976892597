package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func TestEqualScriptsAreTwoJobs(t *testing.T) {
	const script = "t=$(basename $0 .sh)\nhive -e \"insert into dw.$t (x) select x from ods.$t\""
	f := newFixture(t, "etl/users.sh", script, "etl/orders.sh", script, "etl/users_backup.sql", copies("a", "b"), "etl/users.sql", copies("b", "c"))
	f.ingest("etl")
	f.wantEdges("d.a > d.b", "d.b > d.c", "ods.orders > dw.orders", "ods.users > dw.users")
}

func TestOneFileIsReadAsInItsFolder(t *testing.T) {
	for name, files := range map[string][]string{
		"dialect": {"etl/ddl.sql", "create table d.a (x int) engine=InnoDB; create table d.b (x int) engine=InnoDB;"},
		"connectors": {
			"etl/riverhead.yaml", "dialect: flink",
			"etl/ddl.sql", "create table d.a (x int) with ('connector'='kafka','topic'='Orders');",
		},
		"nearest DDL": {"etl/prod/ddl.sql", "create table d.b (x int, y int)", "etl/dev/ddl.sql", "create table d.b (y int, x int)"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, append(files, "etl/prod/job.sql", "insert into d.b select x, x from d.a")...)
			f.ingest("etl")
			f.write("etl/prod/job.sql", "insert into d.b select x, x + 1 from d.a")
			f.same("traced", f.ingest("etl/prod/job.sql").Jobs, 1)
			f.wantAsIfFresh("etl")
		})
	}
}

func TestAlterationsCountInAnyOrder(t *testing.T) {
	for _, order := range [][]string{{"ddl", "mig", "jobs"}, {"mig", "jobs", "ddl"}} {
		f := newFixture(t, "ddl/a.sql", "create table d.a (x int); create table d.b (x int)", "jobs/j.sql", "insert into d.b select * from d.a",
			"mig/m.sql", "alter table d.a add columns (y int); alter table d.b add columns (y int)")
		for _, source := range order {
			f.ingest(source)
		}
		f.wantColumns("d.a.x > d.b.x", "d.a.y > d.b.y")
		_, err := Remove(t.Context(), f.store, Removal{Source: "mig"})
		f.must(err)
		f.wantAsIfFresh("ddl", "jobs")
	}
}

func TestOnlyWhatAChangeReachesIsTraced(t *testing.T) {
	f := newFixture(t, "etl/env.sh", "DB=d")
	for i := range 20 {
		f.write(fmt.Sprintf("etl/%d.sh", i), fmt.Sprintf(`source env.sh; hive -e "create table $DB.t%d as select x from $DB.t%d"`, i+1, i))
	}
	f.ingest("etl")
	traced := func() int { s := f.ingest("etl"); return s.Jobs - s.Untouched }
	f.write("etl/7.sh", `source env.sh; hive -e "create table $DB.t8 as select x from $DB.t7 where x > 0"`)
	f.same("after a new filter", traced(), 1)
	f.write("etl/7.sh", `source env.sh; hive -e "create table $DB.t8 as select x, y from $DB.t7"`)
	f.same("after a new column", traced(), 2)
	f.write("etl/env.sh", "DB=e")
	f.same("after what all jobs read", traced(), 20)
	f.wantAsIfFresh("etl")
}

func TestASourceIsNamedByItsLink(t *testing.T) {
	f := newFixture(t, "r1/etl/a.sql", copies("old", "a"), "r2/etl/a.sql", copies("new", "a"))
	for _, under := range []string{"current", "current/etl"} {
		f.store = newStore(t)
		for _, release := range []string{"r1", "r2"} {
			f.remove("current")
			f.must(os.Symlink(release, f.at("current")))
			f.ingest(under)
		}
		f.ingest("r2/etl/a.sql")
		f.wantEdges("d.new > d.a")
		f.same("jobs", len(f.jobs()), 1)
	}
}

func TestAnEmptiedFolderIsRefused(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "b"), "etl/dw/b.sql", copies("b", "c"))
	f.ingest("etl")
	f.remove("etl")
	f.write("etl/dw/NOT_MOUNTED", "")
	for _, path := range []string{"etl", "etl/dw"} {
		if _, err := Run(t.Context(), f.store, f.paths(path), f.opts); !errors.Is(err, ErrEmptied) {
			t.Errorf("%s: error = %v", path, err)
		}
	}
	f.wantEdges("d.a > d.b", "d.b > d.c")
	f.wantGaps()
}

func TestASourceKeepsItsOptions(t *testing.T) {
	f := newFixture(t, "etl/g.sql", "insert overwrite table d.${DST} select x from d.s", "etl/my/a.sql", "insert into ${db}.b (x) select x from ${db}.a", "p.csv", "JOB_NAME,DST\nj,one\n")
	step := func(path string, flags []string, want ...string) {
		t.Helper()
		f.flags(flags...)
		f.ingest(path)
		f.wantEdges(want...)
	}
	step("etl", []string{"params", f.at("p.csv"), "var", "db=m", "var", "password=hunter2"}, "d.s > d.one", "m.a > m.b")
	step("etl/my", []string{"dialect", "mysql"}, "d.s > d.one", "mysql:m.a > mysql:m.b")
	f.write("p.csv", "JOB_NAME,DST\nj,two\n")
	step("etl", nil, "d.s > d.two", "mysql:m.a > mysql:m.b")
	step("etl", []string{"var", "db=e", "dialect", "hive"}, "d.s > d.two", "e.a > e.b")

	if sources, _ := f.store.Sources(t.Context()); strings.Contains(fmt.Sprint(sources), "hunter2") {
		t.Errorf("a password is kept: %v", sources)
	}
	f.remove("p.csv")
	f.flags()
	if _, err := Run(t.Context(), f.store, f.paths("etl"), f.opts); err == nil || !strings.Contains(err.Error(), "--forget") {
		t.Errorf("without its parameter table: %v", err)
	}
	step("etl", []string{"params", "", "var", "DST=three"}, "d.s > d.three", "e.a > e.b")
	f.flags()
	f.opts.Settings.Forget = true
	f.ingest("etl")
	f.wantAsIfFresh("etl")
}

func TestAnUploadCanNameOnlyItsOwnFiles(t *testing.T) {
	f := newFixture(t, "ddl.sql", "create table d.a (secret int)")
	upload := func(schema string) Input {
		return Upload(Bytes("riverhead.yaml", []byte("schema: "+schema)), Bytes("ddl.sql", []byte("create table d.a (x int)")),
			Bytes(".gitignore", []byte("ddl.sql")), Bytes("b.sql", []byte("create table d.b as select * from d.a")))
	}
	t.Chdir(f.dir)
	for _, outside := range []string{f.at("ddl.sql"), "../ddl.sql"} {
		if _, err := Run(t.Context(), f.store, upload(outside), f.opts); !errors.Is(err, ErrBadInput) {
			t.Errorf("%s: error = %v", outside, err)
		}
	}
	f.run(upload("ddl.sql"))
	f.wantJobs("uploads/b.sql")
	f.wantColumns("d.a.x > d.b.x")
}

// A fullStore takes only its first write of jobs.
type fullStore struct {
	store.Store
	writes int
}

func (s *fullStore) Put(ctx context.Context, jobs []*graph.Job) error {
	if s.writes++; s.writes > 1 {
		return store.ErrUnavailable
	}
	return s.Store.Put(ctx, jobs)
}

func TestHalfAnIngestIsAGapUntilItIsFinished(t *testing.T) {
	f := newFixture(t)
	for i := range batchJobs + 2 {
		f.write(fmt.Sprintf("etl/%d.sql", i), copies("a", fmt.Sprint("t", i)))
	}
	if _, err := Run(t.Context(), &fullStore{Store: f.store}, f.paths("etl"), f.opts); !errors.Is(err, store.ErrUnavailable) {
		t.Fatalf("error = %v", err)
	}
	f.wantGaps("incomplete ")
	f.remove("etl/0.sql")
	f.ingest("etl/1.sql")
	f.wantGaps()
	f.wantAsIfFresh("etl")
}

// In a racedStore, another ingest ends while this one saves its records.
type racedStore struct{ store.Store }

func (s racedStore) PutFiles(ctx context.Context, source string, put []graph.File, remove []string) error {
	distrust := func(stored graph.Source) graph.Source { stored.ReadWith = ""; return stored }
	return errors.Join(s.ChangeSource(ctx, source, distrust), s.Store.PutFiles(ctx, source, put, remove))
}

func TestRecordsOfARacedIngestVouchForNothing(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "b"))
	_, err := Run(t.Context(), racedStore{f.store}, f.paths("etl"), f.opts)
	f.must(err)
	f.wantGaps()
	f.same("up to date after the race", f.ingest("etl").UpToDate, false)
	f.same("up to date after that", f.ingest("etl").UpToDate, true)
}

func TestHostsInDifferentVariablesConflict(t *testing.T) {
	pull := func(host string) string {
		return "sqoop import --connect jdbc:mysql://" + host + "/app --table users --columns id --target-dir /in/users"
	}
	f := newFixture(t, "etl/a.sh", pull("$CRM_HOST"), "etl/b.sh", pull("$CRM_HOST"), "etl/c.sh", pull("$HR_HOST"), "etl/d.sh", pull("crm"))
	f.ingest("etl")
	f.wantGaps("host_conflict c.sh")
	f.remove("etl/a.sh")
	f.remove("etl/b.sh")
	f.ingest("etl")
	f.wantGaps()
}

func TestANeededFileThatIsMissingKeepsItsJobs(t *testing.T) {
	f := newFixture(t, "etl/ddl/a.sql", "create table d.a (x int); "+copies("m", "n"), "etl/b.sql", "create table d.b as select * from d.a")
	f.ingest("etl")
	f.remove("etl/ddl")
	f.write("etl/b.sql", "create table d.c as select * from d.a")
	f.ingest("etl/b.sql")
	f.wantColumns("d.a.x > d.c.x", "d.m.x > d.n.x")
	f.wantGaps("unreadable ddl/a.sql")
	f.ingest("etl")
	f.wantAsIfFresh("etl")
}

func TestTheNamesOfFilesOutsideThePathsAreNotStored(t *testing.T) {
	f := newFixture(t, "home/run.sh", "hive -f /opt/a.sql", "home/private/diary.txt", "")
	f.ingest("home/run.sh")
	f.write("home/sql/a.sql", copies("a", "b"))
	f.ingest("home/run.sh")
	f.wantEdges("d.a > d.b")
	f.same("up to date", f.ingest("home/run.sh").UpToDate, true)
	if files, _ := f.store.Files(t.Context(), "home"); strings.Contains(fmt.Sprint(files), "diary") {
		t.Errorf("files = %v", files)
	}
}

func TestAChangeToAProjectReachesItsModels(t *testing.T) {
	f := newFixture(t, "repo/.git/HEAD", "", "repo/.gitignore", "dbt_packages", "repo/dbt_project.yml", "name: shop",
		"repo/models/a.sql", "select {{ picked() }} from d.s", "repo/models/b.sql", "select * from {{ ref('a') }}")
	for i := range 20 {
		f.write(fmt.Sprintf("repo/macros/%d.sql", i), fmt.Sprintf("{%% macro m%d() %%}{%% endmacro %%}", i))
	}
	for _, path := range []string{"repo", "repo/models"} {
		f.store = newStore(t)
		for _, change := range [][]string{
			{"repo/macros/picked.sql", "{% macro picked() %}x{% endmacro %}"},
			{"repo/macros/picked.sql", "{% macro picked() %}{{ lib.extra() }}{% endmacro %}"},
			{"repo/dbt_packages/lib/dbt_project.yml", "name: lib", "repo/dbt_packages/lib/macros/e.sql", "{% macro extra() %}y{% endmacro %}"},
			{"repo/dbt_packages/lib/macros/e.sql", "{% macro extra() %}z{% endmacro %}"},
			{"repo/models/a.sql", "select {{ picked() }}, w from d.s"},
		} {
			f.write(change...)
			f.ingest(path)
			f.wantAsIfFresh(path)
		}
		f.same("up to date", f.ingest(path).UpToDate, true)
		f.remove("repo/dbt_packages")
	}
}
