package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// testManyShelves has more jobs than one shelf holds, and a table that enough of them read to be a hub. Several jobs
// state most edges, so each count must be of distinct ones.
func testManyShelves(t *testing.T, database Database) {
	const jobs, targets = 900, 600
	d, ctx := dice{rand.New(rand.NewPCG(3, 4))}, t.Context()
	direct, small, whole := database.open(t), database.open(t), database.open(t)
	small.SetCache(200 << 10)
	check(t, whole.Preload(ctx))
	edges := map[string][2]string{} // by job
	put := func(count int) {
		batch := []*graph.Job{declaring("dims", graph.Table{Name: "dim.day", Columns: columns("id")})}
		for range count {
			ends := [2]string{pick(d, []string{"dim.day", "dim.day", "dim.day", "old.day"}), fmt.Sprint("dw.t", d.IntN(targets))}
			column := "id"
			if count == 30 && d.IntN(5) == 0 { // which only its readers know of, until they go
				column = "undeclared"
			}
			job := Job(fmt.Sprint(d.IntN(jobs)), ends[0]+"("+column+">id) -> "+ends[1])
			batch, edges[job.ID()] = append(batch, job), ends
		}
		check(t, direct.Put(ctx, batch))
	}
	remove := func(count int) {
		var ids []string
		for _, number := range d.Perm(jobs)[:count] {
			ids = append(ids, fmt.Sprint("s/", number))
			delete(edges, ids[len(ids)-1])
		}
		check(t, direct.Delete(ctx, ids))
	}
	for _, round := range [][2]int{{100, 0}, {1000, 0}, {1, 1}, {30, 30}, {400, 200}, {0, 800}, {300, 0}, {0, jobs}} {
		put(round[0])
		remove(round[1])
		fed, tables, distinct := map[string]int{}, map[string]bool{"dim.day": true}, map[[2]string]bool{}
		var reader string
		for _, ends := range edges {
			if tables[ends[0]], tables[ends[1]] = true, true; !distinct[ends] {
				fed[ends[0]]++
			}
			if distinct[ends] = true; ends[0] == "dim.day" {
				reader = max(reader, ends[1])
			}
		}
		for _, db := range []store.Store{direct, small, whole} {
			equal(t, round, must(db.Stats(ctx))(t), store.Stats{Jobs: len(edges) + 1, Tables: len(tables), Edges: len(distinct)})
			hits := must(query.Search(ctx, db, "s/", 2*jobs))(t)
			equal(t, round, len(hits), len(edges)+1)
			if reader == "" {
				continue
			}
			for _, n := range must(query.Walk(ctx, db, query.Query{Table: reader, Degrees: true}))(t).Tables[1:] {
				equal(t, round, n.Degree, graph.Degree{Downstream: fed[n.Name]})
			}
			scope := query.Scope{Table: reader, Directions: []graph.Direction{graph.Upstream}, Limit: 5}
			equal(t, round, must(query.Draw(ctx, db, scope))(t), must(query.Draw(ctx, whole, scope))(t))
			below := must(query.Walk(ctx, db, query.Query{Table: "dim.day", Direction: graph.Downstream}))(t).Tables
			equal(t, round, len(slices.DeleteFunc(below, func(n query.Node) bool { return n.Distance == 0 })), fed["dim.day"])
		}
	}
}
