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

// A cursor is a query that runs when it is opened.
type cursor struct {
	parsed *sql.Parsed
	scope  *names
	fixed  bool // it reads no variable or temporary table, so its first rows stay right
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
		} else if len(held.fields) > 0 {
			text = nil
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
			return t.yieldOfValue(held, v.shape)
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
	if len(columns) == 1 && columns[0].name == valueColumn && rows.table == nil && rows.inputs == nil && len(columns[0].origins) == 0 {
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
	if rows.table == nil && rows.inputs == nil && !hasOrigins(columns) {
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
		own := field{value: t.valueFrom(v.name+"."+fields[0], y, nil, at)}
		if before, isSet := record.fields[fields[0]]; place.Element || len(fields) > 1 {
			own = field{s.joinValues(s.newChoice(), v, own.value, before.value), before.partly || !isSet}
		}
		record.fields[fields[0]] = own
		t.setValue(v, record)
	}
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

// runCursor gives a cursor the rows of its query.
func (t *tracer) runCursor(v *variable, query *sql.Query, arguments []*value) {
	outer, looked := t.names, t.session.looks
	t.names = v.cursor.scope
	own := t.enterScope(v.name)
	for i, parameter := range v.local.Parameters {
		if i < len(arguments) && arguments[i] != nil {
			t.newVariable(parameter.Name, arguments[i])
		} else {
			t.newVariable(parameter.Name, &value{text: unknownText(parameter.Name)})
		}
	}
	t.setValue(v, t.valueFrom(v.name, t.yieldOf(&sql.Rows{Query: query}), nil, sql.Span{}))
	if v.initial == nil {
		v.initial = t.current[v]
	}
	v.cursor.fixed = t.session.looks == looked && !slices.ContainsFunc(t.tables, func(ref *tableRef) bool { return ref.temporary != nil })
	t.leaveScope(own)
	t.names = outer
}

// open runs a cursor's query again, with what the variables in it hold by now. It has been reported where it is declared.
func (t *tracer) open(v *variable, arguments []sql.Argument) {
	// T-SQL reads a cursor's variables where it is declared, but its tables where it is opened.
	if v.cursor == nil || v.cursor.fixed || t.language().Batches && len(t.temporaries) == 0 {
		return
	}
	values := matchArguments(v.local.Parameters, arguments, t.argumentValues(nil, arguments))
	since, parsed, query := t.session.mark(), v.cursor.parsed, v.local.Cursor
	if t.language().Batches { // it may outlive the statement that declares it, and so its tree
		parser := definitionParsers.Get().(*sql.Parser) //nolint:forcetypeassert // the pool holds nothing else
		defer definitionParsers.Put(parser)
		parser.Vars = nil
		parser.Reset(parsed.Text, t.dialect)
		parsed = parser.Next()
		declare, ok := parsed.Statement.(*sql.Declare)
		if !ok {
			return
		}
		query = declare.Locals[len(declare.Locals)-1].Cursor
	}
	t.simple(parsed, func(t *tracer) { t.runCursor(v, query, values) })
	t.session.rollBack(since)
}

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
