package sql

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// routineBody reads the body, which is all that is left if it was in quotes.
func (p *Parser) routineBody(h *heading, head *Parsed, quoted bool) (body []*Parsed) {
	if !p.ready() {
		return nil
	}
	switch {
	case p.language.Batches && p.is("external"), p.language.Packages && isAny(p.peek(0), "language", "external") && p.peek(2) != ":=":
		return []*Parsed{p.piece(p.last(), 0, func() Statement {
			p.at = p.last()
			return p.unreadRoutine(h, "routine", true)
		})}
	case p.language.Packages && !p.is("call"):
		return p.declaredBody(h, head)
	case h.Kind == Trigger && p.is("execute") && p.language.ExecuteIsText:
		return []*Parsed{p.piece(p.last(), 0, p.triggerFunction)}
	case h.Kind == Trigger && p.is("nothing"):
		p.steering(1)
		return nil
	case h.Kind != Function && p.is("(") && !p.startsQuery(0):
		return p.bracketedBody(head)
	case h.Kind == Function && p.startsFunctionValue():
		body = []*Parsed{p.piece(p.last(), 0, p.functionValue)}
	case quoted || p.language.Batches:
		body = p.toEnd()
	default:
		body = p.one()
	}
	if h.Kind == Function && h.language != "plpgsql" && !p.language.Batches {
		returnLastRows(body)
	}
	return body
}

// declaredBody: declarations, and then a block; a package or compound trigger may have only its END.
func (p *Parser) declaredBody(h *heading, head *Parsed) []*Parsed {
	body := p.declarations()
	if p.ready() && p.is("end") {
		p.steering(p.endWords())
		return body
	}
	if h.Kind == PackageSpec {
		return append(body, p.problem(head, graph.GapSyntax, "this has no END"))
	}
	block := &Block{}
	return append(body, p.holder(p.blockBody(block, head), block))
}

// bracketedBody: "(" statement {";" statement} ")", as a rule or a Teradata macro has.
func (p *Parser) bracketedBody(head *Parsed) (body []*Parsed) {
	for p.steering(1); p.ready(); {
		end := p.find(p.at, ")")
		if end > p.at {
			body = append(body, p.piece(end, 0, p.simpleStatement))
		}
		if p.is(")") {
			p.steering(1)
			return body
		}
	}
	return append(body, p.problem(head, graph.GapSyntax, `this has no ")"`))
}

// startsFunctionValue reports whether a function's body is one expression, or TABLE and a query.
func (p *grammar) startsFunctionValue() bool {
	if p.language.Batches || p.labelWords() > 0 || p.directiveWords() > 0 {
		return false
	}
	return p.tok().role&opener == 0 || p.is("table") && p.startsQuery(1) || p.is("case") && !p.language.SessionVariables ||
		p.peek(1) == "(" && isAny(p.peek(0), "if", "replace", "count", "list", "map", "repeat")
}

func (p *grammar) functionValue() Statement {
	_ = p.startsQuery(1) && p.take("table")
	s := &Return{From: new(p.value())}
	if p.take("options") {
		p.skip()
	}
	return s
}

// returnLastRows makes the last query in a function of plain SQL its result.
func returnLastRows(body []*Parsed) {
	if len(body) == 0 {
		return
	}
	switch last := body[len(body)-1]; s := last.Statement.(type) {
	case *Block:
		if first, ok := s.Body[0].Statement.(*Other); ok && first.Verb == "begin" && strings.HasSuffix(strings.ToLower(s.Body[0].Text), "atomic") {
			returnLastRows(s.Body)
		}
	case *Query:
		last.Statement = &Return{From: &Rows{Query: s}}
	case *Insert, *Update, *Delete, *Merge:
		if returningOf(s) != nil {
			last.Statement = &Return{From: &Rows{Write: s}}
		}
	}
}

// triggerFunction: EXECUTE (FUNCTION | PROCEDURE) name arguments.
func (p *grammar) triggerFunction() Statement {
	p.at += 2
	call := &CallProcedure{Name: p.name(), Trigger: true}
	call.Arguments = p.argumentList()
	return call
}
