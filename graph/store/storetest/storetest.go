// Package storetest is the conformance suite that every graph.Store passes, and the benchmarks that each one runs.
package storetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Database is a place that stores are opened on.
type Database struct {
	// Open opens another store on the database, as a second process would.
	Open func() (store.Store, error)
	// Inspect, if set, checks by the database's own means that it holds these jobs and nothing else.
	Inspect func(t testing.TB, jobs []*graph.Job)
	// Rounds is how many times random writes are compared with a naive model.
	Rounds int
}

// Run runs the suite. Each test asks for an empty database.
func Run(t *testing.T, empty func(testing.TB) Database) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, Database)
	}{
		{"Empty", testEmpty},
		{"JobComesBackWhole", testJobComesBackWhole},
		{"OddNames", testOddNames},
		{"JobOwnsItsEdges", testJobOwnsItsEdges},
		{"RunsAddUp", testRunsAddUp},
		{"Sources", testSources},
		{"UnfinishedSource", testUnfinishedSource},
		{"Files", testFiles},
		{"Annotations", testAnnotations},
		{"History", testHistory},
		{"Replace", testReplace},
		{"CompetingDeclarations", testCompetingDeclarations},
		{"Walk", testWalk},
		{"ColumnWalk", testColumnWalk},
		{"OwnRows", testOwnRows},
		{"ForgivingNames", testForgivingNames},
		{"Cancellation", testCancellation},
		{"ReaderFallsBehind", testReaderFallsBehind},
		{"TwoWritersAndReaders", testTwoWritersAndReaders},
		{"ManyShelves", testManyShelves},
		{"AgainstModel", testAgainstModel},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, empty(t)) })
	}
}

// open gives a store that holds the jobs, and is closed when the test ends.
func (database Database) open(t testing.TB, jobs ...*graph.Job) store.Store {
	t.Helper()
	db := must(database.Open())(t)
	t.Cleanup(func() { check(t, db.Close()) })
	check(t, db.Put(t.Context(), jobs))
	return db
}

// tinyCache holds a few small jobs, and the listings of hardly any.
const tinyCache = 12 << 10

// openSmall gives a store whose cache is too small for most graphs.
func (database Database) openSmall(t testing.TB) store.Store {
	db := database.open(t)
	db.SetCache(tinyCache)
	return db
}

// everyWay runs a test on a store that asks the database each time, on one with a tiny cache, and on one that has the
// graph in memory.
func (database Database) everyWay(t *testing.T, test func(*testing.T, store.Store)) {
	t.Run("direct", func(t *testing.T) { test(t, database.open(t)) })
	t.Run("small", func(t *testing.T) { test(t, database.openSmall(t)) })
	t.Run("preloaded", func(t *testing.T) {
		db := database.open(t)
		check(t, db.Preload(t.Context()))
		test(t, db)
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func equal(t testing.TB, what any, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%+v (-want +got):\n%s", what, diff)
	}
}

// Job makes a job of source s from steps such as "a b -> c" and "a(x>y,x>z/window,w/filter) -> c". In brackets are the
// column edges: their ends, and their kind unless it is identity.
func Job(name string, steps ...string) *graph.Job {
	job := &graph.Job{Source: "s", Name: name, Kind: "sql", File: name}
	for i, text := range steps {
		sources, target, _ := strings.Cut(text, " -> ")
		step := graph.Step{Kind: "insert", File: name, Line: i + 1, SQL: text, Target: target}
		for source := range strings.FieldsSeq(sources) {
			from, columns, _ := strings.Cut(strings.TrimSuffix(source, ")"), "(")
			edge := graph.Edge{From: from, To: target}
			for column := range strings.FieldsFuncSeq(columns, func(r rune) bool { return r == ',' }) {
				ends, kind, hasKind := strings.Cut(column, "/")
				if !hasKind {
					kind = string(graph.Identity)
				}
				from, to, _ := strings.Cut(ends, ">")
				edge.Columns = append(edge.Columns, graph.ColumnEdge{From: from, To: to, Kind: graph.Kind(kind)})
			}
			step.Edges = append(step.Edges, edge)
		}
		job.Steps = append(job.Steps, step)
	}
	return job
}

func declaring(name string, tables ...graph.Table) *graph.Job {
	job := Job(name)
	job.Tables = tables
	return job
}

func columns(names ...string) []graph.Column {
	list := make([]graph.Column, len(names))
	for i, name := range names {
		list[i].Name = name
	}
	return list
}

func set(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
