package records

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/records/hivelog"
	"github.com/riverhead-lineage/riverhead/parsers/records/maxcompute"
	"github.com/riverhead-lineage/riverhead/parsers/records/openlineage"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A Sum makes one job of those that several files have a record of, as each file is read, so that a year of daily
// exports needs little more memory than one. The zero value is ready, and it is safe for concurrent use.
type Sum struct {
	events openlineage.Receiver
	mutex  sync.Mutex
	totals map[[2]string]*total
	logs   []hivelog.File
}

// A total is one job's share of a Sum.
type total struct {
	newest  *resolve.Job
	file    string // of the newest
	first   time.Time
	ids     []uint64
	users   []graph.Owner
	endings []ending
}

// An ending is the latest tasks that one file has of a job.
type ending struct {
	file, tasks string
	last        time.Time
}

// Defer takes over a file that may be one part of a log, and reports whether it is one. Take then reads it, in turn
// with the other parts. Both head and open give decoded text.
func (s *Sum) Defer(format *parsers.RecordFormat, path string, head []byte, open func() (io.ReadCloser, error)) bool {
	if format.Name != hivelog.Format.Name {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.logs = append(s.logs, hivelog.File{Path: path, Start: hivelog.StartOf(head), Open: open})
	return true
}

// Read reads a file, with what earlier ones have told of its runs. Its jobs are then to be added.
func (s *Sum) Read(format *parsers.RecordFormat, path string, records io.Reader) ([]*resolve.Job, error) {
	if format.Name == openlineage.Format.Name {
		return s.events.Read(path, records), nil
	}
	return format.Read(path, records)
}

// Add adds the jobs of a file. Of two that are equally new, that of the file whose name sorts last counts.
func (s *Sum) Add(file string, jobs []*resolve.Job) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.totals == nil {
		s.totals = map[[2]string]*total{}
	}
	for _, job := range jobs {
		key := [2]string{job.Source, job.Name}
		t := s.totals[key]
		if t == nil || job.Runs == nil || t.newest.Runs == nil {
			t = &total{newest: job, file: file}
			s.totals[key] = t
		}
		if job.Runs != nil {
			t.add(file, job)
		}
	}
}

func (t *total) add(file string, job *resolve.Job) {
	runs := job.Runs
	t.users = graph.JoinOwners(t.users, job.Owners)
	if cmp.Or(runs.Last.Compare(t.newest.Runs.Last), cmp.Compare(file, t.file)) >= 0 {
		t.newest, t.file = job, file
	}
	if t.first.IsZero() || !runs.First.IsZero() && runs.First.Before(t.first) {
		t.first = runs.First
	}
	if t.ids = append(t.ids, runs.IDs...); runs.Tasks != "" {
		t.endings = slices.DeleteFunc(append(t.endings, ending{file, runs.Tasks, runs.Last}), func(e ending) bool {
			return t.newest.Runs.Last.Sub(e.last) > history.LongestRun
		})
	}
}

// Take gives the jobs in order, and leaves none.
func (s *Sum) Take() (jobs []*resolve.Job) {
	s.mutex.Lock()
	logs := s.logs
	s.logs = nil
	s.mutex.Unlock()
	hivelog.ReadFiles(logs, s.Add)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(s.totals), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		jobs = append(jobs, s.totals[key].job())
	}
	s.totals = nil
	return jobs
}

func (t *total) job() *resolve.Job {
	job := *t.newest
	if job.Runs == nil {
		return &job
	}
	job.Owners = t.users
	slices.Sort(t.ids)
	ids := slices.Compact(t.ids)
	job.Runs = &graph.Runs{First: t.first, Last: job.Runs.Last, Count: len(ids), IDs: ids, Tasks: job.Runs.Tasks}
	if len(t.endings) > 1 {
		slices.SortStableFunc(t.endings, func(a, b ending) int { return cmp.Compare(a.file, b.file) })
		var imports []string
		for _, e := range t.endings {
			imports = append(imports, e.tasks)
		}
		Complete(&job, imports...)
	}
	return &job
}

// Complete gives a job the newest run that its graph.Runs.Tasks from several imports make up, the latest import last.
func Complete(job *resolve.Job, imports ...string) {
	join := maxcompute.Join
	if job.Kind == openlineage.Format.Name {
		if join = openlineage.Join; job.Runs.Tasks == "" {
			return // its newest run has no parent
		}
	}
	if whole := join(imports...); whole != nil {
		others := slices.DeleteFunc(slices.Clone(job.Gaps), func(gap graph.Gap) bool { return gap.Code == graph.GapPartialRun })
		job.Units, job.Gaps = whole.Units, slices.Concat(others, whole.Gaps)
		job.Runs.Last, job.Runs.Tasks = whole.Runs.Last, whole.Runs.Tasks
	}
}
