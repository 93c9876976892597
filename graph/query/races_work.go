package query

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A taskWork is what a task does: by itself, in the workflows and routines that it runs, and in the files that many jobs share.
type taskWork struct {
	reads, writes map[string]access
	doubts        []Doubt
}

// An access is the first statement that reads or writes a table.
type access struct {
	job, file string
	line      int
	view      string // through which it reads
	loads     bool   // it writes what it has read elsewhere
}

func workOf(ctx context.Context, ix *store.Index, w *workflow) ([]taskWork, error) {
	var ids, tables []string
	for _, task := range w.tasks {
		ids = append(append(ids, task.job), task.inner...)
	}
	if err := ix.Fetch(ctx, ids, store.ByID); err != nil {
		return nil, err
	}
	work, ran := make([]taskWork, len(w.tasks)), make([][]*store.Outline, len(w.tasks))
	for i, task := range w.tasks {
		for _, id := range append([]string{task.job}, task.inner...) {
			jobs, err := jobsRunBy(ctx, ix, ix.Job(id))
			if err != nil {
				return nil, err
			}
			ran[i] = append(ran[i], jobs...)
		}
		for _, job := range ran[i] {
			tables = append(append(append(tables, job.Names(store.ByRead)...), job.Names(store.ByDeadEnd)...), job.Names(store.ByWrite)...)
		}
	}
	views, err := viewsAmong(ctx, ix, tables)
	for i := range work {
		work[i] = taskWork{reads: map[string]access{}, writes: map[string]access{}}
		for _, job := range ran[i] {
			work[i].add(job, views)
		}
		work[i].readThrough(views)
	}
	return work, err
}

// jobsRunBy gives a job, the shared jobs of the files that it calls, and the routines that any of those reach.
func jobsRunBy(ctx context.Context, ix *store.Index, task *store.Outline) ([]*store.Outline, error) {
	if task == nil {
		return nil, nil // an ingest has just removed it
	}
	head, jobs := task.Head(), []*store.Outline{task}
	for _, file := range head.Calls {
		id := head.Source + "/" + file
		if err := ix.Fetch(ctx, []string{id}, store.ByID); err != nil {
			return nil, err
		}
		if job := ix.Job(id); job != nil && job.Head().Kind == graph.SharedJob {
			jobs = append(jobs, job)
		}
	}
	called := map[string]bool{}
	for i := 0; i < len(jobs); i++ {
		for _, call := range jobs[i].Invokes() {
			if called[call.Routine] {
				continue
			}
			called[call.Routine] = true
			ids, err := definitionsOf(ctx, ix, call.Routine)
			if err != nil {
				return nil, err
			}
			for _, id := range ids {
				jobs = append(jobs, ix.Job(id))
			}
		}
	}
	return jobs, nil
}

// viewsAmong gives the sources of the views among some tables, and of the views among those.
func viewsAmong(ctx context.Context, ix *store.Index, tables []string) (map[string][]string, error) {
	views := map[string][]string{}
	for len(tables) > 0 {
		nodes, err := ix.Named(ctx, tables, store.ByDeclared)
		nodes = slices.DeleteFunc(nodes, func(n *store.Vertex) bool { return n.Kind != graph.View || views[n.Name] != nil })
		if err == nil {
			err = ix.Complete(ctx, nodes, store.ByWrite)
		}
		if err != nil {
			return nil, err
		}
		tables = nil
		for _, n := range nodes {
			views[n.Name] = []string{}
			for _, source := range n.Peers(graph.Upstream) {
				views[n.Name], tables = append(views[n.Name], source.Name), append(tables, source.Name)
			}
		}
	}
	return views, nil
}

func (w *taskWork) add(outline *store.Outline, views map[string][]string) {
	job := outline.Job()
	flows := flowsOf(job)
	note := func(into map[string]access, table string, a access) {
		if first, known := into[table]; !known || a.loads && !first.loads {
			into[table] = a
		}
	}
	for _, step := range job.Steps {
		at, sources := access{job: outline.ID, file: step.File, line: step.Line}, flows[step.Target]
		for _, edge := range step.Edges {
			if _, needed := slices.BinarySearch(sources, edge.From); needed && views[step.Target] == nil { // a view reads only when it is read
				note(w.reads, edge.From, at)
			}
		}
		at.loads = !slices.Contains(changesInPlace, step.Kind)
		note(w.writes, step.Target, at)
	}
	for _, use := range job.Uses {
		switch at := (access{job: outline.ID, file: use.File, line: use.Line}); use.How {
		case graph.Select:
			note(w.reads, use.Table, at)
		case graph.Write:
			note(w.writes, use.Table, at)
		}
	}
	for _, gap := range outline.Gaps() {
		if gap.Accepted == "" && (gap.HidesStatements() || gap.Code == graph.GapUnknownVariable) {
			w.doubts = append(w.doubts, Doubt{Gap: shown(&gap)})
		}
	}
}

// readThrough adds the tables behind the views that the task reads.
func (w *taskWork) readThrough(views map[string][]string) {
	for waiting := slices.SortedFunc(maps.Keys(w.reads), strings.Compare); len(waiting) > 0; waiting = waiting[1:] {
		at := w.reads[waiting[0]]
		if at.view == "" {
			at.view = waiting[0]
		}
		for _, source := range views[waiting[0]] {
			if _, known := w.reads[source]; !known {
				w.reads[source], waiting = at, append(waiting, source)
			}
		}
	}
}
