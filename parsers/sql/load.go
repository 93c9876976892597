package sql

import (
	"cmp"
	"slices"
)

// This file reads the statements that fill a table from several files, a topic or another system.

// several gives the one statement, or all as one.
func several(verb string, statements ...Statement) Statement {
	if len(statements) == 1 {
		return statements[0]
	}
	return &Several{Verb: verb, Statements: statements}
}

// loadFiles: BigQuery's LOAD DATA (INTO | OVERWRITE) [TEMP TABLE] table [columns] ... FROM FILES options.
func (p *grammar) loadFiles() Statement {
	p.at++
	create := &CreateTable{IfNotExists: true, Temporary: p.takeAny("temp", "temporary")}
	p.take("table")
	to := p.tableSide()
	create.Span, create.Name = to.Span, to.Table
	if p.is("(") {
		p.tableElements(create)
	}
	var all []Statement
	if create.Temporary || create.Columns != nil {
		all = append(all, create)
	}
	for !p.takePair("from", "files") {
		p.skip()
	}
	for _, option := range p.constantArguments(nil) {
		if option.Key == "uris" {
			all = append(all, &Copy{Verb: "load", From: Target{Span: to.Span, Path: option.Value}, To: to})
		}
	}
	p.rest()
	return &Several{Verb: "load", Statements: all}
}

// exportData: BigQuery's EXPORT DATA [WITH CONNECTION name] OPTIONS options AS query.
func (p *grammar) exportData() Statement {
	for !p.take("options") {
		p.skip()
	}
	first := p.at
	to := Target{Path: optionValue(p.constantArguments(nil), "uri"), Span: p.since(first)}
	p.want("as")
	return &Insert{Target: to, Query: p.query()}
}

// brokerLoad: Doris's LOAD LABEL [db.]label "(" data {"," data} ")". The label's database is that of the tables.
func (p *grammar) brokerLoad() Statement {
	p.at += 2
	label := p.name()
	var all []Statement
	for end := p.open(); p.at < end; p.take(",") {
		p.takeAny("append", "merge", "delete")
		p.want("data")
		var sources []Target
		if p.takePair("from", "table") {
			sources = append(sources, p.tableBeside(label))
		} else {
			p.want("infile")
			for p.want("("); !p.take(")"); p.take(",") {
				sources = append(sources, p.pathSide())
			}
		}
		p.take("negative")
		p.want("into")
		p.want("table")
		load := Copy{Verb: "load", To: p.tableBeside(label), ByName: len(sources) > 0 && sources[0].Table != nil}
		for p.at < end && !p.is(",") {
			switch {
			case p.takePair("set", "("):
				load.Set = p.assignments()
				p.want(")")
			case p.is("(") && !isAny(p.peek(-1), "partition", "as", "properties", "in"):
				load.To.Columns = p.identifiers()
			default:
				p.skip()
			}
		}
		for _, load.From = range sources {
			all = append(all, new(load))
		}
	}
	p.want(")")
	p.rest()
	return &Several{Verb: "load", Statements: all}
}

// tableBeside reads a table's name, which is in the database of another name unless it gives its own.
func (p *grammar) tableBeside(other Name) Target {
	side := p.tableSide()
	if len(side.Table) == 1 {
		side.Table = slices.Concat(other[:len(other)-1], side.Table)
	}
	return side
}

// routineLoad: [db.]job ON table [COLUMNS "(" fields ")"] [WHERE expr] ... FROM KAFKA options.
func (p *grammar) routineLoad() Statement {
	first := p.at
	job := p.name()
	if !p.take("on") { // each message names its table
		p.at = first
		return p.opaque("create routine load")
	}
	insert, source := &Insert{Target: p.tableBeside(job), ByName: true}, &Source{}
	insert.Query = p.starOver(source, first)
	for s := insert.Query.Select; !p.take("from"); {
		switch {
		case p.takePair("columns", "("):
			for s.Items = nil; !p.take(")"); p.take(",") {
				item := Item{}
				if p.peek(1) == "=" {
					item.Alias = p.identifier()
					p.at++
				}
				item.Expr = p.expr()
				s.Items = append(s.Items, item)
			}
		case p.take("where"), p.takePair("preceding", "filter"), p.takePair("delete", "on"):
			s.Filters = append(s.Filters, p.expr())
		default:
			p.skip()
		}
	}
	start := p.at
	connector := p.identifier()
	source.Remote, source.Span = append(p.options(), Option{"connector", connector}), p.since(start)
	p.rest()
	insert.Lenient = true
	return insert
}

// createDictionary: DICTIONARY name columns ... SOURCE "(" kind "(" {key value} ")" ")".
func (p *grammar) createDictionary() Statement {
	p.at++
	create := &CreateTable{IfNotExists: p.takeAll("if", "not", "exists")}
	target := p.tableSide()
	create.Span, create.Name = target.Span, target.Table
	if p.onCluster(); p.is("(") {
		p.tableElements(create)
	}
	for !p.takePair("source", "(") {
		p.skip()
	}
	first := p.at
	kind := p.identifier()
	source, query := &Source{Remote: []Option{{"connector", kind}}}, 0
	for end := p.open(); p.at < end; {
		key := p.next().text
		if key == "query" {
			query = p.at
		}
		if value := p.tok(); value.kind == stringToken || value.kind == quotedToken {
			source.Remote = append(source.Remote, Option{key, p.unquoted(value)})
		} else if value.kind == wordToken {
			source.Remote = append(source.Remote, Option{key, value.text})
		}
		p.skip()
		p.skipBrackets()
	}
	p.at += 2
	source.Span = p.since(first)
	p.rest()
	insert := &Insert{Target: target, ByName: true, Lenient: true, Query: p.starOver(source, first)}
	switch path := cmp.Or(optionValue(source.Remote, "path"), optionValue(source.Remote, "url")); {
	case kind == "null":
		return create
	case kind == "clickhouse" && query > 0:
		p.inString(query, func() { insert.Query = p.query() })
	case kind == "clickhouse":
		source.Table, source.Remote = slices.Concat(ParseName(optionValue(source.Remote, "db")), p.parsedName(optionValue(source.Remote, "table"))), nil
	case path != "":
		source.Path, source.Remote = path, nil
	}
	return &Several{Verb: "create_table", Statements: []Statement{create, insert}}
}
