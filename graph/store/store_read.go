package store

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// jobsAtOnce bounds the memory of reading, or the transaction of removing, any number of jobs.
const jobsAtOnce = 1000

// outlines gives jobs once each, by ID.
func outlines(ctx context.Context, snapshot Snapshot, ids []string) ([]*Outline, error) {
	var jobs []*Outline
	err := snapshot.Outlines(ctx, ByID, ids, func(job *Outline) { jobs = append(jobs, job) })
	return byID(jobs), err
}

// heads gives, by ID, those that match of the jobs that have one of the terms under one of the keys.
// It may try match on any other job too.
func (ix *Index) heads(ctx context.Context, match func(*Outline) bool, terms []string, keys ...Key) ([]JobHead, error) {
	heads := []JobHead{}
	visit := func(job *Outline) {
		if match(job) {
			heads = append(heads, job.jobHead().clone())
		}
	}
	if ix.whole {
		keys = []Key{AllJobs}
	}
	for _, key := range keys {
		if err := ix.scan(ctx, key, terms, visit); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(heads, func(a, b JobHead) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(heads, func(a, b JobHead) bool { return a.ID == b.ID }), nil
}

func (s *store) JobHeads(ctx context.Context, filter JobFilter) ([]JobHead, error) {
	touched, err := s.withSubfolders(ctx, filter.Touches)
	if err != nil {
		return nil, err
	}
	under := strings.TrimSuffix(filter.Under, "/")
	isUnder := func(file string) bool { return file == under || strings.HasPrefix(file, under+"/") }
	isTouched := func(table string) bool { _, found := slices.BinarySearch(touched, table); return found }
	match := func(job *Outline) bool {
		return (filter.Source == "" || strings.HasPrefix(job.ID, filter.Source+"/")) &&
			(!filter.Routines || job.Head().Routine != "") &&
			(under == "" || slices.ContainsFunc(job.Names(ByFile), isUnder)) &&
			(filter.Function == "" || job.mayCall(filter.Function)) &&
			(len(filter.Touches) == 0 || slices.ContainsFunc(slices.Concat(job.Names(ByWrite), job.Names(ByRead), job.usedTables()), isTouched))
	}
	terms, keys := []string(nil), []Key{AllJobs}
	switch {
	case len(filter.Touches) > 0:
		terms, keys = sets.Sorted(shortNames(touched)), TableKeys
	case filter.Function != "":
		terms, keys = []string{graph.ShortName(filter.Function)}, []Key{ByFunction}
	case under != "":
		terms, keys = []string{under}, []Key{ByFile}
	case filter.Source != "":
		terms, keys = []string{filter.Source}, []Key{BySource}
	}
	return Ask(ctx, s, func(ix *Index) ([]JobHead, error) { return ix.heads(ctx, match, terms, keys...) })
}

// clone lets go of the outline that the head's texts point into.
func (h JobHead) clone() JobHead {
	h.ID, h.Kind, h.File, h.Routine = strings.Clone(h.ID), strings.Clone(h.Kind), strings.Clone(h.File), strings.Clone(h.Routine)
	for i, call := range h.Calls {
		h.Calls[i] = strings.Clone(call)
	}
	return h
}

// withSubfolders adds, for each name that ends in a slash, the stored folders under it. It gives a sorted set.
func (s *store) withSubfolders(ctx context.Context, names []string) ([]string, error) {
	tables := slices.Clone(names)
	isParent := func(name string) bool { return strings.HasSuffix(name, "/") }
	if slices.ContainsFunc(names, isParent) {
		folders, err := s.Folders(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			i, _ := slices.BinarySearch(folders, name)
			for ; isParent(name) && i < len(folders) && strings.HasPrefix(folders[i], name); i++ {
				tables = append(tables, folders[i])
			}
		}
	}
	return sets.Sorted(tables), nil
}

func (s *store) Folders(ctx context.Context) ([]string, error) {
	folders, err := read(ctx, s, func(snapshot Snapshot) ([]string, error) { return snapshot.Folders(ctx) })
	return sets.Sorted(folders), err
}

func (s *store) Locations(ctx context.Context) (map[string][]string, error) {
	locations, err := read(ctx, s, func(snapshot Snapshot) (map[string][]string, error) { return snapshot.Locations(ctx) })
	for folder, tables := range locations {
		locations[folder] = sets.Sorted(tables)
	}
	return locations, err
}

func (s *store) Job(ctx context.Context, id string) (*graph.Job, error) {
	for job, err := range s.JobsByID(ctx, []string{id}) {
		return job, err
	}
	return nil, fmt.Errorf("job %q: %w", id, ErrNotFound)
}

func (s *store) Jobs(ctx context.Context) iter.Seq2[*graph.Job, error] {
	return func(yield func(*graph.Job, error) bool) {
		ids, err := s.jobIDs(ctx, JobFilter{})
		if err != nil {
			yield(nil, err)
			return
		}
		s.JobsByID(ctx, ids)(yield)
	}
}

func (s *store) jobIDs(ctx context.Context, filter JobFilter) ([]string, error) {
	if s.cache != nil && filter.isListed() {
		ids, _, err := s.firstIDs(ctx, filter, "", 0)
		return ids, err
	}
	heads, err := s.JobHeads(ctx, filter)
	ids := make([]string, len(heads))
	for i, head := range heads {
		ids[i] = head.ID
	}
	return ids, err
}

func (s *store) JobsByID(ctx context.Context, ids []string) iter.Seq2[*graph.Job, error] {
	return func(yield func(*graph.Job, error) bool) {
		for some := range slices.Chunk(ids, jobsAtOnce) {
			jobs, err := read(ctx, s, func(snapshot Snapshot) ([]*graph.Job, error) {
				found, err := outlines(ctx, snapshot, some)
				if err != nil {
					return nil, err
				}
				return withDetails(ctx, snapshot, found)
			})
			if err != nil {
				yield(nil, err)
				return
			}
			for _, job := range jobs {
				if !yield(job, nil) {
					return
				}
			}
		}
	}
}

func withDetails(ctx context.Context, snapshot Snapshot, outlines []*Outline) ([]*graph.Job, error) {
	if len(outlines) == 0 {
		return nil, nil
	}
	ids := make([]string, len(outlines))
	for i, o := range outlines {
		ids[i] = o.ID
	}
	details, err := snapshot.Details(ctx, ids)
	jobs := make([]*graph.Job, len(outlines))
	for i := 0; err == nil && i < len(jobs); i++ {
		jobs[i], err = decode(outlines[i], details[ids[i]])
	}
	return jobs, err
}
