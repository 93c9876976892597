package sql

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// postfixes reads the subscripts, fields, casts and JSON paths after e.
func (p *grammar) postfixes(e *Expr, first int) *Expr {
	depth := p.depth
	for next := p.postfix(e, first); next != nil; next = p.postfix(e, first) {
		if next != e && next.Kind != Operator { // it is one level deeper in the tree, though not in the text
			p.enter()
		}
		e = next
	}
	p.depth = depth
	return e
}

// postfix reads one of them, or gives nil.
func (p *grammar) postfix(e *Expr, first int) *Expr {
	switch t := p.tok(); t.text {
	case "[":
		return p.subscript(e, first)
	case "?": // Databricks's a?::int
		if !p.takePair("?", "::") {
			return nil
		}
		return p.postfixCast(e, first)
	case "::":
		p.at++
		return p.postfixCast(e, first)
	case ":":
		if !p.dialect.ColonPaths || !p.isName(1) && p.peek(1) != "[" && p.peek(1) != "*" {
			return nil
		}
		if p.at++; p.is("[") || p.take("*") {
			return e
		}
		return p.key(e, first, p.keyName())
	case ".":
		return p.field(e, first)
	case "->", "#":
		return p.arrow(e, first)
	case "(":
		if p.takeAll("(", "+", ")") { // Oracle's outer join
			return e
		}
		if p.isAttributeList() {
			return p.attributes(e, first)
		}
	case "":
		if t.kind == numberToken && p.text[t.start] == '.' && p.touches(0) { // a place in a tuple
			p.at++
			return p.wrap(Operator, first, e)
		}
	}
	return nil
}

func (p *grammar) postfixCast(e *Expr, first int) *Expr {
	p.dataType()
	cast := p.wrap(Operator, first, e)
	if cast.Text = "cast"; e.Kind == Operator {
		cast.Args = e.Args
		if e.Text != "cast" {
			cast.Text = ""
		}
	}
	return cast
}

// subscript: "[" index "]", or a slice.
func (p *grammar) subscript(e *Expr, first int) *Expr {
	if p.inModel {
		p.skip()
		return e
	}
	p.at++
	if p.isString(0) && p.peek(1) == "]" {
		key := p.stringValue()
		p.at++
		return p.key(e, first, key)
	}
	args := p.exprLists.Append(nil, e)
	if p.peek(1) == "(" {
		p.takeAny("offset", "ordinal", "safe_offset", "safe_ordinal")
	}
	for !p.take("]") {
		if !p.takeAny(":", "::", "*", ",") && !p.takePair("-", ":") {
			args = p.operand(args, p.bound())
		}
	}
	element := p.node(Element, first)
	element.Args = args
	return element
}

// bound reads one end of a slice, where a colon starts no path.
func (p *grammar) bound() *Expr {
	if p.tok().kind == numberToken && p.peek(1) == ":" {
		p.at++
		return nil
	}
	return p.expr()
}

func (p *grammar) key(e *Expr, first int, name string) *Expr {
	key := p.wrap(Key, first, e)
	if key.Text = name; name == "" || hasVariable(name) || len(key.Args) == 0 {
		key.Kind, key.Text = Operator, ""
	}
	return key
}

// keyName reads a name in its own letter case.
func (p *grammar) keyName() string {
	t := p.tok()
	if p.identifier(); t.kind == quotedToken {
		return unquote(p.raw(t), false)
	}
	return p.raw(t)
}

// field: "." (name | "*" | method).
func (p *grammar) field(e *Expr, first int) *Expr {
	p.at++
	if e.Kind == Key && p.isName(0) && p.peek(1) != "(" {
		return p.key(e, first, p.keyName())
	}
	if p.dialect.NamedExpressions && p.takeAny("^", ":") && p.peek(-1) == ":" { // a path of one type
		p.label()
		return e
	}
	name := ""
	if !p.take("*") {
		name = p.label()
	}
	switch {
	case p.is("(") && name != "":
		return p.method(e, first)
	case e.Kind == Column && p.peek(-3) == ")" && p.dialect.RowValues: // (t).c is t.c, whether t is a table or a column
		if e.Span = p.since(first); name == "" {
			return p.star(e.Name, first)
		}
		e.Name = p.strings.Append(e.Name, name)
		return e
	case name == "":
		p.star(nil, first) // whose EXCEPT and REPLACE the field stands for too
	}
	field := p.wrap(Field, first, e)
	field.Text = name
	return field
}

// isJSONArrow reports whether the -> at hand is followed by a key or a place.
func (p *grammar) isJSONArrow() bool {
	return p.peek(1) == ">" || p.isString(1) && p.peek(2) != "|" || p.ahead(1).kind == numberToken && p.ahead(2).kind != operatorToken
}

// arrow: ("->" | "->>" | "#>" | "#>>") constant. With anything but a constant it is an operator like any other.
func (p *grammar) arrow(e *Expr, first int) *Expr {
	n, listed := 1, p.is("#")
	for p.peek(n) == ">" && p.touches(n) && n < 3 {
		n++
	}
	if p.dialect.Arrow == engine.ArrowMakesLambda || listed && n == 1 || !p.isString(n) && p.ahead(n).kind != numberToken {
		return nil
	}
	if p.at += n; !p.isString(0) {
		p.at++
		element := p.node(Element, first)
		element.Args = p.exprLists.Append(nil, e)
		return element
	}
	path := p.stringValue()
	if p.is("::") && isAny(p.peek(1), "text", "varchar") { // of the key
		p.at++
		p.dataType()
	}
	keys := []string{path}
	switch {
	case listed:
		keys = strings.Split(strings.Trim(path, "{} "), ",")
	case strings.HasPrefix(path, "$") && !hasVariable(path):
		whole := p.node(Key, first)
		whole.Text, whole.Args, whole.Extra = path, p.exprLists.Append(nil, e), &Extra{Pattern: path}
		return whole
	}
	for _, key := range keys[:min(len(keys), graph.MaxFieldDepth)] {
		if key = strings.Trim(key, `" `); !listed || strings.Trim(key, "-0123456789") != "" {
			e = p.key(e, first, key)
		}
	}
	return p.wrap(Element, first, e)
}

// isAttributeList reports whether Teradata's (FORMAT 'x', NAMED a) or (type) is next.
func (p *grammar) isAttributeList() bool {
	if !p.dialect.PostfixAttributes || !p.is("(") {
		return false
	}
	switch word := p.peek(1); word {
	case "format", "title":
		return p.isString(2)
	case "named":
		return p.isName(2)
	case "not":
		return isAny(p.peek(2), "casespecific", "cs")
	case "casespecific", "cs", "uppercase", "uc", "byteint", "char", "character", "dec", "numeric", "number", "time", "real":
		return isAny(p.peek(2), ")", ",", "(")
	default:
		return isCommonType(word) && isAny(p.peek(2), ")", ",", "(")
	}
}

func (p *grammar) attributes(e *Expr, first int) *Expr {
	name := ""
	for end := p.open(); p.at < end; {
		if p.take("named") {
			name = p.identifier()
		} else {
			p.skip()
		}
	}
	p.want(")")
	cast := p.wrap(Operator, first, e)
	if cast.Text = "cast"; name != "" {
		cast.Text, cast.Name = "name", Name{name}
	}
	return cast
}
