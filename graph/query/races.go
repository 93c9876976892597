package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A RaceQuery narrows a search for races.
type RaceQuery struct {
	Table   string                  // only this table; empty for all
	Exclude func(table string) bool // may be nil
}

// A RaceReport says whether schedulers' workflows wait where their tables require it.
type RaceReport struct {
	Workflows int           `json:"workflows"`
	Tasks     int           `json:"tasks"`
	Races     []Race        `json:"races"`
	Missing   []MissingTask `json:"missing"`
	Doubts    []Doubt       `json:"doubts"` // gaps that could hide what a task reads or writes
}

// A Race is a task that reads a table, and does not wait for the tasks of its workflow that write it.
type Race struct {
	Workflow string       `json:"workflow"`
	Table    string       `json:"table"`
	View     string       `json:"view,omitempty"` // through which it is read
	Reader   TaskAccess   `json:"reader"`
	Writers  []TaskAccess `json:"writers"`
	Reversed bool         `json:"reversed,omitempty"` // they wait for the reader, which so always gets the data of the last run
}

// A TaskAccess is the first statement with which a task reads or writes a table.
type TaskAccess struct {
	Job  string `json:"job"` // its ID
	Task string `json:"task"`
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
}

// A MissingTask is one that a task waits for, and that no file defines. It may stand between a reader and its writer.
type MissingTask struct {
	Job  string `json:"job"` // the ID of the one that waits
	Task string `json:"task"`
}

// Races compares the order of each workflow's tasks with the tables that they read and write.
func Races(ctx context.Context, r store.Reader, q RaceQuery) (*RaceReport, error) {
	workflows, err := readWorkflows(ctx, r)
	if err == nil && q.Table != "" {
		q.Table, err = store.Ask(ctx, r, func(ix *store.Index) (string, error) {
			n, err := ix.LookUp(ctx, q.Table)
			if err != nil {
				return "", err
			}
			return n.Name, nil
		})
	}
	if err != nil {
		return nil, err
	}
	report := &RaceReport{Workflows: len(workflows), Races: []Race{}, Missing: []MissingTask{}, Doubts: []Doubt{}}
	for _, w := range workflows {
		report.Tasks, report.Missing = report.Tasks+len(w.tasks), append(report.Missing, w.missing...)
		if len(w.tasks) == 1 {
			continue
		}
		work, err := store.Ask(ctx, r, func(ix *store.Index) ([]taskWork, error) { return workOf(ctx, ix, w) })
		if err != nil {
			return nil, err
		}
		for _, done := range work {
			report.Doubts = append(report.Doubts, done.doubts...)
		}
		report.Races = append(report.Races, w.races(work, q.wants)...)
	}
	report.Doubts = withoutRepeats(report.Doubts)
	return report, nil
}

func (q RaceQuery) wants(table string) bool {
	return (q.Table == "" || q.Table == table) && (q.Exclude == nil || !q.Exclude(table))
}

func (w *workflow) races(work []taskWork, wanted func(table string) bool) (races []Race) {
	writers := map[string][]int{}
	for i := range work {
		for table := range work[i].writes {
			writers[table] = append(writers[table], i)
		}
	}
	waiting, feeding := newReach(len(work), func(i int) []int { return w.tasks[i].after }), newReach(len(work), func(i int) (sources []int) {
		for table := range work[i].reads {
			sources = append(sources, writers[table]...)
		}
		return sources
	})
	choices := w.choices()
	for reader := range work {
		for table, read := range work[reader].reads {
			if !wanted(table) {
				continue
			}
			var unordered, later []TaskAccess
			filled := false
			for _, writer := range writers[table] {
				switch write := work[writer].writes[table]; {
				case writer == reader || write.job == read.job || waiting.leads(reader, writer):
					filled = true
				case !waiting.leads(writer, reader):
					if !slices.ContainsFunc(choices, func(arms []int) bool { return setsApart(arms, reader, writer, waiting) }) {
						unordered = append(unordered, w.place(writer, write))
					}
				case write.loads && !feeding.leads(writer, reader): // else it clears up, or needs what the reader makes
					later = append(later, w.place(writer, write))
				}
			}
			race := Race{Workflow: w.name, Table: table, View: read.view, Reader: w.place(reader, read), Writers: unordered}
			if unordered == nil && !filled {
				race.Writers, race.Reversed = later, true
			}
			if race.Writers != nil {
				races = append(races, race)
			}
		}
	}
	slices.SortFunc(races, func(a, b Race) int {
		return cmp.Or(strings.Compare(a.Reader.Job, b.Reader.Job), strings.Compare(a.Table, b.Table))
	})
	return races
}

// choices gives, for each task that lets only one of its followers go on, those followers.
func (w *workflow) choices() [][]int {
	arms := map[int][]int{}
	for i, t := range w.tasks {
		for _, earlier := range t.after {
			if w.tasks[earlier].chooses {
				arms[earlier] = append(arms[earlier], i)
			}
		}
	}
	return slices.Collect(maps.Values(arms))
}

// setsApart reports whether two tasks follow only different arms of one choice, and so never run together.
func setsApart(arms []int, a, b int, waiting *reach) bool {
	hasA, hasB := false, false
	for _, arm := range arms {
		toA, toB := a == arm || waiting.leads(a, arm), b == arm || waiting.leads(b, arm)
		if toA && toB {
			return false
		}
		hasA, hasB = hasA || toA, hasB || toB
	}
	return hasA && hasB
}

func (w *workflow) place(task int, a access) TaskAccess {
	return TaskAccess{Job: w.tasks[task].job, Task: w.tasks[task].name, File: a.file, Line: a.line}
}

// A reach answers whether one task leads to another, searching no further from it than it must.
type reach struct {
	next     func(int) []int
	searches []*taskSearch
	kept     int
}

type taskSearch struct {
	met     map[int]bool
	waiting []int
}

// mostTasksKept bounds the searches that are remembered, which could else grow with the square of a workflow.
const mostTasksKept = 1 << 20

func newReach(tasks int, next func(int) []int) *reach {
	return &reach{next: next, searches: make([]*taskSearch, tasks)}
}

func (r *reach) leads(from, to int) bool {
	if r.kept > mostTasksKept {
		clear(r.searches)
		r.kept = 0
	}
	if r.searches[from] == nil {
		r.searches[from] = &taskSearch{met: map[int]bool{}, waiting: []int{from}}
	}
	s := r.searches[from]
	for ; !s.met[to] && len(s.waiting) > 0; s.waiting = s.waiting[1:] {
		for _, other := range r.next(s.waiting[0]) {
			if !s.met[other] {
				s.met[other], s.waiting, r.kept = true, append(s.waiting, other), r.kept+1
			}
		}
	}
	return s.met[to]
}
