package sql

import "strings"

// selectInto is what a query's INTO names.
type selectInto struct {
	target    Target
	temporary bool
	variables []Place
}

func (p *grammar) intoVariable(name string) {
	if p.into == nil {
		p.into = &selectInto{}
	}
	p.into.variables = append(p.into.variables, Place{Name: Name{name}})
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
	case p.dialect.IntoVariables || p.tok().kind == variableToken || p.is(":") ||
		p.blocks > 0 && !p.language.OneStatementArm && (!isAny(p.peek(0), "temp", "temporary", "table") || !p.isName(1) || p.peek(1) == "from"):
		_ = p.isName(1) && p.peek(1) != "from" && p.take("strict")
		p.into = &selectInto{variables: p.places()}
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
	return &Assign{Sets: []Assigned{{Places: into.variables, From: Rows{Query: q}}}}
}

// isScratch reports whether a name alone makes a table temporary.
func isScratch(name Name) bool {
	last := name[len(name)-1]
	return last != "" && (last[0] == '#' && !strings.HasPrefix(last, "#{") || last[0] == '@') || name[0] == "pg_temp"
}

// leadingInto reads PL/pgSQL's SELECT INTO variables, before the items.
func (p *grammar) leadingInto() {
	if p.blocks > 0 && p.language.ExecuteIsText && p.is("into") {
		p.selectInto()
	}
}

// compoundInto notes the variable of T-SQL's SELECT @a += value, which is then read as the sum that it is.
func (p *grammar) compoundInto() {
	if p.tok().kind == variableToken && p.language.Batches && p.peek(2) == "=" && isAny(p.peek(1), "+", "-", "*", "/", "|", "&") {
		p.intoVariable(strings.ToLower(p.raw(p.tok())))
	}
}
