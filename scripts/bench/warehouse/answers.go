package warehouse

import (
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// An Answer is what a traversal must find. A column is named db.table.column.
type Answer struct {
	Distances map[string]int     // of each table, or of each column in a column traversal
	Edges     map[[2]string]bool // from and to, between tables or between columns
}

// NewAnswer starts a breadth-first search.
func NewAnswer(start string) Answer {
	return Answer{Distances: map[string]int{start: 0}, Edges: map[[2]string]bool{}}
}

// Follow adds an edge from a node that was reached, and reports whether its far end is new.
func (a Answer) Follow(direction graph.Direction, near, far string) bool {
	if direction == graph.Upstream {
		a.Edges[[2]string{far, near}] = true
	} else {
		a.Edges[[2]string{near, far}] = true
	}
	_, seen := a.Distances[far]
	if !seen {
		a.Distances[far] = a.Distances[near] + 1
	}
	return !seen
}

// A Probe is a question with its answer.
type Probe struct {
	Query query.Query
	Answer
}

// Edges counts the table edges.
func (w *Warehouse) Edges() int {
	count := 0
	for i := range w.tables {
		count += len(w.tables[i].inputs)
	}
	return count
}

// Walk asks for the tables within depth of table i; depth 0 is all of them.
func (w *Warehouse) Walk(i int, direction graph.Direction, depth int) Probe {
	next := func(i int) []int { return w.tables[i].inputs }
	if direction == graph.Downstream {
		next = func(i int) []int { return w.tables[i].readers }
	}
	question := query.Query{Direction: direction, Table: w.Name(i), Depth: depth}
	return Probe{question, explore(question, i, next, w.Name)}
}

// Upstream asks for the upstream, within depth, of the table where that comes closest to the given size.
func (w *Warehouse) Upstream(size, depth int) Probe {
	return w.Walk(w.closest(size, depth, 0, w.Len(), max(w.Len()/600, 1)), graph.Upstream, depth)
}

// UpstreamsApart asks for several whole upstreams of about one size, from tables that are spread over their layer.
func (w *Warehouse) UpstreamsApart(size, count int) (probes []Probe) {
	layer := w.closest(size, 0, 0, w.Len(), max(w.Len()/600, 1)) / w.width * w.width
	for i := range count {
		from := layer + i*w.width/count
		probes = append(probes, w.Walk(w.closest(size, 0, from, min(from+20, w.Len()), 1), graph.Upstream, 0))
	}
	return probes
}

// closest gives, of some tables, the one whose upstream comes closest to a size.
func (w *Warehouse) closest(size, depth, from, to, stride int) int {
	best, miss := min(from, w.Len()-1), w.Len()+size
	for i := from; i < to; i += stride {
		reached := w.countUpstream(i, depth)
		if off := max(reached-size, size-reached); off < miss {
			best, miss = i, off
		}
		if reached > 2*size && stride > 1 {
			break
		}
	}
	return best
}

func (w *Warehouse) countUpstream(i, depth int) int {
	met, count := make([]bool, w.Len()), 1
	met[i] = true
	for level, distance := []int{i}, 1; len(level) > 0 && (depth == 0 || distance <= depth); distance++ {
		var next []int
		for _, table := range level {
			for _, input := range w.tables[table].inputs {
				if !met[input] {
					met[input], next = true, append(next, input)
				}
			}
		}
		level, count = next, count+len(next)
	}
	return count
}

// Read gives the first table from i on that another is filled from, one of those, and a column that it takes a value from.
func (w *Warehouse) Read(i int) (table, reader int, column string) {
	for table = i; ; table++ {
		for _, reader := range w.tables[table].readers {
			t := &w.tables[reader]
			for c := 1; c < columnsPerTable && reader != table; c++ {
				if arg := t.columns[c].args[0]; t.inputs[arg.input] == table {
					return table, reader, w.source(t, arg)
				}
			}
		}
	}
}

// Hub asks for the whole downstream of a table that thousands of jobs read, in a large warehouse.
func (w *Warehouse) Hub() Probe { return w.Walk(0, graph.Downstream, 0) }

// ColumnUpstream asks for the upstream of a column in the top layer: of the last table's, the one with the most.
func (w *Warehouse) ColumnUpstream(depth int) Probe {
	type place struct{ table, column int }
	next := func(p place) (sources []place) {
		if t := &w.tables[p.table]; len(t.inputs) > 0 {
			for _, arg := range t.columns[p.column].arguments() {
				sources = append(sources, place{t.inputs[arg.input], int(arg.column)})
			}
		}
		return sources
	}
	name := func(p place) string { return w.Name(p.table) + "." + w.tables[p.table].columns[p.column].name() }
	var best Probe
	last := w.Len() - 1
	for c := range columnsPerTable {
		question := query.Query{Table: w.Name(last), Column: w.tables[last].columns[c].name(), Depth: depth}
		if answer := explore(question, place{last, c}, next, name); len(answer.Distances) > len(best.Distances) {
			best = Probe{question, answer}
		}
	}
	return best
}

// explore is a plain breadth-first search. It shares nothing with the traversal that it checks.
func explore[N any](question query.Query, start N, next func(N) []N, name func(N) string) Answer {
	answer := NewAnswer(name(start))
	for queue := []N{start}; len(queue) > 0; queue = queue[1:] {
		near := name(queue[0])
		if question.Depth > 0 && answer.Distances[near] == question.Depth {
			break
		}
		for _, far := range next(queue[0]) {
			if answer.Follow(question.Direction, near, name(far)) {
				queue = append(queue, far)
			}
		}
	}
	return answer
}
