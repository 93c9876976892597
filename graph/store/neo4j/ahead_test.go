package neo4j_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func TestSplitGroupsShareNoTable(t *testing.T) {
	const tables = 40
	rapid.Check(t, func(t *rapid.T) {
		jobs := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, tables-1), 0, 3), 0, 30).Draw(t, "jobs")
		groups, rest := neo4j.Split(jobs, tables)
		if all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(groups[0], groups[1], rest)))); len(all) != len(jobs) ||
			len(groups[0])+len(groups[1])+len(rest) != len(jobs) || len(groups[1]) < len(groups[0]) {
			t.Fatalf("the groups are %v, and the rest is %v", groups, rest)
		}
		for _, a := range groups[0] {
			for _, b := range groups[1] {
				if slices.ContainsFunc(jobs[a], func(table int) bool { return slices.Contains(jobs[b], table) }) {
					t.Fatalf("jobs %d and %d of %v share a table", a, b, groups)
				}
			}
		}
	})
}

// A failingBackend's writes fail at their very end, on a page whose name is too long for its index.
type failingBackend struct{ store.Backend }

func (b failingBackend) Write(ctx context.Context, plan func(store.Snapshot) (store.Update, error)) error {
	return b.Backend.Write(ctx, func(s store.Snapshot) (store.Update, error) {
		update, err := plan(s)
		update.Pages = append(update.Pages, store.Page{Name: strings.Repeat("x", 100_000), Data: []byte{1}})
		return update, err
	})
}

func TestJobsSentAheadCountOnlyWithTheirWrite(t *testing.T) {
	url := neo4jtest.Empty(t)
	db, err := openAt(t, url)
	check(t, err)
	jobs := []*graph.Job{storetest.Job("first", "hub(x>x) -> t0")}
	check(t, db.Put(t.Context(), jobs))
	for i := range 400 { // a chain, whose tables are each read before they are declared
		job := storetest.Job(fmt.Sprint(i), fmt.Sprintf("hub(x>x) t%d(x>y) -> t%d", i+1, i))
		job.Tables = []graph.Table{{Name: job.Steps[0].Target, Columns: []graph.Column{{Name: "x", Type: "int"}, {Name: "z"}}}}
		jobs = append(jobs, job)
	}
	backend, err := neo4j.Backend(t.Context(), url, neo4jtest.User, neo4jtest.Password)
	check(t, err)
	defer backend.Close()
	for _, stored := range []int{1, 201} {
		if err := store.NewStore(failingBackend{backend}).Put(t.Context(), jobs[stored:]); err == nil {
			t.Fatal("the write did not fail")
		}
		if left := cypher(t, url, `MATCH (j:RiverheadPending) RETURN 1`, nil); len(left) == 0 {
			t.Error("no job was sent ahead")
		}
		if heads, err := db.JobHeads(t.Context(), store.JobFilter{}); err != nil || len(heads) != stored {
			t.Errorf("a reader sees %d jobs, %v", len(heads), err)
		}
		check(t, db.PutSource(t.Context(), graph.Source{Name: "s"}))
		databaseAt(t, url).Inspect(t, jobs[:stored])

		check(t, db.Put(t.Context(), jobs[stored:stored+200]))
		wantJobs(t, db, stored+200)
		databaseAt(t, url).Inspect(t, jobs[:stored+200])
	}
}
