package sqlite

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

// A second user keeps the write-ahead log in being, as a server would.
func TestRemovedTextLeavesTheFile(t *testing.T) {
	path := filled(t)
	server, err := Open(t.Context(), path)
	check(t, err)
	defer server.Close()
	db, err := Open(t.Context(), path)
	check(t, err)
	random, kept := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for round := range 30 {
		var jobs []*graph.Job
		var gone []string
		for _, i := range random.Perm(600)[:200] {
			job := storetest.Job(fmt.Sprint(i), "a -> b")
			if delete(kept, job.ID()); random.IntN(4) == 0 {
				gone = append(gone, job.ID())
				continue
			}
			kept[job.ID()] = fmt.Sprintf("<%d.%d>", round, i)
			job.Steps[0].SQL, jobs = strings.Repeat(kept[job.ID()], 1+random.IntN(1<<random.IntN(12))), append(jobs, job)
		}
		check(t, db.Put(t.Context(), jobs))
		check(t, db.Delete(t.Context(), gone))
	}
	check(t, db.Close())

	var all []byte
	parts, _ := filepath.Glob(path + "*")
	for _, part := range parts {
		data, err := os.ReadFile(part)
		check(t, err)
		all = append(all, data...)
	}
	found := map[string]bool{}
	for _, mark := range regexp.MustCompile(`<\d+\.\d+>`).FindAll(all, -1) {
		found[string(mark)] = true
	}
	for _, mark := range kept {
		delete(found, mark)
	}
	if len(found) > 0 || !bytes.Contains(all, []byte("<29.")) {
		t.Errorf("%d removed texts are still in the file", len(found))
	}
}
