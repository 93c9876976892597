package sql

import (
	"strings"
)

// argumentList: "(" argument {"," argument} ")", or nothing.
func (p *grammar) argumentList() (list []Argument) {
	if !p.take("(") {
		return nil
	}
	for ; !p.take(")"); p.take(",") {
		var arg Argument
		if p.isName(0) && (isAny(p.peek(1), "=>", ":=") || p.peek(1) == "=" && p.tokens[p.first].text == "exec" && !p.language.Packages) {
			arg.Name = p.identifier()
			p.at++
		}
		if arg.Value = p.expr(); !p.is(")") && !p.is(",") {
			p.fail(`")"`)
		}
		list = append(list, arg)
	}
	return list
}

// callStatement: CALL name [arguments] [INTO places]. It leaves the procedures of an engine's catalog to others.
func (p *grammar) callStatement() Statement {
	if p.language.NoRoutines || p.peek(2) == "." && (isAny(p.peek(1), "system", "sys") || isAny(p.peek(3), "system", "sys")) && !p.language.Packages {
		return nil
	}
	p.at++
	return p.callInto(p.namedCall())
}

func (p *grammar) namedCall() Statement {
	call := &CallProcedure{Name: p.tableName()}
	call.Arguments = p.argumentList()
	return p.builtInCall(call)
}

// callInto sends what a statement gives to the variables after INTO, if that follows.
func (p *grammar) callInto(s Statement) Statement {
	call, ok := s.(*CallProcedure)
	if !ok || !p.take("into") {
		return s
	}
	return &Assign{Sets: []Assigned{{Places: p.places(), From: Rows{Call: call}}}}
}

// bareCall: name [arguments], with no word before it.
func (p *grammar) bareCall() Statement {
	first := p.at
	s := p.namedCall()
	if p.is(".") { // a method of an element, as in list(i).items.extend
		p.at = first
		return &CallProcedure{Name: p.place().Name}
	}
	return s
}

// execute reads EXECUTE of a routine, of text, or of a prepared statement.
func (p *grammar) execute() Statement {
	switch next := p.peek(1); {
	case p.takeAll("execute", "statement", "set", "begin"):
		p.continues = true
		return &Other{Verb: "begin statement"}
	case next == "insert" || next == "select":
		p.at++
		return p.statement()
	case next == "as" && p.language.Batches:
		return p.other()
	case next == "immediate" && p.peek(2) == "from", isAny(next, "task", "plan", "alert", "notebook", "job") && p.ahead(2).kind != endToken && !p.language.ExecuteCalls:
		return p.opaque(p.peek(0))
	}
	p.at++
	s := &Execute{}
	switch {
	case p.take("immediate"), p.blocks > 0 && p.language.ExecuteIsText:
		s.Text = p.dynamicText(p.expr())
	case p.language.Batches && p.is("("):
		p.at++
		for s.Text = p.dynamicText(p.expr()); p.take(","); {
			s.Using = append(s.Using, p.batchArgument())
		}
		p.want(")")
		p.takePair("as", "login")
		if p.take("at") {
			s.Server = p.identifier()
		}
		p.at = p.last()
		return s
	case p.language.Batches:
		return p.batchCall()
	case p.language.ExecuteCalls && p.startsAssignment():
		return p.assignment()
	case p.language.ExecuteCalls:
		return p.namedCall()
	default:
		s.Prepared = p.label()
		p.dynamicText(nil)
		s.Using = p.argumentList()
	}
	if places := p.executeClauses(s); places != nil {
		return &Assign{Sets: []Assigned{{Places: places, From: Rows{Execute: s}}}}
	}
	return s
}

// dynamicText notes that the routine at hand runs an expression, or something else that may not be constant, as SQL.
func (p *grammar) dynamicText(e *Expr) *Expr {
	if p.routine != nil && (e == nil || e.Kind != String) {
		p.routine.Executes = true
	}
	return e
}

// executeClauses: INTO and USING, in either order. It gives the places of INTO.
func (p *grammar) executeClauses(s *Execute) (places []Place) {
	for {
		p.takeAny("returning", "return")
		p.takePair("bulk", "collect")
		switch {
		case p.take("into"):
			_ = p.isName(1) && p.take("strict")
			places = p.places()
		case p.take("using"):
			bracketed := p.is("(") && (p.after(0).kind == endToken || p.after(0).text == "into") && !p.startsQuery(0) && p.take("(")
			for ok := true; ok; ok = p.take(",") {
				p.take("in")
				arg := Argument{Out: p.isName(1) && p.take("out")}
				arg.Value = p.expr()
				if p.take("as") || p.isName(0) && p.tok().role == 0 && !isAny(p.peek(0), "bulk", "save") {
					arg.Name = p.label()
				}
				s.Using = append(s.Using, arg)
			}
			if bracketed {
				p.want(")")
			}
		default:
			return places
		}
	}
}

// batchCall: [@status =] name [argument {"," argument}] [WITH options].
func (p *grammar) batchCall() Statement {
	call := &CallProcedure{}
	if p.tok().kind == variableToken && p.peek(1) == "=" {
		call.Result = new(p.place())
		p.at++
	}
	for p.is(".") { // ..name
		p.at++
	}
	if call.Name = p.tableName(); strings.HasPrefix(call.Name[0], "@") {
		p.dynamicText(nil)
	}
	for more := !p.done() && !p.is("with") && !p.is("throw"); more; more = p.take(",") {
		call.Arguments = append(call.Arguments, p.batchArgument())
	}
	if p.is("with") {
		p.at = p.last()
	}
	return p.builtInCall(call)
}

// batchArgument: [@name =] value [OUTPUT].
func (p *grammar) batchArgument() (arg Argument) {
	if p.tok().kind == variableToken && p.peek(1) == "=" {
		arg.Name = p.label()
		p.at++
	}
	if first := p.at; p.isName(0) && p.peek(1) != "(" && !p.isString(1) && !p.is("null") && !p.is("default") { // a bare word is a string
		text := strings.Join(p.name(), ".")
		arg.Value = p.node(String, first)
		arg.Value.Text = text
	} else {
		arg.Value = p.expr()
	}
	arg.Out = p.takeAny("output", "out")
	return arg
}

// builtInCall gives the statement that a call of one of the engine's own routines is, or else the call.
func (p *grammar) builtInCall(call *CallProcedure) Statement {
	argument := func(position int, name string) *Expr {
		for i, arg := range call.Arguments {
			if arg.Name == name || arg.Name == "" && i == position {
				return arg.Value
			}
		}
		return nil
	}
	constant := func(position int, name string) string {
		if e := argument(position, name); e != nil {
			if text := TextOf(p.text[p.base+e.Start:p.base+e.End], p.dialect); e.Kind != String && text.Kind == LiteralText {
				return text.Value
			} else if e.Kind == String {
				return e.Text
			}
		}
		return ""
	}
	n := len(call.Name)
	switch name := strings.Join(call.Name[max(0, n-2):], "."); {
	case len(call.Arguments) == 0:
	case call.Name[n-1] == "sp_executesql":
		s := &Execute{Text: p.dynamicText(call.Arguments[0].Value)}
		if n == 4 {
			s.Server = call.Name[0]
		}
		if len(call.Arguments) > 1 {
			s.Parameters, s.Using = call.Arguments[1].Value, call.Arguments[2:]
		}
		return s
	case name == "dbms_utility.exec_ddl_statement", name == "dbc.sysexecsql":
		return &Execute{Text: p.dynamicText(call.Arguments[0].Value)}
	case name == "dbms_sql.parse" && argument(1, "statement") != nil:
		return &Execute{Text: p.dynamicText(argument(1, "statement"))}
	case call.Name[n-1] == "sp_rename":
		p.dynamicText(nil)
		return renaming(call, ParseName(constant(0, "@objname")), ParseName(constant(1, "@newname")), strings.ToLower(constant(2, "@objtype")))
	case call.Name[n-1] == "sp_addlinkedserver" && constant(0, "@server") != "":
		return &Link{
			Name: strings.ToLower(constant(0, "@server")), Product: strings.ToLower(constant(1, "@srvproduct") + " " + constant(2, "@provider")),
			Host: strings.ToLower(constant(3, "@datasrc")), Database: strings.ToLower(constant(6, "@catalog")),
		}
	}
	return call
}

// renaming gives what sp_rename does to a table or column.
func renaming(call *CallProcedure, old, renamed Name, kind string) Statement {
	switch last := len(old) - 1; {
	case last < 0 || len(renamed) == 0:
		return call
	case kind == "column" && last > 0:
		return &AlterTable{Name: old[:last], Changes: []Change{{Kind: ChangeColumn, Old: old[last], Column: ColumnDef{Name: renamed[len(renamed)-1]}}}}
	case kind == "" || kind == "object":
		return &Rename{Pairs: [][2]Name{{old, append(old[:last:last], renamed[len(renamed)-1])}}}
	}
	return &Other{Verb: "rename"}
}

// prepare: PREPARE name [types] (FROM | AS) (statement | text).
func (p *grammar) prepare() Statement {
	first := p.at
	p.at++
	name := p.label()
	if p.skipBrackets(); !p.takeAny("from", "as") {
		p.at = first
		return p.other()
	}
	if p.tok().role&opener == 0 && !p.is("(") {
		return &Prepare{Name: name, Text: p.expr()}
	}
	body := p.at
	e := &Explain{Verb: "prepare", Name: name, Statement: p.statement()}
	e.Body = p.since(body)
	return e
}

// returning: RETURNING items [[BULK COLLECT] INTO places], or nothing.
func (p *grammar) returning() []Item {
	if !p.take("returning") && (!p.language.Packages || !p.take("return")) {
		return nil
	}
	if p.take("with") {
		p.skip()
	}
	items := p.itemList()
	if p.takePair("bulk", "collect"); p.take("into") {
		_ = p.isName(1) && p.take("strict")
		p.captured = &capture{places: p.places()}
	}
	return items
}

// output: SQL Server's OUTPUT items [INTO table [columns]], which may come twice. It gives the items that go into the table.
func (p *grammar) output() (items []Item) {
	for p.take("output") {
		if list := p.itemList(); items == nil {
			items = list
		}
		if !p.take("into") {
			continue
		}
		first := p.at
		target := &Target{Table: p.tableName()}
		if target.Span = p.since(first); p.is("(") && !p.startsQuery(0) {
			target.Columns = p.identifiers()
		}
		p.captured = &capture{target: target}
	}
	return items
}

// insertedRows reads the EXEC that gives an INSERT its rows.
func (p *grammar) insertedRows() { p.captured = &capture{rows: new(p.rows())} }

// writtenRows reads "(" write ")" in FROM, whose rows are its OUTPUT; or gives nil.
func (p *grammar) writtenRows() *Query {
	if !isAny(p.peek(1), "insert", "update", "delete", "merge") || !p.language.Batches {
		return nil
	}
	first := p.at
	source := &Source{Table: Name{"output"}}
	cte := CTE{Name: source.Table[0]}
	p.upTo(p.open(), func() { cte.Write = p.queryOrWrite() })
	p.want(")")
	q := p.starOver(source, first)
	q.With = []CTE{cte}
	return q
}

// returningOf gives the RETURNING or OUTPUT of a write.
func returningOf(s Statement) []Item {
	switch s := s.(type) {
	case *Insert:
		return s.Returning
	case *Update:
		return s.Returning
	case *Delete:
		return s.Returning
	case *Merge:
		return s.Returning
	}
	return nil
}
