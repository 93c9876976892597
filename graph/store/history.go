package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
)

// History is the earlier outlines of jobs, kept in pages. A job that has not changed since its source's history began
// has none, so a first ingest adds one page in all.
const (
	chroniclePages = historyPages + "sources/"
	timelinePages  = historyPages + "jobs/"     // when each job changed
	outlinePages   = historyPages + "outlines/" // what it was before
	termPages      = historyPages + "terms/"    // the jobs that once had a term under a key
)

// A Chronicle says which part of a source's past is known. It outlasts the source.
type Chronicle struct {
	Source   string
	Start    graph.Moment // since which its jobs that have no timeline are known; zero if it holds only logged jobs
	FirstRun time.Time    // of its logged jobs
	Kept     time.Time    // what lay before it has been removed
	Last     time.Time    // of its changes

	Scopes  []string  // the files and folders that have been ingested
	Widened time.Time // when they last grew
	Holes   []Hole

	Replayed Replayed
	// Unmasked marks jobs from format 1, which may hold secrets that only reading their files again can mask. They are
	// never kept.
	Unmasked bool
}

// A Hole is a time in which only some of a source's jobs are known.
type Hole struct {
	From, Until time.Time
	OfRuns      bool // they ran several times in it, and only their last runs were traced
}

// Replayed is the last commit that a source's history was filled from.
type Replayed struct {
	Commit string
	Time   time.Time
	With   string // stands for all else that shaped the result
}

// Begins gives the first time at which anything of the source is known; zero if there is none.
func (c *Chronicle) Begins() time.Time {
	begins := c.Start.Time
	if begins.IsZero() || !c.FirstRun.IsZero() && c.FirstRun.Before(begins) {
		begins = c.FirstRun
	}
	return later(begins, c.Kept)
}

// origin gives the moment since which a job that has no timeline is known.
func (c *Chronicle) origin(job *Outline) graph.Moment {
	runs := job.Head().Runs
	switch {
	case runs == nil || runs.First.IsZero():
		return c.Start
	case runs.First.Before(c.Kept):
		return graph.Moment{Time: c.Kept, By: graph.ByRun, First: true}
	}
	return graph.Moment{Time: runs.First, By: graph.ByRun}
}

func (c *Chronicle) page() (Page, error) {
	return newPage(pagesOf(chroniclePages, c.Source), []Chronicle{*c})
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// chronicleFrom stands in for that of a source from before history was kept: it has been as it is since its last ingest.
func chronicleFrom(s graph.Source) *Chronicle {
	c := &Chronicle{Source: s.Name, Start: graph.Moment{Time: s.Ingested, By: graph.ByIngest, First: true}, Last: s.Ingested}
	if c.Unmasked = s.Place != "" && s.ReadWith == ""; s.Whole {
		c.Scopes = []string{"."}
	}
	return c
}

// chronicles are by source.
type chronicles map[string]*Chronicle

// of never gives nil.
func (all chronicles) of(jobID string) *Chronicle {
	source, _, _ := strings.Cut(jobID, "/")
	if c := all[source]; c != nil {
		return c
	}
	return &Chronicle{Source: strings.Clone(source)}
}

func chroniclesIn(ctx context.Context, snapshot Snapshot) (chronicles, error) {
	sources, err := sourcesIn(ctx, snapshot)
	stored, failure := itemsUnder[Chronicle](ctx, snapshot, chroniclePages)
	all := chronicles{}
	for _, s := range sources {
		all[s.Name] = chronicleFrom(s)
	}
	for i := range stored {
		all[stored[i].Source] = &stored[i]
	}
	return all, cmp.Or(err, failure)
}

func chronicleIn(ctx context.Context, snapshot Snapshot, source string) (*Chronicle, error) {
	if stored, err := itemsIn[Chronicle](ctx, snapshot, pagesOf(chroniclePages, source)); err != nil {
		return nil, err
	} else if len(stored) > 0 {
		return &stored[0], nil
	}
	sources, err := itemsIn[graph.Source](ctx, snapshot, pagesOf(sourcePages, source))
	return chronicleFrom(append(sources, graph.Source{Name: source})[0]), err
}

// Chronicles gives those of all sources, present or removed, by name.
func Chronicles(ctx context.Context, r Reader) (list []Chronicle, err error) {
	all, err := read(ctx, r.base(), func(snapshot Snapshot) (chronicles, error) { return chroniclesIn(ctx, snapshot) })
	for _, name := range slices.Sorted(maps.Keys(all)) {
		list = append(list, *all[name])
	}
	return list, err
}

func (s *store) base() *store { return s }

// A Span is the dates that history knows.
type Span struct {
	First time.Time `json:"first"` // before it, no question can be answered
	Last  time.Time `json:"last"`  // of the latest change
}

func (all chronicles) span() (span Span) {
	for _, c := range all {
		if begins := c.Begins(); !begins.IsZero() && (span.First.IsZero() || begins.Before(span.First)) {
			span.First = begins
		}
		span.Last = later(span.Last, later(c.Last, c.Begins()))
	}
	return span
}

// Known gives the dates that history knows, or nil for a store that has never held anything.
func Known(ctx context.Context, r Reader) (*Span, error) {
	all, err := read(ctx, r.base(), func(snapshot Snapshot) (chronicles, error) { return chroniclesIn(ctx, snapshot) })
	if span := all.span(); !span.First.IsZero() {
		return &span, err
	}
	return nil, err
}
