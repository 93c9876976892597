package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// wholeRows stands among a table's affected columns when its rows are affected, and with them every column.
const wholeRows = ""

type columnSet map[string]bool

// downstream follows the changed columns level by level. A column that joins, filters or groups affects whole rows.
func (c *comparison) downstream(changed Table) []Reached {
	start, versions := columnSet{}, []*version{c.new, c.others}
	for _, change := range changed.Changes {
		if change.Kind != EdgeAdded && change.Kind != EdgeRemoved {
			start[change.Column] = true
		}
	}
	if len(start) == 0 || changed.Status != Changed {
		start[wholeRows] = true
	}
	affected, reached := map[string]columnSet{changed.Name: start}, []Reached{}
	frontier := map[string]columnSet{changed.Name: maps.Clone(start)}
	for distance := 1; len(frontier) > 0; distance++ {
		next := map[string]columnSet{}
		for _, from := range slices.Sorted(maps.Keys(frontier)) {
			for _, v := range versions {
				for _, r := range v.table(from).readers {
					for _, column := range r.fedBy(frontier[from]) {
						if affected[r.Target] == nil {
							affected[r.Target] = columnSet{}
							reached = append(reached, Reached{Table: r.Target, Distance: distance, Via: from})
						}
						if known := affected[r.Target]; !known[column] && !known[wholeRows] {
							if next[r.Target] == nil {
								next[r.Target] = columnSet{}
							}
							known[column], next[r.Target][column] = true, true
						}
					}
				}
			}
		}
		frontier = next
	}
	for i, r := range reached {
		if columns := affected[r.Table]; !columns[wholeRows] {
			reached[i].Columns = slices.Sorted(maps.Keys(columns))
		}
	}
	slices.SortFunc(reached, func(a, b Reached) int { return cmp.Or(a.Distance-b.Distance, cmp.Compare(a.Table, b.Table)) })
	return reached
}

var onlyWholeRows = []string{wholeRows}

// fedBy gives the columns of the reader's target that the given columns shape.
func (r reader) fedBy(columns columnSet) []string {
	if columns[wholeRows] || len(r.columns) == 0 {
		return onlyWholeRows
	}
	var fed []string
	for _, edge := range r.columns {
		switch {
		case edge.From == graph.AllColumns:
			fed = slices.AppendSeq(fed, maps.Keys(columns))
		case columns[edge.From] || columns[graph.AllColumns]:
			fed = append(fed, edge.To)
		}
	}
	return fed
}
