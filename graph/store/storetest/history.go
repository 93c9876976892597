package storetest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// testHistory changes jobs at random, day by day, and then expects each day's answers again as of that day.
func testHistory(t *testing.T, database Database) {
	const days, tables, pruned = 10, 5, 4
	ctx, db, random := t.Context(), database.open(t), rand.New(rand.NewPCG(1, 2))
	on := func(n int) context.Context { return store.At(ctx, graph.Moment{Time: day(n), By: graph.ByIngest}) }
	answers := func(r store.Reader) (all []any) {
		for i := range tables {
			name := fmt.Sprint("t", i)
			up, err := query.Walk(ctx, r, query.Query{Table: name, Columns: true, Jobs: true})
			if all = append(all, up); !errors.Is(err, store.ErrNotFound) {
				check(t, err)
				all = append(all, must(query.Impact(ctx, r, query.ImpactQuery{Table: name}))(t))
			}
		}
		return all
	}
	check(t, db.PutSource(on(1), graph.Source{Name: "s", Place: "/s", ReadWith: "test"}))
	want := map[int][]any{}
	for n := 1; n <= days; n++ {
		for range 3 {
			name := fmt.Sprint(random.IntN(6), ".sql")
			if step := fmt.Sprintf("t%d(x>c%d) -> t%d", random.IntN(tables), random.IntN(2), random.IntN(tables)); random.IntN(4) > 0 {
				check(t, db.Put(on(n), []*graph.Job{Job(name, step)}))
			} else {
				check(t, db.Delete(on(n), []string{"s/" + name}))
			}
		}
		program := graph.File{Path: "Job.java", Fate: graph.NotRead, Reason: "why", Mentions: graph.MentionsOf(fmt.Sprint("select 1 from t", n/3))}
		check(t, db.PutFiles(on(n), "s", []graph.File{program}, nil))
		want[n] = answers(db)
	}
	checkFrom := func(first int) {
		for n := first; n <= days; n++ {
			equal(t, fmt.Sprint("day ", n), answers(must(store.AsOf(ctx, db, day(n)))(t)), want[n])
		}
		_, err := store.AsOf(ctx, db, day(first).Add(-1))
		equal(t, "before the first day", errors.Is(err, store.ErrBeforeHistory), true)
	}
	checkFrom(1)
	must(store.ForgetHistory(ctx, db, "s", day(pruned), false))(t)
	checkFrom(pruned)

	must(store.ForgetHistory(ctx, db, "s", day(days+1), false))(t)
	var left []string
	for page, err := range db.Pages(ctx) {
		left = append(left, must(page, err)(t).Name)
	}
	equal(t, "what is left of history", slices.DeleteFunc(left, func(name string) bool { return name[0] != 'h' }), []string{"history/sources/s/"})
}
