package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// reshape traces PIVOT, UNPIVOT and MATCH_RECOGNIZE.
func (t *tracer) reshape(sc *scope, entry *sql.Source) *relation {
	r := entry.Reshape
	inner := t.newScope(sc.parent, len(r.Input))
	t.from(inner, r.Input)
	mark := len(t.outputs)
	t.visibleColumns(inner.sources)
	in := t.takeColumns(mark)
	switch {
	case r.Pivot != nil:
		t.pivot(inner, r.Pivot, in)
	case r.Unpivot != nil:
		t.unpivot(inner, r.Unpivot, in, entry.Span)
	case r.Match != nil:
		t.match(inner, r.Match, in)
	case r.Model != nil:
		t.model(inner, r.Model)
	}
	inner.result.columns = t.takeColumns(mark)
	return inner.result
}

// mentioned adds the names of the columns in some expressions.
func mentioned(names []string, exprs ...*sql.Expr) []string {
	for _, e := range exprs {
		if e.Kind == sql.Column {
			names = append(names, e.Name[len(e.Name)-1])
		}
		names = mentioned(names, e.Args...)
	}
	return names
}

// passOthers adds the columns that are not among the used ones to outputs.
func (t *tracer) passOthers(in []column, used []string) {
	for _, c := range in {
		if !slices.Contains(used, c.name) {
			t.outputs = append(t.outputs, c)
		}
	}
}

func (t *tracer) pivot(sc *scope, p *sql.Pivot, in []column) {
	used := mentioned(nil, p.Keys...)
	for _, aggregate := range p.Aggregates {
		used = mentioned(used, aggregate.Expr)
	}
	mark, rows := len(t.outputs), len(t.pending)
	if p.GroupBy == nil {
		t.passOthers(in, used)
	}
	for _, key := range p.GroupBy {
		name, _ := t.itemName(&sql.Item{Expr: key}, 0)
		c := t.value(sc, key).as(name)
		t.outputs = append(t.outputs, c)
	}
	for _, c := range t.outputs[mark:] {
		t.push(c.origins, use{kind: groupBy, span: spanOf(c)})
	}
	t.shapeRows(sc.result, rows)

	aggregates := make([]column, len(p.Aggregates))
	for i, aggregate := range p.Aggregates {
		parts := []column{t.value(sc, aggregate.Expr)}
		for _, key := range p.Keys {
			parts = append(parts, t.blend("", use{kind: conditional, span: key.Span}, t.value(sc, key)))
		}
		aggregates[i] = t.blend("", use{}, parts...)
	}
	t.shape(sc, filter, p.Among)
	switch {
	case len(p.Keys) == 0:
		for i, aggregate := range p.Aggregates {
			t.outputs = append(t.outputs, aggregates[i].as(t.pivotName(aggregate)))
		}
	case len(p.Values) == 0: // the data names the columns
		parts := slices.Clone(aggregates)
		for _, key := range p.Keys {
			parts = append(parts, t.blend("", use{kind: conditional, span: key.Span}, t.value(sc, key)))
		}
		t.outputs = append(t.outputs, t.blend(graph.AllColumns, use{}, parts...))
	}
	for _, value := range p.Values {
		t.spend(len(aggregates))
		for i, aggregate := range p.Aggregates {
			name := t.pivotName(value)
			switch rule := t.dialect.PivotNames; {
			case len(aggregates) == 1 && (aggregate.Alias == "" || rule == engine.ValueAlone):
			case rule == engine.AliasThenValue:
				name = t.pivotName(aggregate) + "_" + strings.TrimPrefix(name, "_")
			default:
				name += "_" + t.pivotName(aggregate)
			}
			t.outputs = append(t.outputs, aggregates[i].as(name))
		}
	}
}

func (t *tracer) pivotName(item sql.Item) string {
	switch e := item.Expr; {
	case item.Alias != "":
		return item.Alias
	case e.Kind == sql.Column:
		return e.Name[len(e.Name)-1]
	case t.dialect.PivotNames == engine.AliasThenValue && e.Text != "" && e.Text[0]-'0' < 10: // a name starts with no digit
		return "_" + e.Text
	case e.Kind == sql.String && t.dialect.PivotNames != engine.QuotedValueThenAlias:
		return strings.ToLower(e.Text)
	}
	return strings.ToLower(t.textOf(item.Expr.Span))
}

func (t *tracer) unpivot(sc *scope, u *sql.Unpivot, in []column, at sql.Span) {
	var used []string
	var groups [][]column
	for _, group := range u.Groups {
		used = mentioned(used, group...)
		if len(group) == 1 && group[0].Kind == sql.Star { // COLUMNS(...)
			mark := len(t.outputs)
			t.star(sc, group[0])
			for _, c := range t.takeColumns(mark) {
				used, groups = append(used, c.name), append(groups, []column{c})
			}
			continue
		}
		values := make([]column, len(group))
		for i, e := range group {
			values[i] = t.value(sc, e)
		}
		groups = append(groups, values)
	}
	t.passOthers(in, used)
	for _, label := range u.Labels {
		t.outputs = append(t.outputs, column{name: label}) // holds the columns' names, not their values
	}
	for i, name := range u.Values {
		var parts []column
		for _, group := range groups {
			if i < len(group) {
				parts = append(parts, group[i])
			}
		}
		t.outputs = append(t.outputs, t.blend(name, use{span: at}, parts...))
	}
}

func (t *tracer) match(sc *scope, m *sql.Match, in []column) {
	rows := t.derive(nil, in)
	for _, variable := range m.Variables {
		sc.sources = append(sc.sources, source{alias: variable, relation: rows, qualified: true})
	}
	t.shape(sc, groupBy, m.PartitionBy...)
	t.shape(sc, sorting, m.OrderBy...)
	t.shape(sc, filter, m.Define...)
	keys := m.PartitionBy
	if m.AllRows {
		keys = slices.Concat(keys, m.OrderBy)
	}
	items := make([]sql.Item, 0, len(keys)+len(m.Measures))
	for _, key := range keys {
		items = append(items, sql.Item{Expr: key})
	}
	columns := t.items(sc, append(items, m.Measures...))
	t.outputs = append(t.outputs, columns...)
	if m.AllRows {
		t.passOthers(in, mentioned(nil, keys...))
	}
}

// model traces Oracle's MODEL, whose rules move values between measures until none gains an origin.
func (t *tracer) model(sc *scope, m *sql.Model) {
	t.shape(sc, filter, m.Where)
	t.shape(sc, filter, m.Keys...)
	t.shape(sc, groupBy, m.GroupBy...)
	columns := t.items(sc, m.Columns)
	cells := t.newScope(sc.parent, 1)
	cells.sources = append(cells.sources, source{relation: t.derive(nil, columns)})
	for grown := true; grown; {
		grown = false
		for _, rule := range m.Rules {
			if i := cells.sources[0].relation.position(rule.Columns[0][0]); i >= 0 {
				before := len(columns[i].origins)
				columns[i] = t.blend(columns[i].name, use{}, columns[i], t.value(cells, rule.Value))
				grown = grown || len(columns[i].origins) > before
			}
		}
	}
	t.dependOn(sc.result, cells.result)
	t.outputs = append(t.outputs, columns...)
}
