package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file follows the writes that take their rows from a program, or give it some.

// insertRows follows INSERT ... EXEC, OUTPUT ... INTO and INSERT ... VALUES record.
func (t *tracer) insertRows(s *sql.InsertRows) {
	y := t.yieldOf(&s.From)
	if s.From.Write == nil {
		t.statement.Kind = "insert"
	}
	target, rows := t.target(&s.Target), t.derive(nil, nil)
	width := len(s.Target.Columns)
	if width == 0 && !target.isOpen() {
		width = len(target.insertable(nil))
	}
	// A procedure may also return rows that are only for whoever debugs it.
	fitting, _ := split(y.shapes, func(rel *relation) bool {
		columns := t.columnsOf(rel)
		return len(columns) == width || firstStar(columns) < len(columns)
	})
	if len(fitting) == 0 {
		fitting = y.shapes
	}
	var columns []column
	for _, rel := range fitting {
		t.dependOn(rows, rel)
		own := t.columnsOf(rel)
		if s.From.Value != nil && len(own) == 1 && width > 1 {
			own = t.inShape(own, target.insertable(nil), s.Target.Span)
		}
		columns = append(columns, t.fill(target, &s.Target, own, false)...)
	}
	t.draft(target, t.byColumn(columns), rows)
}

// returning traces RETURNING or OUTPUT, whose rows are those of the changed table.
func (t *tracer) returning(sc *scope, rows *relation, items []sql.Item) *relation {
	if len(items) == 0 || len(t.steps) == 0 {
		return t.derive(rows, t.items(sc, items))
	}
	d := t.steps[len(t.steps)-1]
	before, after := &d.target.rows, &d.target.rows
	if d.target.temporary != nil { // which holds the new rows only once the statement has ended
		columns := slices.Clone(d.columns)
		for _, c := range t.columnsOf(before) {
			if i := slices.IndexFunc(columns, func(own column) bool { return own.name == c.name }); i < 0 {
				columns = append(columns, c)
			}
		}
		if !d.target.isOpen() {
			slices.SortStableFunc(columns, func(a, b column) int { return d.target.position(a.name) - d.target.position(b.name) })
		}
		after = t.derive(sc.result, columns)
		rows = t.derive(rows, nil)
		t.dependOn(rows, after)
	}
	own := t.newScope(sc.parent, len(sc.sources)+2)
	for _, src := range sc.sources {
		if src.relation == before {
			src.relation = after
		}
		own.sources = append(own.sources, src)
	}
	if t.language().Batches {
		own.sources = append(own.sources, source{alias: "inserted", relation: after, qualified: true}, source{alias: "deleted", relation: before, qualified: true})
	}
	rel := t.derive(rows, t.items(own, items))
	if t.dependOn(rel, own.result); t.keepsUses() && t.ctes == nil {
		t.needOutputs(rel)
	}
	return rel
}

// columnAssignments follows those of an UPDATE's assignments that set a variable, and gives the others. PL/SQL's
// SET ROW = record becomes one for each column.
func (t *tracer) columnAssignments(sc *scope, targets []source, sets []sql.Assignment) (own []sql.Assignment) {
	if t.names == nil {
		return sets
	}
	for _, set := range sets {
		switch name := set.Columns[0]; {
		case isVariable(name[0]):
			t.assignTo(sql.Place{Name: name}, yield{shapes: []*relation{t.derive(sc.result, []column{t.value(sc, set.Value).as(valueColumn)})}}, set.Value.Span)
		case name[0] == "row" && len(targets) == 1 && targets[0].relation.table != nil && t.wholeVariable(set.Value) != nil:
			target := targets[0].relation.table
			t.draft(target, t.fill(target, &sql.Target{Table: name, Span: set.Value.Span}, t.recordNamed(set.Value.Name), false), sc.result)
		default:
			own = append(own, set)
		}
	}
	return own
}

// changeRow follows a trigger's NEW.c := value, as the update that it is.
func (t *tracer) changeRow(row *triggerRow, fields sql.Name, y yield) {
	target, rows := t.ref(row.written, row.def), t.derive(nil, nil)
	var columns []column
	for _, rel := range y.shapes {
		if t.dependOn(rows, rel); len(fields) == 0 && !target.isOpen() {
			columns = append(columns, t.inShape(t.columnsOf(rel), target.insertable(nil), sql.Span{})...)
		} else if len(fields) == 0 {
			columns = append(columns, t.columnsOf(rel)...)
		}
	}
	if len(fields) > 0 {
		t.checkWritten(target, fields[0], sql.Span{})
		columns = []column{t.wholeOf(y.shapes, sql.Span{}).as(fields[0])}
	}
	t.statement.Kind = "update"
	t.draft(target, t.byColumn(columns), rows)
}
