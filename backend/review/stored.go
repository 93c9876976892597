package review

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// stored is a store that may hold an earlier copy of the jobs being compared, which must not count as other jobs.
type stored struct {
	store       store.Reader
	own         map[string]bool // by ID
	ownSources  map[string]bool
	annotations []graph.Annotation // of the other sources
}

// openStored finds the jobs that were ingested from the places. It gives nil without a store.
func openStored(ctx context.Context, places []string, opts Options) (*stored, error) {
	if opts.Store == nil {
		return nil, nil
	}
	s := &stored{store: opts.Store, own: map[string]bool{}, ownSources: map[string]bool{}}
	for _, place := range places {
		source, name, err := ingest.Locate(ctx, opts.Store, place, opts.Options)
		switch {
		case opts.Source != "" && errors.Is(err, ingest.ErrSourceTaken): // another checkout of it
			source, name = opts.Source, "."
		case errors.Is(err, ingest.ErrSourceTaken):
			continue
		case err != nil:
			return nil, err
		}
		if name == "." {
			name = ""
		}
		s.ownSources[source] = name == ""
		heads, err := opts.Store.JobHeads(ctx, store.JobFilter{Source: source, Under: name})
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			s.own[head.ID] = true
		}
	}
	return s, s.readAnnotations(ctx)
}

func (s *stored) readAnnotations(ctx context.Context) error {
	all, err := s.store.Annotations(ctx)
	s.annotations = slices.DeleteFunc(slices.Clone(all), func(a graph.Annotation) bool { return s.ownSources[a.Source] || s.own[a.Source+"/"+a.Job] })
	return err
}

// others gives the rest of the store. A source most of whose jobs are among those compared is a copy of the same
// repository under another name, and is left out. So is a logged job that does only what one of them does.
func (s *stored) others(ctx context.Context, compared []diff.Job) ([]*graph.Job, error) {
	ours := map[string]bool{}
	for _, job := range compared {
		ours[likeness(job.Job)] = true
		for _, step := range job.Steps {
			ours[flowOf(step)] = true
		}
	}
	isOurRun := func(job *graph.Job) bool {
		return job.Runs != nil && len(job.Steps) > 0 && !slices.ContainsFunc(job.Steps, func(step graph.Step) bool { return !ours[flowOf(step)] })
	}
	var jobs []*graph.Job
	lead := map[string]int{} // by source: how many more of its jobs are ours than are not
	for job, err := range s.store.Jobs(ctx) {
		if err != nil {
			return nil, err
		}
		if s.own[job.ID()] || isOurRun(job) {
			continue
		}
		if jobs = append(jobs, job); job.Runs == nil && ours[likeness(job)] {
			lead[job.Source]++
		} else {
			lead[job.Source]--
		}
	}
	unknown, err := s.unknownParts(ctx)
	return slices.DeleteFunc(append(jobs, unknown...), func(job *graph.Job) bool { return lead[job.Source] > 0 }), err
}

// unknownParts gives a job with a gap for each file of another source that was not read, and each unfinished ingest.
func (s *stored) unknownParts(ctx context.Context) (jobs []*graph.Job, err error) {
	add := func(gap graph.Gap) {
		if !s.ownSources[gap.Source] {
			jobs = append(jobs, &graph.Job{Source: gap.Source, Name: gap.File, Gaps: []graph.Gap{gap}})
		}
	}
	sources, err := s.store.Sources(ctx)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		if gap, unfinished := source.Incomplete(); unfinished {
			add(gap)
		}
	}
	unread, err := s.store.Unread(ctx)
	for _, file := range unread {
		add(file.Doubt())
	}
	return jobs, err
}

// likeness is the same for a job in two copies of a repository: its file's name, and what it declares and writes.
func likeness(job *graph.Job) string {
	var tables []string
	for _, table := range job.Tables {
		tables = append(tables, table.Name)
	}
	for _, step := range job.Steps {
		tables = append(tables, step.Target)
	}
	slices.Sort(tables)
	return fmt.Sprint(path.Base(job.Name), slices.Compact(tables))
}

// flowOf is the same for a statement in a file and for its run in a log.
func flowOf(step graph.Step) string {
	var sources []string
	for _, edge := range step.Edges {
		sources = append(sources, edge.From)
	}
	slices.Sort(sources)
	return fmt.Sprint(sources, step.Target)
}
