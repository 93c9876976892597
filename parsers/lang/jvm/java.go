package jvm

import (
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

type java struct{ lexer }

// ParseJava gives a file's imports and classes.
func ParseJava(text string) *program.Node {
	p := &java{lexer{line: 1}}
	p.lex(text)
	return p.Node(program.Block, 1, "", p.until("", p.statement)...)
}

// until reads statements or members up to and with a closing brace. The blocks that only group declarations are undone.
func (p *java) until(closer string, read func() *program.Node) (kids []*program.Node) {
	defer p.Restore(p.Deeper())
	for !p.done() && (closer == "" || !p.Take(closer)) {
		if p.Take(";") {
			continue
		}
		n := p.Tolerate(read, func() bool { return p.Is("}") || p.Ahead(-1).Text == ";" || p.Ahead(-1).Text == "}" })
		if n.Kind == program.Block && n.Text == "group" {
			kids = append(kids, n.Kids...)
		} else {
			kids = append(kids, n)
		}
	}
	return kids
}

func (p *java) block() *program.Node {
	line := p.Token().Line
	p.Want("{")
	return p.Node(program.Block, line, "", p.until("}", p.statement)...)
}

func (p *java) modifiers() (flags program.Flags) {
	for p.annotations(); ; p.annotations() {
		if p.Is("static") {
			flags = program.Static
		}
		if !p.Take("public", "private", "protected", "static", "final", "abstract", "native", "transient", "volatile", "strictfp", "sealed") &&
			(p.Ahead(1).Text == "(" || p.Ahead(1).Text == ":" || p.Ahead(1).Text == "->" || !p.Take("synchronized", "default")) {
			return flags
		}
	}
}

func (p *java) startsClass() bool {
	return p.Is("class", "interface", "enum") || p.Is("record") && p.isWord(1) || p.Is("@") && p.Ahead(1).Text == "interface"
}

func (p *java) class() *program.Node {
	p.Take("@")
	kind, t := p.Word(), p.Next()
	kids := []*program.Node{nil, p.Node(program.List, t.Line, "")}
	if p.typeArguments(); p.Is("(") {
		kids = append(kids, p.parameters()...)
	}
	for p.Take("extends", "implements", ",", "permits") {
		kids[1].Kids = append(kids[1].Kids, p.typeName())
	}
	kids[0] = p.classBody(t.Text, kind)
	return p.Node(program.Class, t.Line, t.Text, kids...)
}

func (p *java) classBody(name, kind string) *program.Node {
	line := p.Token().Line
	p.Want("{")
	var members []*program.Node
	for p.annotations(); kind == "enum" && p.isWord(0); p.annotations() {
		members = append(members, p.enumConstant(name)...)
		if !p.Take(",") {
			break
		}
	}
	members = append(members, p.until("}", func() *program.Node { return p.member(name, kind == "interface") })...)
	return p.Node(program.Block, line, "", members...)
}

func (p *java) enumConstant(enum string) []*program.Node {
	t := p.Next()
	kids := []*program.Node{p.name(t.Line, enum)}
	if p.Take("(") {
		kids = p.arguments(kids)
	}
	if p.Is("{") {
		p.Skip()
	}
	constant := p.name(t.Line, t.Text)
	made := p.Node(program.Declare, t.Line, "", constant, p.flagged(program.Constructs, p.Node(program.Apply, t.Line, "", kids...)))
	named := p.Node(program.Assign, t.Line, "", p.Node(program.Member, t.Line, program.EnumName, constant), p.Node(program.Str, t.Line, t.Text))
	return []*program.Node{p.flagged(program.Static, made), p.flagged(program.Static, named)}
}

func (p *java) member(class string, inInterface bool) *program.Node {
	flags := p.modifiers()
	if p.Is("{") {
		return p.flagged(flags, p.block())
	} else if p.startsClass() {
		return p.class()
	}
	if p.typeArguments(); p.Is(class) && p.Ahead(1).Text == "(" {
		flags |= program.Constructs
	} else if p.typeName(); p.Ahead(1).Text != "(" {
		fields := p.declarators()
		for _, field := range fields.Kids {
			if field.Flags = flags; inInterface {
				field.Flags = program.Static
			}
		}
		return fields
	}
	t := p.Next()
	kids := append([]*program.Node{nil}, p.parameters()...)
	for !p.Is("{", ";") {
		p.Skip()
	}
	if !p.Take(";") {
		kids[0] = p.block()
	}
	return p.flagged(flags, p.Node(program.Func, t.Line, t.Text, kids...))
}

// parameters: "(" [type] name {"," ...} ")".
func (p *java) parameters() (params []*program.Node) {
	for p.Want("("); !p.Take(")"); p.endItem(")") {
		param := p.Node(program.Param, p.Token().Line, "")
		if p.modifiers(); p.Ahead(1).Text != "," && p.Ahead(1).Text != ")" {
			p.typeName()
		}
		if p.Take("...") {
			param.Flags = program.Rest
		}
		param.Text, params = p.Word(), append(params, param)
		p.dimensions()
	}
	return params
}

// typeName passes a type, and gives its name as an expression.
func (p *java) typeName() *program.Node {
	defer p.Restore(p.Deeper())
	p.annotations()
	n := p.name(p.Token().Line, p.Word())
	for p.typeArguments(); p.Is(".") && p.isWord(1); p.typeArguments() {
		p.At++
		p.Deeper()
		n = p.Node(program.Member, n.Line, p.Word(), n)
	}
	p.dimensions()
	return n
}

func (p *java) typeArguments() {
	for depth := 0; depth > 0 || p.Is("<"); p.At++ {
		switch {
		case p.Is("<"):
			depth++
		case p.Is(">"):
			depth--
		case !p.isWord(0) && !p.Is(",", ".", "?", "[", "]", "&", "@"):
			p.Fail()
		}
	}
}

func (p *java) dimensions() {
	for p.Is("[") && p.Ahead(1).Text == "]" {
		p.At += 2
	}
}

func (p *java) declarators() *program.Node {
	group := p.Node(program.Block, p.Token().Line, "group")
	for ok := true; ok; ok = p.Take(",") {
		n := p.Node(program.Declare, p.Token().Line, "", p.name(p.Token().Line, p.Word()), nil)
		if p.dimensions(); p.Take("=") {
			n.Kids[1] = p.expression()
		}
		group.Kids = append(group.Kids, n)
	}
	return group
}

// startsDeclaration passes a type if a variable's name follows it.
func (p *java) startsDeclaration() bool {
	if next := p.Ahead(1); !p.isWord(0) || p.Is("new") || next.Kind != program.Word && next.Text != "<" && next.Text != "." && next.Text != "[" ||
		next.Text == "." && p.Ahead(3).Text == "(" {
		return false
	}
	at := p.At
	if p.Attempt(p.typeName) != nil && p.isWord(0) && !p.Is("instanceof") {
		return true
	}
	p.At = at
	return false
}

func (p *java) simple() *program.Node {
	if p.modifiers(); p.startsDeclaration() {
		return p.declarators()
	}
	return p.expression()
}

func (p *java) condition() *program.Node {
	p.Want("(")
	n := p.expression()
	p.Want(")")
	return n
}

func (p *java) statement() *program.Node {
	defer p.Restore(p.Deeper())
	line := p.Token().Line
	switch p.modifiers(); {
	case p.Is("{"):
		return p.block()
	case p.Take(";"):
		return p.Node(program.Block, line, "")
	case p.startsClass():
		return p.class()
	case p.Is("package", "import"):
		return p.imported()
	case p.Take("if"):
		n := p.Node(program.If, line, "", p.condition(), p.statement(), nil)
		if p.Take("else") {
			n.Kids[2] = p.statement()
		}
		return n
	case p.Take("while"):
		return p.Node(program.While, line, "", p.condition(), p.statement(), nil)
	case p.Take("do"):
		body := p.statement()
		p.Want("while")
		return p.Node(program.Block, line, "", p.Node(program.Switch, line, "", body), p.condition())
	case p.Take("for"):
		return p.loop(line)
	case p.Take("try"):
		return p.try(line)
	case p.Is("switch"):
		return p.switchOf()
	case p.Take("synchronized"):
		p.Skip()
		return p.block()
	case p.isWord(0) && p.Ahead(1).Text == ":":
		p.At += 2
		return p.statement()
	}
	n := p.jump(line)
	p.Want(";")
	return n
}

func (p *java) jump(line int32) *program.Node {
	kind, jumps := map[string]program.Kind{"break": program.Break, "continue": program.Continue, "throw": program.Raise, "assert": program.Block}[p.Token().Text]
	switch {
	case jumps:
		for !p.Is(";") {
			p.Skip()
		}
		return p.Node(kind, line, "")
	case p.Take("return"):
		if p.Is(";") {
			return p.Node(program.Return, line, "", nil)
		}
		return p.Node(program.Return, line, "", p.expression())
	case p.Is("yield") && p.Ahead(1).Kind != program.Mark:
		p.At++
	}
	return p.simple()
}

func (p *java) imported() *program.Node {
	t := p.Next()
	p.Take("static")
	path, last := p.Word(), ""
	for last != "*" && p.Take(".") {
		if last = p.Next().Text; last != "*" {
			path += "." + last
		}
	}
	switch {
	case t.Text == "package" || last == "":
		return p.Node(program.Block, t.Line, "")
	case last == "*":
		return p.Node(program.Import, t.Line, path, nil)
	}
	return p.Node(program.Import, t.Line, path, p.name(t.Line, last))
}

func (p *java) loop(line int32) *program.Node {
	p.Want("(")
	var start []*program.Node
	for !p.Is(";", ":") {
		start = append(start, p.simple())
		p.Take(",")
	}
	if p.Take(":") {
		if len(start) != 1 || start[0].Text != "group" || start[0].Kind != program.Block {
			p.Fail()
		}
		items := p.expression()
		p.Want(")")
		return p.Node(program.For, line, "", start[0].Kids[0].Kids[0], items, p.statement())
	}
	test, step := p.Node(program.Constant, line, "true"), p.Node(program.Block, line, "")
	if p.Want(";"); !p.Is(";") {
		test = p.expression()
	}
	for p.Want(";"); !p.Take(")"); p.endItem(")") {
		step.Kids = append(step.Kids, p.expression())
	}
	return p.Node(program.Block, line, "", append(start, p.Node(program.While, line, "", test, p.statement(), step))...)
}

func (p *java) try(line int32) *program.Node {
	var resources []*program.Node
	if p.Take("(") {
		for ; !p.Take(")"); p.Take(";") {
			resources = append(resources, p.simple())
		}
	}
	kids := []*program.Node{p.Node(program.Block, line, "", append(resources, p.block())...), nil}
	for p.Take("catch") {
		p.Skip()
		kids = append(kids, p.block())
	}
	if p.Take("finally") {
		kids[1] = p.block()
	}
	return p.Node(program.Try, line, "", kids...)
}

// switchOf gives a chain of tests. No case is taken to fall into the next.
func (p *java) switchOf() *program.Node {
	defer p.Restore(p.Deeper())
	line := p.Next().Line
	subject, chain := p.condition(), p.Node(program.If, line, "", nil, nil, nil)
	var otherwise *program.Node
	last := chain
	for p.Want("{"); !p.Take("}"); p.Deeper() {
		test, isDefault := p.labels(subject)
		body := p.Node(program.Block, test.Line, "")
		for !p.Is("case", "default", "}") {
			body.Kids = append(body.Kids, p.statement())
		}
		if isDefault {
			otherwise = body
		} else {
			last.Kids[2] = p.Node(program.If, test.Line, "", test, body, nil)
			last = last.Kids[2]
		}
	}
	last.Kids[2] = otherwise
	return p.Node(program.Switch, line, "", chain)
}

func (p *java) labels(subject *program.Node) (test *program.Node, isDefault bool) {
	defer p.Restore(p.Deeper())
	for test = p.Node(program.Constant, p.Token().Line, "false"); ; p.Deeper() {
		isDefault = isDefault || p.Is("default")
		if !p.Take("case", "default", ",") {
			p.Fail()
		}
		own := p.Node(program.Unknown, p.Token().Line, p.Token().Text)
		if p.Token().Kind == program.Literal {
			own = p.Node(program.Binary, own.Line, "==", subject, p.Token().Node)
		}
		for test = p.Node(program.Binary, own.Line, "or", test, own); !p.Is(":", "->", ","); {
			p.Skip()
		}
		if p.Take(":", "->") && !p.Is("case", "default") {
			return test, isDefault
		}
	}
}
