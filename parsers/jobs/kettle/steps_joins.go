package kettle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

func streamLookup(v *visit) {
	table := v.input(v.get("from"))
	v.rows = v.inputsExcept(v.get("from"))
	if v.isEmpty() {
		return
	}
	v.dependOn(table)
	v.shape(graph.Join, v.of(v.texts("lookup/key/name")...))
	v.shape(graph.Join, v.in(table, v.texts("lookup/key/field")...))
	for value := range v.all("lookup/value") {
		v.add(value.get("rename", "name"), v.in(table, value.get("name")))
	}
}

func (v *visit) join(other rows, keys []string) {
	v.shape(graph.Join, v.in(other, keys...))
	v.widen(other)
}

func mergeJoin(v *visit) {
	v.rows = rows{}
	v.join(v.input(v.get("step1")), v.texts("keys_1/key"))
	v.join(v.input(v.get("step2")), v.texts("keys_2/key"))
	v.shape(graph.Join, markOfText(v.get("join_type")))
}

func multiwayJoin(v *visit) {
	v.rows = rows{}
	for i, keys := range v.texts("keys/key") {
		v.join(v.input(v.get("step"+strconv.Itoa(i))), strings.FieldsFunc(keys, func(c rune) bool { return c == ',' || c == ' ' }))
	}
}

// joinRows is a Cartesian product with a condition. The main step's fields come first.
func joinRows(v *visit) {
	main := v.get("main")
	v.rows = v.input(main)
	for _, input := range v.inputs {
		if input.name != main {
			v.widen(v.from(input))
		}
	}
	shapeBy(graph.Join, conditionFields)(v)
}

// mergeRows passes on the rows of two streams, each with a flag that says how they differ.
func mergeRows(v *visit) {
	v.rows = unite(v.input(v.get("reference")), v.input(v.get("compare")))
	v.shape(graph.Join, v.of(v.texts("keys/key")...))
	v.add(v.get("flag_field"), through(v.of(v.texts("keys/key", "values/value")...), graph.Conditional, ""))
	v.set(v.get("diff-field"), through(v.of(v.texts("values/value")...), graph.Transformation, ""))
	for field := range v.all("passthrough-fields/passthrough-field") {
		side := v.get("compare")
		if field.is("referenceField") {
			side = v.get("reference")
		}
		v.add(field.get("renameTo", "sourceField"), v.in(v.input(side), field.get("sourceField")))
	}
}

// fuzzyMatch looks up the value that is nearest to a field's.
func fuzzyMatch(v *visit) {
	table := v.input(v.get("from"))
	v.takeAside(v.get("from"))
	match := v.in(table, v.get("lookupfield"))
	both := mergeSources(v.of(v.get("mainstreamfield")), match)
	v.shape(graph.Join, both)
	v.set(v.get("outputmatchfield"), match)
	v.set(v.get("outputvaluefield"), through(both, graph.Transformation, v.get("algorithm")))
	for value := range v.all("lookup/value") {
		v.add(value.get("rename", "name"), v.in(table, value.get("name")))
	}
}

// mergeByName unites streams whose fields differ.
func mergeByName(v *visit) {
	var all []rows
	for _, input := range v.inputs {
		all = append(all, v.from(input))
	}
	v.rows = overlay(all, true)
}

// keepGroups leaves only the fields that the rows are grouped by.
func (v *visit) keepGroups(keys []string) {
	v.shape(graph.GroupBy, v.of(keys...))
	grouped := v.fieldsNamed(keys)
	v.Fields, v.Open = nil, nil
	for _, key := range grouped {
		v.add(key.Name, key.Sources)
	}
}

func groupBy(v *visit) {
	before, keys := v.rows, v.texts("group/field/name")
	var window []feeder
	if v.is("all_rows") {
		window = through(v.of(keys...), graph.Window, "")
	} else {
		v.keepGroups(keys)
	}
	if v.is("add_linenr") {
		v.add(v.get("linenr_fieldname"), window)
	}
	for field := range v.all("fields/field") {
		subject, function := field.get("subject"), field.get("type")
		if function == "COUNT_ANY" {
			subject = ""
		}
		v.add(field.get("aggregate"), mergeSources(through(v.in(before, subject), graph.Aggregation, function+"("+subject+")"), window))
	}
}

func analyticQuery(v *visit) {
	window := through(v.of(v.texts("group/field/name")...), graph.Window, "")
	for field := range v.all("fields/field") {
		subject := field.get("subject")
		v.add(field.get("aggregate"), mergeSources(through(v.of(subject), graph.Transformation, field.get("type")+"("+subject+")"), window))
	}
}

// normalise turns several fields into rows of one.
func normalise(v *visit) {
	before := v.rows
	v.remove(v.texts("fields/field/name")...)
	v.add(v.get("typefield"), nil)
	for field := range v.all("fields/field") {
		name := field.get("norm")
		v.set(name, mergeSources(v.listed(name), v.in(before, field.get("name"))))
	}
}

// denormalise turns rows into fields, chosen by the value of a key.
func denormalise(v *visit) {
	before, key := v.rows, v.get("key_field")
	v.shape(graph.GroupBy, v.of(v.texts("group/field/name")...))
	v.remove(slices.Concat(v.texts("fields/field/field_name"), []string{key})...)
	for field := range v.all("fields/field") {
		value, kind := field.get("field_name"), graph.Transformation
		if function := field.get("target_aggregation_type"); function != "" && function != "-" {
			kind = graph.Aggregation
		}
		expression := value + " where " + key + " = '" + v.expand(field.get("key_value")) + "'"
		v.add(field.get("target_name"), mergeSources(through(v.in(before, value), kind, expression), through(v.in(before, key), graph.Conditional, expression)))
	}
}
