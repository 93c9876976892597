package sql

import (
	"cmp"
	"strings"
)

// tableExtras are the clauses of CREATE TABLE that move rows by other means than its query.
type tableExtras struct {
	to      *Target     // ClickHouse's view only writes there
	source  *Target     // it starts with the rows of this table or folder
	verb    string      // of that copy
	follows []Statement // flows, and the copy to a history table
}

// around gives the statement that a definition is with its extras.
func (x *tableExtras) around(c *CreateTable) Statement {
	if x.to == nil && x.source == nil && x.follows == nil {
		return c
	}
	own := Target{Span: c.Span, Table: c.Name}
	all := []Statement{c}
	switch {
	case x.to != nil: // to read the view is to read that table
		all[0] = &Synonym{Name: c.Name, Target: x.to.Table}
		if c.Query != nil {
			all = append(all, &Insert{Span: c.Span, Target: *x.to, Query: c.Query, ByName: true, Lenient: true})
		}
		return &Several{Verb: "create_view", Statements: all}
	case x.source != nil && x.verb == "clone" && !c.Temporary:
		return &Copy{Verb: "clone", Create: true, From: *x.source, To: own}
	case x.source != nil:
		if c.Columns == nil && x.source.Table != nil {
			c.Like = []Name{x.source.Table}
		}
		if !c.NoData {
			all = append(all, &Copy{Verb: x.verb, From: *x.source, To: own, ByName: true})
		}
	}
	return several("create_table", append(all, x.follows...)...)
}

// tableExtra reads such a clause, if one is next.
func (p *grammar) tableExtra(c *CreateTable, x *tableExtras) bool {
	own := Target{Span: c.Span, Table: c.Name}
	switch word, next := p.peek(0), p.peek(1); {
	case p.onCluster():
	case word == "uuid" && p.isString(1):
		p.at += 2
	case word == "to" && c.View && p.dialect.NamedExpressions && next != "inner":
		p.at++
		x.to = new(p.tableSide())
	case p.take("clone"), word == "copy" && p.isName(1) && !isAny(next, "grants", "tags") && p.take("copy"),
		p.takePair("as", "clone"), p.takePair("as", "replica"):
		p.takeAny("of", "as")
		x.source, x.verb = new(p.pathOrTable()), "clone"
	case word == "as" && !c.View && p.isName(1) && !p.startsQuery(1) && (p.dialect.NamedExpressions || p.dialect.PostfixAttributes):
		p.at++
		p.sameAs(c, x)
	case p.takeAll("for", "exchange", "with", "table"):
		c.Like = append(c.Like, p.tableName())
	case word == "location" && p.dialect.Stages && next == "=" && strings.HasPrefix(strings.TrimPrefix(p.raw(p.ahead(2)), "'"), "@"):
		p.at += 2
		x.source, x.verb = new(p.pathSide()), "load"
	case p.takePair("using", "template"), p.takePair("organization", "external"):
		if p.is("(") {
			p.externalFiles(x, p.open())
		} else {
			p.at = len(p.tokens) - lookahead
		}
	case p.takeAll("flow", "auto", "cdc"):
		x.follows = append(x.follows, p.applyChanges(own))
	case p.takePair("flow", "insert"), p.takePair("flow", "replace"):
		for !p.startsQuery(0) {
			p.skip()
		}
		x.follows = append(x.follows, &Insert{Span: c.Span, Target: own, ByName: true, Query: p.query()})
	case p.takeAll("refresh", "using", "("):
		x.follows = append(x.follows, onItself(p.queryOrWrite(), c.Name))
		p.want(")")
	case word == "with" && next == "(" && p.dialect.Top:
		x.follows = append(x.follows, p.historyTable(own)...)
		return false
	default:
		return false
	}
	return true
}

func (p *grammar) pathOrTable() Target {
	if first := p.at; p.isPathTable() {
		p.at += 2
		return Target{Path: p.stringValue(), Span: p.since(first)}
	}
	return p.tableSide()
}

// sameAs: table [WITH [NO] DATA], or a table function, after CREATE TABLE t AS.
func (p *grammar) sameAs(c *CreateTable, x *tableExtras) {
	if p.peek(1) == "(" {
		first := p.at
		c.HasQuery, c.Query = true, p.starOver(p.tablePrimary(), first)
		p.rest()
		return
	}
	if x.source, x.verb = new(p.tableSide()), "copy"; p.dialect.PostfixAttributes {
		p.afterDefinition(c)
	} else {
		c.NoData = true
	}
}

// externalFiles finds LOCATION "(" file ")" among the clauses of Oracle's external table, and passes the rest.
func (p *grammar) externalFiles(x *tableExtras, end int) {
	directory := ""
	for p.at < end {
		switch {
		case p.takePair("default", "directory"):
			directory = p.identifier() + "/"
		case p.takePair("location", "("):
			if p.peek(1) == ":" {
				directory = p.identifier() + "/"
				p.at++
			}
			if x.source, x.verb = new(p.pathSide()), "load"; !strings.Contains(x.source.Path, "://") {
				x.source.Path = directory + x.source.Path
			}
		default:
			p.at = max(p.at, int(p.tok().partner)) + 1
		}
	}
	p.want(")")
}

// onItself gives a write to SELF the name of the table that it is part of.
func onItself(write Statement, name Name) Statement {
	switch s := write.(type) {
	case *Insert:
		s.Target.Table = name
	case *Merge:
		s.Target.Table, s.Target.Alias = name, cmp.Or(s.Target.Alias, "self")
	}
	return write
}

// historyTable looks ahead for SQL Server's HISTORY_TABLE = name, to which the engine copies a table's old rows.
func (p *grammar) historyTable(own Target) []Statement {
	first := p.at
	defer func() { p.at = first }()
	for end := int(p.ahead(1).partner); p.at < end; p.at++ {
		if p.takePair("history_table", "=") {
			return []Statement{&Copy{Verb: "copy", From: own, To: p.tableSide(), ByName: true}}
		}
	}
	return nil
}

// engineArguments reads those of a table engine of ClickHouse's that keeps its rows elsewhere.
func (p *grammar) engineArguments(c *CreateTable, signature []string) {
	arguments := p.constantArguments(signature)
	switch table := ownTable(c.Provider, arguments); {
	case c.Provider == "merge":
		c.Options = append(c.Options, Option{"connector", "merged"})
	case table != nil:
		c.Forwards = table
	default:
		c.Options = append(c.Options, arguments...)
	}
}
