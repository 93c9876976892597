package sql

import "slices"

// A Dependency is a table that DDL needs without moving its data: that of an index, constraint, trigger, grant or
// partition. The clauses differ too much between engines to be worth a grammar, so their names are taken as they come.
type Dependency struct {
	Table   Name
	Columns []string // that stand where only a column can
	Words   []string // that are columns if the table has such
}

// dependencies finds those of the statement that was just read from the tokens since first.
func (p *grammar) dependencies(s Statement, first int) (found []Dependency) {
	if p.skim || !isAny(p.tokens[first].text, "create", "alter", "comment", "grant", "revoke", "analyze", "lock", "vacuum") {
		return nil
	}
	end := p.at
	for i := first; i < end; i++ {
		if p.tokens[i].text == "select" && p.tokens[first].text == "create" {
			break
		}
		if p.tokens[i].text == "references" && p.tokens[i].kind == wordToken && i > first+1 {
			if name, next := p.nameAt(i + 1); name != nil && name[0] != "on" {
				found = append(found, p.dependencyOf(name, next, max(next, int(p.tokens[next].partner))))
			}
		}
	}
	if main, ok := p.mainDependency(s, first, end); ok {
		found = append(found, main)
	}
	return found
}

func (p *grammar) mainDependency(s Statement, first, end int) (Dependency, bool) {
	find := func(words ...string) int {
		for i := first + 1; i < end; i = max(i, int(p.tokens[i].partner)) + 1 {
			if p.tokens[i].kind == wordToken && isAny(p.tokens[i].text, words...) {
				return i
			}
		}
		return end
	}
	verb, at, from := p.tokens[first].text, end, first+1
	alter, alters := s.(*AlterTable)
	switch kind := find("index", "trigger", "policy", "statistics", "table", "view", "function", "procedure", "as"); {
	case verb == "comment" && p.tokens[first+2].text == "column":
		name, _ := p.nameAt(first + 3)
		if len(name) < 2 {
			return Dependency{}, false
		}
		return Dependency{Table: name[:len(name)-1], Columns: name[len(name)-1:]}, true
	case verb == "alter" && alters:
		at, from = kind+1, kind+1
	case verb == "create" && p.tokens[kind].text == "statistics" && find("from") < end:
		at, from = find("from")+1, find("on")
	case verb == "create" && kind < end && isAny(p.tokens[kind].text, "index", "trigger", "policy", "statistics"):
		at, from, end = find("on")+1, kind+2, min(end, find("execute", "begin", "declare", "call"))
		if p.tokens[kind].text == "trigger" {
			end = min(end, find("as"))
		}
	case verb == "grant" || verb == "revoke":
		if at = find("on") + 1; p.tokens[min(at, end)].text != "table" && p.tokens[min(at+1, end)].kind == wordToken && !isAny(p.tokens[at+1].text, "to", "from") {
			return Dependency{}, false // a schema, a function...
		}
		end = min(end, find("to", "from"))
	case verb == "analyze" || verb == "lock" || verb == "vacuum":
		at = first + 1
	}
	for at < end && isAny(p.tokens[at].text, "table", "tables", "only", "if", "exists", "verbose", "full", "analyze") {
		at++
	}
	if at >= end {
		return Dependency{}, false
	}
	name, next := p.nameAt(at)
	if name == nil || p.tokens[next].text == "." || isAny(name[0], "database", "all") {
		return Dependency{}, false
	}
	d, rest := p.dependencyOf(name, min(from, at), at), p.dependencyOf(name, next, end)
	d.Columns, d.Words = append(d.Columns, rest.Columns...), append(d.Words, rest.Words...)
	if alters {
		d.Table = alter.Name
		isReshaped := func(word string) bool {
			return slices.ContainsFunc(alter.Changes, func(c Change) bool {
				return c.Kind == DropColumn && c.Old == word || c.Column.Name != c.Old && c.Column.Name != "" && isAny(word, c.Old, c.Column.Name)
			})
		}
		d.Columns, d.Words = slices.DeleteFunc(d.Columns, isReshaped), slices.DeleteFunc(d.Words, isReshaped)
	}
	return d, true
}

// nameAt reads a dotted name without moving, and gives the token after it.
func (p *grammar) nameAt(i int) (name Name, next int) {
	defer func(at int) { p.at = at }(p.at)
	for p.at = i; p.isName(0); p.at++ {
		if name = append(name, p.identifier()); !p.is(".") || !p.isName(1) {
			break
		}
	}
	return name, p.at
}

func (p *grammar) dependencyOf(table Name, from, to int) Dependency {
	d := Dependency{Table: table}
	listEnd := 0
	for i := from; i < to; i++ {
		t, before, after := &p.tokens[i], p.tokens[i-1].text, p.tokens[i+1].text
		switch {
		case t.text == "references" && i > from:
			_, next := p.nameAt(i + 1)
			i = max(next-1, int(p.tokens[next].partner))
		case t.text == "(" && i >= listEnd && !isAny(before, "with", "options", "tblproperties", "serdeproperties", "set", "columns", "storage"):
			listEnd = int(t.partner)
		case t.kind != wordToken && t.kind != quotedToken, after == ".", isAny(before, "constraint", "using", "::") && i >= listEnd && after == "(":
		default:
			name, _ := p.nameAt(i)
			isListed := i < listEnd && isAny(before, "(", ",") && after != "(" && (t.kind == quotedToken || t.role&reserved == 0)
			if isListed || before == "column" || before == "." && isAny(p.tokens[i-2].text, "new", "old") {
				d.Columns = append(d.Columns, name[0])
			} else if before != "constraint" {
				d.Words = append(d.Words, name[0])
			}
		}
	}
	return d
}
