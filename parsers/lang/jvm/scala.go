package jvm

import (
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

type scala struct {
	lexer
	holes []*program.Node // the parameters that each _ of the expression at hand stands for
}

// ParseScala gives a file's statements.
func ParseScala(text string) *program.Node {
	p := &scala{lexer: lexer{line: 1, isScala: true}}
	p.lex(text)
	return p.statements(false)
}

// statements reads up to a closing brace or the next case, or else to the end of the text.
func (p *scala) statements(inBraces bool) *program.Node {
	defer p.Restore(p.Deeper())
	block := p.Node(program.Block, p.Token().Line, "")
	for !p.done() && (!inBraces || !p.Is("}") && !p.startsCase()) {
		if p.Take(";") {
			continue
		}
		n := p.Tolerate(p.wholeStatement, p.endsStatement)
		if n.Kind == program.Block && n.Text == "group" {
			block.Kids = append(block.Kids, n.Kids...)
		} else {
			block.Kids = append(block.Kids, n)
		}
	}
	return block
}

func (p *scala) startsCase() bool {
	return p.Is("case") && p.Ahead(1).Text != "class" && p.Ahead(1).Text != "object"
}

func (p *scala) endsStatement() bool { return p.Token().StartsLine || p.Is(";", "}") }

func (p *scala) wholeStatement() *program.Node {
	n := p.statement()
	if !p.endsStatement() && !p.Is("case") {
		p.Fail()
	}
	return n
}

func (p *scala) modifiers() {
	for p.annotations(); p.Take("private", "protected", "override", "final", "abstract", "sealed", "implicit", "lazy", "case"); p.annotations() {
		if p.Is("[") {
			p.Skip()
		}
	}
}

func (p *scala) statement() *program.Node {
	p.modifiers()
	switch line := p.Token().Line; {
	case p.Take("package"):
		if p.Take("object") { // its members are the package's
			p.Word()
		}
		for !p.endsStatement() && !p.Is("{") {
			p.Skip()
		}
		group := p.Node(program.Block, line, "")
		if p.Is("{") && !p.Token().StartsLine {
			group = p.braces()
		}
		group.Text = "group"
		return group
	case p.Take("import"):
		return p.imported(line)
	case p.Take("val", "var"):
		n := p.Node(program.Declare, line, "", p.pattern("=", ":"), nil)
		if p.typed(); p.Take("=") && (!p.Ahead(1).StartsLine || !p.Take("_")) {
			n.Kids[1] = p.expression()
		}
		return n
	case p.Take("def"):
		return p.function(line)
	case p.Is("class", "object", "trait"):
		return p.class()
	case p.Is("type") && p.isWord(1):
		for p.Skip(); !p.endsStatement(); {
			p.Skip()
		}
		return p.Node(program.Block, line, "")
	}
	return p.expression()
}

func (p *scala) imported(line int32) *program.Node {
	group := p.Node(program.Block, line, "group")
	add := func(path, name, as string) {
		if name == "_" || name == "*" {
			group.Kids = append(group.Kids, p.Node(program.Import, line, path, nil))
		} else {
			group.Kids = append(group.Kids, p.Node(program.Import, line, path+"."+name, p.name(line, as)))
		}
	}
	for ok := true; ok; ok = p.Take(",") {
		path := p.Word()
		for p.Want("."); p.Ahead(1).Text == "."; p.At++ {
			path += "." + p.Word()
		}
		if !p.Take("{") {
			name := p.Next().Text
			add(path, name, name)
			continue
		}
		for ; !p.Take("}"); p.endItem("}") {
			name := p.Next().Text
			if p.Take("=>") {
				add(path, name, p.Next().Text)
			} else {
				add(path, name, name)
			}
		}
	}
	return group
}

// typed passes ": type" if it is there.
func (p *scala) typed() {
	if !p.Take(":") {
		return
	}
	for first := true; first || !p.endsStatement() && !p.Is("=", ",", ")", "]", "{", "<-", "if") && !p.Is("=>") || p.Is("=>") && p.Ahead(-1).Text == ")"; first = false {
		p.Skip()
	}
}

// pattern gives the names that one binds: a Name, or a List of patterns.
func (p *scala) pattern(ends ...string) *program.Node {
	defer p.Restore(p.Deeper())
	n := p.name(p.Token().Line, "_")
	for first := true; first || !p.Is(ends...) && !p.Is(",", ")") && !p.endsStatement(); first = false {
		switch {
		case p.Take("("):
			for n = p.Node(program.List, n.Line, ""); !p.Take(")"); p.endItem(")") {
				n.Kids = append(n.Kids, p.pattern())
			}
			if len(n.Kids) == 1 { // Some(x) is x
				n = n.Kids[0]
			}
		case p.Is(":"):
			p.typed()
		case first && p.isWord(0):
			n.Text = p.Word()
		default:
			p.Skip()
		}
	}
	return n
}

// parameters reads one list of them, and reports whether they are implicit.
func (p *scala) parameters() (params []*program.Node, areImplicit bool) {
	p.Want("(")
	for areImplicit = p.Is("implicit"); !p.Take(")"); p.endItem(")") {
		p.modifiers()
		p.Take("val", "var")
		param := p.Node(program.Param, p.Token().Line, p.Word(), nil)
		for !p.Is("=", ",", ")") {
			if p.Is("*") {
				param.Flags = program.Rest
			}
			p.Skip()
		}
		if p.Take("=") {
			param.Kids[0] = p.expression()
		}
		params = append(params, param)
	}
	return params, areImplicit
}

// function gives a def. Each further list of parameters is that of a function which it gives.
func (p *scala) function(line int32) *program.Node {
	defer p.Restore(p.Deeper())
	n := p.flagged(program.Valued|program.Bare, p.Node(program.Func, line, p.Next().Text, nil))
	if p.Is("[") {
		p.Skip()
	}
	inner := n
	for lists := 0; p.Is("("); lists++ {
		params, areImplicit := p.parameters()
		if p.Deeper(); lists > 0 && !areImplicit {
			inner.Kids[0] = p.flagged(program.Valued, p.Node(program.Func, line, "", nil))
			inner = inner.Kids[0]
		}
		if inner.Kids = append(inner.Kids, params...); !areImplicit {
			n.Flags &^= program.Bare
		}
	}
	if p.typed(); p.Take("=") || p.Is("{") {
		inner.Kids[0] = p.expression()
	}
	return n
}

func (p *scala) class() *program.Node {
	kind, t := p.Word(), p.Next()
	n := p.Node(program.Class, t.Line, t.Text, nil, p.Node(program.List, t.Line, ""))
	if kind == "object" {
		n.Flags = program.Singleton
	}
	if p.Is("[") {
		p.Skip()
	}
	if !p.Token().StartsLine {
		p.modifiers()
	}
	for p.Is("(") && (!p.Token().StartsLine || p.Ahead(1).Text == "implicit") {
		params, _ := p.parameters()
		n.Kids = append(n.Kids, params...)
	}
	p.template(n, p.Take("extends") && !p.Is("{"))
	return n
}

// template reads a class's bases and body.
func (p *scala) template(class *program.Node, hasBases bool) {
	for ; hasBases; hasBases = p.Take("with") {
		base := p.name(p.Token().Line, p.Word())
		for depth := p.Deeper(); ; p.Deeper() {
			if !p.Take(".") {
				p.Restore(depth)
				break
			}
			base = p.Node(program.Member, base.Line, p.Word(), base)
		}
		if p.Is("[") {
			p.Skip()
		}
		if p.Is("(") && !p.Token().StartsLine {
			base = p.Node(program.Apply, base.Line, "", p.arguments(base)...)
		}
		class.Kids[1].Kids = append(class.Kids[1].Kids, base)
	}
	class.Kids[0] = p.Node(program.Block, class.Line, "")
	if p.Take("{") {
		p.lambdaHead() // a self type
		class.Kids[0] = p.statements(true)
		p.Want("}")
	}
}
