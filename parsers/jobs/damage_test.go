package jobs_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// TestDamagedFiles drops, repeats and moves pieces of each reader's examples. Whatever is left must be read to its end,
// with a place and a message for each gap.
func TestDamagedFiles(t *testing.T) {
	names, _ := filepath.Glob("*/testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, uint64(len(name))))
		for round := range 40 {
			var files []parsers.File
			for _, file := range archive.Files {
				files = append(files, parsers.File{Path: file.Name, Text: damaged(random, string(file.Data))})
			}
			for _, result := range repotest.Trace(files, repo.Options{}) {
				for _, gap := range result.Job.Gaps {
					if gap.Line < 1 || gap.Message == "" || strings.Contains(gap.Message, sql.InternalFault) {
						t.Fatalf("%s, round %d: %+v", name, round, gap)
					}
				}
			}
		}
	}
}

// damaged cuts at the marks between words, so that a file is often still well formed.
func damaged(random *rand.Rand, text string) string {
	piece := func() (start, end int) {
		start = random.IntN(len(text) + 1)
		start += strings.IndexAny(text[start:], "\"> =") + 1
		return start, start + max(0, strings.IndexAny(text[start:], "\"< \n"))
	}
	start, end := piece()
	from, to := piece()
	return text[:start] + []string{"", text[from:to], "${x}"}[random.IntN(3)] + text[end:]
}
