// Package history collapses the runs in an engine's records into jobs. What it gives does not depend on the order of
// the runs, nor on how often each is seen, and only a job's newest SQL is kept.
package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// maxGaps is how many of a file's broken records are listed one by one.
const maxGaps = 1000

// A Task is one execution that an engine recorded.
type Task struct {
	Job  string // the scheduler's name for it, or else its Shape's
	Run  string // tells one run of the job from another; empty for a run that does not count yet
	User string // who ran it, if the record says
	Part uint64 // tells apart the statements of a job whose run is several tasks
	// Shared says that Run is the scheduler's, and so is the same for all tasks of one run.
	Shared     bool
	Start, End time.Time      // zero if unknown
	Origin     resolve.Origin // needed only for a task that failed
	// Content is called only for the tasks that are kept.
	Content func() Content
	// Record, if set, writes the task down for graph.Runs.Tasks.
	Record func() string
}

// Content is what a task did.
type Content struct {
	Units   []resolve.Unit
	Targets []string // needed only where tasks have a Part
}

// A Log gathers the tasks of one file.
type Log struct {
	source, path string
	jobs         map[string]*job
	gaps         []graph.Gap
	broken       int
}

// New starts the log of the file at path. Its jobs belong to the source, which is also their kind.
func New(source, path string) *Log {
	return &Log{source: source, path: path, jobs: map[string]*job{}}
}

// Path gives the log's file.
func (l *Log) Path() string { return l.path }

// Add records a task that succeeded.
func (l *Log) Add(task Task) {
	j := l.job(task.Job)
	if task.Run != "" {
		j.runs.IDs = append(j.runs.IDs, xxhash.Sum64String(task.Run))
	}
	if !task.End.IsZero() && (j.runs.First.IsZero() || task.End.Before(j.runs.First)) {
		j.runs.First = task.End
	}
	if task.End.After(j.runs.Last) {
		j.runs.Last = task.End
	}
	j.noteUser(task.User)
	j.keep(task)
}

// Fail records a task of a named job that failed, and so may have ended a run early.
func (l *Log) Fail(task Task) {
	if j := l.job(task.Job); j.failure == nil || task.End.After(j.failure.End) {
		j.failure = &task
	}
}

func (l *Log) job(name string) *job {
	j := l.jobs[name]
	if j == nil {
		j = &job{}
		l.jobs[strings.Clone(name)] = j
	}
	return j
}

// Broken records a gap for a record that cannot be read. The message must not quote the record.
func (l *Log) Broken(line int, message string) {
	if l.broken++; l.broken <= maxGaps {
		l.gaps = append(l.gaps, graph.Gap{
			File: l.path, Line: line, Severity: graph.Error, Code: graph.GapUnreadable, Message: message,
		})
	}
}

// Jobs gives the jobs by name and then, if records were broken, one named after the file that holds their gaps.
func (l *Log) Jobs() []*resolve.Job {
	var jobs []*resolve.Job
	for _, name := range slices.Sorted(maps.Keys(l.jobs)) {
		if j := l.jobs[name]; len(j.tasks) > 0 {
			slices.Sort(j.runs.IDs)
			j.runs.IDs = slices.Compact(j.runs.IDs)
			j.runs.First, j.runs.Last = j.runs.First.UTC(), j.runs.Last.UTC()
			units, gaps := j.content()
			runs := j.runs
			runs.Count, runs.Tasks = len(runs.IDs), j.record()
			jobs = append(jobs, l.newJob(name, &runs, units, gaps))
			jobs[len(jobs)-1].Owners = j.users
		}
	}
	if unlisted := l.broken - len(l.gaps); unlisted > 0 {
		l.gaps[len(l.gaps)-1].Message += fmt.Sprintf("; %d more records are broken", unlisted)
	}
	if l.broken > 0 {
		jobs = append(jobs, l.newJob(l.path, nil, nil, l.gaps))
	}
	return jobs
}

func (l *Log) newJob(name string, runs *graph.Runs, units []resolve.Unit, gaps []graph.Gap) *resolve.Job {
	for i := range gaps {
		gaps[i].Job = name
	}
	return &resolve.Job{Job: graph.Job{Source: l.source, Name: name, Kind: l.source, Runs: runs, Gaps: gaps}, Units: units}
}
