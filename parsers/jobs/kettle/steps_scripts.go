package kettle

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// isField reports whether a name in code reads a field. Where the fields are not all known, it does unless the code
// explains it.
func (v *visit) isField(s *script, name string) bool {
	return !s.own[name] && name != "trans_Status" && (v.index(name) >= 0 || len(v.Open) > 0)
}

// fieldsIn gives the fields that a Java expression reads.
func (v *visit) fieldsIn(expression string) []string {
	s := parseScript("(" + expression + ")")
	s.at = 0
	var names []string
	for _, u := range s.group() {
		if v.isField(s, u.name) {
			names = append(names, u.name)
		}
	}
	return names
}

// javaScript follows each output of the script back through its assignments to the fields that it reads.
func javaScript(v *visit) {
	s := parseScript(strings.Join(v.texts("jsScripts/jsScript/jsScript_script", "script"), "\n"))
	before := *v
	sourcesOf := func(name string) (sources []resolve.Source) {
		for _, u := range s.inputsOf(name) {
			kind := graph.Transformation
			if u.condition {
				kind = graph.Conditional
			} else if len(s.uses[name]) == 0 {
				kind = graph.Identity
			}
			if text := s.texts[u.name]; text != "" {
				sources = mergeSources(sources, markOfText(text))
			}
			if before.isField(s, u.name) {
				sources = mergeSources(sources, through(before.of(u.name), kind, s.texts[name]))
			}
		}
		return sources
	}
	v.shape(graph.Filter, sourcesOf("trans_Status"))
	for _, name := range slices.Sorted(maps.Keys(s.texts)) {
		if strings.HasPrefix(s.texts[name], name+".setValue") && before.isField(s, name) {
			v.set(name, sourcesOf(name))
		}
	}
	for field := range v.all("fields/field") {
		name, output := field.get("name"), field.get("rename", "name")
		switch {
		case !field.is("replace"):
			v.add(output, sourcesOf(name))
		case before.index(name) >= 0: // Kettle replaces the field of the variable's own name, if there is one
			v.set(name, sourcesOf(name))
		default:
			v.set(output, sourcesOf(name))
		}
	}
}

// javaClass credits a class's one output to the fields that it reads. With more, which feeds which cannot be told.
func javaClass(v *visit) {
	code := withoutComments(strings.Join(v.texts("definitions/definition/class_source"), "\n"))
	named := func(prefix string) (names []string) {
		for _, after := range strings.Split(code, prefix+`,"`)[1:] {
			name, _, _ := strings.Cut(after, `"`)
			names = union(names, []string{name})
		}
		return names
	}
	inputs, outputs := named("Fields.In"), union(v.texts("fields/field/field_name"), named("Fields.Out"))
	if len(outputs) == 1 && len(inputs) == strings.Count(code, "Fields.In,") && len(inputs) > 0 {
		v.compute(outputs[0], v.name, inputs...)
		return
	}
	gap := newGap(v.origin(), graph.GapUnsupported, v.kind, "the step %q computes %s in Java, which is not traced", v.name, strings.Join(outputs, ", "))
	v.setEach(outputs, []resolve.Source{{Table: v.lose(gap, false)}})
}
