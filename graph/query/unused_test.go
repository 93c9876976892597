package query_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

var (
	inventoryTables  = []string{"a.t", "a.u", "a.v", "b.t", "b.w", "b.x", "b.day_20240101", "b.day_${date}"}
	inventoryColumns = []string{"id", "p", "q", "r"}
)

func oneOf[T any](dice *rand.Rand, list ...T) T { return list[dice.IntN(len(list))] }

func sparseJobs(dice *rand.Rand) []*graph.Job {
	jobs := []*graph.Job{{Source: "s", Name: "ddl"}}
	for _, name := range inventoryTables {
		table := graph.Table{Name: name, Kind: graph.PlainTable}
		for _, column := range inventoryColumns {
			table.Columns = append(table.Columns, graph.Column{Name: column})
		}
		jobs[0].Tables = append(jobs[0].Tables, table)
	}
	for i := range dice.IntN(8) {
		job := &graph.Job{Source: "s", Name: fmt.Sprint("j", i)}
		from, to, column := oneOf(dice, inventoryTables...), oneOf(dice, inventoryTables...), oneOf(dice, inventoryColumns...)
		if dice.IntN(12) == 0 {
			column = graph.AllColumns
		}
		if how := oneOf(dice, graph.Identity, graph.Identity, graph.Identity, graph.Select, graph.DDL); how == graph.Identity {
			job.Steps = []graph.Step{{Kind: "insert", Target: to, Edges: []graph.Edge{{From: from, To: to, Columns: []graph.ColumnEdge{{From: column, To: column, Kind: how}}}}}}
		} else {
			job.Uses = []graph.Use{{Table: from, How: how, Columns: []graph.ColumnUse{{Name: column, How: how}}}}
		}
		other, named := oneOf(dice, inventoryTables...), oneOf(dice, inventoryColumns...)
		if gaps := []graph.Gap{
			{Severity: graph.Error, Code: graph.GapSyntax, Mentions: graph.MentionsOf("selec " + named + " from " + other)},
			{Code: graph.GapAmbiguousColumn, Subject: named, Tables: []string{from}},
			{Code: graph.GapUnknownVariable, Subject: "db", Tables: []string{"${db}.t"}},
			{Code: graph.GapColumnCount, Subject: other},
			{Code: graph.GapOpaqueProgram, Accepted: oneOf(dice, "", "known", "known")},
		}; dice.IntN(3) == 0 {
			job.Gaps = []graph.Gap{oneOf(dice, gaps...)}
			job.Gaps[0].Job = job.Name
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func TestUnusedGivesTheVerdictsOfImpact(t *testing.T) {
	db, dice, seen := emptyStore(t), rand.New(rand.NewPCG(8, 9)), map[string]int{}
	for round := range 120 {
		refill(t, db, sparseJobs(dice))
		list, err := query.FindUnused(t.Context(), db, query.UnusedQuery{})
		if err != nil {
			t.Fatal(err)
		}
		verdicts := map[[2]string]query.Verdict{}
		for _, table := range list.Tables {
			verdicts[[2]string{table.Name, ""}] = table.Verdict
		}
		for _, table := range list.Columns {
			for _, column := range table.Columns {
				verdicts[[2]string{table.Table, column.Name}] = column.Verdict
			}
		}
		for _, table := range inventoryTables {
			columns := append([]string{""}, inventoryColumns...)
			if slices.ContainsFunc(slices.Concat(list.Tables, list.Upstream), func(dead query.UnusedTable) bool { return dead.Name == table }) {
				columns = columns[:1]
			}
			for _, column := range columns {
				impact, err := query.Impact(t.Context(), db, query.ImpactQuery{Table: table, Column: column})
				if err != nil {
					t.Fatal(err)
				}
				if got := cmp.Or(verdicts[[2]string{table, column}], query.InUse); got != impact.Verdict {
					t.Fatalf("round %d: %s %s is %s, but impact says %s: %+v", round, table, column, got, impact.Verdict, impact.Doubts)
				}
				seen[fmt.Sprint(column == "", impact.Verdict)]++
			}
		}
	}
	if len(seen) != 6 {
		t.Errorf("not every verdict came up: %v", seen)
	}
}

func BenchmarkUnused(b *testing.B) {
	db, _ := generatedStore(b)
	for b.Loop() {
		if _, err := query.FindUnused(b.Context(), db, query.UnusedQuery{}); err != nil {
			b.Fatal(err)
		}
	}
}
