package sql

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// The statements in the body of a procedure are read one by one, as those of a script are. The words that only
// steer, such as BEGIN and IF ... THEN, are statements too, which need no terminator.

// createRoutine: PROCEDURE | FUNCTION | TRIGGER | EVENT name, up to its body.
func (p *grammar) createRoutine(first int) Statement {
	kind := p.next().text
	p.takeAll("if", "not", "exists")
	p.take("body")
	routine := &Routine{Name: slices.Clone(p.name()), Function: kind == "function"}
	if p.dialect != engine.MySQL {
		return p.foreignRoutine(first, kind, routine.Name)
	}
	if p.is("(") {
		for end := p.open(); p.at < end; p.take(",") {
			routine.Gives = !p.take("in") && p.takeAny("out", "inout") || routine.Gives
			for routine.Parameters = append(routine.Parameters, p.label()); p.at < end && !p.is(","); {
				p.skip()
			}
		}
		p.want(")")
	}
	switch kind {
	case "trigger":
		for !p.take("on") {
			p.next()
		}
		routine.Table = slices.Clone(p.tableName())
		if p.takeAll("for", "each", "row"); p.takeAny("follows", "precedes") {
			p.label()
		}
	case "event":
		for !p.take("do") {
			p.skip()
		}
	default:
		for !p.done() && !p.startsBody() {
			if !p.takeAll("character", "set") && !p.takeAll("returns", "table") && !p.takeAll("sql", "security") && !p.take("comment") {
				p.skip()
			}
		}
	}
	p.routine, p.blocks, p.continues = routine, 0, true
	return routine
}

func (p *grammar) startsBody() bool {
	return p.tok().role&opener != 0 && !p.is("comment") || p.peek(1) == ":"
}

// foreignRoutine passes a routine in a procedural language that is not read. It is opaque if it may write.
func (p *grammar) foreignRoutine(first int, kind string, name Name) Statement {
	if p.dialect == engine.Oracle || p.dialect.Brackets || p.holds("atomic") {
		p.wholeBatch = true
	}
	p.at = len(p.tokens) - lookahead
	body := strings.ToLower(p.text[p.tokens[first].end:p.tok().start])
	writes := kind != "function" || p.wholeBatch || slices.ContainsFunc([]string{"insert ", "update ", "delete ", "merge ", "create ",
		"execute ", "insert\n", "update\n"}, func(word string) bool { return strings.Contains(body, word) })
	if !writes {
		return &CreateFunction{Name: name, Reads: strings.Contains(body, "select") && strings.Contains(body, "from")}
	}
	if kind == "trigger" && !p.wholeBatch {
		return &Other{Verb: "create trigger"} // it only names a function
	}
	return &Opaque{Verb: "create " + kind, Subject: strings.Join(name, ".")}
}

// procedural reads a statement that steers others, or gives nil.
func (p *grammar) procedural() Statement {
	word := p.peek(0)
	if p.isName(0) && p.peek(1) == ":" && p.dialect.RoutineBodies && isAny(p.peek(2), "begin", "loop", "while", "repeat", "for") { // a label
		p.at += 2
		return p.statement()
	}
	if p.dialect == engine.Oracle && (word == "begin" || word == "declare") || word == "do" && p.dialect == engine.Postgres {
		p.wholeBatch = p.dialect == engine.Oracle
		return p.opaque("anonymous block")
	}
	switch {
	case word == "end":
		p.end()
	case word == "declare":
		return p.declare()
	case !p.dialect.RoutineBodies:
		return nil
	case word == "begin" && (p.ahead(1).kind == endToken || isAny(p.peek(1), "work", "tran", "transaction", "distributed")):
		return nil
	case word == "begin":
		p.at++
		_ = p.takeAny("try", "catch", "atomic") || p.takeAll("not", "atomic")
		p.blocks, p.continues = p.blocks+1, true
	case word == "loop" || word == "repeat" || word == "else":
		p.at++
		if p.continues = true; word != "else" {
			p.blocks++
		}
	case word == "if" || word == "elseif" || word == "while" || word == "when" || word == "until" || word == "case":
		return p.steeringCondition()
	case word == "for":
		return p.forLoop()
	case word == "fetch" && p.routine != nil:
		return p.fetch()
	case word == "return" || word == "do":
		if p.at++; !p.endsStatement() {
			return &Evaluate{Exprs: p.exprList()}
		}
	default:
		return nil
	}
	return &Other{Verb: word}
}

// fetch: FETCH [[NEXT] FROM] cursor INTO variables. A cursor is a temporary view.
func (p *grammar) fetch() Statement {
	first := p.at
	p.at++
	_ = p.takeAll("next", "from") || p.take("from")
	cursor := &Source{Table: cursorName(p.identifier()), Span: p.since(first)}
	p.want("into")
	for ok := true; ok; ok = p.take(",") {
		cursor.Columns = append(cursor.Columns, p.label())
	}
	evaluate := &Evaluate{Variables: cursor.Columns}
	for _, name := range cursor.Columns {
		q := p.starOver(cursor, first)
		q.Select.Items[0].Expr.Kind, q.Select.Items[0].Expr.Name = Column, Name{name}
		evaluate.Exprs = append(evaluate.Exprs, p.oneOutput(q, 0, 1))
	}
	return evaluate
}

func cursorName(name string) Name { return Name{"@cursor " + name} }

// forLoop: FOR [name AS] query DO.
func (p *grammar) forLoop() Statement {
	if p.at++; p.peek(1) == "as" {
		p.at += 2
	}
	q := p.query()
	p.want("do")
	p.blocks, p.continues = p.blocks+1, true
	return q
}

// rule: PostgreSQL's RULE name AS ON event TO table [WHERE expr] DO [ALSO | INSTEAD], which its statement follows.
func (p *grammar) rule(first int) Statement {
	p.at++
	routine := &Routine{Name: slices.Clone(p.name())}
	for !p.take("to") {
		p.next()
	}
	if routine.Table = slices.Clone(p.tableName()); p.take("where") {
		p.expr()
	}
	p.want("do")
	if p.takeAny("also", "instead"); !isAny(p.peek(0), "insert", "update", "delete") {
		p.at = first
		return p.other()
	}
	p.routine, p.blocks, p.continues = routine, 0, true
	return routine
}

// scriptedView passes MaxCompute's view whose body is BEGIN ... END.
func (p *grammar) scriptedView(c *CreateTable) Statement {
	p.at, p.wholeBatch = len(p.tokens)-lookahead, true
	return &Opaque{Verb: "create view", Subject: strings.Join(c.Name, ".")}
}

func (p *grammar) end() {
	p.at++
	if !p.dialect.Brackets || p.is("try") || p.is("catch") {
		for n := 0; n < 2 && p.isName(0) && !isAny(p.peek(0), "create", "drop") && (p.dialect != engine.ODPS || p.tok().role&opener == 0); n++ {
			p.at++ // END IF, END LOOP label
		}
	}
	p.blocks, p.explainsSet, p.continues = max(0, p.blocks-1), false, p.dialect.Brackets || p.dialect == engine.ODPS
	if p.dialect == engine.Postgres {
		p.rest()
	}
}

func (p *grammar) steeringCondition() Statement {
	word := p.next().text
	evaluate := &Evaluate{}
	if !p.is("when") {
		evaluate.Exprs = []*Expr{p.expr()}
	}
	if p.takeAny("then", "do") && word != "elseif" && word != "when" || word == "case" {
		p.blocks++
	}
	p.continues = true
	return evaluate
}

// declare: a cursor, a handler, or variables.
func (p *grammar) declare() Statement {
	first := p.at
	if p.at++; p.dialect == engine.Spark {
		p.takeAll("or", "replace")
		_ = p.isName(1) && p.takeAny("var", "variable")
	}
	if p.peek(1) == "handler" {
		for !p.done() && (!p.startsBody() || isAny(p.peek(0), "handler", "for", "exit")) {
			p.skip()
		}
		p.continues = true
		return &Other{Verb: "declare"}
	}
	if p.tok().kind == variableToken && (p.peek(1) == "table" || p.peek(2) == "table") {
		c := &CreateTable{Name: p.tableName(), Temporary: true, Span: p.since(first)}
		p.take("as")
		p.want("table")
		p.tableElements(c)
		return c
	}
	evaluate := &Evaluate{}
	for named := true; !p.endsStatement(); {
		switch {
		case named && (p.isName(0) || p.tok().kind == variableToken):
			name := p.label()
			if named = false; p.routine != nil {
				p.routine.Parameters = append(p.routine.Parameters, name)
			}
			evaluate.Variables = append(evaluate.Variables[:min(len(evaluate.Exprs), len(evaluate.Variables))], name)
		case p.is("for") && (p.startsQuery(1) || p.peek(1) == "with"):
			if p.at++; p.routine == nil || evaluate.Variables == nil {
				return p.query()
			}
			return &CreateTable{
				Span: p.since(first), Name: cursorName(evaluate.Variables[0]), View: true, Temporary: true, HasQuery: true, Query: p.query(),
			}
		case p.takeAny("default", "="):
			evaluate.Exprs = append(evaluate.Exprs, p.expr())
		default:
			named = p.is(",")
			p.skip()
		}
	}
	return evaluate
}
