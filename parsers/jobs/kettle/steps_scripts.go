package kettle

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/internal/script"
)

// isField reports whether a name in code reads a field. Where the fields are not all known, it does unless the code
// explains it.
func (v *visit) isField(s *script.Script, name string) bool {
	return !s.Defines(name) && name != "trans_Status" && v.mayHave(name)
}

// fieldsIn gives the fields that a Java expression reads.
func (v *visit) fieldsIn(expression string) []string {
	return slices.DeleteFunc(script.NamesIn(expression), func(name string) bool { return !v.mayHave(name) })
}

func (v *visit) mayHave(name string) bool { return v.index(name) >= 0 || len(v.Open) > 0 }

// javaScript follows each output of the script back through its assignments to the fields that it reads.
func javaScript(v *visit) {
	code := strings.Join(v.texts("jsScripts/jsScript/jsScript_script", "script"), "\n")
	if strings.Contains(code, "fireToDB") && strings.Contains(script.WithoutComments(code), "fireToDB(") {
		v.lose(v.notTraced("fireToDB", "runs SQL from JavaScript, which is not traced"), true)
	}
	s := script.Parse(strings.ReplaceAll(code, "pipeline_Status", "trans_Status"))
	before := *v
	sourcesOf := func(name string) (sources []feeder) {
		for _, u := range s.InputsOf(name) {
			kind := graph.Transformation
			if u.Condition {
				kind = graph.Conditional
			} else if !s.IsComputed(name) {
				kind = graph.Identity
			}
			if text := s.Value(u.Name); text != "" {
				sources = mergeSources(sources, markOfText(text))
			}
			if before.isField(s, u.Name) {
				sources = mergeSources(sources, through(before.of(u.Name), kind, s.Value(name)))
			}
		}
		return sources
	}
	v.shape(graph.Filter, sourcesOf("trans_Status"))
	for _, name := range s.Assigned() {
		if strings.HasPrefix(s.Value(name), name+".setValue") && before.isField(s, name) {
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
	v.takeAside(v.texts("info_steps/info_step/step_name")...)
	code := script.WithoutComments(strings.Join(v.texts("definitions/definition/class_source"), "\n"))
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
	gap := v.notTraced(v.kind, "computes %s in Java, which is not traced", strings.Join(outputs, ", "))
	v.setEach(outputs, []feeder{v.lose(gap, false)})
}
