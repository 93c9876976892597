package sql

// selectInto is what a query's INTO names.
type selectInto struct {
	target    Target
	temporary bool
	variables []string
}

func (p *grammar) intoVariable(name string) {
	if p.into == nil {
		p.into = &selectInto{}
	}
	p.into.variables = append(p.into.variables, name)
}

// selectInto: INTO table | OUTFILE path | variables.
func (p *grammar) selectInto() {
	p.want("into")
	first := p.at
	switch {
	case p.isString(1) && p.takeAny("outfile", "dumpfile") || p.is("outfile") && p.ahead(1).role == variables && p.take("outfile"):
		if len(p.raw(p.tok())) > len("''") { // no file has an empty name
			p.into = &selectInto{target: p.pathSide()}
		}
		for !p.done() && !isAny(p.peek(0), "from", "for", "lock", "union", ")") {
			p.skip()
		}
	case p.dialect.IntoVariables || p.tok().kind == variableToken:
		for ok := true; ok; ok = p.take(",") {
			p.intoVariable(p.label())
			for p.take(".") {
				p.identifier()
			}
		}
	default:
		p.into = &selectInto{}
		for p.isName(1) && p.ahead(1).role&reserved == 0 && p.takeAny("temp", "temporary", "unlogged", "table", "local", "global") {
			p.into.temporary = p.into.temporary || p.peek(-1) == "temp" || p.peek(-1) == "temporary"
		}
		p.into.target.Table = p.tableName()
		p.into.target.Span = p.since(first)
	}
}

// withInto gives the statement that a query is once its INTO is counted.
func (p *grammar) withInto(q *Query) Statement {
	into := p.into
	p.into = nil
	switch {
	case into == nil:
		return q
	case into.target.Path != "":
		return &Insert{Target: into.target, Query: q}
	case into.variables == nil:
		name := into.target.Table
		return &CreateTable{Span: into.target.Span, Name: name, Temporary: into.temporary || isScratch(name), HasQuery: true, Query: q}
	}
	evaluate := &Evaluate{Variables: into.variables}
	for i := range into.variables {
		evaluate.Exprs = append(evaluate.Exprs, p.oneOutput(q, i, len(into.variables)))
	}
	return evaluate
}

// oneOutput gives one of the outputs of a query that has width of them; or all, if they cannot be told apart.
func (p *grammar) oneOutput(q *Query, i, width int) *Expr {
	one := *q
	if q.Select != nil && len(q.Select.Items) == width {
		block := *q.Select
		block.Items, one.Select = block.Items[i:i+1], &block
	}
	return &Expr{Kind: Subquery, Span: p.since(p.first), Query: &one}
}

// isScratch reports whether a name alone makes a table temporary.
func isScratch(name Name) bool {
	last := name[len(name)-1]
	return last != "" && (last[0] == '#' && !hasVariable("$"+last[1:]) || last[0] == '@') || name[0] == "pg_temp"
}
