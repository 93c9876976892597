package store

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

type keyedTerm struct {
	key  Key
	term string
}

// A keySet has a bit for each Key.
type keySet uint32

// The errors that make view ask a question again.
var (
	errNotCached  = errors.New("the cache lacks something")
	errNeedsWhole = errors.New("the whole graph is worth loading")
)

// source gives the snapshot to read from, which the cache does not have.
func (ix *Index) source() (Snapshot, error) {
	if ix.snapshot == nil {
		ix.missed = true
		return nil, errNotCached
	}
	return ix.snapshot, nil
}

// The keys that find the jobs behind a node's arcs, by Direction, and all the jobs that touch a table.
var (
	ArcKeys   = [2]Key{graph.Upstream: ByWrite, graph.Downstream: ByRead}
	TableKeys = []Key{ByWrite, ByDeclared, ByRead, ByDeadEnd, ByOtherUse}
)

// Fetch makes sure that the index has every job with one of the terms under one of the keys. Here, the terms of
// WithGaps are the short names of the tables that gaps name.
func (ix *Index) Fetch(ctx context.Context, terms []string, keys ...Key) error {
	if ix.whole {
		return ctx.Err()
	}
	var wanted keySet
	for _, key := range keys {
		wanted |= 1 << key
	}
	if !slices.ContainsFunc(terms, func(term string) bool { return ix.fetched[term]&wanted != wanted }) {
		return ctx.Err()
	}
	if _, err := ix.source(); err != nil {
		return err
	}
	if err := ix.preferWhole(ctx, ix.jobs.size()); err != nil {
		return err
	}
	defer ix.settle()
	for _, key := range keys {
		missing := sets.Sorted(slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return ix.fetched[term]&(1<<key) != 0 }))
		if len(missing) == 0 {
			continue
		}
		if err := ix.fetch(ctx, key, missing); err != nil {
			return err
		}
		for _, term := range missing {
			ix.fetched[term] |= 1 << key
		}
	}
	return ctx.Err()
}

// fetch takes sorted terms.
func (ix *Index) fetch(ctx context.Context, key Key, terms []string) error {
	if key != WithGaps {
		return ix.snapshot.Outlines(ctx, key, terms, ix.add)
	}
	isTerm := func(table string) bool { _, found := slices.BinarySearch(terms, graph.ShortName(table)); return found }
	var ids []string
	err := ix.eachJobGap(ctx, func(gap *jobGap) {
		if slices.ContainsFunc(gap.Tables, isTerm) {
			ids = append(ids, gap.jobID)
		}
	})
	if ids = slices.DeleteFunc(sets.Sorted(ids), func(id string) bool { return ix.Job(id) != nil }); err != nil || len(ids) == 0 {
		return err
	}
	return ix.snapshot.Outlines(ctx, ByID, ids, ix.add)
}

// preferWhole gives errNeedsWhole where a command needs so many jobs that one scan of all is likely the quicker, and
// they fit. A server has loaded them already.
func (ix *Index) preferWhole(ctx context.Context, needed int) error {
	const many = 15_000
	if ix.store == nil || ix.store.sharing.Load() || needed < many {
		return nil
	}
	d, err := ix.directory(ctx)
	if err == nil && needed > d.jobs()/8 && ix.store.fits(d) {
		return errNeedsWhole
	}
	return err
}

// Complete fetches the jobs that read, write or declare the tables.
func (ix *Index) Complete(ctx context.Context, nodes []*Vertex, keys ...Key) error {
	if ix.whole {
		return ctx.Err()
	}
	terms := make([]string, len(nodes))
	for i, n := range nodes {
		terms[i] = graph.ShortName(n.Name)
	}
	return ix.Fetch(ctx, terms, keys...)
}

// Named gives those of the tables that exist, by name, complete under the keys.
func (ix *Index) Named(ctx context.Context, names []string, keys ...Key) ([]*Vertex, error) {
	if err := ix.Fetch(ctx, shortNames(names), keys...); err != nil {
		return nil, err
	}
	var nodes []*Vertex
	for _, name := range sets.Sorted(slices.Clone(names)) {
		if n := ix.nodes.get(name); n.Exists() {
			nodes = append(nodes, n)
		}
	}
	return nodes, nil
}

// JobsWith gives, by ID, the jobs that are a routine (ByRoutine) or call it (ByInvoked), found by its ShortName alone.
func (ix *Index) JobsWith(ctx context.Context, key Key, name string) ([]*Outline, error) {
	term := keyedTerm{key, graph.ShortName(name)}
	if err := ix.Fetch(ctx, []string{term.term}, key); err != nil {
		return nil, err
	}
	return byID(slices.Collect(maps.Keys(ix.listed[term]))), nil
}

func shortNames(names []string) []string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = graph.ShortName(name)
	}
	return short
}
