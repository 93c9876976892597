package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A yield is what an expression, a query, a cursor or a call gives.
type yield struct {
	shapes []*relation  // one for each shape that the rows may have
	texts  []eval.Value // of the columns of the first, where they can be told
	held   *value       // if it is all that a variable holds
}

func (y yield) text() eval.Value {
	if len(y.texts) == 1 {
		return y.texts[0]
	}
	if y.held != nil {
		return y.held.text
	}
	return namelessText("")
}

// valueColumn names the one column of a value that is no row.
const valueColumn = "value"

// constantRows is what a value holds that comes from no table. Nothing writes to it.
var constantRows = []*table{{Table: graph.Table{Name: "@constant", Columns: []graph.Column{{Name: valueColumn}}}, traits: traits{temporary: &temporary{}}}}

// yieldOf traces the source of a value.
func (t *tracer) yieldOf(from *sql.Rows) yield {
	switch {
	case from.Value != nil:
		return t.yieldOfExpr(nil, from.Value, from.Each)
	case from.Query != nil:
		rel := t.query(from.Query, nil)
		return yield{shapes: []*relation{rel}, texts: t.textsOf(from.Query, len(rel.columns))}
	case from.Execute != nil:
		return t.yieldOfValue(t.execute(from.Execute, true), nil)
	case from.Call != nil:
		return t.yieldOfValue(t.callProcedure(from.Call, true), nil)
	case from.Cursor != nil:
		v, _ := t.findVariable(from.Cursor)
		if v == nil {
			name := strings.Join(from.Cursor, ".")
			t.warn(graph.GapUnsupported, name, sql.Span{}, "the cursor "+name+" is not declared here, so its rows cannot be traced")
			return yield{}
		}
		if from.Opens {
			t.open(v, from.Arguments)
		}
		return t.yieldOfValue(t.valueOf(v), v.shape)
	}
	switch from.Write.(type) {
	case *sql.Insert, *sql.Update, *sql.Delete, *sql.Merge:
		t.statement.Kind = ""
		return yield{shapes: []*relation{t.write(from.Write)}}
	}
	t.trace(from.Write)
	return yield{}
}

func (t *tracer) yieldOfValue(held *value, shape []string) yield {
	y := yield{shapes: t.shapesWithFields(held, shape), held: held}
	if held == nil || len(y.shapes) == 0 {
		return y
	}
	for _, c := range t.columnsOf(y.shapes[0]) {
		text := held.text
		if f, ok := held.fields[c.name]; ok && f.value != nil {
			text = f.text
		} else if len(y.shapes[0].columns) > 1 || c.name != valueColumn && !isTold(text) {
			text = namelessText(c.name)
		}
		y.texts = append(y.texts, text)
	}
	return y
}

// yieldOfExpr traces an expression within a query, or with nil on its own.
func (t *tracer) yieldOfExpr(outer *scope, e *sql.Expr, each bool) yield {
	if v := t.wholeVariable(e); v != nil && !each && (e.Kind != sql.Column || !outer.hasSources()) {
		if v.row != nil {
			return yield{shapes: t.shapesOf(v)}
		}
		if held := t.valueOf(v); held != nil {
			return t.picked(t.yieldOfValue(held, v.shape), outer, e.Args)
		}
	}
	if e.Kind == sql.String || e.Kind == sql.Integer {
		return t.yieldOfValue(&value{rows: constantRows, text: t.textOfExpr(e)}, nil)
	}
	sc := t.newScope(outer, 0)
	parts := []*sql.Expr{e}
	if e.Kind == sql.Row && len(e.Args) > 1 || (isCall(e, "row") || isCall(e, "struct") && outer == nil && t.language().SetAssigns) && len(e.Args) > 0 {
		parts = e.Args
	}
	y := yield{shapes: []*relation{sc.result}}
	for i, part := range parts {
		name := valueColumn
		if len(parts) > 1 {
			name = t.memberName("row", part, i)
		}
		sc.result.columns = append(sc.result.columns, t.value(sc, part).as(name))
		if y.texts = append(y.texts, t.textOfExpr(part)); each {
			y.texts[i] = t.session.anyElement(y.texts[i])
		}
	}
	return y
}

// picked gives the element of a collection that some subscripts pick, as a filter does.
func (t *tracer) picked(y yield, outer *scope, subscripts []*sql.Expr) yield {
	if len(subscripts) == 0 {
		return y
	}
	sc := t.newScope(outer, 0)
	if t.shape(sc, filter, subscripts...); t.isOfNoTable(sc.result) {
		return y
	}
	for i, rel := range y.shapes {
		y.shapes[i] = t.derive(rel, t.columnsOf(rel))
		t.dependOn(y.shapes[i], sc.result)
	}
	y.held = nil
	return y
}

func (sc *scope) hasSources() bool {
	for ; sc != nil; sc = sc.parent {
		if len(sc.sources) > 0 {
			return true
		}
	}
	return false
}

// wholeVariable gives the variable that an expression is, or is an element of.
func (t *tracer) wholeVariable(e *sql.Expr) *variable {
	switch e.Kind {
	case sql.Constant:
		if isVariable(e.Text) {
			return t.variableNamed(e.Text)
		}
	case sql.Column, sql.Variable, sql.Call:
		if e.Kind == sql.Call && !t.language().Packages {
			return nil
		}
		if v, fields := t.findVariable(e.Name); len(fields) == 0 {
			return v
		}
	default:
	}
	return nil
}

// capture gives a temporary table that holds some columns of a relation's rows.
func (t *tracer) capture(name string, columns []column, rows *relation) *table {
	if len(columns) == 1 && columns[0].name == valueColumn && len(columns[0].origins) == 0 && t.isOfNoTable(rows) {
		return constantRows[0]
	}
	def := &table{Table: graph.Table{Name: "@" + strings.TrimPrefix(name, "@"), Columns: make([]graph.Column, 0, len(columns))}}
	def.temporary = &temporary{}
	columns = slices.Clone(columns)
	seen := make(map[string]bool, len(columns))
	for i := range columns {
		c := &columns[i]
		if seen[c.name] && c.isStar() {
			continue
		}
		if seen[c.name] || c.name == "" {
			*c = column{origins: c.origins, formula: c.formula, unnamed: true}.positional(i)
		}
		seen[c.name], def.Columns = true, append(def.Columns, graph.Column{Name: c.name})
	}
	if !hasOrigins(columns) && t.isOfNoTable(rows) {
		return def
	}
	// It is held at once, since the same statement may go on to read it.
	d := t.draft(t.newRef(def.Name, def), columns, rows)
	if t.keepsUses() {
		t.noteReads(d, "")
	}
	t.hold(d)
	t.steps, t.feedsVariable = t.steps[:len(t.steps)-1], true
	return def
}

// isOfNoTable reports whether it is plain that no table decides a relation's rows.
func (t *tracer) isOfNoTable(rel *relation) bool {
	for in := rel.inputs; in != nil; in = in.next {
		if len(in.rows) > 0 || in.relation != nil && (in.relation.table != nil || in.relation.inputs != nil) {
			return false
		}
	}
	return rel.table == nil
}

// valueFrom gives what a variable of a shape holds once it is given a whole yield.
func (t *tracer) valueFrom(name string, y yield, shape []string, at sql.Span) *value {
	fits := func(def *table) bool {
		return slices.EqualFunc(def.Columns, shape, func(c graph.Column, name string) bool { return c.Name == name })
	}
	if held := y.held; held != nil && (shape == nil || !slices.ContainsFunc(held.rows, func(def *table) bool { return !fits(def) })) {
		return &value{rows: held.rows, fields: held.fields, text: held.text, born: t.session.tick()}
	}
	v := &value{born: t.session.tick()}
	for i, rel := range y.shapes {
		columns := t.inShape(t.columnsOf(rel), shape, at)
		v.rows = append(v.rows, t.capture(name, columns, rel))
		if i > 0 || len(y.shapes) > 1 || len(y.texts) != len(columns) {
			continue
		}
		for k, text := range y.texts {
			if isTold(text) && columns[k].name != valueColumn {
				if v.fields == nil {
					v.fields = make(map[string]field)
				}
				v.fields[columns[k].name] = field{&value{text: text, born: v.born}, true}
			}
		}
	}
	v.text = named(y.text(), name)
	return v
}

// inShape names columns after the fields that they fill, by position. One value for several fields has them itself.
func (t *tracer) inShape(columns []column, shape []string, at sql.Span) []column {
	switch {
	case len(shape) == 0:
		return columns
	case len(shape) > 1 && len(columns) == 1 && !columns[0].isStar():
		fields := make([]column, len(shape))
		for i, name := range shape {
			fields[i] = t.fieldOf(columns[0], name, at)
		}
		return fields
	}
	return t.bind(columns, shape, at, true)
}

// assign gives one place a whole yield, or several a column each.
func (t *tracer) assign(places []sql.Place, y yield) {
	at := sql.Span{End: int32(len(t.parsed.Text))}
	if len(places) == 1 {
		t.assignTo(places[0], y, at)
		return
	}
	positions := make([]string, len(places))
	for i := range places {
		positions[i] = column{unnamed: true}.positional(i).name
	}
	parts := make([]yield, len(places))
	for _, rel := range y.shapes {
		columns := t.columnsOf(rel)
		if len(columns) == 1 && !columns[0].isStar() {
			columns = t.repeat(columns[0], positions)
		}
		for i, c := range t.bind(columns, positions, at, false) {
			if i < len(parts) {
				parts[i].shapes = append(parts[i].shapes, t.derive(rel, []column{c.as(valueColumn)}))
			}
		}
	}
	for i, place := range places {
		if len(y.texts) == len(places) {
			parts[i].texts = y.texts[i : i+1]
		}
		t.assignTo(place, parts[i], at)
	}
}

func (t *tracer) assignTo(place sql.Place, y yield, at sql.Span) {
	v, fields := t.placeNamed(place.Name)
	y = t.picked(y, nil, place.Subscripts)
	s := t.session
	switch {
	case v.row != nil:
		t.changeRow(v.row, fields, y)
	case len(fields) == 0 && !place.Element:
		t.setValue(v, t.valueFrom(v.name, y, v.shape, at))
	case len(fields) == 0:
		added := t.valueFrom(v.name, y, v.shape, at)
		t.setValue(v, s.joinValues(s.newChoice(), v, added, v.in(t.current)))
	default:
		record := &value{fields: map[string]field{}, text: unknownText(v.name)}
		if before := v.in(t.current); before != nil {
			record.rows, record.born = before.rows, before.born
			maps.Copy(record.fields, before.fields)
		}
		if y.held != nil && len(y.held.fields) > 0 { // values nest no deeper than a record
			y.held = nil
		}
		own := field{value: t.valueFrom(v.name+"."+fields[0], y, nil, at)}
		own.fields = nil
		if before, isSet := record.fields[fields[0]]; place.Element || len(fields) > 1 {
			own = field{s.joinValues(s.newChoice(), v, own.value, before.value), before.partly || !isSet}
		}
		record.fields[fields[0]] = own
		t.setValue(v, record)
	}
}

func (t *tracer) assignAll(s *sql.Assign) {
	for i := range s.Sets {
		set := &s.Sets[i]
		if y := t.yieldOf(&set.From); len(set.Places) > 0 {
			t.assign(set.Places, y)
		}
	}
}

// assignedBySelect follows MySQL's SELECT @name := expr.
func (t *tracer) assignedBySelect(q *sql.Query, rows *relation) {
	if q.Select == nil || len(q.Select.Items) != len(rows.columns) || !t.language().SessionVariables {
		return
	}
	for i, item := range q.Select.Items {
		if e := item.Expr; e.Kind == sql.Operator && len(e.Args) > 0 && e.Args[0].Kind == sql.Constant && isVariable(e.Args[0].Text) &&
			strings.HasPrefix(strings.TrimSpace(t.parsed.Text[e.Args[0].End:]), ":=") {
			one := t.derive(rows, []column{rows.columns[i].as(valueColumn)})
			t.assignTo(sql.Place{Name: sql.Name{e.Args[0].Text}}, yield{shapes: []*relation{one}}, e.Span)
		}
	}
}

// declare follows DECLARE.
func (t *tracer) declare(local *sql.Local) {
	if local.Alias != "" {
		if v := t.names.variable(local.Alias); v != nil {
			t.scope().add(local.Name, v)
		}
		return
	}
	declared := t.typeNamed(local.Type)
	if declared.Table && isVariable(local.Name) {
		t.keepTemporary(local.Name, tableOfType(local.Name, declared))
		return
	}
	var initial *value
	if local.From != nil {
		initial = t.valueFrom(local.Name, t.yieldOf(local.From), declared.Fields, sql.Span{End: int32(len(t.parsed.Text))})
	}
	// Where blocks have no scope of their own, a loop comes by the same declaration again.
	v := t.scope().variables[local.Name]
	if v == nil || v.local != local {
		v = t.newVariable(local.Name, initial)
		v.local, v.shape = local, declared.Fields
	} else if initial != nil {
		t.setValue(v, initial)
	}
	if t.language().BareLoopColumns && local.OfLoop ||
		local.Name == "" {
		t.scope().row = v
	}
	if local.Cursor != nil {
		v.cursor = &cursor{parsed: new(*t.parsed), scope: t.names}
		if t.runCursor(v, local.Cursor, nil); t.spliced != nil && t.language().Batches { // it is global
			t.spliced.add(local.Name, &variable{name: v.name, initial: v.initial, born: v.born})
		}
	}
}

func tableOfType(name string, declared sql.Type) *table {
	def := &table{Table: graph.Table{Name: name, Kind: graph.PlainTable}, traits: traits{temporary: &temporary{}}}
	for _, field := range declared.Fields {
		def.Columns = append(def.Columns, graph.Column{Name: field})
	}
	return def
}
