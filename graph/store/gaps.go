package store

import (
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

type jobGap struct {
	graph.Gap
	jobID string
}

func readGaps(content string) (gaps []jobGap) {
	for c := newCursor(content); c.more(); {
		id := c.text()
		for _, gap := range all(c.section(), cursor.gap) {
			gap.Source, _, _ = strings.Cut(id, "/")
			gaps = append(gaps, jobGap{gap, id})
		}
	}
	return slices.Clone(gaps) // without the room to grow
}

// eachJobGap takes the jobs in no order, and the gaps of each in theirs.
func (ix *Index) eachJobGap(ctx context.Context, visit func(*jobGap)) error {
	if ix.store == nil {
		seen := map[string]bool{}
		return ix.scan(ctx, WithGaps, []string{""}, func(job *Outline) {
			for _, gap := range job.Gaps() {
				if !seen[job.ID] {
					visit(&jobGap{gap, job.ID})
				}
			}
			seen[job.ID] = true
		})
	}
	return ix.eachShelf(ctx, func(l *listings) {
		for i := range l[gapListing].gaps {
			visit(&l[gapListing].gaps[i])
		}
	}, gapListing)
}

// GapsWhere gives the gaps that keep picks: those of unfinished sources, then those of jobs by ID. It tries them in any
// order, and holds no others. Nobody may change them.
func (ix *Index) GapsWhere(ctx context.Context, keep func(*graph.Gap) bool) ([]*graph.Gap, error) {
	unfinished, err := ix.unfinished(ctx)
	if err != nil {
		return nil, err
	}
	var ofJobs []*jobGap
	err = ix.eachJobGap(ctx, func(gap *jobGap) {
		if keep(&gap.Gap) {
			ofJobs = append(ofJobs, gap)
		}
	})
	slices.SortStableFunc(ofJobs, func(a, b *jobGap) int { return strings.Compare(a.jobID, b.jobID) })
	gaps := make([]*graph.Gap, 0, len(unfinished)+len(ofJobs))
	for i := range unfinished {
		if keep(&unfinished[i]) {
			gaps = append(gaps, &unfinished[i])
		}
	}
	for _, gap := range ofJobs {
		gaps = append(gaps, &gap.Gap)
	}
	return gaps, err
}

// EachGap visits the gaps of unfinished sources, then those of jobs. The visit must not change them.
func (ix *Index) EachGap(ctx context.Context, visit func(*graph.Gap)) error {
	gaps, err := ix.GapsWhere(ctx, func(*graph.Gap) bool { return true })
	if err != nil {
		return err
	}
	for _, gap := range gaps {
		visit(gap)
	}
	return nil
}

// Gaps gives what EachGap visits.
func (ix *Index) Gaps(ctx context.Context) ([]graph.Gap, error) {
	gaps := []graph.Gap{}
	err := ix.EachGap(ctx, func(gap *graph.Gap) { gaps = append(gaps, *gap) })
	return gaps, err
}

func (s *store) Gaps(ctx context.Context) ([]graph.Gap, error) {
	return Ask(ctx, s, func(ix *Index) ([]graph.Gap, error) { return ix.Gaps(ctx) })
}
