package python

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

func (p *parser) isKind(kind program.TokenKind) bool { return p.Token().Kind == kind }

func (p *parser) takeKind(kind program.TokenKind) bool {
	is := p.isKind(kind)
	if is {
		p.At++
	}
	return is
}

// statements reads up to the end of the text, or of an indented block.
func (p *parser) statements(indented bool) *program.Node {
	defer p.Restore(p.Deeper())
	line := p.Token().Line
	var kids []*program.Node
	for !p.isKind(program.End) && (!p.takeKind(program.Dedent) || !indented) {
		if !p.takeKind(program.Newline) && !p.Take(";") && !p.isKind(program.Dedent) && !p.isKind(program.End) {
			kids = append(kids, p.Tolerate(p.statement, func() bool { return p.isKind(program.Newline) }))
		}
	}
	return p.Node(program.Block, line, "", kids...)
}

// suite: ":" simple statements, or an indented block.
func (p *parser) suite() *program.Node {
	line := p.Token().Line
	if p.Want(":"); p.takeKind(program.Newline) {
		if p.takeKind(program.Indent) {
			return p.statements(true)
		}
		return p.Node(program.Block, line, "")
	}
	kids := []*program.Node{p.simple()}
	for p.Take(";") && !p.isKind(program.Newline) {
		kids = append(kids, p.simple())
	}
	p.takeKind(program.Newline)
	return p.Node(program.Block, line, "", kids...)
}

func (p *parser) statement() *program.Node {
	line := p.Token().Line
	if p.takeKind(program.Indent) { // after a line that could not be read
		return p.statements(true)
	}
	if p.Is("async") && p.Ahead(1).Kind == program.Word {
		p.At++
	}
	switch {
	case p.Is("if"):
		return p.conditional()
	case p.Take("while"):
		return p.withElse(p.Node(program.While, line, "", p.expression(), p.suite(), nil))
	case p.Take("for"):
		targets := p.targets()
		p.Want("in")
		return p.withElse(p.Node(program.For, line, "", targets, p.expressions(), p.suite()))
	case p.Take("try"):
		return p.try(line)
	case p.Take("with"):
		if p.Is("(") && p.After(0).Text == ":" {
			if n := p.Attempt(func() *program.Node { p.At++; return p.with(true) }); n != nil {
				return n
			}
		}
		return p.with(false)
	case p.Take("def"):
		return p.function(line)
	case p.Take("class"):
		return p.class(line)
	case p.Is("@"):
		return p.decorated()
	case p.Is("match"):
		if n := p.Attempt(p.match); n != nil {
			return n
		}
	}
	n := p.simple()
	if !p.isKind(program.Newline) && !p.Is(";") {
		p.Fail()
	}
	return n
}

func (p *parser) conditional() *program.Node {
	defer p.Restore(p.Deeper())
	n := p.Node(program.If, p.Next().Line, "", p.expression(), p.suite(), nil)
	if p.Is("elif") {
		n.Kids[2] = p.conditional()
	} else if p.Take("else") {
		n.Kids[2] = p.suite()
	}
	return n
}

func (p *parser) withElse(n *program.Node) *program.Node {
	if p.Take("else") {
		return p.Node(program.Block, n.Line, "", n, p.suite())
	}
	return n
}

func (p *parser) try(line int32) *program.Node {
	kids := []*program.Node{p.suite(), nil}
	for p.Take("except") {
		for !p.Is(":") {
			p.Skip()
		}
		kids = append(kids, p.suite())
	}
	if kids[0] = p.withElse(kids[0]); p.Take("finally") {
		kids[1] = p.suite()
	}
	return p.Node(program.Try, line, "", kids...)
}

func (p *parser) with(bracketed bool) *program.Node {
	defer p.Restore(p.Deeper())
	n := p.Node(program.With, p.Token().Line, "", p.expression(), nil, nil)
	if p.Take("as") {
		n.Kids[1] = p.postfix()
	}
	if p.Take(",") && !p.Is(")") {
		n.Kids[2] = p.with(bracketed)
		return n
	}
	if bracketed {
		p.Want(")")
	}
	n.Kids[2] = p.suite()
	return n
}

func (p *parser) function(line int32) *program.Node {
	name := p.Word()
	if p.Is("[") {
		p.Skip()
	}
	p.Want("(")
	kids := p.parameters(")")
	if p.Want(")"); p.Take("->") {
		p.expression()
	}
	kids[0] = p.suite()
	return p.Node(program.Func, line, name, kids...)
}

// parameters gives those up to a mark, after a place for the body.
func (p *parser) parameters(end string) []*program.Node {
	kids := []*program.Node{nil}
	for ; !p.Is(end); p.Take(",") {
		param := p.Node(program.Param, p.Token().Line, "", nil)
		if p.Take("*") {
			param.Flags = program.Rest
		} else if p.Take("**") {
			param.Flags = program.RestByName
		}
		if p.Is(",", end) && param.Flags != 0 || p.Take("/") {
			continue
		}
		if p.Is("(") { // Python 2 takes a tuple apart here
			p.Skip()
		} else if param.Text = p.Word(); end != ":" && p.Take(":") {
			p.expression()
		}
		if p.Take("=") {
			param.Kids[0] = p.expression()
		}
		kids = append(kids, param)
	}
	return kids
}

func (p *parser) class(line int32) *program.Node {
	name, bases := p.Word(), p.Node(program.List, line, "")
	if p.Is("[") {
		p.Skip()
	}
	if p.Take("(") {
		bases.Kids = p.arguments(nil)
	}
	return p.Node(program.Class, line, name, p.suite(), bases)
}

func (p *parser) decorated() *program.Node {
	kids := []*program.Node{nil}
	for p.Take("@") {
		kids = append(kids, p.expression())
		p.takeKind(program.Newline)
	}
	if kids[0] = p.statement(); kids[0].Kind != program.Func && kids[0].Kind != program.Class {
		p.Fail()
	}
	return p.Node(program.Decorate, kids[0].Line, "", kids...)
}

// match: a chain of tests, which are unknown unless the pattern is one literal.
func (p *parser) match() *program.Node {
	defer p.Restore(p.Deeper())
	line := p.Next().Line
	subject := p.expressions()
	if p.Want(":"); !p.takeKind(program.Newline) || !p.takeKind(program.Indent) {
		p.Fail()
	}
	chain := p.Node(program.If, line, "", nil, nil, nil)
	for last := chain; p.Take("case"); last = last.Kids[2] {
		p.Deeper()
		test := p.Node(program.Unknown, p.Token().Line, "")
		if p.isKind(program.Literal) && p.Ahead(1).Text == ":" {
			test = p.Node(program.Binary, test.Line, "==", subject, p.Token().Node)
		}
		for !p.Is(":") {
			p.Skip()
		}
		last.Kids[2] = p.Node(program.If, test.Line, "", test, p.suite(), nil)
	}
	p.takeKind(program.Dedent)
	return p.Node(program.Block, line, "", chain)
}

func (p *parser) endsStatement() bool { return p.isKind(program.Newline) || p.Is(";") }

// simple reads a statement that has no block.
func (p *parser) simple() *program.Node {
	line := p.Token().Line
	switch next := p.Ahead(1); {
	case p.Take("pass"):
		return p.Node(program.Block, line, "")
	case p.Take("break"):
		return p.Node(program.Break, line, "")
	case p.Take("continue"):
		return p.Node(program.Continue, line, "")
	case p.Take("return"):
		if p.endsStatement() {
			return p.Node(program.Return, line, "", nil)
		}
		return p.Node(program.Return, line, "", p.expressions())
	case p.Is("raise", "del", "assert"):
		kind := program.Block
		if p.Is("raise") {
			kind = program.Raise
		}
		for !p.endsStatement() {
			p.Skip()
		}
		return p.Node(kind, line, "")
	case p.Take("global", "nonlocal"):
		names := p.Node(program.Block, line, "")
		for ok := true; ok; ok = p.Take(",") {
			names.Kids = append(names.Kids, p.Node(program.Global, line, p.Word()))
		}
		return names
	case p.Is("import", "from"):
		return p.imports()
	case p.Is("print", "exec") && (next.Kind == program.Word || next.Kind == program.Literal || next.Text == ">>" || next.Text == "[" || next.Text == "{"):
		name := p.Node(program.Name, line, p.Word())
		p.Take(">>")
		return p.Node(program.Apply, line, "", name, p.expressions())
	}
	return p.assignment(p.expressions())
}

func (p *parser) assignment(left *program.Node) *program.Node {
	defer p.Restore(p.Deeper())
	switch t := p.Token(); {
	case p.Take(":"):
		if p.expression(); p.Is("=") {
			if left.Kind != program.Name {
				return p.assignment(left)
			}
			p.At++
			return p.Node(program.Declare, left.Line, "", left, p.expressions())
		}
		return p.Node(program.Declare, left.Line, "", left, p.Node(program.Unknown, left.Line, ""))
	case p.Take("="):
		return p.Node(program.Assign, left.Line, "", left, p.assignment(p.expressions()))
	case t.Kind == program.Mark && len(t.Text) > 1 && strings.HasSuffix(t.Text, "="):
		p.At++
		return p.Node(program.Assign, left.Line, strings.TrimSuffix(t.Text, "="), left, p.expressions())
	}
	return left
}

func (p *parser) imports() *program.Node {
	all := p.Node(program.Block, p.Token().Line, "")
	prefix := ""
	if p.Take("from") {
		if prefix = p.dotted(); !strings.HasSuffix(prefix, ".") {
			prefix += "."
		}
	}
	if p.Want("import"); p.Take("*") {
		return p.Node(program.Import, all.Line, cmp.Or(strings.TrimRight(prefix, "."), prefix), nil)
	}
	bracketed := p.Take("(")
	for ok := true; ok && !p.Is(")"); ok = p.Take(",") {
		path := p.dotted()
		name, _, _ := strings.Cut(path, ".")
		n := p.Node(program.Import, all.Line, prefix+path, nil)
		if p.Take("as") {
			name = p.Word()
		} else if prefix == "" {
			n.Flags = program.Bare
		}
		n.Kids[0] = p.Node(program.Name, all.Line, name)
		all.Kids = append(all.Kids, n)
	}
	if bracketed {
		p.Want(")")
	}
	return all
}

func (p *parser) dotted() string {
	var path strings.Builder
	for p.Is(".", "...") {
		path.WriteString(p.Next().Text)
	}
	if path.Len() > 0 && p.Is("import") {
		return path.String()
	}
	for path.WriteString(p.Word()); p.Take("."); {
		path.WriteString("." + p.Word())
	}
	return path.String()
}
