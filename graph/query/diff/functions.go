package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/migrations"
)

// A call is a statement that needs a function or a procedure.
type call struct {
	name string
	job  *job
	at   Place
}

// callables gives the jobs that declare each function and routine, by its name without a system.
func (v *version) callables() map[string][]*job {
	declared := map[string][]*job{}
	for _, j := range v.jobs {
		for _, f := range j.Functions {
			declared[strings.ToLower(f.Name)] = append(declared[strings.ToLower(f.Name)], j)
		}
		if name := withoutSystem(j.Routine); name != "" {
			declared[name] = append(declared[name], j)
		}
	}
	return declared
}

func withoutSystem(name string) string {
	return strings.ToLower(strings.TrimPrefix(name, graph.SystemOf(name)+":"))
}

// calls lists them by the last part of their names.
func (c *comparison) calls() map[string][]call {
	if c.called != nil {
		return c.called
	}
	c.called = map[string][]call{}
	for _, j := range slices.Concat(c.new.jobs, c.others.jobs) {
		add := func(file string, line int, names ...string) {
			for _, name := range names {
				c.called[graph.ShortName(name)] = append(c.called[graph.ShortName(name)], call{withoutSystem(name), j, j.place(file, line)})
			}
		}
		for _, s := range j.Statements {
			add(s.File, s.Line, s.Functions...)
		}
		for _, invoked := range j.Invokes {
			add(invoked.File, invoked.Line, invoked.Routine)
		}
		for _, gap := range j.Gaps { // a procedure that is not found
			if gap.Code == graph.GapUnsupported && gap.Subject != "" {
				add(gap.File, gap.Line, gap.Subject)
			}
		}
		for _, s := range j.Steps {
			if j.elsewhere {
				add(s.File, s.Line, s.Functions...)
			}
		}
	}
	return c.called
}

// mayMean reports whether two names agree as far as both go.
func mayMean(a, b string) bool {
	return a == b || strings.HasSuffix(a, "."+b) || strings.HasSuffix(b, "."+a)
}

func (j *job) declaresOnlyForItself(name string) bool {
	return slices.ContainsFunc(j.Definitions, func(d Definition) bool {
		return d.Object == FunctionObject && d.Temporary && mayMean(strings.ToLower(d.Name), name)
	})
}

// findMissingFunctions looks for calls that had a declaration, and have none now.
func (c *comparison) findMissingFunctions() {
	before, after, elsewhere := c.old.callables(), c.new.callables(), c.others.callables()
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if len(after[name]) >= len(before[name]) {
			continue
		}
		if len(after[name]) == 0 {
			c.harmedFunctions = append(c.harmedFunctions, graph.ShortName(name))
		}
		if c.mayBeHidden(name) {
			continue
		}
		for _, called := range c.calls()[graph.ShortName(name)] {
			// A temporary function in a file that calls nothing is a client's init file, and serves every job.
			serves := func(j *job) bool {
				return j.name == called.job.name || !j.declaresOnlyForItself(name) || len(j.Uses) == 0
			}
			if mayMean(called.name, name) && slices.ContainsFunc(before[name], serves) && !anyServes(called.name, serves, after, elsewhere) {
				c.addBreak(Break{Code: MissingFunction, Function: name, Place: called.at}, "%s is no longer declared, but is still called", name)
			}
		}
	}
}

func anyServes(called string, serves func(*job) bool, declared ...map[string][]*job) bool {
	for _, byName := range declared {
		for name, jobs := range byName {
			if mayMean(called, name) && slices.ContainsFunc(jobs, serves) {
				return true
			}
		}
	}
	return false
}

func (c *comparison) checkDroppedFunction(d drop) {
	name := strings.ToLower(d.Name)
	existed := anyServes(name, func(*job) bool { return true }, c.old.callables())
	remakes := func(j *job) bool {
		isEdited := slices.ContainsFunc(j.Statements, func(s Statement) bool { return !c.old.has(s.Text) })
		return j.File == d.job.File || isNumberedBefore(d.job.File, j.File) || !existed || isEdited && !migrations.Is(j.File)
	}
	if anyServes(name, remakes, c.new.callables()) {
		return
	}
	c.harmedFunctions = append(c.harmedFunctions, graph.ShortName(name))
	for _, called := range c.calls()[graph.ShortName(name)] {
		isNew := !existed && !called.job.elsewhere && !slices.ContainsFunc(c.old.jobs, func(j *job) bool { return j.name == called.job.name })
		if mayMean(called.name, name) && !isNew && called.job != d.job && !called.job.declaresOnlyForItself(name) {
			c.addBreak(Break{Code: MissingFunction, Function: name, Place: called.at}, "%s is dropped by %s, but is still called", name, d.job.place(d.File, 0).File)
		}
	}
}
