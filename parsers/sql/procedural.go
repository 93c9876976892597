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
		if p.takePair("pipe", "row") {
			return &Return{From: &Rows{Value: p.expr()}, More: true}
		}
	case "async":
		if p.ahead(1).partner > 0 {
			p.at++
			return &Assign{Sets: []Assigned{{From: p.value()}}}
		}
	}
	if p.language.ExecuteIsText && p.tok().role&opener == 0 && p.isName(0) && (p.tokens[p.last()-1].text == ")" || p.peek(1) == ".") { // as engines that also speak PL/SQL allow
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
			if p.takePair("connect", "to") {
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
