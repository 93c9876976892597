package kettle

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A flow is a transformation with its variables settled. It is a resolve.Unit.
type flow struct {
	run      *run
	steps    []*step    // each after its inputs
	handlers []*element // of the steps' errors
	handed   *flow      // the transformation whose result rows it may read
}

// A step is one box of a transformation.
type step struct {
	*element
	name, kind string
	inputs     []*step
	database   database
	sql        resolve.Script
	schema     []string // the fields of its files, where a definition elsewhere lists them
	injected   bool     // a caller gives it other settings as it runs
	mentions   func() graph.Mentions
	callee     *flow         // the transformation that it runs
	values     []constantRow // its rows, if the files state them
}

// compile orders the steps and opens all that they name. It also gives the values of the result rows, if known.
func (r *run) compile() (*flow, []constantRow) {
	elements := slices.Collect(r.root.all("step"))
	hops := newNetwork(r.root, elements, "order/hop")
	starts := slices.DeleteFunc(elements, func(e *element) bool { return hops.switchedOff[e] || e.get("GUI/draw") == "N" })
	f := &flow{run: r, handlers: slices.Collect(r.root.all("step_error_handling/error")), handed: r.result.flow}
	steps := map[*element]*step{}
	var results []constantRow
	for _, e := range hops.order(starts) {
		s := &step{element: e, name: e.get("name"), kind: kindOf(e.get("type")), injected: slices.Contains(r.injected, e.get("name"))}
		for _, previous := range hops.previous[e] {
			if input := steps[previous]; input != nil {
				s.inputs = append(s.inputs, input)
			}
		}
		s.mentions = sync.OnceValue(func() graph.Mentions { return r.mentionsOf(e) })
		steps[e], f.steps = s, append(f.steps, s)
		if s.injected {
			continue
		}
		if stepTypes()[s.kind].connects {
			s.database = r.connection(e)
			s.sql = r.sqlOf(e, s.database, e.get("sql_from_file"))
		}
		s.values, s.schema = r.valuesOf(s), r.schemaOf(e)
		r.runStep(s)
		if s.kind == "RowsToResult" {
			results = append(results, s.values...)
		}
	}
	if !f.has("RowsFromResult") && !f.has("FilesFromResult") {
		f.handed = nil
	}
	return f, results
}

func (f *flow) has(kind string) bool {
	return slices.ContainsFunc(f.steps, func(s *step) bool { return s.kind == kind })
}

func (f *flow) leavesRows() bool { return f.has("RowsToResult") || f.has("FilesToResult") }

// runStep does what a step does to the job: it sets variables, or calls another file.
func (r *run) runStep(s *step) {
	switch s.kind {
	case "SetVariable":
		for field := range s.all("fields/field") {
			scope, name, from := field.get("variable_type"), field.get("variable_name"), field.get("field_name")
			if value, known := onlyValue(s.values, from); known {
				r.assign(scope, name, value)
			} else {
				r.assignUnknown(scope, name, from)
			}
		}
	case "ScriptValueMod":
		r.setByScript(strings.Join(s.texts("jsScripts/jsScript/jsScript_script"), "\n"), valuesInto(s), "")
	case "Mapping", "SimpleMapping":
		s.callee = r.callFrom(s, s.find("mappings/parameters"), nil, ".ktr").compileCallee()
	case "KafkaConsumerInput", "SingleThreader":
		s.callee = r.callFrom(s, s.find("parameters"), nil, ".ktr").compileCallee()
	case "MongoDbInput", "MongoDbOutput":
		s.database = r.mongoDatabase(s.element)
	case "MetaInject":
		if template := r.callFrom(s, nil, nil, ".ktr"); template != nil {
			template.injected = s.texts("mappings/mapping/target_step_name")
			s.callee = template.compileCallee()
		}
	case "TransExecutor", "JobExecutor":
		r.runExecutor(s)
	}
}

func (r *run) callFrom(s *step, parameters *element, row constantRow, extension string) *run {
	passed, unknown := r.arguments(parameters, row)
	name := r.calleeName(s.element)
	if field := s.get("filenameField"); s.is("filenameInField") {
		name = cmp.Or(row[strings.ToLower(field)], variableFor(field))
	}
	return r.call(s.element, name, extension, passed, parameters.get("inherit_all_vars") != "N").without(unknown)
}

func (r *run) compileCallee() *flow {
	if r == nil || r.root.tag != "transformation" {
		return nil
	}
	before := r.result
	r.result = result{}
	f, _ := r.compile()
	r.result = before
	return f
}

// runExecutor reads a job or transformation that runs for each row: once for each, if the files state the rows.
func (r *run) runExecutor(s *step) {
	before, rows := r.result, valuesInto(s)
	if len(rows) == 0 && s.kind == "TransExecutor" {
		s.callee = r.callFrom(s, s.find("parameters"), nil, ".ktr").compileCallee()
		return
	}
	extension := ".ktr"
	if s.kind == "JobExecutor" {
		extension = ".kjb"
	}
	if len(rows) == 0 {
		rows = []constantRow{nil}
	}
	for _, row := range rows {
		r.result = result{values: []constantRow{row}}
		r.callFrom(s, s.find("parameters"), row, extension).execute()
	}
	r.result = before
}
