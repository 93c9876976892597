package query_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

func emptyStore(t testing.TB) store.Store {
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "riverhead.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func refill(t testing.TB, db store.Store, jobs []*graph.Job) {
	if err := db.DeleteSource(t.Context(), "s"); err != nil {
		t.Fatal(err)
	}
	if err := db.Put(t.Context(), jobs); err != nil {
		t.Fatal(err)
	}
}

// tangledJobs mostly read earlier tables than they write.
func tangledJobs(dice *rand.Rand) (jobs []*graph.Job) {
	const tables = 12
	for i := range 4 + dice.IntN(12) {
		job := &graph.Job{Source: "s", Name: fmt.Sprint("j", i), Kind: "sql", File: "f"}
		for range 1 + dice.IntN(2) {
			target := 1 + dice.IntN(tables)
			step := graph.Step{Kind: "insert", Target: fmt.Sprint("d.t", target)}
			for range 1 + dice.IntN(2) {
				source := dice.IntN(target)
				if dice.IntN(10) == 0 {
					source = dice.IntN(tables)
				}
				if i == 0 {
					source = 0
				}
				step.Edges = append(step.Edges, graph.Edge{From: fmt.Sprint("d.t", source), To: step.Target})
			}
			job.Steps = append(job.Steps, step)
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func tablesBetween(writer, reader *graph.Job) (tables []string) {
	for _, write := range writer.Steps {
		for _, read := range reader.Steps {
			if slices.ContainsFunc(read.Edges, func(e graph.Edge) bool { return e.From == write.Target }) {
				tables = append(tables, write.Target)
			}
		}
	}
	return tables
}

func jobsReachedFrom(table string, jobs []*graph.Job) (reached []*graph.Job) {
	changed := map[string]bool{table: true}
	for range 2 * len(jobs) {
		for _, job := range jobs {
			for _, step := range job.Steps {
				if slices.ContainsFunc(step.Edges, func(e graph.Edge) bool { return changed[e.From] }) {
					if changed[step.Target] = true; !slices.Contains(reached, job) {
						reached = append(reached, job)
					}
				}
			}
		}
	}
	return reached
}

// closure says for each pair whether a chain of one or more links leads from the first to the second.
func closure(n int, linked func(a, b int) bool) [][]bool {
	leads := make([][]bool, n)
	for a := range n {
		for b := range n {
			leads[a] = append(leads[a], a != b && linked(a, b))
		}
	}
	for via := range n {
		for a := range n {
			for b := range n {
				leads[a][b] = leads[a][b] || leads[a][via] && leads[via][b]
			}
		}
	}
	return leads
}

func TestOrderRespectsEveryEdgeOrNamesIt(t *testing.T) {
	db, dice, cycles := emptyStore(t), rand.New(rand.NewPCG(4, 5)), 0
	for round := range 150 {
		jobs := tangledJobs(dice)
		refill(t, db, jobs)
		order, err := query.Order(t.Context(), db, query.OrderQuery{Table: "d.t0"})
		if err != nil {
			t.Fatal(err)
		}
		cycles += len(order.Cycles)
		wave, cycle := map[string]int{}, map[string]int{}
		for i, w := range order.Waves {
			for _, run := range w.Jobs {
				wave[run.Job], cycle[run.Job] = i+1, run.Cycle
			}
		}
		reached := jobsReachedFrom("d.t0", jobs)
		if len(wave) != len(reached) {
			t.Fatalf("round %d: got %d jobs, want %d", round, len(wave), len(reached))
		}
		leads := closure(len(reached), func(a, b int) bool { return tablesBetween(reached[a], reached[b]) != nil })
		for a, writer := range reached {
			for b, reader := range reached {
				w, r := writer.ID(), reader.ID()
				if together := cycle[w] > 0 && cycle[w] == cycle[r]; a != b && together != (leads[a][b] && leads[b][a]) {
					t.Fatalf("round %d: %s and %s are in cycles %d and %d", round, w, r, cycle[w], cycle[r])
				}
				for _, table := range tablesBetween(writer, reader) {
					named := cycle[r] > 0 && slices.ContainsFunc(order.Cycles[cycle[r]-1].Early, func(read query.EarlyRead) bool {
						return read.Job == r && read.Table == table && slices.Contains(read.Writers, w)
					})
					if a != b && (wave[w] == wave[r] || named != (wave[w] > wave[r])) {
						t.Fatalf("round %d: %s writes %s in wave %d, %s reads it in wave %d; named: %v", round, w, table, wave[w], r, wave[r], named)
					}
				}
			}
		}
	}
	if cycles < 20 {
		t.Errorf("only %d cycles came up", cycles)
	}
}

func TestRacesAreThePairsWithNoOrder(t *testing.T) {
	db, dice, found := emptyStore(t), rand.New(rand.NewPCG(6, 7)), 0
	for round := range 100 {
		jobs := tangledJobs(dice)
		for i, job := range jobs {
			job.Task = &graph.Task{Workflow: "night", Name: job.Name}
			for _, earlier := range dice.Perm(i)[:min(i, dice.IntN(3))] {
				job.Task.After = append(job.Task.After, jobs[earlier].Name)
			}
		}
		refill(t, db, jobs)
		report, err := query.Races(t.Context(), db, query.RaceQuery{})
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, race := range report.Races {
			for _, writer := range race.Writers {
				if !race.Reversed {
					got = append(got, fmt.Sprint(writer.Job, " ", race.Table, " ", race.Reader.Job))
				}
			}
		}
		waits := closure(len(jobs), func(a, b int) bool { return slices.Contains(jobs[a].Task.After, jobs[b].Name) })
		for a, writer := range jobs {
			for b, reader := range jobs {
				for _, table := range tablesBetween(writer, reader) {
					if a != b && !waits[a][b] && !waits[b][a] {
						want = append(want, fmt.Sprint(writer.ID(), " ", table, " ", reader.ID()))
					}
				}
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if found += len(got); !slices.Equal(got, slices.Compact(want)) {
			t.Fatalf("round %d: got %q, want %q", round, got, want)
		}
	}
	if found == 0 {
		t.Error("no race came up")
	}
}

func generatedStore(b *testing.B) (store.Store, *warehouse.Warehouse) {
	db, w := emptyStore(b), warehouse.New(10_000, 1)
	jobs := make([]*graph.Job, w.Len())
	for i := range jobs {
		jobs[i] = w.Job(i)
		jobs[i].Task = &graph.Task{Workflow: fmt.Sprint("w", i/500), Name: fmt.Sprint(i), After: []string{fmt.Sprint(max(i-2, i/500*500))}}
		jobs[i].File = jobs[i].Task.Workflow
	}
	refill(b, db, jobs)
	return db, w
}

func BenchmarkOrder(b *testing.B) {
	db, w := generatedStore(b)
	for b.Loop() {
		if _, err := query.Order(b.Context(), db, query.OrderQuery{Table: w.Name(0)}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRaces(b *testing.B) {
	db, _ := generatedStore(b)
	for b.Loop() {
		if _, err := query.Races(b.Context(), db, query.RaceQuery{}); err != nil {
			b.Fatal(err)
		}
	}
}
