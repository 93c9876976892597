package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file resolves the names that only some engines give to a value: an alias that holds throughout its block, and
// the position of a column.

// namedExpressions are traced when they are first used, since one may come before what it needs.
type namedExpressions struct {
	items  []sql.Item
	values map[*sql.Expr]*column // nil for one that is being traced
}

// engineColumn finds such a name in one scope. It outranks the columns there.
func (t *tracer) engineColumn(sc *scope, name string, at sql.Span) (column, bool) {
	if t.dialect.PositionalColumns && strings.HasPrefix(name, "$") && len(sc.sources) == 1 {
		columns := t.columnsOf(sc.sources[0].relation)
		if n, err := strconv.Atoi(name[1:]); err == nil && n >= 1 && n <= firstStar(columns) {
			return columns[n-1], true
		}
	}
	if len(sc.named.items) == 0 && !t.dialect.NamedExpressions {
		return column{}, false
	}
	t.spend(len(sc.named.items) / wideRelation)
	for _, item := range sc.named.items {
		if item.Alias == name {
			if c, ok := t.namedValue(sc, item.Expr, at); ok {
				return c.as(name), true
			}
		}
	}
	switch c := t.findCTE(name); {
	case c == nil || c.Value == nil:
		return column{}, false
	default:
		value, ok := t.namedValue(sc, c.Value, at)
		return value.as(name), ok
	}
}

// namedValue traces an expression, unless its name is used inside it, and so means a column.
func (t *tracer) namedValue(sc *scope, e *sql.Expr, usedAt sql.Span) (column, bool) {
	value, started := sc.named.values[e]
	switch {
	case usedAt.Start >= e.Start && usedAt.End <= e.End, started && value == nil:
		return column{}, false
	case started:
		return *value, true
	case sc.named.values == nil:
		sc.named.values = make(map[*sql.Expr]*column)
	}
	sc.named.values[e] = nil
	traced := t.value(sc, e)
	sc.named.values[e] = &traced
	return traced, true
}

// changeStar applies RENAME and APPLY to the outputs from mark on.
func (t *tracer) changeStar(sc *scope, e *sql.Expr, mark int) {
	for _, item := range e.Extra.Rename {
		if item.Expr.Kind != sql.Column {
			continue
		}
		old := item.Expr.Name[len(item.Expr.Name)-1]
		if i := slices.IndexFunc(t.outputs[mark:], func(c column) bool { return c.name == old }); i >= 0 {
			t.need(t.outputs[mark+i])
			t.outputs[mark+i].name = item.Alias
		} else {
			renamed := t.value(sc, item.Expr).as(item.Alias)
			t.outputs = append(t.outputs, renamed)
		}
	}
	for _, function := range e.Extra.Apply {
		u := use{kind: transformation, span: e.Span}
		if function != "" && isAggregate(t.noteFunction(sql.Name{function})) {
			u.kind = aggregation
		}
		for i, c := range t.outputs[mark:] {
			if t.dialect.NamedExpressions && !c.isStar() {
				c.name = function + "(" + c.name + ")"
			}
			t.outputs[mark+i] = t.blend(c.name, u, c)
		}
	}
}
