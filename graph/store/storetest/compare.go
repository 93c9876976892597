package storetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// compare checks every answer of a newly opened store.
func (database Database) compare(t testing.TB, m model) {
	t.Helper()
	db := must(database.Open())(t)
	defer db.Close()
	m.compareParts(t, db, m.tables())
	m.compareWhole(t, db)
	if database.Inspect != nil {
		database.Inspect(t, m.sorted())
	}
}

// compareParts asks about the given tables, in ways that do not load the whole graph.
func (m model) compareParts(t testing.TB, db store.Store, names []string) {
	t.Helper()
	ctx, all := t.Context(), m.tables()
	known := slices.DeleteFunc(set(names), func(name string) bool { return !slices.Contains(all, name) })
	declared, drawing := map[string]graph.Table{}, query.Drawing{Edges: links(m.edges(), graph.Upstream, known, known)}
	for _, name := range known {
		detail := m.detail(name)
		equal(t, name, must(db.Table(ctx, name))(t), detail)
		if table, found := m.declared(name); found {
			declared[name] = table
		}
		drawing.Tables = append(drawing.Tables, query.Card{Table: detail.Table, Degree: m.node(name).Degree, Gaps: len(detail.Gaps)})
		m.compareWalk(t, db, query.Query{Table: name})
	}
	equal(t, "declarations", must(db.Declared(ctx, names, nil))(t), declared)
	equal(t, "the drawing", *must(query.Subgraph(ctx, db, names, true))(t), drawing)
	into := links(m.edges(), graph.Upstream, known, all)
	equal(t, "links into tables", must(query.LinksInto(ctx, db, names))(t), into)
	for _, link := range into[:min(len(into), 2)] {
		m.compareEvidence(t, db, link.From, link.To)
	}
	m.compareLists(t, db)
	m.compareUses(t, db, names)
	m.compareRoutines(t, db)
}

func (m model) compareUses(t testing.TB, db store.Store, names []string) {
	t.Helper()
	for _, name := range names {
		got := must(store.Ask(t.Context(), db, func(ix *store.Index) ([]any, error) {
			var uses []graph.Use
			var jobs []string
			err := ix.Fetch(t.Context(), []string{graph.ShortName(name)}, store.TableKeys...)
			if n := ix.VertexNamed(name); n != nil {
				for _, mention := range n.Uses {
					uses, jobs = append(uses, n.Use(mention)), append(jobs, n.Job(mention).ID)
				}
			}
			return []any{uses, jobs}, err
		}))(t)
		uses, jobs := m.uses(name)
		equal(t, "uses of "+name, got, []any{uses, jobs})
	}
}

func (m model) compareRoutines(t testing.TB, db store.Store) {
	t.Helper()
	const routine = "oracle:hr.load"
	isNamesake := func(name string) bool { return strings.HasSuffix(name, ".load") }
	want := map[store.Key][]string{}
	for _, job := range m.sorted() {
		if isNamesake(job.Routine) {
			want[store.ByRoutine] = append(want[store.ByRoutine], job.ID())
		}
		if slices.ContainsFunc(job.Invokes, func(i graph.Invocation) bool { return isNamesake(i.Routine) }) {
			want[store.ByInvoked] = append(want[store.ByInvoked], job.ID())
		}
	}
	for _, key := range []store.Key{store.ByRoutine, store.ByInvoked} {
		var ids []string
		for _, job := range must(store.Ask(t.Context(), db, func(ix *store.Index) ([]*store.Outline, error) {
			return ix.JobsWith(t.Context(), key, routine)
		}))(t) {
			ids = append(ids, job.ID)
		}
		equal(t, key, ids, want[key])
	}
}

func (m model) compareWalk(t testing.TB, db store.Store, q query.Query) {
	t.Helper()
	q.Columns, q.Jobs, q.Degrees, q.DeadEnds = true, true, true, true
	equal(t, q, must(query.Walk(t.Context(), db, q))(t), m.walk(q))
}

func (m model) compareEvidence(t testing.TB, db store.Store, from, to string) {
	t.Helper()
	var want []query.EdgeStep
	for _, edge := range m.edges() {
		if edge.From == from && edge.To == to {
			want = append(want, query.EdgeStep{StepRef: edge.ref, Dialect: edge.step.Dialect, SQL: edge.step.SQL, Columns: edge.Columns, Flat: edge.step.Flat, Through: edge.step.Through})
		}
	}
	steps, total, err := query.Evidence(t.Context(), db, from, to, 2)
	check(t, err)
	equal(t, "evidence of "+from+" -> "+to, []any{steps, total}, []any{want[:min(len(want), 2)], len(want)})
}

func (m model) compareLists(t testing.TB, db store.Store) {
	t.Helper()
	ctx := t.Context()
	var jobs []*graph.Job
	for job, err := range db.Jobs(ctx) {
		jobs = append(jobs, must(job, err)(t))
	}
	equal(t, "jobs", jobs, m.sorted())
	var gaps []graph.Gap
	locations := map[string][]string{}
	for _, job := range jobs {
		for _, gap := range job.Gaps {
			gap.Source = job.Source
			gaps = append(gaps, gap)
		}
		for _, table := range job.Tables {
			if table.Location != "" {
				locations[table.Location] = set(append(locations[table.Location], table.Name))
			}
		}
	}
	equal(t, "gaps", must(db.Gaps(ctx))(t), gaps)
	equal(t, "locations", must(db.Locations(ctx))(t), locations)
	folders := slices.DeleteFunc(m.datasets(), func(name string) bool { return graph.KindOf(name) != graph.Folder })
	equal(t, "folders", must(db.Folders(ctx))(t), folders)
}

// compareWhole asks what only the whole graph answers.
func (m model) compareWhole(t testing.TB, db store.Store) {
	t.Helper()
	ctx, names := t.Context(), m.tables()
	var nodes []query.Node
	var edges []graph.Edge
	for _, name := range names {
		nodes = append(nodes, m.node(name))
	}
	for _, link := range links(slices.DeleteFunc(m.edges(), ownedEdge.OnlyPicksRows), graph.Downstream, names, names) {
		edges = append(edges, graph.Edge{From: link.From, To: link.To})
	}
	stats := store.Stats{Jobs: len(m), Tables: len(nodes), Edges: len(edges)}
	for _, job := range m {
		stats.Gaps += len(job.Gaps)
	}
	equal(t, "stats", must(db.Stats(ctx))(t), stats)
	equal(t, "nodes", must(query.Nodes(ctx, db))(t), nodes)
	equal(t, "links", must(db.Links(ctx))(t), edges)
	m.compareDatabases(t, db, nodes, edges)
	for _, word := range []string{"s", "x", "rder", "订单"} {
		hits := must(query.Search(ctx, db, word, 1000))(t)
		var found []string
		for _, hit := range hits {
			found = append(found, hit.Name)
		}
		equal(t, "search for "+word, slices.Sorted(slices.Values(found)), m.search(word))
		equal(t, "the best for "+word, must(query.Search(ctx, db, word, 2))(t), hits[:min(len(hits), 2)])
	}
}

func (m model) compareDatabases(t testing.TB, db store.Store, nodes []query.Node, edges []graph.Edge) {
	t.Helper()
	tables, flows := map[string][]query.Node{}, map[[2]string][]graph.Edge{}
	for _, n := range nodes {
		tables[graph.DatabaseOf(n.Name)] = append(tables[graph.DatabaseOf(n.Name)], n)
	}
	for _, edge := range edges {
		ends := [2]string{graph.DatabaseOf(edge.From), graph.DatabaseOf(edge.To)}
		flows[ends] = append(flows[ends], edge)
	}
	census := must(db.Census(t.Context()))(t)
	equal(t, "databases and flows", []int{len(census.Databases), len(census.Flows)}, []int{len(tables), len(flows)})
	for i, database := range census.Databases {
		want := tables[database.Name]
		equal(t, database, database.Tables, len(want))
		if i < 2 {
			slices.SortStableFunc(want, func(a, b query.Node) int { return b.Upstream + b.Downstream - a.Upstream - a.Downstream })
			first, total, err := query.TablesIn(t.Context(), db, database.Name, "", 2)
			equal(t, database, []any{first, total, err}, []any{want[:min(len(want), 2)], len(want), nil})
		}
	}
	for i, flow := range census.Flows {
		want := flows[[2]string{flow.From, flow.To}]
		equal(t, flow, flow.Edges, len(want))
		if i < 2 {
			first, total, err := query.EdgesBetween(t.Context(), db, flow.From, flow.To, 2)
			equal(t, flow, []any{first, total, err}, []any{want[:min(len(want), 2)], len(want), nil})
		}
	}
}
