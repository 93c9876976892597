package sql

import (
	"slices"
	"strings"
)

// startsQuery reports whether a query starts n tokens ahead. In ((SELECT 1) + 1), none does.
func (p *grammar) startsQuery(n int) bool {
	i := p.at + n
	for depth := 0; p.tokens[i].text == "(" && p.tokens[i+1].text == "("; i++ {
		inner := p.tokens[i+1].partner
		if depth++; inner == 0 || depth > maxDepth {
			return depth > maxDepth
		}
		if !isAny(p.tokens[inner+1].text, ")", "union", "intersect", "except", "minus", "order", "limit", "offset", "fetch", "for", "into",
			"sort", "distribute", "cluster") {
			return false
		}
	}
	inside := p.tokens[i].text == "("
	if inside {
		i++
	}
	next := &p.tokens[i+1]
	switch p.tokens[i].text {
	case "select":
		return true
	case "from":
		return p.dialect.FromFirst
	case "pivot", "unpivot":
		return p.tokens[i].role&opener != 0 && (next.kind != markToken || inside && next.text == "(") && next.role&reserved == 0
	case "describe", "summarize":
		return inside && p.dialect.FromAlone && next.kind != markToken && next.role&(infix) == 0 && next.kind != operatorToken && next.text != "as"
	case "with":
		if p.dialect.NamedExpressions {
			return !isAny(next.text, "fill", "totals", "ties", "rollup", "cube")
		}
		if next.text == "xmlnamespaces" {
			return true
		}
		as := max(i+1, int(p.tokens[i+2].partner)) + 1
		return next.text == "recursive" || (next.kind == wordToken || next.kind == quotedToken) && (p.tokens[as].text == "as" &&
			isAny(p.tokens[as+1].text, "(", "materialized", "not") || p.tokens[as].text == "using" || p.tokens[i+2].text == "(" && p.tokens[i+3].text == "select")
	case "values", "value":
		if inside && p.dialect.ValuesFunction {
			return next.text == "row"
		}
		return !inside && next.text == "(" || p.tokens[i].text == "values" && next.text != "," && next.text != ")" && (next.role&clause == 0 || next.text == "row" || next.text == "not") &&
			(next.kind != operatorToken || next.text == "-" || next.text == "?")
	case "table":
		return next.kind == quotedToken || next.kind == wordToken && next.role&clause == 0 && (!inside || p.isTableQuery(i))
	case "map", "reduce":
		return p.dialect.MapReduce && (next.kind != operatorToken || next.text == "*" && p.tokens[i+2].text == "using") && next.kind != markToken && next.kind != endToken &&
			next.role&(clause|infix) == 0
	}
	return false
}

// isTableQuery tells (TABLE t) from the arguments (TABLE t, DESCRIPTOR(c)) and f(TABLE t).
func (p *grammar) isTableQuery(i int) bool {
	before := &p.tokens[max(i-2, 0)]
	return i < 2 || before.kind != wordToken && before.kind != quotedToken || before.role&(clause|infix|special) != 0
}

// query: [with] term {set-operator term} tail.
func (p *grammar) query() *Query {
	with, recursive := p.with()
	return p.queryAfter(with, recursive)
}

func (p *grammar) queryAfter(with []CTE, recursive bool) *Query {
	p.enter()
	q := p.term()
	if p.isSetOperator() {
		branches := p.branches.Append(nil, Branch{Query: q})
		enclosed := false
		for p.isSetOperator() {
			branch := p.setOperator()
			// INTERSECT binds tighter, so after EXCEPT it is part of what is taken away.
			if branch.Op == Intersect && branches[len(branches)-1].Op == Except {
				branch.Op = Except
			}
			enclosed = p.is("(") && p.after(0).text != "order"
			branch.Query = p.term()
			branches = p.branches.Append(branches, branch)
		}
		last := branches[len(branches)-1].Query
		q = p.queries.New()
		q.Branches = branches
		// The last ORDER BY sorts the whole, if it can and stands outside its branch's parentheses.
		needsBranch := func(e *Expr) bool { return e.Kind != Integer && (e.Kind != Column || len(e.Name) > 1) }
		if !enclosed && (last.Select == nil || !slices.ContainsFunc(last.OrderBy, needsBranch)) {
			q.OrderBy, last.OrderBy = last.OrderBy, nil
		}
	}
	q = p.pipes(q)
	if with != nil {
		if q.With != nil {
			q = p.around(q)
		}
		q.With, q.Recursive = with, recursive
	}
	p.depth--
	return q
}

func (p *grammar) around(inner *Query) *Query {
	q := p.queries.New()
	q.Branches = []Branch{{Query: inner}}
	return q
}

func (p *grammar) isSetOperator() bool {
	for n := 0; n < 3 && p.ahead(n).role&clause != 0; n++ {
		switch p.peek(n) {
		case "union", "intersect", "except", "minus":
			return true
		case "inner", "left", "full", "outer": // which columns BigQuery's BY NAME keeps
		default:
			return false
		}
	}
	return false
}

func (p *grammar) setOperator() (branch Branch) {
	p.takeEach("inner", "left", "full", "outer")
	switch p.next().text {
	case "intersect":
		branch.Op = Intersect
	case "except", "minus":
		branch.Op = Except
	}
	branch.All = p.take("all")
	p.takeEach("distinct", "strict")
	if branch.ByName = p.takePair("by", "name") || p.take("corresponding"); branch.ByName && p.takeAny("by", "on") {
		p.identifiers()
	}
	return branch
}

// with: WITH [RECURSIVE] name [columns] AS "(" query | write ")" {"," ...}, or nothing.
func (p *grammar) with() (ctes []CTE, recursive bool) {
	if !p.take("with") {
		return nil, false
	}
	if p.is("xmlnamespaces") && p.peek(1) == "(" && p.after(1).text != "as" {
		p.at++
		if p.skip(); !p.take(",") {
			return nil, false
		}
	}
	recursive = p.peek(1) != "as" && p.take("recursive")
	for ok := true; ok; ok = p.take(",") && (!p.dialect.TrailingCommas || !p.is("select") && !p.is("from")) {
		if p.dialect.NamedExpressions && !p.isCTE() {
			value := p.item()
			ctes = p.ctes.Append(ctes, CTE{Name: value.Alias, Value: value.Expr})
			continue
		}
		if p.is("recursive") && p.isName(1) && p.peek(1) != "as" { // Teradata says so of each
			recursive = p.take("recursive")
		}
		cte := CTE{Name: p.label()}
		if p.is("(") && !p.startsQuery(0) {
			cte.Columns = p.identifiers()
		}
		if p.takeAll("max", "recursion", "level") {
			p.next()
		}
		if p.takePair("using", "key") {
			p.skip()
		}
		p.take("as")
		_ = p.takePair("not", "materialized") || p.take("materialized")
		p.want("(")
		p.enter()
		statement := p.queryOrWrite()
		p.depth--
		if q, isQuery := statement.(*Query); isQuery {
			cte.Query = q
		} else {
			cte.Write = statement
		}
		p.want(")")
		p.searchAndCycle(&cte)
		ctes = p.ctes.Append(ctes, cte)
	}
	return ctes, recursive
}

// isCTE tells name AS (query) from ClickHouse's expr AS name.
func (p *grammar) isCTE() bool {
	return p.peek(1) == "as" && (p.peek(2) == "(" || p.peek(2) == "materialized" && p.peek(3) == "(") ||
		p.peek(1) == "(" && p.after(1).text == "as" && p.tokens[p.ahead(1).partner+2].text == "("
}

func (p *grammar) searchAndCycle(cte *CTE) {
	for p.takeAny("search", "cycle") {
		if p.peek(1) == "first" {
			p.at += 3
		}
		var keys []string
		for !p.take("set") {
			if p.isName(0) && (keys == nil || p.peek(-1) == ",") {
				keys = append(keys, p.identifier())
			} else {
				p.skip()
			}
		}
		cte.Added = append(cte.Added, AddedColumn{p.identifier(), keys})
		if p.take("to") {
			p.expr()
			p.want("default")
			p.expr()
		}
		if p.take("using") {
			cte.Added = append(cte.Added, AddedColumn{p.identifier(), keys})
		}
	}
}

// term: one operand of a set operation, with its ORDER BY and LIMIT.
func (p *grammar) term() *Query {
	var q *Query
	named := len(p.aliased)
	switch p.peek(0) {
	case "pivot", "unpivot":
		q = p.reshapeStatement()
	case "describe", "summarize":
		q = p.description()
	case "(":
		p.at++
		q = p.query()
		p.want(")")
		if isAny(p.peek(0), "order", "sort", "distribute", "cluster") && q.Select == nil && q.OrderBy != nil {
			q = p.around(q)
		}
	case "select", "map", "reduce":
		q = p.queries.New()
		script := !p.is("select")
		if q.Select = p.selectBlock(nil); script && q.Select.From == nil { // MaxCompute may sort before FROM
			if p.tail(q); p.take("from") {
				q.Select.From = p.fromList()
			}
		}
	case "from":
		p.at++
		q = p.afterFrom(p.fromList())
	case "values", "value":
		q = p.values()
		if (p.dialect.AliasedRows || p.dialect.Stages) && p.aliasAfterValues() {
			first := p.at
			source := p.sources.New()
			source.Query, source.Alias = q, p.alias()
			if p.take("as"); p.is("(") {
				source.Columns = p.identifiers()
			}
			q = p.starOver(source, first)
		}
	case "table":
		p.at++
		q = p.wholeTable()
	case "with":
		return p.query()
	default:
		p.fail("a query")
	}
	p.tail(q)
	if len(p.aliased) > named && q.Select != nil {
		q.Select.Named = append(q.Select.Named, p.aliased[named:]...)
	}
	p.aliased = p.aliased[:named]
	return q
}

// description: DESCRIBE table or SUMMARIZE (table | query), as a query. Only the second looks at rows.
func (p *grammar) description() *Query {
	first := p.at
	if p.next().text == "describe" {
		for !p.done() && !p.is(")") {
			p.at = max(p.at, int(p.tok().partner)) + 1
		}
		return p.starOver(&Source{Call: &Expr{Kind: Call, Span: p.since(first), Name: Name{"unnest"}}}, first)
	}
	if p.take("table"); p.startsQuery(0) {
		return p.query()
	}
	return p.starOver(p.source(), first)
}

func (p *grammar) aliasAfterValues() bool {
	return p.is("as") || p.isName(0) && p.tok().role&(clause|opener) == 0
}

// afterFrom: the SELECT of Hive's FROM ... SELECT.
func (p *grammar) afterFrom(from []*Source) *Query {
	q := p.queries.New()
	if !p.dialect.FromAlone && isAny(p.peek(0), "where", "group") { // MaxCompute's clauses may come in the order in which they run
		q.Select = p.selects.New()
		q.Select.From = from
		p.rowClauses(q.Select)
		p.want("select")
		p.selectList(q.Select)
		return q
	}
	if !isAny(p.peek(0), "select", "map", "reduce") {
		if !p.dialect.FromAlone {
			p.fail("SELECT or INSERT")
		}
		q = p.starOver(from[0], p.at-1)
		q.Select.From = from
		p.rowClauses(q.Select)
		return q
	}
	q.Select = p.selectBlock(from)
	return q
}

// values: VALUES row {"," row}.
func (p *grammar) values() *Query {
	p.at++
	q := p.queries.New()
	for ok := true; ok; ok = p.takeComma() || p.dialect.NamedExpressions && p.is("(") {
		if p.peek(1) == "(" {
			p.take("row")
		}
		e := p.expr()
		row := e.Args
		if e.Kind != Row {
			row = p.exprLists.Append(nil, e)
		}
		if q.Values == nil || slices.ContainsFunc(row, func(e *Expr) bool { return !isConstant(e) }) {
			q.Values = append(q.Values, row)
		}
	}
	return q
}

// wholeTable reads a table's name as SELECT * FROM it.
func (p *grammar) wholeTable() *Query {
	first := p.at
	if p.dialect.Inheritance {
		p.take("only")
	}
	source := p.sources.New()
	source.Table = p.tableName()
	source.Span = p.since(first)
	return p.starOver(source, first)
}

func (p *grammar) starOver(source *Source, first int) *Query {
	q := p.queries.New()
	q.Select = p.selects.New()
	q.Select.Items = p.items.Append(nil, Item{Expr: p.node(Star, first)})
	q.Select.From = p.fromLists.Append(nil, source)
	return q
}

// tail: ORDER BY, LIMIT and whatever else may end a query, in any order.
func (p *grammar) tail(q *Query) {
	limit := func() {
		if !p.take("all") {
			q.Limit = p.exprLists.Append(q.Limit, p.expr())
		}
	}
	for p.tok().role&(clause|variables) != 0 {
		switch {
		case p.peek(1) == "by" && p.takeAny("order", "sort", "distribute", "cluster", "zorder"), p.takePair("order", "siblings"):
			p.want("by")
			q.OrderBy = p.concat(q.OrderBy, p.sortKeys())
			p.takePair("with", "rollup")
		case p.take("limit"):
			if limit(); p.take(",") {
				limit()
			}
			p.take("percent")
			p.limitBy(q)
		case p.take("offset"):
			limit()
			p.takeAny("row", "rows")
			p.limitBy(q)
		case p.takePair("with", "ties"), p.takePair("with", "totals"), p.sample():
		case p.is("settings") && p.tok().role&clause != 0:
			p.settings()
		case p.is("format") && p.tok().role&clause != 0:
			p.format()
		case p.is("qualify") && q.Select != nil:
			p.rowClauses(q.Select)
		case p.takePair("fetch", "first"), p.takePair("fetch", "next"):
			if !p.is("row") && !p.is("rows") {
				limit()
			}
			p.take("percent")
			p.takeAny("row", "rows")
			_ = p.take("only") || p.takePair("with", "ties")
		case p.is("window") && q.Select != nil:
			p.windows(q.Select)
		case p.is("into"):
			p.selectInto()
		case p.takeAll("lock", "in", "share", "mode"), p.takePair("with", "ur"), p.looseVariable():
		case p.is("for") && isAny(p.peek(1), "update", "share", "no", "key", "read", "xml", "json", "browse"):
			p.forClause()
		case p.is("option") && p.peek(1) == "(":
			p.at++
			p.skip()
		case p.is("emit"):
			p.rest()
		case p.takePair("procedure", "analyse"):
			p.skipBrackets()
		default:
			return
		}
	}
}

// limitBy: ClickHouse's BY keys, after a LIMIT that counts the rows of each.
func (p *grammar) limitBy(q *Query) {
	if p.take("by") && !p.take("all") {
		q.OrderBy = p.concat(q.OrderBy, p.exprList())
	}
}

// settings: SETTINGS name "=" value {"," ...}.
func (p *grammar) settings() (list []Option) {
	for ok := p.take("settings"); ok; ok = p.take(",") {
		option := Option{Key: strings.Join(p.name(), ".")}
		if !p.take("=") {
			continue
		}
		if p.isString(0) {
			option.Value = p.stringValue()
		} else {
			p.take("-")
			p.skip()
			p.skipBrackets()
		}
		list = append(list, option)
	}
	return list
}

// format: FORMAT name, and the rows of data that follow it in an INSERT.
func (p *grammar) format() {
	p.at++
	p.label()
	if p.is("settings") {
		p.settings()
	}
	if p.tokens[p.first].text == "insert" {
		p.at = len(p.tokens) - lookahead
	}
}

// sample passes the SAMPLE of a whole block, as DuckDB, ClickHouse and Teradata have it, if it is next.
func (p *grammar) sample() bool {
	if !p.takePair("using", "sample") && (p.ahead(1).kind != numberToken && !isAny(p.peek(1), "with", "randomized") || !p.take("sample")) {
		return false
	}
	p.sampleSize()
	return true
}

// sampleSize: [method] (amount | "(" amount ")") and what qualifies them.
func (p *grammar) sampleSize() {
	for p.tok().kind == numberToken || p.is("(") && !p.startsQuery(0) || p.is(",") && p.ahead(1).kind == numberToken ||
		p.is("with") && p.peek(1) == "replacement" || p.is("offset") && p.dialect.NamedExpressions ||
		isAny(p.peek(0), "%", "/", "percent", "rows", "row", "block", "system", "bernoulli", "reservoir", "repeatable", "seed",
			"replacement", "randomized", "allocation") {
		p.skip()
	}
}

// forClause: locking, and SQL Server's FOR XML.
func (p *grammar) forClause() {
	if p.at++; p.takeAny("xml", "json") {
		for ok := true; ok; ok = p.take(",") {
			p.identifier()
			p.takeAny("xsinil", "absent", "base64")
			p.skipBrackets()
		}
		return
	}
	p.takeEach("update", "share", "no", "key", "read", "only", "browse")
	for ok := p.take("of"); ok; ok = p.take(",") {
		p.name()
	}
	if p.take("wait") {
		p.next()
	}
	_ = p.take("nowait") || p.takePair("skip", "locked")
}

// looseVariable passes an unknown variable that stands where only a whole clause could.
func (p *grammar) looseVariable() bool {
	if !p.tok().isVariable() || p.peek(1) == "." {
		return false
	}
	p.loose = append(p.loose, p.next().text)
	return true
}
