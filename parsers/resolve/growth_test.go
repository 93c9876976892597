package resolve

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func series(n int, separator, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i), "%", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(parts, separator)
}

// shapes are the scripts that make naive resolvers quadratic, or worse. Each gives edges(n) column edges.
var shapes = []struct {
	name   string
	size   int
	script func(n int) string
	edges  func(n int) int
}{
	{"union", 5000, func(n int) string {
		return "create table o as " + series(n, " union all ", "select a, b from t#")
	}, func(n int) int { return 2 * n }},
	{"wide", 10_000, func(n int) string {
		return "create table t (" + series(n, ",", "c# int") + "); create table o like t;" +
			"insert into o select " + series(n, ",", "c# + 1") + " from (select * from t) s"
	}, func(n int) int { return n }},
	{"ctes", 200, func(n int) string {
		return "create table o as with c0 as (select a from t), " +
			series(n, ",", "c% as (select x.a + y.a a from c# x join c# y on x.a = y.a)") + fmt.Sprint(" select a from c", n)
	}, func(int) int { return 2 }},
	{"in", 100_000, func(n int) string {
		return "create table o as select a from t where b in (" + series(n, ",", "'#'") + ")"
	}, func(int) int { return 2 }},
	{"joins", 1000, func(n int) string {
		return "create table o as select t0.a from t0 " + series(n, " ", "join t% on t%.k = t#.k")
	}, func(n int) int { return n + 2 }},
	{"views", 2000, func(n int) string {
		return "create temporary table v0 as select a from t;" +
			series(n, "", "create temporary table v% as select a from v#;") + fmt.Sprint("create table o as select a from v", n)
	}, func(int) int { return 1 }},
	{"joined temporaries", 3000, func(n int) string {
		return "create temporary table v0 as select a, k from t;" +
			series(n, "", "create temporary table v% as select v.a, v.k from v# v join j# j on v.k = j.k;") +
			fmt.Sprint("create table o as select a from v", n)
	}, func(n int) int { return n + 2 }},
	{"alters", 5000, func(n int) string {
		return "create table t (a int);" + series(n, "", "alter table t add columns (c# int); alter table t change c# d# int after a;") +
			"create table o as select * from t"
	}, func(n int) int { return n + 1 }},
	{"lateral aliases", 10_000, func(n int) string {
		return "create table t (a int); create table o as select a as c0, " + series(n, ",", "c# + 1 as c%") + " from t"
	}, func(n int) int { return n + 1 }},
}

func TestMemoryGrowsInStepWithTheInput(t *testing.T) {
	for _, shape := range shapes {
		allocated := func(n int) float64 {
			jobs := jobsOf("hive", shape.script(n))
			var before, after runtime.MemStats
			runtime.GC()
			runtime.GC() // the second empties the pool of workspaces
			runtime.ReadMemStats(&before)
			job := Analyze(Options{Uses: true}, jobs...)[0].Job
			runtime.ReadMemStats(&after)
			edges := 0
			for _, step := range job.Steps {
				for _, edge := range step.Edges {
					edges += len(edge.Columns)
				}
			}
			if edges != shape.edges(n) || len(job.Gaps) > 0 {
				t.Errorf("%s of %d: %d column edges, want %d; gaps %v", shape.name, n, edges, shape.edges(n), job.Gaps)
			}
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		// Ten times the input would take a hundred times the memory if it grew with the square.
		if ratio := allocated(shape.size) / allocated(shape.size/10); ratio > 35 {
			t.Errorf("%s: ten times the input takes %.0f times the memory", shape.name, ratio)
		}
	}
}

func TestExplodingColumnsAreAGap(t *testing.T) {
	text := "create table t (a int); create table o as with c0 as (select a from t), " +
		series(60, ",", "c% as (select * from c# x, c# y)") + " select * from c60; create table p as select a from t"
	expect(t, []*Result{analyze("hive", text)},
		fmt.Sprintf("! limit the statement expands to more than %d columns and edges", maxWork), "d.t > d.p: a>a")
}

func BenchmarkShapes(b *testing.B) {
	for _, shape := range shapes {
		for _, n := range []int{shape.size / 10, shape.size} {
			jobs := jobsOf("hive", shape.script(n))
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					Analyze(Options{}, jobs...)
				}
			})
		}
	}
}

// BenchmarkFolder traces the SQL files in $BENCH_SQL, or else the fixtures.
func BenchmarkFolder(b *testing.B) {
	var jobs []*Job
	size := 0
	add := func(dialect, text string) { jobs, size = append(jobs, jobsOf(dialect, text)...), size+len(text) }
	if folder := os.Getenv("BENCH_SQL"); folder != "" {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.sql"))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			add("spark", string(text))
		}
	} else {
		for _, f := range fixtures(b) {
			add(f.dialect, f.sql)
		}
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		Analyze(Options{}, jobs...)
	}
}
