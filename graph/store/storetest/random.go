package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Few names, so that jobs collide; some share their last part, and some files their first letters.
var (
	someTables = []string{
		"ods.orders", "dw.orders", "mysql:shop.orders", "dw.sales", "dw.users", "ads.report", "kafka:Clicks", "hdfs:/in/a", "hdfs:/in/a/b",
	}
	someColumns   = []string{"id", "x", "y", "金额", graph.AllColumns}
	someFiles     = []string{"a.sql", "a/b.sql", "a/b/c.sql", "ab/c.sql", "d.sh"}
	someFunctions = []string{"mask", "lib.mask", "unmask", "to_cents"}
	someRoutines  = []string{"oracle:hr.load", "oracle:etl.load", "oracle:hr.purge"}
	someComments  = []string{"", "", "订单表", "Orders"}
	someKinds     = []graph.Kind{graph.Identity, graph.Identity, graph.Aggregation, graph.Conditional, graph.Window, graph.Filter, graph.Join}
)

type dice struct{ *rand.Rand }

func pick[T any](d dice, list []T) T { return list[d.IntN(len(list))] }

// some picks up to most items, each once.
func some[T any](d dice, list []T, most int) (picked []T) {
	for _, i := range d.Perm(len(list))[:d.IntN(most+1)] {
		picked = append(picked, list[i])
	}
	return picked
}

func (d dice) job() *graph.Job {
	file := pick(d, someFiles)
	job := &graph.Job{Source: pick(d, []string{"s", "s2"}), Name: file, Kind: "sql", File: file, Calls: some(d, someFiles, 1)}
	for range d.IntN(4) {
		job.Steps = append(job.Steps, d.step())
	}
	for _, name := range some(d, someTables, 2) {
		table := graph.Table{
			Name: name, Kind: pick(d, []graph.TableKind{graph.KindOf(name), graph.View}), Comment: pick(d, someComments),
			Location: pick(d, []string{"", "", "hdfs:/w/1", "hdfs:/w/2"}), Hosts: some(d, []string{"h1", "h2"}, 1), Derived: d.IntN(3) == 0,
		}
		for _, column := range some(d, someColumns, 3) {
			table.Columns = append(table.Columns, graph.Column{
				Name: column, Type: pick(d, []string{"", "int"}), Comment: pick(d, someComments), Partition: d.IntN(4) == 0,
			})
		}
		job.Tables = append(job.Tables, table)
	}
	for i := range d.IntN(4) {
		hows := []graph.Kind{graph.Select, graph.Filter, graph.Write, graph.DDL}
		use := graph.Use{File: file, Line: i, Table: pick(d, someTables), How: pick(d, hows)}
		for _, name := range set(some(d, someColumns, 2)) {
			use.Columns = append(use.Columns, graph.ColumnUse{Name: name, How: pick(d, hows)})
		}
		job.Uses = append(job.Uses, use)
	}
	job.Routine = pick(d, append(someRoutines, "", ""))
	for _, routine := range some(d, someRoutines, 1) {
		job.Invokes = append(job.Invokes, graph.Invocation{Routine: routine, Line: 1})
	}
	for i := range d.IntN(5) / 2 {
		job.Gaps = append(job.Gaps, graph.Gap{Job: file, Line: i, Code: graph.GapSyntax, Tables: some(d, someTables, 2)})
	}
	return job
}

func (d dice) step() graph.Step {
	step := graph.Step{
		Kind: "insert", Line: d.IntN(999), SQL: fmt.Sprint("SELECT ", d.Int()), Target: pick(d, someTables), Functions: some(d, someFunctions, 1),
	}
	for _, from := range some(d, someTables, 2) {
		edge := graph.Edge{From: from, To: step.Target}
		for range d.IntN(5) {
			c := graph.ColumnEdge{From: pick(d, someColumns), Kind: pick(d, someKinds), Span: graph.Span{d.Int32N(9), d.Int32N(999)}}
			if c.Kind != graph.Filter && c.Kind != graph.Join {
				c.To, c.Expression = pick(d, []string{c.From, pick(d, someColumns)}), pick(d, []string{"", "f(x)"})
			}
			edge.Columns = append(edge.Columns, c)
		}
		step.Edges = append(step.Edges, edge)
	}
	return step
}

// write does the same random thing to a store and its model.
func (d dice) write(t *testing.T, db store.Store, m model) {
	switch roll := d.IntN(20); {
	case roll == 0:
		check(t, db.DeleteSource(t.Context(), "s"))
		for _, head := range m.heads(store.JobFilter{Source: "s"}) {
			delete(m, head.ID)
		}
	case roll < 5:
		ids := []string{d.job().ID(), d.job().ID()}
		check(t, db.Delete(t.Context(), ids))
		delete(m, ids[0])
		delete(m, ids[1])
	default:
		var jobs []*graph.Job
		for range 1 + d.IntN(4) {
			job := d.job()
			jobs, m[job.ID()] = append(jobs, job), job
		}
		check(t, db.Put(t.Context(), jobs))
	}
}

func (d dice) ask(t *testing.T, db store.Store, m model) {
	m.compareParts(t, db, some(d, someTables, 3))
	for range 3 {
		filter := store.JobFilter{
			Source: pick(d, []string{"", "s"}), Under: pick(d, []string{"", "", "a", "a/b", "d.sh"}), Function: pick(d, []string{"", "", "mask"}),
			Touches: some(d, []string{"dw.orders", "kafka:Clicks", "hdfs:/in/a/"}, 1),
		}
		equal(t, filter, must(db.JobHeads(t.Context(), filter))(t), m.heads(filter))
		first, total, err := db.FirstJobs(t.Context(), filter, "B", 2)
		want := slices.DeleteFunc(m.heads(filter), func(job store.JobHead) bool { return !strings.Contains(job.ID+job.Routine, "b") })
		equal(t, filter, []any{first, total, err}, []any{want[:min(len(want), 2)], len(want), nil})
	}
	names := m.tables()
	for i := 0; i < 4 && len(names) > 0; i++ {
		q := query.Query{
			Direction: graph.Direction(d.IntN(2)), Table: pick(d, names), Depth: d.IntN(2) * d.IntN(4), Limit: d.IntN(2) * d.IntN(6), Indirect: d.IntN(2) == 0,
		}
		if columns := m.detail(q.Table).Columns; i > 0 && len(columns) > 0 {
			q.Column = pick(d, columns).Name
		}
		m.compareWalk(t, db, q)
	}
	if len(names) > 0 {
		from, to := pick(d, names), pick(d, names)
		below := m.walk(query.Query{Table: from, Direction: graph.Downstream}).Tables
		if i := slices.IndexFunc(below, func(n query.Node) bool { return n.Name == to }); i >= 0 {
			equal(t, "edges from "+from+" to "+to, len(must(query.Path(t.Context(), db, from, to))(t).Edges), below[i].Distance)
		}
	}
}

func testAgainstModel(t *testing.T, database Database) {
	d, m := dice{rand.New(rand.NewPCG(1, 2))}, model{}
	direct, following, small, filling := database.open(t), database.open(t), database.openSmall(t), database.open(t)
	filling.SetCache(store.DefaultCache) // which keeps all that it is asked, and never loads the rest
	check(t, following.Preload(t.Context()))
	for range database.Rounds {
		for range 1 + d.IntN(2) {
			d.write(t, pick(d, []store.Store{direct, following}), m)
		}
		for _, db := range []store.Store{direct, following, small, filling} {
			d.ask(t, db, m)
		}
		m.compareWhole(t, following)
		m.compareWhole(t, pick(d, []store.Store{direct, small, filling}))
		if database.Inspect != nil {
			database.Inspect(t, m.sorted())
		}
	}
}
