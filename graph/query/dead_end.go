package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// findDeadEnds gives those at the tables or columns that a walk went on from, nearest first.
func (w *walk) findDeadEnds(ctx context.Context, reached []Node) (ends []graph.DeadEnd, err error) {
	if err := w.ix.Complete(ctx, w.nodes, store.ByDeadEnd); err != nil {
		return nil, err
	}
	for i, n := range w.nodes {
		switch {
		case len(n.DeadEnds) == 0 || !w.reaches(reached[i].Distance+1):
		case w.Column == "":
			ends = appendTableDeadEnds(n, ends)
		default:
			columns := make(map[string]bool, len(reached[i].Columns))
			for _, c := range reached[i].Columns {
				columns[c.Name] = w.reaches(c.Distance + 1)
			}
			ends = appendColumnDeadEnds(n, ends, columns)
		}
	}
	return ends, nil
}

// appendTableDeadEnds gives the first of each job, unless an edge from the table shows that job already.
func appendTableDeadEnds(n *store.Vertex, ends []graph.DeadEnd) []graph.DeadEnd {
	shown := make(map[int32]bool)
	for _, a := range n.Arcs[graph.Downstream] {
		shown[a.JobNumber] = true
	}
	for _, m := range n.DeadEnds {
		if !shown[m.JobNumber] {
			shown[m.JobNumber], ends = true, append(ends, n.DeadEnd(m))
		}
	}
	return ends
}

func appendColumnDeadEnds(n *store.Vertex, ends []graph.DeadEnd, columns map[string]bool) []graph.DeadEnd {
	for _, m := range n.DeadEnds {
		end := n.DeadEnd(m)
		end.Columns = slices.DeleteFunc(end.Columns, func(name string) bool { return name != graph.AllColumns && !columns[name] })
		if len(end.Columns) > 0 {
			ends = append(ends, end)
		}
	}
	return ends
}
