package query

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Fold bridges over the tables that drop picks, but for the first. The others keep their distances.
func (l *Lineage) Fold(drop func(table string) bool) {
	dropped := l.dropTables(drop)
	l.Edges = graph.Fold(l.Edges, func(table string) bool { return dropped[table] })
}

// Exclude leaves out the tables that drop picks, but for the first, and their edges.
func (l *Lineage) Exclude(drop func(table string) bool) {
	dropped := l.dropTables(drop)
	l.Edges = slices.DeleteFunc(l.Edges, func(link graph.Link) bool { return dropped[link.From] || dropped[link.To] })
}

func (l *Lineage) dropTables(drop func(table string) bool) map[string]bool {
	dropped := map[string]bool{}
	l.Tables = slices.DeleteFunc(l.Tables, func(n Node) bool {
		dropped[n.Name] = n.Distance > 0 && drop(n.Name)
		return dropped[n.Name]
	})
	l.DeadEnds = slices.DeleteFunc(l.DeadEnds, func(end graph.DeadEnd) bool { return dropped[end.Table] })
	return dropped
}
