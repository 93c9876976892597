package sql

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// ownStatement reads a statement that only one or two engines have, or gives nil.
func (p *grammar) ownStatement() Statement {
	if p.tok().role&opener == 0 {
		return nil
	}
	switch word := p.peek(0); word {
	case "locking", "lock", "current", "validtime", "transactiontime", "sequenced", "nonsequenced", "nontemporal":
		if p.requestModifiers() && !p.done() {
			return p.statement()
		}
	case "database":
		p.at++
		return &Use{Name: p.tableName()}
	case "ct", "cv":
		p.at++
		return p.createTable(&CreateTable{View: word == "cv"})
	case "pivot", "unpivot", "summarize":
		return p.query()
	case "attach":
		if isAny(p.peek(1), "table", "materialized", "view") && (p.holds("engine") || p.holds("select")) {
			return p.create()
		}
		return p.administration()
	case "detach", "system", "collect":
		return p.administration()
	case "exchange":
		p.at += 2
		first := p.tableSide()
		p.want("and")
		defer p.rest()
		return &Copy{Verb: "exchange", From: p.tableSide(), To: first, Swap: true}
	case "apply":
		if p.takeAll("apply", "changes", "into") {
			return p.applyChanges(p.tableSide())
		}
	case "put", "get":
		if p.dialect.Stages && (p.peek(1) == "file" || p.isString(1) || p.ahead(1).kind == variableToken) {
			return p.putOrGet()
		}
	case "call":
		return p.lakeProcedure()
	}
	return nil
}

// administration passes a statement that moves no data, whatever words it holds.
func (p *grammar) administration() Statement {
	verb := p.next().text
	for !p.done() && (!p.endsStatement() || isAny(p.peek(0), "drop", "set")) {
		p.at++
	}
	return &Other{Verb: verb}
}

// requestModifiers passes Teradata's LOCKING ... FOR ACCESS and its qualifiers of time, and reports whether any came.
func (p *grammar) requestModifiers() bool {
	first := p.at
	for p.dialect.PostfixAttributes {
		switch {
		case p.takeAny("locking", "lock"):
			for !p.takeAny("access", "read", "write", "exclusive", "excl", "share", "checksum", "committed") {
				p.next()
			}
			p.takeEach("mode", "nowait", "override")
		case isAny(p.peek(0), "validtime", "transactiontime") && p.peek(1) == "as":
			p.at += 3
			p.unary()
		case p.takeAny("current", "validtime", "transactiontime", "sequenced", "nonsequenced", "nontemporal"), p.at > first && p.take("and"):
		default:
			return p.at > first
		}
	}
	return false
}

// onCluster passes ClickHouse's ON CLUSTER name.
func (p *grammar) onCluster() bool {
	if !p.dialect.NamedExpressions || !p.is("on") || p.peek(1) != "cluster" || !p.isName(2) && !p.isString(2) {
		return false
	}
	p.at += 3
	return true
}

// createObject reads what follows CREATE and its modifiers, for an object that moves data and is no table; or gives nil.
func (p *grammar) createObject(first int) Statement {
	switch p.peek(0) {
	case "task", "pipe", "flow", "scheduled":
		return p.definedTask(first, "as")
	case "alert":
		return p.definedTask(first, "then")
	case "stream":
		return p.createStream(first)
	case "stage":
		return p.createStage(first)
	case "dictionary":
		return p.createDictionary()
	case "routine":
		if p.takePair("routine", "load") {
			return p.routineLoad()
		}
	}
	return nil
}

// definedTask reads the statement that a task, pipe, flow, alert or scheduled query runs, which follows a word.
func (p *grammar) definedTask(first int, word string) Statement {
	for !p.done() && (!p.is(word) || p.ahead(1).role&opener == 0 && !isAny(p.peek(1), "(", "auto") || isAny(p.peek(-1), "executed", "execute")) {
		p.at = max(p.at, int(p.tok().partner)) + 1
	}
	if p.done() {
		p.at = first
		return p.other()
	}
	p.at++
	switch {
	case p.takePair("auto", "cdc"):
		p.take("once")
		p.want("into")
		return p.applyChanges(p.tableSide())
	case isAny(p.peek(0), "begin", "declare", "execute", "call", "if", "for", "while"):
		p.continues = true
		return &Other{Verb: "create task"}
	case p.is("(") && !p.startsQuery(0):
		p.at++
		defer p.want(")")
	}
	return p.statement()
}

// createStream: STREAM name ON (TABLE | VIEW) name. Its rows are those of the table, as a view's would be.
func (p *grammar) createStream(first int) Statement {
	p.at++
	p.takeAll("if", "not", "exists")
	stream := p.tableSide()
	for !p.done() && !p.takeAny("on", "clone") {
		p.skip()
	}
	if p.takeEach("external", "dynamic", "event", "iceberg"); !p.takeAny("table", "view") && p.peek(-1) != "clone" {
		p.at = first
		return p.other()
	}
	start := p.at
	source := p.tableSide()
	defer p.rest()
	rows := p.starOver(&Source{Span: source.Span, Table: source.Table}, start)
	return &CreateTable{Span: stream.Span, Name: stream.Table, View: true, HasQuery: true, Query: rows}
}

// createStage: STAGE name ... [URL "=" string].
func (p *grammar) createStage(first int) Statement {
	p.at++
	p.takeAll("if", "not", "exists")
	stage := &CreateStage{Name: p.tableName()}
	for !p.endsStatement() {
		if p.takePair("url", "=") {
			stage.URL = p.stringValue()
		} else {
			p.skip()
		}
	}
	if stage.URL == "" {
		p.at = first
		return p.other()
	}
	return stage
}

// putOrGet: PUT file stage, GET stage file.
func (p *grammar) putOrGet() Statement {
	verb := p.next().text
	side := func() Target {
		if p.isString(0) {
			p.at++
			return Target{Span: p.since(p.at - 1), Path: p.unquoted(p.ahead(-1))}
		}
		start := p.at
		for p.next(); !p.done() && p.touches(0); {
			p.at++
		}
		path := p.text[p.tokens[start].start:p.ahead(-1).end]
		if scheme, rest, found := strings.Cut(path, "://"); found { // what follows is a path, and no host
			path = scheme + ":" + rest
		}
		return Target{Span: p.since(start), Path: path}
	}
	from := side()
	defer p.rest()
	return &Copy{Verb: verb, From: from, To: side()}
}

// applyChanges: FROM source KEYS "(" keys ")" {condition} SEQUENCE BY key [COLUMNS list], after AUTO CDC INTO table.
func (p *grammar) applyChanges(target Target) Statement {
	first := p.at
	p.want("from")
	source := p.tablePrimary()
	if !p.is("keys") {
		source.Alias = p.alias()
	}
	q := p.starOver(source, first)
	for s := q.Select; !p.done() && (!p.endsStatement() || p.is("truncate")); {
		switch {
		case p.take("keys"):
			s.GroupBy = flatten(p.parenthesised())
		case p.takeAny("where", "when"):
			s.Filters = append(s.Filters, p.expr())
		case p.takePair("sequence", "by"):
			q.OrderBy = []*Expr{p.expr()}
		case p.take("columns"):
			s.Items = nil
			for ok := true; ok; ok = p.take(",") {
				for _, e := range flatten(p.expr()) {
					s.Items = append(s.Items, Item{Expr: e})
				}
			}
		default:
			p.skip()
		}
	}
	return &Insert{Span: p.since(first), Target: target, ByName: true, Query: q}
}

// inString reads the text of the string at a token as SQL. Its spans stay those of the statement.
func (p *grammar) inString(at int, read func()) {
	t := p.tokens[at]
	open := 1
	if p.text[t.start] == '$' {
		open = strings.IndexByte(p.text[t.start+1:], '$') + 2
	}
	// An escaped quote becomes a quote and a blank, so that no offset moves.
	text, inside := []byte(p.text[:int(t.end)-open]), false
	for i := int(t.start) + open; open == 1 && i+1 < len(text); i++ {
		if quote := p.text[t.start]; text[i+1] == quote && (text[i] == quote || text[i] == '\\' && p.dialect.BackslashEscapes) {
			if text[i], text[i+1], inside = ' ', quote, !inside; !inside {
				text[i], text[i+1] = quote, ' '
			}
			i++
		}
	}
	outer, outerText, outerAt, outerFirst := p.lexer, p.text, p.at, p.first
	defer func() {
		p.lexer, p.text, p.at, p.first = outer, outerText, outerAt, outerFirst
		switch f := recover().(type) {
		case nil:
		case failure:
			f.token = at
			panic(f)
		default:
			panic(f)
		}
	}()
	p.lexer, p.text, p.at, p.first = lexer{dialect: p.dialect, words: p.words}, string(text), 1, 1
	p.chunk(p.text, int(t.start)+open)
	p.tokens = slices.Insert(p.tokens, 0, token{start: t.start, end: t.start}) // for the rules that look back
	for i := range p.tokens {
		if p.tokens[i].partner > 0 {
			p.tokens[i].partner++
		}
	}
	if read(); !p.done() {
		p.fail("the end of the string")
	}
}

// dotCommand reads a line for BTEQ or DuckDB's shell. Those that run or move what is in a file are not followed.
func dotCommand(line string) Statement {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r >= utf8.RuneSelf || !wordBytes[r] })
	if then := slices.Index(words, "then"); then >= 0 && words[0] == "if" {
		words = words[then+1:]
	}
	if len(words) > 1 && (isAny(words[0], "read", "import", "insert", "update", "delete", "ins", "upd", "del", "call", "exec") ||
		words[0] == "run" && !strings.Contains(strings.Join(words, " "), "logon") || words[0] == "export" && words[1] != "reset") {
		return &Opaque{Verb: "." + words[0]}
	}
	return &Other{Verb: "client"}
}
