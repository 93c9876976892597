package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// value traces an expression as one column.
func (t *tracer) value(sc *scope, e *sql.Expr) column {
	if e == nil {
		return column{}
	}
	mark, holes := len(t.pending), len(t.holes)
	outer := t.builtShape
	t.builtShape = 0
	t.expr(sc, e, use{span: e.Span})
	c := column{origins: t.take(mark), shape: t.builtShape, formula: t.formula(e, holes)}
	t.builtShape = outer
	return c
}

// shape traces expressions that decide a block's rows.
func (t *tracer) shape(sc *scope, k kind, exprs ...*sql.Expr) {
	mark := len(t.pending)
	for _, e := range exprs {
		if e != nil {
			t.condition(sc, k, e)
		}
	}
	t.shapeRows(sc.result, mark)
}

func (t *tracer) exprs(sc *scope, exprs []*sql.Expr, u use) {
	for _, e := range exprs {
		if e != nil && (e.Kind != sql.Column || !t.plainColumn(sc, e, u)) {
			t.expr(sc, e, u)
		}
	}
}

// expr collects the origins of an expression.
func (t *tracer) expr(sc *scope, e *sql.Expr, u use) {
	switch e.Kind {
	case sql.Integer, sql.String:
	case sql.Column:
		if !t.plainColumn(sc, e, u) {
			t.anyColumn(sc, e, u)
		}
	case sql.Operator:
		t.operator(sc, e, u)
	case sql.Call:
		if len(t.session.options.Masks) > 0 {
			t.maskedCall(sc, e, u)
		} else {
			t.call(sc, e, u)
		}
	default:
		t.rareExpr(sc, e, u)
	}
}

func (t *tracer) anyColumn(sc *scope, e *sql.Expr, u use) {
	c, fields := t.lookup(sc, e.Name, e.Span)
	if len(fields) > 0 {
		u = t.wanting(u, fields...)
	}
	mark := len(t.pending)
	t.mention(c, e, len(fields) > 0, u)
	if t.need(column{origins: t.pending[mark:]}); u.want != 0 {
		t.checkFields(t.pending[mark:], e.Span)
	}
}

func (t *tracer) rareExpr(sc *scope, e *sql.Expr, u use) {
	switch e.Kind {
	case sql.Integer, sql.String, sql.Column, sql.Operator, sql.Call:
	case sql.Constant:
		if strings.HasPrefix(e.Text, "@") {
			if c, ok := t.variable(e.Text); ok {
				t.mention(c, e, false, u)
			}
		}
	case sql.Variable:
		t.bound(sc, e, u)
	case sql.Star:
		mark := len(t.outputs)
		t.star(sc, e)
		t.mention(t.blend("", use{}, t.takeColumns(mark)...), e, false, u.atLeast(transformation))
	case sql.Condition:
		t.exprs(sc, e.Args, u.atLeast(conditional))
	case sql.Subquery, sql.TableArg:
		rel := t.asPart(t.query(e.Query, sc), e.Query, "")
		t.dependOn(sc.result, rel)
		t.mention(t.valueOfRows(rel, e), e, false, u)
	case sql.Exists:
		t.probing++
		t.dependOn(sc.result, t.asPart(t.query(e.Query, sc), e.Query, ""))
		t.probing--
		t.mention(column{}, e, false, u)
	case sql.Lambda:
		t.lambdas = append(t.lambdas, e.Name)
		t.exprs(sc, e.Args, u)
		t.lambdas = t.lambdas[:len(t.lambdas)-1]
	case sql.Field:
		if e.Text == "" {
			t.exprs(sc, e.Args, u.atLeast(transformation))
		} else {
			t.exprs(sc, e.Args, t.wanting(u, e.Text))
		}
	case sql.Key:
		t.exprs(sc, e.Args, t.wantingKey(u, e))
	case sql.Element:
		t.exprs(sc, e.Args[:min(1, len(e.Args))], u.keeping(transformation))
		t.exprs(sc, e.Args[min(1, len(e.Args)):], u.atLeast(transformation))
	case sql.Row:
		t.exprs(sc, e.Args, u.atLeast(transformation))
	}
}

func (t *tracer) operator(sc *scope, e *sql.Expr, u use) {
	switch {
	case len(e.Args) == 0:
	case e.Text == "cast" && len(e.Args) == 1:
		t.cast(sc, e, u)
	case e.Text == "name", e.Args[0].Kind == sql.Condition: // a named argument, or CASE
		t.exprs(sc, e.Args, u.keeping(transformation))
	default:
		t.exprs(sc, e.Args, u.atLeast(transformation))
	}
}

// mention collects the origins of the column that an expression names.
func (t *tracer) mention(c column, e *sql.Expr, field bool, u use) {
	if u.span.End == 0 {
		u.span = e.Span
	}
	if c.shape != 0 && t.lacksField(t.fieldsOf(c), u) {
		u = u.atLeast(transformation)
	}
	if t.push(c.origins, u); c.shape != 0 && u.isWhole() {
		t.builtShape = c.shape
	}
	if t.session.options.Formulas {
		t.cutHole(e, c, field)
	}
}

func (t *tracer) call(sc *scope, e *sql.Expr, u use) {
	if t.inserted != nil && isCall(e, "values") && len(e.Args) == 1 && e.Args[0].Kind == sql.Column {
		name := e.Args[0].Name
		c, _ := t.columnOf(t.inserted, name[len(name)-1], e.Span)
		t.mention(c, e, false, u)
		return
	}
	if t.programCall(sc, e, u) {
		return
	}
	name := t.noteFunction(e.Name)
	if t.dictionaryValue(sc, name, e, u) || t.conditionalCall(sc, name, e, u) {
		return
	}
	if e.Extra == nil && t.structured(sc, name, e, u) {
		return
	}
	args, whole := e.Args, u
	u = u.atLeast(transformation)
	switch {
	case len(args) > 0 && picksARow(name):
		if isAggregate(name) {
			u = u.atLeast(aggregation)
		}
		t.expr(sc, args[0], whole.keeping(u.kind))
		args = args[1:]
	case isAggregate(name):
		u = u.atLeast(aggregation)
		if name == "count" && len(args) == 1 && args[0].Kind == sql.Star {
			args, t.countsRows = nil, true // counts rows, whatever they hold
		}
	case len(args) >= 2 && (name == "if" || name == "iif" || name == "iff" || name == "nvl2"):
		t.expr(sc, args[0], u.atLeast(conditional))
		t.exprs(sc, args[1:], whole.keeping(transformation))
		args = nil
	case len(args) >= 3 && name == "decode":
		t.decode(sc, args, u)
		args = nil
	case len(args) == 1 && name == "max_pt" && args[0].Kind == sql.String:
		t.dependOn(sc.result, &t.tableNamed(sql.ParseName(args[0].Text), args[0].Span).rows)
	}
	t.exprs(sc, args, u)
	if e.Extra == nil {
		return
	}
	if e.Extra.Filter != nil {
		t.expr(sc, e.Extra.Filter, u.atLeast(conditional))
	}
	t.exprs(sc, e.Extra.OrderBy, u.atLeast(window))
	if ordersItsValue(name) {
		t.exprs(sc, e.Extra.Within, u.atLeast(aggregation))
	} else {
		t.exprs(sc, e.Extra.Within, u.atLeast(window))
	}
	t.over(sc, e.Extra.Over, u.atLeast(window))
}

// decode traces decode(subject, search, result, ..., default).
func (t *tracer) decode(sc *scope, args []*sql.Expr, u use) {
	for i, arg := range args {
		if i == 0 || i%2 == 1 && i < len(args)-1 {
			t.expr(sc, arg, u.atLeast(conditional))
		} else {
			t.expr(sc, arg, u)
		}
	}
}

func (t *tracer) over(sc *scope, w *sql.Window, u use) {
	// Definitions may build on each other, or by mistake on themselves.
	for steps := 0; w != nil && steps <= len(sc.windows); steps++ {
		windows := sc.windows
		sc.windows = nil
		t.exprs(sc, w.Keys, u)
		sc.windows = windows
		i := slices.IndexFunc(windows, func(def *sql.Window) bool { return def.Name == w.Base })
		if i < 0 {
			return
		}
		w = windows[i]
	}
}

// noteFunction lists a function that is not the engine's own, and gives its bare name.
func (t *tracer) noteFunction(name sql.Name) string {
	if len(name) == 0 {
		return ""
	}
	bare := name[len(name)-1]
	if len(name) == 1 || name[0] == "pg_catalog" {
		if t.isBuiltIn(bare) && !slices.Contains(t.overrides, bare) {
			t.noteBuiltIn(bare)
			return bare
		}
	}
	t.noteFunctions(strings.Join(name, "."))
	return bare
}

func (t *tracer) noteFunctions(names ...string) {
	for _, name := range names {
		if last := len(t.statement.Functions) - 1; last < 0 || t.statement.Functions[last] != name {
			t.statement.Functions = append(t.statement.Functions, name)
		}
	}
}

// isBuiltIn reports whether a function is the engine's own. Each call is asked about more than once.
func (t *tracer) isBuiltIn(name string) bool {
	if name == t.lastBuiltIn && name != "" {
		return true
	}
	if !t.dialect.Functions.Has(name) {
		return false
	}
	t.lastBuiltIn = name
	return true
}
