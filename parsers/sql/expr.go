package sql

import (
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
	p.enter()
	first := p.at
	e := p.unary()
	if t := p.tok(); t.kind == operatorToken || t.role&infix != 0 || t.text == ":=" {
		operands, after := p.operand(nil, e), p.at
		for more := true; more; {
			operands, more = p.infix(operands)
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
		// The characters of one operator touch; a sign, a ? or a star after them starts the operand.
		for p.at++; p.tok().kind == operatorToken && p.touches(0) && p.ahead(1).kind != endToken; p.at++ {
			if p.is("?") && p.peek(-1) != "@" { // but for PostgreSQL's @?
				break
			}
		}
		if t.text == "!" && p.tok().role&infix != 0 { // Spark's a ! IN (...)
			return operands, true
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
	case word == "is":
		p.at++
		p.takeAny("not", "!")
		if !p.takeAll("distinct", "from") {
			p.predicateName()
			return operands, true
		}
	case word == "isnull" || word == "notnull":
		found = p.dialect.PostfixIsNull && p.takeAny(word)
		return operands, found
	case isTimeUnit(word): // Hive's (n) DAY; after anything else it is an alias
		found = p.peek(-1) == ")" && (p.peek(1) == "to" || p.ahead(1).kind == operatorToken) && p.intervalUnit()
		return operands, found
	case word == "not":
		found = p.ahead(1).role&infix != 0 && p.take("not")
		return operands, found || p.takeAll("not", "null")
	case p.nextEndsItem(): // an alias
		return operands, false
	case word == "in" && p.peek(1) == "(" && p.peek(2) == ")":
		p.at += 3
		return operands, true
	case word == "in" && p.peek(1) != "(" && (p.peek(2) == "mode" || p.peek(1) == "natural"):
		return operands, false
	case word == "collate":
		p.at++
		p.label()
		for p.take(".") {
			p.label()
		}
		return operands, true
	case word == "at":
		if p.takeAll("at", "local") {
			return operands, true
		}
		if !p.takeAll("at", "time", "zone") {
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
		_ = p.takeAll("with", "unique", "keys") || p.takeAll("without", "unique", "keys") || p.takeAll("with", "unique")
	case p.take("of"):
		p.skipBrackets()
	case !p.takeAny("null", "true", "false", "unknown", "normalized", "document", "empty", "set", "nan", "infinite"):
		p.fail("NULL, TRUE, FALSE or DISTINCT FROM")
	}
}

// unary: {sign | NOT} primary {postfix}.
func (p *grammar) unary() *Expr {
	if e := p.plainColumn(); e != nil {
		return e
	}
	first := p.at
	for p.isPrefix() {
		p.at++
	}
	signed := p.at > first
	e := p.primary()
	for p.tok().kind == markToken {
		next := p.postfix(e, first)
		if next == nil {
			break
		}
		e = next
	}
	if signed {
		return p.wrap(Operator, first, e)
	}
	return e
}

// plainColumn is the short cut for the commonest operand: c or t.c, with nothing after it that could make it more.
func (p *grammar) plainColumn() *Expr {
	t := p.tokens[p.at : p.at+4]
	if !t[0].isPlainWord() {
		return nil
	}
	parts, next := 1, &t[1]
	if next.text == "." && t[2].isPlainWord() {
		parts, next = 2, &t[3]
	}
	if next.text != "," && next.text != ")" && next.text != "=" && next.role&reserved == 0 {
		return nil
	}
	e, last := p.exprs.New(), &t[2*parts-2]
	e.Kind, e.Span, e.Name = Column, Span{t[0].start - p.base, last.end - p.base}, p.strings.Make(parts)
	e.Name[0], e.Name[parts-1] = t[0].text, last.text
	p.at += 2*parts - 1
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

// postfix: a subscript, a field, a cast or a JSON path after e; or nil.
func (p *grammar) postfix(e *Expr, first int) *Expr {
	operands := func() []*Expr {
		if e.Kind == Operator {
			return e.Args
		}
		return p.operand(nil, e)
	}
	var next *Expr
	switch {
	case p.take("["):
		args := operands()
		for !p.take("]") {
			if !p.takeAny(":", "*") {
				args = p.operand(args, p.expr())
			}
		}
		next = p.node(Operator, first)
		next.Args = args
	case p.take("::"):
		p.dataType()
		next = p.node(Operator, first)
		next.Text, next.Args = "cast", operands()
	case p.is(":") && p.peek(1) == "[" && p.dialect.ColonPaths:
		p.at++
		next = e
	case p.is(".") || p.is(":") && p.dialect.ColonPaths && p.isName(1):
		field := ""
		if p.at++; !p.take("*") {
			field = p.identifier()
		}
		if p.is("(") && p.dialect.JavaCode {
			return p.method(e, first)
		}
		if e.Kind == Column && p.peek(-3) == ")" && p.dialect.RowValues { // (t).c is t.c, whether t is a table or a column
			if e.Span = p.since(first); field == "" {
				e.Kind = Star
			} else {
				e.Name = p.strings.Append(e.Name, field)
			}
			return e
		}
		next = p.node(Field, first)
		if next.Text, next.Args = field, e.Args; e.Kind != Field && e.Kind != Operator {
			next.Args = p.operand(nil, e)
		}
	case p.takeAll("(", "+", ")"): // Oracle's outer join
		next = e
	}
	return next
}

func (p *grammar) primary() *Expr {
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
		return p.collection(first, "]")
	case "{":
		if p.isName(1) && p.peek(2) != ":" { // ODBC's {d '...'} and {fn ...}
			p.at += 2
			e := p.expr()
			p.want("}")
			return p.wrap(Operator, first, e)
		}
		return p.collection(first, "}")
	}
	p.fail("an expression")
	return nil
}

// collection: "[" expr {"," expr} "]", and the like.
func (p *grammar) collection(first int, closer string) *Expr {
	var elements []*Expr
	for p.at++; !p.take(closer); p.takeAny(",", ":") {
		elements = p.operand(elements, p.expr())
	}
	e := p.node(Operator, first)
	e.Args = elements
	return e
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
	e := p.expr()
	if p.is(",") || p.dialect.AliasedRows && (p.is("as") || p.isName(0) && p.tok().role == 0 && isAny(p.peek(1), ",", ")") && isConstant(e)) {
		list := p.exprLists.Append(nil, e)
		for p.alias(); p.take(","); p.alias() {
			list = p.exprLists.Append(list, p.expr())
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
	switch next := p.tok(); {
	case next.kind == stringToken && p.dialect.TypedStrings,
		len(name) > 1 && p.dialect.JavaCode && next.text != "(" && isJavaConstant(name),
		len(name) > 1 && p.dialect.Sequences && isAny(name[len(name)-1], "nextval", "currval"):
		if p.isString(0) && p.dialect.TypedStrings {
			p.at++
		}
		return p.node(Constant, first)
	case next.kind != markToken && next.text != "->":
	case next.text == "(" && (p.peek(1) != "+" || p.peek(2) != ")"):
		return p.call(name, first)
	case next.text == ".":
		p.at += 2
		return p.star(name, first)
	case next.text == "->" && len(name) == 1 && p.hasLambdas() && (!p.isString(1) || p.dialect.Arrow == engine.ArrowMakesLambda):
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
	if len(name) == 1 && t.isVariable() {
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
		isAny(word, "date", "time", "timestamp", "datetime", "timestamp_ltz", "timestamp_ntz", "timestamplocaltz", "json", "decimal")
}

// isColumnPattern tells a regex from a name that only has odd characters, such as count(*).
func isColumnPattern(name string) bool {
	if strings.Contains(name, "?+") || strings.Contains(name, ".+") || strings.Contains(name, ".*") || strings.HasSuffix(name, "..") {
		return true
	}
	return strings.Contains(name, "|") && !strings.ContainsAny(name, " ") && !strings.Contains(name, "||")
}

// star: what may follow a star.
func (p *grammar) star(qualifier Name, first int) *Expr {
	var extra *Extra
	if isAny(p.peek(0), "except", "exclude") && p.peek(1) == "(" && !p.startsQuery(1) {
		extra = &Extra{}
		for p.at += 2; !p.take(")"); p.take(",") {
			extra.Except = append(extra.Except, p.name())
		}
	}
	if p.takeAll("replace", "(") {
		if extra == nil {
			extra = &Extra{}
		}
		extra.Replace = p.itemList()
		p.want(")")
	}
	e := p.node(Star, first)
	e.Name, e.Extra = qualifier, extra
	return e
}
