package jinja

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

type parser struct {
	lexer
	template *Template
	depth    int
	defining int // macros that are open
	variadic bool
}

// Parse reads a template that starts at a line. With a *SyntaxError, the template has the macros that came before it.
func Parse(source string, at eval.Origin) (*Template, error) {
	p := &parser{lexer: lexer{source: source, origin: at}, template: &Template{}}
	return p.template, p.parse()
}

var definitionTag = lazy.Regexp(`\{%[-+]?\s*(?:macro|test|snapshot)\s`)

// ParseDefinitions reads a file for its macros and snapshots, as dbt does: what stands between them need not be Jinja,
// and one that is broken does not hide the others.
func ParseDefinitions(source string, at eval.Origin) (t *Template, errs []error) {
	p := &parser{lexer: lexer{source: source, origin: at}, template: &Template{}}
	for err := p.parse(); err != nil; err = p.parse() {
		if p.defining > 0 || len(source) > maxTemplateBytes {
			errs = append(errs, err)
		}
		from := min(p.start+1, len(source))
		next := definitionTag().FindStringIndex(source[from:])
		if next == nil || len(errs) == maxGaps || len(source) > maxTemplateBytes {
			break
		}
		*p = parser{lexer: lexer{source: source, at: from + next[0], start: from, origin: p.origin, counted: p.counted}, template: p.template}
	}
	return p.template, errs
}

func (p *parser) parse() (err error) {
	defer func() {
		thrown := recover()
		if bad, ok := thrown.(*SyntaxError); ok {
			err = bad
		} else if thrown != nil {
			panic(thrown)
		}
	}()
	if len(p.source) > maxTemplateBytes {
		p.fail("the template is larger than %d MB", maxTemplateBytes>>20)
	}
	p.template.body, _ = p.body()
	return nil
}

func (p *parser) nest() {
	if p.depth++; p.depth > maxNesting {
		p.fail("tags or brackets nest more than %d deep", maxNesting)
	}
}

// body reads up to a tag that starts with one of the words, and leaves the rest of that tag unread.
func (p *parser) body(ends ...string) (body []statement, end string) {
	p.nest()
	defer func() { p.depth-- }()
	for {
		start := nextTag(p.source, p.at)
		body = p.withText(body, start)
		if start == len(p.source) {
			if len(ends) > 0 {
				p.fail("{%% %s %%} is missing", ends[len(ends)-1])
			}
			return body, ""
		}
		p.at, p.start, p.kind = start+2, start, endOfTag
		if p.source[start+1] == '#' {
			p.comment()
			continue
		}
		if p.at < len(p.source) && (p.source[p.at] == '-' || p.source[p.at] == '+') {
			p.at++
		}
		s := statement{at: p.marksAt(start)}
		if p.source[start+1] == '{' {
			p.closer = "}}"
			p.next()
			value := p.tuple(p.expression)
			p.close()
			s.node = &printTag{value, p.source[start:p.at]}
		} else {
			p.closer = "%}"
			p.next()
			name := p.name()
			if slices.Contains(ends, name) {
				return body, name
			}
			s.node = p.tag(name)
		}
		body = append(body, s)
	}
}

// withText adds the text up to the tag at end, less the blanks that the tags around it take.
func (p *parser) withText(body []statement, end int) []statement {
	start := p.at
	for p.trims && start < end && isBlank(p.source[start]) {
		start++
	}
	if end+2 < len(p.source) && p.source[end+2] == '-' {
		for end > start && isBlank(p.source[end-1]) {
			end--
		}
	}
	if start == end {
		return body
	}
	return append(body, statement{node: &eval.String{Text: p.source[start:end], Marks: p.marksAt(start)}})
}

func (p *parser) comment() {
	length := strings.Index(p.source[p.at:], "#}")
	if length < 0 {
		p.fail("a comment is not closed with #}")
	}
	p.trims = length > 0 && p.source[p.at+length-1] == '-'
	p.at += length + 2
}

func (p *parser) close() {
	if p.is(":") { // as in Python
		p.next()
	}
	if p.kind != endOfTag {
		p.fail("found %s where %s was expected", p.found(), p.closer)
	}
}

// rest closes a tag, and reads its body with the tag that ends it.
func (p *parser) rest(end string) []statement {
	p.close()
	body, _ := p.body(end)
	if p.kind == word { // the name, repeated
		p.next()
	}
	p.close()
	return body
}

func (p *parser) tag(name string) any {
	switch name {
	case "if":
		return p.ifTag()
	case "for":
		return p.forTag()
	case "set":
		return p.setTag()
	case "macro", "test", "data_test", "snapshot", "block":
		return p.definition(name)
	case "call":
		return p.callTag()
	case "filter":
		text := &captured{}
		value := p.filters(p.filter(text, false))
		text.body = p.rest("endfilter")
		return &printTag{value: value}
	case "with":
		return p.withTag()
	case "raw":
		return p.raw()
	case "materialization", "docs", "fixture":
		p.skip()
		return &doTag{&lambda{&Macro{body: p.rest("end" + name)}}}
	case "autoescape":
		p.skip()
		return &withTag{body: p.rest("endautoescape")}
	}
	tag := p.singleTag(name)
	p.close()
	return tag
}

// singleTag reads one that has no body.
func (p *parser) singleTag(name string) any {
	switch name {
	case "do":
		return &doTag{p.tuple(p.expression)}
	case "print":
		return &printTag{value: p.tuple(p.expression)}
	case "break", "continue":
		return &jumpTag{breaks: name == "break"}
	case "include":
		tag := &includeTag{file: p.expression(), optional: p.is("ignore")}
		p.skip()
		return tag
	case "import", "from":
		return p.importTag(name == "from")
	case "extends":
		return &extendsTag{p.expression()}
	}
	p.fail("{%% %s %%} is no tag that could stand here", name)
	return nil
}

func (p *parser) skip() {
	for p.kind != endOfTag {
		p.next()
	}
}

func (p *parser) ifTag() *ifTag {
	tag := &ifTag{test: p.tuple(p.expression)}
	for last := tag; ; {
		p.close()
		var end string
		switch last.then, end = p.body("elif", "else", "endif"); end {
		case "elif":
			next := statement{at: p.marksAt(p.start)}
			arm := &ifTag{test: p.tuple(p.expression)}
			next.node, last.otherwise = arm, make([]statement, 1)
			last.otherwise[0], last = next, arm
		case "else":
			last.otherwise = p.rest("endif")
			return tag
		default:
			p.close()
			return tag
		}
	}
}

func (p *parser) forTag() *forTag {
	tag := &forTag{names: p.targets()}
	p.want("in")
	tag.items = p.tuple(p.or)
	if p.accept("if") {
		tag.filter = p.expression()
	}
	p.close()
	var end string
	if tag.body, end = p.body("else", "endfor"); end == "else" {
		tag.otherwise = p.rest("endfor")
	}
	p.close()
	return tag
}

func (p *parser) targets() (names []string) {
	bracketed := p.accept("(")
	for more := true; more; more = p.accept(",") && !p.is("in") && !p.is(")") {
		names = append(names, p.name())
	}
	if bracketed {
		p.want(")")
	}
	return names
}

func (p *parser) setTag() *setTag {
	tag := &setTag{names: p.targets()}
	if p.accept(".") {
		tag.field = p.name()
	}
	if p.accept("=") {
		tag.value = p.tuple(p.expression)
		p.close()
		return tag
	}
	text := &captured{}
	tag.value = p.filters(text)
	text.body = p.rest("endset")
	return tag
}

func (p *parser) withTag() *withTag {
	tag := &withTag{}
	for more := p.kind == word; more; more = p.accept(",") {
		names := []string{p.name()}
		p.want("=")
		tag.sets = append(tag.sets, setTag{names: names, value: p.expression()})
	}
	tag.body = p.rest("endwith")
	return tag
}

func (p *parser) definition(tag string) any {
	m := &Macro{Origin: p.originAt(p.start)}
	if m.Name = p.name(); tag == "block" {
		p.skip()
	}
	p.defining++
	p.macro(m, "end"+tag)
	p.defining--
	switch {
	case tag == "block":
		return &blockTag{m}
	case tag == "snapshot":
		p.template.Snapshots = append(p.template.Snapshots, m)
		return m
	case tag != "macro":
		m.Name = "test_" + m.Name
	}
	if p.defining == 0 {
		p.template.Macros = append(p.template.Macros, m)
	}
	return m
}

func (p *parser) macro(m *Macro, end string) {
	p.parameters(m)
	outer := p.variadic
	p.variadic = false
	m.body = p.rest(end)
	m.variadic, p.variadic = p.variadic, outer
}

func (p *parser) parameters(m *Macro) {
	if !p.accept("(") {
		return
	}
	p.list(")", func() {
		var fallback expression
		if m.parameters = append(m.parameters, p.name()); p.accept("=") {
			fallback = p.expression()
		}
		m.defaults = append(m.defaults, fallback)
	})
}

func (p *parser) callTag() *printTag {
	caller := &Macro{Name: "caller", Origin: p.originAt(p.start)}
	p.parameters(caller)
	called, ok := p.expression().(*call)
	if !ok {
		p.fail("{%% call %%} needs a call")
	}
	p.macro(caller, "endcall")
	called.arguments = append(called.arguments, argument{"caller", &lambda{caller}})
	return &printTag{value: called}
}

func (p *parser) importTag(picks bool) *importTag {
	tag := &importTag{file: p.expression()}
	if picks {
		p.want("import")
	} else {
		p.want("as")
		tag.module = p.name()
	}
	for more := picks; more; more = p.accept(",") {
		name := p.name()
		if tag.names = append(tag.names, name); p.accept("as") {
			name = p.name()
		}
		tag.aliases = append(tag.aliases, name)
	}
	p.skip()
	return tag
}

var endRaw = lazy.Regexp(`\{%[-+]?\s*endraw\s*[-+]?%\}`)

func (p *parser) raw() *withTag {
	p.close()
	end := endRaw().FindStringIndex(p.source[p.at:])
	if end == nil {
		p.fail("{%% endraw %%} is missing")
	}
	tag := &withTag{body: p.withText(nil, p.at+end[0])}
	p.at += end[1]
	p.trims = p.source[p.at-3] == '-'
	return tag
}
