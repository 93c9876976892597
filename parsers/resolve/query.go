package resolve

import (
	"strconv"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// query traces a query, whose correlated names are those of outer.
func (t *tracer) query(q *sql.Query, outer *scope) *relation {
	if q == nil {
		return t.derive(nil, nil)
	}
	return t.queryScope(q, outer).result
}

func (t *tracer) queryScope(q *sql.Query, outer *scope) *scope {
	t.spend(1)
	ctes := t.ctes
	t.with(q.With, q.Recursive, outer)
	var sc *scope
	if q.Select != nil {
		sc = t.block(q.Select, outer)
	} else {
		sc = t.newScope(outer, 0)
		if q.Branches != nil {
			t.setOperation(sc, q.Branches)
		} else {
			t.values(sc, q.Values)
		}
		sc.items.columns = sc.result.columns
		if len(q.OrderBy) > 0 {
			sc.sources = append(sc.sources, source{relation: t.derive(nil, sc.result.columns)})
		}
	}
	sc.aliases = aliasesFirst
	t.keys(sc, sorting, q.OrderBy)
	t.shape(sc, filter, q.Limit...)
	if q.Select != nil && q.Select.AsValue && len(sc.result.columns) == 1 {
		sc.result.columns = t.fieldColumns(sc.result.columns[0], q.Select.Items[0].Expr.Span)
	}
	t.ctes = ctes
	return sc
}

// keys traces GROUP BY or ORDER BY, where a number is a position in the select list.
func (t *tracer) keys(sc *scope, k kind, keys []*sql.Expr) {
	mark := len(t.pending)
	for _, key := range keys {
		switch {
		case key.Kind == sql.Integer:
			if n, err := strconv.Atoi(key.Text); err == nil && n >= 1 && n <= firstStar(sc.items.columns) {
				t.push(sc.items.columns[n-1].origins, use{kind: k, span: key.Span})
			}
		case key.Kind == sql.Column && len(key.Name) == 1 && key.Name[0] == "all" && sc.items.position("all") < 0:
			for _, c := range sc.items.columns {
				t.push(c.origins, use{kind: k, span: key.Span})
			}
		default:
			t.condition(sc, k, key)
		}
	}
	t.shapeRows(sc.result, mark)
}

func (t *tracer) values(sc *scope, rows [][]*sql.Expr) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	columns := t.columns.Make(width)
	for i := range columns {
		mark := len(t.outputs)
		for _, row := range rows {
			if i < len(row) {
				t.spend(1)
				t.outputs = append(t.outputs, t.value(sc, row[i]))
			}
		}
		columns[i] = t.blend(t.valuesName(i), use{}, t.outputs[mark:]...)
		columns[i].unnamed = true
		t.outputs = t.outputs[:mark]
	}
	sc.result.columns = columns
}

func (t *tracer) valuesName(i int) string {
	return t.dialect.ValuesPrefix + strconv.Itoa(t.dialect.ValuesFirst+i)
}
