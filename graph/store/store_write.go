package store

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

func (s *store) Put(ctx context.Context, jobs []*graph.Job) error {
	incoming := make(map[string]*graph.Job, len(jobs))
	for _, job := range jobs {
		if err := checkSourceName(job.Source); err != nil {
			return err
		}
		id := job.ID()
		if earlier := incoming[id]; earlier != nil {
			job = graph.MergeRuns(earlier, job)
		}
		incoming[id] = job
	}
	// Encoding comes first, so that other writers do not wait for it.
	records := make(map[string]*Record, len(incoming))
	for id, job := range incoming {
		records[id] = encode(job)
	}
	return writeInParts(ctx, s.backend, slices.Sorted(maps.Keys(records)), func(snapshot Snapshot, ids []string) (Update, error) {
		stored, err := outlines(ctx, snapshot, ids)
		if err != nil {
			return Update{}, err
		}
		merged, err := mergeLogged(ctx, snapshot, stored, records)
		if err != nil {
			return Update{}, err
		}
		var update Update
		for _, id := range ids {
			change := Change{ID: id, New: merged[id]}
			if len(stored) > 0 && stored[0].ID == id {
				change.Old, stored = stored[0], stored[1:]
			}
			if change.Old == nil || change.Old.Digest != change.New.Outline.Digest {
				update.Jobs = append(update.Jobs, change)
			}
		}
		return remember(ctx, snapshot, update, records)
	})
}

// writeInParts plans and applies one write, or halves it until the parts fit.
func writeInParts[T any](ctx context.Context, backend Backend, items []T, plan func(Snapshot, []T) (Update, error)) error {
	return inParts(items, func(items []T) error {
		return backend.Write(ctx, func(snapshot Snapshot) (Update, error) { return plan(snapshot, items) })
	})
}

func inParts[T any](items []T, write func([]T) error) error {
	if len(items) == 0 {
		return nil
	}
	err := write(items)
	if half := len(items) / 2; half > 0 && errors.Is(err, ErrTooLarge) {
		if err = inParts(items[:half], write); err == nil {
			err = inParts(items[half:], write)
		}
	}
	return err
}

// mergeLogged gives the records with the stored runs added to those of logged jobs.
func mergeLogged(ctx context.Context, snapshot Snapshot, stored []*Outline, records map[string]*Record) (map[string]*Record, error) {
	logged := slices.DeleteFunc(slices.Clone(stored), func(o *Outline) bool { return records[o.ID].Job.Runs == nil })
	jobs, err := withDetails(ctx, snapshot, logged)
	if err != nil {
		return nil, err
	}
	merged := maps.Clone(records)
	for _, job := range jobs {
		merged[job.ID()] = encode(graph.MergeRuns(job, records[job.ID()].Job))
	}
	return merged, nil
}

func (s *store) Delete(ctx context.Context, ids []string) error {
	for some := range slices.Chunk(ids, jobsAtOnce) {
		err := writeInParts(ctx, s.backend, some, func(snapshot Snapshot, ids []string) (Update, error) {
			stored, err := outlines(ctx, snapshot, ids)
			if err != nil {
				return Update{}, err
			}
			var update Update
			for _, job := range stored {
				update.Jobs = append(update.Jobs, Change{ID: job.ID, Old: job})
			}
			return remember(ctx, snapshot, update, nil)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
