package resolve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

func (t *tracer) target(spec *sql.Target) *tableRef {
	if spec.Remote != nil {
		return t.remoteTable(spec.Remote, spec.Span)
	}
	if len(spec.Table) == 0 {
		return t.folderAt(spec.Path, spec.Local, spec.Span)
	}
	return t.withOptions(t.tableNamed(spec.Table, spec.Span), spec.Options, spec.Span)
}

func (t *tracer) insert(insert *sql.Insert) *relation {
	t.with(insert.With, insert.Recursive, nil)
	spec := &insert.Target
	sc := t.newScope(nil, 0)
	if insert.Query != nil {
		sc = t.queryScope(insert.Query, nil)
	}
	t.shape(sc, filter, insert.When)
	rows := sc.result
	if isStandardStream(spec) {
		t.result(rows)
		return rows
	}
	target := t.target(spec)
	columns := append(slices.Clip(t.fill(target, spec, rows.columns, insert.ByName)), t.staticColumns(spec.Partition)...)
	if insert.Lenient && !target.isOpen() {
		columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !c.isStar() && target.position(c.name) < 0 })
	}
	t.checkPartitions(target.table, spec.Partition, spec.Span)
	defer t.forward(target)
	if insert.Overwrite {
		t.rowRule(rows, "overwrite", nil)
	}
	if len(insert.OnConflict) == 0 && insert.Where == nil && len(insert.Returning) == 0 {
		t.draft(target, columns, rows).replaces = insert.Overwrite && len(spec.Partition) == 0
		return rows
	}

	// These clauses see the row that is there, the row that was to be inserted, and in MySQL the query's tables.
	t.inserted, t.inserting = t.derive(nil, columns), target
	conflict := t.newScope(sc, 3)
	t.dependOn(conflict.result, rows)
	own := source{alias: spec.Alias, relation: &target.rows}
	if own.alias == "" && len(spec.Table) > 0 {
		own.alias, own.name = spec.Table[len(spec.Table)-1], spec.Table
	}
	conflict.sources = append(conflict.sources, own, source{alias: "excluded", relation: t.inserted, qualified: true})
	if insert.RowAlias != "" {
		conflict.sources = append(conflict.sources, source{alias: insert.RowAlias, relation: t.inserted, qualified: true})
	}
	if len(insert.RowColumns) > 0 {
		conflict.sources = append(conflict.sources, source{alias: insert.RowAlias, relation: t.rename(t.inserted, insert.RowColumns, spec.Span)})
	}
	changed := slices.Clone(columns)
	for _, set := range insert.OnConflict {
		for i, value := range t.assigned(conflict, set) {
			changed = append(changed, value.as(set.Columns[i][len(set.Columns[i])-1]))
		}
	}
	t.shape(conflict, filter, insert.Where)
	t.inserted = nil
	t.draft(target, t.byColumn(changed), conflict.result)
	return t.returning(conflict, &target.rows, insert.Returning)
}

func (t *tracer) multiInsert(multi *sql.MultiInsert) {
	t.with(multi.With, multi.Recursive, nil)
	shared := t.newScope(nil, len(multi.From))
	t.from(shared, multi.From)
	functions := t.statement.Functions
	all := functions
	for _, branch := range multi.Branches {
		t.shared, t.statement.Functions = shared, slices.Clone(functions)
		t.insert(branch)
		all = append(all, t.statement.Functions[len(functions):]...)
	}
	t.shared, t.statement.Functions = nil, all
	if len(t.steps) == 0 {
		t.statement.Kind = "select"
	}
}

// fill gives a select list's columns the names of the target columns that they go into.
func (t *tracer) fill(target *tableRef, spec *sql.Target, columns []column, byName bool) []column {
	var static, dynamic []string
	for _, key := range spec.Partition {
		if key.Static {
			static = append(static, key.Name)
		} else {
			dynamic = append(dynamic, key.Name)
		}
	}
	for _, key := range spec.Partition {
		target.listed = append(target.listed, key.Name)
	}
	names := spec.Columns
	switch {
	case target.Kind == graph.Folder && !target.external:
		return t.fillFolder(target, spec, columns)
	case len(spec.Table) == 0 && !target.isOpen():
		// Files in a table's folder are read by position, whatever their writer called the columns.
		names, dynamic = target.insertable(target.partitions()), nil
	case byName:
		return t.fillByName(target, columns)
	case len(names) > 0:
		t.checkListed(target, spec)
		for _, name := range dynamic {
			if !slices.Contains(names, name) {
				names = append(slices.Clip(names), name)
			}
		}
	case !target.isOpen():
		names = target.insertable(static)
	case t.script.Targets[target.Name] != nil:
		names = t.script.Targets[target.Name]
	default:
		return t.fillUnknown(target, spec, columns, static, dynamic)
	}
	if len(columns) == len(names) || firstStar(columns) < len(columns) {
		return t.bind(columns, names, spec.Span, true)
	}
	return t.fillMismatched(target, spec, columns, names, len(dynamic))
}

// insertable lists the columns that take a position in an INSERT.
func (t *table) insertable(static []string) []string {
	names := make([]string, 0, len(t.Columns))
	for _, c := range t.Columns {
		if c.Name != graph.AllColumns && !slices.Contains(static, c.Name) && !slices.Contains(t.virtual, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// checkPartitions reports a key of PARTITION (...) that a declared table is not partitioned by.
func (t *tracer) checkPartitions(target *table, keys []sql.PartitionKey, at sql.Span) {
	if target.isOpen() || target.Derived || target.external || target.temporary != nil {
		return
	}
	for _, key := range keys {
		switch i := target.position(key.Name); {
		case strings.ContainsAny(key.Name, "${"):
		case i < 0:
			t.warn(graph.GapUnknownColumn, target.Name+"."+key.Name, at, target.Name+" has no column "+key.Name, target.Name)
		case !target.Columns[i].Partition && target.partitions() != nil:
			t.warn(graph.GapUnknownColumn, target.Name+"."+key.Name, at, target.Name+" is not partitioned by "+key.Name, target.Name)
		}
	}
}

func (t *tracer) checkListed(target *tableRef, spec *sql.Target) {
	for _, name := range spec.Columns {
		t.checkWritten(target, name, spec.Span)
	}
}

func (t *tracer) checkWritten(target *tableRef, name string, at sql.Span) {
	target.listed = append(target.listed, name)
	t.checkVariables(name, at)
	if !target.isOpen() && target.position(name) < 0 && !slices.Contains(t.dialect.PseudoColumns, name) {
		t.warn(graph.GapUnknownColumn, target.Name+"."+name, at, target.Name+" has no column "+name)
	}
}

// fillByName keeps each column's name, and gives those that the target has beside them to a star.
func (t *tracer) fillByName(target *tableRef, columns []column) []column {
	given := t.derive(nil, columns)
	stars := t.stars(given, nil)
	if len(stars) != 1 || target.isOpen() {
		return columns
	}
	filled := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.isStar() })
	for _, c := range target.Columns {
		if !c.Partition && given.position(c.Name) < 0 {
			filled = append(filled, t.pick(stars[0], c.Name))
		}
	}
	return filled
}

func hasOrigins(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return len(c.origins) > 0 })
}

// fillMismatched binds a select list whose width is not its target's. The DDL or the query is out of date, so names
// are the better guide if they all fit; else the dynamic partitions are counted from the end.
func (t *tracer) fillMismatched(target *tableRef, spec *sql.Target, columns []column, names []string, dynamic int) []column {
	if len(columns) == 0 || len(columns) < len(names) && t.dialect.ShortInserts && len(spec.Columns) == 0 {
		return t.bind(columns, names, spec.Span, true)[:len(columns)]
	}
	t.warn(graph.GapColumnCount, target.Name, spec.Span,
		fmt.Sprintf("%d columns are written to %s, which takes %d", len(columns), target.Name, len(names)))
	if !hasOrigins(columns) {
		return t.bind(columns, names, spec.Span, true)[:len(columns)]
	}
	listed := make(map[string]bool, len(names))
	for _, name := range names {
		listed[name] = true
	}
	if !slices.ContainsFunc(columns, func(c column) bool { return !listed[c.name] && len(c.origins) > 0 }) {
		return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !listed[c.name] })
	}
	dynamic = min(dynamic, len(columns), len(names))
	var filled []column
	for i, c := range columns {
		switch fromEnd := len(columns) - i; {
		case fromEnd <= dynamic:
			filled = append(filled, c.as(names[len(names)-fromEnd]))
		case i < len(names)-dynamic:
			filled = append(filled, c.as(names[i]))
		case !listed[c.name]:
			filled = append(filled, c.positional(i))
		}
	}
	return filled
}

// positional gives a column whose name only the engine would make up the name of its position.
func (c column) positional(i int) column {
	if c.unnamed {
		c.name = "_c" + strconv.Itoa(i)
	}
	return c
}

// fillUnknown names the columns of an undeclared target after the select list, and goes by those names for the rest
// of the job.
func (t *tracer) fillUnknown(target *tableRef, spec *sql.Target, columns []column, static, dynamic []string) []column {
	if !hasOrigins(columns) {
		target.filledUnseen = true
		return nil
	}
	if target.temporary == nil {
		t.warn(graph.GapUnknownSchema, target.Name, spec.Span,
			target.Name+" is not declared anywhere, so its columns are named after those that are written to it"+t.namesake(target.Name))
	}
	if names := target.insertable(static); target.inferred && len(names) == len(columns) && firstStar(columns) == len(columns) {
		return t.bind(columns, names, spec.Span, true)
	}
	filled := t.columns.Copy(columns)
	for i := range filled {
		filled[i] = filled[i].positional(i)
	}
	for i := 1; i <= min(len(dynamic), len(filled)) && !filled[len(filled)-i].isStar(); i++ {
		filled[len(filled)-i].name = dynamic[len(dynamic)-i]
	}
	unnamed := slices.ContainsFunc(columns, func(c column) bool { return c.unnamed })
	if len(target.Columns) == 0 && target.temporary == nil && !target.external && !t.explaining && !unnamed {
		def := shaped(target.table, filled)
		if def.inferred = true; !def.isOpen() {
			def = def.clone()
			def.Columns = append(def.Columns, graph.Column{Name: graph.AllColumns})
		}
		t.session.know(target.Name, def)
	}
	return filled
}

// shaped gives a table the columns that are written to it.
func shaped(def *table, columns []column) *table {
	def = &table{Table: def.Table, traits: def.traits}
	def.Columns, def.Derived = make([]graph.Column, len(columns)), true
	for i, c := range columns {
		def.Columns[i].Name = c.name
	}
	return def
}

// fillFolder gives a folder the columns that are written to it, for whatever loads it to bind by position.
func (t *tracer) fillFolder(folder *tableRef, spec *sql.Target, columns []column) []column {
	filled := t.columns.Copy(t.bind(columns, spec.Columns, spec.Span, true))
	for i := range filled {
		filled[i] = filled[i].positional(i)
	}
	if !t.explaining && len(filled) > 0 {
		t.session.create(folder.Name, shaped(folder.table, filled))
	}
	return filled
}
