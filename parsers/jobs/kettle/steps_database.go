package kettle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// query gives the rows of some SQL. The arguments fill its ? marks in order.
func (v *visit) query(script resolve.Script, arguments []rowField, kind graph.Kind) rows {
	stream := v.session.Query(script)
	r := rows{
		Open: wholes(stream.Open), Rows: append(feedersOf(stream.Rows), markOf(stream.Formula)...), Reads: stream.Reads,
		queries: []string{strings.Trim(script.Text, "; \t\r\n")},
	}
	var selected map[int][]int
	if len(arguments) > 0 && len(stream.Open) == 0 {
		selected = marksByItem(script, len(stream.Fields))
	}
	filters := slices.Clone(arguments)
	for i, field := range stream.Fields {
		sources := feedersOf(field.Sources)
		for _, mark := range selected[i] {
			if mark < len(arguments) {
				sources = mergeSources(sources, through(arguments[mark].Sources, graph.Transformation, ""))
				filters[mark].Sources = nil
			}
		}
		r.add(field.Name, slices.Concat(sources, markOf(field.Formula)))
	}
	for _, argument := range filters {
		r.shape(kind, argument.Sources)
	}
	if r.isEmpty() {
		r.Open = []feeder{v.lose(v.notTraced("", "has SQL that gives no columns that can be traced"), false)}
	}
	return r
}

func tableInput(v *visit) {
	if v.get("lookup") != "" {
		v.rows = v.input(v.get("lookup"))
	} else if !v.is("use_named_parameters") && !v.is("execute_each_row") {
		v.rows = rows{}
	}
	before, script, arguments := v.rows, v.sql, v.Fields
	if v.is("use_named_parameters") {
		var names []string
		script.Text = namedParameter().ReplaceAllStringFunc(script.Text, func(found string) string {
			if found[0] != '{' {
				return found
			}
			names = append(names, strings.Trim(found, "{ }"))
			return "?"
		})
		if names != nil {
			arguments = v.fieldsNamed(names)
		}
	}
	v.rows = v.query(script, arguments, graph.Filter)
	v.dependOn(before)
}

// namedParameter finds Hop's {field}, and the variables and strings that are none.
var namedParameter = lazy.Regexp(`'[^']*'|\$\{[^{}]*\}|\{[^{}']+\}`)

func (v *visit) fieldsNamed(names []string) []rowField {
	fields := make([]rowField, len(names))
	for i, name := range names {
		fields[i] = rowField{Name: name, Sources: v.of(name)}
	}
	return fields
}

func databaseJoin(v *visit) {
	v.widen(v.query(v.sql, v.fieldsNamed(v.texts("parameter/field/name")), graph.Join))
}

// execSQL traces the statements as they stand, and then the fields that fill their ? marks.
func execSQL(v *visit) {
	script, names := v.sql, v.texts("arguments/argument/name")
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

func (v *visit) writeArguments(script resolve.Script, change markedChange, arguments []rowField) {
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
				r.Open = []feeder{v.lose(newGap(v.origin(), graph.GapUnknownSchema, name, "the step %q inserts by position, and the columns of %s are not known", v.name, name), false)}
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
	v.setEach(results, []feeder{lost})
}

func (v *visit) table() resolve.Dataset {
	name := v.setting("table", "lookup/table", "target_table")
	if v.is("tablename_in_field") || name == "" {
		name = v.expand(variableFor(cmp.Or(v.get("tablename_field"), "table")))
	}
	if v.is("partitioning_enabled") {
		name += "_" + schedule.Date
	}
	return v.database.table(v.setting("schema", "lookup/schema", "target_schema"), name)
}

func tableOutput(v *visit) {
	written := v.rows
	if v.is("specify_fields") {
		written = v.pick("fields/field", "stream_name", "column_name")
		if v.find("fields/field/table_field") != nil {
			written = v.pick("fields/field", "stream_field", "table_field")
		}
	} else if v.is("tablename_in_field") && !v.is("tablename_in_table") {
		written.remove(v.get("tablename_field"))
	}
	v.write(v.table(), written)
	if v.is("return_keys") {
		gap := v.notTraced("generated key", "passes on a key that %s generates, without naming its column", v.session.Name(v.table()))
		v.add(v.get("return_field"), []feeder{v.lose(gap, false)})
	}
}

func bulkLoad(v *visit) {
	field, column := "field_name", "stream_name" // the loaders save these two the wrong way round
	list := "mapping"
	if v.find(list) == nil {
		list = "fields/field"
	}
	v.write(v.table(), v.pickOrAll(list, field, column))
}

// update serves the steps that find a table's rows by keys, and then insert, change or delete them.
func update(v *visit) {
	written := v.pick("lookup/value", "rename", "name")
	written.shape(graph.Join, v.of(v.texts("lookup/key/name", "lookup/key/name2")...))
	written.shape(graph.Filter, v.of(v.get("operation_order_field")))
	if v.kind == "Update" || v.kind == "Delete" { // the others write their keys too
		target := whole(v.session.Name(v.table()))
		for _, key := range v.texts("lookup/key/field") {
			written.shape(graph.Join, []feeder{target.column(key)})
		}
	}
	v.write(v.table(), written)
	constants("ignore_flag_field")(v)
}

// lookIn joins the step's table to its rows, and gives the table's columns by name.
func (v *visit) lookIn(fields, columns []string) func(column string) []feeder {
	table := v.session.Read(v.table())
	name := v.session.Name(v.table())
	column := func(column string) []feeder {
		field, found := table.Field(column)
		if found {
			return feedersOf(field.Sources)
		}
		if !v.muted {
			v.session.Gap(newGap(v.origin(), graph.GapUnknownColumn, name+"."+field.Name, "the step %q reads %s, which %s does not have", v.name, column, name))
		}
		return []feeder{whole(name).column(column)}
	}
	var join rows
	join.Reads = table.Reads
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
	column := v.lookIn(v.texts("lookup/key/name", "lookup/key/name2"), append(v.texts("lookup/key/field"), orderedBy(v.get("lookup/orderby"))...))
	for value := range v.all("lookup/value") {
		v.add(value.get("rename", "name"), column(value.get("name")))
	}
}

// orderedBy gives the plain columns of an ORDER BY list.
func orderedBy(list string) (columns []string) {
	for item := range strings.SplitSeq(list, ",") {
		if words := strings.Fields(item); len(words) > 0 && !strings.ContainsAny(words[0], "().$") && words[0][0] > '9' {
			columns = append(columns, words[0])
		}
	}
	return columns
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
		if key := v.get("tkSourceField"); key != "" {
			written.set(v.get("fields/return/name"), v.of(key))
		}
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
