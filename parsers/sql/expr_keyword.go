package sql

import "slices"

// keywordExpr reads an expression that starts with a keyword. It gives nil where the word is only a name.
func (p *grammar) keywordExpr() *Expr {
	first, next := p.at, p.peek(1)
	if next != "(" && !p.isString(1) && slices.Contains(p.dialect.ValueWords, p.peek(0)) {
		p.at++
		return p.node(Constant, first)
	}
	switch word := p.peek(0); word {
	case "case":
		return p.caseExpr()
	case "default":
		if next != "(" && !p.mayBeDefault() {
			return nil
		}
		fallthrough
	case "null", "true", "false", "current_date", "current_time", "current_timestamp", "current_user", "current_catalog",
		"current_schema", "current_role", "current_path", "session_user", "localtime", "localtimestamp":
		p.at++
		p.skipBrackets()
		return p.node(Constant, first)
	case "collation":
		if p.takePair("collation", "for") {
			return p.wrap(Operator, first, p.parenthesised())
		}
	case "exists", "unique":
		if next == "(" && p.startsQuery(1) {
			p.at++
			return p.subquery(Exists, first)
		}
	case "any", "all", "some":
		if next == "(" && (p.ahead(-1).kind == operatorToken || p.ahead(-1).role&infix != 0) && !isAny(p.peek(-1), "and", "or", "not") {
			p.at++
			return p.wrap(Operator, first, p.parenthesised())
		}
	case "interval":
		return p.interval()
	case "array", "map", "struct", "multiset":
		return p.constructor()
	case "next":
		if p.takeAll("next", "value", "for") {
			if p.name(); p.take("over") {
				p.skip()
			}
			return p.node(Constant, first)
		}
	case "date", "time", "timestamp", "double", "bit", "character":
		return p.typedConstant()
	case "table":
		if next == "(" || p.isName(1) && p.ahead(1).role&clause == 0 && isAny(p.peek(-1), "(", ",", "=>") {
			return p.tableArgument()
		}
	default:
		if p.tok().role&reserved != 0 && (next != "(" || word != "and" && word != "or") {
			p.fail("an expression")
		}
	}
	return nil
}

// mayBeDefault reports whether DEFAULT could be the keyword: a whole value in VALUES, SET or a call. Elsewhere it is a
// column, where the engine allows that name.
func (p *grammar) mayBeDefault() bool {
	isWhole := isAny(p.peek(-1), "(", ",", "=", ":=", "=>", "values") && (p.nextEndsItem() || p.ahead(1).role&clause != 0) && p.peek(1) != "as"
	for i := p.at - 1; isWhole && i > p.first && i > p.at-maxDepth && p.tokens[i].text != "values" && p.tokens[i].text != "set"; i-- {
		if t := &p.tokens[i]; t.text == "(" && int(t.partner) > p.at {
			break
		} else if t.text == "select" {
			return false
		}
	}
	return isWhole
}

// caseExpr: CASE [expr] {WHEN expr THEN expr} [ELSE expr] END.
func (p *grammar) caseExpr() *Expr {
	first := p.at
	p.at++
	var operands []*Expr
	condition := func() {
		start := p.at
		if e := p.expr(); !isConstant(e) {
			operands = p.operand(operands, p.wrap(Condition, start, e))
		}
	}
	if !p.is("when") {
		condition()
	}
	for p.want("when"); ; {
		for condition(); p.take(","); {
			condition()
		}
		p.want("then")
		if operands = p.operand(operands, p.expr()); !p.take("when") {
			break
		}
	}
	if p.take("else") {
		operands = p.operand(operands, p.expr())
	}
	p.want("end")
	e := p.node(Operator, first)
	e.Args = operands
	return e
}

// interval: INTERVAL expr unit, with as many amounts as Spark allows; or nil.
func (p *grammar) interval() *Expr {
	first, next := p.at, p.ahead(1)
	switch {
	case next.kind == endToken || next.role&reserved != 0 || next.role&(clause|infix) != 0 && !isTimeUnit(next.text) && p.peek(2) != "(" && !isTimeUnit(p.peek(2)):
		return nil
	case next.kind == markToken && (next.text != "(" || !isTimeUnit(p.after(1).text) && p.after(1).kind != operatorToken):
		if next.text != "(" || p.after(1).kind != stringToken {
			return nil
		}
		p.at++
		p.skip() // a precision
		p.at--
	case next.kind == operatorToken && !isAny(next.text, "-", "+", "?"):
		return nil
	}
	p.at++
	var amount *Expr
	switch {
	case p.isString(0) && (!p.dialect.IntervalExpressions || isTimeUnit(p.peek(1))):
		p.at++
	case p.tok().kind == numberToken && isTimeUnit(p.peek(1)):
		p.at++
	default:
		amount = p.expr()
	}
	for p.intervalUnit() {
		sign := 0
		if p.is("-") || p.is("+") {
			sign = 1
		}
		if kind := p.ahead(sign).kind; kind != numberToken && kind != stringToken || !isTimeUnit(p.peek(sign+1)) {
			break
		}
		p.at += sign + 1
	}
	return p.wrap(Operator, first, amount)
}

// typedConstant: TIMESTAMP [(n)] [WITH TIME ZONE] string; or nil.
func (p *grammar) typedConstant() *Expr {
	first := p.at
	if isAny(p.peek(1), "precision", "varying", "without") || p.peek(1) == "with" && isAny(p.peek(2), "time", "local") ||
		p.peek(1) == "(" && p.ahead(2).kind == numberToken && (p.after(1).kind == stringToken || isAny(p.after(1).text, "with", "without")) {
		if p.dataType(); p.isString(0) {
			p.at++
			return p.node(Constant, first)
		}
	}
	p.at = first
	return nil
}

// tableArgument: TABLE name or TABLE "(" name | query ")", and how a table function is to order it.
func (p *grammar) tableArgument() *Expr {
	first := p.at
	p.at++
	var q *Query
	switch {
	case p.is("(") && p.startsQuery(0):
		q = p.subquery(TableArg, first).Query
	case p.is("(") && (p.peek(2) == "(" || p.isString(1)): // Oracle's TABLE(f(x))
		return p.parenthesised()
	case p.take("("):
		q = p.wholeTable()
		p.want(")")
	default:
		q = p.wholeTable()
	}
	return p.orderedTable(q, first)
}

func (p *grammar) orderedTable(q *Query, first int) *Expr {
	if p.alias() != "" && p.is("(") {
		p.identifiers()
	}
	over := &Window{}
	for {
		switch {
		case p.peek(1) == "by" && p.takeAny("partition", "order", "distribute", "sort", "cluster"):
			p.at++
			if p.take("(") {
				over.Keys = append(over.Keys, p.sortKeys()...)
				p.want(")")
				continue
			}
			for more := true; more; more = p.is(",") && p.isName(1) && !isAny(p.peek(2), "(", "=>") && p.take(",") {
				over.Keys = append(over.Keys, p.sortKey())
			}
		case p.takeAll("with", "single", "partition"), p.takeAll("prune", "when", "empty"), p.takeAll("keep", "when", "empty"):
		default:
			e := p.node(TableArg, first)
			e.Query, e.Extra = q, &Extra{Over: over}
			return e
		}
	}
}

// prefixedForm reads an expression whose first word is elsewhere a plain name, or gives nil.
func (p *grammar) prefixedForm() *Expr {
	first := p.at
	switch word := p.peek(0); {
	case word == "new" && p.dialect.JavaCode && p.ahead(1).kind == wordToken && isAny(p.peek(2), ".", "(", "<", "[") && p.ahead(1).role&(clause|infix) == 0:
		return p.javaObject()
	case word == "match" && p.isName(1) && p.holds("against"):
		p.at++
		columns := p.exprList()
		p.want("against")
		p.skip()
		e := p.node(Operator, first)
		e.Args = columns
		return e
	case word == "operator" && p.peek(1) == "(" && p.dialect.SymbolOperators:
		p.at++
		p.skip()
		return p.wrap(Operator, first, p.expr())
	case word == "range" && p.peek(1) == "<" && p.peek(3) == ">" && p.isString(4): // RANGE<DATE> '[a, b)'
		p.at += 5
		return p.node(Constant, first)
	case word == "with" && p.peek(1) == "(" && p.peek(3) == "as":
		return p.localNames()
	case word == "national" && isAny(p.peek(1), "char", "character"):
		p.at++
		return p.primary()
	}
	return nil
}

// localNames: BigQuery's WITH "(" {name AS expr ","} expr ")".
func (p *grammar) localNames() *Expr {
	first := p.at
	var names Name
	var values []*Expr
	for p.at += 2; p.peek(1) == "as"; p.want(",") {
		start, known := p.at, slices.Clip(names)
		names = append(names, p.identifier())
		p.at++
		value := p.wrap(Lambda, start, p.expr())
		value.Name, values = known, append(values, value)
	}
	start := p.at
	result := p.wrap(Lambda, start, p.expr())
	p.want(")")
	e := p.node(Operator, first)
	result.Name, e.Args = names, values
	e.Args = append(e.Args, result)
	return e
}
