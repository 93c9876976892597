package python

import "github.com/riverhead-lineage/riverhead/parsers/lang/program"

func (p *parser) startsExpression() bool {
	t := p.Token()
	return t.Kind == program.Literal || t.Kind == program.Word && !p.Is("in", "for", "if", "as") || p.Is("(", "[", "{", "-", "+", "~", "*", "...")
}

// expressions: one, or several that make a tuple.
func (p *parser) expressions() *program.Node { return p.tuple(p.expression) }

// targets: those of a for, which end before its in.
func (p *parser) targets() *program.Node {
	return p.tuple(func() *program.Node { return p.operation(comparison) })
}

func (p *parser) tuple(item func() *program.Node) *program.Node {
	first := item()
	if !p.Is(",") {
		return first
	}
	items := []*program.Node{first}
	for p.Take(",") && p.startsExpression() {
		items = append(items, item())
	}
	return p.Node(program.List, first.Line, "", items...)
}

func (p *parser) expression() *program.Node {
	defer p.Restore(p.Deeper())
	line := p.Token().Line
	switch {
	case p.Take("lambda"):
		kids := p.parameters(":")
		p.Want(":")
		kids[0] = p.expression()
		lambda := p.Node(program.Func, line, "", kids...)
		lambda.Flags = program.Valued
		return lambda
	case p.Take("yield"):
		if p.Take("from") {
			return p.Node(program.Yield, line, "from", p.expression())
		} else if !p.startsExpression() {
			return p.Node(program.Yield, line, "", nil)
		}
		return p.Node(program.Yield, line, "", p.expressions())
	}
	n := p.operation(0)
	if p.Take(":=") {
		return p.Node(program.Assign, line, "", n, p.expression())
	}
	if p.Take("if") {
		test := p.operation(0)
		p.Want("else")
		return p.Node(program.If, line, "", test, n, p.expression())
	}
	return n
}

const (
	negation   = 3
	comparison = 4
)

func (p *parser) strength() int {
	switch p.Token().Text {
	case "or":
		return 1
	case "and":
		return 2
	case "==", "!=", "<>", "<", ">", "<=", ">=", "in", "is", "not":
		return comparison
	case "|", "^":
		return 5
	case "&":
		return 6
	case "<<", ">>":
		return 7
	case "+", "-":
		return 8
	case "*", "/", "//", "%", "@", "**":
		return 9
	}
	return 0
}

func (p *parser) operation(least int) *program.Node {
	return p.Binary(least, p.unary, p.strength, func(left *program.Node, right func() *program.Node) *program.Node {
		t := p.Next()
		operator := t.Text
		switch {
		case operator == "<>":
			operator = "!="
		case operator == "not", operator == "is" && p.Is("not"):
			operator += " " + p.Word()
		}
		return p.Node(program.Binary, t.Line, operator, left, right())
	})
}

func (p *parser) unary() *program.Node {
	defer p.Restore(p.Deeper())
	switch t := p.Token(); {
	case p.Take("not"):
		return p.Node(program.Unary, t.Line, "not", p.operation(negation))
	case p.Take("-", "~"):
		return p.Node(program.Unary, t.Line, t.Text, p.unary())
	case p.Take("*", "**"):
		return p.Node(program.Spread, t.Line, t.Text, p.operation(comparison))
	case p.Take("+", "await"):
		return p.unary()
	}
	return p.postfix()
}

func (p *parser) postfix() *program.Node {
	defer p.Restore(p.Deeper())
	for n := p.atom(); ; p.Deeper() {
		switch line := p.Token().Line; {
		case p.Take("."):
			n = p.Node(program.Member, line, p.Word(), n)
		case p.Take("("):
			n = p.Node(program.Apply, line, "", p.arguments([]*program.Node{n})...)
		case p.Take("["):
			n = p.subscript(n, line)
		default:
			return n
		}
	}
}

// arguments reads up to and with the closing bracket.
func (p *parser) arguments(kids []*program.Node) []*program.Node {
	for ; !p.Take(")"); p.endItem(")") {
		if t := p.Token(); t.Kind == program.Word && p.Ahead(1).Text == "=" {
			p.At += 2
			kids = append(kids, p.Node(program.Named, t.Line, t.Text, p.expression()))
		} else {
			kids = append(kids, p.comprehension(p.expression(), ""))
		}
	}
	return kids
}

func (p *parser) endItem(closer string) {
	if !p.Is(closer) {
		p.Want(",")
	}
}

func (p *parser) subscript(on *program.Node, line int32) *program.Node {
	var keys []*program.Node
	for ; !p.Take("]"); p.endItem("]") {
		var bounds [3]*program.Node
		colons := 0
		for ; ; colons++ {
			if !p.Is(":", "]", ",") {
				bounds[min(colons, 2)] = p.expression()
			}
			if !p.Take(":") {
				break
			}
		}
		if colons > 0 && len(keys) == 0 && p.Take("]") {
			return p.Node(program.Slice, line, "", on, bounds[0], bounds[1])
		} else if bounds[0] == nil {
			bounds[0] = p.Node(program.Unknown, line, "")
		}
		keys = append(keys, bounds[0])
	}
	if len(keys) == 1 {
		return p.Node(program.Index, line, "", on, keys[0])
	}
	return p.Node(program.Index, line, "", on, p.Node(program.List, line, "", keys...))
}

// comprehension gives the item itself unless a for follows it.
func (p *parser) comprehension(item *program.Node, kind string) *program.Node {
	if !p.Is("for", "async") {
		return item
	}
	var clauses func() *program.Node
	clauses = func() *program.Node {
		defer p.Restore(p.Deeper())
		line := p.Token().Line
		if p.Take("async"); p.Take("for") {
			targets := p.targets()
			p.Want("in")
			return p.Node(program.For, line, "", targets, p.operation(0), clauses())
		} else if p.Take("if") {
			return p.Node(program.If, line, "", p.operation(0), clauses(), nil)
		}
		return p.Node(program.Yield, item.Line, "", item)
	}
	return p.Node(program.Collect, item.Line, kind, clauses())
}

func (p *parser) atom() *program.Node {
	t := p.Next()
	switch t.Text {
	case "True":
		return p.Node(program.Constant, t.Line, "true")
	case "False":
		return p.Node(program.Constant, t.Line, "false")
	case "None", "...":
		return p.Node(program.Constant, t.Line, "null")
	case "(":
		return p.display(t.Line, ")")
	case "[":
		return p.display(t.Line, "]")
	case "{":
		return p.display(t.Line, "}")
	}
	switch {
	case t.Kind == program.Word:
		return p.Node(program.Name, t.Line, t.Text)
	case t.Kind != program.Literal:
		p.Fail()
	case !p.isKind(program.Literal):
		return t.Node
	}
	parts := []*program.Node{t.Node}
	for p.isKind(program.Literal) {
		parts = append(parts, p.Next().Node)
	}
	return p.Node(program.Joined, t.Line, "", parts...)
}

// display reads a tuple, list, set or dict, or an expression in brackets.
func (p *parser) display(line int32, closer string) *program.Node {
	var items []*program.Node
	isDict := closer == "}" && p.Is("}", "**")
	for ; !p.Take(closer); p.endItem(closer) {
		item, kind := p.expression(), ""
		if closer == "}" && p.Take(":") {
			if !isDict && items != nil {
				p.Fail()
			}
			item, kind, isDict = p.Node(program.List, item.Line, "", item, p.expression()), "map", true
		} else if isDict && item.Kind != program.Spread {
			p.Fail()
		}
		if whole := p.comprehension(item, kind); whole != item || closer == ")" && items == nil && p.Is(")") {
			p.Want(closer)
			return whole
		}
		items = append(items, item)
	}
	if isDict {
		return p.Node(program.Dict, line, "", items...)
	}
	return p.Node(program.List, line, "", items...)
}
