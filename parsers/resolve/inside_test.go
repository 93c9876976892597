package resolve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func insideOf(dialect, text string) *Result {
	return Analyze(Options{Database: "d", Inside: true, Uses: true}, jobsOf(dialect, text)...)[0]
}

func asResult(edges []graph.Edge) *Result {
	return &Result{Job: graph.Job{Steps: []graph.Step{{Edges: edges}}}}
}

func TestInside(t *testing.T) {
	for _, f := range fixturesIn(t, "testdata/inside/*.txt") {
		t.Run(f.name, func(t *testing.T) {
			expect(t, []*Result{asResult(insideOf(f.dialect, f.sql).Inside.Edges())}, f.want...)
		})
	}
}

func TestPartsHaveKindsLinesAndFormulas(t *testing.T) {
	got := insideOf("hive", "create table s (k int, v int);\nwith n as (\nselect k, count(*) as c from s group by k)\ninsert into o (c) select c from (\nselect c from n) x").Inside.Parts
	want := []Part{
		{Name: "n", Kind: CTE, File: "main.sql", Line: 3, Columns: []PartColumn{{Name: "k", Type: "int"}, {Name: "c", Formula: "count(*)"}}},
		{Name: "x", Kind: Subquery, File: "main.sql", Line: 5, Columns: []PartColumn{{Name: "c"}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// checkAgrees bridges over the parts, and compares what is left with the steps.
func checkAgrees(t *testing.T, text string, in *Inside, steps []graph.Step) {
	t.Helper()
	folded, stored := claims{}, claims{}
	var all []graph.Edge
	for _, edges := range in.folded() {
		folded.add(edges)
		all = append(all, edges...)
	}
	for _, step := range steps {
		stored.add(step.Edges)
		if lost := folded.beyond(step.Edges); len(lost) > 0 {
			t.Fatalf("%s\nlost: %v", text, lost)
		}
	}
	if invented := stored.beyond(all); len(invented) > 0 {
		t.Fatalf("%s\ninvented: %v", text, invented)
	}
	for _, s := range in.Statements {
		for _, edge := range s.Edges {
			if slices.ContainsFunc(edge.Columns, func(c graph.ColumnEdge) bool { return int(c.Span[1]) > len(s.SQL) }) {
				t.Fatalf("%s\n%+v has a span beyond %q", text, edge, s.SQL)
			}
		}
	}
}

// script writes random queries into two temporary tables, which later ones read, and into three that last.
func (w *writer) script() string {
	statements := []string{"create temporary table t0 (a int, b int)", "create temporary table t1 (a int, b int)"}
	for range 2 + w.meaning.IntN(5) {
		query, _ := w.query(2, 2)
		target := []string{"t0", "t1", "t0", "t1", "o0", "o1", "t2"}[w.meaning.IntN(7)]
		statements = append(statements, fmt.Sprintf("insert into %s (a, b) %s", target, query))
		if w.meaning.IntN(5) == 0 {
			statements = append(statements, "truncate table t0")
		}
	}
	return strings.Join(statements, ";\n")
}

// The parts must give the folded edges by themselves: nothing is closed, and no edge is added to make up for them.
func TestInsideAgreesWithTheFoldedEdges(t *testing.T) {
	dialects, parts := engine.Names(), 0
	for seed := range uint64(300) {
		w := &writer{meaning: rand.New(rand.NewPCG(seed, 0)), spelling: rand.New(rand.NewPCG(seed, 1))}
		dialect, text := dialects[int(seed)%len(dialects)], w.script()
		result := insideOf(dialect, text)
		if in := result.Inside; len(in.Closed) > 0 || len(in.Skipping) > 0 {
			t.Fatalf("%s: %s\nclosed %v, skipping %v", dialect, text, in.Closed, in.Skipping)
		}
		checkAgrees(t, text, result.Inside, result.Job.Steps)
		checkAgrees(t, text, InsideSteps(result.Job.Steps, undeclared{}), result.Job.Steps)
		parts += len(result.Inside.Parts)
	}
	if parts < 3000 {
		t.Errorf("only %d parts", parts)
	}
}

type undeclared struct{}

func (undeclared) Table(string) (graph.Table, bool) { return graph.Table{}, false }
func (undeclared) Locations() map[string][]string   { return nil }

func TestInsideAgreesInEveryCase(t *testing.T) {
	for _, f := range slices.Concat(fixtures(t), fixturesIn(t, "testdata/routines/*.txt")) {
		results := Analyze(Options{Database: "d", Inside: true}, jobsOf(f.dialect, f.sql)...)
		expect(t, results, describe(Analyze(Options{Database: "d"}, jobsOf(f.dialect, f.sql)...)...)...)
		for _, result := range results {
			if checkAgrees(t, f.sql, result.Inside, result.Job.Steps); len(result.Inside.Closed) > 0 {
				t.Errorf("%s: %v are closed", f.name, result.Inside.Closed)
			}
		}
	}
}

func TestStoredStepsOpenWithoutTheirDatabase(t *testing.T) {
	steps := insideOf("hive", "use shop;\ncreate temporary table net as select amt * 0.81 amt from o;\ninsert into dw.t (v) select sum(amt) from (select amt from net) n").Job.Steps
	expect(t, []*Result{asResult(InsideSteps(steps, undeclared{}).Edges())}, "shop.o > net: amt~>amt", "net > n: amt>amt", "n > dw.t: amt+>v")
}

func TestAStepWhoseSQLSaysOtherwiseIsClosed(t *testing.T) {
	steps := insideOf("hive", "insert into t (v) select a from (select a, b from s) x").Job.Steps
	steps[0].SQL = strings.Replace(steps[0].SQL, "select a from", "select b from", 1)
	in := InsideSteps(steps, undeclared{})
	if expect(t, []*Result{asResult(in.Edges())}, "d.s > d.t: a>v"); !slices.Equal(in.Closed, []string{"d.t"}) || len(in.Parts) > 0 {
		t.Errorf("got %+v", in)
	}
}

func TestAStoredStepKeepsWhatFilledItsVariables(t *testing.T) {
	steps := insideOf("sqlserver", "declare @m int;\nselect @m = x from s;\ninsert into t (v) values (@m * 2)").Job.Steps
	if want := []graph.Passage{{File: "main.sql", Line: 2, SQL: "select @m = x from s"}}; !slices.Equal(steps[0].Through, want) {
		t.Errorf("got %+v", steps[0].Through)
	}
	expect(t, []*Result{asResult(InsideSteps(steps, undeclared{}).Edges())}, "sqlserver:d.dbo.s > @m: x>x", "@m > sqlserver:d.dbo.t: x~>v")
}

func TestAJobWithTooManyPartsIsClosed(t *testing.T) {
	text := "create temporary table t (a int);" + strings.Repeat("insert into t select a from s;\ninsert into o (a) select a from t;\n", mostParts+1)
	in := insideOf("hive", text).Inside
	if expect(t, []*Result{asResult(in.Edges())}, "d.s > d.o: a>a"); !slices.Equal(in.Closed, []string{"d.o"}) {
		t.Errorf("closed: %v", in.Closed)
	}
}
