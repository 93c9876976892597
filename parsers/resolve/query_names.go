package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file resolves the names that only some engines give to a value: an alias that is used again, and the position
// of a column.

// namedExpressions are traced when they are first used, since one may come before what it needs.
type namedExpressions struct {
	block  *sql.Select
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
	var named []sql.Item
	if sc.named.block != nil {
		named = sc.named.block.Named
	}
	if len(named) == 0 && !t.dialect.NamedExpressions {
		return t.likelyColumn(sc, name, at)
	}
	t.spend(len(named) / wideRelation)
	for _, item := range named {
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

// likelyColumn settles a name in a select list that the engine would settle by a table's columns, where those are not
// known.
func (t *tracer) likelyColumn(sc *scope, name string, at sql.Span) (column, bool) {
	if sc.named.block == nil || sc.items.columns != nil {
		return column{}, false
	}
	if t.dialect.RowValues { // SELECT storm FROM storm is hardly after the row
		src := sc.source(sql.Name{name})
		if src != nil && src.name != nil && isOpenTable(*src) &&
			slices.ContainsFunc(sc.named.block.Items, func(item sql.Item) bool { return item.Expr != nil && item.Expr.Span == at }) {
			return t.named(src.relation.table, name), true
		}
	}
	if !t.dialect.ReusesAliases {
		return column{}, false
	}
	alias, found := sc.earlierItem(name)
	if !found || slices.ContainsFunc(alias.origins, func(o origin) bool { return t.leaves[o.column].name == name }) {
		return column{}, false
	}
	var open []string
	for _, src := range sc.sources {
		if src.relation.position(name) >= 0 {
			return column{}, false
		}
		for _, star := range t.stars(src.relation, nil) {
			if t.mentions(star, name) {
				return column{}, false
			}
			for _, o := range star.origins {
				open = append(open, t.leaves[o.column].table.Name)
			}
		}
	}
	if open != nil {
		t.warn(graph.GapAmbiguousColumn, name, at, "column "+name+" is taken for the alias before it, but "+open[0]+
			" is not declared anywhere and may have one", open...)
	}
	return alias, true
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
