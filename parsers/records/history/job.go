package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const (
	// LongestRun is how far a task of the newest run may lie behind the job's last.
	LongestRun = 48 * time.Hour
	// longestPause is how long a run may be idle between two tasks, where the scheduler does not say which run it is.
	longestPause = 10 * time.Minute
)

// A job is a recurring job. A scheduler's node sends each of its statements as a task of its own, so its newest SQL
// is several tasks: the newest of each Part.
type job struct {
	runs    graph.Runs
	users   []graph.Owner
	tasks   map[uint64]*Task
	pruneAt int
	failure *Task // the newest
}

func (j *job) noteUser(name string) {
	if name != "" && !slices.ContainsFunc(j.users, func(user graph.Owner) bool { return user.Name == name }) {
		j.users = graph.JoinOwners(j.users, []graph.Owner{{Name: strings.Clone(name), From: graph.FromLog}})
	}
}

func (j *job) keep(task Task) {
	switch held := j.tasks[task.Part]; {
	case held != nil && compareTasks(&task, held) >= 0:
		*held = task
	case held == nil && !j.isOld(&task):
		if j.tasks == nil {
			j.tasks = map[uint64]*Task{}
		}
		j.tasks[task.Part] = new(task)
	}
	if len(j.tasks) > j.pruneAt {
		j.prune()
		j.pruneAt = 2 * len(j.tasks)
	}
}

func (j *job) isOld(task *Task) bool { return j.runs.Last.Sub(task.End) > LongestRun }

func (j *job) prune() {
	maps.DeleteFunc(j.tasks, func(_ uint64, task *Task) bool { return j.isOld(task) })
}

func compareTasks(a, b *Task) int {
	return cmp.Or(a.End.Compare(b.End), a.Start.Compare(b.Start), cmp.Compare(a.Run, b.Run), cmp.Compare(a.Part, b.Part))
}

func sameRun(earlier, later *Task) bool {
	if earlier.Shared && later.Shared {
		return earlier.Run == later.Run
	}
	return later.Start.Sub(earlier.End) <= longestPause
}

// content gives the newest run, and the earlier tasks of its day whose targets it does not write: those may belong to
// the same node, since exports are cut at midnight and a run is not.
func (j *job) content() (units []resolve.Unit, gaps []graph.Gap) {
	j.prune()
	tasks := slices.SortedFunc(maps.Values(j.tasks), compareTasks)
	last := tasks[len(tasks)-1]
	year, month, day := last.End.Date()
	since := time.Date(year, month, day, 0, 0, 0, 0, last.End.Location())
	if f := j.failure; f != nil && f.End.After(last.End) && sameRun(last, f) {
		since = time.Time{}
		gaps = append(gaps, graph.Gap{
			File: f.Origin.File, Line: f.Origin.Line, Severity: graph.Warning, Code: graph.GapPartialRun,
			Message: "the job's newest run failed part of the way, so its later statements may be missing",
		})
	}

	var kept [][]resolve.Unit
	var ofThisRun []string
	newest, rewritten := true, map[string]bool{}
	for i, task := range slices.Backward(tasks) {
		if task != last && !sameRun(task, tasks[i+1]) {
			for _, target := range ofThisRun {
				rewritten[target] = true
			}
			newest, ofThisRun = false, nil
		}
		ofNewest := newest || task.Shared && last.Shared && task.Run == last.Run // two runs may overlap
		if !ofNewest && task.End.Before(since) {
			continue
		}
		content := task.Content()
		if ofNewest || slices.ContainsFunc(content.Targets, func(target string) bool { return !rewritten[target] }) {
			kept = append(kept, content.Units)
			ofThisRun = append(ofThisRun, content.Targets...)
		}
	}
	slices.Reverse(kept)
	return slices.Concat(kept...), gaps
}

// record writes down the tasks that could count in the newest run, once other files have added theirs.
func (j *job) record() string {
	tasks := slices.SortedFunc(maps.Values(j.tasks), compareTasks)
	if j.failure != nil && j.failure.End.After(j.runs.Last) {
		tasks = append(tasks, j.failure)
	}
	var text strings.Builder
	for _, task := range tasks {
		if task.Record != nil {
			text.WriteString(task.Record() + "\n")
		}
	}
	return text.String()
}
