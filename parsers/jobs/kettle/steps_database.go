package kettle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// query gives the rows of the step's SQL. The arguments fill its ? marks in order.
func (v *visit) query(arguments []resolve.Field, kind graph.Kind) rows {
	script := v.database.script(v.flow.run, v.find("sql"))
	stream := v.session.Query(script)
	r := rows{Stream: stream, queries: []string{strings.Trim(script.Text, "; \t\r\n")}}
	r.Fields, r.Rows = nil, slices.Concat(stream.Rows, markOf(stream.Formula))
	var selected map[int][]int
	if len(arguments) > 0 && len(stream.Open) == 0 {
		selected = marksByItem(script, len(stream.Fields))
	}
	filters := slices.Clone(arguments)
	for i, field := range stream.Fields {
		for _, mark := range selected[i] {
			if mark < len(arguments) {
				field.Sources = mergeSources(field.Sources, through(arguments[mark].Sources, graph.Transformation, ""))
				filters[mark].Sources = nil
			}
		}
		r.add(field.Name, slices.Concat(field.Sources, markOf(field.Formula)))
	}
	for _, argument := range filters {
		r.shape(kind, argument.Sources)
	}
	if r.isEmpty() {
		r.Open = []string{v.lose(newGap(v.origin(), graph.GapUnsupported, "", "the SQL of the step %q gives no columns that can be traced", v.name), false)}
	}
	return r
}

func tableInput(v *visit) {
	arguments := v.input(v.get("lookup"))
	v.rows = v.query(arguments.Fields, graph.Filter)
	v.dependOn(arguments)
}

func (v *visit) fieldsNamed(names []string) []resolve.Field {
	fields := make([]resolve.Field, len(names))
	for i, name := range names {
		fields[i] = resolve.Field{Name: name, Sources: v.of(name)}
	}
	return fields
}

func databaseJoin(v *visit) {
	v.widen(v.query(v.fieldsNamed(v.texts("parameter/field/name")), graph.Join))
}

// execSQL traces the statements as they stand, and then the fields that fill their ? marks.
func execSQL(v *visit) {
	script, names := v.database.script(v.flow.run, v.find("sql")), v.texts("arguments/argument/name")
	if !v.is("set_params") {
		script.Text, names = withNameMarks(script.Text, names, v.expand)
	}
	if !v.muted {
		script.Trace(v.session)
	}
	if arguments := v.fieldsNamed(names); len(arguments) > 0 && !v.isEmpty() {
		for _, change := range changesWithMarks(script, !v.is("set_params")) {
			v.writeArguments(script, change, arguments)
		}
	}
	constants("insert_field", "update_field", "delete_field", "read_field")(v)
}

func (v *visit) writeArguments(script resolve.Script, change markedChange, arguments []resolve.Field) {
	to := resolve.Dataset{Connection: script.Connection, Name: change.table}
	r := v.rows
	r.Fields, r.Open, r.queries = nil, nil, union(r.queries, []string{script.Text})
	for _, mark := range change.marks {
		if mark.number >= len(arguments) {
			break
		}
		sources, column := arguments[mark.number].Sources, mark.column
		if mark.position > 0 {
			if columns := v.session.Read(to).Fields; mark.position <= len(columns) {
				column = columns[mark.position-1].Name
			} else {
				name := v.session.Name(to)
				r.Open = []string{v.lose(newGap(v.origin(), graph.GapUnknownSchema, name, "the step %q inserts by position, and the columns of %s are not known", v.name, name), false)}
				continue
			}
		}
		switch {
		case column == "":
			r.shape(graph.Filter, sources)
		case mark.expression != "":
			sources = through(sources, graph.Transformation, mark.expression)
			fallthrough
		default:
			r.set(column, mergeSources(r.listed(column), sources))
		}
	}
	v.write(to, r)
}

func callProcedure(v *visit) {
	procedure := v.setting("procedure")
	lost := v.lose(newGap(v.origin(), graph.GapOpaqueProgram, procedure, "the step %q calls the procedure %s, which is not traced", v.name, procedure), true)
	results := v.texts("result/name")
	for argument := range v.all("lookup/arg") {
		if strings.Contains(argument.get("direction"), "OUT") {
			results = append(results, argument.get("name"))
		}
	}
	v.setEach(results, []resolve.Source{{Table: lost}})
}

func (v *visit) table() resolve.Dataset {
	name := v.setting("table", "lookup/table")
	if v.is("tablename_in_field") || name == "" {
		name = v.expand(variableFor(cmp.Or(v.get("tablename_field"), "table")))
	}
	return v.database.table(v.setting("schema", "lookup/schema"), name)
}

func tableOutput(v *visit) {
	written := v.rows
	if v.is("specify_fields") {
		written = v.pick("fields/field", "stream_name", "column_name")
	} else if v.is("tablename_in_field") && !v.is("tablename_in_table") {
		written.remove(v.get("tablename_field"))
	}
	v.write(v.table(), written)
	if v.is("return_keys") {
		gap := newGap(v.origin(), graph.GapUnsupported, "generated key", "the step %q passes on a key that %s generates, without naming its column", v.name, v.session.Name(v.table()))
		v.add(v.get("return_field"), []resolve.Source{{Table: v.lose(gap, false)}})
	}
}

func bulkLoad(v *visit) {
	field, column := "field_name", "stream_name" // the loaders save these two the wrong way round
	v.write(v.table(), v.pickOrAll("mapping", field, column))
}

// update serves the steps that find a table's rows by keys, and then insert, change or delete them.
func update(v *visit) {
	written := v.pick("lookup/value", "rename", "name")
	written.shape(graph.Join, v.of(v.texts("lookup/key/name", "lookup/key/name2")...))
	v.write(v.table(), written)
	constants("ignore_flag_field")(v)
}

// lookIn joins the step's table to its rows, and gives the table's columns by name.
func (v *visit) lookIn(fields, columns []string) func(column string) []resolve.Source {
	whole := v.session.Read(v.table())
	name := v.session.Name(v.table())
	column := func(column string) []resolve.Source {
		field, found := whole.Field(columnOf(name, column).Name)
		if found {
			return field.Sources
		}
		if !v.muted {
			v.session.Gap(newGap(v.origin(), graph.GapUnknownColumn, name+"."+field.Name, "the step %q reads %s, which %s does not have", v.name, column, name))
		}
		return columnOf(name, column).Sources
	}
	var join rows
	join.Reads = whole.Reads
	join.shape(graph.Join, v.of(fields...))
	for _, key := range columns {
		join.shape(graph.Join, column(key))
	}
	if v.is("lookup/eat_row_on_failure") {
		v.dependOn(join)
	} else {
		v.lookups = append(slices.Clip(v.lookups), &lookup{name, join})
	}
	return column
}

func databaseLookup(v *visit) {
	column := v.lookIn(v.texts("lookup/key/name", "lookup/key/name2"), v.texts("lookup/key/field"))
	for value := range v.all("lookup/value") {
		v.add(value.get("rename", "name"), column(value.get("name")))
	}
}

// dimensionLookup finds the technical key of a dimension's row, which it may first insert or update.
func dimensionLookup(v *visit) {
	updates := v.is("update") || v.kind == "CombinationLookup"
	if updates {
		written := v.pick("fields/key", "name", "lookup")
		for field := range v.all("fields/field") {
			written.set(field.get("lookup"), v.of(field.get("name")))
		}
		written.setEach(v.texts("fields/date/from", "fields/date/to"), through(v.of(v.get("fields/date/name")), graph.Transformation, ""))
		written.shape(graph.Join, v.of(v.texts("fields/key/name")...))
		v.write(v.table(), written)
	}
	column := v.lookIn(v.texts("fields/key/name", "fields/date/name"), v.texts("fields/key/lookup", "fields/date/from", "fields/date/to"))
	if v.is("replace") {
		v.remove(v.texts("fields/key/name")...)
	}
	if key := v.get("fields/return/name"); key != "" {
		v.add(v.get("fields/return/rename", "fields/return/name"), column(key))
	}
	for field := range v.all("fields/field") {
		if !updates {
			v.add(field.get("name", "lookup"), column(field.get("lookup")))
		}
	}
}
