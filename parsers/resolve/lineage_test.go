package resolve

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A fixture is one case of testdata/DIALECT*.txt:
//
//	== what it shows
//	SQL, where a line "-- file NAME" starts another job
//	--> source > target: a>x b+>y c?filter
//	--> ! code subject
//
// The expectations are written from the engines' rules and never generated. A column edge is FROM MARK> TO, with the
// marks below; a row edge is FROM?KIND.
type fixture struct {
	name, dialect, sql string
	want               []string
}

var marks = map[graph.Kind]string{
	graph.Identity: "", graph.Transformation: "~", graph.Aggregation: "+", graph.Conditional: "?", graph.Window: "^",
}

func fixtures(tb testing.TB) []fixture {
	tb.Helper()
	return fixturesIn(tb, "testdata/*.txt")
}

func fixturesIn(tb testing.TB, pattern string) (all []fixture) {
	tb.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		dialect, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".txt"), "_")
		for _, block := range strings.Split("\n"+string(text), "\n== ")[1:] {
			name, body, _ := strings.Cut(block, "\n")
			f := fixture{name: dialect + "/" + name, dialect: dialect}
			for line := range strings.Lines(body) {
				if want, ok := strings.CutPrefix(line, "--> "); ok {
					f.want = append(f.want, tidy(want))
				} else {
					f.sql += line
				}
			}
			slices.Sort(f.want)
			all = append(all, f)
		}
	}
	return all
}

func tidy(line string) string {
	head, columns, ok := strings.Cut(strings.TrimSpace(line), ": ")
	if !ok {
		return head
	}
	return head + ": " + strings.Join(sets.Sorted(strings.Fields(columns)), " ")
}

func jobsOf(dialect, text string) (jobs []*Job) {
	for i, part := range strings.Split(text, "-- file ") {
		name := "main.sql"
		if i > 0 {
			name, part, _ = strings.Cut(part, "\n")
		}
		jobs = append(jobs, &Job{
			Job:   graph.Job{Name: name, File: name},
			Units: []Unit{Script{Origin: Origin{File: name, Line: 1}, Text: part, Dialect: dialect}},
		})
	}
	return jobs
}

// describe gives the edges and gaps of some results in the notation of the fixtures.
func describe(results ...*Result) (lines []string) {
	var edges []graph.Edge
	for _, result := range results {
		for _, step := range result.Job.Steps {
			edges = append(edges, step.Edges...)
		}
		for _, gap := range result.Job.Gaps {
			if gap.Severity == graph.Error {
				gap.Subject = gap.Message
			}
			lines = append(lines, strings.TrimSpace("! "+gap.Code+" "+gap.Subject))
		}
	}
	for _, edge := range graph.Merge(edges) {
		line := edge.From + " > " + edge.To + ":"
		for _, c := range edge.Columns {
			if c.FromField != "" {
				c.From += "." + c.FromField
			}
			if c.ToField != "" {
				c.To += "." + c.ToField
			}
			if c.To == "" {
				line += fmt.Sprintf(" %s?%s", c.From, c.Kind)
			} else {
				line += fmt.Sprintf(" %s%s>%s", c.From, marks[c.Kind], c.To)
			}
		}
		lines = append(lines, tidy(line))
	}
	return sets.Sorted(lines)
}

func expect(t *testing.T, results []*Result, want ...string) {
	t.Helper()
	for i := range want {
		want[i] = tidy(want[i])
	}
	if diff := cmp.Diff(sets.Sorted(want), describe(results...)); diff != "" {
		t.Errorf("lineage (-want +got):\n%s", diff)
	}
}

func TestLineage(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			expect(t, Analyze(Options{Database: "d"}, jobsOf(f.dialect, f.sql)...), f.want...)
		})
	}
}
