package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"dw.营收":            "dw.营收",
		"a\x1b[2Jb\r\n":    `a\x1b[2Jb\r\n`,
		"\u009b\u202e\x7f": `\u009b\u202e\x7f`,
		"\x9b":             "\ufffd",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 jobs", 1: "1 job", 999: "999 jobs", 1_002_030: "1,002,030 jobs"} {
		if got := Count(n, "job"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTreeOpensEachTableOnceOnAShortestWay(t *testing.T) {
	lineage := &query.Lineage{Truncated: true, Tables: []query.Node{
		{Name: "top"}, {Name: "a", Distance: 1}, {Name: "b", Distance: 1, Kind: graph.View}, {Name: "c", Distance: 2},
	}}
	for _, pair := range [][2]string{{"a", "top"}, {"b", "top"}, {"a", "a"}, {"b", "a"}, {"a", "b"}, {"c", "b"}, {"top", "c"}} {
		lineage.Edges = append(lineage.Edges, graph.Link{Edge: graph.Edge{From: pair[0], To: pair[1]}})
	}
	var out strings.Builder
	if err := Tree(&out, query.Query{}, lineage); err != nil {
		t.Fatal(err)
	}
	want := `top
├── a
│   ├── a (itself)
│   └── b (view) (see below)
└── b (view)
    ├── a (see above)
    └── c
        └── top (cycle)

3 tables upstream, 2 levels deep. There are more: pass --limit 0 for all.
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestCausesComeWorstFirst(t *testing.T) {
	warn := func(code, subject string, tables ...string) graph.Gap {
		return graph.Gap{Severity: graph.Warning, Code: code, Subject: subject, Tables: tables}
	}
	var got []string
	for _, cause := range GroupGaps([]graph.Gap{
		warn(graph.GapUnknownVariable, "env", "${env}.a"),
		warn(graph.GapUnknownSchema, "ods.x", "dw.a"),
		warn(graph.GapUnknownSchema, "ods.x", "dw.b"),
		warn(graph.GapUnknownVariable, "db", "${db}.a", "${db}.b"),
		warn(graph.GapUnknownVariable, "db", "${db}.b", "${db}.c"),
		{Severity: graph.Error, Code: graph.GapSyntax},
		{Severity: graph.Error, Code: graph.GapSyntax},
	}) {
		got = append(got, cause.Summary+": "+cause.Advice)
	}
	want := []string{
		"2 statements did not parse: mend the SQL, or pass --dialect if it is another engine's",
		"3 tables depend on ${db}: pass --var db=...",
		"1 table has no known columns: ingest its DDL too, or pass --schema",
		"1 table depends on ${env}: pass --var env=...",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCaveat(t *testing.T) {
	var out strings.Builder
	err := Caveat(&out, &query.Doubts{Touching: 1, Hiding: 2})
	const want = "There may be more: 1 gap touches these tables, and 2 gaps could hide statements that use them; " +
		"see `riverhead impact` or `riverhead gaps`.\n"
	if err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
