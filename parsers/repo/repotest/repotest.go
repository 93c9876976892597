// Package repotest runs small repositories, kept as txtar archives, through planning and tracing.
package repotest

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Password stands for every password in the archives. It must not be found in any result.
const Password = "hunter2"

// Run checks each archive in testdata, also with CRLF and CR line ends. Its file "want" holds what Describe should give, and
// a file "params" holds parameter rows as CSV.
func Run(t *testing.T) {
	t.Helper()
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			files, opts, want := load(t, name)
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				saved := slices.Clone(files)
				for i := range saved {
					saved[i].Text = strings.ReplaceAll(saved[i].Text, "\n", lineEnd)
				}
				if diff := cmp.Diff(want, Describe(t, saved, opts)); diff != "" {
					t.Fatalf("%s with %q (-want +got):\n%s", name, lineEnd, diff)
				}
			}
		})
	}
}

// Fuzz reads any text as a file of the given name, starting from the files of the archives in testdata.
func Fuzz(f *testing.F, path string) {
	f.Helper()
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		files, _, _ := load(f, name)
		for _, file := range files {
			f.Add(file.Text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, result := range Trace([]parsers.File{{Path: path, Text: text}}, repo.Options{}) {
			for _, gap := range result.Job.Gaps {
				if gap.Line < 1 || gap.Message == "" {
					t.Errorf("a gap has no place or no message: %+v", gap)
				}
			}
		}
	})
}

func load(t testing.TB, name string) (files []parsers.File, opts repo.Options, want []string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		switch text := string(file.Data); file.Name {
		case "want":
			want = strings.Split(strings.TrimSpace(text), "\n")
		case "params":
			rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, cells := range rows[1:] {
				row := map[string]string{}
				for i, column := range rows[0] {
					row[column] = cells[i]
				}
				opts.Params = append(opts.Params, row)
			}
		default:
			files = append(files, parsers.File{Path: file.Name, Text: text})
		}
	}
	return files, opts, want
}

// Trace plans and traces files.
func Trace(files []parsers.File, opts repo.Options) []*resolve.Result {
	results := resolve.Analyze(resolve.Options{}, repo.Plan(files, opts).Jobs...)
	return results
}

// Describe lists each job that has steps or gaps, and under it its edges and gaps with their places. A column edge is
// from>to if it is a plain copy, from~to if it is another value edge, and from? if it is a row edge.
func Describe(t testing.TB, files []parsers.File, opts repo.Options) (lines []string) {
	t.Helper()
	for _, result := range Trace(files, opts) {
		job := result.Job
		if strings.Contains(fmt.Sprint(*result), Password) {
			t.Errorf("a password is in the result of %s", job.Name)
		}
		start := len(lines)
		for _, step := range job.Steps {
			for _, edge := range step.Edges {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d %s > %s %s", step.File, step.Line, edge.From, edge.To, columns(edge))))
			}
		}
		for _, gap := range job.Gaps {
			if gap.Code == graph.GapUnknownSchema { // the archives declare only the tables whose shape matters
				continue
			}
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", gap.File, gap.Line, gap.Code, gap.Subject)))
		}
		if len(lines) > start {
			lines = slices.Insert(lines, start, "job "+job.Name)
		}
	}
	return lines
}

func columns(edge graph.Edge) string {
	var all []string
	for _, column := range edge.Columns {
		mark := "~"
		if column.To == "" {
			mark = "?"
		} else if column.Kind == graph.Identity {
			mark = ">"
		}
		all = append(all, column.From+mark+column.To)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}
