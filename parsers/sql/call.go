package sql

import (
	"slices"
	"strings"
)

// call: name "(" arguments ")", and the clauses that follow an aggregate.
func (p *grammar) call(name Name, first int) *Expr {
	if len(name) == 2 && p.dialect.DashedNames {
		name = p.namespaced(name)
	}
	bare := name[len(name)-1]
	if len(name) > 1 && p.isMethod(name) {
		object := p.node(Column, first)
		object.Name, object.End = name[:len(name)-1], p.ahead(-3).end-p.base
		if !p.dialect.ChainedCalls {
			return p.method(object, first)
		}
		e := p.call(name[len(name)-1:], first)
		e.Args = append([]*Expr{object}, e.Args...)
		return e
	}
	if len(name) == 1 {
		if e := p.specialCall(bare, first); e != nil {
			return e
		}
	}
	e := p.exprs.New()
	e.Kind, e.Name = Call, name
	if p.startsQuery(0) && p.peek(1) != "(" {
		start, end := p.at, p.open()
		q := p.query()
		if p.endsArguments() {
			p.functionOptions(e, end)
		}
		p.want(")")
		rows := p.node(Subquery, start)
		rows.Query, e.Args = q, p.exprLists.Append(e.Args, rows)
	} else {
		p.arguments(e, bare)
	}
	if p.dialect.ParametricCalls && p.is("(") && !p.startsQuery(0) {
		parameters := e.Args
		e.Args = nil
		p.arguments(e, bare)
		for _, parameter := range parameters {
			e.Args = p.operand(e.Args, parameter)
		}
	}
	if p.isString(0) && p.dialect.TypedStrings { // varchar(3) 'abc'
		p.at++
		return p.node(Constant, first)
	}
	for p.tok().kind == wordToken && !p.is("as") && p.afterCall(e) { //nolint:revive // the condition does the reading
	}
	e.Span = p.since(first)
	return e
}

// namespaced gives BigQuery's SAFE.f the name f, and its NET.HOST a name of one part.
func (p *grammar) namespaced(name Name) Name {
	if name[0] == "safe" {
		return name[1:]
	}
	if whole := name[0] + "." + name[1]; p.dialect.Functions.Has(whole) {
		return Name{whole}
	}
	return name
}

// isMethod reports whether the first parts of a function's name are a column.
func (p *grammar) isMethod(name Name) bool {
	bare := name[len(name)-1]
	if p.dialect.ChainedCalls {
		return p.dialect.Functions.Has(bare) && !isAny(name[len(name)-2], "main", "pg_catalog", "system")
	}
	return name[len(name)-2] != "dbo" && slices.ContainsFunc(p.dialect.Methods, func(method string) bool {
		prefix, open := strings.CutSuffix(method, "*")
		return bare == method || open && strings.HasPrefix(bare, prefix)
	})
}

func (p *grammar) extra(e *Expr) *Extra {
	if e.Extra == nil {
		e.Extra = p.extras.New()
	}
	return e.Extra
}

// specialCall reads a call whose arguments are not all values, or gives nil.
func (p *grammar) specialCall(name string, first int) *Expr {
	var value *Expr
	switch {
	case name == "cast" || name == "try_cast" || name == "safe_cast" || name == "treat" || name == "xmlcast" || name == "trycast" ||
		(name == "parse" || name == "try_parse") && p.dialect.ConvertTypeFirst:
		end := p.open()
		value = p.expr()
		if p.dialect.NamedExpressions && p.is("as") && isAny(p.peek(2), ",", "as") {
			p.aliased = append(p.aliased, Item{Expr: value, Alias: p.alias()})
		}
		if !p.dialect.NamedExpressions || !p.take(",") {
			p.want("as")
			p.dataType()
		}
		p.close(end)
	case name == "columns" && p.dialect.ColumnsFunction:
		return p.columnsStar(first)
	case name == "identity" && p.dialect.ConvertTypeFirst, name == "match" && p.dialect.BareHints: // of a graph's tables
		p.skip()
		return p.node(Constant, first)
	case (name == "convert" || name == "try_convert") && p.dialect.ConvertTypeFirst:
		end := p.open()
		p.dataType()
		p.want(",")
		value = p.expr()
		p.close(end)
	case name == "convert" && p.dialect.ConvertTypeLast, name == "xmlroot":
		end := p.open()
		value = p.expr()
		p.close(end)
	default:
		return nil
	}
	e := p.wrap(Operator, first, value)
	e.Text = "cast"
	return e
}

// arguments: "(" [DISTINCT] argument {separator argument} ")". SQL's own functions have words among their arguments.
func (p *grammar) arguments(e *Expr, name string) {
	end := p.open()
	if p.is("distinct") || (p.is("all") || p.is("unique")) && p.ahead(1).kind != markToken {
		p.at++
	}
	switch {
	case name == "extract" && (p.peek(1) == "from" || p.peek(1) == "(" && p.after(1).text == "from"):
		p.at++
		p.skipBrackets()
		p.at++
	case p.dialect.MiningFunctions && isMiningFunction(name):
		p.miningArguments(e, end)
		return
	case name == "trim":
		if !isAny(p.peek(1), ")", ",", ".") {
			p.takeAny("both", "leading", "trailing")
		}
		p.take("from")
	case name == "xmlelement" || name == "xmlpi":
		if p.isName(1) && p.take("name") || p.isName(0) && isAny(p.peek(1), ",", ")") {
			p.label()
			p.take(",")
		}
		p.take("evalname")
	case name == "xmlparse" || name == "xmlserialize":
		p.takeAny("document", "content")
	case p.is("on"): // a partitioned table function: f(ON t PARTITION BY k arg1(x))
		first := p.at
		p.at++
		e.Args = p.exprLists.Append(nil, p.orderedTable(p.starOver(p.tablePrimary(), first), first))
		p.close(end)
		return
	}
	if p.takePair("order", "by") {
		p.extra(e).OrderBy = p.sortKeys()
	}
	word := p.wordPlace(name)
	for place := 0; !p.is(")"); place++ {
		if place == word && p.skipsWord(name) {
			if !p.take(",") {
				break
			}
			continue
		}
		if name == "json_object" || name == "json_objectagg" {
			_ = !isAny(p.peek(1), ",", ":", "value") && p.take("key")
		}
		if p.endsArguments() {
			break
		}
		first := p.at
		arg := p.argument()
		switch {
		case name == "struct" && (p.is("as") || p.isName(0) && p.tok().role&clause == 0):
			arg = p.nameArgument(p.alias(), arg, first)
		case name == "descriptor" && p.isName(0) && p.tok().role&clause == 0:
			p.dataType()
		}
		e.Args = p.exprLists.Append(e.Args, arg)
		if p.is(")") || !p.argumentSeparator(e) {
			break
		}
	}
	if p.endsArguments() {
		p.functionOptions(e, end)
	}
	p.want(")")
}

// functionOptions passes the clauses of SQL/JSON and their like, of which only a DEFAULT holds a value.
func (p *grammar) functionOptions(e *Expr, end int) {
	for p.at < end {
		if p.peek(-1) != "plan" && p.take("default") {
			e.Args = p.operand(e.Args, p.expr())
		} else {
			p.skip()
		}
	}
}

func (p *grammar) argument() *Expr {
	first := p.at
	if next := p.peek(1); (next == "=>" || next == ":=") && p.isName(0) {
		name := p.identifier()
		p.at++
		return p.nameArgument(name, p.argumentValue(), first)
	}
	return p.argumentValue()
}

func (p *grammar) argumentValue() *Expr {
	first := p.at
	switch {
	case p.dialect.ModelArguments && isAny(p.peek(0), "model", "connection") && p.isName(1) && p.ahead(1).role&(clause|infix) == 0:
		word := p.next().text // neither holds rows
		name := p.tableName()
		e := p.node(Constant, first)
		e.Text, e.Name = word, name
		return e
	case p.is("function") && p.peek(1) == "(" && p.after(1).text == "as": // an unnamed function
		p.at++
		p.skip()
		p.at++
		return p.wrap(Operator, first, p.expr())
	case p.is("select"): // Snowflake needs no parentheses
		q := p.query()
		e := p.node(Subquery, first)
		e.Query = q
		return e
	case p.is("default") && p.isString(1): // XMLNAMESPACES(DEFAULT 'uri')
		p.at++
	case p.is("*") && p.peek(1) == "columns": // DuckDB spreads them over the arguments
		p.at++
		return p.wrap(Row, first, p.expr())
	}
	return p.namedExpr()
}

// argumentSeparator reads what follows an argument, and reports whether another comes.
func (p *grammar) argumentSeparator(e *Expr) bool {
	for {
		switch {
		case p.take(",") || p.takeAny(":", "from", "for", "placing", "separator", "value", "passing"):
			_ = p.takePair("by", "ref") || p.takePair("by", "value")
			return true
		case p.takePair("as", "evalname"), p.takePair("having", "max"), p.takePair("having", "min"):
			p.extra(e).OrderBy = append(p.extra(e).OrderBy, p.expr())
		case p.take("as"):
			p.dataType()
		case p.takePair("order", "by"):
			p.extra(e).OrderBy = p.sortKeys()
		case p.takePair("ignore", "nulls"), p.takePair("respect", "nulls"), p.takePair("format", "json"), p.takeAny("asc", "desc"):
		case p.takePair("no", "indent"), p.take("indent"), p.takePair("by", "ref"), p.takePair("by", "value"):
		case p.take("limit"):
			p.exprList()
		case isAny(p.peek(0), "to", "using", "preserve", "strip") && p.isName(1):
			p.at += 2
			p.takePair("with", "error")
		default:
			return false
		}
	}
}

// endsArguments reports whether only options of the function are left.
func (p *grammar) endsArguments() bool {
	switch p.peek(0) {
	case "returning", "returns", "columns", "with", "without", "absent", "keep", "omit", "encoding", "in", "on", "copartition":
		return p.isName(1) && p.ahead(1).role&infix == 0 && !isAny(p.peek(1), "as", "order", "from", "ignore") ||
			p.peek(1) == "(" && p.peek(-1) != "(" && p.peek(-1) != ","
	case "plan":
		return p.peek(-1) == ")"
	case "null", "error", "empty", "true", "false", "unknown":
		return p.peek(1) == "on" || p.is("empty") && isAny(p.peek(1), "array", "object")
	case "default":
		return p.peek(-1) != "(" && p.peek(-1) != "," && p.peek(1) != "," && p.peek(1) != ")"
	}
	return false
}

// afterCall reads one clause that follows a call, if there is one.
func (p *grammar) afterCall(e *Expr) bool {
	switch {
	case p.is("over") && !p.nextEndsItem():
		p.at++
		p.extra(e).Over = p.window()
	case p.takePair("filter", "("):
		p.take("where")
		p.extra(e).Filter = p.expr()
		p.want(")")
	case p.takeAll("within", "group", "("):
		p.want("order")
		p.want("by")
		p.extra(e).Within = p.sortKeys()
		p.want(")")
	case p.take("export_state"):
	case p.takeAll("keep", "(", "dense_rank"):
		p.takeAny("first", "last")
		p.takePair("order", "by")
		p.extra(e).Within = p.sortKeys()
		p.want(")")
	case p.is("against") && p.peek(1) == "(":
		p.at++
		end := p.open()
		e.Args = p.operand(e.Args, p.expr())
		p.close(end)
	case p.is("from") && isAny(p.peek(1), "first", "last") && isAny(p.peek(2), "over", "ignore", "respect"):
		p.at += 2
	default:
		return p.takePair("ignore", "nulls") || p.takePair("respect", "nulls")
	}
	return true
}

// window: name | "(" [name] [PARTITION BY ...] [ORDER BY ...] [frame] ")".
func (p *grammar) window() *Window {
	w := p.overs.New()
	if !p.is("(") {
		w.Base = p.identifier()
		return w
	}
	end := p.open()
	if p.isName(0) && p.peek(1) != "by" && p.peek(1) != "when" && !isFrame(p.peek(0)) {
		w.Base = p.identifier()
	}
	for p.peek(1) == "by" && p.takeAny("partition", "order", "distribute", "sort", "cluster") {
		p.at++
		w.Keys = p.concat(w.Keys, p.sortKeys())
	}
	if p.takePair("reset", "when") {
		w.Keys = append(w.Keys, p.expr())
	}
	if isFrame(p.peek(0)) {
		for p.at < end {
			if p.is("(") && p.startsQuery(0) {
				w.Keys = append(w.Keys, p.parenthesised())
			} else {
				p.next()
			}
		}
	}
	p.want(")")
	return w
}

func isFrame(word string) bool { return isAny(word, "rows", "range", "groups", "measures") }

func (p *grammar) sortKeys() (keys []*Expr) {
	for ok := true; ok; ok = p.takeComma() {
		keys = p.exprLists.Append(keys, p.sortKey())
	}
	return keys
}

// isSortedRow reports whether Hive's (a DESC, b) is next.
func (p *grammar) isSortedRow() bool {
	if p.startsQuery(0) {
		return false
	}
	for i := max(p.at+1, int(p.ahead(1).partner)) + 1; i < int(p.tok().partner); i = max(i, int(p.tokens[i].partner)) + 1 {
		if isAny(p.tokens[i].text, "asc", "desc") && p.tokens[i-1].kind != operatorToken && isAny(p.tokens[i+1].text, ",", ")", "nulls") {
			return p.after(0).kind != operatorToken
		}
	}
	return false
}

// sortKey: expr [ASC | DESC | USING op] [NULLS FIRST | LAST].
func (p *grammar) sortKey() *Expr {
	var e *Expr
	if p.is("(") && p.isSortedRow() {
		first := p.at
		p.at++
		p.enter()
		keys := p.sortKeys()
		p.depth--
		p.want(")")
		e = p.node(Row, first)
		e.Args = keys
	} else {
		e = p.namedExpr()
	}
	if p.is(",") {
		return e
	}
	if !p.take("desc") && !p.take("asc") && p.is("using") && p.ahead(1).kind == operatorToken {
		for p.at++; p.tok().kind == operatorToken; {
			p.at++
		}
	}
	_ = p.takePair("nulls", "first") || p.takePair("nulls", "last")
	if p.dialect.NamedExpressions {
		p.fill()
	}
	return e
}

// fill passes ClickHouse's WITH FILL and INTERPOLATE, which make up rows between those of a sort key.
func (p *grammar) fill() {
	if p.take("collate") {
		p.stringValue()
	}
	if p.takePair("with", "fill") {
		for p.takeAny("from", "to", "step", "staleness") {
			p.expr()
		}
	}
	if p.take("interpolate") {
		p.skipBrackets()
	}
}
