package sql

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func (p *grammar) node(kind ExprKind, first int) *Expr {
	e := p.exprs.New()
	e.Kind, e.Span = kind, p.since(first)
	return e
}

func (p *grammar) wrap(kind ExprKind, first int, arg *Expr) *Expr {
	e := p.node(kind, first)
	e.Args = p.operand(nil, arg)
	return e
}

// operand adds an expression to a list, unless there is nothing in it to trace.
func (p *grammar) operand(list []*Expr, e *Expr) []*Expr {
	if isConstant(e) {
		return list
	}
	return p.exprLists.Append(list, e)
}

func isConstant(e *Expr) bool {
	return e == nil || e.Kind == Integer || e.Kind == String || e.Kind == Constant && !strings.HasPrefix(e.Text, "@") ||
		e.Kind == Operator && len(e.Args) == 0
}

// expr: unary {infix unary}. Lineage does not depend on precedence, so all operands go into one node.
func (p *grammar) expr() *Expr {
	first := p.at
	e := p.plainColumn()
	if e != nil && p.tok().trait&endsExpr != 0 {
		return e
	}
	if p.enter(); e == nil {
		e = p.anyUnary()
	}
	if t := p.tok(); t.kind == operatorToken || t.role&infix != 0 || t.text == ":=" {
		operands, after := p.operand(nil, e), p.at
		for more := true; more; {
			operands = p.plainInfixes(operands)
			if more = p.tok().trait&endsExpr == 0; more {
				operands, more = p.infix(operands)
			}
		}
		if p.at > after {
			e = p.node(Operator, first)
			e.Args = operands
		}
	}
	p.depth--
	return e
}

func (p *grammar) concat(list, more []*Expr) []*Expr {
	if list == nil {
		return more
	}
	for _, e := range more {
		list = p.exprLists.Append(list, e)
	}
	return list
}

func (p *grammar) exprList() (list []*Expr) {
	for ok := true; ok; ok = p.take(",") {
		list = p.exprLists.Append(list, p.expr())
	}
	return list
}

// infix reads an operator and its right side, if one is next.
func (p *grammar) infix(operands []*Expr) (_ []*Expr, found bool) {
	t := p.tok()
	switch {
	case t.kind == operatorToken || t.text == ":=":
		if t.text == "=>" || t.text == "|" && p.peek(1) == ">" {
			return operands, false
		}
		if t.text == "?" && p.dialect.Ternary {
			return p.ternary(operands), true
		}
		// The characters of one operator touch; a sign, a ? or a star after them starts the operand.
		for p.at++; p.tok().kind == operatorToken && p.touches(0) && p.ahead(1).kind != endToken; p.at++ {
			if p.is("?") && p.peek(-1) != "@" { // but for PostgreSQL's @?
				break
			}
		}
		switch {
		case t.text == "!" && (p.tok().role&infix != 0 || p.endsItem()): // Spark's a ! IN (...), and a factorial
			return operands, true
		case t.text == "%" && p.endsItem(): // LIMIT 10%
			return operands, true
		case p.is("=") && isAny(t.text, "<", ">", "!", "^"), p.is(">") && t.text == "<": // with a space inside
			p.at++
		case p.is("<") && t.text == "!" && p.dialect.SymbolOperators:
			p.at++
		}
	case t.role&infix == 0:
		return operands, false
	case t.text == "and" || t.text == "or":
		p.at++
	default:
		return p.wordOperator(operands)
	}
	return p.operand(operands, p.unary()), true
}

func (p *grammar) wordOperator(operands []*Expr) (_ []*Expr, found bool) {
	switch word := p.peek(0); {
	case word == "is" && p.isString(-1) && p.peek(-2) == "key": // JSON_OBJECT(KEY 'k' IS v)
		p.at++
	case word == "is":
		p.at++
		p.takeAny("not", "!")
		if !p.takePair("distinct", "from") {
			p.predicateName()
			return operands, true
		}
	case word == "isnull" || word == "notnull":
		found = p.dialect.PostfixIsNull && p.takeAny(word)
		return operands, found
	case isTimeUnit(word): // Hive's (n) DAY; after anything else it is an alias
		found = p.dialect.PostfixAttributes && (p.peek(1) == "to" || p.peek(1) == "(") && p.intervalUnit() ||
			p.peek(-1) == ")" && (p.peek(1) == "to" || p.peek(1) == "(" && p.ahead(2).kind == numberToken || p.ahead(1).kind == operatorToken) && p.intervalUnit()
		return operands, found
	case word == "not":
		found = (p.ahead(1).role&infix != 0 || p.peek(1) == "=") && p.take("not")
		return operands, found || p.takePair("not", "null")
	case p.nextEndsItem(): // an alias
		return operands, false
	case word == "in" && p.peek(1) == "(" && p.peek(2) == ")":
		p.at += 3
		return operands, true
	case word == "in" && p.peek(1) != "(" && (p.peek(2) == "mode" || p.peek(1) == "natural"):
		return operands, false
	case word == "in" && p.peek(1) == "partition":
		return operands, false
	case word == "in" && p.dialect.TablesAfterIn && p.isTableAfterIn():
		p.at++
		first := p.at
		table := p.wholeTable()
		rows := p.node(Subquery, first)
		rows.Query = table
		return p.exprLists.Append(operands, rows), true
	case word == "global":
		found = (p.peek(1) == "in" || p.peek(1) == "not") && p.take("global")
		return operands, found
	case word == "match" || word == "glob" || word == "contains":
		if !p.isString(1) && (word != "contains" || !p.dialect.PostfixAttributes) {
			return operands, false
		}
		p.at++
	case word == "collate":
		p.at++
		p.label()
		for p.take(".") {
			p.label()
		}
		return operands, true
	case word == "at":
		if p.takePair("at", "local") {
			return operands, true
		}
		if !p.takeAll("at", "time", "zone") && (!p.dialect.PostfixAttributes || !p.take("at")) {
			return operands, false
		}
	case word == "operator":
		p.at++
		p.skipBrackets()
	case word == "multiset":
		if !isAny(p.peek(1), "union", "intersect", "except") {
			return operands, false
		}
		p.at += 2
		p.takeAny("all", "distinct")
	case word == "similar" || word == "member" || word == "submultiset" || word == "sounds":
		p.at++
		p.takeAny("to", "of", "like")
	default:
		p.at++
		if word == "between" {
			p.takeAny("symmetric", "asymmetric")
		}
	}
	return p.operand(operands, p.unary()), true
}

// predicateName: what follows IS [NOT].
func (p *grammar) predicateName() {
	p.takeAny("a", "nfc", "nfd", "nfkc", "nfkd")
	switch {
	case p.take("json"):
		p.takeAny("value", "object", "array", "scalar")
		_ = p.takeAll("with", "unique", "keys") || p.takeAll("without", "unique", "keys") || p.takePair("with", "unique")
	case p.take("of"):
		p.skipBrackets()
	case !p.takeAny("null", "true", "false", "unknown", "normalized", "document", "empty", "set", "nan", "infinite",
		"present", "dangling", "until_changed", "until_closed"):
		p.fail("NULL, TRUE, FALSE or DISTINCT FROM")
	}
}

// unary: {sign | NOT} primary {postfix}.
func (p *grammar) unary() *Expr {
	if e := p.plainColumn(); e != nil {
		return e
	}
	return p.anyUnary()
}

func (p *grammar) anyUnary() *Expr {
	first, signed := p.at, false
	e := p.plainOperand()
	if e == nil {
		for p.isPrefix() {
			p.at++
		}
		signed = p.at > first
		e = p.primary()
	}
	if t := p.tok(); t.kind != wordToken && t.text != "," && t.text != ")" {
		e = p.postfixes(e, first)
	}
	if signed {
		return p.wrap(Operator, first, e)
	}
	return e
}

func (t *token) isPlainWord() bool { return t.kind == wordToken && t.role == 0 && t.text[0] > '9' }

func (p *grammar) isPrefix() bool {
	t := p.tok()
	if t.kind == operatorToken {
		return isAny(t.text, "+", "-", "~", "!") ||
			p.dialect.SymbolOperators && (isAny(t.text, "@", "|", "/", "#") || t.text == "?" && p.touches(1) && isAny(p.peek(1), "-", "|"))
	}
	if t.role&special == 0 {
		return false
	}
	switch t.text {
	case "not":
		return true
	case "binary", "prior", "connect_by_root", "variadic", "running", "final":
		next := p.ahead(1)
		return next.kind != endToken && next.kind != markToken && next.kind != operatorToken && next.role&(clause|infix) == 0 &&
			(t.text != "running" && t.text != "final" || p.peek(2) == "(") && (t.text != "binary" || p.dialect.BinaryOperator)
	}
	return false
}

func (p *grammar) primary() *Expr {
	if p.binds {
		if e := p.variable(); e != nil {
			return e
		}
	}
	first, t := p.at, p.tok()
	switch t.kind {
	case wordToken:
		if t.role&(special|reserved) != 0 && p.peek(1) != "." {
			if e := p.keywordExpr(); e != nil {
				return e
			}
		}
		return p.named()
	case quotedToken:
		return p.named()
	case numberToken:
		p.at++
		if p.dialect.BareIntervals && p.tok().kind == wordToken && !p.nextEndsItem() || strings.HasSuffix(p.peek(0), "s") {
			if p.intervalUnit() { // 30 days
				return p.node(Constant, first)
			}
		}
		e := p.node(Integer, first)
		e.Text = p.raw(t)
		return e
	case stringToken:
		value := p.stringValue()
		if p.take("uescape") {
			p.stringValue()
		} else if p.touches(0) {
			p.takeAny("xc", "xb", "xi", "xcv", "xcf") // Teradata's hexadecimal constants
		}
		if p.dialect.StringIntervals && isTimeUnit(p.peek(0)) && (isAny(p.peek(1), "to", ")", "and", "or") || strings.HasSuffix(p.peek(0), "s") ||
			p.ahead(1).kind == operatorToken) {
			p.intervalUnit()
		}
		e := p.node(String, first)
		e.Text = value
		return e
	case variableToken:
		name := p.label()
		for p.is(".") && p.isName(1) && strings.HasPrefix(name, "@@") {
			p.at += 2
		}
		e := p.node(Constant, first)
		e.Text = name
		return e
	default:
		return p.marked()
	}
}

// marked: an expression that starts with a mark.
func (p *grammar) marked() *Expr {
	first := p.at
	switch p.peek(0) {
	case "(":
		return p.parenthesised()
	case "*":
		p.at++
		return p.star(nil, first)
	case "?":
		if p.at++; p.tok().kind == numberToken && p.touches(0) {
			p.at++
		}
		return p.node(Constant, first)
	case ":":
		p.at++
		p.label()
		return p.node(Constant, first)
	case "::": // MaxCompute's ::f(x) is the built-in f
		if p.dialect.FunctionPrefixes {
			p.at++
			return p.named()
		}
	case "[":
		return p.list(first)
	case "%": // a driver's %s and %(name)s
		if p.touches(1) && (isAny(p.peek(1), "s", "d") || p.peek(1) == "(" && p.after(1).text == "s") {
			p.at++
			p.skipBrackets()
			p.at++
			return p.node(Constant, first)
		}
	case "#": // DuckDB's #1
		if p.ahead(1).kind == numberToken {
			p.at += 2
			return p.node(Constant, first)
		}
	case "{":
		if p.dialect.TypedParameters && p.isName(1) && p.peek(2) == ":" {
			p.skip()
			return p.node(Constant, first)
		}
		if p.isName(1) && p.peek(2) != ":" && p.peek(2) != "." { // ODBC's {d '...'} and {fn ...}
			p.at += 2
			e := p.expr()
			p.want("}")
			return p.wrap(Operator, first, e)
		}
		return p.structLiteral(first)
	}
	p.fail("an expression")
	return nil
}

// parenthesised: "(" query ")", "(" expr {"," expr} ")", or a lambda's parameters.
func (p *grammar) parenthesised() *Expr {
	first := p.at
	if p.startsQuery(0) {
		return p.subquery(Subquery, first)
	}
	if p.after(0).text == "->" && p.hasLambdas() && (p.peek(1) == ")" || p.isName(1) && isAny(p.peek(2), ",", ")")) {
		return p.lambda(p.identifiers(), first)
	}
	p.at++
	if p.take(")") {
		return p.node(Row, first)
	}
	e := p.namedExpr()
	if p.is(",") || p.dialect.AliasedRows && (p.is("as") || p.isName(0) && p.tok().role == 0 && isAny(p.peek(1), ",", ")") && isConstant(e)) {
		list := p.exprLists.Append(nil, e)
		for p.alias(); p.take(",") && (!p.is(")") || !p.dialect.TrailingCommas); p.alias() {
			list = p.exprLists.Append(list, p.namedExpr())
		}
		p.want(")")
		e = p.node(Row, first)
		e.Args = list
		return e
	}
	p.want(")")
	if e.Kind != Column && e.Kind != Star {
		e.Span = p.since(first)
	}
	return e
}

func (p *grammar) subquery(kind ExprKind, first int) *Expr {
	p.want("(")
	q := p.query()
	p.want(")")
	e := p.node(kind, first)
	e.Query = q
	return e
}

// hasLambdas reports whether -> makes a function, and does not look into JSON.
func (p *grammar) hasLambdas() bool { return p.dialect.Arrow != engine.ArrowReadsJSON }

func (p *grammar) lambda(parameters []string, first int) *Expr {
	p.want("->")
	e := p.wrap(Lambda, first, p.expr())
	e.Name = parameters
	return e
}

// named: a column, a star, a call, or a constant of a named type.
func (p *grammar) named() *Expr {
	first, t := p.at, p.tok()
	if t.text == "_utf" && p.peek(1) == "-" { // Hive's _UTF-8 0xE9
		p.at += 2
		p.next()
		p.next()
		return p.node(Constant, first)
	}
	if p.is("lambda") && p.dialect.ColonAliases && p.isName(1) && isAny(p.peek(2), ":", ",") {
		return p.keywordLambda()
	}
	if t.text == "u" && p.peek(1) == "&" && p.touches(1) && p.touches(2) && p.dialect.TypedStrings { // U&'\0041'
		p.at += 2
		return p.primary()
	}
	if p.isString(1) && t.kind == wordToken && (p.dialect.TypedStrings || p.touches(1) || isLiteralType(t.text)) {
		p.at++
		p.primary()
		return p.node(Constant, first)
	}
	if e := p.prefixedForm(); e != nil {
		return e
	}
	var name Name
	if t.text == "identifier" && p.peek(1) == "(" && p.dialect.IdentifierClause {
		name = p.tableName()
	} else {
		name = p.name()
	}
	if p.dialect.DatabaseLinks && p.tok().kind == variableToken && p.touches(0) { // a function in another database
		name[len(name)-1] += p.label()
		if !p.is("(") {
			e := p.node(Call, first)
			e.Name = name
			return e
		}
	}
	if t.kind == quotedToken && p.dialect.DashedNames && strings.Contains(name[0], ".") {
		name = append(ParseName(name[0]), name[1:]...)
	}
	switch next := p.tok(); {
	case next.kind == stringToken && p.dialect.TypedStrings,
		len(name) > 1 && p.dialect.JavaCode && next.text != "(" && isJavaConstant(name),
		len(name) > 1 && p.dialect.Sequences && isAny(name[len(name)-1], "nextval", "currval"):
		if p.isString(0) && p.dialect.TypedStrings {
			p.at++
		}
		return p.node(Constant, first)
	case next.kind == wordToken && p.peek(1) == "->" && p.dialect.Stages && len(name) == 1: // a parameter with its type
		p.at++
		return p.lambda(name, first)
	case next.text == "!" && p.dialect.Stages && p.isName(1) && p.peek(2) == "(": // a method of a model
		p.at++
		return p.call(p.strings.Append(name, p.identifier()), first)
	case next.kind == wordToken && p.peek(1) == "(" && t.text == "approximate":
		return p.primary()
	case next.kind != markToken && next.text != "->":
	case next.text == "(" && p.isAttributeList() && !p.dialect.Functions.Has(name[0]):
	case next.text == "::" && p.dialect.StaticMethods:
		p.at++
		p.identifier()
		if p.is("(") {
			return p.method(nil, first)
		}
		return p.node(Constant, first)
	case next.text == "(" && (p.peek(1) != "+" || p.peek(2) != ")"):
		return p.call(name, first)
	case next.text == "." && p.peek(1) == "*":
		p.at += 2
		return p.star(name, first)
	case next.text == "->" && len(name) == 1 && p.hasLambdas() && (p.dialect.Arrow == engine.ArrowMakesLambda || !p.isJSONArrow()):
		return p.lambda(name, first)
	case next.text == ":" && p.dialect.FunctionPrefixes && p.isName(1) && p.peek(2) == "(": // project:function(x)
		p.at++
		return p.call(p.strings.Append(name, p.identifier()), first)
	}
	if last := &p.tokens[p.at-1]; last.kind == quotedToken && p.dialect.RegexColumns {
		if pattern := unquote(p.raw(last), false); isColumnPattern(pattern) {
			e := p.node(Star, first)
			e.Name, e.Extra = name[:len(name)-1], &Extra{Pattern: pattern}
			return e
		}
	}
	if p.is("over") && (p.peek(1) == "(" || p.isName(1) && p.ahead(1).role&clause == 0) { // a measure of a window's pattern
		p.at++
		e := p.node(Call, first)
		e.Name, e.Extra = Name{"last"}, &Extra{Over: p.window()}
		return e
	}
	if len(name) == 1 && t.isVariable() && !p.isPositional(t) {
		e := p.node(Constant, first)
		e.Text = t.text
		return e
	}
	e := p.node(Column, first)
	e.Name = name
	return e
}

// isVariable reports whether a word is an unknown variable, and not a name that holds one.
func (t *token) isVariable() bool {
	return t.kind == wordToken && (t.role == variables || t.text[0] == '$') && isWholeVariable(t.text)
}

func isWholeVariable(word string) bool {
	return word[0] == '$' || word[0] == '#' || word[0] == '{' || isDigit(word[0])
}

func isLiteralType(word string) bool {
	return word[0] == '_' && len(word) > 3 && !isDigit(word[2]) ||
		isAny(word, "date", "time", "timestamp", "datetime", "timestamp_ltz", "timestamp_ntz", "timestamplocaltz", "json", "decimal",
			"numeric", "bignumeric", "bigdecimal", "timestamp_tz")
}

// isPositional reports whether a word is $1, where that is a column.
func (p *grammar) isPositional(t *token) bool {
	return p.dialect.PositionalColumns && t.text[0] == '$' && isDigit(byteAt(t.text, 1))
}

// endsItem reports whether the token at hand can only follow a whole expression.
func (p *grammar) endsItem() bool {
	t := p.tok()
	return t.kind == endToken || t.text == "," || t.text == ")" || t.role&reserved != 0 || t.text == "offset"
}

// namedExpr: expr, which in ClickHouse may be given a name wherever it stands.
func (p *grammar) namedExpr() *Expr {
	e := p.expr()
	if p.dialect.NamedExpressions && p.is("as") && p.isName(1) && p.ahead(1).role&reserved == 0 {
		p.aliased = append(p.aliased, Item{Expr: e, Alias: p.alias()})
	}
	return e
}

// ternary: "?" expr ":" expr, after the operands of its condition.
func (p *grammar) ternary(condition []*Expr) (operands []*Expr) {
	if len(condition) > 0 {
		test := p.node(Condition, p.at-1)
		test.Start, test.Args = condition[0].Start, condition
		operands = p.exprLists.Append(nil, test)
	}
	p.at++
	operands = p.operand(operands, p.expr())
	p.want(":")
	return p.operand(operands, p.expr())
}

// isTableAfterIn reports whether IN is followed by a name that no expression of the query has been given.
func (p *grammar) isTableAfterIn() bool {
	name := p.ahead(1)
	return p.isName(1) && name.role&(special|variables) == 0 && p.peek(2) != "(" &&
		!slices.ContainsFunc(p.aliased[max(0, len(p.aliased)-maxDepth):], func(item Item) bool { return item.Alias == name.text })
}

// keywordLambda: LAMBDA parameters ":" expr.
func (p *grammar) keywordLambda() *Expr {
	first := p.at
	var parameters []string
	for p.at++; !p.take(":"); p.take(",") {
		parameters = append(parameters, p.identifier())
	}
	e := p.wrap(Lambda, first, p.expr())
	e.Name = parameters
	return e
}
