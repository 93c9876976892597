package resolve

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file traces the entries of FROM whose rows are the elements of one value.

// elementColumns has the columns of the functions that give each element with what is known about it.
var elementColumns = map[string][]string{
	"flatten":               {"seq", "key", "path", "index", "value", "this"},
	"split_to_table":        {"seq", "index", "value"},
	"strtok_split_to_table": {"seq", "index", "value"},
	"string_split":          {"value", "ordinal"},
	"openjson":              {"key", "value", "type"},
	"variant_explode":       {"pos", "key", "value"},
	"numbers":               {"number"},
	"numbers_mt":            {"number"},
	"generator":             {},
}

// elementRows traces such an entry, and gives nil for any other.
func (t *tracer) elementRows(sc *scope, entry *sql.Source) *relation {
	e := entry.Call
	switch {
	case e == nil && t.isNestedTable(sc, entry.Table):
		return t.elements(t.value(sc, &sql.Expr{Kind: sql.Column, Span: entry.Span, Name: entry.Table}), entry)
	case e == nil, t.isProgramRows(e):
	case e.Kind != sql.Call && len(entry.Columns) == 0: // Oracle's TABLE(c.phones)
		if held := t.programRows(sc, entry); held != nil {
			return held
		}
		whole := t.value(sc, e)
		return t.derive(nil, []column{t.elementOf(whole, "column_value", e.Span), t.blend(graph.AllColumns, use{kind: transformation, span: e.Span}, whole)})
	case isCall(e, "unnest") && t.dialect.UnnestGivesValue && len(e.Args) == 1:
		return t.elements(t.value(sc, e.Args[0]), entry)
	case e.Kind == sql.Call && len(e.Name) == 1 && t.dialect.Functions.Has(e.Name[0]) && (len(entry.Columns) == 0 || !isCall(e, "openjson")):
		if names, known := elementColumns[e.Name[0]]; known {
			return t.rename(t.describedElements(sc, e, names), entry.Columns, entry.Span)
		}
	}
	return nil
}

// isNestedTable reports whether a table's name is a path into a column of an earlier entry.
func (t *tracer) isNestedTable(sc *scope, name sql.Name) bool {
	if !t.dialect.NestedTables || len(name) == 0 {
		return false
	}
	if len(name) == 1 { // only a column that an entry is known to have
		_, declared := t.declaredIn(sc.sources, name[0], sql.Span{})
		return declared && t.findCTE(name[0]) == nil && t.session.find(t.qualify(name).key) == nil
	}
	if src := sc.source(name[:1]); src != nil {
		// In FROM sales.sales JOIN sales.refunds, sales is a dataset.
		return len(src.name) < 2 || src.name[len(src.name)-2] != name[0]
	}
	for ; sc != nil; sc = sc.parent {
		if slices.ContainsFunc(sc.sources, func(src source) bool { return src.alias == "" && src.relation.position(name[0]) >= 0 }) {
			return true
		}
	}
	return false
}

func (t *tracer) elementOf(whole column, name string, at sql.Span) column {
	element := t.blend(name, use{span: at}.keeping(transformation), whole)
	element.shape = whole.shape
	return element
}

// elements gives the rows of an array whose alias is the element. A struct's fields are its columns.
func (t *tracer) elements(whole column, entry *sql.Source) *relation {
	name := entry.Alias
	if len(entry.Table) > 0 {
		name = cmp.Or(name, entry.Table[len(entry.Table)-1])
	}
	var columns []column
	switch fields := t.fieldsOf(whole); {
	case len(fields) > 0:
		columns = t.fieldColumns(whole, entry.Span)
	case t.dialect.ElementColumns != nil, name == "":
		columns = t.fieldColumns(whole, entry.Span)
		for _, name := range t.dialect.ElementColumns {
			columns = append(columns, t.elementOf(whole, name, entry.Span))
		}
	default:
		columns = []column{t.elementOf(whole, name, entry.Span)}
		if entry.AliasUnused && t.mayHaveFields(whole) {
			columns = append(columns, t.fieldColumns(whole, entry.Span)...)
		}
	}
	if entry.Position != "" {
		columns = append(columns, t.blend(entry.Position, use{kind: transformation, span: entry.Span}, whole))
	}
	return t.derive(nil, columns)
}

// fieldColumns gives the fields of a value as columns.
func (t *tracer) fieldColumns(whole column, at sql.Span) []column {
	mark := len(t.outputs)
	t.spread(whole, at)
	return t.takeColumns(mark)
}

// describedElements traces FLATTEN and its like.
func (t *tracer) describedElements(sc *scope, e *sql.Expr, names []string) *relation {
	var input column
	var others []column
	for i, arg := range e.Args {
		value := t.value(sc, arg)
		if named := withoutName(arg) != arg; named && arg.Name[0] == "input" || !named && i == 0 {
			input = value
		} else {
			others = append(others, value)
		}
	}
	hasPath := slices.ContainsFunc(e.Args, func(arg *sql.Expr) bool {
		return slices.Contains(arg.Name, "path") || slices.Contains(arg.Name, "recursive")
	})
	columns := make([]column, len(names))
	for i, name := range names {
		if isCall(e, "flatten") && name == "value" && !hasPath {
			columns[i] = t.elementOf(input, name, e.Span)
		} else {
			columns[i] = t.blend(name, use{kind: transformation, span: e.Span}, append(others, input)...)
		}
	}
	return t.derive(nil, columns)
}

// valueOfRows gives the value of a subquery.
func (t *tracer) valueOfRows(rows *relation, e *sql.Expr) column {
	columns := t.columnsOf(rows)
	if q := e.Query; q != nil && q.Select != nil && q.Select.AsStruct {
		return t.rowOf("", columns, e.Span)
	}
	return t.blend("", use{}, columns...)
}

// wantingKey gives the use of a value whose key, or JSON path, is put to a use.
func (t *tracer) wantingKey(u use, key *sql.Expr) use {
	if key.Extra == nil {
		return t.wanting(u, key.Text)
	}
	fields, whole := jsonPath(key.Extra.Pattern)
	if !whole || len(fields) == 0 {
		u = u.atLeast(transformation)
	}
	if len(fields) == 0 {
		return u
	}
	return t.wanting(u, fields...)
}

// mayHaveFields reports whether a value comes whole from a column that is not known to be plain.
func (t *tracer) mayHaveFields(c column) bool {
	return slices.ContainsFunc(c.origins, func(o origin) bool {
		l := t.leaves[o.column]
		declared := l.table.typeOf(l.name)
		return !o.mixed && (declared == "" || isNested(declared))
	})
}

// elementField gives a name that no source has to the one array in FROM whose elements may have such a field.
func (t *tracer) elementField(sources []source, name string, at sql.Span) (column, bool) {
	var elements []column
	for _, src := range sources {
		if src.isElement && len(src.relation.columns[0].origins) > 0 {
			elements = append(elements, src.relation.columns[0])
		}
	}
	if len(elements) != 1 {
		return column{}, false
	}
	return t.fieldOf(elements[0], name, at), true
}
