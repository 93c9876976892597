package kettle

import (
	"path"
	"slices"
	"strings"

	"github.com/magiconair/properties"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Past these limits a variable stays as written, and so is a gap wherever it matters.
const (
	maxExpandedBytes = 4 << 20
	maxExpansions    = 10_000 // in one text
	maxVariableDepth = 8
)

// variables holds those whose value is known. A password is never among them, so it cannot be filled in anywhere.
type variables map[string]string

func (v variables) set(name, value string) {
	if name != "" && !secret.IsKey(name) {
		v[name] = value
	}
}

// expand fills in ${NAME} and %%NAME%%, also inside values. An unknown variable is left as ${NAME}.
func (v variables) expand(text string) string {
	if !strings.Contains(text, "${") && !strings.Contains(text, "%%") {
		return text
	}
	e := expansion{vars: v}
	e.write(text, nil)
	return e.out.String()
}

type expansion struct {
	vars  variables
	out   strings.Builder
	count int
}

// write leaves a variable that is met within its own value as it is.
func (e *expansion) write(text string, within []string) {
	for {
		before, name, after, found := cutVariable(text)
		e.out.WriteString(before)
		if !found {
			return
		}
		value, known := e.vars[name]
		if known && e.count < maxExpansions && len(within) < maxVariableDepth && !slices.Contains(within, name) && e.out.Len()+len(value) < maxExpandedBytes {
			e.count++
			e.write(value, append(within, name))
		} else {
			e.out.WriteString("${" + name + "}")
		}
		text = after
	}
}

func cutVariable(text string) (before, name, after string, found bool) {
	for i := 0; i+3 < len(text); i++ {
		var closing string
		switch text[i : i+2] {
		case "${":
			closing = "}"
		case "%%":
			closing = "%%"
		default:
			continue
		}
		rest := text[i+2:]
		if end := strings.IndexAny(rest, "}%${'\"\n"); end > 0 && strings.HasPrefix(rest[end:], closing) {
			return text[:i], rest[:end], rest[end+len(closing):], true
		}
	}
	return text, "", "", false
}

func firstVariable(text string) (string, bool) {
	_, name, _, found := cutVariable(text)
	return name, found
}

// setInternalVariables takes the source's root for the root of the server.
func (r *run) setInternalVariables() {
	kind := "Internal.Transformation."
	if r.root.tag == "job" {
		kind = "Internal.Job."
	}
	folder := path.Dir("/" + r.file)
	for _, name := range []string{kind + "Filename.Directory", kind + "Repository.Directory", "Internal.Entry.Current.Directory"} {
		r.vars[name] = folder
	}
	r.vars[kind+"Filename.Name"] = path.Base(r.file)
	r.vars[kind+"Name"] = r.root.get("name", "info/name")
}

// reach gives the runs that see a variable which this one sets with a scope, as a step, an entry or a script spells
// it. A transformation cannot count on seeing its own.
func (r *run) reach(scope string) []*run {
	above := maxCallDepth
	switch strings.ToUpper(scope) {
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
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(file.Text))
	if err != nil {
		r.gap(resolve.Origin{File: file.Path, Line: 1}, graph.GapUnreadable, "", "this is not a valid properties file")
		return nil
	}
	vars := variables{}
	for name, value := range loaded.Map() {
		vars.set(name, strings.TrimSpace(value))
	}
	return vars
}
