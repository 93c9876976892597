package ingest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A shaper bridges over staging files, and applies Exclude and Fold. A scratch table may be written by one job and
// read by another, so the jobs that use one are held back until all have been traced.
type shaper struct {
	exclude, fold *regexp.Regexp
	held          []*resolve.Result
	writes        map[string][]scratchWrite
}

type scratchWrite struct {
	job   *graph.Job
	edges []graph.Edge
}

func newShaper(opts *Options) *shaper {
	return &shaper{exclude: opts.Exclude, fold: opts.Fold, writes: map[string][]scratchWrite{}}
}

// shape reports whether the result is ready; if not, finish gives it.
func (s *shaper) shape(result *resolve.Result) bool {
	job := &result.Job
	transfer.BridgeStaging(job)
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
			s.writes[step.Target] = append(s.writes[step.Target], scratchWrite{job, step.Edges})
		}
	}
	s.held = append(s.held, result)
	return false
}

// finish bridges over the scratch tables that the input writes. One that it only reads stays, as the end of its chain.
func (s *shaper) finish() []*resolve.Result {
	for _, result := range s.held {
		job := &result.Job
		job.Steps = without(job.Steps, func(step graph.Step) bool { return s.isScratch(step.Target) })
		for i := range job.Steps {
			job.Steps[i].Edges = s.bridge(job, job.Steps[i].Edges)
		}
		job.Tables = without(job.Tables, func(table graph.Table) bool { return s.isScratch(table.Name) })
	}
	return s.held
}

func (s *shaper) isScratch(table string) bool { return s.writes[table] != nil }

// bridge replaces a step's edges from scratch tables with edges from what fed them.
func (s *shaper) bridge(job *graph.Job, edges []graph.Edge) []graph.Edge {
	var bridged []graph.Edge
	add := func(edge graph.Edge) {
		i := slices.IndexFunc(bridged, func(e graph.Edge) bool { return e.From == edge.From })
		if i < 0 {
			i, bridged = len(bridged), append(bridged, graph.Edge{From: edge.From, To: edge.To})
		}
		for _, column := range edge.Columns {
			if !slices.Contains(bridged[i].Columns, column) {
				bridged[i].Columns = append(bridged[i].Columns, column)
			}
		}
	}
	for _, edge := range edges {
		if !s.isScratch(edge.From) {
			add(edge)
			continue
		}
		for _, source := range s.sources(job, edge.From) {
			add(graph.Edge{From: source.From, To: edge.To, Columns: graph.Chain(source.Columns, edge.Columns)})
		}
	}
	slices.SortFunc(bridged, func(a, b graph.Edge) int { return strings.Compare(a.From, b.From) })
	return bridged
}

// sources gives the edges from lasting tables into a scratch table, as a job finds it. Many jobs use the same scratch
// names, so a job that writes one sees only its own writes.
func (s *shaper) sources(job *graph.Job, table string) []graph.Edge {
	whole := []graph.ColumnEdge{{From: graph.AllColumns, To: graph.AllColumns, Kind: graph.Identity}}
	edges := []graph.Edge{{From: table, To: "", Columns: whole}}
	type use struct {
		job   *graph.Job
		table string
	}
	seen := map[use]bool{}
	for queue := []use{{job, table}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		writesIt := slices.ContainsFunc(s.writes[at.table], func(w scratchWrite) bool { return w.job == at.job })
		for _, write := range s.writes[at.table] {
			if writesIt && write.job != at.job {
				continue
			}
			edges = append(edges, write.edges...)
			for _, edge := range write.edges {
				queue = append(queue, use{write.job, edge.From})
			}
		}
	}
	return graph.Fold(edges, s.isScratch)
}

// leaveOut removes tables from a job, with the gaps that concern only them.
func leaveOut(job *graph.Job, drop func(table string) bool) {
	job.Tables = without(job.Tables, func(table graph.Table) bool { return drop(table.Name) })
	job.Steps = without(job.Steps, func(step graph.Step) bool { return drop(step.Target) })
	for i := range job.Steps {
		job.Steps[i].Edges = without(job.Steps[i].Edges, func(edge graph.Edge) bool { return drop(edge.From) })
	}
	job.DeadEnds = without(job.DeadEnds, func(end graph.DeadEnd) bool { return drop(end.Table) })
	job.Gaps = without(job.Gaps, func(gap graph.Gap) bool {
		return gap.Severity != graph.Error && len(gap.Tables) > 0 && len(without(gap.Tables, drop)) == 0
	})
}

// without copies, since a result's steps and statements may share their slices.
func without[T any](items []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), drop)
}
