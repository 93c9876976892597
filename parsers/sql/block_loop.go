package sql

// loop: [WHILE test | FOR ...] (LOOP | DO) ... END LOOP, REPEAT ... UNTIL test END REPEAT, or FORALL ... statement.
func (p *Parser) loop() *Parsed {
	loop := &Loop{}
	var head *Parsed
	switch word := p.peek(0); {
	case word == "forall":
		loop.Head = p.piece(p.find(p.at, "insert", "update", "delete", "merge", "execute"), 0, p.forAll)
		if save := p.find(p.at, "save"); p.tokens[save+1].text == "exceptions" {
			p.tokens[save], p.tokens[save+1] = p.tokens[p.last()], p.tokens[p.last()]
		}
		fallthrough
	case word == "while" && p.language.OneStatementArm:
		if loop.Head == nil {
			loop.Head = p.test(p.bareTestEnd(), 0)
		}
		loop.Body = p.one()
		return p.holder(loop.Head, loop)
	case word == "loop" || word == "repeat":
		head = p.steering(1)
	case word == "while":
		head = p.testBefore("loop", "do")
		loop.Head = head
	default:
		if end := p.find(p.at+2, "loop", "do"); end < p.last() {
			head = p.piece(end, 1, p.forHead)
		} else {
			head = p.lacking("loop")
		}
		loop.Head = head
	}
	if loop.Body = p.body(); p.ready() && p.is("until") {
		loop.Body = append(loop.Body, p.piece(p.find(p.at, "end"), 0, func() Statement {
			p.at++
			return &Jump{Kind: Leave, When: p.expr()}
		}))
	}
	loop.Body = p.closing(head, "loop", loop.Body)
	return p.holder(head, loop)
}

// forAll: FORALL index IN bounds, which only say how many rows there are.
func (p *grammar) forAll() Statement {
	p.at++
	index := p.identifier()
	p.at = p.last()
	return &Declare{Locals: []Local{{Name: index, From: &Rows{Value: p.node(Constant, p.first)}}}}
}

// forHead: FOR names IN (range | query | cursor | EXECUTE ...), FOR [name AS] query, or FOREACH name IN ARRAY expr.
func (p *grammar) forHead() Statement {
	p.at++
	var places []Place
	if p.peek(1) == "as" && !p.is("select") {
		places = []Place{{Name: Name{p.identifier()}}}
		if p.at++; p.peek(1) == "cursor" {
			p.at += 2
			p.want("for")
		}
	} else if !p.startsQuery(0) {
		if places = p.places(); p.take("slice") {
			p.next()
		}
		p.want("in")
	}
	from, isRange := p.loopRows()
	if p.language.LoopsAssign && !isRange && from.Cursor == nil {
		return &Assign{Sets: []Assigned{{Places: places, From: from}}}
	}
	row := Local{From: &from, OfLoop: true}
	if places != nil {
		row.Name = places[0].Name[0]
	}
	return &Declare{Locals: []Local{row}}
}

func (p *grammar) loopRows() (from Rows, isRange bool) {
	first := p.at
	if dots, width := p.rangeDots(); width > 0 {
		p.take("reverse")
		var bounds []*Expr
		p.upTo(dots, func() { bounds = p.operand(bounds, p.expr()) })
		p.at += width
		if bounds = p.operand(bounds, p.expr()); p.take("by") {
			p.expr()
		}
		e := p.node(Operator, first)
		e.Args = bounds
		return Rows{Value: e}, true
	}
	switch {
	case p.peek(1) != "[" && p.take("array"):
		return Rows{Value: p.expr(), Each: true}, false
	case p.startsRows():
		return p.rows(), false
	}
	from = Rows{Cursor: p.name(), Opens: true}
	from.Arguments = p.argumentList()
	return from, false
}

// rangeDots finds the .. or TO of a range, and counts its tokens. The second dot may have become part of a number.
func (p *grammar) rangeDots() (at, width int) {
	if p.startsRows() && !p.is("(") {
		return 0, 0
	}
	for i := p.at; i < p.last(); i = max(i, int(p.tokens[i].partner)) + 1 {
		switch t := &p.tokens[i]; {
		case t.text == "to":
			return i, 1
		case t.text == "." && p.tokens[i+1].text == ".":
			return i, 2
		case t.text == "." && byteAt(p.text, int(t.end)) == '.':
			return i, 1
		}
	}
	return 0, 0
}
