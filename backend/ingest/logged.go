package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/records"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// completeRuns gives the jobs whose runs are several tasks those that earlier imports stored.
func (u *update) completeRuns(ctx context.Context, jobs []*resolve.Job) error {
	byID := map[string]*resolve.Job{}
	for _, job := range jobs {
		if job.Runs != nil && job.Runs.Tasks != "" {
			byID[job.ID()] = job
		}
	}
	for stored, err := range u.store.JobsByID(ctx, slices.Sorted(maps.Keys(byID))) {
		if err != nil {
			return err
		}
		if job := byID[stored.ID()]; stored.Runs != nil && stored.Runs.Tasks != job.Runs.Tasks {
			records.Complete(job, stored.Runs.Tasks, job.Runs.Tasks)
		}
	}
	return nil
}

// noteUntracedRuns tells history where a job that a scheduler names has run several times in one ingest. Only its last
// run is traced, and the others may have differed.
func (u *update) noteUntracedRuns(ctx context.Context) error {
	spans := map[string]*graph.Runs{}
	for _, job := range u.loose {
		if runs := job.Runs; runs != nil && len(runs.IDs) > 1 && !runs.First.IsZero() && !history.IsNamedByShape(job.Name) {
			span := cmp.Or(spans[job.Source], &graph.Runs{First: runs.First})
			if spans[job.Source] = span; runs.First.Before(span.First) {
				span.First = runs.First
			}
			if runs.Last.After(span.Last) {
				span.Last = runs.Last
			}
		}
	}
	for source, span := range spans {
		if err := store.NoteUntracedRuns(ctx, u.store, source, span.First, span.Last); err != nil {
			return err
		}
	}
	return nil
}
