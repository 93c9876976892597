package sql

import (
	"slices"
	"strings"
)

// assignments: (name | "(" names ")") "=" expr {"," ...}.
func (p *grammar) assignments() (list []Assignment) {
	for ok := true; ok; ok = p.take(",") {
		for p.peek(1) != "=" && p.looseVariable() { // for any number of them
			if p.take(","); p.done() || p.tok().role&clause != 0 {
				return list
			}
		}
		var set Assignment
		column := func() {
			if p.tok().kind == variableToken || p.is("identifier") && p.peek(1) == "(" {
				set.Columns = append(set.Columns, p.tableName())
				return
			}
			set.Columns = append(set.Columns, p.name())
			for p.is("[") || p.is(".") {
				if p.skip(); p.peek(-1) == "." {
					p.identifier()
				}
			}
		}
		if p.take("(") {
			for column(); p.take(","); {
				column()
			}
			p.want(")")
		} else {
			column()
		}
		first := p.at
		compound := p.peek(1) == "=" && p.takeAny("+", "-", "*", "/")
		if !p.take(":=") {
			p.want("=")
		}
		if strings.HasPrefix(set.Columns[0][0], "@") && p.isName(0) && (p.peek(1) == "=" || p.peek(1) == "." && p.peek(3) == "=") { // @v = c = value
			both := p.assignments()
			set.Value = both[0].Value
			return append(append(list, set), both...)
		}
		if set.Value = p.expr(); compound {
			old := p.node(Column, first)
			old.Name = set.Columns[0]
			set.Value = p.wrap(Operator, first, set.Value)
			set.Value.Args = append(set.Value.Args, old)
		}
		list = append(list, set)
		p.looseVariable()
	}
	return list
}

func (p *grammar) modifiers() {
	p.takeEach("low_priority", "quick", "ignore")
	p.top()
}

func (p *grammar) top() {
	if p.dialect.Top && p.is("top") && p.peek(1) == "(" {
		p.at++
		p.skip()
		p.take("percent")
	}
}

// rowsChosen: [WHERE] [ORDER BY] [LIMIT].
func (p *grammar) rowsChosen() (where *Expr, orderBy []*Expr) {
	if p.takeAll("where", "current", "of") {
		p.identifier()
	} else if p.take("where") {
		where = p.condition()
	}
	if p.dialect.PostfixAttributes {
		p.take("all")
	}
	var q Query
	p.tail(&q)
	return where, append(q.OrderBy, slices.DeleteFunc(q.Limit, isConstant)...)
}

// update: UPDATE tables SET assignments [FROM] [WHERE] [RETURNING].
func (p *grammar) update() *Update {
	p.at++
	p.modifiers()
	update := &Update{Tables: p.fromList()}
	if p.take("from") { // Teradata's comes first
		update.From = p.fromList()
	}
	p.want("set")
	update.Set = p.assignments()
	if update.Returning = p.output(); p.take("from") {
		update.From = p.fromList()
	}
	update.Where, update.OrderBy = p.rowsChosen()
	update.Returning = append(update.Returning, p.returning()...)
	return update
}

// delete: DELETE [targets] FROM tables [USING tables] [WHERE] [RETURNING].
func (p *grammar) delete() *Delete {
	p.at++
	p.modifiers()
	del := &Delete{}
	p.take("from")
	first := p.at
	var names []Name
	for ok := p.isName(0) || p.tok().kind == variableToken; ok; ok = p.take(",") {
		names = append(names, p.tableName())
		p.takePair(".", "*")
	}
	if del.Returning = p.output(); names != nil && (p.take("from") || p.dialect.DeleteUsingAll && p.take("using")) {
		del.Targets = names
	} else {
		p.at = first
	}
	del.From = p.fromList()
	if p.is("output") {
		del.Returning = p.output()
	}
	if p.take("using") {
		del.From = append(del.From, p.fromList()...)
	}
	del.Where, del.OrderBy = p.rowsChosen()
	del.Returning = append(del.Returning, p.returning()...)
	return del
}

// merge: MERGE [INTO] table USING source ON expr {WHEN ... THEN action}.
func (p *grammar) merge() *Merge {
	p.at++
	evolves := p.takeAll("with", "schema", "evolution")
	p.modifiers()
	p.take("into")
	merge := &Merge{Target: p.source(), Evolves: evolves}
	p.want("using")
	p.inMerge = true
	merge.Using = p.fromList()
	p.inMerge = false
	if last := merge.Using[len(merge.Using)-1]; !p.is("on") && last.On != nil {
		merge.On, last.On = last.On, nil
	} else if p.take("using") {
		for _, key := range flatten(p.parenthesised()) {
			merge.Keys = append(merge.Keys, key.Name...)
		}
	} else {
		p.want("on")
		merge.On = p.expr()
	}
	if first := p.at; p.takePair("remove", "duplicates") { // Redshift's, which replaces whole rows
		merge.Actions = []MergeAction{{Span: p.since(first), Insert: true, Values: []*Expr{p.node(Star, first)}}}
	}
	for more := merge.Actions == nil; more; more = p.is("when") {
		merge.Actions = append(merge.Actions, p.mergeAction())
	}
	merge.Returning = p.output()
	p.tail(&Query{})
	merge.Returning = append(merge.Returning, p.returning()...)
	p.logErrors()
	return merge
}

func (p *grammar) mergeAction() (action MergeAction) {
	first := p.at
	p.want("when")
	p.takeAny("not", "!")
	p.want("matched")
	_ = p.takePair("by", "source") || p.takePair("by", "target")
	if p.take("and") {
		action.Conditions = append(action.Conditions, p.expr())
	}
	p.want("then")
	switch {
	case p.take("delete"), p.takePair("do", "nothing"):
	case p.take("error"):
		if p.isString(0) {
			p.expr()
		}
	case p.take("update"):
		if p.take("set"); !p.wholeRow(&action) {
			action.Set = p.assignments()
		}
	default:
		p.want("insert")
		action.Insert = true
		if p.is("(") && (!p.dialect.PostfixAttributes || p.after(0).text == "values") {
			action.Columns = p.identifiers()
		}
		if p.take("overriding") {
			p.next()
			p.want("value")
		}
		if !p.wholeRow(&action) && !p.takePair("default", "values") {
			if !p.is("(") { // Teradata needs no VALUES
				p.want("values")
			}
			action.Values = flatten(p.parenthesised())
		}
	}
	for p.take("where") || p.takePair("delete", "where") {
		action.Conditions = append(action.Conditions, p.expr())
	}
	action.Span = p.since(first)
	return action
}

// wholeRow reads what stands for all of the source's columns in a MERGE: by name *, and by position ROW.
func (p *grammar) wholeRow(action *MergeAction) bool {
	first := p.at
	switch {
	case p.take("*"):
		action.Star, action.Except = true, p.star(nil, first).Extra
	case p.takeAll("all", "by", "name"), p.takePair("by", "name"):
		action.Star = true
	case action.Insert && (p.take("row") || p.takePair("by", "position") || p.is("when") || p.done()):
		action.Values = []*Expr{p.node(Star, p.at-1)}
	case p.takePair("by", "position") || p.is("when") || p.done():
		action.Star = true
	default:
		return false
	}
	return true
}
