package ingest

import (
	"context"
	"slices"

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

// write traces jobs, and stores those that differ from what is stored.
func (p *pass) write(ctx context.Context, jobs []*resolve.Job, stored *declarations) error {
	put := func(ctx context.Context, batch []*graph.Job) error {
		var old []string
		for _, job := range batch {
			if _, ok := p.replaced[job.ID()]; ok || p.sources[job.Source].Place == uploadsPlace {
				old = append(old, job.ID())
			}
		}
		if err := p.beforeChange(ctx, batch, old); err != nil {
			return err
		}
		return p.store.Put(ctx, batch)
	}
	return inBatches(ctx, put, func(ctx context.Context, add func(*graph.Job) error) error {
		return p.trace(ctx, jobs, func(result *resolve.Result) error {
			if stored != nil && stored.err() != nil {
				return stored.err()
			}
			job := result.Job // a copy, so that the statements need not wait with the batch
			p.summary.count(&job)
			if head, ok := p.replaced[job.ID()]; ok && head.Digest == store.Digest(&job) {
				p.summary.Unchanged++
				return nil
			}
			p.summary.Written++
			return add(&job)
		})
	})
}

func (p *pass) removeVanished(ctx context.Context) error {
	var vanished []string
	for id := range p.replaced {
		if !p.incoming[id] {
			vanished = append(vanished, id)
		}
	}
	if len(vanished) > 0 {
		slices.Sort(vanished)
		if err := p.beforeChange(ctx, nil, vanished); err != nil {
			return err
		}
		if err := p.store.Delete(ctx, vanished); err != nil {
			return err
		}
		p.summary.Removed += len(vanished)
	}
	for _, inner := range p.absorbed {
		logged, err := p.store.JobHeads(ctx, store.JobFilter{Source: inner.Name})
		switch {
		case err != nil:
		case len(logged) > 0:
			err = p.put(ctx, source{Source: graph.Source{Name: inner.Name, Ingested: inner.Ingested}})
		default:
			err = p.store.DeleteSource(ctx, inner.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// beforeChange comes before jobs are stored, and before the old ones of the given IDs are replaced or removed.
func (p *pass) beforeChange(ctx context.Context, jobs []*graph.Job, old []string) error {
	if !p.wrote {
		p.wrote = true
		if err := p.unsealOthers(ctx); err != nil {
			return err
		}
	}
	if p.watch == nil {
		return nil
	}
	return p.watch.remember(ctx, jobs, old)
}
