package sql

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// program is what the grammar knows of the routine or script around a statement.
type program struct {
	language *engine.Procedural
	routine  *Routine
	blocks   int    // that are open
	fences   int    // see fence
	dynamic  bool   // the text was built by a program, and has marks for the values that it is given
	binds    bool   // an operand may be one of a program's variables
	marks    []mark // so far
	captured *capture
}

// noLanguage stands in for the procedural language of an engine that has none.
var noLanguage = &engine.Procedural{NoRoutines: true}

func languageOf(d *engine.Engine) *engine.Procedural { return cmp.Or(d.Procedural, noLanguage) }

// A capture is where the rows of the statement at hand go, or come from.
type capture struct {
	places []Place // RETURNING ... INTO
	target *Target // OUTPUT ... INTO
	rows   *Rows   // INSERT ... EXEC
}

// simpleStatement reads a statement that holds no block.
func (p *grammar) simpleStatement() Statement {
	s := p.statement()
	c := p.captured
	insert, _ := s.(*Insert)
	switch p.captured = nil; {
	case insert != nil && c != nil && c.rows != nil:
		return &InsertRows{Target: insert.Target, From: *c.rows}
	case insert != nil && p.blocks > 0 && p.language.Packages && p.insertsRecord(insert):
		return &InsertRows{Target: insert.Target, From: Rows{Value: insert.Query.Values[0][0]}}
	case c == nil:
		return s
	case c.target != nil:
		return &InsertRows{Target: *c.target, From: Rows{Write: s}}
	}
	return &Assign{Sets: []Assigned{{Places: c.places, From: Rows{Write: s}}}}
}

// insertsRecord reports whether VALUES has no parentheses.
func (p *grammar) insertsRecord(insert *Insert) bool {
	if insert.Query == nil || len(insert.Query.Values) != 1 || len(insert.Query.Values[0]) != 1 {
		return false
	}
	return p.tokens[p.find(p.first, "values")+1].text != "("
}

// procedural reads a simple statement that only programs have, or gives nil.
func (p *grammar) procedural() Statement {
	if p.blocks > 0 {
		if s := p.blockStatement(); s != nil {
			return s
		}
	}
	switch p.peek(0) {
	case "end":
		return p.end()
	case "declare":
		return p.declare()
	case "set":
		return p.setVariables()
	case "create":
		return p.createAlias()
	case "call":
		return p.callStatement()
	case "exec", "execute":
		return p.execute()
	case "prepare":
		return p.prepare()
	}
	if p.blocks == 0 && !p.language.BlocksInScripts {
		return nil
	}
	switch p.peek(0) {
	case "open":
		return p.openCursor()
	case "fetch":
		return p.fetch()
	case "return":
		return p.returnStatement()
	case "do":
		p.at++
		return &Evaluate{Exprs: p.exprList()}
	case "break", "continue", "goto", "throw":
		return p.jump()
	case "print", "raiserror", "assert":
		return p.message()
	case "save", "revert", "reconfigure":
		return p.other()
	}
	return nil
}

// blockStatement reads what can stand only inside a block or routine, or gives nil.
func (p *grammar) blockStatement() Statement {
	if p.startsAssignment() {
		return p.assignment()
	}
	if n := p.directiveWords(); n > 0 {
		p.at, p.continues = p.at+n, true
		return &Other{Verb: "directive"}
	}
	switch word := p.peek(0); word {
	case "null", "pragma", "await", "move":
		p.at = p.last()
		return &Other{Verb: word}
	case "exit", "leave", "iterate", "continue", "goto", "signal", "resignal":
		return p.jump()
	case "raise":
		if isAny(p.peek(1), "notice", "info", "log", "debug", "warning") {
			return p.message()
		}
		return p.jump()
	case "let":
		p.at++
		return &Declare{Locals: []Local{p.local()}}
	case "get":
		return p.diagnostics()
	case "perform":
		if p.language.ExecuteIsText {
			return p.perform()
		}
	case "pipe":
		if p.takeAll("pipe", "row") {
			return &Return{From: &Rows{Value: p.expr()}, More: true}
		}
	case "async":
		if p.ahead(1).partner > 0 {
			p.at++
			return &Assign{Sets: []Assigned{{From: p.value()}}}
		}
	}
	if p.language.ExecuteIsText && p.tok().role&opener == 0 && p.isName(0) && p.tokens[p.last()-1].text == ")" { // as engines that also speak PL/SQL allow
		return p.bareCall()
	}
	if p.language.Packages && p.isName(0) && (p.peek(1) == "." || !isAny(p.peek(0), "select", "insert", "update", "delete", "merge", "with",
		"commit", "rollback", "savepoint", "set", "lock", "open", "close", "fetch", "execute", "return", "call", "end", "else", "when",
		"create", "alter", "drop", "truncate", "grant")) {
		return p.bareCall()
	}
	return nil
}

// end passes an END that closes no block: a transaction's, or that of a set of statements.
func (p *grammar) end() Statement {
	p.explainsSet = false
	if p.at += p.endWords(); p.language.ExecuteIsText || p.peek(-1) == "end" && p.is("conversation") {
		p.rest()
	}
	p.continues = p.language.OneStatementArm
	return &Other{Verb: "end"}
}

// place: a variable with its fields and subscripts.
func (p *grammar) place() (place Place) {
	if p.is("identifier") && p.peek(1) == "(" && p.dialect.IdentifierClause {
		return Place{Name: p.tableName()}
	}
	p.take(":")
	for ok := true; ok; ok = p.take(".") {
		place.Name = p.strings.Append(place.Name, p.label())
		for p.is("[") || p.is("(") && p.language.Packages {
			place.Element = true
			p.at = max(p.at, int(p.tok().partner)) + 1
		}
	}
	return place
}

func (p *grammar) places() (list []Place) {
	for ok := true; ok; ok = p.take(",") {
		list = append(list, p.place())
	}
	return list
}

func (p *grammar) startsAssignment() bool {
	if !p.language.DeclareSections {
		return false
	}
	n := 0
	if p.is(":") {
		n++
	}
	for p.isName(n) {
		for n++; p.ahead(n).partner > 0; {
			n = int(p.ahead(n).partner) + 1 - p.at
		}
		if p.peek(n) != "." {
			return p.peek(n) == ":=" || p.peek(n) == "=" && (n == 1 || p.tok().role&opener == 0)
		}
		n++
	}
	return false
}

func (p *grammar) assignment() Statement {
	place := p.place()
	p.at++
	return &Assign{Sets: []Assigned{{Places: []Place{place}, From: p.value()}}}
}

// value reads the right side of an assignment or RETURN.
func (p *grammar) value() Rows {
	switch {
	case p.is("(") && isAny(p.peek(1), "execute", "call", "insert", "update", "delete", "merge", "show", "describe", "create"):
		var from Rows
		p.upTo(p.open(), func() { from = p.rows() })
		p.want(")")
		return from
	case p.is("async") && p.peek(1) == "(":
		p.at++
		return p.value()
	case p.is("table") && p.peek(1) == "(" && p.peek(3) == ")":
		p.at += 2
		from := Rows{Cursor: p.name()}
		p.at++
		return from
	case p.is("select") || p.is("with") || p.is("from") && p.startsQuery(0):
		return Rows{Query: p.query()}
	}
	first := p.at
	e := p.expr()
	if p.language.ExecuteIsText && (p.is("from") || p.is("where")) { // its expressions are queries with the SELECT left out
		p.at = first - 1
		return Rows{Query: p.queryAfterWord()}
	}
	if e.Kind == Subquery {
		return Rows{Query: e.Query}
	}
	return Rows{Value: e}
}

// queryAfterWord reads a query in which the token at hand stands for SELECT.
func (p *grammar) queryAfterWord() *Query {
	p.tok().text = "select"
	return p.query()
}

func (p *grammar) perform() Statement {
	if p.peek(1) == "with" {
		p.at++
		return p.query()
	}
	return p.withInto(p.queryAfterWord())
}

func (p *grammar) startsRows() bool {
	return p.startsQuery(0) || isAny(p.peek(0), "execute", "insert", "update", "delete", "merge", "with")
}

// rows reads a query, or a statement that gives rows.
func (p *grammar) rows() Rows {
	switch s := p.statement().(type) {
	case *Query:
		return Rows{Query: s}
	case *Execute:
		return Rows{Execute: s}
	case *CallProcedure:
		return Rows{Call: s}
	default:
		return Rows{Write: s}
	}
}

// setVariables reads a SET that assigns to variables, and gives nil for any other.
func (p *grammar) setVariables() Statement {
	n := 1
	if isAny(p.peek(1), "var", "variable") && (p.isName(2) || p.peek(2) == "(") {
		n++
	}
	assigns := p.ahead(n).kind == variableToken || n > 1 && p.language != noLanguage ||
		(p.language.SetAssigns || p.blocks > 0 && !p.language.DeclareSections && !p.language.OneStatementArm) &&
			(p.peek(n) == "(" || isAny(p.peek(n+1), "=", ":=") || p.peek(n+1) == "." && isAny(p.peek(n+3), "=", ":=")) ||
		p.language.SessionVariables && p.holds("select")
	if !assigns {
		return nil
	}
	s := &Assign{}
	for p.at += n; !p.done(); {
		if p.is("names") || p.is("character") {
			p.rest()
			break
		}
		if set, ok := p.assigned(); ok {
			s.Sets = append(s.Sets, set)
		}
		if !p.take(",") {
			break
		}
	}
	return s
}

// assigned: (place | "(" places ")") "=" value, with an operator before the "=" or not.
func (p *grammar) assigned() (set Assigned, ok bool) {
	if p.isName(1) {
		p.takeAny("global", "session", "local", "persist", "persist_only")
	}
	first := p.at
	if p.take("(") {
		set.Places = p.places()
		p.want(")")
	} else {
		set.Places = []Place{p.place()}
	}
	switch {
	case p.is("(") || p.peek(1) == "=" && p.tok().kind == operatorToken: // a method that changes it, or +=
		p.at = first
		if e := p.expr(); p.is(".") {
			p.rest()
		} else {
			set.From.Value = e
		}
		return set, set.From.Value != nil
	case !p.take(":="):
		p.want("=")
	}
	switch {
	case p.take("on"):
		return set, false
	case p.is("cursor") && p.language.Batches:
		p.at = p.find(p.at, "for") + 1
		set.From.Query = p.query()
	default:
		set.From = p.value()
	}
	return set, true
}

// openCursor: OPEN cursor [arguments] [FOR rows | text] [USING values].
func (p *grammar) openCursor() Statement {
	if p.at++; isAny(p.peek(0), "master", "symmetric") && p.peek(1) == "key" {
		p.at = p.first
		return p.other()
	}
	_ = p.isName(1) && p.language.Batches && p.take("global")
	place := p.place()
	if place.Element { // those were arguments
		for p.at--; p.tok().partner == 0 || int(p.tok().partner) < p.last()-1; {
			p.at--
		}
		place.Element = false
	}
	if p.takeEach("no", "scroll"); !p.take("for") {
		from := Rows{Cursor: place.Name, Opens: true, Arguments: p.argumentList()}
		if p.take("using") {
			p.exprList()
		}
		return &Assign{Sets: []Assigned{{From: from}}}
	}
	set := Assigned{Places: []Place{place}}
	if p.startsRows() {
		set.From = p.rows()
	} else {
		set.From.Execute = &Execute{Text: p.expr()}
		p.executeClauses(set.From.Execute)
	}
	return &Assign{Sets: []Assigned{set}}
}

// fetch: FETCH [direction] [FROM] cursor [[BULK COLLECT] INTO places] [LIMIT n].
func (p *grammar) fetch() Statement {
	into := p.find(p.at, "into", "bulk")
	name := into - 1
	for name > p.at+2 && p.tokens[name-1].text == "." {
		name -= 2
	}
	if into == p.last() || name <= p.at {
		return p.other()
	}
	p.at = name
	set := Assigned{From: Rows{Cursor: p.place().Name}}
	p.takeAll("bulk", "collect")
	p.want("into")
	if set.Places = p.places(); p.take("limit") {
		p.expr()
	}
	return &Assign{Sets: []Assigned{set}}
}

// returnStatement: RETURN [value], RETURN NEXT [value], or RETURN QUERY rows.
func (p *grammar) returnStatement() Statement {
	p.at++
	s := &Return{}
	switch {
	case p.language.ExecuteIsText && p.is("query") && p.ahead(1).kind != endToken:
		p.at++
		return &Return{From: new(p.rows()), More: true}
	case p.language.ExecuteIsText:
		s.More = p.take("next")
	}
	if !p.done() {
		s.From = new(p.value())
	}
	return s
}

// jump: (EXIT | CONTINUE | GOTO | ...) [label] [WHEN test], or the raising of an error.
func (p *grammar) jump() Statement {
	s := &Jump{Kind: Raise}
	switch p.peek(0) {
	case "exit", "leave", "break":
		s.Kind = Leave
	case "continue", "iterate":
		s.Kind = Iterate
	case "goto":
		s.Kind = Goto
	}
	if s.Kind == Raise {
		if reads, ok := p.message().(*Evaluate); ok {
			s.When = p.node(Operator, p.first)
			s.When.Args = reads.Exprs
		}
		return s
	}
	if p.at++; p.isName(0) && !p.is("when") {
		s.Label = p.identifier()
	}
	if p.take("when") {
		s.When = p.expr()
	}
	return s
}

// message passes PRINT, RAISE or ASSERT, of which only the subqueries matter.
func (p *grammar) message() Statement {
	verb := p.next().text
	var queries []*Expr
	for !p.done() {
		switch {
		case p.is("(") && p.startsQuery(0):
			queries = append(queries, p.parenthesised())
		case p.is("select"):
			p.fail("the end of the statement")
		default:
			p.at++
		}
	}
	if queries == nil {
		return &Other{Verb: verb}
	}
	return &Evaluate{Exprs: queries}
}

// diagnostics: GET [STACKED] DIAGNOSTICS [CONDITION n] place = item {"," ...}.
func (p *grammar) diagnostics() Statement {
	s := &Assign{}
	for !p.done() {
		if !isAny(p.peek(1), "=", ":=") {
			p.at++
			continue
		}
		place := Place{Name: Name{p.label()}}
		s.Sets = append(s.Sets, Assigned{Places: []Place{place}, From: Rows{Value: p.node(Constant, p.at)}})
	}
	return s
}

// createAlias reads CREATE SYNONYM, DATABASE LINK or TYPE, and gives nil for any other CREATE.
func (p *grammar) createAlias() Statement {
	n := 1
	for isAny(p.peek(n), "or", "replace", "editionable", "noneditionable", "shared", "public") {
		n++
	}
	switch {
	case p.peek(n) == "synonym":
		s := &Synonym{Public: p.peek(n-1) == "public"}
		p.at += n + 1
		p.takeAll("if", "not", "exists")
		s.Name = p.tableName()
		p.at = p.find(p.at, "for")
		p.want("for")
		s.Target = p.tableName()
		return s
	case p.peek(n) == "database" && p.peek(n+1) == "link":
		p.at += n + 2
		p.takeAll("if", "not", "exists")
		name, _, _ := strings.Cut(p.name()[0], ".")
		s := &Link{Name: name}
		for !p.done() {
			if p.takeAll("connect", "to") {
				s.User = strings.TrimPrefix(p.identifier(), "current_user")
			} else {
				p.at++
			}
		}
		return s
	case p.peek(n) == "type" && p.language != noLanguage && p.isName(n+1):
		p.at += n + 1
		return p.typeDefinition()
	}
	return nil
}
