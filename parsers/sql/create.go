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
			if p.peek(1) == "log" && p.peek(2) == "on" || isAny(p.peek(-1), "semantic", "analytic", "duality", "error") {
				p.at = first
				return p.unreadView()
			}
			// A pipeline's temporary tables serve all of its files.
			temporary = temporary && !isAny(p.peek(-1), "live", "streaming")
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
		case p.takePair("sql", "security"), p.takePair("algorithm", "="):
			p.next()
		case p.take("definer"):
			for !isAny(p.peek(0), "view", "procedure", "function", "trigger", "event", "sql") {
				p.skip()
			}
		case p.takeAny("or", "replace", "alter", "refresh", "global", "local", "external", "transactional", "managed", "unlogged",
			"materialized", "recursive", "foreign", "aggregate", "force", "noforce", "editionable", "noneditionable", "streaming",
			"live", "snapshot", "secure", "transient", "constraint", "dynamic", "sql", "system", "table",
			"set", "multiset", "private", "no", "editioning", "incremental", "json", "relational"):
			system = system || word == "system"
		case p.isName(0) && isAny(p.peek(1), "table", "view") && p.ahead(2).kind != endToken && !isAny(word, "schema", "database", "role", "user"):
			p.at++ // ICEBERG, HYBRID, WINDOW and whichever come next
		default:
			if s := p.createObject(first); s != nil {
				return s
			}
			if resembles(word, "table") || resembles(word, "view") {
				p.fail("TABLE or VIEW")
			}
			p.at = first
			return p.other()
		}
	}
}

// unreadView passes a view that is defined by other means than a query, or a log that is none.
func (p *grammar) unreadView() Statement {
	if p.holds("semantic") || p.holds("analytic") || p.holds("duality") {
		return p.opaque("create view")
	}
	return p.other()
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
	var extras tableExtras
	for listed := false; !c.HasQuery && (!p.endsStatement() || p.startsDefinition()); {
		switch {
		case p.is("(") && !listed && !p.startsQuery(0):
			p.tableElements(c)
			listed = true
		case p.is("as") && (p.peek(1) == "select" || p.peek(1) == "with" && p.startsQuery(1)):
			p.definition(c)
		case p.tableExtra(c, &extras):
		case p.startsDefinition():
			p.definition(c)
		case p.is("as") && p.peek(1) == "begin":
			return p.scriptedView(c)
		case p.is("as") && (p.peek(1) == "execute" || p.isString(1) && c.View):
			return p.opaque("create table as execute")
		default:
			listed = listed || !p.dialect.PostfixAttributes // Teradata's options come before the columns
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
	return extras.around(c)
}

// startsDefinition reports whether the query of a CTAS or view is next.
func (p *grammar) startsDefinition() bool {
	if p.is("as") {
		return p.startsQuery(1) || p.peek(1) == "(" && !isAny(p.peek(-1), "stored", "store") || p.dialect.PostfixAttributes && p.ahead(1).role&opener != 0 || isAny(p.peek(1), "with", "values", "from")
	}
	if p.is("with") && (p.peek(2) == "(" || !p.isName(1)) { // WITH TAG (...) AS (SELECT
		return false
	}
	if p.is("table") && p.peek(1) == "properties" {
		return false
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
	p.requestModifiers()
	c.Query = p.query()
	p.afterDefinition(c)
}

// afterDefinition reads the clauses that follow a query, or the table that is copied.
func (p *grammar) afterDefinition(c *CreateTable) {
	if p.dialect.PostfixAttributes || p.is("on") && p.peek(1) == "commit" {
		defer p.rest()
	}
	switch {
	case p.takeAll("with", "no", "data"):
		c.NoData = !c.View // a materialized view is filled by its next refresh
	case p.takePair("with", "data"), p.takeAll("with", "no", "schema", "binding"):
	case p.is("with") && (p.peek(1) == "check" || p.peek(2) == "check" || p.peek(1) == "read"):
		p.rest()
	case p.takeAny("distributed", "lifecycle", "comment"):
		p.rest()
	}
}

// tableClause reads one of the clauses after a table's columns, or passes a token of one that does not matter.
func (p *grammar) tableClause(c *CreateTable) {
	switch {
	case p.is("comment") && (p.isString(1) || p.peek(1) == "=" || p.ahead(1).kind == quotedToken):
		p.at++
		p.take("=")
		c.Comment = p.stringValue()
	case p.is("location") && p.peek(1) != "(" && !p.dialect.NamedExpressions && p.peek(-1) != "by" && p.peek(-1) != ",":
		p.at++
		p.take("=")
		c.Location = p.stringValue()
	case p.takePair("partitioned", "by"), p.takePair("partitioned", "on"):
		p.partitionColumns(c)
	case p.takePair("partition", "of"), p.is("like") && !isAny(p.peek(1), "file", "parquet") && p.take("like"):
		c.Like = append(c.Like, p.tableName())
		p.likeOptions(c)
	case p.takePair("inherits", "("):
		for ; !p.take(")"); p.take(",") {
			c.Like = append(c.Like, p.tableName())
		}
	case p.takeAny("using", "engine"), p.takePair("stored", "by"):
		p.take("=")
		if !p.done() && !p.is("(") {
			c.Provider = p.label()
		}
		for p.take(".") {
			c.Provider += "." + p.identifier()
		}
		if signature := signatures[c.Provider]; signature != nil && p.is("(") && p.dialect.NamedExpressions {
			p.engineArguments(c, signature)
		}
	case p.is("settings") && p.tok().role&clause != 0:
		c.Options = append(c.Options, p.settings()...)
	case p.peek(1) == "(" && p.takeAny("with", "options", "properties", "tblproperties", "serdeproperties"):
		c.Options = append(c.Options, p.options()...)
	case p.takePair("stored", "as"), p.takePair("character", "set"):
		p.next()
	case p.takePair("on", "commit"):
		p.next()
	case p.is("as") && (p.ahead(1).kind == endToken || p.ahead(1).role == variables || p.isName(1) && p.peek(-1) == ")" && c.Columns == nil && !isAny(p.peek(1), "node", "edge")):
		p.at++
		p.fail("a query")
	case p.is("from") && !isAny(p.peek(-1), "values", "partition"):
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
			if p.at++; c.Like == nil {
				c.BeforeLike = len(c.Columns)
			}
			c.Like = append(c.Like, p.tableName())
		case p.is("projection") && p.peek(2) == "(" && p.startsQuery(2): // a query of the table's own rows
			p.at += 2
			p.passBrackets()
		case p.takePair("watermark", "for"):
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
	p.takePair("if", "exists")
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
