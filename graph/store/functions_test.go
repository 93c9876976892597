package store_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func TestABareCallCountsForTheDeclaredFunction(t *testing.T) {
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "riverhead.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	calling := func(name string, functions ...string) *graph.Job {
		job := storetest.Job(name, "a -> b")
		job.Steps[0].Functions = functions
		return job
	}
	ddl := &graph.Job{Source: "s", Name: "ddl", Functions: []graph.Function{{Name: "lib.mask", Class: "Mask"}, {Name: "old.mask"}}}
	if err := db.Put(t.Context(), []*graph.Job{ddl, calling("bare", "mask", "unmask"), calling("both", "lib.mask", "mask"), calling("full", "lib.mask")}); err != nil {
		t.Fatal(err)
	}
	want := []store.FunctionUse{
		{Function: ddl.Functions[0], Jobs: 3}, {Function: ddl.Functions[1], Jobs: 2}, {Function: graph.Function{Name: "unmask"}, Jobs: 1},
	}
	if got, err := db.Functions(t.Context()); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for name, want := range map[string]int{"mask": 3, "lib.mask": 3, "old.mask": 2, "ask": 0} {
		if heads, err := db.JobHeads(t.Context(), store.JobFilter{Function: name}); err != nil || len(heads) != want {
			t.Errorf("%s is called by %v, %v; want %d jobs", name, heads, err, want)
		}
	}
}
