package query

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

type workflow struct {
	name    string
	tasks   []*task // by job
	missing []MissingTask
}

type task struct {
	name, job    string
	home         home
	waitsFor     []string
	embeds       string
	code, starts string
	inner        []string // the jobs of the workflows that it starts, at any depth
	chooses      bool
	after        []int // in its workflow's tasks
	number       int
}

// newTask clones its texts, each of which would keep the whole job in memory.
func newTask(job *graph.Job) *task {
	t := &task{name: strings.Clone(job.Task.Name), job: job.ID(), embeds: strings.Clone(job.Task.Embeds), chooses: job.Task.Chooses}
	if t.home = (home{source: strings.Clone(job.Source), workflow: strings.Clone(job.Task.Workflow)}); t.home.workflow != path.Dir(job.File) {
		t.home.file = strings.Clone(job.File)
	}
	t.code, t.starts = strings.Clone(job.Task.WorkflowCode), strings.Clone(job.Task.Starts)
	for _, name := range job.Task.After {
		t.waitsFor = append(t.waitsFor, strings.Clone(name))
	}
	if t.embeds != "" {
		t.waitsFor = append(t.waitsFor, t.embeds)
	}
	return t
}

// A home holds tasks whose names tell them apart. Two files may each define a workflow of one name.
type home struct{ source, workflow, file string }

// isFolder is true of tasks that each have a file of their own, and may wait for those of other folders.
func (h home) isFolder() bool { return h.file == "" }

func compareHomes(a, b home) int {
	return cmp.Or(strings.Compare(a.source, b.source), strings.Compare(a.workflow, b.workflow), strings.Compare(a.file, b.file))
}

func readWorkflows(ctx context.Context, r store.Reader) ([]*workflow, error) {
	tasks, err := store.Ask(ctx, r, func(ix *store.Index) (tasks []*task, _ error) {
		err := ix.EachJob(ctx, func(job *store.Outline) {
			if head := job.Head(); head.Task != nil {
				tasks = append(tasks, newTask(&head))
			}
		})
		return tasks, err
	})
	slices.SortFunc(tasks, func(a, b *task) int { return strings.Compare(a.job, b.job) })
	return workflowsOf(tasks), err
}

// workflowsOf groups tasks by their homes. Folders whose tasks wait for each other are one workflow.
func workflowsOf(tasks []*task) []*workflow {
	names, joined := newTaskNames(tasks), map[home]home{}
	var root func(h home) home
	root = func(h home) home {
		if other, found := joined[h]; found {
			joined[h] = root(other)
			return joined[h]
		}
		return h
	}
	waits, missing := map[*task][]*task{}, map[*task][]string{}
	for _, t := range tasks {
		for _, name := range t.waitsFor {
			other := names.find(t, name)
			if other == nil {
				missing[t] = append(missing[t], name)
				continue
			}
			waits[t] = append(waits[t], other)
			if a, b := root(t.home), root(other.home); a != b {
				joined[slices.MaxFunc([]home{a, b}, compareHomes)] = slices.MinFunc([]home{a, b}, compareHomes)
			}
		}
	}
	for _, t := range addInnerJobs(tasks) {
		missing[t] = append(missing[t], "workflow "+t.starts)
	}
	byHome := map[home]*workflow{}
	for _, t := range tasks {
		h := root(t.home)
		if byHome[h] == nil {
			byHome[h] = &workflow{name: strings.TrimSuffix(h.source+"/"+h.workflow, "/.")}
		}
		w := byHome[h]
		t.number, w.tasks = len(w.tasks), append(w.tasks, t)
		for _, name := range missing[t] {
			w.missing = append(w.missing, MissingTask{t.job, name})
		}
	}
	for _, t := range tasks {
		for _, other := range waits[t] {
			t.after = append(t.after, other.number)
		}
		if last := names.find(t, t.embeds); last != nil {
			holdBack(last, slices.DeleteFunc(slices.Clone(waits[t]), func(other *task) bool { return other == last }), waits)
		}
	}
	var workflows []*workflow
	for _, h := range slices.SortedFunc(maps.Keys(byHome), compareHomes) {
		workflows = append(workflows, byHome[h])
	}
	return workflows
}

// addInnerJobs fills in each task's inner, and gives the tasks that start a workflow which no file defines.
func addInnerJobs(tasks []*task) (lost []*task) {
	byCode := map[[2]string][]*task{}
	for _, t := range tasks {
		if t.code != "" {
			byCode[[2]string{t.home.source, t.code}] = append(byCode[[2]string{t.home.source, t.code}], t)
		}
	}
	for _, t := range tasks {
		if t.starts == "" {
			continue
		}
		for codes, i := []string{t.starts}, 0; i < len(codes); i++ {
			for _, inner := range byCode[[2]string{t.home.source, codes[i]}] {
				if t.inner = append(t.inner, inner.job); inner.starts != "" && !slices.Contains(codes, inner.starts) {
					codes = append(codes, inner.starts)
				}
			}
		}
		if t.inner == nil {
			lost = append(lost, t)
		}
	}
	return lost
}

// holdBack makes all of an embedded flow, known by its last task, wait for what the task that embeds it waits for.
func holdBack(last *task, first []*task, waits map[*task][]*task) {
	met := map[*task]bool{last: true}
	for waiting := []*task{last}; len(waiting) > 0; waiting = waiting[1:] {
		for _, other := range first {
			waiting[0].after = append(waiting[0].after, other.number)
		}
		for _, other := range waits[waiting[0]] {
			if !met[other] {
				met[other], waiting = true, append(waiting, other)
			}
		}
	}
}

// taskNames has tasks by their home and name. Those of folders are also under their source alone.
type taskNames map[taskName][]*task

type taskName struct {
	home
	name string
}

func newTaskNames(tasks []*task) taskNames {
	names := taskNames{}
	for _, t := range tasks {
		key := taskName{t.home, t.name}
		if names[key] = append(names[key], t); t.home.isFolder() {
			key.workflow = ""
			names[key] = append(names[key], t)
		}
	}
	return names
}

// find gives the task of a name in another's home, or else that of the nearest folder.
func (names taskNames) find(from *task, name string) *task {
	if own := names[taskName{from.home, name}]; own != nil {
		return own[0]
	}
	others := names[taskName{home{source: from.home.source}, name}]
	if others == nil || !from.home.isFolder() {
		return nil
	}
	nearness := func(t *task) (shared int) {
		a, b := strings.Split(from.home.workflow, "/"), strings.Split(t.home.workflow, "/")
		for shared < min(len(a), len(b)) && a[shared] == b[shared] {
			shared++
		}
		return shared
	}
	return slices.MaxFunc(others, func(a, b *task) int { return nearness(a) - nearness(b) })
}
