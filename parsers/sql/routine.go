package sql

import (
	"slices"
	"strings"
)

// routineWord gives how many tokens ahead the kind of a routine stands, if the statement at hand defines one; or -1.
func (p *grammar) routineWord() int {
	verb := p.peek(0)
	switch {
	case p.language.NoRoutines:
		return -1
	case verb == "create", verb == "alter" && p.dialect.AlterRedefines, verb == "replace" && !p.dialect.ReplaceInserts:
	case p.language.Packages:
		return p.memberWord()
	default:
		return -1
	}
	for n := 1; ; n++ {
		switch p.peek(n) {
		case "or", "replace", "alter", "editionable", "noneditionable", "secure", "temp", "temporary", "aggregate", "constraint", "table":
			if p.peek(n) == "table" && (p.peek(n+1) != "function" || !p.isName(n+2)) {
				return -1
			}
		case "definer":
			n = p.find(p.at+n, "view", "procedure", "function", "trigger", "event") - p.at - 1
		case "procedure", "proc", "trigger", "package":
			return n
		case "event":
			return p.when(p.find(p.at, "do") < p.last(), n)
		case "rule":
			return p.when(p.language.ExecuteIsText, n)
		case "type":
			return p.when(p.peek(n+1) == "body", n)
		case "function", "macro":
			// One with no list of parameters only names a class.
			open := p.find(p.at+n, "(", "as", "returns")
			return p.when(p.language.Packages || p.tokens[open].text == "(" || p.peek(n) == "macro" && p.language.ExecuteCalls, n)
		default:
			return -1
		}
	}
}

func (*grammar) when(holds bool, n int) int {
	if holds {
		return n
	}
	return -1
}

// memberWord is routineWord for a routine or package with no CREATE before it.
func (p *grammar) memberWord() int {
	n := 0
	for isAny(p.peek(n), "member", "static", "constructor", "map", "order", "overriding", "final", "instantiable", "not") {
		n++
	}
	return p.when(p.isName(n+1) && (isAny(p.peek(n), "procedure", "function") || p.peek(n) == "package" && p.routine == nil), n)
}

// A heading is what the words before a routine's body say.
type heading struct {
	*Routine
	language string
	quoted   int // the index of the string that is the body, or 0
	end      int // the index of the first token of any other body
}

// definition reads a routine, trigger or package.
func (p *Parser) definition() *Parsed {
	word := p.at + p.routineWord()
	h := &heading{Routine: &Routine{}}
	h.end = p.headingEnd(word)
	head := p.piece(h.end, 0, func() Statement {
		s := p.heading(h, word)
		if p.Dependencies && h.Kind == Trigger {
			p.parsed.Dependencies = p.dependencies(s, p.first)
		}
		return s
	})
	def := &Definition{Head: head, Routine: h.Routine}
	if _, isRead := head.Statement.(*Routine); !isRead && (head.Err == nil || h.Name == nil) {
		if head.Err == nil && h.quoted == 0 {
			p.at = p.last()
		}
		return head
	}
	outer, block := p.routine, p.innermost
	p.routine, p.innermost = h.Routine, nil
	switch {
	case h.quoted > 0:
		p.inString(h.quoted, func() { def.Body = p.routineBody(h, head, true) })
	case !p.done() || p.language.Batches:
		def.Body = p.routineBody(h, head, false)
	}
	p.routine, p.innermost = outer, block
	if outer == nil || p.language.NestedCreates {
		def.Source = p.sourceFrom(head, h.quoted > 0)
	}
	return p.holder(head, def)
}

// sourceFrom gives the script from a piece to the end of the last one.
func (p *Parser) sourceFrom(first *Parsed, alone bool) string {
	last := first
	if !alone {
		last = p.pieces[len(p.pieces)-1]
	}
	start, end := min(first.Offset-p.shift, p.resume), last.Offset-p.shift+len(last.Text)
	if end <= start || end > len(p.script) || last.Err != nil || !strings.HasSuffix(p.script[:end], last.Text) { // variables were filled in
		end = p.resume
	}
	return p.script[start:end]
}

// headingEnd gives the index of the first token of a routine's body. A body in quotes is part of the heading.
func (p *grammar) headingEnd(word int) int {
	kind, from := p.tokens[word].text, word+1
	after := func(words ...string) int { return min(p.find(from, words...)+1, p.last()) }
	switch {
	case kind == "event":
		return after("do")
	case kind == "rule":
		end := after("do")
		if isAny(p.tokens[end].text, "also", "instead") {
			end++
		}
		return end
	case kind == "trigger" && p.language.Packages:
		if end := p.find(from, "compound"); p.tokens[end+1].text == "trigger" {
			return end + 2
		}
		return p.find(from, "declare", "begin", "call")
	case kind == "trigger" && p.language.ExecuteIsText:
		return p.find(from, "execute")
	case kind == "trigger" && !p.language.Batches:
		from = p.find(from, "on") + 1
	case p.language.Packages:
		end := after("is", "as")
		for end < p.last() && p.tokens[end-2].text == "self" { // RETURN SELF AS RESULT
			from = end
			end = after("is", "as")
		}
		return end
	}
	for i := from; i < p.last(); i = max(i, int(p.tokens[i].partner)) + 1 {
		t, before, next := &p.tokens[i], &p.tokens[i-1], &p.tokens[i+1]
		switch {
		case before.text == "." || i == word+1:
		case t.text == "as" && (isAny(before.text, "execute", "exec", "old", "new", "table", "row") && !isAny(next.text, "select", "begin", "(", "return") &&
			next.kind != stringToken || p.language.Batches && before.kind == variableToken):
		case t.text == "as" && (next.kind == stringToken || p.tokens[i+2].kind == stringToken && next.end == p.tokens[i+2].start):
			if !p.language.Batches && kind != "macro" {
				return p.quotedBodyEnd(i)
			}
			return i + 1
		case t.text == "as":
			return i + 1
		case p.language.Batches && !isAny(t.text, "begin", "return"):
		case t.text == "begin" || t.text == "return" || next.text == ":" && t.kind == wordToken:
			return i
		case p.language.QuotedBodies || isAny(before.text, "character", "returns", "exists", "not", "if") || next.text == "not":
		case isAny(t.text, "select", "insert", "update", "delete", "replace", "merge", "set", "call", "with", "truncate", "create", "drop", "alter",
			"if", "while", "case", "loop", "repeat", "signal", "do", "declare"):
			return i
		}
	}
	return p.last()
}

// quotedBodyEnd gives the end of a statement whose body is a string: its terminator, or a line that starts another.
func (p *grammar) quotedBodyEnd(from int) int {
	for i := from; i < p.last(); i = max(i, int(p.tokens[i].partner)) + 1 {
		t := &p.tokens[i]
		if isAny(t.text, "create", "alter", "drop", "select", "insert", "update", "delete", "merge", "truncate", "do", "call", "grant") &&
			startsLine(p.text, int(t.start)) {
			return i
		}
	}
	return p.last()
}

// heading reads all that comes before a routine's body. A routine whose body is not SQL gives another statement.
func (p *grammar) heading(h *heading, word int) Statement {
	h.Temporary = slices.ContainsFunc(p.tokens[p.at:word], func(t token) bool { return t.text == "temp" || t.text == "temporary" })
	p.at = word
	kind := p.next().text
	switch kind {
	case "function":
		h.Kind = Function
	case "macro":
		if !p.language.ExecuteCalls {
			h.Kind = Function
		}
	case "trigger", "rule", "event":
		h.Kind = Trigger
	case "package", "type":
		if h.Kind = PackageSpec; p.take("body") {
			h.Kind = PackageBody
		}
	}
	p.takeAll("if", "not", "exists")
	h.Name = p.tableName()
	if h.Kind == Trigger {
		p.triggerClauses(h, kind)
		return h.Routine
	}
	if p.is("(") {
		h.Parameters = p.parameters()
	}
	for p.tok().kind == variableToken {
		h.Parameters = append(h.Parameters, p.routineParameter())
		p.take(",")
	}
	if foreign := p.routineClauses(h); foreign || p.language.Packages && h.end == len(p.tokens)-lookahead && !isAny(p.peek(-1), "is", "as") {
		return p.unreadRoutine(h, kind, foreign)
	}
	return h.Routine
}

// routineClauses reads what follows the parameters, and reports whether the body is in another language.
func (p *grammar) routineClauses(h *heading) (foreign bool) {
	for !p.done() {
		switch {
		case p.take("returns") || p.language.Packages && p.take("return"):
			if p.tok().kind == variableToken {
				h.Result = p.label()
			}
			if !p.is("null") {
				h.Returns = p.variableType()
			}
		case p.take("language"):
			h.language = p.label()
			h.IsPlainSQL = h.language == "sql"
		case p.takePair("authid", "current_user"), p.takeAll("execute", "as", "caller"):
			h.IsCaller = true
		case p.takePair("set", "search_path") && p.takeAny("=", "to"):
			h.Path = p.schemaList()
		case p.take("wrapped"), p.takePair("remote", "with"), p.takePair("external", "name"):
			foreign, p.at = true, p.last()
		case p.take("as"):
			if p.isString(1) && p.tok().kind == wordToken && p.touches(1) {
				p.at++
			}
			if p.isString(0) {
				h.quoted = p.at
			}
		case p.done():
		default:
			p.at = max(p.at, int(p.tok().partner)) + 1
		}
	}
	return foreign || !isAny(h.language, "", "sql", "plpgsql", "pl/pgsql") || h.quoted > 0 && !p.language.QuotedBodies
}

// unreadRoutine gives the statement for a routine that has no body here, or none in SQL. It is opaque if it may move data.
func (p *grammar) unreadRoutine(h *heading, kind string, foreign bool) Statement {
	if !foreign {
		return &Other{Verb: "declare"} // its body comes later
	}
	body := strings.ToLower(p.text[p.base:p.tok().start])
	if h.quoted > 0 {
		body = strings.ToLower(p.raw(&p.tokens[h.quoted]))
	}
	writes := h.Kind != Function || slices.ContainsFunc([]string{"insert ", "update ", "delete ", "merge ", "execute", " wrapped"},
		func(word string) bool { return strings.Contains(body, word) })
	if writes {
		return &Opaque{Verb: "create " + kind, Subject: strings.Join(h.Name, ".")}
	}
	return &CreateFunction{Name: h.Name, Temporary: h.Temporary, Reads: strings.Contains(body, "select") && strings.Contains(body, "from")}
}

// triggerClauses finds the table of a trigger or rule, and what its rows are called.
func (p *grammar) triggerClauses(h *heading, kind string) {
	if kind == "rule" {
		p.at = p.find(p.at, "to")
	} else {
		p.at = p.find(p.at, "on")
	}
	if !p.done() && kind != "event" && (!isAny(p.peek(1), "database", "schema", "all") || p.peek(2) == ".") {
		p.at++
		if h.Table = p.tableName(); p.language.Batches {
			h.RowSets = []string{"inserted", "deleted"}
		} else {
			h.Rows = []string{"new", "old"}
		}
	}
	for !p.done() {
		switch word := p.peek(0); {
		case h.Rows != nil && isAny(word, "new", "old", "new_table", "old_table") && p.peek(1) != ".":
			p.at++
			isSet := p.take("table") || strings.HasSuffix(word, "_table")
			p.take("row")
			switch p.take("as"); {
			case isSet:
				h.RowSets = append(h.RowSets, p.identifier())
			case word == "new":
				h.Rows[0] = p.identifier()
			default:
				h.Rows[1] = p.identifier()
			}
		default:
			p.at = max(p.at, int(p.tok().partner)) + 1
		}
	}
}

// foreignRoutine passes a routine of an engine whose procedural language is not read.
func (p *grammar) foreignRoutine() Statement {
	s := &Opaque{Verb: "create " + p.next().text}
	p.takeAll("if", "not", "exists")
	p.take("body")
	s.Subject, p.at = strings.Join(p.name(), "."), p.last()
	return s
}

// scriptedView passes MaxCompute's view whose body is BEGIN ... END.
func (p *grammar) scriptedView(c *CreateTable) Statement {
	p.at, p.wholeBatch = p.last(), true
	return &Opaque{Verb: "create view", Subject: strings.Join(c.Name, ".")}
}

// mayDefineRoutine reports whether a statement's first words have one of the words for a routine.
func (*grammar) mayDefineRoutine(text string) bool {
	const head = 200
	text = text[:min(len(text), head)]
	var end int
	for start := 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && text[end] > ' '; {
			end++
		}
		if word := text[start:end]; len(word) >= len("rule") && isRoutineWord(word) {
			return true
		} else if len(word) == len("as") && strings.EqualFold(word, "as") {
			break
		}
	}
	return false
}

func isRoutineWord(word string) bool {
	switch word[0] | 0x20 {
	case 'p', 'f', 'm', 't', 'e', 'r':
		for _, kind := range [...]string{"procedure", "function", "macro", "trigger", "event", "rule", "task"} {
			if len(word) == len(kind) && strings.EqualFold(word, kind) {
				return true
			}
		}
	}
	return false
}
