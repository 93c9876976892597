package sql

import "slices"

// This file reads the forms of ALTER that move or change rows.

// alterObject reads such an ALTER of something other than a table, or gives nil.
func (p *grammar) alterObject(first int) Statement {
	switch {
	case p.is("schema") && p.peek(2) == "transfer" && (p.peek(4) != "::" || p.peek(3) == "object"):
		p.at++
		schema := p.identifier()
		p.at++
		p.takePair("object", "::")
		from := p.tableName()
		return &Rename{Pairs: [][2]Name{{from, {schema, from[len(from)-1]}}}}
	case p.is("task") && p.holds("as"), p.is("scheduled") && p.holds("as"):
		return p.definedTask(first, "as")
	}
	return nil
}

// alterRows reads such an action of ALTER TABLE, or gives nil.
func (p *grammar) alterRows(own Target) Statement {
	moved := &Copy{Verb: "exchange", From: own, To: own}
	switch word, next := p.peek(0), p.peek(1); {
	case p.take("switch"):
		for !p.take("to") {
			p.skip()
		}
		moved.To = Target{Span: own.Span, Table: p.tableName()}
	case p.takePair("append", "from"):
		moved.From, moved.ByName = p.tableSide(), true
	case p.take("inherit"): // its rows are then its parent's too
		moved.To, moved.ByName = p.tableSide(), true
	case word == "set" && next == "(" && p.historyTable(own) != nil:
		defer p.rest()
		return p.historyTable(own)[0]
	case p.dialect.NamedExpressions:
		return p.mutation(own)
	case p.takePair("attach", "partition"):
		moved.From = p.tableSide()
	case p.takePair("detach", "partition"):
		moved.To = p.tableSide()
	default:
		return nil
	}
	p.rest()
	return moved
}

// mutation reads one of ClickHouse's, or gives nil.
func (p *grammar) mutation(own Target) Statement {
	table := []*Source{{Span: own.Span, Table: own.Table}}
	rowsChosen := func() *Expr {
		if p.takePair("in", "partition") {
			p.take("id")
			p.unary()
		}
		p.want("where")
		defer p.rest()
		return p.expr()
	}
	switch word := p.peek(0); {
	case p.take("update"):
		return &Update{Tables: table, Set: p.assignments(), Where: rowsChosen()}
	case p.take("delete"):
		return &Delete{From: table, Where: rowsChosen()}
	case p.takePair("modify", "query"):
		view := &CreateTable{Span: own.Span, Name: own.Table, View: true, Altered: true}
		p.definition(view)
		return view
	case isAny(word, "attach", "replace", "move") && isAny(p.peek(1), "partition", "part"):
		moved := &Copy{Verb: "exchange", From: own, To: own}
		for !p.done() && !p.is(",") {
			switch {
			case p.is("from") && p.isName(1):
				p.at++
				moved.From = p.tableSide()
			case p.takePair("to", "table"):
				moved.To = p.tableSide()
			default:
				p.skip()
			}
		}
		if p.rest(); slices.Equal(moved.From.Table, moved.To.Table) {
			return &AlterTable{Name: own.Table}
		}
		return moved
	}
	return nil
}
