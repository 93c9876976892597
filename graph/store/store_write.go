package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

func (s *store) Put(ctx context.Context, jobs []*graph.Job) error {
	incoming := make(map[string]*graph.Job, len(jobs))
	for _, job := range jobs {
		if strings.Contains(job.Source, "/") {
			return fmt.Errorf("the source name %q holds a slash", job.Source)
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
	return s.writeJobs(ctx, slices.Sorted(maps.Keys(records)), func(snapshot Snapshot, ids []string) (Update, error) {
		stored, err := outlines(ctx, snapshot, ByID, ids)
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
		return update, nil
	})
}

// writeJobs plans and applies one write, or halves it until the parts fit.
func (s *store) writeJobs(ctx context.Context, ids []string, plan func(Snapshot, []string) (Update, error)) error {
	if len(ids) == 0 {
		return nil
	}
	err := s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) { return plan(snapshot, ids) })
	if half := len(ids) / 2; half > 0 && errors.Is(err, ErrTooLarge) {
		if err = s.writeJobs(ctx, ids[:half], plan); err == nil {
			err = s.writeJobs(ctx, ids[half:], plan)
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
		err := s.writeJobs(ctx, some, func(snapshot Snapshot, ids []string) (Update, error) {
			stored, err := outlines(ctx, snapshot, ByID, ids)
			var update Update
			for _, job := range stored {
				update.Jobs = append(update.Jobs, Change{ID: job.ID, Old: job})
			}
			return update, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *store) PutSource(ctx context.Context, source graph.Source) error {
	return s.backend.Write(ctx, func(Snapshot) (Update, error) { return Update{PutSource: &source}, nil })
}

func (s *store) DeleteSource(ctx context.Context, name string) error {
	if name == "" || strings.Contains(name, "/") { // as a filter, it would match the jobs of other sources
		return fmt.Errorf("source %q: %w", name, ErrNotFound)
	}
	// The digest goes first: were the removal cut short, it would vouch for jobs that are gone.
	err := s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		sources, err := snapshot.Sources(ctx)
		for _, source := range sources {
			if source.Name == name {
				source.Digest = ""
				return Update{PutSource: &source}, nil
			}
		}
		return Update{}, err
	})
	if err != nil {
		return err
	}
	ids, err := s.jobIDs(ctx, JobFilter{Source: name})
	if err != nil {
		return err
	}
	if err := s.Delete(ctx, ids); err != nil {
		return err
	}
	return s.backend.Write(ctx, func(Snapshot) (Update, error) { return Update{DropSource: name}, nil })
}
