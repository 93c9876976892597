package sql

import (
	"slices"
	"strconv"
	"strings"
)

// A mark is a ? or :name in dynamic SQL.
type mark struct {
	offset int
	name   string
}

// variable reads an operand that can only be a program's variable, or gives nil.
func (p *grammar) variable() *Expr {
	first, t := p.at, p.tok()
	var name Name
	var subscripts []*Expr
	switch {
	case t.text == ":" && p.touches(1) && (p.isName(1) || p.ahead(1).kind == numberToken):
		p.at++
		if name = (Name{p.label()}); p.dynamic && p.language.BindsByPosition && !p.is(".") {
			name[0] = p.position(t, name[0])
		}
	case t.text == "?" && p.dynamic && !p.dialect.SymbolOperators:
		p.at++
		name = Name{p.position(t, "")}
	case p.dynamic && (t.kind == stringToken || t.role == variables && p.wantsValue()):
		return p.spliced()
	case p.dynamic && t.isVariable() && t.role == variables && p.peek(1) != "." && p.peek(1) != "(": // it may be any expression
		p.loose = append(p.loose, t.text)
		return nil
	case t.kind != wordToken:
		return nil
	case t.text[0] == '$' && t.role != variables && len(t.text) > 1:
		if numbered := isDigit(t.text[1]); numbered && p.language.ExecuteIsText {
			name = Name{t.text}
		} else if !numbered && p.language.DollarVariables {
			name = Name{t.text[1:]}
		} else {
			return nil
		}
		p.at++
	case !p.language.Packages:
		return nil
	case p.isRemoteCall():
		name = p.tableName()
		return p.call(slices.DeleteFunc(name[1:], func(part string) bool { return part == "" }), first)
	case p.peek(1) == "%" && p.isName(2): // an attribute of a cursor
		p.at += 3
		p.skipBrackets()
		return p.node(Constant, first)
	case p.peek(1) == "(" && p.after(1).text == "." && p.tokens[p.ahead(1).partner+3].text != "(" && !p.startsQuery(1):
		name = Name{p.identifier()}
		p.at++
		subscripts = p.exprList()
		p.want(")")
	default:
		return nil
	}
	for p.is(".") && p.isName(1) {
		p.at++
		name = append(name, p.identifier())
	}
	if p.is("(") && p.language.Packages { // an element, or a method
		subscripts = append(subscripts, p.parenthesised())
	}
	e := p.node(Variable, first)
	e.Name, e.Args = name, subscripts
	return e
}

// wantsValue reports whether what a program joins in here is most likely a constant, and no column.
func (p *grammar) wantsValue() bool {
	if p.at == 0 {
		return false
	}
	if p.ahead(-1).kind == operatorToken || isAny(p.peek(-1), "between", "limit", "top") || p.at > 1 && p.peek(-1) == "(" && p.peek(-2) == "in" {
		return true
	}
	for i := p.at - 1; i >= max(p.first, p.at-maxDepth) && p.tokens[i].text != "select"; i-- {
		if p.tokens[i].text == "values" {
			return true
		}
	}
	return false
}

// isRemoteCall reports whether f@link(...) is next.
func (p *grammar) isRemoteCall() bool {
	n := 1
	for p.peek(n) == "." && p.isName(n+1) {
		n += 2
	}
	return p.ahead(n).kind == variableToken && p.touches(n) && p.peek(n+1) == "("
}

// position gives the name of the value that a mark takes: $1 for the first. In a block, marks of one name share a value.
func (p *grammar) position(t *token, name string) string {
	own := mark{offset: int(p.base + t.start), name: name}
	at := len(p.marks) - 1
	if at < 0 || p.marks[at] != own { // the parser may come by twice
		at = slices.IndexFunc(p.marks, func(m mark) bool { return m == own || p.blocks > 0 && name != "" && m.name == name })
	}
	if at < 0 {
		at, p.marks = len(p.marks), append(p.marks, own)
	}
	return "$" + strconv.Itoa(at+1)
}

// spliced reads a constant into which a program has joined values, each of which stands there as ${name}; or gives nil.
func (p *grammar) spliced() *Expr {
	first, text := p.at, p.raw(p.tok())
	if !strings.Contains(text, "${") || p.peek(1) == "." || p.peek(1) == "(" {
		return nil
	}
	p.at++
	e := p.node(Operator, first)
	for _, rest := range strings.Split(text, "${")[1:] {
		if name, _, closed := strings.Cut(rest, "}"); closed && name != "" {
			value := p.node(Variable, first)
			value.Name = strings.Split(name, ".")
			e.Args = append(e.Args, value)
		}
	}
	return e
}

// variableStatement: MaxCompute's @name := query | expr, and @name type.
func (p *grammar) variableStatement() Statement {
	first := p.at
	name := p.label()
	span := p.since(first)
	c := &CreateTable{Span: span, Name: Name{name}, View: true, Temporary: true}
	if p.peek(1) == "(" && p.take("table") {
		p.tableElements(c)
	} else if p.isName(0) {
		p.dataType()
	}
	switch c.HasQuery = p.take(":="); {
	case c.HasQuery:
	case !p.dialect.TableVariables:
		p.at = first
		return p.opaque("run script")
	case c.Columns != nil:
		return c
	default:
		return &Other{Verb: "declare"}
	}
	switch p.takePair("cache", "on"); {
	case p.startsQuery(0):
		c.Query = p.query()
	case p.tok().kind == variableToken && p.ahead(1).kind == endToken:
		c.Query = p.wholeTable()
	default:
		return &Assign{Sets: []Assigned{{Places: []Place{{Name: c.Name}}, From: Rows{Value: p.expr()}}}}
	}
	return c
}
