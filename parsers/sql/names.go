package sql

import (
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// identifier: a word or a quoted name.
func (p *grammar) identifier() string {
	t := p.tok()
	switch t.kind {
	case wordToken:
		p.at++
		return t.text
	case quotedToken:
		p.at++
		name := unquote(p.raw(t), false)
		if p.dialect.QuotedCase != engine.CaseIgnored && !hasVariable(name) {
			return p.dialect.QuotedCase.Of(name)
		}
		return lowerName(name)
	default:
		p.fail("a name")
		return ""
	}
}

// label: an identifier, or a string in its place.
func (p *grammar) label() string {
	if p.dialect.IdentifierClause && p.is("identifier") && p.peek(1) == "(" && p.isString(2) && p.peek(3) == ")" {
		p.at += 2
		defer p.want(")")
	}
	if p.isString(0) {
		return lowerName(p.stringValue())
	}
	if kind := p.tok().kind; kind == variableToken || kind == numberToken {
		return strings.ToLower(p.raw(p.next()))
	}
	return p.identifier()
}

func unquote(quoted string, escapes bool) string {
	if quoted[0] == '$' {
		tag := strings.IndexByte(quoted[1:], '$') + 2
		return quoted[tag : len(quoted)-tag]
	}
	inner, closer := quoted[1:len(quoted)-1], quoted[len(quoted)-1:]
	if closer == "`" {
		inner = strings.TrimSuffix(inner, `\`) // \`a\`, as pasted from a shell script
	}
	if strings.IndexByte(inner, closer[0]) >= 0 {
		inner = strings.ReplaceAll(inner, closer+closer, closer)
	}
	if escapes && strings.IndexByte(inner, '\\') >= 0 {
		inner = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\;`, ";").Replace(inner)
	}
	return inner
}

// stringValue: a string, or several in a row. Where a name cannot stand, one in double quotes will do.
func (p *grammar) stringValue() string {
	if p.tok().kind == wordToken && p.isString(1) && p.touches(1) {
		p.at++ // N'', E''
	}
	if !p.isString(0) && p.tok().kind != quotedToken && p.tok().role != variables {
		p.fail("a string")
	}
	if p.tok().kind == wordToken {
		return p.next().text
	}
	value := p.unquoted(p.next())
	for n := 0; p.isString(0) && n < 100; n++ {
		value += p.unquoted(p.next())
	}
	return value
}

func (p *grammar) unquoted(t *token) string {
	quoted := p.raw(t)
	if p.dialect.TripleQuotes && len(quoted) >= len(`""""""`) && quoted[1] == quoted[0] && quoted[2] == quoted[0] {
		quoted = quoted[2 : len(quoted)-2]
	}
	return unquote(quoted, p.dialect.BackslashEscapes)
}

// name: identifier {"." identifier}.
func (p *grammar) name() Name {
	name := p.strings.Append(nil, p.identifier())
	for p.is(".") && !isAny(p.peek(1), "*", ":", "^") {
		if p.at++; p.is(".") && p.dialect.EmptySchemas {
			name = p.strings.Append(name, "") // db..t
			continue
		}
		name = p.strings.Append(name, p.identifier())
	}
	return name
}

// tableName: a name in any of the forms that only a table's has.
func (p *grammar) tableName() Name {
	switch t := p.tok(); {
	case t.kind == variableToken:
		return Name{p.label()}
	case t.text == "identifier" && p.peek(1) == "(" && (p.isString(2) || p.dialect.IdentifierClause):
		return p.identifierClause()
	case t.kind == stringToken && p.dialect.StringTables:
		return p.parsedName(p.stringValue())
	case t.role&reserved != 0 && p.peek(1) != ".":
		p.fail("a table")
	case t.text == "{" && p.dialect.TypedParameters && p.peek(2) == ":":
		name := Name{"${" + p.raw(p.ahead(1)) + "}"}
		if p.skip(); p.take(".") {
			name = append(name, p.tableName()...)
		}
		return name
	case p.dialect.DashedNames && p.isName(0):
		return p.dashedName()
	case p.dialect.EmptySchemas && t.text == ".": // ..t
		p.takeEach(".")
	}
	quoted := p.tok().kind == quotedToken
	name := p.name()
	if len(name) == 2 && name[0] == "live" && p.dialect.LiveSchema {
		return name[1:]
	}
	if quoted && len(name) == 1 && p.dialect.DottedQuotes && strings.Contains(name[0], ".") {
		return p.parsedName(name[0])
	}
	if p.tok().kind == variableToken && p.touches(0) && p.dialect.AtVersions { // a version or branch
		p.at++
	}
	if p.dialect.DatabaseLinks && p.tok().kind == variableToken && p.touches(0) { // a database link
		link := strings.ReplaceAll(p.label(), `"`, "")
		for p.take(".") {
			p.identifier()
		}
		return append(Name{link[1:], "", ""}[:4-min(len(name), 3)], name...)
	}
	return name
}

// dashedName reads BigQuery's my-project.dataset.t_*, however its parts are quoted.
func (p *grammar) dashedName() Name {
	first := p.next()
	for p.is(".") && p.peek(1) != "*" || p.peek(-1) == "." && p.isName(0) ||
		p.touches(0) && (p.isName(0) || p.tok().kind == numberToken || isAny(p.peek(0), "-", "*", ".")) {
		p.at++
	}
	text := strings.ReplaceAll(p.text[first.start:p.ahead(-1).end], "`", "")
	name := p.parsedName(text)
	if len(name) == 2 && name[0] == "_session" { // where temporary tables are
		name = name[1:]
	}
	last := &name[len(name)-1]
	if table, partition, found := strings.Cut(*last, "$"); found && table != "" && partition != "" && isDigit(partition[0]) {
		*last = table
	}
	return name
}

// identifierClause: IDENTIFIER "(" string {"||" string} ")". A part that is not a string is an unknown variable.
func (p *grammar) identifierClause() Name {
	p.at++
	var text strings.Builder
	for end := p.open(); p.at < end; p.takePair("|", "|") {
		if p.isString(0) {
			text.WriteString(p.stringValue())
			continue
		}
		p.take(":")
		text.WriteString("${" + strings.TrimPrefix(p.label(), "$") + "}")
		for p.at < end && !p.is("|") {
			p.skip()
		}
	}
	p.want(")")
	return p.parsedName(text.String())
}

func (p *grammar) parsedName(text string) Name {
	name := ParseName(text)
	if len(name) == 0 {
		p.fail("a table")
	}
	return name
}

// identifiers: "(" label {"," label} ")". Whatever follows each, such as a type, is passed over.
func (p *grammar) identifiers() (names []string) {
	end := p.open()
	for !p.is(")") {
		if p.take("*") { // any further columns, of one type or of any
			p.close(end)
			return p.strings.Append(names, "*")
		}
		name := p.label()
		for p.take(".") {
			if field := p.identifier(); !p.dialect.FieldTargets {
				name = field // t.c, where PostgreSQL would mean c.field
			}
		}
		names = p.strings.Append(names, name)
		if p.take("as") || p.isName(0) && !isAny(p.peek(0), "comment", "asc", "desc") {
			p.dataType()
		}
		for p.at < end && !p.is(",") {
			p.skip()
		}
		if !p.take(",") {
			break
		}
	}
	p.want(")")
	return names
}

// alias: [AS] label, or nothing.
func (p *grammar) alias() string {
	if p.is("as") && p.peek(1) != "(" {
		if p.at++; p.tok().trait&ordinaryName != 0 {
			return p.next().text
		}
		if p.tok().role&reserved != 0 && !p.nextEndsItem() {
			p.fail("an alias")
		}
		return p.label()
	}
	switch t := p.tok(); {
	case t.kind == quotedToken:
	case t.kind != wordToken || t.role&reserved != 0:
		return ""
	case t.role&clause != 0 && p.isLoneWord():
	case t.role&clause != 0 && (!p.nextEndsItem() || t.text == "end" && p.blocks > 0):
		return ""
	case p.dialect.MapReduce && (t.text == "map" || t.text == "reduce") && p.startsQuery(0) && p.hasScript():
		return ""
	case t.text == "log" && p.peek(1) == "errors", t.text == "bulk" && p.peek(1) == "collect",
		t.text == "lifecycle" && p.ahead(1).kind == numberToken, t.text == "model" && p.isModel(), t.text == "exclude" && p.isLateExclude(), t.text == "in" && p.peek(1) == "partition", t.text == "remove" && p.peek(1) == "duplicates", t.text == "directed" && p.peek(1) == "join",
		t.text == "all" && p.dialect.PostfixAttributes, t.text == "logging" && p.dialect.PostfixAttributes:
		return ""
	case t.role&opener != 0 && p.startsLine() && !p.nextEndsItem() && p.ahead(1).role&clause == 0:
		return "" // the next statement, after a missing semicolon
	}
	return p.identifier()
}

// isLoneWord reports whether a word that may open a clause does not, as another clause follows at once.
func (p *grammar) isLoneWord() bool {
	return isAny(p.peek(1), "join", "left", "right", "inner", "cross", "full", "natural", "union", "group", "order", "having", "limit", "using") &&
		(p.peek(2) != "(" || !isAny(p.peek(1), "left", "right")) &&
		isAny(p.peek(0), "start", "connect", "output", "row", "sample", "partition", "option", "lock", "force", "ignore", "emit",
			"stored", "sort", "cluster", "window", "pivot", "procedure")
}

// hasScript reports whether USING 'script' follows in this query.
func (p *grammar) hasScript() bool {
	for i := p.at; p.tokens[i].kind != endToken && !isAny(p.tokens[i].text, ")", "select", "insert"); i = max(i, int(p.tokens[i].partner)) + 1 {
		if p.tokens[i].text == "using" {
			return p.tokens[i+1].kind == stringToken
		}
	}
	return false
}

// nextEndsItem reports whether the token after the one at hand can only follow a whole select item or table.
func (p *grammar) nextEndsItem() bool {
	t := p.ahead(1)
	return t.kind == endToken || t.text == "," || t.text == ")" || t.text == "where" ||
		t.text == "from" && !p.is("delete") || t.text == "on" && !p.is("set") && (!p.is("expand") || p.tok().role&clause == 0)
}

// ParseName splits a dotted name, whose parts may be quoted in any dialect's way.
func ParseName(text string) (name Name) {
	text = strings.TrimSpace(text)
	for i := 0; i < len(text); i++ {
		var end int
		if quote := strings.IndexByte("`\"[", text[i]); quote >= 0 {
			if end = quoteEnd(text, i, "`\"]"[quote], false); end > 0 && (end == len(text) || text[end] == '.') {
				name, i = append(name, lowerName(unquote(text[i:end], false))), end
				continue
			}
		}
		for end = i; end < len(text) && text[end] != '.'; {
			end = max(variableEnd(text, end), end+1)
		}
		name, i = append(name, lowerName(strings.TrimSpace(text[i:end]))), end
	}
	return name
}

// Canonical gives a text's tokens apart by one blank: without comments and outer parentheses, with names unquoted and
// in lower case, and with one spelling for each comparison.
func Canonical(text string, d *engine.Engine) string {
	words := dictionaries.Get().(*dictionary) //nolint:forcetypeassert // the pool holds nothing else
	defer dictionaries.Put(words)
	l := lexer{dialect: d, words: words}
	for i := l.blank(text, 0); i < len(text); {
		i = l.blank(text, int(l.token(text, i).end))
	}
	first, end := 0, len(l.tokens)
	for first+2 < end && l.tokens[first].text == "(" && int(l.tokens[first].partner) == end-1 {
		first, end = first+1, end-1
	}
	parts := make([]string, 0, end-first)
	for _, t := range l.tokens[first:end] {
		switch raw, last := text[t.start:t.end], len(parts)-1; {
		case t.kind == wordToken:
			parts = append(parts, t.text)
		case t.kind == quotedToken:
			parts = append(parts, lowerName(unquote(raw, false)))
		case raw == "=" && last >= 0 && parts[last] == "!":
			parts = append(parts[:last], "<", ">")
		case raw != "=" || last < 0 || parts[last] != "=":
			parts = append(parts, raw)
		}
	}
	return strings.Join(parts, " ")
}

var dictionaries = sync.Pool{New: func() any { return new(dictionary) }}
