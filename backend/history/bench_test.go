package history

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// longRepository has 2,500 jobs and 1,000 commits, each of which edits three. Some edits add a column or change an input,
// and some commits add or remove a job.
func longRepository(b *testing.B) *fixture {
	const files, commits, firstTime = 2500, 1000, 1_600_000_000
	f, random, stream := newFixture(b), rand.New(rand.NewPCG(1, 1)), new(bytes.Buffer)
	inputs, widths := make([]int, files+commits), make([]int, files+commits)
	path := func(i int) string { return fmt.Sprintf("layer%d/t%d.sql", i/250, i) }
	write := func(i, version int) {
		if version == 0 || random.IntN(5) == 0 {
			inputs[i], widths[i] = random.IntN(i+1), max(widths[i]+1, 15)
		}
		var declared, selected []string
		for c := range widths[i] {
			declared, selected = append(declared, fmt.Sprint("c", c, " bigint")), append(selected, fmt.Sprint("a.c", c%15, " + ", version*max(0, 1-c)))
		}
		text := fmt.Sprintf("create table d.t%d (%s);\ninsert overwrite table d.t%[1]d select %[3]s from d.t%d a join d.t%d b on a.c0 = b.c0;\n",
			i, strings.Join(declared, ",\n"), strings.Join(selected, ",\n"), inputs[i], i/2)
		fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", path(i), len(text), text)
	}
	for n := range commits {
		fmt.Fprintf(stream, "commit refs/heads/main\ncommitter ann <ann@example.com> %d +0000\ndata 4\nedit\n", firstTime+n*86400)
		for i := 0; n == 0 && i < files; i++ {
			write(i, 0)
		}
		for range 3 {
			write(random.IntN(files), n)
		}
		if n%10 == 1 {
			write(files+n, 0)
			fmt.Fprintf(stream, "D %s\n", path(files/2+random.IntN(files/2)))
		}
	}
	importing := f.command("", "fast-import", "--quiet")
	importing.Stdin = stream
	f.must(importing.Run())
	f.git("", "checkout", "-q", "-f", "main")
	return f
}

func BenchmarkHistory(b *testing.B) {
	f := longRepository(b)
	b.Run("Fill1000Commits", func(b *testing.B) {
		for b.Loop() {
			f = f.withNewStore()
			f.fill()
		}
	})
	walk := query.Query{Direction: graph.Downstream, Table: "d.t8", Gaps: true}
	for name, ask := range map[string]func() (any, error){
		"DownstreamToday": func() (any, error) { return query.Walk(b.Context(), f.db, walk) },
		"DownstreamAsOf":  func() (any, error) { return query.WalkAsOf(b.Context(), f.db, "2021-06-01", walk) },
		"Blame":           func() (any, error) { return query.History(b.Context(), f.db, query.HistoryQuery{Table: "d.t8"}) },
		"ViewSince": func() (any, error) {
			return query.DrawBetween(b.Context(), f.db, query.Scope{Table: "d.t8", Directions: []graph.Direction{graph.Downstream}, Depth: 2, Limit: 25}, "2021-06-01", "")
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := ask()
				f.must(err)
			}
		})
	}
}
