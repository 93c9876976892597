package store

import (
	"context"
	"slices"
	"strings"
)

// isListed reports whether the listings alone tell which jobs match.
func (f JobFilter) isListed() bool {
	return f.Under == "" && f.Function == "" && len(f.Touches) == 0
}

func (s *store) FirstJobs(ctx context.Context, filter JobFilter, text string, limit int) (first []JobHead, total int, err error) {
	if text = strings.ToLower(strings.TrimSpace(text)); s.cache == nil || !filter.isListed() {
		first, err = s.JobHeads(ctx, filter)
		first = slices.DeleteFunc(first, func(job JobHead) bool { return !strings.Contains(strings.ToLower(job.ID+"\n"+job.Routine), text) })
		return firstOf(first, limit), len(first), err
	}
	ids, total, err := s.firstIDs(ctx, filter, text, limit)
	if err != nil {
		return nil, 0, err
	}
	first, err = Ask(ctx, s, func(ix *Index) ([]JobHead, error) {
		return ix.heads(ctx, func(job *Outline) bool { _, found := slices.BinarySearch(ids, job.ID); return found }, ids, ByID)
	})
	return first, total, err
}

func (s *store) CountJobs(ctx context.Context) (int, error) {
	return Ask(ctx, s, func(ix *Index) (int, error) {
		d, err := ix.directory(ctx)
		if err != nil {
			return 0, err
		}
		return d.jobs(), nil
	})
}

// firstOf gives the whole list for a limit of 0.
func firstOf[T any](list []T, limit int) []T {
	if limit > 0 && limit < len(list) {
		return list[:limit]
	}
	return list
}

// firstIDs reads no job. Its text is in lower case.
func (s *store) firstIDs(ctx context.Context, filter JobFilter, text string, limit int) (ids []string, total int, err error) {
	source := filter.Source
	if source != "" {
		source += "/"
	}
	ids, err = Ask(ctx, s, func(ix *Index) ([]string, error) {
		var ids []string
		var last string // that can still be among the first
		total = 0
		err := ix.EachJobList(ctx, func(jobs *NameList) {
			if limit > 0 && len(ids) > 2*limit {
				slices.Sort(ids)
				ids, last = ids[:limit], ids[limit-1]
			}
			for i := range jobs.Holding(text) {
				id := jobs.Name(i)
				lower, routine := jobs.Lower(i)
				if !strings.HasPrefix(id, source) || filter.Routines && routine == "" || !strings.Contains(lower, text) && !strings.Contains(routine, text) {
					continue
				}
				if total++; last == "" || id < last {
					ids = append(ids, strings.Clone(id))
				}
			}
		})
		slices.Sort(ids)
		return firstOf(ids, limit), err
	})
	return ids, total, err
}
