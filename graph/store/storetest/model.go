package storetest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A model is a store at its most naive: jobs by ID, and every answer worked out from all of them.
type model map[string]*graph.Job

func (m model) sorted() []*graph.Job {
	return slices.SortedFunc(maps.Values(m), func(a, b *graph.Job) int { return strings.Compare(a.ID(), b.ID()) })
}

// An ownedEdge is one step's edge.
type ownedEdge struct {
	graph.Edge
	ref  store.StepRef
	step graph.Step
}

func refTo(job *graph.Job, i int) store.StepRef {
	s := job.Steps[i]
	return store.StepRef{Job: job.ID(), Step: i, Kind: s.Kind, File: s.File, Line: s.Line, Target: s.Target}
}

func (m model) edges() (edges []ownedEdge) {
	for _, job := range m.sorted() {
		for i, step := range job.Steps {
			for _, edge := range step.Edges {
				edges = append(edges, ownedEdge{edge, refTo(job, i), step})
			}
		}
	}
	return edges
}

func (m model) tables() []string {
	names := m.datasets()
	for _, job := range m {
		for _, use := range job.Uses {
			if use.How != graph.DDL {
				names = append(names, use.Table)
			}
		}
	}
	return set(names)
}

// uses gives those of a table, and the ID of each one's job.
func (m model) uses(table string) (uses []graph.Use, jobs []string) {
	for _, job := range m.sorted() {
		for _, use := range job.Uses {
			if use.Table == table {
				uses, jobs = append(uses, use), append(jobs, job.ID())
			}
		}
	}
	return uses, jobs
}

// datasets are the tables that are declared, or that data flows through.
func (m model) datasets() (names []string) {
	for _, job := range m {
		for _, t := range job.Tables {
			names = append(names, t.Name)
		}
		for _, step := range job.Steps {
			names = append(names, step.Target)
		}
	}
	for _, edge := range m.edges() {
		names = append(names, edge.From)
	}
	return set(names)
}

func (m model) declared(name string) (graph.Table, bool) {
	var declarations []graph.Table
	for _, job := range m.sorted() {
		for _, t := range job.Tables {
			if t.Name == name {
				declarations = append(declarations, t)
			}
		}
	}
	if declarations == nil {
		return graph.Table{Name: name, Kind: graph.KindOf(name)}, false
	}
	return graph.Reconcile(declarations), true
}

func (m model) detail(name string) *store.TableDetail {
	detail := new(store.TableDetail)
	detail.Table, _ = m.declared(name)
	var named []string
	for _, edge := range m.edges() {
		for _, c := range edge.Columns {
			if edge.From == name {
				named = append(named, c.From)
			}
			if edge.To == name && c.To != "" {
				named = append(named, c.To)
			}
		}
		if edge.From == name && !slices.Contains(detail.Readers, edge.ref) {
			detail.Readers = append(detail.Readers, edge.ref)
		}
	}
	uses, _ := m.uses(name)
	isStar := func(c graph.Column) bool { return c.Name == graph.AllColumns }
	isComplete := len(detail.Columns) > 0 && !detail.Derived && !slices.ContainsFunc(detail.Columns, isStar)
	for _, use := range uses {
		for _, c := range use.Columns {
			if c.How != graph.DDL && (!isComplete || use.IsDeadEnd()) {
				named = append(named, c.Name)
			}
		}
	}
	detail.Columns = slices.Clone(detail.Columns)
	for _, column := range set(named) {
		if !slices.ContainsFunc(detail.Columns, func(c graph.Column) bool { return c.Name == column }) {
			detail.Columns = append(detail.Columns, graph.Column{Name: column})
		}
	}
	detail.Columns = slices.DeleteFunc(detail.Columns, func(c graph.Column) bool { return c.Name == graph.AllColumns })
	for _, job := range m.sorted() {
		for i, step := range job.Steps {
			if step.Target == name {
				detail.Writers = append(detail.Writers, refTo(job, i))
			}
		}
		for _, gap := range job.Gaps {
			if slices.Contains(gap.Tables, name) {
				gap.Source = job.Source
				detail.Gaps = append(detail.Gaps, gap)
			}
		}
	}
	return detail
}

func (m model) node(name string) query.Node {
	var sources, targets []string
	for _, edge := range m.edges() {
		if edge.To == name && edge.From != name {
			sources = append(sources, edge.From)
		}
		if edge.From == name && edge.To != name {
			targets = append(targets, edge.To)
		}
	}
	table, _ := m.declared(name)
	return query.Node{Name: name, Kind: table.Kind, Degree: graph.Degree{Upstream: len(set(sources)), Downstream: len(set(targets))}}
}

// links sums, for each near table and then each far one in order, the edges between them.
func links(edges []ownedEdge, direction graph.Direction, near, far []string) (links []graph.Link) {
	for _, from := range near {
		for _, to := range far {
			var between []graph.Edge
			var jobs []string
			for _, edge := range edges {
				if a, b := ends(direction, edge.From, edge.To); a == from && b == to {
					between, jobs = append(between, edge.Edge), append(jobs, edge.ref.Job)
				}
			}
			if between != nil {
				links = append(links, graph.Link{Edge: graph.Merge(between)[0], Jobs: set(jobs)})
			}
		}
	}
	return links
}

func ends(direction graph.Direction, from, to string) (near, far string) {
	if direction == graph.Upstream {
		return to, from
	}
	return from, to
}

// A place is a column, or in a walk of tables a table.
type place struct{ table, column string }

// moves gives the places that an edge leads to from a place, each with the part of the edge that does.
func (m model) moves(q query.Query, at place, edge ownedEdge) (next []place, followed []ownedEdge) {
	near, far := ends(q.Direction, edge.From, edge.To)
	if near != at.table {
		return nil, nil
	}
	if q.Column == "" {
		return []place{{table: far}}, []ownedEdge{edge}
	}
	// A place with no column is the choice of its table's rows, which also shapes a count(*).
	byRows, counts := at.column == "", len(edge.Columns) == 0
	if q.Indirect && far != near && (byRows || counts && q.Direction == graph.Upstream) {
		next, followed = []place{{table: far}}, []ownedEdge{edge}
		if followed[0].Columns = nil; counts && q.Direction == graph.Downstream {
			next = append(next, place{far, graph.AllColumns})
		}
	}
	for _, c := range edge.Columns {
		if byRows && (q.Direction == graph.Downstream || c.To != "") {
			continue
		}
		if c.From == graph.AllColumns && c.To == graph.AllColumns {
			c.From, c.To = at.column, at.column
		}
		start, end := ends(q.Direction, c.From, cmp.Or(c.To, graph.AllColumns))
		if (q.Indirect || c.Kind.IsValue()) && (start == at.column || start == graph.AllColumns) {
			part := edge
			part.Columns = []graph.ColumnEdge{c}
			next, followed = append(next, place{far, end}), append(followed, part)
			if c.To == "" && q.Direction == graph.Downstream {
				next = append(next, place{table: far})
			}
		}
	}
	return next, followed
}

// walk answers a query as if it asked for columns, jobs, degrees and dead ends.
func (m model) walk(q query.Query) *query.Lineage {
	lineage, seen := new(query.Lineage), map[place]bool{}
	var admitted []string
	var followed []ownedEdge
	edges := m.edges()
	for level, distance := []place{{q.Table, q.Column}}, 0; len(level) > 0; distance++ {
		for _, at := range slices.Clone(level) {
			if at.column == graph.AllColumns && !seen[at] {
				for _, c := range m.detail(at.table).Columns {
					level = append(level, place{at.table, c.Name})
				}
			}
		}
		slices.SortFunc(level, func(a, b place) int { return cmp.Or(cmp.Compare(a.table, b.table), cmp.Compare(a.column, b.column)) })
		var next []place
		for _, at := range level {
			if !slices.Contains(admitted, at.table) {
				if q.Limit > 0 && len(admitted) == q.Limit {
					lineage.Truncated = true
					continue
				}
				node := m.node(at.table)
				node.Distance = distance
				admitted, lineage.Tables = append(admitted, at.table), append(lineage.Tables, node)
			}
			if seen[at] {
				continue
			}
			seen[at] = true
			if at.column != "" && (at.column != graph.AllColumns || len(m.detail(at.table).Columns) == 0) {
				node := &lineage.Tables[slices.Index(admitted, at.table)]
				node.Columns = append(node.Columns, query.ReachedColumn{Name: at.column, Distance: distance})
			}
			for _, edge := range edges {
				if q.Depth == 0 || distance < q.Depth {
					places, parts := m.moves(q, at, edge)
					next, followed = append(next, places...), append(followed, parts...)
				}
			}
		}
		level = next
	}
	lineage.Edges = links(followed, q.Direction, admitted, admitted)
	for _, table := range lineage.Tables {
		if q.Direction == graph.Downstream && (q.Depth == 0 || table.Distance < q.Depth) {
			lineage.DeadEnds = append(lineage.DeadEnds, m.deadEndsMet(q, table)...)
		}
	}
	return lineage
}

func (m model) deadEnds(table string) (ends []graph.DeadEnd) {
	for _, job := range m.sorted() {
		for _, end := range graph.DeadEndsOf(job.Uses) {
			if end.Job = job.ID(); end.Table == table {
				ends = append(ends, end)
			}
		}
	}
	return ends
}

func (m model) deadEndsMet(q query.Query, table query.Node) (met []graph.DeadEnd) {
	for _, end := range m.deadEnds(table.Name) {
		shown := slices.ContainsFunc(m.detail(table.Name).Readers, func(r store.StepRef) bool { return r.Job == end.Job }) ||
			len(met) > 0 && met[len(met)-1].Job == end.Job
		if q.Column != "" {
			end.Columns = slices.DeleteFunc(slices.Clone(end.Columns), func(name string) bool {
				return name != graph.AllColumns && !slices.ContainsFunc(table.Columns, func(c query.ReachedColumn) bool {
					return c.Name == name && (q.Depth == 0 || c.Distance < q.Depth)
				})
			})
		}
		if q.Column == "" && !shown || q.Column != "" && len(end.Columns) > 0 {
			met = append(met, end)
		}
	}
	return met
}

func (m model) heads(filter store.JobFilter) (heads []store.JobHead) {
	for _, job := range m.sorted() {
		under, calls, touches := filter.Under == "", filter.Function == "", len(filter.Touches) == 0
		for _, file := range append([]string{job.File}, job.Calls...) {
			under = under || strings.HasPrefix(file+"/", filter.Under+"/")
		}
		var used []string
		for _, step := range job.Steps {
			calls = calls || slices.Contains(step.Functions, filter.Function) || slices.Contains(step.Functions, "lib."+filter.Function)
			used = append(used, step.Target)
			for _, edge := range step.Edges {
				used = append(used, edge.From)
			}
		}
		for _, use := range job.Uses {
			used = append(used, use.Table)
		}
		for _, table := range used {
			for _, name := range filter.Touches {
				touches = touches || table == name || strings.HasSuffix(name, "/") && strings.HasPrefix(table, name) && slices.Contains(m.datasets(), table)
			}
		}
		if under && calls && touches && (filter.Source == "" || filter.Source == job.Source) {
			head := store.JobHead{ID: job.ID(), Kind: job.Kind, File: job.File, Calls: job.Calls, Routine: job.Routine, Digest: store.Digest(job)}
			if job.Runs != nil {
				head.LastSeen = job.Runs.Last
			}
			heads = append(heads, head)
		}
	}
	return heads
}

// search gives the names of all hits, in no order of merit.
func (m model) search(word string) (names []string) {
	holds := func(name, comment string) bool { return strings.Contains(strings.ToLower(name+" "+comment), word) }
	for _, name := range m.tables() {
		table := m.detail(name)
		if holds(name, table.Comment) {
			names = append(names, name)
		}
		for _, c := range table.Columns {
			if holds(c.Name, c.Comment) {
				names = append(names, name+"."+c.Name)
			}
		}
	}
	for id := range m {
		if holds(id, "") {
			names = append(names, id)
		}
	}
	return slices.Sorted(slices.Values(names))
}
