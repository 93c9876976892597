package resolve

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// The limits on following programs.
const (
	maxPasses   = 100     // of one loop
	maxRetraced = 200_000 // statements of one job that loops, calls and dynamic SQL trace beside the reported ones
)

// programs is what a session keeps for the routines and scripts in its job.
type programs struct {
	time       int // counts variables, values and choices as they are made
	nested     int // statements that are being traced, one inside the other
	loops      int // that are open
	readings   []reading
	retraced   int
	looks      int // at variables
	textWork   int
	conditions map[string]*wordedTest // the last of each wording
	answers    map[eval.Choice]*wordedTest
	calls
	routines   []*routineJob
	routineJob string // the name of the one at hand, unless it is the first, which may turn out to be the file's
}

func (s *Session) tick() int {
	s.time++
	return s.time
}

// A frame is one run of a routine, a script or a piece of dynamic SQL.
type frame struct {
	routine  *sql.Routine
	scope    *names   // outermost; nil for a script
	returns  []string // the shape of what it returns, if that is declared
	outs     []*variable
	collects bool // the rows of its queries go to its caller
	prunes   bool // it is run for one caller, whose arguments may rule arms out

	result, rows *value
	left         *state // where it returns
	exits        []*exit
	labels       map[string]*state // the ways that jump to each
	passed       []string          // the labels outside any block, so far
	tries        []*attempt
}

// An exit is a loop or labelled block, with the ways that have jumped out of it or to its start.
type exit struct {
	label       string
	isLoop      bool
	left, again *state
}

// An attempt is a block with handlers, and all that was set on the way through it.
type attempt struct {
	values      map[*variable]*value
	temporaries []*snapshot
}

func (c *client) currentFrame() *frame {
	if c.frame == nil {
		c.frame = &frame{}
	}
	return c.frame
}

// follow traces a statement and all that it holds.
func (c *client) follow(parsed *sql.Parsed) {
	switch s := parsed.Statement.(type) {
	case *sql.Definition:
		c.define(s)
	case *sql.Block, *sql.If, *sql.Loop, *sql.Labelled:
		if c.session.pass != tracing {
			eachPart(s, c.follow)
		} else {
			c.steer(parsed, "")
		}
	default:
		if !c.followIdentifiers(parsed) {
			c.simple(parsed, (*tracer).traceParsed)
		}
	}
}

func (t *tracer) traceParsed() { t.trace(t.parsed.Statement) }

// eachPart visits the statements right inside another.
func eachPart(statement sql.Statement, visit func(*sql.Parsed)) {
	each := func(list ...*sql.Parsed) {
		for _, parsed := range list {
			if parsed != nil {
				visit(parsed)
			}
		}
	}
	switch s := statement.(type) {
	case *sql.Block:
		each(s.Body...)
		each(slices.Concat(s.Handlers...)...)
	case *sql.If:
		each(s.Subject)
		for _, arm := range s.Arms {
			each(arm.Test)
			each(arm.Body...)
		}
	case *sql.Loop:
		each(s.Head)
		each(s.Body...)
	case *sql.Labelled:
		each(s.Inner)
	}
}

func (c *client) steer(parsed *sql.Parsed, label string) {
	if _, isLabel := parsed.Statement.(*sql.Labelled); c.unreached && !isLabel { // its own arms still have to join
		c.unreached = false
		defer func() { c.unreached = true }()
	}
	switch s := parsed.Statement.(type) {
	case *sql.Block:
		c.followBlock(s, label)
	case *sql.If:
		c.followIf(s)
	case *sql.Loop:
		c.followLoop(parsed, s, label)
	case *sql.Labelled:
		c.followLabelled(s)
	default:
		c.follow(parsed)
	}
}

// followAll traces statements in order. A GOTO back to a label among them makes them a loop.
func (c *client) followAll(list []*sql.Parsed) {
	first := slices.IndexFunc(list, func(parsed *sql.Parsed) bool { _, is := parsed.Statement.(*sql.Labelled); return is })
	if first < 0 || c.session.pass != tracing {
		first = len(list)
	}
	for _, parsed := range list[:first] {
		c.follow(parsed)
	}
	if first == len(list) {
		return
	}
	f, start, before := c.currentFrame(), c.reached(), c.save()
	c.repeat(list[first], func(since mark) (again bool) {
		c.resume(before)
		c.resume(start)
		entries := map[string]*state{}
		for _, parsed := range list[first:] {
			if s, ok := parsed.Statement.(*sql.Labelled); ok {
				entries[s.Name] = c.arrive(s.Name)
			}
			c.follow(parsed)
		}
		for name, entry := range entries {
			again = again || f.labels[name] != entry && c.session.matters(entry, f.labels[name], since, c.textMatters(since))
		}
		return again
	})
}

// arrive joins the ways that jump to a label with the one at hand.
func (c *client) arrive(label string) *state {
	f := c.currentFrame()
	if joined := c.session.join(c.reached(), f.labels[label]); joined != nil {
		c.resume(joined)
	}
	if f.labels == nil {
		f.labels = make(map[string]*state)
	}
	f.labels[label] = c.save()
	return f.labels[label]
}

// repeat traces a pass until it reports that another would add nothing. Only the last is reported.
func (c *client) repeat(at *sql.Parsed, pass func(since mark) (again bool)) {
	s := c.session
	s.loops++
	for n := 0; ; n++ {
		since := s.mark()
		if since.pass = n; !pass(since) {
			break
		}
		if n == maxPasses || s.retraced > maxRetraced {
			c.warnAt(at, graph.GapLimit, "", fmt.Sprintf("this loop was followed %d times round, and later rounds may move more data", n+1))
			break
		}
		s.rollBack(since)
	}
	if s.loops--; s.loops == 0 {
		s.readings = s.readings[:0]
	}
}

func (c *client) warnAt(at *sql.Parsed, code, subject, message string) {
	gap := c.gapAt(at.Line, at.Column, code, message)
	gap.Severity, gap.Subject = graph.Warning, subject
	c.session.Gap(gap)
}

func (c *client) followLabelled(s *sql.Labelled) {
	f := c.currentFrame()
	if c.session.loops == 0 { // outside any block
		c.arrive(s.Name)
		f.passed = append(f.passed, s.Name)
	}
	if s.Inner == nil {
		return
	}
	out := &exit{label: s.Name}
	f.exits = append(f.exits, out)
	c.steer(s.Inner, s.Name)
	f.exits = f.exits[:len(f.exits)-1]
	c.resume(c.session.join(c.reached(), out.left))
}

func (c *client) followBlock(block *sql.Block, label string) {
	if !c.language().Batches {
		defer c.leaveScope(c.enterScope(label))
	}
	if len(block.Handlers) == 0 {
		c.followAll(block.Body)
		return
	}
	s, f := c.session, c.currentFrame()
	entry, tried := c.save(), &attempt{values: map[*variable]*value{}}
	f.tries = append(f.tries, tried)
	c.followAll(block.Body)
	f.tries = f.tries[:len(f.tries)-1]
	end, set := c.reached(), make(map[*variable]*value, len(entry.values))

	// The block may have failed after any of its statements.
	maps.Copy(set, entry.values)
	maps.Copy(set, tried.values)
	failed := s.join(entry, &state{set, entry.temporaries})
	for _, held := range tried.temporaries {
		failed = &state{failed.values, joinSnapshots(held, failed.temporaries)}
	}
	for _, handler := range block.Handlers {
		c.resume(failed)
		c.followAll(handler)
		end = s.join(end, c.reached())
	}
	c.resume(end)
}

func (c *client) followIf(statement *sql.If) {
	if statement.Subject != nil {
		c.follow(statement.Subject)
	}
	var ends []*state
	var choices []eval.Choice
	for _, arm := range statement.Arms {
		may, must := true, arm.Test == nil
		if arm.Test != nil {
			c.follow(arm.Test)
			may, must = c.outcomesOf(statement.Subject, arm.Test)
		}
		if !may {
			continue
		}
		otherwise, choice := c.save(), c.choiceOf(statement.Subject, arm.Test)
		if c.followAll(arm.Body); must {
			break
		}
		ends, choices = append(ends, c.reached()), append(choices, choice)
		c.resume(otherwise)
	}
	end := c.reached()
	for i := range slices.Backward(ends) {
		end = c.session.joinOn(choices[i], ends[i], end)
	}
	c.resume(end)
}

func (c *client) followLoop(at *sql.Parsed, loop *sql.Loop, label string) {
	if !c.language().Batches {
		defer c.leaveScope(c.enterScope(label))
	}
	if loop.Head != nil {
		c.follow(loop.Head)
	}
	s, f := c.session, c.currentFrame()
	var round *state // at the end of one
	entry, out := c.save(), &exit{label: label, isLoop: true}
	f.exits = append(f.exits, out)
	c.repeat(at, func(since mark) (again bool) {
		c.resume(entry)
		out.left, out.again = nil, nil
		c.followAll(loop.Body)
		round = s.join(c.reached(), out.again)
		next := s.join(entry, round)
		again = s.matters(entry, next, since, c.textMatters(since))
		entry = next
		return again
	})
	f.exits = f.exits[:len(f.exits)-1]
	if loop.Head == nil && out.left != nil { // it runs at least once; what a round leaves may be there when the next jumps out
		entry = round
	}
	c.resume(s.join(entry, out.left))
}

// jump follows EXIT, CONTINUE, GOTO and RAISE.
func (t *tracer) jump(j *sql.Jump) {
	t.value(t.newScope(nil, 0), j.When)
	s, f := t.session, t.currentFrame()
	switch j.Kind {
	case sql.Goto:
		if slices.Contains(f.passed, j.Label) {
			t.warn(graph.GapUnsupported, j.Label, sql.Span{}, "this jumps back to "+j.Label+" outside any block, and only the first round is traced")
		}
		if f.labels == nil {
			f.labels = make(map[string]*state)
		}
		f.labels[j.Label] = s.join(f.labels[j.Label], t.reached())
	case sql.Leave, sql.Iterate:
		switch out := f.exitNamed(j); {
		case out == nil: // it leaves the routine
			f.left = s.join(f.left, t.reached())
		case j.Kind == sql.Leave:
			out.left = s.join(out.left, t.reached())
		default:
			out.again = s.join(out.again, t.reached())
		}
	case sql.Raise:
		if t.language().HandlersContinue {
			return
		}
	}
	t.unreached = t.unreached || j.When == nil
}

func (f *frame) exitNamed(j *sql.Jump) *exit {
	for _, out := range slices.Backward(f.exits) {
		if j.Label == "" && out.isLoop || j.Label != "" && out.label == j.Label {
			return out
		}
	}
	return nil
}

// noteEffects comes after each simple statement. It keeps what loops and handlers need to know of temporary tables.
func (t *tracer) noteEffects(tables int) {
	s := t.session
	changed := len(t.temporaries) != tables
	switch statement := t.parsed.Statement.(type) {
	case *sql.Drop:
		changed = changed || slices.ContainsFunc(statement.Names, func(name sql.Name) bool { return t.wasTemporary(name[len(name)-1]) })
	case *sql.CreateTable, *sql.Rename, *sql.AlterTable:
		changed = true
	}
	for i := range t.steps {
		changed = changed || t.steps[i].target.temporary != nil
	}
	if changed {
		t.temporariesChanged()
	}
	if s.running != nil {
		for _, ref := range t.tables {
			s.running.tables[graph.ShortName(ref.written)] = true
		}
		for _, name := range t.statement.Affects {
			s.running.tables[graph.ShortName(name)] = true
		}
	}
	if s.loops == 0 {
		return
	}
	for _, ref := range t.tables {
		if ref.read && (ref.temporary == nil || ref.borrowed) {
			s.readings = append(s.readings, reading{real: graph.ShortName(ref.written), born: s.time})
		}
		if ref.read && ref.temporary != nil {
			s.readings = append(s.readings, reading{temporary: ref.temporary})
		}
	}
}

// wasTemporary reports whether a name may be that of a temporary table in the last snapshot.
func (c *client) wasTemporary(name string) bool {
	if c.snapshot == nil {
		return false
	}
	for key := range c.snapshot.tables {
		if strings.HasSuffix(key, name) {
			return true
		}
	}
	return false
}

func (c *client) temporariesChanged() {
	if c.snapshot = nil; c.frame != nil && len(c.temporaries) > 0 {
		for _, tried := range c.frame.tries {
			tried.temporaries = append(tried.temporaries, c.temporariesNow())
		}
	}
}

// textMatters reports whether a pass is to be followed by another for the sake of the texts that it has changed.
func (c *client) textMatters(since mark) bool {
	routine := c.currentFrame().routine
	return since.pass == 0 && (routine == nil || routine.Executes || c.session.executed > since.executed)
}
