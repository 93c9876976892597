package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// groupByAll groups by each output that the block does not aggregate itself.
func (t *tracer) groupByAll(sc *scope) {
	mark := len(t.pending)
	for i, c := range sc.items.columns {
		if !sc.folds[i] {
			t.push(c.origins, use{kind: groupBy, span: spanOf(c)})
		}
	}
	t.shapeRows(sc.result, mark)
}

// noteFolding notes whether the newest outputs, which an item has just given, are computed over several rows.
func (sc *scope) noteFolding(item *sql.Item, outputs []column) {
	var folds func(e *sql.Expr) bool
	folds = func(e *sql.Expr) bool {
		switch {
		case e == nil:
			return false
		case e.Kind == sql.Call && (e.Extra != nil && e.Extra.Over != nil || len(e.Name) > 0 && isAggregate(e.Name[len(e.Name)-1])):
			return true
		case e.Kind == sql.Star && e.Extra != nil:
			return slices.ContainsFunc(e.Extra.Apply, isAggregate)
		case e.Kind == sql.Column && len(e.Name) == 1: // the alias of an aggregate before it
			earlier := slices.IndexFunc(outputs[:len(sc.folds)], func(c column) bool { return c.name == e.Name[0] })
			return earlier >= 0 && sc.folds[earlier] &&
				!slices.ContainsFunc(sc.sources, func(src source) bool { return src.relation.position(e.Name[0]) >= 0 })
		}
		return slices.ContainsFunc(e.Args, folds)
	}
	sc.folds = append(sc.folds, slices.Repeat([]bool{folds(item.Expr)}, len(outputs)-len(sc.folds))...)
}
