package sql

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// queryOrWrite: [with] (query | insert | update | delete | merge | multi-insert).
func (p *grammar) queryOrWrite() Statement {
	p.inlineDefinitions()
	with, recursive := p.with()
	switch p.peek(0) {
	case "insert", "replace", "upsert":
		if p.peek(1) == "overwrite" && isAny(p.peek(2), "all", "first") && isAny(p.peek(3), "into", "when") {
			p.at++
		}
		if isAny(p.peek(1), "all", "first") && isAny(p.peek(2), "into", "when") {
			return p.insertAll()
		}
		insert := p.insert(nil)
		insert.With, insert.Recursive = with, recursive
		if p.is("insert") && with != nil && p.dialect.SharedWith {
			return p.multiInsert(&MultiInsert{With: with, Recursive: recursive, Branches: []*Insert{insert}})
		}
		return insert
	case "update":
		update := p.update()
		update.With, update.Recursive = with, recursive
		return update
	case "delete":
		del := p.delete()
		del.With, del.Recursive = with, recursive
		return del
	case "merge":
		merge := p.merge()
		merge.With = with
		return merge
	case "from":
		first := p.at
		if p.at++; p.hasBranches() {
			return p.multiInsert(&MultiInsert{With: with, Recursive: recursive, From: p.fromList()})
		}
		p.at = first
	}
	return p.queryAfter(with, recursive)
}

// inlineDefinitions passes Trino's WITH SESSION and WITH FUNCTION, neither of which can read a table.
func (p *grammar) inlineDefinitions() {
	for p.is("with") && isAny(p.peek(1), "function", "session") && p.isName(2) && p.peek(2) != "as" {
		for p.at++; !p.startsQuery(0); {
			if p.is("with") && isAny(p.peek(1), "function", "session") && p.peek(2) != "as" {
				break
			}
			p.skip()
		}
	}
}

// hasBranches reports whether the FROM at hand serves an INSERT, or several SELECTs.
func (p *grammar) hasBranches() bool {
	selects := 0
	for i := p.at; p.tokens[i].kind != endToken && p.tokens[i].text != ")"; i = max(i, int(p.tokens[i].partner)) + 1 {
		switch p.tokens[i].text {
		case "insert":
			return true
		case "union", "intersect", "except", "minus", "create", "drop":
			return false
		case "|":
			if p.tokens[i+1].text == ">" {
				return false
			}
		case "select":
			if selects++; selects > 1 {
				return true
			}
		}
	}
	return false
}

func (p *grammar) multiInsert(multi *MultiInsert) Statement {
	for {
		switch p.peek(0) {
		case "insert":
			multi.Branches = append(multi.Branches, p.insert(multi))
		case "select", "map", "reduce":
			multi.Branches = append(multi.Branches, &Insert{Query: p.branchQuery()})
		default:
			if multi.Branches == nil {
				p.fail("SELECT or INSERT")
			}
			multi.Branches[0].With = nil
			return multi
		}
	}
}

// branchQuery reads the query of a multi-insert's branch, which ODPS lets start with its lateral views.
func (p *grammar) branchQuery() *Query {
	var views []*Source
	for p.is("lateral") {
		views = append(views, p.lateralView())
	}
	q := p.query()
	if q.Select != nil {
		q.Select.From = append(views, q.Select.From...)
	}
	return q
}

// insert: INSERT (INTO | OVERWRITE) target rows [conflict] [RETURNING].
func (p *grammar) insert(multi *MultiInsert) *Insert {
	first := p.at
	p.at++
	p.takeEach("low_priority", "delayed", "high_priority", "ignore", "or", "replace", "once")
	if p.is("[") { // a hint
		p.skip()
	}
	p.top()
	p.takeAll("with", "schema", "evolution")
	overwrite := p.take("overwrite")
	if !p.take("into") && !overwrite && !p.dialect.OptionalInto {
		p.fail("INTO or OVERWRITE")
	}
	if p.is("once") && p.isName(1) && p.peek(1) != "by" && p.ahead(1).role&reserved == 0 && p.dialect.LiveSchema {
		p.at++
	}
	insert := &Insert{Overwrite: overwrite}
	if p.takePair("local", "directory") || p.is("directory") && (p.isString(1) || p.peek(1) == "using") && p.take("directory") {
		p.directory(&insert.Target)
	} else {
		p.insertTarget(insert)
	}
	switch {
	case p.takePair("default", "values"):
	case p.takePair("from", "infile"):
		source := &Source{Path: p.pathSide().Path, Span: insert.Target.Span}
		insert.Query, insert.ByName = p.starOver(source, first), insert.Target.Columns == nil
		p.rest()
	case p.is("format") && p.tok().role&clause != 0:
		p.format()
	case p.is("(") && p.dialect.PostfixAttributes && !p.startsQuery(0): // Teradata needs no VALUES
		insert.Query = &Query{Values: [][]*Expr{flatten(p.parenthesised())}}
	case p.take("set"):
		row := []*Expr{}
		for _, set := range p.assignments() {
			insert.Target.Columns, row = append(insert.Target.Columns, set.Columns[0][len(set.Columns[0])-1]), append(row, set.Value)
		}
		insert.Query = &Query{Values: [][]*Expr{row}}
	case isAny(p.peek(0), "exec", "execute"):
		p.insertedRows()
	case multi != nil:
		insert.Query = p.branchQuery()
	default:
		p.inlineDefinitions()
		p.requestModifiers()
		insert.Query = p.query()
	}
	if p.take("as") {
		if insert.RowAlias = p.identifier(); p.is("(") {
			insert.RowColumns = p.identifiers()
		}
	}
	p.onConflict(insert)
	insert.Returning = append(insert.Returning, p.returning()...)
	p.logErrors()
	insert.Span = p.since(first)
	return insert
}

func (p *grammar) directory(target *Target) {
	first := p.at
	target.Local = p.peek(-2) == "local"
	if !p.is("using") {
		target.Path = p.stringValue()
	}
	target.Span = p.since(first)
	for !p.startsQuery(0) {
		if p.take("options") {
			target.Path = cmp.Or(optionValue(p.options(), "path"), target.Path)
		} else if p.rowFormat(); !p.startsQuery(0) && !p.is("options") {
			p.skip()
		}
	}
	if target.Path == "" {
		p.fail("a path before the query")
	}
}

func (p *grammar) insertTarget(insert *Insert) {
	target := &insert.Target
	if p.is("table") && p.peek(1) != "." && (p.isName(1) || p.isString(1) || p.ahead(1).kind == variableToken) && p.ahead(1).role&reserved == 0 {
		p.at++
	}
	first := p.at
	switch {
	case p.isPathTable():
		p.at += 2
		target.Path = p.stringValue()
	case p.is("files") && p.peek(1) == "(" && p.isString(2) && p.peek(3) == "=":
		p.at++
		target.Path = optionValue(p.options(), "path")
	case p.is("(") && p.startsQuery(0):
		p.inlineTarget(target)
	case p.dialect.NamedExpressions && p.is("function") && p.peek(2) == "(":
		p.at++
		source := p.tablePrimary()
		if target.Table, target.Path, target.Remote = source.Table, source.Path, source.Remote; source.Call != nil || source.Query != nil {
			panic(failure{first, graph.GapUnsupported, "the data behind this table function is not traced"})
		}
	default:
		target.Table = p.tableName()
	}
	target.Span, target.Options = p.since(first), p.hintedOptions()
	for {
		switch {
		case p.is("(") && p.dialect.PostfixAttributes && !p.startsQuery(0) && p.after(0).kind == endToken:
			return
		case p.is("(") && p.dialect.ColumnsFunction && isAny(p.peek(1), "*", "columns") && isAny(p.peek(2), "except", "("):
			panic(failure{p.at, graph.GapUnsupported, "a list of columns that a pattern picks is not traced"})
		case p.takeAll("(", "*", ")"), p.takePair("by", "position"):
		case p.is("settings") && p.tok().role&clause != 0:
			p.settings()
		case p.is("partition") && p.peek(1) == "by":
			p.at += 2
			p.expr()
		case p.takePair("replace", "on"):
			p.unary()
		case p.is("(") && !p.startsQuery(0) && (p.peek(1) != "table" || !p.isName(2)):
			target.Columns = p.identifiers()
		case p.takePair("temporary", "partition"), p.take("partition"):
			target.Partition = p.partitionKeys()
		case p.takePair("by", "name"):
			insert.ByName = true
		case p.takePair("replace", "where"):
			insert.Where = p.expr()
		case p.takePair("replace", "using"):
			p.identifiers()
		case p.takePair("with", "label"), p.take("overriding") && p.takeAny("system", "user"):
			p.next()
		case isAny(p.peek(0), "with", "properties") && p.peek(1) == "(":
			p.at++
			p.skip()
		case p.takeAll("if", "not", "exists"), p.takeAll("with", "schema", "evolution"), p.looseVariable():
		case p.is("[") && p.tok().partner > 0:
			p.skip()
		case p.is("output"):
			insert.Returning = p.output()
		case p.is("as") && p.startsQuery(1):
			p.at++
		case p.is("as"), p.dialect.BareTargetAlias && target.Alias == "" && p.isName(0) && p.tok().role&(clause|opener) == 0:
			target.Alias = p.alias()
			if target.Alias == "" {
				p.fail("an alias")
			}
		default:
			return
		}
	}
}

// inlineTarget reads Oracle's (SELECT columns FROM table) in the place of a table and its columns.
func (p *grammar) inlineTarget(target *Target) {
	first, end := p.at, int(p.tok().partner)
	p.at++
	s := p.query().Select
	p.close(end)
	if s == nil || len(s.From) != 1 || s.From[0].Table == nil {
		panic(failure{first, graph.GapUnsupported, "an INSERT into a query of several tables is not traced"})
	}
	target.Table = s.From[0].Table
	for _, item := range s.Items {
		if e := item.Expr; e.Kind == Column {
			target.Columns = append(target.Columns, e.Name[len(e.Name)-1])
		}
	}
}

// partitionKeys: "(" name ["=" value] {"," ...} ")". Where partitions have names of their own, none is a column.
func (p *grammar) partitionKeys() (keys []PartitionKey) {
	if p.dialect.NamedPartitions {
		p.skip()
		return nil
	}
	for p.want("("); !p.take(")"); p.take(",") {
		key := PartitionKey{Name: p.label()}
		if key.Static = p.take("="); key.Static {
			p.take("=")
			// Dates often go unquoted.
			first := p.at
			for p.skip(); !p.is(",") && !p.is(")"); {
				p.skip()
			}
			key.Value = p.since(first)
		} else if hasVariable(key.Name) && isWholeVariable(key.Name) {
			p.loose, key.Static = append(p.loose, key.Name), true
		}
		keys = append(keys, key)
	}
	return keys
}

func (p *grammar) onConflict(insert *Insert) {
	switch {
	case p.takeAll("on", "duplicate", "key", "update"):
		insert.OnConflict = p.assignments()
	case p.takePair("on", "conflict"):
		for !p.take("do") {
			p.skip()
		}
		if !p.takePair("update", "set") {
			p.identifier()
			return
		}
		if insert.OnConflict = p.assignments(); p.take("where") {
			insert.Where = p.expr()
		}
	}
}

// logErrors passes Oracle's LOG ERRORS [INTO table] [REJECT LIMIT n].
func (p *grammar) logErrors() {
	if p.takePair("log", "errors") || p.is("logging") && p.dialect.PostfixAttributes {
		p.rest()
	}
}

// insertAll: INSERT ALL {[WHEN expr THEN | ELSE] INTO table [columns] [VALUES row]} query.
func (p *grammar) insertAll() Statement {
	first := p.at
	p.at += 2
	multi := &MultiInsert{}
	var when *Expr
	var conditions []*Expr
	for !p.startsQuery(0) {
		if p.take("when") {
			when = p.expr()
			conditions = append(conditions, when)
			p.want("then")
		} else if p.take("else") {
			when = p.node(Operator, p.at-1)
			when.Args = slices.Clone(conditions)
		}
		p.want("into")
		branch := &Insert{When: when, Query: &Query{Select: &Select{Items: []Item{{Expr: p.node(Star, first)}}}}}
		if p.insertTarget(branch); p.takePair("values", "(") {
			branch.Query.Select.Items = p.itemList()
			p.want(")")
		}

		multi.Branches = append(multi.Branches, branch)
	}
	multi.From = []*Source{{Query: p.query()}}
	return multi
}
