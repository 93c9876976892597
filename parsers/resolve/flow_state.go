package resolve

import (
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A program is traced along all the ways that it could go. What differs between them is what its variables and
// temporary tables hold. Where ways meet, each holds all that it does on any of them.

// A state is that, on one way. It never changes. nil stands for a place that no way reaches.
type state struct {
	values      map[*variable]*value // those that are not what they were declared with
	temporaries *snapshot
}

// A snapshot is the temporary tables of a client, with what each holds.
type snapshot struct{ tables map[string]heldTable }

type heldTable struct {
	def  *table
	held temporary
}

// flow is where in a program a client is.
type flow struct {
	names     *names
	frame     *frame
	current   map[*variable]*value
	shared    bool      // current is also in a state, so it is copied before it changes
	snapshot  *snapshot // of temporaries, until they change
	unreached bool      // the statements at hand follow a jump
}

// save gives the state at hand, whether or not it is reached.
func (c *client) save() *state {
	c.shared = true
	return &state{c.current, c.temporariesNow()}
}

// reached gives the state at hand, or nil.
func (c *client) reached() *state {
	if c.unreached {
		return nil
	}
	return c.save()
}

func (c *client) temporariesNow() *snapshot {
	if c.snapshot == nil {
		c.snapshot = &snapshot{make(map[string]heldTable, len(c.temporaries))}
		for key, def := range c.temporaries {
			if def == nil { // it has been dropped
				continue
			}
			entry := heldTable{def: def}
			if def.temporary != nil {
				entry.held = *def.temporary
			}
			c.snapshot.tables[key] = entry
		}
	}
	return c.snapshot
}

// resume goes on from a state. With nil, what follows is traced in the state at hand, but leads nowhere.
func (c *client) resume(s *state) {
	if c.unreached = s == nil; s == nil {
		return
	}
	c.current, c.shared = s.values, true
	if s.temporaries == c.snapshot {
		return
	}
	c.snapshot, c.temporaries = s.temporaries, make(map[string]*table, len(s.temporaries.tables))
	for key, entry := range s.temporaries.tables {
		if c.temporaries[key] = entry.def; entry.def.temporary != nil {
			*entry.def.temporary = entry.held
		}
	}
}

// join gives the state where two ways meet.
func (s *Session) join(a, b *state) *state { return s.joinOn(s.newChoice(), a, b) }

// joinOn is join where a is the way on which a choice says yes.
func (s *Session) joinOn(choice eval.Choice, a, b *state) *state {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	joined := &state{a.values, joinSnapshots(a.temporaries, b.temporaries)}
	copied := false
	eachDifference(a.values, b.values, func(v *variable, x, y *value) {
		if !copied {
			joined.values, copied = make(map[*variable]*value, len(a.values)+1), true
			maps.Copy(joined.values, a.values)
		}
		joined.values[v] = s.joinValues(choice, v, x, y)
	})
	return joined
}

// eachDifference visits the variables in scope whose values are not the same object in two states.
func eachDifference(a, b map[*variable]*value, visit func(v *variable, x, y *value)) {
	for v, x := range a {
		if y := v.in(b); x != y && !v.ended {
			visit(v, x, y)
		}
	}
	for v, y := range b {
		if _, seen := a[v]; !seen && y != v.initial && !v.ended {
			visit(v, v.initial, y)
		}
	}
}

// newChoice gives what tells the ways apart that meet at one place, so that text set together stays together.
func (s *Session) newChoice() eval.Choice { return eval.Question(uint64(s.tick()), "") }

func joinSnapshots(a, b *snapshot) *snapshot {
	if a == b || len(b.tables) == 0 {
		return a
	}
	if len(a.tables) == 0 {
		return b
	}
	joined := &snapshot{maps.Clone(a.tables)}
	merged := map[[2]*table]heldTable{} // a table has several keys
	for key, y := range b.tables {
		x, both := a.tables[key]
		switch pair := [2]*table{x.def, y.def}; {
		case !both:
			joined.tables[key] = y
		case x.def == y.def && x.held.rows == y.held.rows, x.def.temporary == nil || y.def.temporary == nil:
		default:
			if _, known := merged[pair]; !known {
				merged[pair] = joinTables(x, y)
			}
			joined.tables[key] = merged[pair]
		}
	}
	return joined
}

// joinTables gives a table with the columns of two, which were made on different ways under one name.
func joinTables(a, b heldTable) heldTable {
	if a.def == b.def || sameColumns(a.def, b.def) {
		return heldTable{a.def, a.held.joined(b.held)}
	}
	def := a.def.clone()
	for _, c := range b.def.Columns {
		if columnIndex(def.Columns, c.Name) < 0 {
			def.Columns = append(def.Columns, c)
		}
	}
	if (a.def.isOpen() || b.def.isOpen()) && columnIndex(def.Columns, graph.AllColumns) < 0 {
		def.Columns = append(def.Columns, graph.Column{Name: graph.AllColumns})
	}
	def.temporary = &temporary{}
	return heldTable{def, a.widened(def).joined(b.widened(def))}
}

func sameColumns(a, b *table) bool {
	return slices.EqualFunc(a.Columns, b.Columns, func(x, y graph.Column) bool { return x.Name == y.Name })
}

// widened gives what a table holds, with those columns of a wider one named that its own star stands for.
func (h heldTable) widened(wider *table) temporary {
	if !h.def.isOpen() || h.held.isEmpty() {
		return h.held
	}
	feed := graph.Feed{From: h.def.Name, Via: h.held.rows, Declares: func(column string) bool { return h.def.position(column) >= 0 }}
	for _, c := range wider.Columns {
		feed.Columns = append(feed.Columns, graph.ColumnEdge{From: c.Name, To: c.Name, Kind: graph.Identity})
	}
	h.held.rows = &graph.Scratch{Feeds: []graph.Feed{feed}}
	return h.held
}

// A reading is a look at a variable or temporary table inside a loop.
type reading struct {
	variable  *variable
	born      int // of the value that was seen
	temporary *temporary
	real      string // or the bare name of a table that was not temporary then
}

// matters reports whether a pass of a loop would go otherwise if it started in the state next, and not in entry. That is
// so only if something differs that the pass read before it set it. Text that only grows is followed once.
func (s *Session) matters(entry, next *state, since mark, withText bool) (differs bool) {
	early := map[any]bool{}
	for _, r := range s.readings[since.readings:] {
		if r.temporary != nil {
			early[r.temporary] = true
		} else if r.born <= since.time {
			early[r.variable] = true
		}
	}
	eachDifference(entry.values, next.values, func(v *variable, x, y *value) {
		differs = differs || early[v] && (!x.sameAs(y, withText) || x == nil && v.passedOver)
	})
	if differs || entry.temporaries == next.temporaries {
		return differs
	}
	for key, y := range next.temporaries.tables {
		switch x, both := entry.temporaries.tables[key]; {
		case !both: // the loop makes it, and may have read it before
			differs = since.pass == 0 && s.readsEarly(key, since)
		case early[x.def.temporary] || early[y.def.temporary] && x.def == y.def:
			differs = !sameColumns(x.def, y.def) || !x.held.sameAs(y.held)
		}
		if differs {
			return true
		}
	}
	return false
}

// readsEarly reports whether a pass has read a real table whose name is that of a temporary one.
func (s *Session) readsEarly(key string, since mark) bool {
	return slices.ContainsFunc(s.readings[since.readings:], func(r reading) bool { return r.real == key })
}

// A mark is how far a session had come at some point.
type mark struct {
	time, pass, readings, routines                       int
	statements, steps, gaps, invokes, functions, results int
	uses, onTheWay, executed                             int
}

func (s *Session) mark() mark {
	job := &s.result.Job
	return mark{
		time: s.tick(), readings: len(s.readings), routines: len(s.routines),
		statements: len(s.result.Statements), steps: len(job.Steps), gaps: len(job.Gaps), invokes: len(job.Invokes),
		functions: len(job.Functions), results: s.results, uses: len(s.uses), onTheWay: len(s.onTheWay), executed: s.executed,
	}
}

// rollBack forgets what has been reported since a mark, so that statements that are traced again are reported once.
func (s *Session) rollBack(m mark) {
	job := &s.result.Job
	s.retraced += len(s.result.Statements) - m.statements
	s.result.Statements, job.Gaps = s.result.Statements[:m.statements], job.Gaps[:m.gaps]
	job.Steps, job.Invokes, job.Functions = job.Steps[:min(m.steps, len(job.Steps))], job.Invokes[:m.invokes], job.Functions[:m.functions]
	s.uses, s.onTheWay, s.results, s.routines = s.uses[:m.uses], s.onTheWay[:m.onTheWay], m.results, s.routines[:m.routines]
	s.remade = slices.DeleteFunc(s.remade, func(r remaking) bool { return r.step > m.steps })
	maps.DeleteFunc(s.besideStar, func(step int, _ []string) bool { return step >= m.steps })
}
