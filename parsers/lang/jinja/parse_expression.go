package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

func (p *parser) is(token string) bool { return p.token == token && (p.kind == word || p.kind == sign) }

func (p *parser) accept(token string) bool {
	found := p.is(token)
	if found {
		p.next()
	}
	return found
}

func (p *parser) want(token string) {
	if !p.accept(token) {
		p.fail("found %s where %s was expected", p.found(), token)
	}
}

// found describes the token, and never shows a string, which may be a password.
func (p *parser) found() string {
	if p.kind == quoted {
		return "a string"
	}
	return p.token
}

func (p *parser) name() string {
	name := p.token
	if p.kind != word {
		p.fail("found %s where a name was expected", p.found())
	}
	p.next()
	return name
}

// list reads items with commas between them, and the bracket that ends them.
func (p *parser) list(end string, item func()) {
	for !p.accept(end) {
		if item(); !p.is(end) {
			p.want(",")
		}
	}
}

// tuple reads one item, or several with commas.
func (p *parser) tuple(item func() expression) expression {
	first := item()
	if !p.is(",") {
		return first
	}
	items := []expression{first}
	for p.accept(",") && p.kind != endOfTag && !p.is(")") && !p.is("]") {
		items = append(items, item())
	}
	return &sequence{items, true}
}

func (p *parser) expression() expression {
	p.nest()
	x := p.or()
	for p.accept("if") {
		choice := &conditional{then: x, test: p.or()}
		if x = choice; p.accept("else") {
			choice.otherwise = p.expression()
		}
	}
	p.depth--
	return x
}

func (p *parser) or() expression { return p.binary(1) }

const (
	notLevel        = 3
	comparisonLevel = 4
)

// level says how tightly the token binds as an operator, or gives 0.
func (p *parser) level() int {
	if p.kind != word && p.kind != sign {
		return 0
	}
	switch p.token {
	case "or":
		return 1
	case "and":
		return 2
	case "==", "!=", "<", ">", "<=", ">=", "in", "not":
		return comparisonLevel
	case "+", "-":
		return 5
	case "~":
		return 6
	case "*", "/", "//", "%":
		return 7
	case "**":
		return 8
	}
	return 0
}

func (p *parser) binary(least int) expression {
	var x expression
	if least <= notLevel && p.accept("not") {
		p.nest()
		x = &unary{"not", p.binary(notLevel)}
		p.depth--
	} else {
		x = p.filters(p.signed())
	}
	var compared expression // the b of a < b, which a < b < c compares again
	for level := p.level(); level >= least; level = p.level() {
		operator := p.token
		if p.next(); operator == "not" {
			p.want("in")
			operator = "not in"
		}
		right := p.binary(level + 1)
		if level == comparisonLevel && compared != nil {
			x = &binary{"and", x, &binary{operator, compared, right}}
		} else {
			x = &binary{operator, x, right}
		}
		if compared = nil; level == comparisonLevel {
			compared = right
		}
	}
	return x
}

func (p *parser) signed() expression {
	if operator := p.token; p.accept("-") || p.accept("+") {
		p.nest()
		defer func() { p.depth-- }()
		return &binary{operator, &constant{0}, p.signed()}
	}
	for x := p.primary(); ; {
		switch {
		case p.accept("."):
			if p.kind == numeral {
				x = &subscript{x, p.primary()}
			} else {
				x = &attribute{x, p.name()}
			}
		case p.accept("["):
			x = p.subscript(x)
		case p.accept("("):
			x = &call{x, p.arguments()}
		default:
			return x
		}
	}
}

func (p *parser) subscript(of expression) expression {
	defer func() { p.depth-- }()
	p.nest()
	var bounds [3]expression
	colons := 0
	for ; ; colons++ {
		if !p.is(":") && (colons == 0 || !p.is("]")) {
			bounds[colons] = p.tuple(p.expression)
		}
		if colons == 2 || !p.accept(":") {
			break
		}
	}
	if p.want("]"); colons == 0 {
		return &subscript{of, bounds[0]}
	}
	return &slice{of, bounds[0], bounds[1], bounds[2]}
}

func (p *parser) arguments() (arguments []argument) {
	p.list(")", func() {
		var a argument
		if stars := p.token; p.accept("*") || p.accept("**") {
			a.name = stars
		}
		a.value = p.expression()
		if name, ok := a.value.(*variable); ok && p.accept("=") {
			a = argument{name.name, p.expression()}
		}
		arguments = append(arguments, a)
	})
	return arguments
}

func (p *parser) filters(x expression) expression {
	for {
		switch {
		case p.accept("|"):
			x = p.filter(x, false)
		case p.accept("is"):
			if p.accept("not") {
				x = &unary{"not", p.filter(x, true)}
			} else {
				x = p.filter(x, true)
			}
		default:
			return x
		}
	}
}

func (p *parser) filter(of expression, isTest bool) expression {
	f := &filter{of: of, name: p.name(), isTest: isTest}
	switch {
	case p.accept("("):
		f.arguments = p.arguments()
	case !isTest:
	case p.kind == quoted, p.kind == numeral, p.is("["), p.kind == word && !slices.Contains([]string{"else", "or", "and", "if", "is", "in", "not"}, p.token):
		f.arguments = []argument{{value: p.signed()}}
	}
	return f
}

func (p *parser) primary() expression {
	switch token := p.token; {
	case p.kind == word:
		p.next()
		return p.named(token)
	case p.kind == quoted:
		text := &eval.String{Marks: p.marksAt(p.start)}
		var parts []string
		for ; p.kind == quoted; p.next() {
			parts = append(parts, p.token)
		}
		text.Text = strings.Join(parts, "")
		return &constant{text}
	case p.kind == numeral:
		p.next()
		token = strings.ReplaceAll(token, "_", "")
		if n, err := strconv.Atoi(token); err == nil {
			return &constant{n}
		}
		f, _ := strconv.ParseFloat(token, 64)
		return &constant{f}
	case p.accept("("):
		if p.accept(")") {
			return &sequence{isTuple: true}
		}
		x := p.tuple(p.expression)
		p.want(")")
		return x
	case p.accept("["):
		list := &sequence{}
		p.list("]", func() { list.items = append(list.items, p.expression()) })
		return list
	case p.accept("{"):
		dict := &dictionary{}
		p.list("}", func() {
			dict.keys = append(dict.keys, p.expression())
			p.want(":")
			dict.values = append(dict.values, p.expression())
		})
		return dict
	}
	p.fail("found %s where a value was expected", p.found())
	return nil
}

func (p *parser) named(name string) expression {
	switch name {
	case "true", "True":
		return &constant{true}
	case "false", "False":
		return &constant{false}
	case "none", "None":
		return &constant{None}
	case "varargs", "kwargs":
		p.variadic = true
	}
	return &variable{name}
}
