package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// eachDeadEnd visits the uses that write nothing from what a walk went on from, nearest first, each cut down to that.
func (w *walk) eachDeadEnd(ctx context.Context, visit func(n *store.Vertex, m store.Mention, use graph.Use)) error {
	if err := w.ix.Complete(ctx, w.nodes, store.ByDeadEnd); err != nil {
		return err
	}
	for i, n := range w.nodes {
		if len(n.DeadEnds) == 0 || !w.reaches(w.distances[i]+1) {
			continue
		}
		distance, byRows := w.rowsReached[n]
		whole := w.Column == "" || w.brief && byRows && w.reaches(distance+1)
		var parts []part
		for k := 0; !whole && k < len(w.Tables[i].Columns); k++ {
			if c := w.Tables[i].Columns[k]; w.reaches(c.Distance + 1) {
				parts = append(parts, part{c.Name, c.Field})
			}
		}
		for _, m := range n.DeadEnds {
			use := n.Use(m)
			use.Columns = slices.DeleteFunc(use.Columns, func(c graph.ColumnUse) bool {
				return use.How != graph.Select && c.How != graph.Select || !whole && !touches(c, parts)
			})
			if whole || len(use.Columns) > 0 {
				visit(n, m, use)
			}
		}
	}
	return nil
}

// touches reports whether a column's use needs any of some parts of its table.
func touches(c graph.ColumnUse, parts []part) bool {
	return slices.ContainsFunc(parts, func(p part) bool {
		return c.Name == graph.AllColumns || p.column == graph.AllColumns || c.Name == p.column && graph.FieldsOverlap(c.Field, p.field)
	})
}

// deadEnds gives those of a downstream. A table's has only the first of each job, unless an edge shows that job already.
func (w *walk) deadEnds(ctx context.Context) (ends []graph.DeadEnd, err error) {
	var table *store.Vertex
	shown := make(map[int32]bool)
	err = w.eachDeadEnd(ctx, func(n *store.Vertex, m store.Mention, use graph.Use) {
		if w.Column == "" && n != table {
			table = n
			clear(shown)
			for _, a := range n.Arcs[graph.Downstream] {
				shown[a.JobNumber] = true
			}
		}
		if !shown[m.JobNumber] {
			end := use.DeadEnd()
			end.Job, shown[m.JobNumber] = n.Job(m).ID, w.Column == ""
			ends = append(ends, end)
		}
	})
	return ends, err
}
