package sql

import (
	"strings"
)

// alter: ALTER (TABLE | VIEW) name action {"," action}.
func (p *grammar) alter() Statement {
	first := p.at
	p.at++
	if s := p.alterObject(first); s != nil {
		return s
	}
	p.takeEach("materialized", "foreign", "temporary", "system", "ignore", "online", "dynamic", "iceberg", "external", "streaming")
	if isAny(p.peek(0), "algorithm", "definer", "sql") || p.dialect.AlterRedefines && isAny(p.peek(0), "function", "procedure", "proc", "trigger") {
		p.at = first
		return p.create()
	}
	view := p.is("view")
	if !p.takeAny("table", "view") || p.is("all") && p.peek(1) == "in" {
		p.at = first
		return p.other()
	}
	p.takePair("if", "exists")
	if p.dialect.Inheritance {
		p.take("only")
	}
	start := p.at
	if p.definesView() {
		return p.createTable(&CreateTable{View: view, Altered: true})
	}
	name := p.tableName()
	alter, own := &AlterTable{Name: name}, Target{Table: name, Span: p.since(start)}
	p.take("*")
	p.onCluster()
	partition := false
	for !p.done() {
		if s := p.alterRows(own); s != nil {
			return s
		}
		switch {
		case p.is("partition") && p.peek(1) == "(" && p.peek(-1) != "add":
			alter.Partitions = append(alter.Partitions, p.partitionNames()...)
			partition = true
		case p.takePair("rename", "to") && !p.is("partition"), p.takePair("rename", "as"),
			p.is("rename") && p.isName(1) && p.peek(2) != "to" && !isAny(p.peek(1), "column", "index", "key", "partition", "constraint", "rollup", "to") && p.take("rename"):
			rename := &Rename{Pairs: [][2]Name{{name, p.tableName()}}}
			p.rest()
			return rename
		case p.takePair("exchange", "partition"), p.takePair("exchange", "subpartition"), p.takePair("exchange", "default"), p.is("replace") && p.peek(1) == "with":
			return p.exchange(own)
		case p.takePair("swap", "with"):
			return &Copy{Verb: "exchange", From: p.tableSide(), To: own, Swap: true}
		case p.takePair("set", "schema"):
			return &Rename{Pairs: [][2]Name{{name, {p.identifier(), name[len(name)-1]}}}}
		default:
			alter.Changes = p.change(alter.Changes, partition)
			if other := p.restOfAction(alter); other != nil {
				p.rest()
				return &Several{Verb: "alter_table", Statements: []Statement{alter, &Opaque{Verb: "alter table with", Subject: strings.Join(other, ".")}}}
			}
			if !p.take(",") {
				return alter
			}
		}
	}
	return alter
}

// restOfAction passes what is left of one action. It gives any second table that this names, whose rows may move.
func (p *grammar) restOfAction(alter *AlterTable) Name {
	for !p.endsStatement() && !p.is(",") {
		switch {
		case p.is("location") && p.isString(1):
			p.at++
			alter.Changes = append(alter.Changes, Change{Kind: AddLocation, Text: p.stringValue()})
		case p.is("partition") && p.peek(1) == "(":
			alter.Partitions = append(alter.Partitions, p.partitionNames()...)
		case p.is("for") && p.isName(1) && p.peek(-1) == ")" && p.dialect.Top: // DEFAULT (0) FOR c
			p.at++
			alter.Changes = append(alter.Changes, Change{Kind: SetOptional, Old: p.identifier()})
		case p.is("table") && p.isName(1) && isAny(p.peek(-1), "to", "from", "with", "into"),
			isAny(p.peek(0), "to", "from", "with", "into") && p.isName(1) && p.peek(2) == "." && !isAny(p.peek(-1), "owner", "rename"):
			p.at++
			return p.tableName()
		case p.is("(") && p.startsQuery(0) && p.dialect.NamedExpressions: // a projection
			p.passBrackets()
		default:
			p.skip()
		}
	}
	return nil
}

// partitionNames: PARTITION "(" key comparison value {"," ...} ")". It gives the keys.
func (p *grammar) partitionNames() (keys []PartitionKey) {
	p.at++
	for end := p.open(); p.at < end; {
		if p.isName(0) && p.tok().role&variables == 0 && isAny(p.peek(-1), "(", ",") && p.ahead(1).kind == operatorToken && !p.dialect.NamedPartitions {
			keys = append(keys, PartitionKey{Name: p.identifier()})
		} else {
			p.skip()
		}
	}
	p.want(")")
	return keys
}

// definesView reports whether ALTER VIEW goes on with AS and a query.
func (p *grammar) definesView() bool {
	first := p.at
	defer func() { p.at = first }()
	p.tableName()
	p.skipBrackets()
	return p.is("as")
}

// exchange: Hive moves the other table's partition to this one; the others swap.
func (p *grammar) exchange(own Target) Statement {
	for !p.takePair("with", "table") {
		p.skip()
	}
	c := &Copy{Verb: "exchange", From: p.tableSide(), To: own, Swap: p.dialect.ExchangeSwaps}
	p.rest()
	return c
}

// change reads the start of one action, and adds what it does to the table's shape.
func (p *grammar) change(changes []Change, partition bool) []Change {
	var own []Change
	switch {
	case p.takePair("set", "location"):
		kind := SetLocation
		if partition {
			kind = AddLocation
		}
		return append(changes, Change{Kind: kind, Text: p.stringValue()})
	case p.takePair("set", "tblproperties"), p.is("set") && p.peek(1) == "(" && p.take("set"):
		for _, option := range p.options() {
			own = append(own, Change{Kind: SetOption, Old: option.Key, Text: option.Value})
		}
	case p.takePair("comment", "column"):
		p.takePair("if", "exists")
		own = append(own, Change{Kind: ChangeColumn, Old: p.identifier(), Column: ColumnDef{Comment: p.stringValue()}})
	case p.takePair("set", "comment"), p.takePair("modify", "comment"), p.take("comment"):
		p.take("=")
		own = append(own, Change{Kind: SetComment, Text: p.stringValue()})
	case p.takePair("replace", "columns"):
		own = p.columnChanges([]Change{{Kind: ClearColumns}}, AddColumn)
	case p.take("add"):
		if p.takeAll("if", "not", "exists"); p.takeAny("column", "columns") || p.isColumnAction() {
			p.takeAll("if", "not", "exists")
			own = p.columnChanges(nil, AddColumn)
		}
	case p.take("modify"):
		if p.take("column") || p.isColumnAction() {
			p.takePair("if", "exists")
			own = p.columnChanges(nil, ChangeColumn)
		}
	case p.take("change"):
		p.take("column")
		old := strings.Join(p.name(), ".")
		switch {
		case p.takePair("rename", "to"):
			own = append(own, Change{Kind: ChangeColumn, Old: old, Column: ColumnDef{Name: p.identifier()}})
		case p.isName(0) && p.isName(1) && !isAny(p.peek(0), "type", "comment", "after", "set", "drop") || p.is("type") && !p.dialect.ChangeType:
			own = append(own, p.placed(Change{Kind: ChangeColumn, Old: old, Column: p.columnDef()}))
		}
	case p.is("rename") && (p.peek(1) == "column" || p.peek(2) == "to"):
		p.at++
		p.take("column")
		p.takePair("if", "exists")
		old := strings.Join(p.name(), ".")
		p.take("to")
		own = append(own, Change{Kind: ChangeColumn, Old: old, Column: ColumnDef{Name: p.identifier()}})
	case p.take("drop"):
		own = p.droppedColumns()
	case p.take("alter"):
		if p.take("column"); p.isName(0) && p.loosens() {
			own = append(own, Change{Kind: SetOptional, Old: p.identifier()})
		}
	case !p.done():
		p.skip()
	}
	if partition {
		return changes
	}
	for _, change := range own {
		if !strings.Contains(change.Column.Name+change.Old, ".") || change.Kind == SetOption { // a field is no column
			changes = append(changes, change)
		}
	}
	return changes
}

// loosens reports whether what follows a column's name lets an INSERT leave it out.
func (p *grammar) loosens() bool {
	return p.peek(1) == "set" && p.peek(2) == "default" || p.peek(1) == "drop" && p.peek(2) == "not" || p.peek(1) == "add" ||
		p.dialect.Top && !p.holds("not")
}

// isColumnAction reports whether ADD, DROP or MODIFY without the word COLUMN is about a column.
func (p *grammar) isColumnAction() bool {
	return p.is("(") || p.isName(0) && !isAny(p.peek(0), "partition", "partitions", "subpartition", "constraint", "primary", "foreign",
		"unique", "index", "key", "fulltext", "spatial", "check", "exclude", "watermark", "rollup", "if", "temporary", "distribution",
		"branch", "tag", "default", "period", "not", "identifier", "projection", "ttl", "setting", "order", "sample", "statistics",
		"supplemental", "search", "clustering", "row", "query", "refresh", "part", "detached", "feature", "lob", "all", "storage", "ilm") ||
		p.isName(0) && isCommonType(p.peek(1))
}

func (p *grammar) columnChanges(changes []Change, kind ChangeKind) []Change {
	listed := p.take("(")
	for ok := true; ok; ok = listed && p.take(",") || p.is(",") && p.dialect.OneAlteration && !isAny(p.peek(1), "add", "drop", "alter", "modify") && p.take(",") {
		if p.isConstraint() || p.is("watermark") && p.peek(1) == "for" {
			for !p.done() && !p.is(",") && !p.is(")") {
				p.skip()
			}
			continue
		}
		p.takeAll("if", "not", "exists")
		if p.is("column") && p.isName(1) && p.isName(2) {
			p.at++
		}
		def := p.columnDef()
		changes = append(changes, p.placed(Change{Kind: kind, Old: def.Name, Column: def}))
	}
	if listed {
		p.want(")")
	}
	return changes
}

func (p *grammar) placed(change Change) Change {
	if change.First = p.take("first"); p.take("after") {
		change.After = p.identifier()
	}
	return change
}

func (p *grammar) droppedColumns() (changes []Change) {
	if !p.takeAny("column", "columns") && !p.isColumnAction() {
		return nil
	}
	p.takePair("if", "exists")
	listed := p.take("(")
	for ok := true; ok; ok = p.is(",") && (listed || p.dialect.OneAlteration) && p.take(",") {
		changes = append(changes, Change{Kind: DropColumn, Old: strings.Join(p.name(), ".")})
	}
	if listed {
		p.want(")")
	}
	return changes
}

// comment: COMMENT ON (TABLE | VIEW | COLUMN) name IS text.
func (p *grammar) comment() Statement {
	column := p.peek(2) == "column"
	if p.peek(1) != "on" || !column && !isAny(p.peek(2), "table", "view") {
		return p.other()
	}
	p.at += 3
	name := p.tableName()
	if !p.takeAny("is", "as") && !p.isString(0) {
		p.fail("IS")
	}
	text := ""
	if !p.take("null") {
		text = p.stringValue()
	}
	if last := len(name) - 1; column && last > 0 {
		return &AlterTable{Name: name[:last], Changes: []Change{{Kind: ChangeColumn, Old: name[last], Column: ColumnDef{Comment: text}}}}
	}
	return &AlterTable{Name: name, Changes: []Change{{Kind: SetComment, Text: text}}}
}

// drop: DROP (TABLE | VIEW) names, and TRUNCATE.
func (p *grammar) drop() Statement {
	first := p.at
	drop := &Drop{Truncate: p.next().text == "truncate"}
	p.takeEach("temporary", "materialized", "foreign", "external", "global", "dynamic", "iceberg", "snapshot")
	if isAny(p.peek(1), "from", "tables") && isAny(p.peek(0), "all", "tables") || p.is("database") && drop.Truncate || p.peek(1) == "log" && p.peek(2) == "on" {
		p.at = first
		return p.other()
	}
	if !p.takeAny("table", "tables", "view", "dictionary") && !drop.Truncate {
		p.at = first
		return p.dropObject()
	}
	drop.IfExists = p.takePair("if", "exists")
	for ok := true; ok; ok = p.take(",") {
		if p.dialect.Inheritance {
			p.take("only")
		}
		drop.Names = append(drop.Names, p.tableName())
	}
	p.rest()
	return drop
}

// rename: RENAME TABLE a TO b {"," ...}.
func (p *grammar) rename() Statement {
	switch {
	case isAny(p.peek(1), "table", "tables", "view", "dictionary", "object") && p.peek(2) != "to":
		p.at += 2
		p.take("::")
	case p.peek(2) == "to":
		p.at++
	case p.peek(1) == "database":
		return p.opaque("rename database")
	default:
		return p.other()
	}
	defer p.onCluster()
	rename := &Rename{}
	for ok := true; ok; ok = p.take(",") {
		from := p.tableName()
		if !p.take("as") {
			p.want("to")
		}
		rename.Pairs = append(rename.Pairs, [2]Name{from, p.tableName()})
	}
	return rename
}
