package kettle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

func namesAt(paths ...string) func(v *visit) []string {
	return func(v *visit) []string { return v.texts(paths...) }
}

func shapeBy(kind graph.Kind, names func(v *visit) []string) func(v *visit) {
	return func(v *visit) { v.shape(kind, mergeSources(v.of(names(v)...), markOfSettings(v.element))) }
}

func conditionFields(v *visit) []string {
	var names []string
	v.find("compare").leaves(func(leaf *element) {
		if leaf.tag == "leftvalue" || leaf.tag == "rightvalue" {
			names = append(names, leaf.get(""))
		}
	})
	return names
}

// constants adds fields that come from no column.
func constants(paths ...string) func(v *visit) {
	return func(v *visit) {
		for _, name := range v.texts(paths...) {
			v.add(v.expand(name), nil)
		}
	}
}

func generate(v *visit) {
	v.made = true
	constants("fields/field/name")(v)
	if v.is("never_ending") {
		constants("row_time_field", "last_time_field")(v)
	}
}

// literals adds fields whose values the step states.
func literals(v *visit) {
	for field := range v.all("fields/field") {
		v.set(field.get("name"), markOfSettings(field))
	}
}

func (r *rows) setEach(names []string, sources []feeder) {
	for _, name := range names {
		r.set(name, sources)
	}
}

// compute sets a field to a function of others.
func (v *visit) compute(name, function string, from ...string) {
	v.set(name, through(v.of(from...), graph.Transformation, function+"("+strings.Join(from, ", ")+")"))
}

// A formula describes a step that makes one field from others, once or for each entry of a list.
type formula struct {
	each string     // the path of the list
	to   string     // the paths of the new field's name; the first with a text counts
	from string     // the paths of the fields that it is made from
	kind graph.Kind // Transformation if empty
}

func (f formula) trace(v *visit) {
	before := v.rows
	for entry := range v.all(f.each) {
		from, expression := entry.texts(strings.Fields(f.from)...), ""
		if f.kind != graph.Identity {
			expression = v.kind + "(" + strings.Join(from, ", ") + ")"
		}
		sources := through(v.in(before, from...), cmp.Or(f.kind, graph.Transformation), expression)
		v.set(v.expand(entry.get(strings.Fields(f.to)...)), mergeSources(sources, markOfSettings(entry)))
	}
}

// selectValues applies its three tabs in order: select and rename, remove, and change the type.
func selectValues(v *visit) {
	if v.find("fields/field") != nil {
		before := v.rows
		v.Fields = nil
		for field := range v.all("fields/field") {
			v.add(field.get("rename", "name"), v.in(before, field.get("name")))
		}
		if before.remove(v.texts("fields/field/name")...); v.is("fields/select_unspecified") {
			before.Fields = slices.SortedFunc(slices.Values(before.Fields), func(a, b rowField) int { return strings.Compare(a.Name, b.Name) })
			v.widen(before)
		} else {
			v.Open = nil
		}
	}
	v.remove(v.texts("fields/remove/name")...)
	for field := range v.all("fields/meta") {
		v.rename([]string{field.get("name")}, []string{field.get("rename", "name")}, false)
	}
}

func ifNull(v *visit) {
	names := v.texts("fields/field/name")
	if !v.is("selectFields") {
		names = v.fieldNames()
	}
	for _, name := range names {
		v.compute(name, v.kind, name)
	}
}

func coalesce(v *visit) {
	for field := range v.all("fields/field") {
		from := strings.Split(field.get("input"), ",")
		for i := range from {
			from[i] = strings.TrimSpace(from[i])
		}
		v.compute(field.get("name"), "coalesce", from...)
	}
}

// flatten lays the values of one field, from several rows, side by side.
func flatten(v *visit) {
	name := v.get("field_name")
	values := v.of(name)
	v.remove(name)
	v.setEach(v.texts("fields/field/name"), values)
}

// validate drops the rows whose fields break a rule, or are not among the values that another step gives.
func validate(v *visit) {
	var lists []string
	for rule := range v.all("validator_field") {
		if rule.is("is_sourcing_values") {
			lists = append(lists, rule.get("sourcing_step"))
		}
	}
	v.takeAside(lists...)
	for rule := range v.all("validator_field") {
		if rule.is("is_sourcing_values") {
			v.shape(graph.Filter, v.in(v.input(rule.get("sourcing_step")), rule.get("sourcing_field")))
		}
	}
	shapeBy(graph.Filter, namesAt("validator_field/name"))(v)
}

// describe gives a row about each field, and none of their values.
func describe(v *visit) {
	v.Fields, v.Open = nil, nil
	v.setEach(strings.Fields("position fieldname comments type length precision origin"), nil)
	constants("rowcountField")(v)
}

func concatFields(v *visit) {
	parts := v.texts("fields/field/name")
	if len(parts) == 0 {
		parts = v.fieldNames()
	}
	target := v.get("ConcatFields/targetFieldName")
	v.compute(target, "concat", parts...)
	if v.is("ConcatFields/removeSelectedFields") {
		v.remove(slices.DeleteFunc(parts, func(part string) bool { return strings.EqualFold(part, target) })...)
	}
}

func splitField(v *visit) {
	whole := v.get("splitfield")
	parts := through(v.of(whole), graph.Transformation, "split("+whole+")")
	if !v.is("keep_split_field") {
		v.remove(whole)
	}
	v.setEach(v.texts("fields/field/name"), parts)
}

func regexEval(v *visit) {
	names := v.texts("resultfieldname")
	if v.is("allowcapturegroups") {
		names = v.texts("resultfieldname", "fields/field/name")
	}
	matched := v.get("matcher")
	v.setEach(names, through(v.of(matched), graph.Transformation, "regex("+matched+", '"+v.get("script")+"')"))
}

func calculator(v *visit) {
	var temporary []string
	for calculation := range v.all("calculation") {
		name, function := calculation.get("field_name"), calculation.get("calc_type")
		switch function {
		case "CONSTANT":
			v.set(name, markOfSettings(calculation))
		case "COPY_FIELD":
			v.set(name, v.of(calculation.get("field_a")))
		default:
			v.compute(name, function, calculation.texts("field_a", "field_b", "field_c")...)
		}
		if calculation.is("remove") {
			temporary = append(temporary, name)
		}
	}
	v.remove(temporary...)
}

// formulas serves spreadsheet formulas, which name a field as [field], and Java expressions.
func formulas(v *visit) {
	for _, each := range slices.AppendSeq(slices.Collect(v.all("formula")), v.all("formulas/formula")) {
		text := each.get("formula_string", "formula")
		var from []string
		if v.kind == "Janino" {
			from = v.fieldsIn(text)
		} else {
			from = bracketed(text)
		}
		v.set(each.get("replace_field", "field_name"), through(v.of(from...), graph.Transformation, text))
	}
}

func bracketed(formula string) []string {
	var names []string
	for i, outside := range strings.Split(formula, `"`) {
		for _, piece := range strings.Split(outside, "[")[1:] {
			if name, _, closed := strings.Cut(piece, "]"); closed && i%2 == 0 {
				names = append(names, name)
			}
		}
	}
	return names
}
