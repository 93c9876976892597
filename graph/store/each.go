package store

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// EachJob visits every job once, in no order, and adds none to the index. A text that is kept from an outline keeps all
// of it in memory, unless it is cloned. The visit must not call the index.
func (ix *Index) EachJob(ctx context.Context, visit func(*Outline)) error {
	if ix.snapshot != nil {
		return ix.snapshot.Outlines(ctx, AllJobs, nil, visit)
	}
	for job := range ix.jobs.all() {
		visit(job)
	}
	return ctx.Err()
}

// TableNames gives, sorted, the names of the tables that keep picks, or with nil, of all.
func (ix *Index) TableNames(ctx context.Context, keep func(name string) bool) ([]string, error) {
	tables, err := ix.Tables()
	var names []string
	for _, n := range tables {
		if keep == nil || keep(n.Name) {
			names = append(names, n.Name)
		}
	}
	slices.Sort(names)
	return names, err
}

// InParts visits those of the tables that exist, a few at a time and complete under the keys. Each part may come with
// an index of its own, which is dropped after the visit, so a question of any size needs the memory of one part.
func (ix *Index) InParts(ctx context.Context, names []string, keys []Key, visit func(part *Index, tables []*Vertex) error) error {
	for some := range slices.Chunk(names, jobsAtOnce) {
		part := ix
		if ix.snapshot != nil {
			part = newIndex(ix.snapshot)
		}
		tables, err := part.Named(ctx, some, keys...)
		if err == nil {
			err = visit(part, tables)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// EachGap visits the gaps of unfinished sources, then those of jobs. The visit must not change them.
func (ix *Index) EachGap(ctx context.Context, visit func(*graph.Gap)) error {
	gaps, err := ix.Gaps(ctx)
	for i := range gaps {
		visit(&gaps[i])
	}
	return err
}
