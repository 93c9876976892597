package ingest

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A batch is one transaction: large enough to be quick, small enough that other writers do not wait long.
const (
	batchJobs  = 1000
	batchEdges = 100_000
)

// inBatches hands put the jobs that produce adds. It stores one batch while the next is being made.
func inBatches(ctx context.Context, put func(context.Context, []*graph.Job) error, produce func(context.Context, func(*graph.Job) error) error) error {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan []*graph.Job, 1)
	group.Go(func() error {
		for batch := range batches {
			if err := put(ctx, batch); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error {
		defer close(batches)
		var batch []*graph.Job
		edges := 0
		send := func() error {
			select {
			case batches <- batch:
				batch, edges = nil, 0
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		err := produce(ctx, func(job *graph.Job) error {
			batch = append(batch, job)
			for i := range job.Steps {
				for _, edge := range job.Steps[i].Edges {
					edges += 1 + len(edge.Columns)
				}
			}
			if len(batch) < batchJobs && edges < batchEdges {
				return nil
			}
			return send()
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		return send()
	})
	return group.Wait()
}

// A writing is what one run has done to the store's jobs.
type writing struct {
	replaced      map[string]bool // the IDs of the jobs that files had before
	written       map[string]bool // those of the jobs that it has traced
	hasUnrecorded bool            // the store holds jobs that cannot be traced again
	changedLoose  bool            // it has written or removed such jobs
	shapes        *shapeWatch
	hosted        map[string]int // the tables whose hosts may have changed, and how many they had
}

func newWriting(db store.Reader) writing {
	return writing{replaced: map[string]bool{}, written: map[string]bool{}, shapes: newShapeWatch(db), hosted: map[string]int{}}
}

// replace notes that a file's jobs go, unless it or another gives them again.
func (t *tree) replace(r *record) {
	for _, name := range r.Jobs {
		if t.store != nil {
			t.replaced[t.Name+"/"+name] = true
		}
	}
}

// write traces the round's jobs, and stores those that differ from what is stored.
func (r *round) write(ctx context.Context) error {
	digests, err := r.storedDigests(ctx)
	if err != nil {
		return err
	}
	stored, failure := r.fallback(ctx)
	r.changedLoose = r.changedLoose || len(r.loose) > 0
	return inBatches(ctx, r.put, func(ctx context.Context, add func(*graph.Job) error) error {
		return r.trace(ctx, stored, func(result *resolve.Result) error {
			if err := failure(); err != nil {
				return err
			}
			job := result.Job // a copy, so that the statements need not wait with the batch
			id := job.ID()
			r.noteAnnotations(result)
			digest, known := digests[id]
			same := known && digest == store.Digest(&job)
			if !r.written[id] {
				r.written[id] = true
				r.summary.count(&job, same, r.isAskedFor(&job))
			}
			if same {
				return nil
			}
			return add(&job)
		})
	})
}

// isAskedFor reports whether a job is part of the input, and not only reached by it.
func (u *update) isAskedFor(job *graph.Job) bool {
	t := u.treeNamed(job.Source)
	return t == nil || job.Runs != nil || t.inScope.covers(job.File) || slices.ContainsFunc(job.Calls, t.inScope.covers)
}

// storedDigests gives the digests of the stored jobs of the dirty files, by ID.
func (r *round) storedDigests(ctx context.Context) (map[string]uint64, error) {
	files := map[string][]string{}
	for _, file := range r.dirty {
		if len(file.Jobs) > 0 {
			files[file.Source] = append(files[file.Source], file.Path)
		}
	}
	digests := map[string]uint64{}
	for source, paths := range files {
		heads, err := headsUnder(ctx, r.store, source, paths)
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			digests[head.ID] = head.Digest
		}
	}
	return digests, nil
}

func (u *update) put(ctx context.Context, jobs []*graph.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	var old []string
	for _, job := range jobs {
		if _, known := u.found[job.Source]; known {
			old = append(old, job.ID())
		}
	}
	if err := u.beforeChange(ctx, jobs, old); err != nil {
		return err
	}
	return u.store.Put(ctx, jobs)
}

// removeVanished removes the jobs that no file gives any more.
func (u *update) removeVanished(ctx context.Context) error {
	if len(u.replaced) == 0 {
		return nil
	}
	for r := range u.records {
		for _, name := range r.Jobs {
			if r.unsaved && r.tree.begun {
				delete(u.replaced, r.Source+"/"+name)
			}
		}
	}
	vanished := slices.Sorted(maps.Keys(u.replaced))
	clear(u.replaced)
	return u.delete(ctx, vanished)
}

func (u *update) delete(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := u.beforeChange(ctx, nil, ids); err != nil {
		return err
	}
	u.summary.Removed += len(ids)
	u.removed = append(u.removed, ids...)
	return u.store.Delete(ctx, ids)
}

// beforeChange comes before jobs are stored, and before the old ones of the given IDs are replaced or removed. It
// notes what they declare, which may concern jobs that the run does not trace.
func (u *update) beforeChange(ctx context.Context, jobs []*graph.Job, old []string) error {
	if len(u.found) == 0 && u.rounds == 1 {
		return nil
	}
	var shaped, hosted []string
	note := func(job *graph.Job) {
		for _, table := range job.Tables {
			if _, known := u.hosted[table.Name]; len(table.Hosts) > 0 && !known {
				hosted = append(hosted, strings.Clone(table.Name))
			}
			if (len(table.Columns) > 0 || table.Location != "") && u.hasUnrecorded {
				shaped = append(shaped, table.Name)
			}
		}
	}
	for _, job := range jobs {
		note(job)
	}
	for job, err := range u.store.JobsByID(ctx, old) {
		if err != nil {
			return err
		}
		note(job)
	}
	if len(hosted) > 0 {
		declared, err := u.store.Declared(ctx, hosted, nil)
		if err != nil {
			return err
		}
		for _, name := range hosted {
			u.hosted[name] = len(declared[name].Hosts)
		}
	}
	return u.shapes.remember(ctx, shaped)
}
