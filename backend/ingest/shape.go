package ingest

import (
	"regexp"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A shaper applies Exclude and Fold. A scratch table may be written by one job and
// read by another, so the jobs that use one are held back until all have been traced.
type shaper struct {
	exclude, fold *regexp.Regexp
	held          []*resolve.Result
	writes        map[string][]*scratchWrite
}

type scratchWrite struct {
	graph.Scratch
	job   *graph.Job
	edges []graph.Edge
}

func newShaper(opts *Options) *shaper {
	return &shaper{exclude: opts.Exclude, fold: opts.Fold, writes: map[string][]*scratchWrite{}}
}

// shape reports whether the result is ready; if not, finish gives it.
func (s *shaper) shape(result *resolve.Result) bool {
	job := &result.Job
	if s.exclude != nil {
		leaveOut(job, s.exclude.MatchString)
	}
	if s.fold == nil {
		return true
	}
	if firstStepUsing(job, s.fold.MatchString) == nil {
		leaveOut(job, s.fold.MatchString)
		return true
	}
	for _, step := range job.Steps {
		if s.fold.MatchString(step.Target) {
			s.writes[step.Target] = append(s.writes[step.Target], &scratchWrite{job: job, edges: step.Edges})
		}
	}
	s.held = append(s.held, result)
	return false
}

// finish bridges over the scratch tables that the input writes. One that it only reads stays, as the end of its chain.
func (s *shaper) finish() []*resolve.Result {
	for _, writes := range s.writes {
		for _, write := range writes {
			write.Feeds = graph.FeedsOf(write.edges, s.seenBy(write.job))
		}
	}
	for _, result := range s.held {
		job := &result.Job
		job.Steps = without(job.Steps, func(step graph.Step) bool { return s.isScratch(step.Target) })
		for i, step := range job.Steps {
			job.Steps[i].Edges = graph.Bridge(graph.FeedsOf(step.Edges, s.seenBy(job)), step.Target)
		}
		job.Tables = without(job.Tables, func(table graph.Table) bool { return s.isScratch(table.Name) })
		job.Uses = without(job.Uses, func(use graph.Use) bool { return s.isScratch(use.Table) })
	}
	return s.held
}

func (s *shaper) isScratch(table string) bool { return s.writes[table] != nil }

// seenBy gives what each scratch table holds for a job. Many jobs use the same scratch names, so a job that writes one
// sees only its own writes.
func (s *shaper) seenBy(job *graph.Job) func(table string) *graph.Scratch {
	return func(table string) *graph.Scratch {
		var own, all []*graph.Scratch
		for _, write := range s.writes[table] {
			if all = append(all, &write.Scratch); write.job == job {
				own = append(own, &write.Scratch)
			}
		}
		if own != nil {
			all = own
		}
		if all == nil {
			return nil
		}
		return &graph.Scratch{Also: all}
	}
}

// leaveOut removes tables from a job, with the gaps that concern only them.
func leaveOut(job *graph.Job, drop func(table string) bool) {
	job.Tables = without(job.Tables, func(table graph.Table) bool { return drop(table.Name) })
	job.Steps = without(job.Steps, func(step graph.Step) bool { return drop(step.Target) })
	for i := range job.Steps {
		job.Steps[i].Edges = without(job.Steps[i].Edges, func(edge graph.Edge) bool { return drop(edge.From) })
	}
	job.Uses = without(job.Uses, func(use graph.Use) bool { return drop(use.Table) })
	job.Gaps = without(job.Gaps, func(gap graph.Gap) bool {
		return gap.Severity != graph.Error && len(gap.Tables) > 0 && len(without(gap.Tables, drop)) == 0
	})
}

// without copies, since a result's steps and statements may share their slices.
func without[T any](items []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), drop)
}
