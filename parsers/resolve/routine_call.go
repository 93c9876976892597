package resolve

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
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
	arguments      []*value
	tested         []string // the parameters that its conditions name
	isOpen         bool     // with some arguments it has shared its caller's state
	isTrimmed      bool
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
func (c *client) runAside(r *closure, call invocation, from *state, line int) *outcome {
	s := c.session
	if s.caller == nil {
		s.caller = &Script{Origin: Origin{File: c.script.File, Line: c.script.fileLine(line), Flat: true}, Vars: c.script.Vars}
		defer func() { s.caller = nil }()
	}
	depth, alones := s.depth, s.alones
	defer func() { s.depth, s.alones = depth, alones }()
	if s.depth++; !call.isBound {
		s.alones++
	}
	return s.aside(func() {
		o, inner := s.running, c.clientFor(r, from)
		o.ends = inner.runRoutine(r, call)
		inner.endTemporaries(from.temporaries)
		o.returned, o.rows, o.end = inner.frame.result, inner.frame.rows, inner.save()
	})
}

// invoke follows one call of a routine, and gives what came of it; or nil, if it is not followed.
func (t *tracer) invoke(r *closure, call invocation, needsArguments bool) *outcome {
	s := t.session
	t.noteInvocation(r)
	switch {
	case s.recurs(r, call):
		return nil
	case s.depth >= maxCalls || s.retraced > maxRetraced:
		t.warn(graph.GapLimit, r.key, sql.Span{},
			fmt.Sprintf("calls nest more than %d deep or run more than %d statements, so this one of %s is not followed", maxCalls, maxRetraced, r.key))
		return nil
	}
	if r.alone == nil {
		r.alone = t.runAside(r, invocation{collects: true}, &state{temporaries: &snapshot{}}, t.parsed.Line)
	}
	o := t.outcomeOf(r, call, needsArguments)
	if outer := s.running; outer != nil {
		outer.lacksText = outer.lacksText || o.lacksText
		maps.Copy(outer.tables, o.tables)
	}
	for _, v := range o.sees {
		t.valueOf(v)
	}
	return o
}

// recurs reports whether a call is of a routine that is already being run, and need not be followed. A routine that
// hands itself data is followed once more: at once, or through others in its own job.
func (s *Session) recurs(r *closure, call invocation) bool {
	same := func(open *closure) bool { return open.key == r.key && open.Head.Text == r.Head.Text }
	first := slices.IndexFunc(s.open, same)
	switch {
	case first < 0:
		return false
	case s.alones > 0: // other runs are measured against that one
		return true
	}
	return slices.ContainsFunc(s.open[first+1:], same) || !slices.ContainsFunc(call.arguments, (*value).hasRows) ||
		first < len(s.open)-1 && len(s.open)-first <= s.depth
}

// outcomeOf runs a routine with a caller's arguments, unless it has been run with all that matters of them.
func (t *tracer) outcomeOf(r *closure, call invocation, needsArguments bool) *outcome {
	alone := r.alone
	call.isBound, call.collects = true, true
	if t.sharesState(alone, call) {
		before := t.save()
		o := t.runAside(r, call, &state{before.values, withoutTableVariables(before.temporaries)}, t.parsed.Line)
		t.goOnFrom(o.end, before)
		t.adopt(o, alone)
		return o
	}
	given := call
	var matters bool
	if call.arguments, matters = alone.whatMatters(r.Routine, call.arguments, needsArguments); !matters {
		return t.withLazyTexts(r, alone, given)
	}
	i := slices.IndexFunc(r.bound, func(o *outcome) bool { return slices.EqualFunc(o.arguments, call.arguments, (*value).isCopyOf) })
	if i < 0 {
		o := t.runAside(r, call, &state{temporaries: &snapshot{}}, t.parsed.Line)
		if o.arguments = call.arguments; t.sharesState(o, call) { // its dynamic SQL does
			alone.isOpen = true
			return t.outcomeOf(r, given, needsArguments)
		}
		r.bound = append(r.bound[max(0, len(r.bound)-maxCalls):], o)
		i = len(r.bound) - 1
	}
	t.adopt(r.bound[i], alone)
	return t.withLazyTexts(r, r.bound[i], given)
}

// sharesState reports whether a routine may see or change variables or temporary tables of its caller.
func (t *tracer) sharesState(run *outcome, call invocation) bool {
	if run.isOpen || call.trigger != nil || len(call.tables) > 0 || len(run.end.temporaries.tables) > 0 {
		return true
	}
	for v := range run.end.values {
		if !v.ended {
			return true
		}
	}
	for key, def := range t.temporaries {
		if def != nil && run.tables[key] {
			return true
		}
	}
	return slices.ContainsFunc(run.sees, func(v *variable) bool { return v.in(t.current) != v.initial })
}

// whatMatters gives arguments without what the routine makes nothing of, and whether anything is left.
func (o *outcome) whatMatters(routine *sql.Routine, arguments []*value, needsArguments bool) (left []*value, matters bool) {
	rowsMatter := (needsArguments || len(o.result.Job.Steps) > 0) && slices.ContainsFunc(arguments, (*value).hasRows)
	textMatters := o.lacksText
	left = make([]*value, len(arguments))
	for i, arg := range arguments {
		p := &routine.Parameters[i]
		if arg == nil {
			matters = matters || textMatters && p.From != nil
			continue
		}
		if left[i] = arg; textMatters || slices.Contains(o.tested, p.Name) {
			matters = matters || textMatters && isTold(force(arg.text))
		} else {
			left[i] = &value{rows: arg.rows, fields: arg.fields, text: unknownText(p.Name)}
		}
	}
	return left, matters || rowsMatter
}

// isCopyOf reports whether two values are plainly the same.
func (v *value) isCopyOf(other *value) bool {
	if v == nil || other == nil {
		return v == other
	}
	sameRows := !v.hasRows() && !other.hasRows() || slices.Equal(v.rows, other.rows)
	return sameRows && eval.Same(force(v.text), force(other.text)) && maps.Equal(v.fields, other.fields)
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

// adopt adds to the job what a run has done that the routine alone does not, as the doing of the statement at hand.
func (t *tracer) adopt(bound, alone *outcome) {
	s := t.session
	if s.pass != tracing {
		return
	}
	if !bound.isTrimmed {
		bound.trim(alone)
	}
	file, line, _ := t.position(0)
	job, own := &s.result.Job, &bound.result.Job
	for _, step := range own.Steps {
		step.File, step.Line = file, line
		job.Steps = append(job.Steps, step)
	}
	for _, gap := range own.Gaps {
		gap.File, gap.Line = file, line
		job.Gaps = append(job.Gaps, gap)
	}
	for _, use := range own.Uses {
		use.File, use.Line, use.Columns = file, line, slices.Clone(use.Columns)
		s.uses = append(s.uses, use)
	}
	for _, call := range own.Invokes {
		t.invokes(call.Routine)
	}
	for _, d := range bound.declarations {
		if d.created && alone.own[d.key] == nil {
			s.create(d.key, d.table).scratch = d.scratch
		}
	}
}

// trim leaves of a run's account only what the routine's own job does not have.
func (o *outcome) trim(alone *outcome) {
	own, theirs, known := &o.result.Job, &alone.result.Job, alone.facts()
	o.isTrimmed, o.result.Statements = true, nil
	own.Uses = slices.DeleteFunc(o.usage.settledUses(own.Steps), func(use graph.Use) bool { return known[fact{from: use.Table, to: use.Target, isUse: true}] })
	for i := range own.Steps {
		own.Steps[i].Edges = known.without(own.Steps[i].Edges)
	}
	own.Steps = slices.DeleteFunc(own.Steps, func(step graph.Step) bool { return len(step.Edges) == 0 && known[fact{to: step.Target}] })
	var kept []graph.Gap
	for _, gap := range own.Gaps {
		same := func(other graph.Gap) bool {
			return other.Code == gap.Code && other.Subject == gap.Subject && (gap.Subject != "" || other.Message == gap.Message)
		}
		if i := slices.IndexFunc(kept, same); i >= 0 {
			kept[i].Tables = sets.Sorted(slices.Concat(kept[i].Tables, gap.Tables))
			kept[i].Mentions = nil
		} else if gap.Code == graph.GapUnknownVariable && !containsAll(theirs.Gaps, gap, same) || gap.Severity != graph.Error && !slices.ContainsFunc(theirs.Gaps, same) {
			kept = append(kept, gap)
		}
	}
	own.Gaps = kept
	own.Invokes = slices.DeleteFunc(own.Invokes, func(call graph.Invocation) bool {
		return slices.ContainsFunc(theirs.Invokes, func(other graph.Invocation) bool { return other.Routine == call.Routine })
	})
}

// containsAll reports whether some gap like one concerns all the tables that it does.
func containsAll(gaps []graph.Gap, gap graph.Gap, same func(graph.Gap) bool) bool {
	return slices.ContainsFunc(gaps, func(other graph.Gap) bool {
		return same(other) && !slices.ContainsFunc(gap.Tables, func(table string) bool { return !slices.Contains(other.Tables, table) })
	})
}

// A fact is a write, an edge between tables or one between columns.
type fact struct {
	from, to string
	column   graph.ColumnEdge
	isUse    bool
}

type facts map[fact]bool

func factOf(edge *graph.Edge, c graph.ColumnEdge) fact {
	c.Expression, c.Span = "", graph.Span{}
	return fact{from: edge.From, to: edge.To, column: c}
}

func (o *outcome) facts() facts {
	if o.known == nil {
		o.known = facts{}
		for _, use := range o.usage.uses {
			o.known[fact{from: use.Table, to: use.Target, isUse: true}] = true
		}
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
	if call.Name[len(call.Name)-1] == "sp_rename" && t.spliced == nil { // whose names are in variables
		parts := []eval.Value{new(eval.Literal("exec sp_rename "))}
		for i, arg := range call.Arguments {
			start := strings.TrimPrefix(arg.Name+" = '", " = ")
			if i > 0 {
				start = ", " + start
			}
			parts = append(parts, new(eval.Literal(start)), values[i].text, new(eval.Literal("'")))
		}
		t.executeText(&sql.Execute{}, t.session.concat(parts...), false)
		return
	}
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
	joined.text = lazily(func() eval.Value { return s.concat(before.text, more.text) })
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
