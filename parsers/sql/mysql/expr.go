package mysql

import (
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// An extent is the tokens of one whole expression, from first to before end.
type extent struct{ first, end int }

// value lowers the whole expression at the cursor, and moves past it. It, its columns and its subqueries get exact
// spans; the operators and calls within it, which no edge quotes, get none.
func (l *lowering) value(tree sqlparser.Expr, aliased bool) *sql.Expr {
	in := extent{l.at, l.expressionEnd()}
	if aliased && l.word(in.end) != "as" {
		in.end--
	}
	e := l.expr(tree, in)
	if e.Kind != sql.Column {
		e.Span = l.span(in.first, in.end)
	}
	l.at = in.end
	return e
}

func (l *lowering) expr(tree sqlparser.Expr, in extent) *sql.Expr {
	switch n := tree.(type) {
	case *sqlparser.ColName:
		name := columnName(n)
		return &sql.Expr{Kind: sql.Column, Name: name, Span: l.claim(name, in)}
	case *sqlparser.Literal:
		return literal(n)
	case *sqlparser.NullVal, sqlparser.BoolVal, *sqlparser.Argument, *sqlparser.CurTimeFuncExpr:
		return &sql.Expr{Kind: sql.Constant}
	case *sqlparser.Default:
		require(n.ColName == "")
		return &sql.Expr{Kind: sql.Constant}
	case *sqlparser.Variable:
		return l.variable(n, in)
	case *sqlparser.Subquery:
		return l.subquery(n, in)
	case *sqlparser.ExistsExpr:
		e := l.subquery(n.Subquery, in)
		for l.at = in.first; l.word(l.at) != "exists" || l.tokens[l.at].claimed; {
			l.at++
			require(l.at < in.end)
		}
		e.Kind, e.Start, l.tokens[l.at].claimed = sql.Exists, int32(l.tokens[l.at].start), true
		return e
	case *sqlparser.ValuesFuncExpr:
		column := l.expr(n.Name, in)
		first := l.at - 2*len(column.Name) - 1
		return &sql.Expr{Kind: sql.Call, Name: sql.Name{"values"}, Args: []*sql.Expr{column}, Span: l.span(first, l.at+1)}
	case *sqlparser.CaseExpr:
		return l.caseExpr(n, in)
	}
	e := &sql.Expr{Kind: sql.Operator, Name: functionName(tree)}
	switch tree.(type) {
	case sqlparser.ValTuple:
		e.Kind = sql.Row
	case *sqlparser.CastExpr, *sqlparser.ConvertExpr, *sqlparser.ConvertUsingExpr:
		e.Text = "cast"
	case *sqlparser.CountStar:
		e.Args = []*sql.Expr{{Kind: sql.Star}}
	}
	if e.Name != nil {
		e.Kind = sql.Call
	}
	l.operands(e, tree, in)
	return e
}

// operands lowers the children of any node, so that none of vitess's many kinds of expression can hide a column.
func (l *lowering) operands(e *sql.Expr, tree sqlparser.Expr, in extent) {
	root := true
	_ = sqlparser.Walk(func(node sqlparser.SQLNode) (bool, error) { // the visit never fails
		if root {
			root = false
			return true, nil
		}
		switch n := node.(type) {
		case *sqlparser.OverClause:
			require(e.Kind == sql.Call)
			w := l.window(n.WindowSpec, in)
			if !n.WindowName.IsEmpty() {
				w.Base = n.WindowName.Lowered()
			}
			extra(e).Over = w
		case sqlparser.OrderBy:
			for _, key := range sortKeys(n) {
				extra(e).OrderBy = append(extra(e).OrderBy, l.expr(key, in))
			}
		case sqlparser.Expr:
			addOperand(e, l.expr(n, in))
		default:
			return true, nil
		}
		return false, nil
	}, tree)
}

// addOperand keeps a chain of operators flat, and without its constants.
func addOperand(e, operand *sql.Expr) {
	switch {
	case e.Kind != sql.Operator:
		e.Args = append(e.Args, operand)
	case operand.Kind == sql.Operator && e.Text == "" && operand.Text == "" && e.Args == nil:
		e.Args = operand.Args
	case operand.Kind != sql.Integer && operand.Kind != sql.String && (operand.Kind != sql.Constant || operand.Text != ""):
		e.Args = append(e.Args, operand)
	}
}

func extra(e *sql.Expr) *sql.Extra {
	if e.Extra == nil {
		e.Extra = &sql.Extra{}
	}
	return e.Extra
}

// functionName names a call. Built-in scalar functions with a node of their own are as good as operators, and get nil.
func functionName(tree sqlparser.Expr) sql.Name {
	switch n := tree.(type) {
	case *sqlparser.FuncExpr:
		return append(tableName(sqlparser.TableName{Name: n.Qualifier}), n.Name.Lowered())
	case sqlparser.AggrFunc:
		return sql.Name{n.AggrName()}
	case *sqlparser.ArgumentLessWindowExpr:
		return sql.Name{n.Type.ToString()}
	case *sqlparser.FirstOrLastValueExpr:
		return sql.Name{n.Type.ToString()}
	case *sqlparser.LagLeadExpr:
		return sql.Name{n.Type.ToString()}
	case *sqlparser.JSONExtractExpr: // these keep fields apart
		return sql.Name{"json_extract"}
	case *sqlparser.JSONUnquoteExpr:
		return sql.Name{"json_unquote"}
	case *sqlparser.JSONValueExpr:
		return sql.Name{"json_value"}
	case *sqlparser.JSONObjectExpr:
		return sql.Name{"json_object"}
	case *sqlparser.NtileExpr:
		return sql.Name{"ntile"}
	case *sqlparser.NTHValueExpr:
		return sql.Name{"nth_value"}
	}
	return nil
}

func literal(n *sqlparser.Literal) *sql.Expr {
	switch n.Type {
	case sqlparser.IntVal:
		return &sql.Expr{Kind: sql.Integer, Text: n.Val}
	case sqlparser.StrVal:
		return &sql.Expr{Kind: sql.String, Text: n.Val}
	default:
		return &sql.Expr{Kind: sql.Constant}
	}
}

func (l *lowering) variable(n *sqlparser.Variable, in extent) *sql.Expr {
	e := &sql.Expr{Kind: sql.Constant}
	if n.Scope != sqlparser.VariableScope {
		return e
	}
	e.Text = "@" + n.Name.Lowered()
	for i := in.first; i < in.end; i++ {
		if t := &l.tokens[i]; !t.claimed && strings.EqualFold(t.word, e.Text) {
			t.claimed, e.Span = true, l.span(i, i+1)
			return e
		}
	}
	panic(declined{})
}

// claim takes the first free mention of a column in the expression, since vitess's fields are not always in the order
// written.
func (l *lowering) claim(name sql.Name, in extent) sql.Span {
	for i := in.first; i < in.end; i++ {
		end := i + 2*len(name) - 1
		switch {
		case l.tokens[i].partner > 0 && l.opensQuery(i):
			i = l.tokens[i].partner
		case !l.tokens[i].claimed && l.hasName(i, name) && l.word(end) != "(" && l.word(i-1) != "as":
			l.tokens[i].claimed, l.at = true, end
			return l.span(i, end)
		}
	}
	panic(declined{})
}

func (l *lowering) subquery(n *sqlparser.Subquery, in extent) *sql.Expr {
	e := &sql.Expr{Kind: sql.Subquery}
	l.at = in.first
	e.Query, e.Span = l.enclosedQuery(n.Select)
	require(l.at <= in.end)
	return e
}

func (l *lowering) caseExpr(n *sqlparser.CaseExpr, in extent) *sql.Expr {
	e := &sql.Expr{Kind: sql.Operator}
	condition := func(tree sqlparser.Expr) {
		e.Args = append(e.Args, &sql.Expr{Kind: sql.Condition, Args: []*sql.Expr{l.expr(tree, in)}})
	}
	if n.Expr != nil {
		condition(n.Expr)
	}
	for _, when := range n.Whens {
		condition(when.Cond)
		addOperand(e, l.expr(when.Val, in))
	}
	if n.Else != nil {
		addOperand(e, l.expr(n.Else, in))
	}
	return e
}

func (l *lowering) window(spec *sqlparser.WindowSpecification, in extent) *sql.Window {
	w := &sql.Window{}
	if spec == nil {
		return w
	}
	w.Base = spec.Name.Lowered()
	for _, keys := range [...][]sqlparser.Expr{spec.PartitionClause, sortKeys(spec.OrderClause)} {
		for _, key := range keys {
			w.Keys = append(w.Keys, l.expr(key, in))
		}
	}
	return w
}
