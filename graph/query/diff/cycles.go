package diff

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A dependency is a step that reads what another job writes.
type dependency struct {
	on    *job
	table string
	by    step
}

// dependencies leaves out the tables that a job writes itself: history, and scratch tables whose name others use too.
func dependencies(versions ...*version) map[*job][]dependency {
	needs := map[*job][]dependency{}
	for _, v := range versions {
		for _, j := range v.jobs {
			done := map[string]bool{}
			for i := range j.Steps {
				done[j.Steps[i].Target] = true
			}
			for i := range j.Steps {
				for _, edge := range j.Steps[i].Edges {
					if !done[edge.From] {
						done[edge.From] = true
						needs[j] = appendWriters(needs[j], edge.From, step{&j.Steps[i], j}, versions)
					}
				}
			}
		}
	}
	return needs
}

func appendWriters(needs []dependency, table string, by step, versions []*version) []dependency {
	for _, v := range versions {
		for _, w := range v.table(table).writers {
			needs = append(needs, dependency{w.job, table, by})
		}
	}
	return needs
}

// circles gives the sets of two or more jobs that all depend on each other, by Tarjan's algorithm.
func circles(jobs []*job, needs map[*job][]dependency) [][]*job {
	var found [][]*job
	var stack []*job
	const finished = 1 << 62
	low := map[*job]int{}
	var visit func(j *job) int
	visit = func(j *job) int {
		if n, seen := low[j]; seen {
			return n
		}
		depth := len(stack)
		stack, low[j] = append(stack, j), depth
		lowest := depth
		for _, d := range needs[j] {
			lowest = min(lowest, visit(d.on))
		}
		if low[j] = lowest; lowest == depth {
			if len(stack) > depth+1 {
				found = append(found, slices.Clone(stack[depth:]))
			}
			for _, member := range stack[depth:] {
				low[member] = finished
			}
			stack = stack[:depth]
		}
		return low[j]
	}
	for _, j := range jobs {
		visit(j)
	}
	return found
}

// findCycles knows a job by the tables that it writes, so that a cycle whose files moved is not new.
func (c *comparison) findCycles() {
	needs := dependencies(c.new, c.others)
	now := circles(c.new.jobs, needs)
	if len(now) == 0 {
		return
	}
	formerCircles := map[string][]int{}
	for i, circle := range circles(c.old.jobs, dependencies(c.old, c.others)) {
		for _, j := range circle {
			for _, s := range j.Steps {
				formerCircles[s.Target] = append(formerCircles[s.Target], i)
			}
		}
	}
	for _, circle := range now {
		d, found := c.newDependency(circle, needs, formerCircles)
		if !found {
			continue
		}
		b := Break{Code: Cycle, Table: d.table, Target: d.by.Target, Place: d.by.place()}
		if fresh := c.withoutHistory(circle, needs); c.isRebuilt(d.table) && len(wayRound(d, fresh)) > 2 {
			c.addBreak(b, "reading %s closes a new cycle of jobs: %s", d.table, strings.Join(wayRound(d, fresh), " → "))
		} else {
			c.addNotice(b, "reading %s closes a new cycle of jobs, through a table that keeps its rows: %s", d.table, strings.Join(wayRound(d, needs), " → "))
		}
	}
}

var overwritesAll = pattern(`\binsert\s+overwrite\s+(table\s+)?\S+\s+(\(|select|with|from|values)|\binsert\s+overwrite\s+into\b`)

// isRebuilt reports whether each run replaces all of a table. One that keeps earlier rows, or whose name says that it is
// a copy of them, lets a cycle start from the run before.
func (c *comparison) isRebuilt(name string) bool {
	replaces := func(w step) bool {
		empties := slices.ContainsFunc(w.job.Uses, func(u graph.Use) bool {
			return u.Table == name && (use{&u, w.job}).statement().Kind == "truncate"
		})
		made, _ := w.job.defines(name, false)
		return w.creates() && !made.Guarded || empties || overwritesAll().MatchString(w.SQL)
	}
	t := c.new.table(name)
	writers := slices.Concat(t.writers, c.others.table(name).writers)
	keeps := func(w step) bool {
		return !slices.ContainsFunc(writers, func(own step) bool { return own.job == w.job && replaces(own) })
	}
	return t.view || !historyName().MatchString(name) && !slices.ContainsFunc(writers, keeps)
}

func (c *comparison) withoutHistory(circle []*job, needs map[*job][]dependency) map[*job][]dependency {
	fresh := map[*job][]dependency{}
	for _, j := range circle {
		fresh[j] = slices.DeleteFunc(slices.Clone(needs[j]), func(d dependency) bool { return !c.isRebuilt(d.table) })
	}
	return fresh
}

// newDependency finds one within the circle that no former circle held, if possible one that the change added.
func (c *comparison) newDependency(circle []*job, needs map[*job][]dependency, formerCircles map[string][]int) (best dependency, found bool) {
	members := map[*job]bool{}
	for _, j := range circle {
		members[j] = true
	}
	for _, j := range circle {
		for _, d := range needs[j] {
			if !members[d.on] || slices.ContainsFunc(formerCircles[d.table], func(i int) bool { return slices.Contains(formerCircles[d.by.Target], i) }) {
				continue
			}
			best, found = d, true
			readBefore := slices.Concat(c.old.table(d.table).readers, c.others.table(d.table).readers)
			if !slices.ContainsFunc(readBefore, func(r reader) bool { return r.Target == d.by.Target }) {
				return d, true
			}
		}
	}
	return best, found
}

// wayRound names the jobs of the shortest cycle through a dependency, in the order that data flows. Without one,
// it names only the first, twice.
func wayRound(d dependency, needs map[*job][]dependency) []string {
	feeds := map[*job]*job{d.on: d.by.job}
	for queue := []*job{d.on}; len(queue) > 0 && feeds[d.by.job] == nil; queue = queue[1:] {
		for _, next := range needs[queue[0]] {
			if feeds[next.on] == nil {
				feeds[next.on], queue = queue[0], append(queue, next.on)
			}
		}
	}
	names := []string{d.by.job.name}
	for j := feeds[d.by.job]; j != nil && j != d.by.job; j = feeds[j] {
		names = append(names, j.name)
	}
	return append(names, d.by.job.name)
}
