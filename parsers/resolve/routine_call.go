package resolve

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A call is followed by running the routine again, first alone and then, if that can matter, with the caller's arguments
// and temporary tables. What only the second run writes is the caller's doing, and becomes steps of the caller's job.

// maxCalls bounds how deep calls nest.
const maxCalls = 32

// calls is what a session keeps of the routines that its job calls.
type calls struct {
	closures map[*definition]*closure
	packages map[*definition]*names
	running  *outcome   // the innermost run that is not reported as it is
	open     []*closure // the routines that are being run
	alones   int        // those of them that are run alone
	depth    int
	caller   *Script  // places all that a run reports at the outermost call
	left     []*state // in which the routines of the package at hand have ended
	executed int      // pieces of dynamic SQL
}

// An outcome is what came of one run of a routine.
type outcome struct {
	account
	started        int
	sees           []*variable // declared outside it
	lacksText      bool        // some dynamic SQL in it was not wholly known
	returned, rows *value
	ends           []*value
	end            *state
	tables         map[string]bool // the bare names of those that it reads or writes
	known          facts
}

// aside runs something into an account of its own, whatever the pass.
func (s *Session) aside(run func()) *outcome {
	o := &outcome{account: account{result: &Result{}, usage: usage{held: s.held}}, started: s.tick(), tables: map[string]bool{}}
	outer, was, shallow := s.running, s.pass, s.shallow
	s.swap(&o.account)
	s.running, s.pass, s.shallow = o, tracing, false
	defer func() {
		s.swap(&o.account)
		s.running, s.pass, s.shallow = outer, was, shallow
		s.retraced += len(o.result.Statements)
	}()
	run()
	return o
}

// runAside runs a routine from a state.
func (t *tracer) runAside(r *closure, call invocation, from *state) *outcome {
	s := t.session
	if s.caller == nil {
		s.caller = &Script{Origin: Origin{File: t.script.File, Line: t.script.fileLine(t.parsed.Line), Flat: true}, Vars: t.script.Vars}
		defer func() { s.caller = nil }()
	}
	depth, alones := s.depth, s.alones
	defer func() { s.depth, s.alones = depth, alones }()
	if s.depth++; !call.isBound {
		s.alones++
	}
	return s.aside(func() {
		o, inner := s.running, t.clientFor(r, from)
		o.ends = inner.runRoutine(r, call)
		inner.endTemporaries(from.temporaries)
		o.returned, o.rows, o.end = inner.frame.result, inner.frame.rows, inner.save()
	})
}

// invoke follows one call of a routine, and gives what came of it; or nil, if it is not followed.
func (t *tracer) invoke(r *closure, call invocation, needsArguments bool) *outcome {
	s := t.session
	t.noteInvocation(r)
	same, _ := split(s.open, func(open *closure) bool { return open.key == r.key && open.Head.Text == r.Head.Text })
	switch {
	case len(same) > 1 || len(same) > 0 && (s.alones > 0 || !slices.ContainsFunc(call.arguments, (*value).hasRows)):
		return nil // a recursion is followed once, and not in a run that others are measured against
	case s.depth >= maxCalls || s.retraced > maxRetraced:
		t.warn(graph.GapLimit, r.key, sql.Span{},
			fmt.Sprintf("calls nest more than %d deep or run more than %d statements, so this one of %s is not followed", maxCalls, maxRetraced, r.key))
		return nil
	}
	if r.alone == nil {
		r.alone = t.runAside(r, invocation{collects: true}, &state{temporaries: &snapshot{}})
	}
	o := r.alone
	if t.differsFrom(o, r, call, needsArguments) {
		call.isBound, call.collects = true, true
		before := t.save()
		o = t.runAside(r, call, &state{before.values, withoutTableVariables(before.temporaries)})
		t.goOnFrom(o.end, before)
		t.adopt(o, r.alone)
	}
	if outer := s.running; outer != nil {
		outer.lacksText = outer.lacksText || o.lacksText
		maps.Copy(outer.tables, o.tables)
	}
	for _, v := range o.sees {
		t.valueOf(v)
	}
	return o
}

// differsFrom reports whether a call may do more than the routine did alone.
func (t *tracer) differsFrom(alone *outcome, r *closure, call invocation, needsArguments bool) bool {
	if call.trigger != nil || len(call.tables) > 0 || len(alone.end.temporaries.tables) > 0 {
		return true
	}
	for v := range alone.end.values {
		if !v.ended {
			return true
		}
	}
	if slices.ContainsFunc(alone.sees, func(v *variable) bool { return v.in(t.current) != v.initial }) {
		return true
	}
	writes := len(alone.result.Job.Steps) > 0
	if (writes || needsArguments) && slices.ContainsFunc(call.arguments, (*value).hasRows) {
		return true
	}
	if alone.lacksText || isPartlyTold(alone.returned) || slices.ContainsFunc(alone.ends, isPartlyTold) {
		for i, p := range r.Routine.Parameters {
			if arg := call.arguments[i]; arg == nil && p.From != nil || arg != nil && isTold(arg.text) {
				return true
			}
		}
	}
	for key := range t.temporaries {
		if alone.tables[key] {
			return true
		}
	}
	return false
}

// goOnFrom takes up the state in which a routine or dynamic SQL has ended, with the table variables that it did not see.
func (t *tracer) goOnFrom(end, before *state) {
	tables := maps.Clone(end.temporaries.tables)
	if tables == nil {
		tables = map[string]heldTable{}
	}
	for key, held := range before.temporaries.tables {
		if isVariable(key) {
			tables[key] = held
		}
	}
	unreached := t.unreached
	t.resume(&state{before.values, &snapshot{tables}})
	t.unreached = unreached
	eachDifference(before.values, end.values, func(v *variable, _, held *value) { t.setValue(v, held) })
	t.temporariesChanged()
}

// adopt adds to the job what a run has done that the routine alone does not.
func (t *tracer) adopt(bound, alone *outcome) {
	s := t.session
	if s.pass != tracing {
		return
	}
	job, own, theirs := &s.result.Job, &bound.result.Job, &alone.result.Job
	known := alone.facts()
	for _, step := range own.Steps {
		step.Edges = known.without(step.Edges)
		if len(step.Edges) > 0 || !known[fact{to: step.Target}] {
			job.Steps = append(job.Steps, step)
		}
	}
	for _, gap := range own.Gaps {
		if gap.Severity == graph.Error && gap.Code == graph.GapSyntax {
			gap.Severity = graph.Warning // where it is written, it is an error
		}
		if !slices.ContainsFunc(theirs.Gaps, func(g graph.Gap) bool {
			return g.Code == gap.Code && g.Subject == gap.Subject && (g.Subject != "" || g.Message == gap.Message)
		}) {
			job.Gaps = append(job.Gaps, gap)
		}
	}
	for _, use := range bound.usage.settledUses(own.Steps) {
		if !slices.ContainsFunc(alone.usage.uses, func(u graph.Use) bool { return u.Table == use.Table && u.Target == use.Target }) {
			s.uses = append(s.uses, use)
		}
	}
	for _, call := range own.Invokes {
		if !slices.ContainsFunc(theirs.Invokes, func(known graph.Invocation) bool { return known.Routine == call.Routine }) {
			job.Invokes = append(job.Invokes, call)
		}
	}
	for _, d := range bound.declarations {
		if d.created && alone.own[d.key] == nil {
			s.create(d.key, d.table).scratch = d.scratch
		}
	}
}

// A fact is a write, an edge between tables or one between columns.
type fact struct {
	from, to string
	column   graph.ColumnEdge
}

type facts map[fact]bool

func factOf(edge *graph.Edge, c graph.ColumnEdge) fact {
	c.Expression, c.Span = "", graph.Span{}
	return fact{edge.From, edge.To, c}
}

func (o *outcome) facts() facts {
	if o.known == nil {
		o.known = facts{}
		for _, step := range o.result.Job.Steps {
			o.known[fact{to: step.Target}] = true
			for i := range step.Edges {
				edge := &step.Edges[i]
				o.known[fact{from: edge.From, to: edge.To}] = true
				for _, c := range edge.Columns {
					o.known[factOf(edge, c)] = true
				}
			}
		}
	}
	return o.known
}

func (known facts) without(edges []graph.Edge) []graph.Edge {
	left := []graph.Edge{}
	for _, edge := range edges {
		_, edge.Columns = split(edge.Columns, func(c graph.ColumnEdge) bool { return known[factOf(&edge, c)] })
		if len(edge.Columns) > 0 || !known[fact{from: edge.From, to: edge.To}] {
			left = append(left, edge)
		}
	}
	return left
}

func (t *tracer) noteInvocation(r *closure) {
	if !r.isLocal {
		t.invokes(r.key)
	}
}

func (t *tracer) invokes(routine string) {
	if t.session.pass != tracing {
		return
	}
	job := &t.session.result.Job
	call := graph.Invocation{Routine: routine, File: t.script.File, Line: t.script.fileLine(t.parsed.Line)}
	if !slices.Contains(job.Invokes[max(0, len(job.Invokes)-maxCalls):], call) {
		job.Invokes = append(job.Invokes, call)
	}
}

// argumentValues traces the arguments of a call, within a query or with nil on their own.
func (t *tracer) argumentValues(sc *scope, arguments []sql.Argument) []*value {
	values := make([]*value, len(arguments))
	for i, arg := range arguments {
		values[i] = t.valueFrom("argument", t.yieldOfExpr(sc, arg.Value, false), nil, arg.Value.Span)
	}
	return values
}

// callProcedure follows a statement that calls a routine, and gives its rows or its result.
func (t *tracer) callProcedure(call *sql.CallProcedure, isWanted bool) (gives *value) {
	if v, fields := t.findVariable(call.Name); v != nil && (len(fields) > 0 || isVariable(v.name)) {
		return t.callThrough(v, fields, call, isWanted)
	}
	routines := t.routinesNamed(call.Name, call.Arguments)
	values := t.argumentValues(nil, call.Arguments)
	if routines == nil {
		t.callUnknown(call, values)
		return nil
	}
	for _, r := range routines {
		parameters := r.Routine.Parameters
		places := placesOfArguments(parameters, call.Arguments)
		given := invocation{arguments: matchArguments(parameters, call.Arguments, values), tables: t.tableArguments(parameters, call.Arguments)}
		if call.Trigger {
			given.trigger = t.triggerNames(values)
		}
		o := t.invoke(r, given, isWanted || call.Result != nil || slices.ContainsFunc(parameters, func(p sql.Local) bool { return p.Out }))
		if o == nil {
			continue
		}
		for i, arg := range call.Arguments {
			if at := places[i]; at >= 0 && at < len(o.ends) && parameters[at].Out && (arg.Out || !t.language().Batches) {
				t.assignBack(arg.Value, o.ends[at], len(routines) > 1)
			}
		}
		if call.Result != nil {
			t.assignTo(*call.Result, t.yieldOfValue(o.returned, nil), sql.Span{})
		}
		if t.language().Batches {
			t.addResult(&gives, o.rows)
		} else {
			t.addResult(&gives, o.returned)
		}
	}
	if f := t.frame; f != nil && f.collects && !isWanted {
		t.addResult(&f.rows, gives)
	}
	return gives
}

func (t *tracer) tableArguments(parameters []sql.Local, arguments []sql.Argument) (tables map[string]*table) {
	for i, place := range placesOfArguments(parameters, arguments) {
		if e := arguments[i].Value; place >= 0 && e.Kind == sql.Constant && t.temporaries[e.Text] != nil {
			if tables == nil {
				tables = map[string]*table{}
			}
			tables[parameters[place].Name] = t.temporaries[e.Text]
		}
	}
	return tables
}

// assignBack gives the variable that stands as an OUT argument its value.
func (t *tracer) assignBack(e *sql.Expr, held *value, partly bool) {
	place := sql.Place{Name: e.Name, Element: partly || len(e.Args) > 0}
	switch e.Kind {
	case sql.Constant:
		if place.Name = (sql.Name{e.Text}); !isVariable(e.Text) {
			return
		}
	case sql.Column, sql.Variable, sql.Call:
		if v, _ := t.findVariable(e.Name); v == nil {
			return
		}
	default:
		return
	}
	t.assignTo(place, t.yieldOfValue(held, nil), e.Span)
}

// callThrough follows a method of a variable, or T-SQL's EXEC of the procedure that a variable names.
func (t *tracer) callThrough(v *variable, method sql.Name, call *sql.CallProcedure, isWanted bool) (gives *value) {
	if len(method) > 0 {
		if !isCollectionMethod(method[len(method)-1]) {
			for _, arg := range call.Arguments {
				t.assignTo(sql.Place{Name: call.Name[:len(call.Name)-len(method)], Element: true}, t.computed(arg.Value), arg.Value.Span)
			}
		}
		return nil
	}
	texts, _ := t.session.variants(t.textOfVariable(v, nil))
	for _, text := range texts {
		named := *call
		if named.Name = sql.ParseName(text.Text); len(named.Name) > 0 && !isVariable(named.Name[0]) {
			t.noteText(text.Known())
			t.addResult(&gives, t.callProcedure(&named, isWanted))
		}
	}
	return gives
}

// computed gives a value that is made from an expression's in some way.
func (t *tracer) computed(e *sql.Expr) yield {
	sc := t.newScope(nil, 0)
	sc.result.columns = []column{t.blend(valueColumn, use{kind: transformation, span: e.Span}, t.value(sc, e))}
	return yield{shapes: []*relation{sc.result}}
}

// callUnknown reports a call of a routine that no input defines.
func (t *tracer) callUnknown(call *sql.CallProcedure, values []*value) {
	name := dottedName(call.Name)
	if name == "dbms_lob.append" && len(values) == 2 {
		t.appendTo(call.Arguments[0].Value, values[0], values[1])
		return
	}
	for i, arg := range call.Arguments {
		if v := t.wholeVariable(arg.Value); v != nil && v.row == nil && (arg.Out || v.in(t.current) == nil) {
			t.setValue(v, &value{rows: values[i].rows, text: unknownText(v.name), born: t.session.tick()})
		}
	}
	if t.isHarmless(call.Name) {
		return
	}
	t.invokes(t.locate(call.Name).key)
	t.warn(graph.GapUnsupported, name, sql.Span{}, name+" is called here and may move data, but no input defines it in SQL")
}

func (t *tracer) appendTo(place *sql.Expr, before, more *value) {
	s := t.session
	joined := *s.joinValues(s.newChoice(), &variable{}, &value{rows: before.rows, born: before.born}, &value{rows: more.rows, born: more.born})
	joined.text = s.concat(before.text, more.text)
	t.assignBack(place, &joined, false)
}

func (c *client) isHarmless(name sql.Name) bool {
	last, two := name[len(name)-1], dottedName(name[max(0, len(name)-2):])
	return slices.ContainsFunc(c.language().Harmless, func(own string) bool {
		if strings.HasSuffix(own, ".") {
			return strings.HasPrefix(two, own)
		}
		return last == own || strings.HasSuffix(own, "_") && strings.HasPrefix(last, own)
	})
}
