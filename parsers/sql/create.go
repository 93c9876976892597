package sql

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// create: CREATE [modifiers] object.
func (p *grammar) create() Statement {
	first := p.at
	p.at++
	temporary, system := false, false
	for {
		switch word := p.peek(0); {
		case word == "table" && (p.peek(1) != "function" || !p.isName(2)) || word == "view":
			p.at++
			c := p.creates.New()
			c.View, c.Temporary = word == "view", temporary
			c.Replace = !c.View && p.tokens[first+2].text == "replace" && p.tokens[first+1].text == "or"
			return p.createTable(c)
		case word == "function" || word == "macro":
			p.at++
			return p.createFunction(&CreateFunction{Temporary: temporary, System: system})
		case word == "procedure" || word == "proc" || word == "trigger" || word == "event" && p.holds("schedule") || word == "package":
			return p.foreignRoutine()
		case (word == "database" || word == "schema") && p.holds("location") && p.isString(p.distanceTo("location")+1):
			return p.createDatabase()
		case word == "job" && p.holds("do"):
			p.at = first
			return p.scheduled("do")
		case word == "catalog":
			p.at++
			return p.createCatalog()
		case word == "temporary" || word == "temp" || word == "volatile":
			temporary = !p.dialect.LastingTemporaries || p.peek(-1) != "global"
			p.at++
		case p.takeAll("sql", "security"), p.takeAll("algorithm", "="):
			p.next()
		case p.take("definer"):
			for !isAny(p.peek(0), "view", "procedure", "function", "trigger", "event", "sql") {
				p.skip()
			}
		case p.takeAny("or", "replace", "alter", "refresh", "global", "local", "external", "transactional", "managed", "unlogged",
			"materialized", "recursive", "foreign", "aggregate", "force", "noforce", "editionable", "noneditionable", "streaming",
			"live", "snapshot", "secure", "transient", "constraint", "dynamic", "sql", "system", "table"):
			system = system || word == "system"
		case resembles(word, "table") || resembles(word, "view"):
			p.fail("TABLE or VIEW")
		default:
			p.at = first
			return p.other()
		}
	}
}

func (p *grammar) createTable(c *CreateTable) Statement {
	recursive := p.at >= 2 && p.peek(-2) == "recursive"
	c.IfNotExists = p.takeAll("if", "not", "exists")
	first := p.at
	if p.isPathTable() {
		p.at += 2
		c.Location = p.stringValue()
		c.Name = Name{p.peek(-3), strings.ToLower(c.Location[strings.LastIndexByte(c.Location, '/')+1:])}
	} else {
		c.Name = p.tableName()
	}
	c.Span, c.Temporary = p.since(first), c.Temporary || isScratch(c.Name)
	if p.is("(") && !p.startsQuery(0) {
		p.tableElements(c)
	}
	var cloned Statement
	for !c.HasQuery && (!p.endsStatement() || p.startsDefinition()) {
		switch {
		case p.startsDefinition():
			p.definition(c)
		case p.is("as") && p.peek(1) == "begin":
			return p.scriptedView(c)
		case p.is("as") && p.peek(1) == "execute":
			return p.opaque("create table as execute")
		case p.take("clone"):
			from := p.tableSide()
			cloned = &Copy{Verb: "clone", Create: true, From: from, To: Target{Span: c.Span, Table: c.Name}}
		default:
			p.tableClause(c)
		}
	}
	if recursive && c.Query != nil {
		self := &Source{Table: c.Name[len(c.Name)-1:], Span: c.Span}
		cte := CTE{Name: self.Table[0], Query: c.Query}
		for _, column := range c.Columns {
			cte.Columns = append(cte.Columns, column.Name)
		}
		c.Query = p.starOver(self, first)
		c.Query.With, c.Query.Recursive = []CTE{cte}, true
	}
	if cloned != nil {
		return cloned
	}
	return c
}

// startsDefinition reports whether the query of a CTAS or view is next.
func (p *grammar) startsDefinition() bool {
	if p.is("as") {
		return p.startsQuery(1) || p.peek(1) == "(" && p.peek(-1) != "stored" || isAny(p.peek(1), "with", "values", "from")
	}
	// Without AS, a SELECT on a line of its own is more likely to follow a missing semicolon.
	return p.startsQuery(0) && (isAny(p.peek(0), "select", "(", "with", "table") || p.is("from") && p.dialect.FromAlone) && (!p.startsLine() || !p.dialect.QueryNeedsAs)
}

func (p *grammar) definition(c *CreateTable) {
	p.take("as")
	if c.HasQuery = true; p.skim {
		for !p.done() && (!isAny(p.peek(0), "create", "alter", "use", "set") || !p.endsStatement()) {
			p.at++
		}
		return
	}
	p.inlineDefinitions()
	c.Query = p.query()
	switch {
	case p.takeAll("with", "no", "data"):
		c.NoData = !c.View // a materialized view is filled by its next refresh
	case p.takeAll("with", "data"), p.takeAll("with", "read", "only"), p.takeAll("with", "no", "schema", "binding"):
	case p.is("with") && (p.peek(1) == "check" || p.peek(2) == "check"):
		for !p.take("option") {
			p.next()
		}
	case p.takeAny("distributed", "lifecycle"):
		p.rest()
	}
}

// tableClause reads one of the clauses after a table's columns, or passes a token of one that does not matter.
func (p *grammar) tableClause(c *CreateTable) {
	switch {
	case p.take("comment"):
		p.take("=")
		c.Comment = p.stringValue()
	case p.is("location") && p.peek(1) != "(":
		p.at++
		p.take("=")
		c.Location = p.stringValue()
	case p.takeAll("partitioned", "by"), p.takeAll("partitioned", "on"):
		p.partitionColumns(c)
	case p.takeAll("partition", "of"), p.is("like") && !isAny(p.peek(1), "file", "parquet") && p.take("like"):
		c.Like = append(c.Like, p.tableName())
		p.likeOptions(c)
	case p.takeAll("inherits", "("):
		for ; !p.take(")"); p.take(",") {
			c.Like = append(c.Like, p.tableName())
		}
	case p.takeAny("using", "engine"), p.takeAll("stored", "by"):
		p.take("=")
		if !p.done() && !p.is("(") {
			c.Provider = p.label()
		}
		for p.take(".") {
			c.Provider += "." + p.identifier()
		}
	case p.peek(1) == "(" && p.takeAny("with", "options", "properties", "tblproperties", "serdeproperties"):
		c.Options = append(c.Options, p.options()...)
	case p.takeAll("stored", "as"), p.takeAll("character", "set"):
		p.next()
	case p.takeAll("on", "commit"):
		p.next()
	case p.is("as") && (p.ahead(1).kind == endToken || p.ahead(1).role == variables || p.isName(1) && p.peek(-1) == ")" && c.Columns == nil):
		p.at++
		p.fail("a query")
	case p.is("from") && p.peek(-1) != "values":
		p.fail("AS SELECT")
	default:
		p.skip()
	}
}

// likeOptions: "(" {(INCLUDING | EXCLUDING | OVERWRITING) feature} ")", or nothing. A feature's own rule outranks ALL.
func (p *grammar) likeOptions(c *CreateTable) {
	first := p.at
	p.skipBrackets()
	rules := make(map[string]string)
	for i := first + 2; i < p.at; i++ {
		rules[p.tokens[i].text] = p.tokens[i-1].text
	}
	for _, feature := range []string{"options", "generated", "metadata"} {
		if cmp.Or(rules[feature], rules["all"]) == "excluding" {
			c.Excluding = append(c.Excluding, feature)
		}
	}
}

// parameter: @name (TABLE "(" columns ")" | type).
func (p *grammar) parameter() Parameter {
	parameter := Parameter{Name: p.label()}
	if p.peek(1) == "(" && p.take("table") {
		parameter.Columns = p.identifiers()
	}
	return parameter
}

// tableElements: "(" column | constraint | LIKE | WATERMARK {"," ...} ")".
func (p *grammar) tableElements(c *CreateTable) {
	end := p.open()
	for !p.is(")") {
		switch {
		case p.is("like") && p.isName(1):
			p.at++
			c.Like = append(c.Like, p.tableName())
		case p.takeAll("watermark", "for"):
			p.name()
			p.want("as")
			c.Watermark = p.expr()
		case p.tok().kind == variableToken:
			c.Parameters = append(c.Parameters, p.parameter())
		case p.looseVariable():
			c.Columns = append(c.Columns, ColumnDef{Name: graph.AllColumns})
		case !p.isConstraint():
			c.Columns = p.columns.Append(c.Columns, p.columnDef())
		}
		for p.at < end && !p.is(",") {
			p.skip()
		}
		if !p.take(",") {
			break
		}
	}
	p.want(")")
}

// isConstraint tells an index or constraint from a column that is called key, index or check.
func (p *grammar) isConstraint() bool {
	switch p.peek(0) {
	case "primary", "foreign":
		return p.peek(1) == "key"
	case "constraint":
		return p.ahead(2).kind == wordToken || isAny(p.peek(1), "primary", "foreign", "unique", "check")
	case "check", "exclude":
		return p.peek(1) == "(" || p.peek(1) == "using"
	case "period":
		return p.peek(1) == "for"
	case "unique", "fulltext", "spatial", "key", "index":
		return p.peek(1) == "(" || isAny(p.peek(1), "key", "index", "using", "nulls", "clustered", "nonclustered") ||
			p.peek(2) == "using" || p.peek(2) == "(" && (p.isName(3) || p.peek(3) == "(") && p.peek(3) != "max" &&
			!isAny(p.peek(1), "array", "map", "row", "struct", "as")
	}
	return false
}

// columnDef: name [type | AS expr] {attribute}.
func (p *grammar) columnDef() (def ColumnDef) {
	def.Name = p.label()
	for p.take(".") { // a field of the column
		def.Name += "." + p.identifier()
	}
	p.take(":")
	if p.isName(0) && !isAny(p.peek(0), "as", "comment", "with", "not", "default", "first", "after", "constraint", "generated") {
		def.Type = p.dataType()
	}
	for !p.is(",") && !p.is(")") && !p.is("first") && !p.is("after") && !p.endsStatement() {
		switch {
		case p.take("comment"):
			def.Comment = p.stringValue()
		case p.is("as") && !isAny(p.peek(1), "identity", "row"):
			p.at++
			def.Computed, def.Virtual = p.expr(), p.dialect.InsertsSkipComputed
		case p.take("metadata"):
			def.Metadata = true
		case p.take("virtual"):
			def.Virtual = p.dialect.InsertsSkipComputed
		case p.take("default") && p.is("array"):
			p.expr()
		case p.is(",") || p.is(")") || p.done():
		case isCommonType(p.peek(0)) && p.isName(-1) && p.ahead(-1).role&(clause|special) == 0 && !isAny(p.peek(-1), "references", "constraint", "type"):
			p.at-- // going on would lose a column, and shift those after it
			p.fail(`","`)
		default:
			p.skip()
		}
	}
	return def
}

// partitionColumns: "(" column | transform {"," ...} ")".
func (p *grammar) partitionColumns(c *CreateTable) {
	if p.take("spec") || !p.is("(") {
		return
	}
	for p.at++; !p.take(")"); p.take(",") {
		switch {
		case p.peek(1) != "(":
			c.Partition = append(c.Partition, p.columnDef())
		case p.after(1).text == "as": // MaxCompute computes the partition
			computed := p.expr()
			c.Columns = p.columns.Append(c.Columns, ColumnDef{Name: p.alias(), Type: "string", Computed: computed, Virtual: true})
		default:
			p.at++
			p.skip()
			p.alias()
		}
	}
}

// createDatabase: DATABASE name ... LOCATION path.
func (p *grammar) createDatabase() Statement {
	p.at++
	p.takeAll("if", "not", "exists")
	c := &CreateDatabase{Name: p.tableName()}
	for !p.endsStatement() {
		if p.take("location") {
			c.Location = p.stringValue()
		} else {
			p.skip()
		}
	}
	return c
}

func (p *grammar) createCatalog() Statement {
	p.takeAll("if", "not", "exists")
	c := &CreateCatalog{Name: p.label()}
	for !p.endsStatement() {
		if p.is("(") {
			c.Options = append(c.Options, p.options()...)
		} else {
			p.skip()
		}
	}
	return c
}

// createFunction: name AS class [USING JAR path {"," ...}], or a function with a body.
func (p *grammar) createFunction(f *CreateFunction) Statement {
	isMacro := p.peek(-1) == "macro"
	f.IfNotExists = p.takeAll("if", "not", "exists")
	p.takeAll("if", "exists")
	f.Name = p.name()
	if isMacro && p.is("(") && p.tokens[p.tok().partner+1].text != "as" {
		p.skipBrackets()
		f.Macro = p.expr()
		return f
	}
	f.Reads = p.holds("return") && p.holds("select") && p.holds("from")
	for !p.done() && (!p.endsStatement() || p.is("select")) {
		switch {
		case p.is("as") && p.isString(1) && f.Class == "":
			p.at++
			f.Class = p.stringValue()
		case p.isString(1) && (p.takeAny("jar", "archive", "file") || p.take("using")):
			for jar := range strings.SplitSeq(p.stringValue(), ",") {
				f.Jars = append(f.Jars, strings.TrimSpace(jar))
			}
		default:
			p.next()
		}
	}
	return f
}
