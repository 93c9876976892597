package store

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// EachJob visits every job once, in no order, and adds none to the index. A text that is kept from an outline keeps all
// of it in memory, unless it is cloned. The visit must not call the index.
func (ix *Index) EachJob(ctx context.Context, visit func(*Outline)) error {
	return ix.scan(ctx, AllJobs, nil, visit)
}

// scan is Snapshot.Outlines, but from memory if every job is there.
func (ix *Index) scan(ctx context.Context, key Key, terms []string, visit func(*Outline)) error {
	if ix.whole {
		for job := range ix.jobs.all() {
			visit(job)
		}
		return ctx.Err()
	}
	snapshot, err := ix.source()
	if err != nil {
		return err
	}
	return snapshot.Outlines(ctx, key, terms, visit)
}

// TableNames gives, sorted, the names of the tables that keep picks, or with nil, of all.
func (ix *Index) TableNames(ctx context.Context, keep func(name string) bool) ([]string, error) {
	found := map[string]struct{}{}
	err := ix.EachTableList(ctx, func(tables *NameList) {
		for i := range tables.Holding("") {
			name := tables.Name(i)
			if _, known := found[name]; !known && (keep == nil || keep(name)) {
				found[strings.Clone(name)] = struct{}{}
			}
		}
	})
	return slices.Sorted(maps.Keys(found)), err
}

// InParts visits those of the tables that exist, a few at a time and complete under the keys. Each part may come with
// an index of its own, which is dropped after the visit, so a question of any size needs the memory of one part.
func (ix *Index) InParts(ctx context.Context, names []string, keys []Key, visit func(part *Index, tables []*Vertex) error) error {
	if err := ix.preferWhole(ctx, len(names)); err != nil {
		return err
	}
	for some := range slices.Chunk(names, jobsAtOnce) {
		part := ix
		if ix.snapshot != nil {
			part = &Index{joined: newJoined(), snapshot: ix.snapshot, store: ix.store, facts: ix.facts}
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
