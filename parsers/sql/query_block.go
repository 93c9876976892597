package sql

// selectBlock: SELECT items [INTO] [FROM] [WHERE] [GROUP BY] [HAVING] [WINDOW] [QUALIFY].
func (p *grammar) selectBlock(from []*Source) *Select {
	s := p.selects.New()
	s.From = from
	first := p.at
	if p.next().text != "select" {
		s.Items = p.itemList()
		p.transform(s, first)
	} else {
		p.leadingInto()
		p.selectList(s)
	}
	if p.dialect.NamedExpressions {
		p.nameItems(s.Items)
	}
	if p.is("into") || p.takePair("bulk", "collect") {
		p.selectInto()
	}
	if from == nil && p.take("from") {
		s.From = p.fromList()
	}
	for p.is("lateral") && p.peek(1) == "view" {
		s.From = p.fromLists.Append(s.From, p.lateralView())
	}
	p.rowClauses(s)
	if p.isModel() {
		p.model(s)
	}
	return s
}

// nameItems lets the aliases of a select list be used throughout its block.
func (p *grammar) nameItems(items []Item) {
	for _, item := range items {
		if item.Alias != "" {
			p.aliased = append(p.aliased, item)
		}
	}
}

// rowClauses: the clauses of a query block that choose and group its rows, in any order.
func (p *grammar) rowClauses(s *Select) {
	for p.tok().role&(clause|variables) != 0 {
		switch {
		case s.Where == nil && p.take("where"):
			s.Where = p.condition()
		case p.is("order") || p.is("union"):
			return
		case p.dialect.NamedExpressions && p.take("where"): // after PREWHERE
			s.Filters = p.exprLists.Append(s.Filters, p.condition())
		case p.takePair("with", "totals"), p.sample():
		case p.takePair("expand", "on"):
			p.expand(s)
		case p.takePair("group", "by"):
			p.groupBy(s)
		case p.takeAny("having", "qualify"), p.takePair("start", "with"):
			s.Filters = p.exprLists.Append(s.Filters, p.condition())
		case p.takePair("connect", "by"):
			p.take("nocycle")
			s.Filters = p.exprLists.Append(s.Filters, p.expr())
		case p.is("window"):
			p.windows(s)
		case !p.looseVariable():
			return
		}
	}
}

// condition: an expression, among whose terms may be variables that stand for "AND ...".
func (p *grammar) condition() *Expr {
	first := p.at
	e := p.namedExpr()
	for p.looseVariable() {
		operands := p.operand(nil, e)
		for more := true; more; {
			operands, more = p.infix(operands)
		}
		e = p.node(Operator, first)
		e.Args = operands
	}
	return e
}

func (p *grammar) selectList(s *Select) {
	for more := p.peek(1) != "." && p.peek(1) != ","; more; {
		switch next := p.ahead(1); {
		case p.takeAll("distinct", "on", "("):
			s.GroupBy = p.exprList()
			p.want(")")
		case p.takePair("as", "struct"):
			s.AsStruct = true
		case p.takePair("as", "value"):
			s.AsStruct, s.AsValue = true, true
		case p.takePair("as", "json"), p.takeAll("with", "deleted", "rows"):
		case p.is("with") && isAny(next.text, "differential_privacy", "aggregation_threshold", "anonymization"):
			p.at += 2
			if p.take("options") {
				p.skip()
			}
		case p.is("normalize") && p.dialect.PostfixAttributes:
			p.at++
			p.takeEach("on", "=", "or", "overlaps") // MEETS is read as an operator
		case p.is("distinct") || p.is("all") && next.text != "," && next.text != "from" && next.text != ".":
			s.Distinct = p.next().text == "distinct"
		case p.is("top") && (next.kind == numberToken || next.kind == variableToken || next.text == ":" || next.text == "(" && p.dialect.Top):
			p.at++
			s.Filters = p.operand(s.Filters, p.primary())
			p.take("percent")
			p.takePair("with", "ties")
		case !p.nextEndsItem() && p.takeAny("distinctrow", "high_priority", "straight_join", "sql_small_result",
			"sql_big_result", "sql_buffer_result", "sql_cache", "sql_no_cache", "sql_calc_found_rows"):
		case p.isName(1) && next.role&reserved == 0 && p.take("unique"):
		default:
			more = false
		}
	}
	first := p.at
	switch {
	case p.is("transform") && p.peek(1) == "(" && isAny(p.after(1).text, "using", "row", "recordwriter"):
		p.at += 2
		if !p.is(")") {
			s.Items = p.itemList()
		}
		p.want(")")
		p.transform(s, first)
	case p.dialect.EmptySelects && (p.done() || isAny(p.peek(0), "from", "where", ")", "union", "intersect", "except", "into")):
	default:
		if s.Items = p.itemList(); p.is("exclude") && p.isLateExclude() {
			p.lateExclude(s.Items)
		}
	}
}

func (p *grammar) itemList() (items []Item) {
	for ok := true; ok; ok = p.takeComma() {
		items = p.items.Append(items, p.item())
	}
	return items
}

// takeComma passes a comma, and reports whether another entry of a list follows it.
func (p *grammar) takeComma() bool {
	if !p.take(",") {
		return false
	}
	t := p.tok()
	return !p.dialect.TrailingCommas || t.trait&plainName != 0 || t.role&clause == 0 && t.kind != endToken && t.text != ")" && t.text != "]" && !p.isPipe() ||
		t.role&clause != 0 && t.role&reserved == 0 && !p.startsClause()
}

// startsClause tells ORDER BY and its like from a column that is called order.
func (p *grammar) startsClause() bool {
	return p.peek(1) == "by" || p.is("limit") && p.ahead(1).kind == numberToken || p.is("for") ||
		isAny(p.peek(0), "qualify", "window", "intersect", "except") && !p.nextEndsItem() && p.peek(1) != "as"
}

// expand: Teradata's EXPAND ON period [AS] name [BY interval] [FOR period].
func (p *grammar) expand(s *Select) {
	period := p.item()
	s.Named, s.Filters = append(s.Named, period), append(s.Filters, period.Expr)
	if p.take("by") {
		if p.take("anchor") {
			p.take("period")
			p.next()
		} else {
			p.expr()
		}
	}
	if p.take("for") {
		p.expr()
	}
}

// item: expr [[AS] alias | AS "(" aliases ")"].
func (p *grammar) item() (item Item) {
	p.compoundInto()
	if p.dialect.AliasFirst && p.peek(1) == "=" && (p.isName(0) || p.isString(0) || p.tok().kind == variableToken) {
		if p.tok().kind == variableToken {
			p.intoVariable(p.label())
		} else {
			item.Alias = p.label()
		}
		p.at++
		item.Expr = p.expr()
		return item
	}
	if p.dialect.ColonAliases && p.peek(1) == ":" && (p.isName(0) || p.isString(0)) {
		item.Alias = p.label()
		p.at++
		item.Expr = p.expr()
		return item
	}
	item.Expr = p.expr()
	if p.dialect.ColumnsFunction && !p.dialect.NamedExpressions {
		item.Expr = p.eachColumn(item.Expr)
	}
	switch {
	case item.Expr.Text == "name" && item.Expr.Kind == Operator && !p.is("as"): // Teradata's (NAMED a)
		item.Alias = item.Expr.Name[0]
	case p.is(",") || p.is("from"):
	case p.is("as") && p.peek(1) == "(":
		p.at++
		item.Aliases = p.identifiers()
	case p.is("(") && item.Expr.Kind == Call && p.dialect.AliasedRows:
		item.Aliases = p.identifiers()
	case p.isString(0):
		item.Alias = p.label()
	default:
		if item.Alias = p.alias(); p.isAttributeList() {
			p.skip()
		}
	}
	return item
}

// transform: [row format] USING script [AS columns] [row format].
func (p *grammar) transform(s *Select, first int) {
	for !p.take("using") {
		p.skip()
	}
	p.stringValue()
	s.Transform = &Transform{Span: p.since(first)}
	if p.take("resources") {
		p.exprList()
	}
	if p.take("as") {
		if p.is("(") {
			s.Transform.Columns = p.identifiers()
		}
		for ok := s.Transform.Columns == nil; ok; ok = p.take(",") {
			s.Transform.Columns = append(s.Transform.Columns, p.identifier())
			if p.tok().kind == wordToken && p.tok().role&clause == 0 {
				p.dataType()
			}
		}
	}
	p.rowFormat()
}

// rowFormat passes Hive's account of a text file's layout.
func (p *grammar) rowFormat() {
	for {
		switch {
		case p.takePair("row", "format"), p.takePair("defined", "as"), p.takePair("with", "serdeproperties"):
		case p.is("map") && p.peek(1) != "keys":
			return
		case p.takeAny("delimited", "serde", "fields", "collection", "items", "map", "keys", "lines", "terminated", "escaped", "by",
			"null", "recordreader", "recordwriter"):
		case p.isString(0) || p.is("(") && p.isString(1):
			p.skip()
		default:
			return
		}
	}
}

func (p *grammar) groupBy(s *Select) {
	if p.is("all") && (p.ahead(1).kind == endToken || p.ahead(1).role&clause != 0 || p.peek(1) == ")") {
		p.at++
		s.GroupByAll = true
		return
	}
	if p.peek(1) != "," {
		p.takeAny("all", "distinct")
	}
	for ok := true; ok; ok = p.takeComma() || p.is("grouping") && p.peek(1) == "sets" {
		s.GroupBy = p.groupingKeys(s.GroupBy)
		_ = p.takePair("with", "rollup") || p.takePair("with", "cube")
	}
}

// groupingKeys adds the keys of one element of GROUP BY.
func (p *grammar) groupingKeys(keys []*Expr) []*Expr {
	if !p.takePair("grouping", "sets") && (p.peek(1) != "(" || !p.takeAny("rollup", "cube")) {
		e := p.sortKey()
		if e.Kind != Row {
			return p.exprLists.Append(keys, e)
		}
		return append(keys, e.Args...)
	}
	p.enter()
	for p.want("("); !p.take(")"); p.take(",") {
		keys = p.groupingKeys(keys)
	}
	p.depth--
	return keys
}

// windows: WINDOW name AS window {"," ...}.
func (p *grammar) windows(s *Select) {
	for ok := p.take("window"); ok; ok = p.take(",") {
		name := p.identifier()
		p.want("as")
		w := p.window()
		w.Name = name
		s.Windows = append(s.Windows, w)
	}
}
