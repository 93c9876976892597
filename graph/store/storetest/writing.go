package storetest

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func day(n int) time.Time { return time.Date(2024, 5, n, 1, 2, 3, 4, time.UTC) }

func testEmpty(t *testing.T, database Database) {
	database.everyWay(t, func(t *testing.T, db store.Store) {
		check(t, db.Ping(t.Context()))
		check(t, db.Delete(t.Context(), []string{"s/none"}))
		if _, err := db.Job(t.Context(), "s/none"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("an unknown job gives %v", err)
		}
		model{}.compareParts(t, db, []string{"a"})
		model{}.compareWhole(t, db)
	})
}

// FullJob has a value in every field.
func FullJob() *graph.Job {
	return &graph.Job{
		Source: "etl", Name: "daily/load.sh", Kind: "shell", File: "daily/load.sh", Calls: []string{"sql/b.sql", "sql/a.sql"}, Dialect: "hive",
		Steps: []graph.Step{
			{
				Kind: "insert", File: "sql/b.sql", Line: 300, Dialect: "spark", Target: "dw.sales", Functions: []string{"to_cents"},
				SQL:  "INSERT INTO dw.sales SELECT to_cents(金额) FROM ods.orders WHERE paid",
				Flat: true, Through: []graph.Passage{{File: "sql/a.sql", Line: 2, SQL: "SET @rate = 1", Flat: true}},
				Edges: []graph.Edge{{From: "ods.orders", To: "dw.sales", Columns: []graph.ColumnEdge{
					{From: "金额", To: "cents", FromField: "net", ToField: "all", KeepsFields: true, Kind: graph.Transformation, Expression: "to_cents(金额)", Span: graph.Span{28, 44}, Mask: "to_cents"},
					{From: "paid", Kind: graph.Filter},
				}}},
			},
			{Kind: "insert", Line: 1, SQL: "INSERT INTO dw.log VALUES (1)", Target: "dw.log", Edges: []graph.Edge{}},
		},
		Tables: []graph.Table{{
			Name: "dw.sales", Kind: graph.View, Comment: "销售", Location: "hdfs:/dw/sales", Hosts: []string{"db1:3306"}, Derived: true,
			Columns: []graph.Column{{Name: "cents", Type: "bigint", Comment: "in cents", Required: true}, {Name: "dt", Type: "string", Partition: true}},
		}},
		Functions: []graph.Function{{Name: "to_cents", Class: "shop.ToCents", Jars: []string{"hdfs:/lib/shop.jar"}}},
		Gaps: []graph.Gap{{
			Job: "daily/load.sh", File: "sql/a.sql", Line: 7, Column: 3, Severity: graph.Warning, Code: graph.GapUnknownVariable,
			Message: "no value for db", Subject: "db", Tables: []string{"dw.sales"}, Mentions: graph.MentionsOf("use ${db}"), Accepted: "retired",
		}},
		Uses: []graph.Use{{
			File: "sql/b.sql", Line: 300, Table: "ods.orders", How: graph.Transformation, Target: "dw.sales",
			Columns: []graph.ColumnUse{{Name: "note", How: graph.Select, Implied: true}, {Name: "金额", Field: "net", How: graph.Transformation}},
		}},
		Owners:  []graph.Owner{{Name: "sales", From: "header", File: "daily/load.sh", Line: 2, Section: "finance"}},
		Task:    &graph.Task{Workflow: "night", Name: "load", After: []string{"pull"}, Owner: "sales", Schedule: "@daily", Embeds: "checks", Chooses: true, WorkflowCode: "7", Starts: "8"},
		Routine: "oracle:hr.load", Invokes: []graph.Invocation{{Routine: "oracle:etl.load", File: "sql/a.sql", Line: 2}},
		Runs: &graph.Runs{First: day(1), Last: day(2), Count: 3, IDs: []uint64{0, 7, math.MaxUint64}, Tasks: "[\"任务\"]"},
	}
}

// HoldsFullJob checks a store that format 1 filled with what it knew of FullJob, and that it can still be written.
func HoldsFullJob(t *testing.T, database Database) {
	full := FullJob()
	job := &graph.Job{
		Source: full.Source, Name: full.Name, Kind: full.Kind, File: full.File, Calls: full.Calls, Dialect: full.Dialect,
		Steps: full.Steps, Tables: full.Tables, Functions: full.Functions, Gaps: full.Gaps, Runs: full.Runs,
	}
	job.Steps[0].Flat, job.Steps[0].Through = false, nil
	c := &job.Steps[0].Edges[0].Columns[0]
	*c = graph.ColumnEdge{From: c.From, To: c.To, Kind: c.Kind, Expression: c.Expression, Span: c.Span}
	job.Tables[0].Columns[0].Required, job.Gaps[0].Mentions, job.Gaps[0].Accepted = false, nil, ""
	job.Uses = []graph.Use{
		{
			File: "sql/b.sql", Line: 300, Table: "ods.orders", How: graph.Transformation, Target: "dw.sales",
			Columns: []graph.ColumnUse{{Name: "paid", How: graph.Filter}, {Name: "金额", How: graph.Transformation}},
		},
		{File: "sql/b.sql", Line: 300, Table: "dw.sales", How: graph.Write, Target: "dw.sales", Columns: []graph.ColumnUse{{Name: "cents", How: graph.Write}}},
		{Line: 1, Table: "dw.log", How: graph.Write, Target: "dw.log"},
	}
	database.compare(t, model{job.ID(): job})
	job.Runs, job.Steps = nil, job.Steps[1:]
	database.open(t, job)
	database.compare(t, model{job.ID(): job})
}

func testJobComesBackWhole(t *testing.T, database Database) {
	job := FullJob()
	writer := database.open(t, job)
	version := must(writer.Version(t.Context()))(t)
	check(t, writer.Put(t.Context(), []*graph.Job{job}))
	equal(t, "the version after writing the same job", must(writer.Version(t.Context()))(t), version)
	equal(t, "the job that was put", job, FullJob())
	database.compare(t, model{job.ID(): job})
	database.everyWay(t, func(t *testing.T, db store.Store) {
		equal(t, "functions", must(db.Functions(t.Context()))(t), []store.FunctionUse{{Function: job.Functions[0], Jobs: 1}})
	})
}

func testOddNames(t *testing.T, database Database) {
	long := "db." + strings.Repeat("长", 4000)
	jobs := model{}
	for _, job := range []*graph.Job{
		Job("\xd6\xd0.sql", "a'--;\"`$x{}(x\x00y>\\) -> "+long+"1"), // two file names in GBK
		Job("\xd6\xd1.sql", long+"1(*>*) -> "+long+"2"),
		Job(strings.Repeat("deep/", 2000), "%_ -> ${db}.t"),
	} {
		jobs[job.ID()] = job
	}
	db := database.open(t, jobs.sorted()...)
	database.Inspect = nil // a database may shorten or escape such names in its own view
	database.compare(t, jobs)
	if db.Put(t.Context(), []*graph.Job{{Source: "a/b", Name: "c"}}) == nil {
		t.Error("a source with a slash was stored")
	}
	check(t, db.DeleteSource(t.Context(), "s"))
	database.compare(t, model{})
}

func testJobOwnsItsEdges(t *testing.T, database Database) {
	first, second := Job("1", "a(x>y) -> b"), Job("2", "a(x>y) -> b")
	db := database.open(t, first, second)
	database.compare(t, model{"s/1": first, "s/2": second})
	for _, steps := range [][]string{{"c -> d", "a(x>y) -> b"}, {"c(z>y) -> b"}} {
		first = Job("1", steps...)
		check(t, db.Put(t.Context(), []*graph.Job{first}))
		database.compare(t, model{"s/1": first, "s/2": second})
	}
	check(t, db.Delete(t.Context(), []string{"s/2", "s/2"}))
	database.compare(t, model{"s/1": first})
}

func testRunsAddUp(t *testing.T, database Database) {
	logged := func(step string, first, last time.Time, ids ...uint64) *graph.Job {
		job := Job("node", step)
		job.Runs = &graph.Runs{First: first, Last: last, Count: len(ids), IDs: ids}
		return job
	}
	db := database.open(t)
	for _, c := range []struct {
		put  []*graph.Job
		want *graph.Job
	}{
		{[]*graph.Job{logged("started -> t", time.Time{}, time.Time{})}, logged("started -> t", time.Time{}, time.Time{})},
		{[]*graph.Job{logged("new -> t", day(5), day(6), 5, 6)}, logged("new -> t", day(5), day(6), 5, 6)},
		{[]*graph.Job{logged("old -> t", day(1), day(5), 1, 5)}, logged("new -> t", day(1), day(6), 1, 5, 6)},
		{[]*graph.Job{logged("better -> t", day(6), day(6), 6)}, logged("better -> t", day(1), day(6), 1, 5, 6)},
		{[]*graph.Job{logged("last -> t", day(9), day(9), 9), logged("late -> t", day(8), day(8), 8)}, logged("last -> t", day(1), day(9), 1, 5, 6, 8, 9)},
		{[]*graph.Job{Job("node", "file -> t")}, Job("node", "file -> t")},
	} {
		check(t, db.Put(t.Context(), c.put))
		database.compare(t, model{"s/node": c.want})
	}
}

func testSources(t *testing.T, database Database) {
	kept := Job("1", "a -> b")
	kept.Source = "s0" // the next name after every ID of source s
	db := database.open(t, kept, Job("1", "b -> c"))
	sources := []graph.Source{{Name: "s", Place: "/etl/\xd6", Ingested: day(2), Whole: true, Options: map[string]map[string][]string{".": {"var": {"a=b"}}}, ReadWith: "new"}, {Name: "s0"}}
	version := must(db.Version(t.Context()))(t)
	for _, source := range []graph.Source{sources[1], {Name: "s", ReadWith: "old"}, sources[0]} {
		check(t, db.PutSource(t.Context(), source))
	}
	if must(db.Version(t.Context()))(t) == version {
		t.Error("writing a source kept the version")
	}
	equal(t, "sources", must(database.open(t).Sources(t.Context()))(t), sources)
	if err := db.DeleteSource(t.Context(), ""); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("removing a source with no name gives %v", err)
	}
	check(t, db.DeleteSource(t.Context(), "s"))
	equal(t, "sources", must(db.Sources(t.Context()))(t), sources[1:])
	database.compare(t, model{"s0/1": kept})
}

func testCompetingDeclarations(t *testing.T, database Database) {
	database.open(t,
		declaring("1", graph.Table{Name: "t", Kind: graph.PlainTable, Hosts: []string{"b"}}),
		declaring("2", graph.Table{Name: "t", Kind: graph.View, Columns: columns("x", "y", "z"), Derived: true, Location: "hdfs:/t"}),
		declaring("4", graph.Table{Name: "t", Kind: graph.PlainTable, Columns: columns("b", "a"), Comment: "fourth"}),
		declaring("3", graph.Table{Name: "t", Kind: graph.PlainTable, Columns: columns("d", "c"), Hosts: []string{"a", "b"}}),
		Job("5", "t(e>e) -> u"),
	)
	database.everyWay(t, func(t *testing.T, db store.Store) {
		want := graph.Table{
			Name: "t", Kind: graph.PlainTable, Comment: "fourth", Location: "hdfs:/t", Hosts: []string{"a", "b"}, Columns: columns("d", "c", "e"),
		}
		equal(t, "the table", must(db.Table(t.Context(), "t"))(t).Table, want)
		declared := must(db.Declared(t.Context(), []string{"t", "u", "v"}, func(id string) bool { return id >= "s/3" }))(t)
		equal(t, "without the plain DDL", declared, map[string]graph.Table{"t": {
			Name: "t", Kind: graph.View, Location: "hdfs:/t", Hosts: []string{"b"}, Columns: columns("x", "y", "z"), Derived: true,
		}})
	})
}
