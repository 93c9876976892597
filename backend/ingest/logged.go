package ingest

import (
	"context"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/records"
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
