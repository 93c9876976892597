package jvm

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

func (p *java) expression() *program.Node {
	defer p.Restore(p.Deeper())
	line := p.Token().Line
	if p.isWord(0) && p.Ahead(1).Text == "->" {
		return p.lambda(line, p.Node(program.Param, line, p.Word()))
	} else if p.Is("(") && p.After(0).Text == "->" {
		return p.lambda(line, p.parameters()...)
	}
	n := p.Binary(0, p.unary, p.strength, p.join)
	switch t := p.Token(); {
	case p.Take("?"):
		yes := p.expression()
		p.Want(":")
		return p.Node(program.If, line, "", n, yes, p.expression())
	case t.Kind == program.Mark && strings.HasSuffix(t.Text, "="):
		p.At++
		return p.Node(program.Assign, line, strings.TrimSuffix(t.Text, "="), n, p.expression())
	}
	return n
}

func (p *java) lambda(line int32, params ...*program.Node) *program.Node {
	n := p.Node(program.Func, line, "", append([]*program.Node{nil}, params...)...)
	if p.Want("->"); p.Is("{") {
		n.Kids[0] = p.block()
	} else {
		n.Kids[0], n.Flags = p.expression(), program.Valued
	}
	return n
}

func (p *java) strength() int {
	switch p.Token().Text {
	case "||":
		return 1
	case "&&":
		return 2
	case "|", "^", "&":
		return 3
	case "==", "!=":
		return 4
	case "<", ">", "<=", "instanceof", "<<":
		return 5
	case "+", "-":
		return 6
	case "*", "/", "%":
		return 7
	}
	return 0
}

func (p *java) join(left *program.Node, right func() *program.Node) *program.Node {
	t := p.Next()
	operator := t.Text
	if operator == "instanceof" {
		p.modifiers()
		if p.typeName(); p.isWord(0) {
			return p.Node(program.Block, t.Line, "", p.Node(program.Declare, t.Line, "", p.name(t.Line, p.Word()), left), p.Node(program.Unknown, t.Line, ""))
		}
		return p.Node(program.Unknown, t.Line, "")
	}
	for operator[0] == '>' && p.Is(">", "=") && p.touches() {
		operator += p.Next().Text
	}
	return p.Node(program.Binary, t.Line, operator, left, right())
}

func (p *java) stepped(n *program.Node, operator string) *program.Node {
	return p.Node(program.Assign, n.Line, operator[:1], n, p.Node(program.Number, n.Line, "1"))
}

func (p *java) unary() *program.Node {
	defer p.Restore(p.Deeper())
	switch t := p.Token(); {
	case p.Take("!"):
		return p.Node(program.Unary, t.Line, "not", p.unary())
	case p.Take("-", "~"):
		return p.Node(program.Unary, t.Line, t.Text, p.unary())
	case p.Take("+"):
		return p.unary()
	case p.Take("++", "--"):
		return p.stepped(p.unary(), t.Text)
	case p.Is("(") && p.isWord(1): // a cast, if a value follows
		if after := p.After(0); after.Kind == program.Word && after.Text != "instanceof" || after.Kind == program.Literal || after.Text == "(" || after.Text == "!" {
			if p.Skip(); p.Ahead(1).Text == "->" || p.Is("(") && p.After(0).Text == "->" {
				return p.expression()
			}
			return p.unary()
		}
	}
	return p.postfix(p.primary())
}

func (p *java) postfix(n *program.Node) *program.Node {
	defer p.Restore(p.Deeper())
	for ; ; p.Deeper() {
		switch t := p.Token(); {
		case p.Take(".", "::"):
			p.typeArguments()
			n = p.Node(program.Member, t.Line, p.Word(), n)
		case p.Take("("):
			n = p.Node(program.Apply, t.Line, "", p.arguments([]*program.Node{n})...)
		case p.Is("[") && p.Ahead(1).Text == "]":
			p.dimensions()
		case p.Take("["):
			n = p.Node(program.Index, t.Line, "", n, p.expression())
			p.Want("]")
		case p.Take("++", "--"):
			n = p.stepped(n, t.Text)
		default:
			return n
		}
	}
}

func (p *java) arguments(kids []*program.Node) []*program.Node {
	for ; !p.Take(")"); p.endItem(")") {
		kids = append(kids, p.expression())
	}
	return kids
}

func (p *java) primary() *program.Node {
	switch t := p.Token(); {
	case t.Kind == program.Literal:
		return p.Next().Node
	case p.Take("true", "false", "null"):
		return p.Node(program.Constant, t.Line, t.Text)
	case p.Is("("):
		return p.condition()
	case p.Is("switch"):
		return p.switchOf()
	case p.Take("new"):
		return p.creation(t.Line)
	case p.Take("{"):
		list := p.Node(program.List, t.Line, "")
		for ; !p.Take("}"); p.endItem("}") {
			list.Kids = append(list.Kids, p.expression())
		}
		return list
	}
	return p.name(p.Token().Line, p.Word())
}

func (p *java) creation(line int32) *program.Node {
	class := p.typeName()
	if p.Is("{") {
		return p.primary()
	} else if p.Is("[") {
		for p.Is("[") {
			p.Skip()
		}
		return p.Node(program.List, line, "")
	}
	p.Want("(")
	kids := p.arguments([]*program.Node{class})
	if p.Is("{") {
		kids[0] = p.Node(program.Class, line, "", p.classBody("", "class"), p.Node(program.List, line, "", class))
	}
	return p.flagged(program.Constructs, p.Node(program.Apply, line, "", kids...))
}
