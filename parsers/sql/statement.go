package sql

import (
	"slices"
	"strings"
)

// statement reads one statement of any kind.
func (p *grammar) statement() Statement {
	p.enter()
	defer func() { p.depth-- }()
	if s := p.ownStatement(); s != nil {
		return s
	}
	if s := p.procedural(); s != nil {
		return s
	}
	if p.tok().kind == variableToken {
		return p.variableStatement()
	}
	if s := p.schemaSetting(); s != nil {
		return s
	}
	switch p.peek(0) {
	case "replace":
		if p.peek(1) == "table" || !p.dialect.ReplaceInserts && isAny(p.peek(1), "view", "recursive") {
			return p.create()
		}
		fallthrough
	case "select", "with", "insert", "upsert", "update", "delete", "merge", "from", "values", "table", "map", "reduce", "(":
		if p.is("update") && p.peek(1) == "statistics" || p.is("delete") && p.dialect.ResourceCommands && isResource(p.peek(1)) {
			return p.other()
		}
		s := p.queryOrWrite()
		if q, ok := s.(*Query); ok {
			return p.withInto(q)
		}
		if p.dialect.PostfixAttributes && p.is("else") && p.peek(1) == "insert" && p.take("else") { // Teradata's UPDATE ... ELSE INSERT
			return &Several{Verb: "merge", Statements: []Statement{s, p.queryOrWrite()}}
		}
		return s
	case "create":
		return p.create()
	case "function":
		p.at++
		return p.createFunction(&CreateFunction{Temporary: true})
	case "alter":
		return p.alter()
	case "drop", "truncate":
		return p.drop()
	case "rename":
		return p.rename()
	case "comment":
		return p.comment()
	case "use", "switch":
		return p.use()
	case "set":
		return p.set()
	case "load":
		return p.load()
	case "export":
		return p.export()
	case "import":
		return p.importTable()
	case "unload":
		return p.unload()
	case "clone":
		return p.clone()
	case "copy":
		return p.copy()
	case "bulk":
		return p.bulkInsert()
	case "cache":
		return p.cache()
	case "explain", "describe", "desc":
		return p.explain()
	case "compile":
		return p.compile()
	case "cost":
		if p.takePair("cost", "sql") {
			return &Explain{Verb: "explain", Statement: p.statement()}
		}
	case "sql":
		p.at++
		return p.statement()
	case "submit":
		return p.scheduled("as")
	case "call", "source", "pai", "jar", "repl":
		return p.opaque(p.peek(0))
	}
	if p.tok().role&opener == 0 && !isConsoleCommand(p.peek(0)) {
		p.fail("a statement")
	}
	return p.other()
}

// scheduled reads the statement that StarRocks's SUBMIT TASK or Doris's CREATE JOB runs, which follows a word.
func (p *grammar) scheduled(word string) Statement {
	at := p.distanceTo(word)
	if at < 0 || !isAny(p.peek(1), "task", "job") {
		return p.opaque(p.peek(0))
	}
	p.at += at + 1
	return p.statement()
}

func isResource(word string) bool {
	return isAny(word, "jar", "jars", "file", "files", "archive", "archives")
}

// endsStatement reports whether the statement is over: at its terminator, or where a line plainly starts another.
func (p *grammar) endsStatement() bool {
	t := p.tok()
	if t.role&opener == 0 {
		return t.kind == endToken
	}
	next := p.peek(1)
	if p.dialect.OptionalSemicolons && p.at > p.first && (p.peek(-1) != "on" || next == "into") && !isAny(p.peek(-1), "for", "after", "of", ",", "as", "grant", "revoke", "deny") &&
		(isAny(t.text, "insert", "select", "update", "delete", "merge", "create", "declare", "exec", "begin", "end", "print", "while", "else") ||
			t.text == "set" && p.ahead(1).kind == variableToken) {
		return true
	}
	switch t.text {
	case "insert":
		return p.startsLine() && (next == "into" || next == "overwrite")
	case "create":
		return p.startsLine() && p.peek(-1) != "show"
	case "drop", "alter", "truncate":
		return p.startsLine() && (next == "table" || next == "view")
	case "use":
		return p.startsLine() && next != "index"
	case "select":
		return p.startsLine()
	case "with":
		return p.startsLine() && p.peek(2) == "as" && p.peek(3) == "("
	case "set":
		return p.startsLine() && (p.peek(2) == "." || p.peek(2) == ":" || p.ahead(1).kind == variableToken)
	case "delete", "merge":
		return p.startsLine() && (next == "from" || next == "into")
	case "update":
		return p.startsLine() && (p.peek(2) == "set" || p.peek(2) == "." && p.peek(4) == "set")
	case "if":
		return p.dialect.OptionalSemicolons && p.startsLine()
	}
	return false
}

// rest passes what is left of a statement.
func (p *grammar) rest() {
	for !p.endsStatement() {
		p.skip()
	}
}

// other passes a statement that moves no data. One that turns out to hold a write is opaque.
func (p *grammar) other() Statement {
	verb := p.next().text
	s := &Other{Verb: verb}
	administers := isAny(verb, "grant", "revoke", "deny", "show")
	if isAny(verb, "create", "alter", "drop", "show", "begin", "start") && p.tok().kind == wordToken {
		s.Verb += " " + p.peek(0)
		if p.is("or") && p.isName(2) {
			s.Verb = verb + " " + p.peek(2)
		}
	}
	hides := verb == "create" && isAny(p.peek(0), "database", "schema", "transient", "or") && p.holds("clone") ||
		verb == "alter" && isAny(p.peek(0), "database", "schema") && (p.holds("swap") || p.holds("rename")) ||
		isAny(verb, "export", "import") && p.is("database") || s.Verb == "create sync" || verb == "flashback" && p.holds("rename")
	for !p.done() && (!p.endsStatement() || administers && !p.surelyStarts() || isAny(p.peek(-1), "as", "do", "instead", "also", "for", "(")) {
		switch t := p.tok(); {
		case t.kind == brokenToken && strings.ContainsAny(p.raw(t), `'"`):
			p.fail("the rest of the statement")
		case s.Table == nil && p.isName(0) && p.tok().role&reserved == 0 && !p.is("table") && p.namesTable(verb):
			s.Table = p.name()
			continue
		case !administers && (t.text == "insert" && isAny(p.peek(1), "into", "overwrite") || t.text == "delete" && p.peek(1) == "from" ||
			t.text == "update" && p.peek(2) == "set" || t.text == "merge" && p.peek(1) == "into" || t.text == "as" && isAny(p.peek(1), "select", "database")):
			hides = true
		}
		p.at++
	}
	if hides {
		return &Opaque{Verb: s.Verb}
	}
	return s
}

// surelyStarts tells a statement that starts a line from a privilege, or from what SHOW is to show.
func (p *grammar) surelyStarts() bool {
	return isAny(p.peek(1), "into", "overwrite") || p.at > p.first+1 && !isAny(p.peek(-1), ",", "for") && p.peek(1) != "on" && p.peek(1) != ","
}

// namesTable reports whether the name at hand is that of the table that a statement is about.
func (p *grammar) namesTable(verb string) bool {
	switch before := p.peek(-1); verb {
	case "describe", "desc":
		return !isAny(p.peek(0), "formatted", "extended", "function", "database", "schema", "input", "output", "catalog") &&
			isAny(before, verb, "formatted", "extended", "table")
	case "show":
		return isAny(before, "table", "view", "partitions") && !p.is("extended") ||
			isAny(before, "from", "in", "for") && isAny(p.peek(-2), "columns", "stats", "index")
	case "read":
		return before == verb
	case "analyze", "msck", "restore", "reorg", "undrop", "refresh", "optimize", "repair", "vacuum":
		return before == "table" || before == verb && p.ahead(1).kind != wordToken
	}
	return false
}

// opaque passes a statement whose effect cannot be read.
func (p *grammar) opaque(verb string) Statement {
	s := &Opaque{Verb: verb}
	if p.at++; p.isName(0) && (verb == "call" || verb == "exec" || verb == "execute") {
		s.Subject = strings.Join(p.name(), ".")
	}
	for !p.done() && (!p.endsStatement() || !p.dialect.OptionalSemicolons) {
		p.at++
	}
	return s
}

// use: USE [CATALOG | SCHEMA | DATABASE] name.
func (p *grammar) use() Statement {
	if isAny(p.peek(1), "modules", "role", "warehouse", "secondary") && (p.isName(2) || p.isString(2)) && !startsLine(p.text, int(p.ahead(2).start)) || p.ahead(1).kind == endToken {
		return p.other()
	}
	use := &Use{Catalog: p.next().text == "switch"}
	if (p.isName(1) || p.isString(1)) && !startsLine(p.text, int(p.ahead(1).start)) && p.takeAny("catalog", "schema", "database", "namespace") {
		use.Catalog, use.Schema = p.peek(-1) == "catalog", p.peek(-1) == "schema"
	}
	if p.isString(0) {
		use.Name = p.parsedName(p.stringValue())
	} else {
		use.Name = p.tableName()
	}
	if p.takeAll("with", "-", "settings"); p.tok().kind == variableToken && p.touches(0) { // Doris's compute group
		p.at++
	}
	return use
}

// set: SET key = value, whose value is the text as it stands.
func (p *grammar) set() Statement {
	first := p.at
	p.at++
	if p.isName(1) || p.peek(1) == "(" {
		p.takeAny("session", "local", "var", "variable")
	}
	switch {
	case p.dialect.SearchPath && p.takeAny("search_path", "schema"):
		p.takeAny("to", "=")
		return p.schemaList()
	case p.dialect.OptionalSemicolons:
		p.at = first
		return p.other()
	case p.is("catalog") && p.isName(1):
		p.at++
		return &Use{Catalog: true, Name: p.name()}
	}
	key := p.at
	for !p.endsStatement() && !p.is("=") {
		p.at++
	}
	if !p.is("=") || p.at == key {
		p.at = first
		return p.other()
	}
	set := &Set{Key: p.text[p.tokens[key].start:p.tokens[p.at-1].end]}
	p.at++
	value := p.at
	for !p.done() && (p.at == value && p.is("select") || !p.endsStatement()) {
		p.at = max(p.at, int(p.tok().partner)) + 1
	}
	if p.at > value {
		set.Value = p.text[p.tokens[value].start:p.tokens[p.at-1].end]
	}
	if p.tokens[key].kind == stringToken { // Flink quotes both
		if set.Key = strings.Trim(set.Key, `'"`); p.at == value+1 && p.tokens[value].kind == stringToken {
			set.Value = unquote(set.Value, false)
		}
	}
	return set
}

// holds reports whether a word comes before the next semicolon.
func (p *grammar) holds(word string) bool { return p.distanceTo(word) >= 0 }

// distanceTo gives how many tokens ahead a word is, or -1.
func (p *grammar) distanceTo(word string) int {
	return slices.IndexFunc(p.tokens[p.at:], func(t token) bool { return t.text == word })
}

// cache: CACHE [LAZY] TABLE name [OPTIONS] [[AS] query].
func (p *grammar) cache() Statement {
	first := p.at
	p.at++
	if p.take("lazy"); p.take("table") {
		if c, ok := p.createTable(&CreateTable{View: true, Temporary: true}).(*CreateTable); ok && c.HasQuery {
			c.Options = nil
			return c
		}
	}
	p.at = first
	return p.other()
}

// explain: EXPLAIN [options] statement.
func (p *grammar) explain() Statement {
	first := p.at
	e := &Explain{Verb: "explain"}
	for p.at++; !p.done(); p.skip() {
		if p.startsQuery(0) && !p.is("table") || isAny(p.peek(0), "insert", "update", "delete", "merge", "replace") && p.ahead(1).kind != endToken ||
			p.tokens[first].text == "explain" && isAny(p.peek(0), "create", "alter", "drop", "truncate", "load", "show", "use", "describe", "desc",
				"table", "with", "execute", "export", "import", "grant", "revoke", "set", "cache", "declare", "explain", "msck", "refresh") {
			e.Statement = p.statement()
			return e
		}
		if p.is("statement") && p.peek(1) == "set" {
			break
		}
		if p.is("analyze") && p.peek(1) == "table" {
			break
		}
		for i := p.at; i <= max(p.at, int(p.tok().partner)); i++ {
			if isAny(p.tokens[i].text, "analyze", "analyse") && !isAny(p.tokens[i+1].text, "false", "off") {
				e.Analyze = true
			}
		}
	}
	if p.takeAll("statement", "set", "begin") {
		p.explainsSet, p.continues = true, true
		return &Other{Verb: "explain"}
	}
	p.at = first
	return p.other()
}

// compile: Flink's COMPILE [AND EXECUTE] PLAN path FOR (insert | STATEMENT SET BEGIN).
func (p *grammar) compile() Statement {
	if !p.dialect.StatementSets {
		return p.other()
	}
	runs := p.peek(1) == "and"
	for !p.take("for") {
		p.next()
	}
	if p.takeAll("statement", "set", "begin") {
		p.explainsSet, p.continues = !runs, true
		return &Other{Verb: "begin statement"}
	}
	return &Explain{Verb: "explain", Analyze: runs, Statement: p.statement()}
}
