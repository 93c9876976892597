// Package mysql is the front end for MySQL: it parses with vitess, and lowers that tree to ours.
//
// Vitess keeps no positions, so the lowering walks our own tokens in step with its tree. A statement that vitess
// rejects, may misread, or that falls out of step is declined, and parsers/sql reads it instead.
package mysql

import (
	"strings"
	"sync"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Vitess has no depth limit and its tree is as deep as a chain of operators is long, so both are bounded here.
const (
	maxBytes   = 16 << 10
	maxNesting = 64
)

// declined is the panic that gives a statement up.
type declined struct{}

func require(ok bool) {
	if !ok {
		panic(declined{})
	}
}

// A lowering turns one statement of vitess's into ours.
type lowering struct {
	cursor
	vitess  *sqlparser.Parser
	selects int // lowered so far
}

var lowerings = sync.Pool{New: func() any {
	parser, _ := sqlparser.New(sqlparser.Options{}) // only a version that is given can be wrong
	return &lowering{vitess: parser}
}}

// Parse reads one query, INSERT ... SELECT, UPDATE, DELETE, CREATE VIEW or CREATE TABLE ... AS. It reports false
// for any other statement, and for one that it cannot read wholly. It is safe for concurrent use.
func Parse(text string) (statement sql.Statement, ok bool) {
	if len(text) > maxBytes {
		return nil, false
	}
	l, _ := lowerings.Get().(*lowering)
	defer func() {
		// Whatever went wrong, in vitess too, the other parser has the last word.
		if recover() != nil {
			statement, ok = nil, false
		}
		lowerings.Put(l)
	}()
	if !l.load(text) {
		return nil, false
	}
	tree, err := l.vitess.ParseStrictDDL(l.withoutComments(text))
	if err != nil {
		return nil, false
	}
	l.selects = 0
	statement = l.statement(tree)
	require(l.selects == l.count("select")) // no query was dropped on the way
	return statement, true
}

func (l *lowering) statement(tree sqlparser.Statement) sql.Statement {
	switch s := tree.(type) {
	case *sqlparser.Insert:
		return l.insert(s)
	case *sqlparser.Update:
		return l.update(s)
	case *sqlparser.Delete:
		return l.delete(s)
	case *sqlparser.CreateView:
		l.seek("view")
		create := &sql.CreateTable{View: true}
		for _, name := range names(s.Columns) {
			create.Columns = append(create.Columns, sql.ColumnDef{Name: name})
		}
		return l.create(create, s.ViewName, s.Select)
	case *sqlparser.CreateTable:
		require(s.TableSpec == nil && s.Select != nil)
		l.seek("table")
		return l.create(&sql.CreateTable{Temporary: s.Temp, IfNotExists: s.IfNotExists}, s.Table, s.Select)
	case sqlparser.TableStatement:
		return l.query(s)
	}
	panic(declined{})
}

func (l *lowering) create(s *sql.CreateTable, name sqlparser.TableName, query sqlparser.TableStatement) *sql.CreateTable {
	s.Name = tableName(name)
	s.Span = l.seekName(s.Name)
	s.HasQuery, s.Query = true, l.query(query)
	return s
}

func (l *lowering) insert(s *sqlparser.Insert) *sql.Insert {
	table, isTable := s.Table.Expr.(sqlparser.TableName)
	rows, isQuery := s.Rows.(sqlparser.TableStatement)
	require(isTable && isQuery && s.RowAlias == nil)
	insert := &sql.Insert{Span: l.span(0, l.end()), Target: sql.Target{Table: tableName(table), Columns: names(s.Columns)}}
	insert.Target.Span = l.seekName(insert.Target.Table)
	insert.Query = l.query(rows)
	if len(s.OnDup) > 0 {
		l.seek("duplicate")
		l.seek("update")
		insert.OnConflict = l.assignments(sqlparser.UpdateExprs(s.OnDup))
	}
	return insert
}

func (l *lowering) update(s *sqlparser.Update) *sql.Update {
	update := &sql.Update{}
	update.With, update.Recursive = l.with(s.With)
	l.seek("update")
	update.Tables = l.from(s.TableExprs)
	l.seek("set")
	update.Set = l.assignments(s.Exprs)
	update.Where = l.condition("where", s.Where)
	update.OrderBy = l.orderBy(s.OrderBy)
	return update
}

func (l *lowering) delete(s *sqlparser.Delete) *sql.Delete {
	remove := &sql.Delete{}
	remove.With, remove.Recursive = l.with(s.With)
	for _, target := range s.Targets {
		remove.Targets = append(remove.Targets, tableName(target))
	}
	if l.seek("from"); len(s.Targets) > 0 && l.word(l.at-2) == "delete" {
		l.seek("using")
	}
	remove.From = l.from(s.TableExprs)
	remove.Where = l.condition("where", s.Where)
	remove.OrderBy = l.orderBy(s.OrderBy)
	return remove
}

func (l *lowering) assignments(list sqlparser.UpdateExprs) (assignments []sql.Assignment) {
	for _, a := range list {
		column := columnName(a.Name)
		l.seekName(column)
		require(l.take("=") || l.take(":="))
		assignments = append(assignments, sql.Assignment{Columns: []sql.Name{column}, Value: l.value(a.Expr, false)})
	}
	return assignments
}

func tableName(t sqlparser.TableName) sql.Name {
	name := make(sql.Name, 0, 3)
	for _, part := range [...]sqlparser.IdentifierCS{t.Qualifier, t.Name} {
		if !part.IsEmpty() {
			name = append(name, strings.ToLower(part.String()))
		}
	}
	return name
}

func columnName(c *sqlparser.ColName) sql.Name {
	return append(tableName(c.Qualifier), c.Name.Lowered())
}

func names(columns sqlparser.Columns) (list []string) {
	for _, column := range columns {
		list = append(list, column.Lowered())
	}
	return list
}
