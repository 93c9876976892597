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

// errNeedsWhole asks view to start again with a whole index.
var errNeedsWhole = errors.New("the whole graph is needed")

// jobsWorthFetching is where a question has grown so large that reading every job in one scan is likely the quicker.
const jobsWorthFetching = 15_000

// The keys that find the jobs behind a node's arcs, by Direction, and all the jobs that touch a table.
var (
	ArcKeys   = [2]Key{graph.Upstream: ByWrite, graph.Downstream: ByRead}
	TableKeys = []Key{ByWrite, ByDeclared, ByRead, ByDeadEnd, ByOtherUse}
)

// Fetch makes sure that the index has every job with one of the terms under one of the keys.
func (ix *Index) Fetch(ctx context.Context, terms []string, keys ...Key) error {
	if ix.snapshot == nil {
		return ctx.Err()
	}
	if ix.jobs.size() > jobsWorthFetching {
		return errNeedsWhole
	}
	defer ix.settle()
	for _, key := range keys {
		var missing []string
		for _, term := range terms {
			if !ix.fetched[keyedTerm{key, term}] {
				ix.fetched[keyedTerm{key, term}] = true
				missing = append(missing, term)
			}
		}
		if len(missing) > 0 {
			if err := ix.snapshot.Outlines(ctx, key, missing, ix.add); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// Complete fetches the jobs that read, write or declare the tables.
func (ix *Index) Complete(ctx context.Context, nodes []*Vertex, keys ...Key) error {
	var terms []string
	if ix.snapshot != nil {
		for _, n := range nodes {
			terms = append(terms, graph.ShortName(n.Name))
		}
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

// Tables lists every table of a whole index, in no order.
func (ix *Index) Tables() ([]*Vertex, error) {
	if ix.snapshot != nil {
		return nil, errNeedsWhole
	}
	nodes := make([]*Vertex, 0, ix.nodes.size())
	for n := range ix.nodes.all() {
		if n.Exists() {
			nodes = append(nodes, n)
		}
	}
	return nodes, nil
}

// JobsWith gives, by ID, the jobs that are a routine (ByRoutine) or call it (ByInvoked), found by its ShortName alone,
// or with WithGaps and no name, those that have gaps.
func (ix *Index) JobsWith(ctx context.Context, key Key, name string) ([]*Outline, error) {
	term := keyedTerm{key, graph.ShortName(name)}
	if err := ix.Fetch(ctx, []string{term.term}, key); err != nil {
		return nil, err
	}
	return byID(slices.Collect(maps.Keys(ix.listed[term]))), nil
}

// Gaps gives the gaps of unfinished sources, then those of jobs. Callers share the list, and must not change it.
func (ix *Index) Gaps(ctx context.Context) ([]graph.Gap, error) {
	if gaps := ix.gaps.Load(); gaps != nil {
		return *gaps, nil
	}
	jobs, err := ix.JobsWith(ctx, WithGaps, "")
	if err != nil {
		return nil, err
	}
	gaps := slices.Clone(ix.unfinished)
	if ix.snapshot != nil {
		if gaps, err = unfinished(ctx, ix.snapshot); err != nil {
			return nil, err
		}
	}
	for _, job := range jobs {
		gaps = append(gaps, job.Gaps()...)
	}
	ix.gaps.Store(&gaps)
	return gaps, nil
}

func shortNames(names []string) []string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = graph.ShortName(name)
	}
	return short
}
