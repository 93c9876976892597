package sql

import "slices"

// Literals of arrays and structs are read as the calls that would build them.

func (p *grammar) builder(name string, first int, args []*Expr) *Expr {
	if !slices.ContainsFunc(args, func(e *Expr) bool { return !isConstant(e) }) {
		return p.node(Operator, first)
	}
	e := p.node(Call, first)
	e.Name, e.Args = p.strings.Append(nil, name), args
	return e
}

// nameArgument gives the node for name => value.
func (p *grammar) nameArgument(name string, value *Expr, first int) *Expr {
	e := p.node(Operator, first)
	e.Text, e.Name, e.Args = "name", p.strings.Append(nil, name), p.exprLists.Append(nil, value)
	return e
}

// collection: "[" expr {"," expr} "]", and the like, whose elements are not told apart.
func (p *grammar) collection(first int, closer string) *Expr {
	var elements []*Expr
	for p.at++; !p.take(closer); p.takeAny(",", ":") {
		elements = p.operand(elements, p.expr())
	}
	e := p.node(Operator, first)
	e.Args = elements
	return e
}

// list: "[" expr {"," expr} "]", or DuckDB's "[" expr FOR names IN expr [IF expr] "]".
func (p *grammar) list(first int) *Expr {
	var elements []*Expr
	for p.at++; !p.take("]"); p.takeAny(",", ":") {
		e := p.namedExpr()
		if p.is("for") {
			e = p.comprehension(e, first)
		}
		elements = p.operand(elements, e)
	}
	return p.builder("array", first, elements)
}

func (p *grammar) comprehension(value *Expr, first int) *Expr {
	body := p.wrap(Lambda, first, value)
	for p.at++; !p.take("in"); p.take(",") {
		body.Name = append(body.Name, p.identifier())
	}
	list := p.expr()
	if start := p.at; p.take("if") {
		body.Args = append(body.Args, p.wrap(Condition, start, p.expr()))
	}
	e := p.wrap(Operator, first, list)
	e.Args = append(e.Args, body)
	return e
}

// structLiteral: "{" key ":" expr {"," ...} "}", or Snowflake's "{" star "}".
func (p *grammar) structLiteral(first int) *Expr {
	var members []*Expr
	keyed := true
	for p.at++; !p.take("}"); p.take(",") {
		start := p.at
		if p.peek(1) == ":" && (p.isString(0) || p.isName(0) && p.dialect.ColonAliases) {
			name := p.label()
			p.at++
			members = append(members, p.nameArgument(name, p.expr(), start))
			continue
		}
		keyed = false
		if members = append(members, p.expr()); p.take(":") {
			members = append(members, p.expr())
		}
	}
	if keyed || len(members) == 1 && members[0].Kind == Star {
		return p.builder("struct", first, members)
	}
	e := p.node(Operator, first)
	e.Args = members
	return e
}

// fieldNames gives the names in the first STRUCT<a INT, b INT> among some tokens. A field without one has "".
func fieldNames(tokens []token) (names []string) {
	start := slices.IndexFunc(tokens, func(t token) bool { return t.text == "struct" })
	for i, depth := start+1, 0; start >= 0 && i < len(tokens)-2; i++ {
		switch tokens[i].text {
		case "<", "(":
			depth++
		case ">", ")":
			depth--
		}
		if depth == 0 {
			break
		}
		if depth == 1 && (i == start+1 || tokens[i].text == ",") {
			if names = append(names, ""); tokens[i+2].kind == wordToken || tokens[i+2].text == ":" {
				names[len(names)-1] = tokens[i+1].text
			}
		}
	}
	return names
}

// nameFields gives the values of a row or struct the names that its type has for them.
func (p *grammar) nameFields(e *Expr, names []string) {
	if len(e.Args) != len(names) || e.Kind != Row && (e.Kind != Call || e.Name[0] != "struct") {
		return
	}
	e.Kind, e.Name = Call, Name{"struct"}
	for i, arg := range e.Args {
		if names[i] != "" {
			e.Args[i] = &Expr{Kind: Operator, Span: arg.Span, Text: "name", Name: Name{names[i]}, Args: []*Expr{arg}}
		}
	}
}

// constructor: ARRAY[...], ARRAY<type>[...], STRUCT<fields>(...), MAP{...}; or nil.
func (p *grammar) constructor() *Expr {
	first := p.at
	word := p.next().text
	var names []string
	typed := p.is("<") && (p.touches(0) || !p.dialect.ArrayIsAName) && p.isName(1) && (isAny(p.peek(2), ">", "<", ",", "(") || word == "struct")
	if typed {
		p.angles()
		names = fieldNames(p.tokens[first : p.at+1])
	}
	switch {
	case p.is("[") && !p.dialect.ArrayIsAName:
		e := p.list(first)
		for _, element := range e.Args {
			p.nameFields(element, names)
		}
		return e
	case p.is("{"):
		return p.collection(first, "}")
	case typed && p.is("("):
		e := p.call(Name{word}, first)
		p.nameFields(e, names)
		return e
	}
	p.at = first
	return nil
}
