// Package oozie reads Oozie's workflows, the coordinators and bundles that run them, and the properties that they are
// submitted with. Each action is a job.
package oozie

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads an application's XML, or a properties file that names one.
var Format = parsers.Format{Name: "oozie", Claims: claims, Read: read}

const (
	maxValueBytes   = 1 << 16
	maxDepth        = 16
	maxApplications = 10_000 // that follow from one file
)

// An application is of one of three kinds, each with the property that submits it and the file that its folder holds.
type kind struct{ root, property, file string }

var (
	workflow    = kind{"workflow-app", "oozie.wf.application.path", "workflow.xml"}
	coordinator = kind{"coordinator-app", "oozie.coord.application.path", "coordinator.xml"}
	bundle      = kind{"bundle-app", "oozie.bundle.application.path", "bundle.xml"}
	kinds       = []kind{bundle, coordinator, workflow}
)

var (
	rootElement = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?s:\s|<\?.*?\?>|<!--.*?-->)*<(?:\w+:)?(?:workflow|coordinator|bundle)-app[\s>]`)
	})
	datesInTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-_ :=]*\$\{date\}`) })
	notWord      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\d]+`) })
	pathProperty = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*oozie\.(?:wf|coord|bundle)\.application\.path\s*[=:]`)
	})
)

func claims(file parsers.File) bool {
	switch strings.ToLower(path.Ext(file.Path)) {
	case ".xml":
		return strings.Contains(file.Text, "-app") && rootElement().MatchString(file.Text)
	case ".properties":
		return strings.Contains(file.Text, ".application.path") && pathProperty().MatchString(file.Text)
	}
	return false
}

// A run is one application with the values that it is given.
type run struct {
	job     parsers.Builder
	given   map[string]string // by the user, which outrank the files'
	started *int
	titles  map[string]int // how many workflows of each title have been started
	file    parsers.File
	root    *element
	title   string // its name, without the time of the run
	id      string // the titles of the workflows that lead to it, as one word
	vars    map[string]string
	events  map[string]string // a coordinator's inputs and outputs, by name
	callers []string          // the files that lead to it
	opened  []string          // all that was read on the way
	inTask  bool              // it is part of an action of another workflow
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	r := run{job: job, given: call.Vars, started: new(int), titles: map[string]int{}, file: file, vars: map[string]string{}}
	if !strings.EqualFold(path.Ext(file.Path), ".properties") {
		if settings, ok := r.beside("job.properties"); ok && !claims(settings) {
			r.open(settings)
			maps.Copy(r.vars, schedule.Properties(job, settings))
		}
		r.enter(file)
		return
	}
	maps.Copy(r.vars, schedule.Properties(job, file))
	for _, k := range kinds {
		if location := r.vars[k.property]; location != "" {
			r.call(k, r.expand(location), max(schedule.PropertyLines(file.Text)[k.property], 1), r.vars)
			return
		}
	}
}

func (r run) peek(name string) (parsers.File, bool) {
	if browser, ok := r.job.(shell.Browser); ok {
		return browser.Peek(name, r.file.Path)
	}
	return parsers.File{}, false
}

// beside looks for a file in the application's own folder.
func (r run) beside(name string) (parsers.File, bool) {
	return r.job.At(path.Join(path.Dir(r.file.Path), name))
}

func (r *run) open(file parsers.File) {
	r.job.Open(shell.Root+"/"+file.Path, r.file.Path)
	r.opened = append(slices.Clip(r.opened), file.Path)
}

// locate finds the application at a path on the cluster. Most have the same file name, so their folder must match too;
// or else the application is the one beside the properties or coordinator that names it.
func (r run) locate(k kind, location string) (parsers.File, bool) {
	if location = strings.TrimRight(location, "/"); !strings.EqualFold(path.Ext(location), ".xml") {
		location += "/" + k.file
	}
	file, ok := r.peek(location)
	if ok && (path.Base(location) != k.file || path.Base(path.Dir(file.Path)) == path.Base(path.Dir(location))) {
		return file, true
	}
	file, ok = r.beside(path.Base(location))
	return file, ok && !r.inTask && file.Path != r.file.Path
}

// call runs the application at a location with some values.
func (r run) call(k kind, location string, line int, vars map[string]string) {
	at := resolve.Origin{File: r.file.Path, Line: line}
	file, ok := r.locate(k, location)
	switch *r.started++; {
	case !ok:
		r.job.Gap(schedule.Missing(at, location, "Oozie"))
	case slices.Contains(r.callers, file.Path) || file.Path == r.file.Path || len(r.callers) >= maxDepth || *r.started > maxApplications:
		r.job.Gap(graph.Gap{
			File: at.File, Line: line, Severity: graph.Warning, Code: graph.GapLimit, Subject: file.Path,
			Message: fmt.Sprintf("%s was not read again: a workflow may not call itself, nest %d deep, or start %d others", file.Path, maxDepth, maxApplications),
		})
	default:
		r.open(file)
		r.callers, r.vars, r.events = append(slices.Clip(r.callers), r.file.Path), maps.Clone(vars), nil
		r.enter(file)
	}
}

func (r run) enter(file parsers.File) {
	if r.file, r.root = file, parse(r.job, file); r.root == nil {
		return
	}
	for _, name := range []string{"config-default.xml", "coord-config-default.xml"} {
		if defaults, ok := r.beside(name); ok && (r.root.name == coordinator.root) == strings.HasPrefix(name, "coord") {
			r.open(defaults)
			r.setDefaults(parse(r.job, defaults))
		}
	}
	r.setDefaults(r.root.child("parameters"))
	title := strings.Trim(datesInTitle().ReplaceAllString(r.expand(r.root.attributes["name"]), ""), "-_ ")
	if r.title = cmp.Or(title, path.Base(path.Dir(file.Path))); !r.inTask {
		r.id = ""
	}
	r.id = strings.Trim(notWord().ReplaceAllString(r.id+"_"+r.title, "_"), "_")
	switch r.root.name {
	case workflow.root:
		r.runWorkflow()
	case coordinator.root:
		r.runCoordinator()
	case bundle.root:
		for _, each := range r.root.all("coordinator") {
			if r.expand(each.attributes["enabled"]) != "false" {
				r.call(coordinator, r.text(each, "app-path"), each.line, r.configured(each, true))
			}
		}
	default:
		r.job.Gap(transfer.NotUnderstood(r.origin(r.root), "this is no Oozie workflow, coordinator or bundle", file.Text))
	}
}

func (r run) setDefaults(list *element) {
	for _, property := range list.all("property") {
		name := property.child("name").content()
		if _, set := r.vars[name]; !set && property.child("value") != nil {
			r.vars[name] = property.child("value").content()
		}
	}
}

// configured gives the values in an element's configuration, over the application's own if it hands those on.
func (r run) configured(e *element, inherit bool) map[string]string {
	vars := map[string]string{}
	if inherit {
		for name, value := range r.vars {
			vars[name] = r.expand(value)
		}
	}
	for _, property := range e.child("configuration").all("property") {
		vars[r.text(property, "name")] = r.text(property, "value")
	}
	return vars
}

func (r run) runCoordinator() {
	templates := map[string]string{}
	for _, include := range r.root.child("datasets").all("include") {
		if file, ok := r.peek(r.expand(include.content())); ok {
			r.open(file)
			addTemplates(templates, parse(r.job, file))
		}
	}
	addTemplates(templates, r.root.child("datasets"))
	r.events = map[string]string{}
	for _, event := range slices.Concat(r.root.child("input-events").all("data-in"), r.root.child("output-events").all("data-out")) {
		if template, ok := templates[event.attributes["dataset"]]; ok {
			r.events[event.attributes["name"]] = r.expand(timeFields.Replace(template))
		}
	}
	if action := r.root.child("action").child("workflow"); action != nil {
		r.call(workflow, r.text(action, "app-path"), action.line, r.configured(action, true))
	}
}

var timeFields = strings.NewReplacer("${YEAR}", schedule.Date, "${MONTH}", schedule.Date, "${DAY}", schedule.Date, "${HOUR}", schedule.Date,
	"${MINUTE}", schedule.Date)

func addTemplates(templates map[string]string, datasets *element) {
	for _, dataset := range datasets.all("dataset") {
		templates[dataset.attributes["name"]] = dataset.child("uri-template").content()
	}
}

func (r run) origin(e *element) resolve.Origin {
	return resolve.Origin{File: r.file.Path, Line: e.line}
}

func (r run) text(e *element, child string) string { return r.expand(e.child(child).content()) }

func (r run) texts(e *element, child string) (texts []string) {
	for _, each := range e.all(child) {
		texts = append(texts, r.expand(each.content()))
	}
	return texts
}
