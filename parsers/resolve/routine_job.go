package resolve

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A routine is a job. It is traced where it is defined, with arguments of which nothing is known.

// An account is what a session has reported for one job.
type account struct {
	result       *Result
	usage        usage
	besideStar   map[int][]string
	declarations []*declaration
	own          map[string]*declaration
	remade       []remaking
}

// swap goes on with another account, which then holds the one that was at hand.
func (s *Session) swap(a *account) {
	*a, s.result, s.usage, s.besideStar, s.declarations, s.own, s.remade =
		account{s.result, s.usage, s.besideStar, s.declarations, s.own, s.remade}, a.result, a.usage, a.besideStar, a.declarations, a.own, a.remade
}

type routineJob struct {
	name string // as it is written
	account
}

// define follows the definition of a routine or package.
func (c *client) define(def *sql.Definition) {
	r := def.Routine
	c.offer(def)
	if c.session.pass != tracing {
		c.skimDefinition(def)
		return
	}
	own := &closure{Definition: def, key: c.locate(r.Name).key, owner: r.Name, dialect: c.dialect, home: c.Connection}
	if r.Kind == sql.Trigger && len(r.Name) == 1 && len(r.Table) > 1 { // it is in its table's schema
		own.owner = append(slices.Clone(r.Table[:len(r.Table)-1]), r.Name[0])
		own.key = c.locate(own.owner).key
	}
	switch {
	case r.Kind == sql.PackageSpec || r.Kind == sql.PackageBody:
		c.definePackage(own)
	case def.Source == "":
		own.scope, own.isLocal, own.key = c.scope(), true, r.Name[0]
		c.scope().addRoutine(own)
		c.traceAlone(own)
	case r.Temporary:
		own.isLocal = true
		kept := *own // with a tree that outlives the statement, but has lines of its own
		if kept.Definition = c.definitionOf(def).tree(); kept.Definition != nil {
			c.scope().outermost().addRoutine(&kept)
		}
		c.traceAlone(own)
	default:
		c.asJob(own, dottedName(r.Name))
	}
}

// skimDefinition finds the tables that a routine declares. Its temporary tables are its own.
func (c *client) skimDefinition(def *sql.Definition) {
	inner := c.clientFor(&closure{Definition: def, owner: def.Routine.Name, dialect: c.dialect, home: c.Connection}, &state{temporaries: &snapshot{}})
	inner.script = c.script
	for _, parsed := range def.Body {
		inner.follow(parsed)
	}
}

func (n *names) addRoutine(r *closure) {
	if n.routines == nil {
		n.routines = make(map[string][]*closure)
	}
	name := r.Routine.Name[len(r.Routine.Name)-1]
	n.routines[name] = append(slices.DeleteFunc(n.routines[name], func(known *closure) bool {
		return known.Definition == r.Definition || !r.dialect.Procedural.Overloads
	}), r)
}

// traceAlone reports a routine's statements.
func (c *client) traceAlone(r *closure) {
	inner := c.clientFor(r, &state{temporaries: &snapshot{}})
	inner.script = c.script
	inner.simple(r.Head, func(t *tracer) { t.trace(r.Routine) })
	inner.runRoutine(r, invocation{})
}

// asJob traces a routine into a job of its own. Overloads share one.
func (c *client) asJob(r *closure, name string) {
	s := c.session
	if s.running != nil || s.job.Runs != nil { // it is made as a routine runs, or is in a log
		c.traceAlone(r)
		return
	}
	i := slices.IndexFunc(s.routines, func(job *routineJob) bool { return job.result.Job.Routine == r.key })
	if i < 0 {
		if slices.ContainsFunc(s.routines, func(job *routineJob) bool { return job.name == name }) {
			name = r.key
		}
		job := graph.Job{Source: s.job.Source, Kind: s.job.Kind, File: s.job.File, Dialect: c.dialect.Name, Routine: r.key}
		i, s.routines = len(s.routines), append(s.routines, &routineJob{name, account{result: &Result{Job: job}}})
	}
	own := &s.routines[i].account
	s.swap(own)
	defer s.swap(own)
	if i > 0 {
		s.routineJob = s.job.Name + "#" + s.routines[i].name
		defer func() { s.routineJob = "" }()
	}
	c.traceAlone(r)
}

// definePackage traces each routine of a package. They may run in any order, so each sees in the package's variables all
// that any of them puts there.
func (c *client) definePackage(pkg *closure) {
	s, r := c.session, pkg.Routine
	inner := c.clientFor(pkg, &state{temporaries: &snapshot{}})
	inner.script, inner.names = c.script, &names{label: r.Name[len(r.Name)-1], isPackage: true}
	if r.Kind == sql.PackageBody {
		inner.names.parent = c.instanceOf(r.Name, sql.PackageSpec)
	}
	inner.simple(pkg.Head, func(t *tracer) { t.trace(r) })
	members := inner.declareMembers(pkg)
	inner.repeat(pkg.Head, func(since mark) (again bool) {
		outer := s.left
		s.left = nil
		for _, member := range members {
			member.alone, member.bound = nil, nil
		}
		for _, member := range members {
			inner.asJob(member, dottedName(r.Name)+"."+member.Routine.Name[0])
		}
		entry := &state{temporaries: &snapshot{}}
		next := entry
		for _, left := range s.left {
			next = s.join(next, &state{left.values, entry.temporaries})
		}
		s.left, again = outer, s.matters(entry, next, since, since.pass == 0 && s.executed > since.executed)
		for v, held := range next.values {
			if v.born == 0 && v.cursor == nil {
				v.initial = held
			}
		}
		return again
	})
}

// declareMembers follows the declarations and the first statements of a package, and gives its routines.
func (c *client) declareMembers(pkg *closure) (members []*closure) {
	for _, parsed := range pkg.Body {
		if def, ok := parsed.Statement.(*sql.Definition); ok {
			member := *pkg
			member.Definition, member.key, member.scope, member.alone = def, pkg.key+"."+def.Routine.Name[0], c.names, nil
			c.names.addRoutine(&member)
			members = append(members, &member)
		}
	}
	for _, parsed := range pkg.Body {
		if _, isMember := parsed.Statement.(*sql.Definition); !isMember {
			c.follow(parsed)
		}
	}
	for _, v := range c.names.variables {
		v.born, v.initial = 0, v.in(c.current)
	}
	return members
}

// finishRoutines completes the jobs of the routines in a job that has been finished. A file that does nothing but
// define one routine is that routine's job.
func (s *Session) finishRoutines(file *Result) {
	for _, routine := range s.routines {
		s.swap(&routine.account)
		file.Routines = append(file.Routines, s.finish())
		s.swap(&routine.account)
	}
	if len(s.madeAsItRuns) > 0 {
		for _, result := range append([]*Result{file}, file.Routines...) {
			result.Job.Tables = slices.DeleteFunc(result.Job.Tables, s.isMadeAsItRuns)
		}
	}
	if job := &file.Job; len(file.Routines) == 1 && len(job.Steps) == 0 && len(s.job.Units) == 1 &&
		!slices.ContainsFunc(job.Invokes, func(call graph.Invocation) bool { return call.Routine != file.Routines[0].Job.Routine }) {
		file.absorb(file.Routines[0])
		return
	}
	for i, own := range file.Routines {
		own.Job.Name = s.job.Name + "#" + s.routines[i].name
		if own.Job.Steps == nil {
			own.Job.Steps = []graph.Step{}
		}
		for k := range own.Statements {
			own.Statements[k].Job = own.Job.Name
		}
		for k := range own.Job.Gaps {
			own.Job.Gaps[k].Job = own.Job.Name
		}
	}
}

// isMadeAsItRuns reports whether only tracing finds that the job makes a table. No other job of a fresh ingest knows its
// columns, so a store must not tell them to a later one.
func (s *Session) isMadeAsItRuns(t graph.Table) bool {
	if len(t.Columns) == 0 || !s.madeAsItRuns[t.Name] {
		return false
	}
	e := s.entry(t.Name)
	return e == nil || !slices.ContainsFunc(slices.Concat(e.creations, e.alterations), func(d *declaration) bool { return d.job == s.job })
}

func (r *Result) absorb(routine *Result) {
	job, own := &r.Job, &routine.Job
	job.Routine, job.Invokes, job.Steps, r.Routines, r.Formulas = own.Routine, own.Invokes, append(job.Steps, own.Steps...), nil, routine.Formulas
	job.Tables, job.Functions = append(job.Tables, own.Tables...), append(job.Functions, own.Functions...)
	job.Uses, job.Gaps = append(job.Uses, own.Uses...), append(job.Gaps, own.Gaps...)
	r.Statements = append(r.Statements, routine.Statements...)
	slices.SortStableFunc(r.Statements, func(a, b Statement) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(job.Uses, func(a, b graph.Use) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(job.Gaps, func(a, b graph.Gap) int { return cmp.Compare(a.Line, b.Line) })
}

// routineHeading follows the first words of a definition.
func (t *tracer) routineHeading(r *sql.Routine) {
	if r.Kind == sql.Function && (t.frame == nil || t.frame.routine == nil) {
		t.createFunction(&sql.CreateFunction{Name: r.Name, Temporary: r.Temporary})
	}
	if len(r.Table) > 0 {
		t.affect(r.Table)
	}
	if name := dottedName(r.Name); returnsTrigger(r) && t.session.pass == tracing && triggerShelf.All(t.session, r.Name[len(r.Name)-1]) == nil {
		t.warn(graph.GapUnknownSchema, name, sql.Span{}, "no input has a trigger that calls "+name+", so the table behind its NEW and OLD is not known")
		t.feedsVariable = true
	}
}
