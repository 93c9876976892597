package kettle

import (
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
)

// variables holds those whose value is known. A password is never among them, so it cannot be filled in anywhere.
type variables map[string]string

func (v variables) set(name, value string) {
	if name != "" && !secret.IsKey(name) {
		v[name] = value
	}
}

var placeholders = eval.Placeholders{Percents: true}

// expand fills in ${NAME} and %%NAME%%, also inside values. An unknown variable is left as ${NAME}.
func (v variables) expand(text string) string {
	filled, _ := placeholders.Expand(text, func(name string) (string, bool) {
		value, known := v[name]
		return value, known
	})
	return filled
}

// setInternalVariables takes the source's root for the root of the server.
func (r *run) setInternalVariables() {
	kinds := []string{"Internal.Transformation.", "Internal.Pipeline."}
	if r.root.tag == "job" {
		kinds = []string{"Internal.Job.", "Internal.Workflow."}
	}
	folder := path.Dir("/" + r.file)
	r.vars["Internal.Entry.Current.Directory"], r.vars["Internal.Entry.Current.Folder"] = folder, folder
	for _, kind := range kinds {
		r.vars[kind+"Filename.Directory"], r.vars[kind+"Filename.Folder"], r.vars[kind+"Repository.Directory"] = folder, folder, folder
		r.vars[kind+"Filename.Name"], r.vars[kind+"Name"] = path.Base(r.file), r.root.get("name", "info/name")
	}
}

// reach gives the runs that see a variable which this one sets with a scope, as a step, an entry or a script spells
// it. A transformation cannot count on seeing its own.
func (r *run) reach(scope string) []*run {
	above := maxCallDepth
	switch strings.Replace(strings.ToUpper(scope), "WORKFLOW", "JOB", 1) {
	case "CURRENT_JOB":
		above = 0
	case "PARENT_JOB", "P":
		above = 1
	case "GP_JOB", "G":
		above = 2
	}
	var runs []*run
	for at := r; at != nil && above >= 0; at, above = at.caller, above-1 {
		if at.root == nil || at.root.tag == "job" {
			runs = append(runs, at)
		}
	}
	return runs
}

func (r *run) assign(scope, name, value string) {
	if given, ok := r.given[name]; ok {
		value = given
	}
	for _, at := range r.reach(scope) {
		at.vars.set(name, value)
	}
}

// assignUnknown sets a variable from a field whose value only a run could tell, unless the user has told it.
func (r *run) assignUnknown(scope, name, field string) {
	if value, ok := r.givenFor(name, field); ok {
		r.assign(scope, name, value)
		return
	}
	for _, at := range r.reach(scope) {
		delete(at.vars, name)
	}
}

// givenFor finds the user's value for a variable, or for the field that fills it: a column of a parameter table.
func (r *reader) givenFor(name, field string) (string, bool) {
	for _, key := range []string{name, field, strings.ToUpper(field), strings.ToLower(field)} {
		if value, ok := r.given[key]; ok {
			return value, true
		}
	}
	return "", false
}

func (r *reader) properties(file parsers.File) variables {
	vars := variables{}
	for name, value := range schedule.Properties(r.job, file) {
		vars.set(name, value)
	}
	return vars
}
