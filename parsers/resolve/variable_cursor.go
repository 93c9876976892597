package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A cursor is a query that runs when it is opened.
type cursor struct {
	parsed *sql.Parsed
	scope  *names
	fixed  bool // it reads no variable or temporary table, so its first rows stay right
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
		parser := borrowParser()
		defer spareParsers.Put(parser)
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
