package resolve

import (
	"fmt"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A call is followed by running the routine again, first alone and then, if that can matter, with the caller's arguments
// and temporary tables. What only the second run writes is the caller's doing, and becomes steps of the caller's job.

// maxCalls bounds how deep calls nest.
const maxCalls = 32

// calls is what a session keeps of the routines that its job calls.
type calls struct {
	closures     map[*definition]*closure
	packages     map[*definition]*names
	running      *outcome   // the innermost run that is not reported as it is
	open         []*closure // the routines that are being run
	alones       int        // those of them that are run alone
	depth        int
	isCut        bool            // a limit has stopped a call within the one at hand
	caller       *Script         // places all that a run reports at the outermost call
	left         []*state        // in which the routines of the package at hand have ended
	madeAsItRuns map[string]bool // the tables that dynamic SQL has declared
	executed     int             // pieces of dynamic SQL
}

// An outcome is what came of one run of a routine.
type outcome struct {
	account
	started        int
	sees           []*variable // declared outside it
	lacksText      bool        // some dynamic SQL in it was not wholly known
	returned, rows *value
	ends           []*value
	changed        []*variable // of those
	executes       bool        // it has dynamic SQL
	from, end      *state
	tables         map[string]bool // the bare names of those that it reads or writes
	arguments      []*value
	tested         []string // the parameters that its conditions name
	isOpen         bool     // with some arguments it has shared its caller's temporary tables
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
	depth, alones, executed := s.depth, s.alones, s.executed
	defer func() { s.depth, s.alones = depth, alones }()
	if s.depth++; !call.isBound {
		s.alones++
	}
	return s.aside(func() {
		o, inner := s.running, c.clientFor(r, from)
		o.ends = inner.runRoutine(r, call)
		inner.endTemporaries(from.temporaries)
		o.returned, o.rows, o.end = inner.frame.result, inner.frame.rows, inner.save()
		o.from, o.executes = from, o.executes || s.executed > executed
		eachDifference(from.values, o.end.values, func(v *variable, _, _ *value) { o.changed = append(o.changed, v) })
	})
}

// invoke follows one call of a routine, and gives what came of it; or nil, if it is not followed.
func (t *tracer) invoke(r *closure, call invocation, needsArguments bool) *outcome {
	s := t.session
	t.noteInvocation(r)
	defer t.reportCut(r)
	switch {
	case !needsArguments && t.isIdle(r, call), s.recurs(r, call):
		return nil
	case s.depth >= maxCalls || s.retraced > maxRetraced:
		s.isCut = true
		return nil
	}
	if r.alone == nil {
		r.alone = t.runAside(r, invocation{collects: true}, &state{temporaries: &snapshot{}}, t.parsed.Line)
	}
	o := t.outcomeOf(r, call, needsArguments)
	if outer := s.running; outer != nil {
		outer.lacksText = outer.lacksText || o.lacksText
		outer.executes = outer.executes || o.executes
		maps.Copy(outer.tables, o.tables)
	}
	for _, v := range o.sees {
		t.valueOf(v)
	}
	return o
}

// reportCut reports a limit at the outermost call, since the gaps of the runs within it are not kept.
func (t *tracer) reportCut(r *closure) {
	if s := t.session; s.isCut && s.running == nil {
		s.isCut = false
		t.warn(graph.GapLimit, r.key, sql.Span{},
			fmt.Sprintf("the calls from %s recur, nest more than %d deep or run more than %d statements, and are not all followed", r.key, maxCalls, maxRetraced))
	}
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
	if !slices.ContainsFunc(call.arguments, (*value).hasRows) {
		return true
	}
	if slices.ContainsFunc(s.open[first+1:], same) {
		const reached = 2 // the parameters that a value can have passed through by now
		s.isCut = s.isCut || len(call.arguments) > reached
		return true
	}
	return first < len(s.open)-1 && len(s.open)-first <= s.depth
}

// outcomeOf runs a routine with a caller's arguments, unless it has been run with all that matters of them.
func (t *tracer) outcomeOf(r *closure, call invocation, needsArguments bool) *outcome {
	alone := r.alone
	call.isBound, call.collects = true, true
	if t.sharesTables(alone, call) {
		before := t.save()
		o := t.runAside(r, call, &state{t.valuesFor(r), withoutTableVariables(before.temporaries)}, t.parsed.Line)
		t.goOnFrom(o.from, o.end, before)
		t.adopt(o, alone)
		return o
	}
	o, from := alone, &state{t.valuesFor(r), &snapshot{}}
	if plain, matters := alone.whatMatters(r.Routine, call, from, needsArguments); matters {
		i := slices.IndexFunc(r.bound, func(o *outcome) bool { return o.isRunWith(plain.arguments, from) })
		if i < 0 {
			o = t.runAside(r, plain, from, t.parsed.Line)
			if o.arguments = plain.arguments; t.sharesTables(o, call) { // its dynamic SQL does
				alone.isOpen = true
				return t.outcomeOf(r, call, needsArguments)
			}
			r.bound = append(r.bound[max(0, len(r.bound)-maxCalls):], o)
		} else {
			o = r.bound[i]
		}
		t.adopt(o, alone)
	}
	return t.withLazyTexts(r, o, call, from)
}

// valuesFor gives the values of those variables that a routine can see.
func (c *client) valuesFor(r *closure) (values map[*variable]*value) {
	if r.isLocal {
		c.shared = true
		return c.current
	}
	for v, held := range c.current {
		if v.born == 0 {
			if values == nil {
				values = make(map[*variable]*value)
			}
			values[v] = held
		}
	}
	return values
}

// sharesTables reports whether a routine may see or leave temporary tables, or the rows of a trigger.
func (t *tracer) sharesTables(run *outcome, call invocation) bool {
	if run.isOpen || call.trigger != nil || len(call.tables) > 0 || len(run.end.temporaries.tables) > 0 {
		return true
	}
	for key, def := range t.temporaries {
		if def != nil && run.tables[key] {
			return true
		}
	}
	return false
}

// whatMatters gives a call without what the routine makes nothing of, and whether anything is left of its arguments or
// of the variables around it.
func (o *outcome) whatMatters(routine *sql.Routine, call invocation, from *state, needsArguments bool) (_ invocation, matters bool) {
	passesOn := needsArguments || len(o.result.Job.Steps) > 0 || len(o.changed) > 0
	call.arguments = slices.Clone(call.arguments)
	for i, arg := range call.arguments {
		p := &routine.Parameters[i]
		switch matters = matters || passesOn && arg.hasRows(); {
		case arg == nil:
			matters = matters || o.lacksText && p.From != nil
		case o.lacksText:
			matters = isTold(force(arg.text)) || matters
		case !slices.Contains(o.tested, p.Name) || isPending(arg.text):
			call.arguments[i] = &value{rows: arg.rows, fields: arg.fields, text: unknownText(p.Name)}
		}
	}
	return call, matters || slices.ContainsFunc(o.sees, func(v *variable) bool { return o.minds(v.initial, v.in(from.values)) })
}

// minds reports whether a run would go otherwise with another value in a variable that it reads.
func (o *outcome) minds(was, is *value) bool {
	return was != is && (o.executes || was.hasRows() || is.hasRows())
}

func (o *outcome) isRunWith(arguments []*value, from *state) bool {
	return slices.EqualFunc(o.arguments, arguments, (*value).isCopyOf) &&
		!slices.ContainsFunc(o.sees, func(v *variable) bool { return o.minds(v.in(o.from.values), v.in(from.values)) })
}

// isCopyOf reports whether two values are plainly the same.
func (v *value) isCopyOf(other *value) bool {
	if v == nil || other == nil || v == other {
		return v == other
	}
	sameText := v.text == other.text || !isPending(v.text) && !isPending(other.text) && eval.Same(force(v.text), force(other.text))
	return sameText && (slices.Equal(v.rows, other.rows) || !v.hasRows() && !other.hasRows()) && maps.Equal(v.fields, other.fields)
}

// goOnFrom takes up the state in which a routine or dynamic SQL has ended, with the table variables that it did not see.
func (t *tracer) goOnFrom(from, end, before *state) {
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
	eachDifference(from.values, end.values, func(v *variable, _, held *value) { t.setValue(v, held) })
	t.temporariesChanged()
}
