package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// tableFunction traces a call in FROM.
func (t *tracer) tableFunction(sc *scope, entry *sql.Source) *relation {
	if rel := t.programRows(sc, entry); rel != nil {
		return rel
	}
	e := entry.Call
	if e.Kind == sql.Call && len(e.Name) > 0 {
		if rel := t.functionOverTables(sc, e, entry.Lateral); rel != nil {
			return t.rename(rel, entry.Columns, entry.Span)
		}
	}
	names := entry.Columns
	counter := "ordinality"
	if entry.Ordinality && len(names) > 1 {
		names, counter = names[:len(names)-1], names[len(names)-1]
	}
	columns := t.generate(sc, e, names, entry.Alias)
	if entry.Ordinality {
		columns = append(columns, t.blend(counter, use{}, columns...))
	}
	return t.derive(nil, columns)
}

// functionOverTables traces a function that reads tables, and gives nil for one that reads only values.
func (t *tracer) functionOverTables(sc *scope, e *sql.Expr, lateral bool) *relation {
	name := e.Name[len(e.Name)-1]
	args := make([]*sql.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = withoutName(arg)
	}
	isWindow := name == "tumble" || name == "hop" || name == "cumulate" || name == "session"
	table := slices.IndexFunc(args, func(arg *sql.Expr) bool { return arg.Kind == sql.TableArg || isWindow && arg.Kind == sql.Subquery })
	switch {
	case table >= 0 && isWindow:
		return t.windowFunction(sc, e, args[table], args)
	case t.dialect.ParameterisedViews && !lateral && !t.dialect.Functions.Has(name):
		return t.parameterisedView(sc, e)
	case table >= 0:
		return t.polymorphic(sc, e, args)
	case readsElsewhere(e.Name), !lateral && !t.dialect.Functions.Has(name) && len(mentioned(nil, args...)) == 0:
		t.warn(graph.GapUnsupported, strings.Join(e.Name, "."), e.Span,
			"the tables that "+strings.Join(e.Name, ".")+" reads are not traced")
	}
	return nil
}

// withoutName gives the x of name => x.
func withoutName(arg *sql.Expr) *sql.Expr {
	if arg.Kind == sql.Operator && arg.Text == "name" && len(arg.Args) == 1 {
		return arg.Args[0]
	}
	return arg
}

// readsElsewhere reports whether a table function reads data that its arguments only describe.
func readsElsewhere(name sql.Name) bool {
	switch name[len(name)-1] {
	case "query", "raw_query", "native_query", "procedure", "dblink", "openquery", "openrowset", "crosstab",
		"table_changes", "read_files", "files", "s3", "hdfs", "merge", "external_query", "postgres_query", "mysql_query", "mysql_scan",
		"sqlite_scan", "sqlite", "odbc", "opendatasource", "result_scan", "to_query", "read_kinesis", "read_pubsub", "read_pulsar":
		return true
	}
	return false
}

// tableArgument gives a scope over the table that is handed to a function.
func (t *tracer) tableArgument(sc *scope, arg *sql.Expr) (*scope, []column) {
	gaps := len(t.gaps)
	rel := t.query(arg.Query, sc.parent)
	// TABLE t is read as SELECT *, but needs no more columns than the query around it names.
	t.gaps = t.gaps[:gaps+len(slices.DeleteFunc(t.gaps[gaps:], func(gap graph.Gap) bool { return gap.Code == graph.GapUnknownSchema }))]
	inner := t.newScope(sc.parent, 1)
	inner.sources = append(inner.sources, source{relation: rel})
	t.dependOn(inner.result, rel)
	if arg.Extra != nil && arg.Extra.Over != nil {
		t.shape(inner, groupBy, arg.Extra.Over.Keys...)
	}
	return inner, t.columnsOf(rel)
}

func descriptors(args []*sql.Expr) (columns []*sql.Expr) {
	for _, arg := range args {
		if isCall(arg, "descriptor") {
			columns = append(columns, arg.Args...)
		}
	}
	return columns
}

// windowFunction traces TUMBLE and its like, which add a window's bounds to each row.
func (t *tracer) windowFunction(sc *scope, e, table *sql.Expr, args []*sql.Expr) *relation {
	inner, columns := t.tableArgument(sc, table)
	var clock column
	if described := descriptors(args); len(described) > 0 {
		clock = t.value(inner, described[0])
	}
	for _, arg := range args {
		if arg != table && !isCall(arg, "descriptor") {
			t.value(inner, arg) // a size or an offset is constant, but may call a function
		}
	}
	mark := len(t.outputs)
	t.outputs = append(t.outputs, columns...)
	for _, name := range []string{"window_start", "window_end", "window_time"} {
		t.outputs = append(t.outputs, t.blend(name, use{kind: transformation, span: e.Span}, clock))
	}
	return t.derive(inner.result, t.takeColumns(mark))
}

// polymorphic traces any other function of tables. Its columns are taken to pass through under their own names.
func (t *tracer) polymorphic(sc *scope, e *sql.Expr, args []*sql.Expr) *relation {
	name := t.noteFunction(e.Name)
	rel := t.derive(nil, nil)
	var columns []column
	for _, arg := range args {
		if arg.Kind == sql.TableArg {
			inner, own := t.tableArgument(sc, arg)
			t.dependOn(rel, inner.result)
			columns = append(columns, own...)
		} else if !isCall(arg, "descriptor") {
			t.shape(sc, filter, arg)
		}
	}
	switch {
	case name == "exclude_columns":
		for _, excluded := range descriptors(args) {
			var gone []column
			gone, columns = split(columns, func(c column) bool { return slices.Contains(excluded.Name, c.name) })
			t.need(gone...)
		}
	case slices.ContainsFunc(args, func(arg *sql.Expr) bool { return arg.Kind == sql.Constant && arg.Text == "model" }):
		features := columns
		if described := descriptors(args); described != nil {
			features, _ = split(columns, func(c column) bool { return c.isStar() || slices.Contains(mentioned(nil, described...), c.name) })
		}
		columns = append(columns, t.blend(graph.AllColumns, use{kind: transformation, span: e.Span}, features...))
	case name != "noop" && name != "noopwithmap":
		t.warnLocally(name, e.Span, "the columns that the table function "+name+" adds are not traced")
	}
	rel.columns = columns
	return rel
}

// parameterisedView traces MaxCompute's v(t, 1): the view is read, and each table that is handed to it.
func (t *tracer) parameterisedView(sc *scope, e *sql.Expr) *relation {
	view := t.tableNamed(e.Name, e.Span)
	view.read = true
	rel := t.derive(&view.rows, slices.Clone(t.columnsOf(&view.rows)))
	for i, arg := range e.Args {
		var given *relation
		switch {
		case i < len(view.parameters) && !view.parameters[i].isTable && arg.Query == nil:
		case arg.Kind == sql.Column:
			given = t.readTable(arg.Name, arg.Span)
		case arg.Kind == sql.Constant && t.temporaries[arg.Text] != nil:
			given = t.readTable(sql.Name{arg.Text}, arg.Span)
		case arg.Query != nil:
			given = t.query(arg.Query, sc.parent)
		}
		if given == nil {
			continue
		}
		if t.dependOn(rel, given); i < len(view.parameters) {
			t.passArgument(rel, given, view.parameters[i], arg.Span)
		} else {
			t.warn(graph.GapUnknownSchema, view.Name, arg.Span, "how the view "+view.Name+" uses its tables is not declared anywhere")
		}
	}
	return rel
}

// passArgument gives a view's columns the origins that they have in a table argument.
// Columns go by position, or by name if the table's are not known.
func (t *tracer) passArgument(view, given *relation, p parameter, at sql.Span) {
	known := len(t.stars(given, nil)) == 0
	if known {
		given = t.rename(given, p.names, at)
	}
	rows := len(t.pending)
	for _, edge := range p.columns {
		if star := view.position(graph.AllColumns); isStarCopy(edge) && known && star >= 0 {
			*view = relation{inputs: view.inputs, columns: slices.Replace(view.columns, star, star+1, t.columnsOf(given)[len(p.names):]...)}
			continue
		}
		c, ok := t.columnOf(given, edge.From, at)
		if !ok {
			c = t.missing([]source{{relation: given}}, edge.From, at)
		}
		u := use{kind: kind(slices.Index(graphKinds[:], edge.Kind)), span: at}
		if edge.To == "" {
			t.push(c.origins, u)
		} else if i := view.position(edge.To); i >= 0 {
			view.columns[i] = t.blend(edge.To, use{}, view.columns[i], t.blend("", u, c))
		}
	}
	t.shapeRows(view, rows)
}
