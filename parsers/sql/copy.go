package sql

import (
	"slices"
	"strings"
)

func (p *grammar) tableSide() Target {
	first := p.at
	side := Target{Table: p.tableName()}
	side.Span = p.since(first)
	if p.is("partition") && p.peek(1) == "(" {
		p.at++
		side.Partition = p.partitionKeys()
	}
	return side
}

func (p *grammar) pathSide() Target {
	first := p.at
	var side Target
	if p.dialect.Stages && p.tok().kind == variableToken {
		side.Path = p.raw(p.next())
	} else {
		side.Path = p.stringValue()
	}
	if side.Span = p.since(first); side.Path == "" {
		p.at = first
		p.fail("a path")
	}
	return side
}

// load: LOAD DATA in Hive's and MySQL's forms, and MaxCompute's LOAD ... FROM LOCATION.
func (p *grammar) load() Statement {
	c := &Copy{Verb: "load"}
	switch p.peek(1) {
	case "data", "xml":
	case "overwrite", "into":
		p.at += 2
		p.want("table")
		c.To = p.tableSide()
		p.want("from")
		p.want("location")
		c.From = p.pathSide()
		p.rest()
		return c
	case "label":
		return p.brokerLoad()
	default:
		return p.other()
	}
	p.at += 2
	if p.is("into") || p.is("overwrite") {
		return p.loadFiles()
	}
	p.takeAny("low_priority", "concurrent")
	local := p.take("local")
	assigns := p.is("infile")
	if !p.takeAny("inpath", "infile") {
		p.fail("INPATH or INFILE")
	}
	c.From = p.pathSide()
	c.From.Local = local
	p.takeAny("overwrite", "replace", "ignore")
	p.want("into")
	p.want("table")
	for c.To = p.tableSide(); !p.endsStatement() || p.is("set") && assigns; {
		switch {
		case p.is("("):
			c.To.Columns = p.identifiers()
		case p.takePair("character", "set"):
		case p.take("set"):
			c.Set = p.assignments()
		default:
			p.skip()
		}
	}
	return c
}

// export: EXPORT TABLE table TO path.
func (p *grammar) export() Statement {
	if p.takePair("export", "data") {
		return p.exportData()
	}
	if p.peek(2) == "metadata" && p.peek(3) == "from" || !p.takePair("export", "table") {
		return p.other()
	}
	c := &Copy{Verb: "export", From: p.tableSide()}
	for !p.take("to") {
		p.skip()
	}
	c.To = p.pathSide()
	p.rest()
	return c
}

// importTable: IMPORT [[EXTERNAL] TABLE table] FROM path.
func (p *grammar) importTable() Statement {
	first := p.at
	p.at++
	p.take("external")
	if !p.take("table") || p.is("from") {
		// The name of the table is in the exported files.
		p.at = first
		return p.opaque("import")
	}
	c := &Copy{Verb: "import", To: p.tableSide()}
	p.want("from")
	c.From = p.pathSide()
	p.rest()
	return c
}

// unload: MaxCompute's UNLOAD FROM rows INTO LOCATION path, and Athena's UNLOAD (query) TO path.
func (p *grammar) unload() Statement {
	if p.peek(1) == "module" {
		return p.other()
	}
	p.at++
	p.take("from")
	destination := func() Target {
		if !p.take("to") {
			p.want("into")
			p.want("location")
		}
		defer p.rest()
		return p.pathSide()
	}
	if p.is("(") && p.isString(1) {
		var q *Query
		p.inString(p.at+1, func() { q = p.query() })
		p.skip()
		return &Insert{Query: q, Target: destination()}
	}
	if p.is("(") {
		q := p.subquery(Subquery, p.at).Query
		return &Insert{Query: q, Target: destination()}
	}
	from := p.tableSide()
	return &Copy{Verb: "unload", From: from, To: destination()}
}

// clone: CLONE TABLE table [PARTITION ...] TO table.
func (p *grammar) clone() Statement {
	if !p.takePair("clone", "table") {
		return p.other()
	}
	c := &Copy{Verb: "clone", Create: true, From: p.tableSide()}
	for !p.take("to") {
		p.skip()
	}
	c.To = p.tableSide()
	p.rest()
	return c
}

// copy: COPY table | (query) FROM | TO path | STDIN | STDOUT.
func (p *grammar) copy() Statement {
	switch {
	case p.takePair("copy", "into"), p.takeAll("copy", "files", "into"):
		return p.copyInto()
	case p.peek(1) == "from":
		return p.opaque("copy from database")
	}
	p.at++
	p.take("binary")
	outside := func() Target {
		defer p.rest()
		if p.take("program") || p.takeAny("stdin", "stdout", "pstdin", "pstdout") {
			p.readsInput = p.peek(-1) == "stdin"
			return Target{}
		}
		return p.pathSide()
	}
	if p.take("(") {
		inner := p.queryOrWrite()
		p.want(")")
		p.want("to")
		to := outside()
		if q, ok := inner.(*Query); ok && to.Path != "" {
			return &Insert{Query: q, Target: to}
		}
		return inner
	}
	table := p.tableSide()
	if p.is("(") {
		table.Columns = p.identifiers()
	}
	if p.take("to") {
		return &Copy{Verb: "copy", From: table, To: outside()}
	}
	p.want("from")
	return &Copy{Verb: "copy", From: outside(), To: table}
}

// copyInto: (table [columns] | path) [FROM (table | paths | "(" query ")")], after COPY INTO.
func (p *grammar) copyInto() Statement {
	side := func() Target {
		if p.isString(0) || p.dialect.Stages && p.tok().kind == variableToken {
			return p.pathSide()
		}
		return p.pathOrTable()
	}
	defer p.rest()
	to := side()
	if p.is("(") {
		to.Columns = p.identifiers()
	}
	p.takeEach("by", "position")
	switch {
	case !p.take("from"): // the table's own stage
		if to.Table == nil {
			p.fail("FROM")
		}
		stage := slices.Clone(to.Table)
		stage[len(stage)-1] = "%" + stage[len(stage)-1]
		return &Copy{Verb: "copy", From: Target{Span: to.Span, Path: "@" + strings.Join(stage, ".")}, To: to}
	case p.startsQuery(0):
		return &Insert{Target: to, Query: p.subquery(Subquery, p.at).Query, ByName: p.dialect.PathTables && to.Columns == nil}
	}
	var all []Statement
	bracketed := p.take("(")
	for ok := true; ok; ok = p.is(",") && p.isString(1) && p.take(",") {
		all = append(all, &Copy{Verb: "copy", From: side(), To: to, ByName: p.dialect.PathTables || p.holds("match_by_column_name")})
	}
	if bracketed {
		p.want(")")
	}
	return several("copy", all...)
}

// bulkInsert: BULK INSERT table FROM path.
func (p *grammar) bulkInsert() Statement {
	p.at++
	p.want("insert")
	c := &Copy{Verb: "load", To: p.tableSide()}
	p.want("from")
	c.From = p.pathSide()
	p.rest()
	return c
}

// inlineDataEnd gives the end of the rows that follow COPY ... FROM STDIN.
func inlineDataEnd(text string, i int) int {
	// The rows may come from elsewhere, and a later COPY's end must not be taken for theirs.
	if next := sentence(strings.TrimLeft(text[i:], " \t\r\n"), 0); !strings.Contains(next, "\t") &&
		(openerIn(next) == 0 || startsWithWord(next, "copy")) {
		return i
	}
	if n := strings.Index(text[i:], "\n\\."); n >= 0 {
		return i + n + len("\n\\.")
	}
	return i
}
