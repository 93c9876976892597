package sql

// declarations reads what stands between DECLARE or IS and BEGIN.
func (p *Parser) declarations() (list []*Parsed) {
	for p.ready() && !p.is("begin") && !p.is("end") && !p.is("create") {
		var next *Parsed
		switch {
		case p.is("declare"):
			p.steering(1)
			continue
		case p.labelWords() > 2:
			p.steering(p.labelWords())
			continue
		case p.directiveWords() > 0:
			p.steering(p.directiveWords())
			continue
		case p.language.Packages && p.memberWord() >= 0:
			next = p.compound()
		case p.routine != nil && p.routine.Kind == Trigger && isAny(p.peek(0), "before", "after", "instead") && p.find(p.at, "is") < p.last():
			next = p.timingPoint()
		default:
			next = p.piece(p.last(), 0, p.declaration)
		}
		list = append(p.takeStrays(list), next)
	}
	return p.takeStrays(list)
}

// timingPoint reads one section of a compound trigger.
func (p *Parser) timingPoint() *Parsed {
	head := p.steering(p.find(p.at, "is") + 1 - p.at)
	block := &Block{Body: p.declarations()}
	p.blockBody(block, head)
	return p.holder(head, block)
}

// directiveWords counts the tokens of a compiler's directive, or gives 0. Both arms of an $IF are read.
func (p *grammar) directiveWords() int {
	switch p.peek(0) {
	case "#":
		if isAny(p.peek(1), "variable_conflict", "print_strict_params", "option") && p.isName(2) {
			return 3
		}
	case "$if", "$elsif":
		return min(p.find(p.at, "$then")+1, p.last()) - p.at
	case "$error":
		return min(p.find(p.at, "$end")+1, p.last()) - p.at
	case "$else", "$end":
		return 1
	}
	return 0
}

// declaration reads one item of a DECLARE section.
func (p *grammar) declaration() Statement {
	switch {
	case p.is("pragma"), p.peek(1) == "exception":
		p.at = p.last()
		return &Other{Verb: "declare"}
	case isAny(p.peek(0), "type", "subtype") && isAny(p.peek(2), "is", "as"):
		p.at++
		return p.typeDefinition()
	case p.is("cursor") && p.language.Packages:
		p.at++
		return &Declare{Locals: []Local{p.cursorLocal(p.identifier())}}
	}
	return &Declare{Locals: []Local{p.local()}}
}

// local: name (cursor | ALIAS FOR name | [CONSTANT] [type] [(:= | = | DEFAULT) value]).
func (p *grammar) local() Local {
	local := Local{Name: p.label()}
	for n := range 3 {
		if p.peek(n) == "cursor" {
			p.at += n + 1
			return p.cursorLocal(local.Name)
		}
		if !isAny(p.peek(n), "no", "scroll", "insensitive", "asensitive", "binary", "as") {
			break
		}
	}
	if p.takePair("alias", "for") {
		local.Alias = p.label()
		return local
	}
	local.Constant = p.take("constant")
	p.take("as")
	p.typeAndValue(&local)
	return local
}

func (p *grammar) typeAndValue(local *Local) {
	if !p.startsValue() && !p.done() {
		local.Type = p.variableType()
	}
	for !p.done() && !p.startsValue() && !p.is(",") && !p.is(")") && (!p.language.Batches || !isAny(p.peek(0), "as", "with", "for")) {
		local.Out = local.Out || p.is("out") || p.is("output")
		p.skip()
	}
	if p.startsValue() {
		p.at++
		local.From = new(p.value())
	}
}

func (p *grammar) startsValue() bool { return p.is(":=") || p.is("=") || p.is("default") }

// cursorLocal: what follows a cursor's name and the word CURSOR.
func (p *grammar) cursorLocal(name string) Local {
	local := Local{Name: name}
	if p.is("(") {
		local.Parameters = p.parameters()
	}
	for !p.done() && !p.is(",") && !p.takeAny("is", "for") {
		p.next()
	}
	switch {
	case p.startsQuery(0):
		local.Cursor = p.query()
	case p.isName(0): // Snowflake's RESULTSET, or a prepared statement
		local.From = &Rows{Cursor: p.name()}
	}
	return local
}

// variableType: a type, name%TYPE, name%ROWTYPE, ROW TYPE OF name, or TABLE with its columns.
func (p *grammar) variableType() (t Type) {
	p.take("setof")
	switch {
	case p.takeAll("row", "type", "of"):
		return Type{Name: p.tableName(), Row: true}
	case isAny(p.peek(0), "table", "record", "row", "object") && p.peek(1) == "(":
		t.Table = p.next().text == "table"
		t.Fields = p.fieldNames()
		return t
	case p.is("table") && p.peek(1) == "<":
		return Type{Table: true, Fields: p.angleFields()}
	case p.takePair("ref", "cursor"), p.take("table"), p.takePair("any", "type"), p.takePair("type", "of"):
		return t
	case !p.isName(0):
		p.fail("a type")
	}
	first := p.at
	if t.Name = p.tableName(); p.take("%") {
		t.Row = p.next().text == "rowtype"
		return t
	}
	if p.at == first+1 {
		p.at = first
		p.dataType()
	}
	return t
}

// fieldNames: "(" name type ... {"," ...} ")". Constraints and methods are no fields.
func (p *grammar) fieldNames() (names []string) {
	end := p.open()
	for ; p.at < end; p.take(",") {
		if !p.isConstraint() && p.memberWord() < 0 {
			names = append(names, p.label())
		}
		for p.at < end && !p.is(",") {
			p.skip()
		}
	}
	p.want(")")
	return names
}

// angleFields: TABLE "<" name type {"," ...} ">".
func (p *grammar) angleFields() (names []string) {
	for p.at++; !p.take(">"); {
		p.next()
		names = append(names, p.identifier())
		p.dataType()
		for !p.is(",") && !p.is(">") {
			p.skip()
		}
	}
	return names
}

// typeDefinition: name (IS | AS) (RECORD | OBJECT | TABLE) fields, or a collection OF a type, or another type.
func (p *grammar) typeDefinition() Statement {
	s := &DeclareType{Created: p.tokens[p.first].text == "create", Name: p.name()}
	for !p.done() && !p.takeAny("is", "as") {
		p.skip()
	}
	switch of := p.find(p.at, "of"); {
	case p.done() || p.is("enum") || p.is("range"):
	case p.is("("):
		s.Type.Fields = p.fieldNames()
	case of < p.last() && isAny(p.peek(0), "table", "varray", "varying"):
		p.at = of + 1
		p.take("(")
		fallthrough
	default:
		s.Type = p.variableType()
	}
	p.at = p.last()
	return s
}

// parameters: "(" parameter {"," parameter} ")".
func (p *grammar) parameters() (list []Local) {
	for p.want("("); !p.take(")"); p.take(",") {
		list = append(list, p.routineParameter())
	}
	return list
}

// routineParameter: [mode] [name] [mode] type [DEFAULT value] [OUTPUT].
func (p *grammar) routineParameter() (local Local) {
	in := false
	mode := func() {
		for isAny(p.peek(0), "in", "out", "inout", "variadic", "nocopy", "input", "output") && !isAny(p.peek(1), ",", ")") &&
			(local.Name != "" || !isAny(p.peek(0), "input", "output")) {
			word := p.next().text
			in, local.Out = in || isAny(word, "in", "inout"), local.Out || isAny(word, "out", "inout", "output")
		}
	}
	if mode(); !p.language.QuotedBodies || !p.isTypeAlone() {
		local.Name = p.label()
	}
	mode()
	if p.take("as"); !p.is(",") && !p.is(")") {
		p.typeAndValue(&local)
	}
	for !p.done() && !isAny(p.peek(0), ",", ")", "as", "with", "for") {
		local.Out = local.Out || p.is("out") || p.is("output")
		p.skip()
	}
	local.In = in || !local.Out || p.language.Batches
	return local
}

// isTypeAlone reports whether a parameter has no name.
func (p *grammar) isTypeAlone() bool {
	return isAny(p.peek(1), ",", ")", "(", "[", ".", "%", "default", "=", "precision", "varying", "with", "without")
}

// declare: DECLARE of variables, a cursor or a handler, where each has a statement of its own.
func (p *grammar) declare() Statement {
	first := p.at
	p.at++
	p.takePair("or", "replace")
	_ = p.isName(1) && !p.isTypeName(1) && p.takeAny("var", "variable")
	if p.peek(1) == "condition" {
		p.at = p.last()
		return &Other{Verb: "declare"}
	}
	if p.tok().kind == variableToken && (p.peek(1) == "table" || p.peek(1) == "as" && p.peek(2) == "table") {
		c := &CreateTable{Name: p.tableName(), Temporary: true, Span: p.since(first)}
		p.take("as")
		p.want("table")
		p.tableElements(c)
		return c
	}
	s := &Declare{}
	for ok := true; ok; ok = p.take(",") {
		sharing := len(s.Locals)
		for p.peek(1) == "," { // DECLARE a, b type
			s.Locals = append(s.Locals, Local{Name: p.label()})
			p.at++
		}
		local := p.local()
		for i := sharing; i < len(s.Locals); i++ {
			s.Locals[i].Type, s.Locals[i].From = local.Type, local.From
		}
		s.Locals = append(s.Locals, local)
	}
	return s
}

func (p *grammar) isTypeName(n int) bool {
	return isCommonType(p.peek(n)) && p.ahead(n+1).kind == endToken
}

// handler: DECLARE action HANDLER FOR conditions statement, which joins the handlers of its block.
func (p *Parser) handler() *Parsed {
	words := 3
	for isName := true; p.ahead(words).kind != endToken && (isName || p.peek(words) == ","); words++ {
		isName = isAny(p.peek(words), "for", ",", "not", "sqlstate", "value")
	}
	head := p.steering(words)
	block := p.innermost
	if body := p.one(); block != nil {
		block.Handlers = append(block.Handlers, body)
	}
	return head
}
