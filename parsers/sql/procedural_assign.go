package sql

// place: a variable with its fields and subscripts.
func (p *grammar) place() (place Place) {
	if p.is("identifier") && p.peek(1) == "(" && p.dialect.IdentifierClause {
		return Place{Name: p.tableName()}
	}
	p.take(":")
	for ok := true; ok; ok = p.take(".") {
		place.Name = p.strings.Append(place.Name, p.label())
		for p.is("[") || p.is("(") && p.language.Packages {
			if place.Element = true; p.is("(") {
				place.Subscripts = p.operand(place.Subscripts, p.parenthesised())
			} else {
				p.at = max(p.at, int(p.tok().partner)) + 1
			}
		}
	}
	return place
}

func (p *grammar) places() (list []Place) {
	for ok := true; ok; ok = p.take(",") {
		list = append(list, p.place())
	}
	return list
}

func (p *grammar) startsAssignment() bool {
	if !p.language.DeclareSections {
		return false
	}
	n := 0
	if p.is(":") {
		n++
	}
	for p.isName(n) {
		for n++; p.ahead(n).partner > 0; {
			n = int(p.ahead(n).partner) + 1 - p.at
		}
		if p.peek(n) != "." {
			return p.peek(n) == ":=" || p.peek(n) == "=" && (n == 1 || p.tok().role&opener == 0)
		}
		n++
	}
	return false
}

func (p *grammar) assignment() Statement {
	place := p.place()
	p.at++
	return &Assign{Sets: []Assigned{{Places: []Place{place}, From: p.value()}}}
}

// value reads the right side of an assignment or RETURN.
func (p *grammar) value() Rows {
	switch {
	case p.is("(") && isAny(p.peek(1), "execute", "call", "insert", "update", "delete", "merge", "show", "describe", "create"):
		var from Rows
		p.upTo(p.open(), func() { from = p.rows() })
		p.want(")")
		return from
	case p.is("async") && p.peek(1) == "(":
		p.at++
		return p.value()
	case p.is("table") && p.peek(1) == "(" && p.peek(3) == ")":
		p.at += 2
		from := Rows{Cursor: p.name()}
		p.at++
		return from
	case p.is("select") || p.is("with") || p.is("from") && p.startsQuery(0):
		return Rows{Query: p.query()}
	}
	first := p.at
	e := p.expr()
	if first > 0 && p.language.ExecuteIsText && (p.is("from") || p.is("where")) { // its expressions are queries with the SELECT left out
		p.at = first - 1
		return Rows{Query: p.queryAfterWord()}
	}
	if e.Kind == Subquery {
		return Rows{Query: e.Query}
	}
	return Rows{Value: e}
}

// queryAfterWord reads a query in which the token at hand stands for SELECT.
func (p *grammar) queryAfterWord() *Query {
	p.tok().text, p.tok().trait = "select", 0
	return p.query()
}

func (p *grammar) perform() Statement {
	if p.peek(1) == "with" {
		p.at++
		return p.query()
	}
	n := 2
	for p.peek(n) == "." && p.isName(n+1) {
		n += 2
	}
	if p.isName(1) && p.peek(n) == "(" && p.after(n).kind == endToken && !p.startsQuery(n) && !p.dialect.Functions.Has(p.peek(n-1)) {
		p.at++
		return p.namedCall()
	}
	return p.withInto(p.queryAfterWord())
}

func (p *grammar) startsRows() bool {
	return p.startsQuery(0) || isAny(p.peek(0), "execute", "insert", "update", "delete", "merge", "with")
}

// rows reads a query, or a statement that gives rows.
func (p *grammar) rows() Rows {
	switch s := p.statement().(type) {
	case *Query:
		return Rows{Query: s}
	case *Execute:
		return Rows{Execute: s}
	case *CallProcedure:
		return Rows{Call: s}
	default:
		return Rows{Write: s}
	}
}

// setVariables reads a SET that assigns to variables, and gives nil for any other.
func (p *grammar) setVariables() Statement {
	n := 1
	if isAny(p.peek(1), "var", "variable") && (p.isName(2) || p.peek(2) == "(") {
		n++
	}
	assigns := p.ahead(n).kind == variableToken || n > 1 && p.language != noLanguage ||
		(p.language.SetAssigns || p.blocks > 0 && !p.language.DeclareSections && !p.language.OneStatementArm) &&
			(p.peek(n) == "(" || isAny(p.peek(n+1), "=", ":=") || p.peek(n+1) == "." && isAny(p.peek(n+3), "=", ":=")) ||
		p.language.SessionVariables && p.holds("select")
	if !assigns {
		return nil
	}
	s := &Assign{}
	for p.at += n; !p.done(); {
		if p.is("names") || p.is("character") {
			p.rest()
			break
		}
		if set, ok := p.assigned(); ok {
			s.Sets = append(s.Sets, set)
		}
		if !p.take(",") {
			break
		}
	}
	return s
}

// assigned: (place | "(" places ")") "=" value, with an operator before the "=" or not.
func (p *grammar) assigned() (set Assigned, ok bool) {
	if p.isName(1) {
		p.takeAny("global", "session", "local", "persist", "persist_only")
	}
	first := p.at
	if p.take("(") {
		set.Places = p.places()
		p.want(")")
	} else {
		set.Places = []Place{p.place()}
	}
	switch {
	case p.is("(") || p.peek(1) == "=" && p.tok().kind == operatorToken: // a method that changes it, or +=
		p.at = first
		if e := p.expr(); p.is(".") {
			p.rest()
		} else {
			set.From.Value = e
		}
		return set, set.From.Value != nil
	case !p.take(":="):
		p.want("=")
	}
	switch {
	case p.take("on"):
		return set, false
	case p.is("cursor") && p.language.Batches:
		p.at = p.find(p.at, "for") + 1
		set.From.Query = p.query()
	default:
		set.From = p.value()
	}
	return set, true
}

// openCursor: OPEN cursor [arguments] [FOR rows | text] [USING values].
func (p *grammar) openCursor() Statement {
	if p.at++; isAny(p.peek(0), "master", "symmetric") && p.peek(1) == "key" {
		p.at = p.first
		return p.other()
	}
	_ = p.isName(1) && p.language.Batches && p.take("global")
	p.take(":")
	place := Place{Name: Name{p.label()}}
	for p.take(".") {
		place.Name = append(place.Name, p.identifier())
	}
	if p.takeEach("no", "scroll"); !p.take("for") {
		from := Rows{Cursor: place.Name, Opens: true, Arguments: p.argumentList()}
		if p.take("using") {
			p.exprList()
		}
		return &Assign{Sets: []Assigned{{From: from}}}
	}
	set := Assigned{Places: []Place{place}}
	if p.startsRows() {
		set.From = p.rows()
	} else {
		set.From.Execute = &Execute{Text: p.dynamicText(p.expr())}
		p.executeClauses(set.From.Execute)
	}
	return &Assign{Sets: []Assigned{set}}
}

// fetch: FETCH [direction] [FROM] cursor [[BULK COLLECT] INTO places] [LIMIT n].
func (p *grammar) fetch() Statement {
	into := p.find(p.at, "into", "bulk")
	name := into - 1
	for name > p.at+2 && p.tokens[name-1].text == "." {
		name -= 2
	}
	if into == p.last() || name <= p.at {
		return p.other()
	}
	p.at = name
	set := Assigned{From: Rows{Cursor: p.place().Name}}
	p.takePair("bulk", "collect")
	p.want("into")
	if set.Places = p.places(); p.take("limit") {
		p.expr()
	}
	return &Assign{Sets: []Assigned{set}}
}

// diagnostics: GET [STACKED] DIAGNOSTICS [CONDITION n] place = item {"," ...}.
func (p *grammar) diagnostics() Statement {
	s := &Assign{}
	for !p.done() {
		if !isAny(p.peek(1), "=", ":=") {
			p.at++
			continue
		}
		place := Place{Name: Name{p.label()}}
		s.Sets = append(s.Sets, Assigned{Places: []Place{place}, From: Rows{Value: p.node(Constant, p.at)}})
	}
	return s
}
