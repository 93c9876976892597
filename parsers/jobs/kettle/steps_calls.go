package kettle

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// resultRows reads what the transformation before it in the job left, or what an executor step hands in.
func resultRows(v *visit) {
	switch {
	case v.entered != nil:
		v.rows = v.entered(v.step)
	case v.flow.handed != nil:
		muted := v.muted
		v.muted = true
		v.rows = v.follow(v.flow.handed, nil).outputOf(func(s *step) bool { return s.kind == "RowsToResult" || s.kind == "FilesToResult" })
		v.muted = muted
	}
	names := v.texts("fields/field/name")
	switch {
	case len(v.values) > 0 && v.values[0] != nil && v.isEmpty():
		v.setEach(names, nil)
	case v.isEmpty():
		v.Open = []feeder{v.lose(v.notTraced("", "takes its rows from a caller that was not found"), false)}
	case v.kind == "FilesFromResult":
		files := slices.DeleteFunc(slices.Clone(v.Reads), func(name string) bool { return graph.KindOf(name) != graph.Folder })
		v.Fields, v.Open = nil, nil
		v.listFiles(wholes(files), strings.Fields("type filename path parentorigin origin comment timestamp"))
	case len(v.Open) == 0 && len(names) == len(v.Fields):
		v.rename(v.fieldNames(), names, false)
	}
}

func (r rows) fieldNames() []string {
	names := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		names[i] = field.Name
	}
	return names
}

// rename changes the names of fields all at once, each in its place.
func (v *visit) rename(from, to []string, onlyIfThere bool) {
	before := v.rows
	v.Fields = slices.Clone(v.Fields)
	for i := range min(len(from), len(to)) {
		if at := before.index(from[i]); at >= 0 {
			v.Fields[at].Name = resolve.ColumnName(to[i])
		} else if !onlyIfThere {
			v.set(to[i], v.in(before, from[i]))
			v.forget(from[i])
		}
	}
}

func mappingInput(v *visit) {
	if v.entered == nil {
		resultRows(v)
		return
	}
	v.rows = v.entered(v.step)
}

// mapping runs another transformation in place of the step, renaming fields on the way in and out.
func mapping(v *visit) {
	if v.callee == nil {
		v.hide(newGap(v.origin(), graph.GapMissingFile, "", "the step %q runs a transformation that could not be read", v.name), false)
		return
	}
	inner := v.follow(v.callee, func(entry *step) rows {
		var all []rows
		for input := range v.all("mappings/input/mapping") {
			if target := input.get("output_step"); target != "" && target != entry.name {
				continue
			}
			renamed := *v
			if source := input.get("input_step"); source != "" {
				renamed.rows = v.input(source)
			}
			renamed.rename(input.texts("connector/parent"), input.texts("connector/child"), false)
			all = append(all, renamed.rows)
		}
		if len(all) == 0 {
			return v.rows
		}
		return unite(all...)
	})
	leave := func(output *element) rows {
		left := *v
		left.rows = inner.outputOf(func(s *step) bool {
			return s.kind == "MappingOutput" && (output.get("input_step") == "" || output.get("input_step") == s.name)
		})
		for input := range v.all("mappings/input/mapping") {
			if input.is("rename_on_output") {
				left.rename(input.texts("connector/child"), input.texts("connector/parent"), true)
			}
		}
		left.rename(output.texts("connector/parent"), output.texts("connector/child"), true)
		return left.rows
	}
	var main *element
	for output := range v.all("mappings/output/mapping") {
		if target := output.get("output_step"); target != "" {
			v.sendTo(target, leave(output))
		} else {
			main = output
		}
	}
	v.rows = leave(main)
}

// executor hands its rows to another transformation. Its hops carry that one's result rows, or figures about the run.
func executor(v *visit) {
	entered := v.rows
	v.runCallee(v.get("retrieve_step"))
	if v.callee == nil { // its result rows are not the ones that it is given
		gap := v.notTraced(v.kind, "passes on the result of a run whose rows are not followed")
		v.Fields, v.Open = nil, []feeder{v.lose(gap, false)}
	}
	if v.kind == "SingleThreader" {
		return
	}
	if names := v.texts("result_rows_field/name"); len(v.Open) == 0 && len(names) == len(v.Fields) {
		v.rename(v.fieldNames(), names, false)
	}
	v.sendTo(v.get("result_rows_target_step"), v.rows)
	var figures rows
	for setting := v.child; setting != nil; setting = setting.next {
		if strings.HasPrefix(setting.tag, "execution_") && strings.HasSuffix(setting.tag, "_field") {
			figures.set(setting.get(""), nil)
		}
	}
	v.sendTo(v.get("execution_result_target_step"), figures)
	v.rows = entered
}

// inject follows a template, of which the steps that are set as it runs are gaps.
func inject(v *visit) {
	if v.callee == nil {
		v.hide(newGap(v.origin(), graph.GapUnsupported, v.kind, "the step %q injects settings into a transformation that could not be read", v.name), true)
		return
	}
	v.rows = v.input(v.get("stream_source_step"))
	v.runCallee(v.get("source_step"))
}

// runCallee replaces the step's rows with those of the named step of the flow that it runs, or with its result rows.
func (v *visit) runCallee(output string) {
	if v.callee == nil {
		return
	}
	entered := v.rows
	v.rows = v.follow(v.callee, func(*step) rows { return entered }).outputOf(func(s *step) bool {
		return s.name == output || output == "" && s.kind == "RowsToResult"
	})
}
