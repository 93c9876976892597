// Package kettle reads the jobs (.kjb) and transformations (.ktr) of Kettle, or Pentaho Data Integration, and the
// workflows (.hwf) and pipelines (.hpl) of its fork, Apache Hop.
//
// Reading runs through a job's entries and settles its variables. Each transformation becomes a flow, whose fields are
// followed later, when the shapes of the tables are known.
package kettle

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const (
	maxCallDepth = 32
	maxRecursion = 4
	maxCalls     = 10_000 // of jobs and transformations, by one job
)

// Format reads the files of both.
var Format = parsers.Format{Name: "kettle", Claims: claims, Read: read}

func claims(file parsers.File) bool { return isJobFile(file.Path) }

func isJobFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".ktr" || extension == ".kjb" || isHopFile(name)
}

// A reader gathers one job.
type reader struct {
	job       parsers.Builder
	given     variables // from the command line or a parameter row
	documents map[string]*element
	project   *project // of Hop
	calls     int
	stopped   bool   // by a limit
	result    result // the rows that the last transformation left for the next
}

// A result is rows that pass from one entry to the next: their lineage, and their values if the files state them.
type result struct {
	flow   *flow
	values []constantRow
}

// A run is one call of a job or transformation.
type run struct {
	*reader
	caller *run
	file   string
	root   *element
	vars   variables
	depth  int
	// injected names the steps whose settings the caller replaces.
	injected []string
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	r := &reader{job: job, given: variables{}, documents: map[string]*element{}}
	for name, value := range call.Vars {
		r.given.set(name, value)
	}
	outside := &run{reader: r, file: file.Path, vars: variables{"java.io.tmpdir": "/tmp", "file.separator": "/"}}
	if isHopFile(file.Path) {
		r.project = projectOf(job, file.Path)
		maps.Copy(outside.vars, r.project.vars)
	} else if settings, ok := job.Open(".kettle/kettle.properties", file.Path); ok {
		maps.Copy(outside.vars, outside.properties(settings))
	}
	maps.Copy(outside.vars, r.given)
	outside.enter(file, nil, false).execute()
}

// enter prepares a call of file, or gives nil if it cannot be made. A parameter takes the value that is passed, else
// with inherit the caller's, else its default.
func (r *run) enter(file parsers.File, passed variables, inherit bool) *run {
	root := r.document(file)
	if root == nil {
		return nil
	}
	if root.tag != "job" && root.tag != "transformation" {
		r.gap(resolve.Origin{File: file.Path, Line: root.line}, graph.GapUnreadable, "", "this is no Kettle job or transformation: it starts with <%.40s>", root.tag)
		return nil
	}
	callee := &run{reader: r.reader, caller: r, file: file.Path, root: root, vars: maps.Clone(r.vars), depth: r.depth + 1}
	callee.setInternalVariables()
	for _, list := range []*element{root.find("parameters"), root.find("info/parameters")} {
		for parameter := range list.all("parameter") {
			name, value := parameter.get("name"), parameter.get("default_value")
			if given, ok := r.given[name]; ok {
				value = given
			}
			if value != "" && (!inherit || r.vars[name] == "") {
				callee.vars.set(name, callee.vars.expand(value))
			}
		}
	}
	maps.Copy(callee.vars, passed)
	return callee
}

// calleeName gives the path or the repository's name of what an entry or a step runs.
func (r *run) calleeName(from *element) string {
	name := from.get("filename", "transformationPath", "pipelinePath")
	if stored := from.get("transname", "jobname", "trans_name", "job_name"); stored != "" && (name == "" || from.get("specification_method") == "rep_name") {
		name = from.get("directory", "directory_path") + "/" + stored
	}
	return name
}

// call prepares a call of a job or transformation, or gives nil.
func (r *run) call(from *element, name, extension string, passed variables, inherit bool) *run {
	if name = r.vars.expand(name); !isJobFile(name) && !strings.HasSuffix(name, "}") && r.project == nil {
		name += extension
	}
	file, ok := r.open(from, name)
	if !ok {
		return nil
	}
	if r.calls++; r.stopped {
		return nil
	}
	callee, repeats := r.enter(file, passed, inherit), 0
	for above := r; callee != nil && above.root != nil; above = above.caller {
		if above.file != callee.file {
			continue
		}
		if repeats++; maps.Equal(above.vars, callee.vars) {
			return nil // a loop, which adds nothing new
		}
	}
	if r.stopped = r.calls > maxCalls || r.depth >= maxCallDepth || repeats >= maxRecursion; r.stopped {
		r.gap(r.origin(from), graph.GapLimit, "", "no further call was read: a job may make %d calls, nested %d deep, and a file may call itself %d deep",
			maxCalls, maxCallDepth, maxRecursion)
		return nil
	}
	return callee
}

func (r *run) execute() {
	switch {
	case r == nil:
	case r.root.tag == "job":
		r.runEntries()
	default:
		flow, values := r.compile()
		r.job.Add(flow)
		if flow.leavesRows() {
			r.result = result{flow, values}
		}
	}
}

// open finds a file that an element names, or raises a gap.
func (r *run) open(from *element, name string) (parsers.File, bool) {
	name = cleanPath(r.vars.expand(name))
	wanted := name
	if path.IsAbs(name) { // so that a path made from the file's own folder is found exactly
		wanted = shell.Root + name
	}
	file, ok := r.job.Open(wanted, r.file)
	if ok {
		return file, true
	}
	if _, variable, _, unknown := placeholders.Cut(path.Base(name)); unknown {
		r.gap(r.origin(from), graph.GapUnknownVariable, variable, "%q needs the file %s, but ${%s} has no value", from.get("name"), name, variable)
	} else {
		r.gap(r.origin(from), graph.GapMissingFile, name, "%q needs the file %s, which was not found", from.get("name"), name)
	}
	return file, false
}

func cleanPath(name string) string {
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "file:")
	if strings.Contains(name, "}/..") { // the variable may stand for any number of folders
		return name
	}
	return path.Clean(name)
}

// document parses a file once; nil means that it is broken.
func (r *reader) document(file parsers.File) *element {
	root, seen := r.documents[file.Path]
	if !seen {
		var err *xmlError
		if root, err = parseXML(file.Text); err != nil {
			r.gap(resolve.Origin{File: file.Path, Line: err.line}, graph.GapUnreadable, "", "the XML is broken: %s", err.message)
		} else if root.tag == "pipeline" || root.tag == "workflow" {
			root.useKettleTags()
		}
		r.documents[file.Path] = root
	}
	return root
}

// dynamicSetting matches the settings by which a step takes SQL, a command or a table's name from its rows.
var dynamicSetting = lazy.Regexp(`(?i)(?:sql|table|query|cypher|command|process)\w*field`)

// mentionsOf gives the names in the settings of a step or entry, or nil if these do not hold all that it may touch.
func (r *run) mentionsOf(e *element) graph.Mentions {
	text, dynamic := []string{"select *;"}, false
	e.leaves(func(leaf *element) {
		if value := leaf.get(""); value != "" && value != "N" && !secret.IsKey(leaf.tag) {
			text = append(text, r.vars.expand(value))
			dynamic = dynamic || dynamicSetting().MatchString(leaf.tag) || slices.Contains(programExtensions, strings.ToLower(path.Ext(value)))
		}
	})
	if dynamic {
		return nil
	}
	return graph.MentionsOf(strings.Join(text, ";\n"))
}

var programExtensions = strings.Fields(".ktr .kjb .hpl .hwf .sql .sh .py .jar .pig .js .groovy .r")

func (r *run) origin(e *element) resolve.Origin {
	return resolve.Origin{File: r.file, Line: e.line, Flat: true}
}

func (r *reader) gap(at resolve.Origin, code, subject, format string, args ...any) {
	r.job.Gap(newGap(at, code, subject, format, args...))
}

func newGap(at resolve.Origin, code, subject, format string, args ...any) graph.Gap {
	severity := graph.Warning
	if code == graph.GapUnreadable || code == graph.GapLimit {
		severity = graph.Error
	}
	return graph.Gap{File: at.File, Line: at.Line, Severity: severity, Code: code, Subject: subject, Message: fmt.Sprintf(format, args...)}
}
