package sql

func (p *grammar) isPipe() bool { return p.is("|") && p.peek(1) == ">" }

// pipes: Spark's {"|>" operator}, each read as a query over what came before.
func (p *grammar) pipes(q *Query) *Query {
	depth := p.depth
	for p.isPipe() {
		p.enter()
		p.at += 2
		q = p.pipe(q)
	}
	p.depth = depth
	return q
}

func (p *grammar) pipe(input *Query) *Query {
	q := input
	if !isPlainStar(q) { // else its tables keep their names
		q = p.starOver(&Source{Query: input}, p.at)
	}
	s := q.Select
	star := s.Items[0].Expr
	switch {
	case p.is("select"):
		q.Select = p.selectBlock(s.From)
		q.Select.Filters = p.operand(append(q.Select.Filters, s.Filters...), s.Where)
	case p.takeAny("extend", "window"):
		s.Items = append(s.Items, p.itemList()...)
	case p.take("set"):
		for _, set := range p.assignments() {
			p.extra(star).Replace = append(p.extra(star).Replace, Item{Expr: set.Value, Alias: set.Columns[0][0]})
		}
	case p.take("drop"):
		for ok := true; ok; ok = p.take(",") {
			p.extra(star).Except = append(p.extra(star).Except, p.name())
		}
	case p.take("as"):
		return p.starOver(&Source{Query: input, Alias: p.identifier()}, p.at)
	case p.take("where"):
		s.Filters = append(s.Filters, p.expr())
		p.windows(s)
	case p.take("aggregate"):
		p.pipeAggregate(s)
	case p.isSetOperator():
		branch := p.setOperator()
		q = &Query{Branches: []Branch{{Query: input}}}
		for ok := true; ok; ok = p.is(",") && p.peek(1) == "(" && p.take(",") {
			branch.Query = p.term()
			q.Branches = append(q.Branches, branch)
		}
	case p.take("rename"):
		p.extra(star).Rename = p.itemList()
	case p.take("distinct"):
		s.Distinct = true
	case p.take("assert"):
		s.Filters = append(s.Filters, p.exprList()...)
	case p.take("call"):
		first, rows := p.at, p.node(TableArg, p.at)
		call := &Source{Call: p.call(p.name(), first), Alias: p.alias()}
		rows.Query, call.Call.Args = input, append(call.Call.Args, rows)
		return p.starOver(call, first)
	default:
		first := p.at
		p.trimmings(&Source{})
		s.From = p.joins(s.From)
		if p.tail(q); p.at == first {
			p.fail("a pipe operator")
		}
	}
	return q
}

// isPlainStar reports whether a query only joins and filters.
func isPlainStar(q *Query) bool {
	s := q.Select
	if s == nil || q.With != nil || q.OrderBy != nil || len(s.Items) != 1 || s.From == nil || s.GroupBy != nil || s.Transform != nil {
		return false
	}
	e := s.Items[0].Expr
	return e.Kind == Star && len(e.Name) == 0 && e.Extra == nil
}

// pipeAggregate: [items] [GROUP BY items]. The keys come first in the result.
func (p *grammar) pipeAggregate(s *Select) {
	var keys, aggregates []Item
	sorted := func() (items []Item) {
		for ok := true; ok; ok = p.takeComma() {
			if items = append(items, p.item()); isAny(items[len(items)-1].Alias, "asc", "desc") {
				items[len(items)-1].Alias = ""
			}
			p.takeEach("asc", "desc", "nulls", "first", "last")
		}
		return items
	}
	if !p.is("group") {
		aggregates = sorted()
	}
	if p.takePair("group", "by") || p.takeAll("group", "and", "order", "by") {
		keys = sorted()
	}
	for _, key := range keys {
		s.GroupBy = append(s.GroupBy, key.Expr)
	}
	keys = append(keys, aggregates...)
	s.Items = keys
}
