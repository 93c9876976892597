package ingest_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

func TestHowAHistoryIsCutIntoImportsChangesNothing(t *testing.T) {
	const header = "task_catalog,ext_node_name,inst_id,ext_task_id,end_time,operation_text\n"
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	// imported ingests each group of files by itself, and describes the node.
	imported := func(t *rapid.T, imports ...[]string) (lines []string) {
		for _, texts := range imports {
			var files []ingest.File
			for i, text := range texts {
				files = append(files, ingest.Bytes(fmt.Sprint(i, ".csv"), []byte(header+text)))
			}
			if _, err := ingest.Run(t.Context(), store, ingest.Files(files...), ingest.Options{}); err != nil {
				t.Fatal(err)
			}
		}
		job, err := store.Job(t.Context(), "maxcompute/p/n")
		if err != nil || strings.Contains(job.Runs.Tasks, "hunter2") {
			t.Fatalf("got %+v, %v", job, err)
		}
		if err := store.Delete(t.Context(), []string{job.ID()}); err != nil {
			t.Fatal(err)
		}
		for _, step := range job.Steps {
			lines = append(lines, step.SQL)
		}
		return append(lines, fmt.Sprint(job.Runs.First, job.Runs.Last, job.Runs.Count))
	}
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "choice") }
		var rows []string
		for i := range rapid.IntRange(1, 6).Draw(t, "rows") {
			hour := pick("01 02", "01 09", "02 02", "05 02")
			rows = append(rows, fmt.Sprintf("p,n,%d,%s,2024-05-%[2]s:0%[1]d:00,set odps.access.key=hunter2; insert into %[3]s select v from %[4]s\n",
				i, hour, pick("a", "b"), pick("x", "y")))
		}
		want, shuffled := imported(t, []string{strings.Join(rows, "")}), rapid.Permutation(append(rows, rows[0])).Draw(t, "order")
		got := imported(t, slices.Collect(slices.Chunk(shuffled, rapid.IntRange(1, 7).Draw(t, "files at once")))...)
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
