package jvm

import (
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// expression is a function of any _ that stands in it, unless it is only that.
func (p *scala) expression() *program.Node {
	defer p.Restore(p.Deeper())
	outer := p.holes
	p.holes = nil
	defer func() { p.holes = outer }()
	n := p.control()
	if len(p.holes) == 1 && n.Kind == program.Name && n.Text == p.holes[0].Text {
		n.Text += strconv.Itoa(len(outer))
		outer = append(outer, p.Node(program.Param, n.Line, n.Text))
	} else if len(p.holes) > 0 {
		return p.lambda(n, p.holes)
	}
	return n
}

func (p *scala) lambda(body *program.Node, params []*program.Node) *program.Node {
	return p.flagged(program.Valued, p.Node(program.Func, body.Line, "", append([]*program.Node{body}, params...)...))
}

// lambdaHead passes "x =>" or "(x: T, y) =>" if it is there.
func (p *scala) lambdaHead() (params []*program.Node, found bool) {
	at := p.At
	switch p.Take("implicit"); {
	case p.Is("(") && p.After(0).Text == "=>":
		params, _ = p.parameters()
	case p.isWord(0) && (p.Ahead(1).Text == "=>" || p.Ahead(1).Text == ":" && p.Ahead(-1).Text == "{") && !p.Is("case"):
		params = append(params, p.Node(program.Param, p.Token().Line, p.Word()))
		p.typed()
	}
	if found = p.At > at && p.Take("=>"); !found {
		p.At = at
	}
	return params, found
}

func (p *scala) condition() *program.Node {
	p.Want("(")
	n := p.expression()
	p.Want(")")
	return n
}

func (p *scala) control() *program.Node {
	line := p.Token().Line
	if params, found := p.lambdaHead(); found {
		return p.lambda(p.expression(), params)
	}
	switch {
	case p.Take("if"):
		n := p.Node(program.If, line, "", p.condition(), p.expression(), nil)
		if p.Is(";") && p.Ahead(1).Text == "else" {
			p.At++
		}
		if p.Take("else") {
			n.Kids[2] = p.expression()
		}
		return n
	case p.Take("while"):
		return p.Node(program.While, line, "", p.condition(), p.expression(), nil)
	case p.Take("do"):
		body := p.expression()
		p.Want("while")
		return p.Node(program.Block, line, "", body, p.condition())
	case p.Take("for"):
		return p.loop(line)
	case p.Take("try"):
		return p.try(line)
	case p.Take("throw"):
		p.expression()
		return p.Node(program.Raise, line, "")
	case p.Take("return"):
		if p.endsStatement() {
			return p.Node(program.Return, line, "", nil)
		}
		return p.Node(program.Return, line, "", p.expression())
	}
	n := p.Binary(0, p.prefixed, p.strength, p.join)
	switch t := p.Token(); {
	case isAssignment(t):
		p.At++
		return p.Node(program.Assign, line, strings.TrimSuffix(t.Text, "="), n, p.expression())
	case p.Is(":") && p.Ahead(1).Text == "_" && p.Ahead(2).Text == "*":
		p.At += 3
		return p.Node(program.Spread, line, "*", n)
	}
	p.typed()
	return n
}

func isAssignment(t *program.Token) bool {
	return t.Kind == program.Mark && strings.HasSuffix(t.Text, "=") && (t.Text == "=" || t.Text[0] != '=' && t.Text != "<=" && t.Text != ">=" && t.Text != "!=" && t.Text != "!==")
}

func (p *scala) try(line int32) *program.Node {
	kids := []*program.Node{p.expression(), nil}
	if p.Take("catch") {
		for p.Want("{"); !p.Take("}"); {
			for !p.Take("=>") {
				p.Skip()
			}
			kids = append(kids, p.statements(true))
		}
	}
	if p.Take("finally") {
		kids[1] = p.expression()
	}
	return p.Node(program.Try, line, "", kids...)
}

func (p *scala) loop(line int32) *program.Node {
	closer := map[string]string{"(": ")", "{": "}"}[p.Next().Text]
	yields := false
	var clauses func() *program.Node
	clauses = func() *program.Node {
		defer p.Restore(p.Deeper())
		switch p.Take(";"); {
		case closer != "" && p.Take(closer):
			if yields = p.Take("yield"); yields {
				return p.Node(program.Yield, line, "", p.expression())
			}
			return p.expression()
		case p.Take("if"):
			return p.Node(program.If, line, "", p.expression(), clauses(), nil)
		}
		target := p.pattern("<-", "=")
		if p.Take("=") {
			return p.Node(program.Block, line, "", p.Node(program.Declare, line, "", target, p.expression()), clauses())
		}
		p.Want("<-")
		return p.Node(program.For, line, "", target, p.expression(), clauses())
	}
	n := clauses()
	if yields {
		return p.Node(program.Collect, line, "", n)
	}
	return n
}

// belowCons is the strength under that of ::, which binds to the right.
const belowCons = 6

func (p *scala) strength() int {
	switch t := p.Token(); {
	case t.Kind == program.Word:
		if t.StartsLine && !p.Is("match") || p.Is("else", "catch", "finally", "yield", "case", "with", "extends", "if", "while", "val", "var", "def") {
			return 0
		}
		return 1
	case t.Kind != program.Mark || t.StartsLine && !p.Is("&&", "||") || isAssignment(t) || p.Is(":", "=>", "<-", "@", "#"):
		return 0
	}
	for i, class := range [...]string{"|", "^", "&", "=!", "<>", ":", "+-", "*/%", "?~\\#@"} {
		if strings.IndexByte(class, p.Token().Text[0]) >= 0 {
			return i + 2
		}
	}
	return 0
}

func (p *scala) join(left *program.Node, right func() *program.Node) *program.Node {
	t := p.Next()
	switch {
	case t.Text == "match":
		p.Want("{")
		subject := p.name(t.Line, "matched value")
		return p.postfix(p.Node(program.Block, t.Line, "", p.Node(program.Declare, t.Line, "", subject, left), p.cases(subject)))
	case t.Text == "_": // a method as a function
		return left
	case p.Is(")", "}", ",", ";") || p.done() || t.Kind == program.Word && p.Token().StartsLine && (p.Is("val", "var", "def") || t.Text == "stripMargin") ||
		t.Text == "!" || t.Text == "!!":
		return p.Node(program.Member, t.Line, t.Text, left)
	case t.Kind == program.Mark && t.Text == "::":
		return p.Node(program.Binary, t.Line, t.Text, left, p.Binary(belowCons, p.prefixed, p.strength, p.join))
	case t.Kind == program.Mark:
		return p.Node(program.Binary, t.Line, t.Text, left, right())
	}
	method := p.Node(program.Member, t.Line, t.Text, left)
	if p.Is("(") && p.After(0).Text != "." && (p.After(0).Kind != program.Mark || p.After(0).Text == ")" || p.After(0).Text == "}") {
		return p.Node(program.Apply, t.Line, "", p.arguments(method)...)
	}
	return p.Node(program.Apply, t.Line, "", method, right())
}

func (p *scala) prefixed() *program.Node {
	defer p.Restore(p.Deeper())
	switch t := p.Token(); {
	case p.Take("!"):
		return p.Node(program.Unary, t.Line, "not", p.prefixed())
	case p.Take("-", "~"):
		return p.Node(program.Unary, t.Line, t.Text, p.prefixed())
	case p.Take("+"):
		return p.prefixed()
	}
	return p.postfix(p.primary())
}

func (p *scala) postfix(n *program.Node) *program.Node {
	defer p.Restore(p.Deeper())
	for ; ; p.Deeper() {
		switch t := p.Token(); {
		case p.Take("."):
			n = p.Node(program.Member, t.Line, p.Next().Text, n)
		case t.StartsLine:
			return n
		case p.Is("["):
			p.Skip()
		case p.Is("(", "{"):
			if kids := p.arguments(n); n.Kind == program.Apply && strings.HasPrefix(n.Kids[0].Text, "fold") && len(n.Kids) == 2 {
				n.Kids = append(n.Kids[:2:2], kids[1:]...)
			} else {
				n = p.Node(program.Apply, t.Line, "", kids...)
			}
		default:
			return n
		}
	}
}

// arguments gives a callee with those in brackets, or with the one in braces.
func (p *scala) arguments(callee *program.Node) []*program.Node {
	kids := []*program.Node{callee}
	if !p.Take("(") {
		return append(kids, p.braces())
	}
	for ; !p.Take(")"); p.endItem(")") {
		if t := p.Token(); t.Kind == program.Word && p.Ahead(1).Text == "=" {
			p.At += 2
			kids = append(kids, p.Node(program.Named, t.Line, t.Text, p.expression()))
		} else {
			kids = append(kids, p.expression())
		}
	}
	return kids
}

// braces reads a block, a function whose body is one, or a function of cases.
func (p *scala) braces() *program.Node {
	line := p.Token().Line
	if p.Want("{"); p.startsCase() {
		return p.lambda(p.cases(p.name(line, "matched value")), []*program.Node{p.Node(program.Param, line, "matched value")})
	}
	params, isLambda := p.lambdaHead()
	n := p.statements(true)
	if p.Want("}"); isLambda {
		return p.lambda(n, params)
	}
	return n
}

// cases gives a chain of tests, up to and with the closing brace. The last case is taken to hold.
func (p *scala) cases(subject *program.Node) *program.Node {
	defer p.Restore(p.Deeper())
	line := p.Token().Line
	if p.Take("}") {
		return p.Node(program.Block, line, "")
	}
	p.Want("case")
	test, body := p.Node(program.Unknown, line, strconv.Itoa(p.At)), p.Node(program.Block, line, "")
	if p.Token().Kind == program.Literal && p.Ahead(1).Text == "=>" {
		test = p.Node(program.Binary, line, "==", subject, p.Next().Node)
	} else if isConstant := p.isWord(0) && p.Ahead(1).Text == "=>" && p.Token().Text < "_"; !isConstant {
		body.Kids = append(body.Kids, p.Node(program.Declare, line, "", p.pattern("=>", "if"), subject))
	}
	for !p.Take("=>") {
		p.Skip()
	}
	if body.Kids = append(body.Kids, p.statements(true)); p.Take("}") {
		if test.Kind == program.Unknown {
			return body
		}
		return p.Node(program.If, line, "", test, body, nil)
	}
	return p.Node(program.If, line, "", test, body, p.cases(subject))
}

func (p *scala) primary() *program.Node {
	switch t := p.Token(); {
	case t.Kind == program.Literal:
		return p.Next().Node
	case p.Take("true", "false", "null"):
		return p.Node(program.Constant, t.Line, t.Text)
	case p.Take("None"):
		return p.Node(program.Constant, t.Line, "null")
	case p.Take("Nil"):
		return p.Node(program.List, t.Line, "")
	case p.Take("_"):
		p.holes = append(p.holes, p.Node(program.Param, t.Line, "hole "+strconv.Itoa(len(p.holes))))
		return p.name(t.Line, p.holes[len(p.holes)-1].Text)
	case p.Is("{"):
		return p.braces()
	case p.Is("("):
		items := p.arguments(nil)[1:]
		if len(items) == 1 {
			return items[0]
		}
		return p.Node(program.List, t.Line, "", items...)
	case p.Take("new"):
		return p.creation(t.Line)
	case p.Is("if", "try", "for"):
		return p.expression()
	}
	return p.name(p.Token().Line, p.Word())
}

func (p *scala) creation(line int32) *program.Node {
	class := p.Node(program.Class, line, "", nil, p.Node(program.List, line, ""))
	p.template(class, !p.Is("{"))
	made := p.Node(program.Apply, line, "", class)
	if bases := class.Kids[1].Kids; len(bases) == 1 && len(class.Kids[0].Kids) == 0 {
		if made = bases[0]; made.Kind != program.Apply {
			made = p.Node(program.Apply, line, "", made)
		}
	}
	return p.flagged(program.Constructs, made)
}
