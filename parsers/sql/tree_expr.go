// Package sql reads SQL scripts of every supported dialect into one tree that holds only what lineage needs.
package sql

// A Span is a range of bytes in a statement's text.
type Span struct{ Start, End int32 }

// A Name is the parts of a dotted name, unquoted, and in lower case unless the engine keeps a quoted one's. An unknown ${variable} stays in its part as
// written.
type Name []string

// ExprKind says which fields of an Expr are set.
type ExprKind uint8

// The kinds of expression.
const (
	Constant  ExprKind = iota // NULL, DEFAULT, a date, a parameter, a variable, CURRENT_DATE: nothing to trace
	Integer                   // Text: the digits, since GROUP BY 1 names an item
	String                    // Text: the value
	Column                    // Name: c, t.c, db.t.c or c.field
	Star                      // Name: the qualifier, if any; Extra: Except, Replace, Pattern
	Call                      // Name(Args); Extra: Over, Filter, OrderBy. count(*) has one Star in Args
	Operator                  // any operator, cast or CASE over Args; constant operands may be left out
	Condition                 // Args[0] is a WHEN, or the subject of a simple CASE
	Field                     // Args[0].Text, where Args[0] is not a plain name
	Row                       // (a, b) and ROW(a, b)
	Subquery                  // Query gives a value: scalar, or the right side of IN, ANY or ALL
	Exists                    // Query only has to have rows
	Lambda                    // Name: the parameters; Args[0]: the body
	TableArg                  // Query is a table given to a table function; Extra.Over: its PARTITION BY and ORDER BY
	Key                       // Args[0][Text], Args[0]->Text and Args[0]:Text, with Text as written
	Element                   // an element of Args[0], which any further Args choose
	Variable                  // Name: a program's variable and its fields, where no column could be meant; Args: subscripts
)

// An Expr is a value expression. Parentheses leave no node, and a chain of operators is one Operator.
type Expr struct {
	Kind ExprKind
	Span
	Text  string // also "cast" on an Operator that is one, and "name" on the argument of f(Name => x) or struct(x AS Name)
	Name  Name
	Args  []*Expr
	Query *Query
	Extra *Extra
}

// Extra holds the parts that few expressions have.
type Extra struct {
	Over    *Window
	Filter  *Expr    // FILTER (WHERE ...)
	OrderBy []*Expr  // inside an aggregate's parentheses
	Within  []*Expr  // WITHIN GROUP (ORDER BY ...), KEEP (...)
	Except  []Name   // * EXCEPT (a, b)
	Replace []Item   // * REPLACE (e AS a)
	Rename  []Item   // * RENAME (a AS b)
	Apply   []string // the functions that each column of a star goes through; "" for an operator
	Pattern string   // a regex column, `(dt)?+.+`, as written
}

// A Window is an OVER clause, or a definition in a WINDOW clause.
type Window struct {
	Name string  // of the definition
	Base string  // the definition that it builds on
	Keys []*Expr // PARTITION BY and ORDER BY
}
