package store

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A ColumnFinder is a Snapshot that also finds jobs by their column edges.
type ColumnFinder interface {
	// Carrying visits at least the jobs with a column edge that leads on, in a direction, from one of some tables' columns.
	Carrying(ctx context.Context, direction graph.Direction, columns map[string][]string, visit func(*Outline)) error
}

// columnTerm stands in joined.fetched for one column, under the ArcKeys.
func columnTerm(table, column string) string { return table + "\x00" + column }

// CompleteColumns fetches the jobs with a column edge that leads on from one of some columns, or from all of their
// table's at once. Where a backend cannot tell those, it fetches all that lead on from the tables.
func (ix *Index) CompleteColumns(ctx context.Context, direction graph.Direction, columns map[*Vertex][]string) error {
	if ix.whole {
		return ctx.Err()
	}
	key := ArcKeys[direction]
	var tables []*Vertex
	missing := map[string][]string{}
	for n, names := range columns {
		if ix.fetched[graph.ShortName(n.Name)]&(1<<key) != 0 {
			continue
		}
		names = slices.DeleteFunc(append(slices.Clone(names), graph.AllColumns), func(name string) bool {
			return ix.fetched[columnTerm(n.Name, name)]&(1<<key) != 0
		})
		if len(names) > 0 {
			tables, missing[n.Name] = append(tables, n), names
		}
	}
	finder, can := ix.snapshot.(ColumnFinder)
	if !can || len(tables) == 0 {
		return ix.Complete(ctx, tables, key)
	}
	defer ix.settle()
	if err := finder.Carrying(ctx, direction, missing, ix.add); err != nil {
		return err
	}
	for table, names := range missing {
		for _, name := range names {
			ix.fetched[columnTerm(table, name)] |= 1 << key
		}
	}
	return nil
}

// eachColumnTerm visits the terms by which CompleteColumns finds the job.
func (o *Outline) eachColumnTerm(visit func(term string, key Key)) {
	for step, edges := range o.steps() {
		for edges.more() {
			for from, columns := edges.section().edge(); columns.more(); {
				edge := columns.section()
				visit(columnTerm(from, edge.text()), ByRead)
				visit(columnTerm(step.Target, edge.text()), ByWrite)
			}
		}
	}
}
