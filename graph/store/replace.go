package store

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// An Entry is a job, or else a page.
type Entry struct {
	Job  *graph.Job
	Page Page
}

// A Rewriter is a Backend whose transactions may be of any size.
type Rewriter interface {
	// Rewrite empties the store and applies the updates, all or nothing. Their snapshot follows them.
	Rewrite(ctx context.Context, updates func(Snapshot) iter.Seq2[Update, error]) error
}

func (s *store) Pages(ctx context.Context) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		const pagesAtOnce = 32
		names, err := read(ctx, s, func(snapshot Snapshot) ([]string, error) { return pageNames(ctx, snapshot, pagesBesideSources...) })
		for some := range slices.Chunk(names, pagesAtOnce) {
			var pages []Page
			if pages, err = read(ctx, s, func(snapshot Snapshot) ([]Page, error) { return sortedPages(ctx, snapshot, some) }); err != nil {
				break
			}
			for _, page := range pages {
				if !yield(page, page.Check()) {
					return
				}
			}
		}
		if err != nil {
			yield(Page{}, err)
		}
	}
}

func (s *store) Replace(ctx context.Context, content iter.Seq2[Entry, error]) error {
	if s.rewriter == nil {
		return replaceBySwaps(ctx, s.backend, updatesOf(content))
	}
	return s.rewriter.Rewrite(ctx, func(snapshot Snapshot) iter.Seq2[Update, error] {
		return func(yield func(Update, error) bool) {
			for update, err := range updatesOf(content) {
				if err == nil {
					update, err = Shelve(ctx, snapshot, update)
				}
				if !yield(update, err) {
					return
				}
			}
		}
	})
}

// updatesOf checks entries, and gathers them into updates of a bounded size.
func updatesOf(content iter.Seq2[Entry, error]) iter.Seq2[Update, error] {
	const bytesAtOnce = 4 << 20
	return func(yield func(Update, error) bool) {
		var update Update
		size := 0
		for entry, err := range content {
			if err == nil {
				err = entry.check()
			}
			if err != nil {
				yield(Update{}, err)
				return
			}
			if entry.Job == nil {
				update.Pages, size = append(update.Pages, entry.Page), size+len(entry.Page.Data)
			} else {
				record := encode(entry.Job)
				update.Jobs = append(update.Jobs, Change{ID: record.Outline.ID, New: record})
				size += len(record.Outline.data) + len(record.Detail)
			}
			if size >= bytesAtOnce || len(update.Jobs) == jobsAtOnce {
				if !yield(update, nil) {
					return
				}
				update, size = Update{}, 0
			}
		}
		yield(update, nil)
	}
}

func (e Entry) check() error {
	if e.Job != nil {
		return checkSourceName(e.Job.Source)
	}
	if !slices.ContainsFunc(contentPages, func(kind string) bool { return strings.HasPrefix(e.Page.Name, kind) }) {
		return fmt.Errorf("%w: it has a page named %q", ErrNewerFormat, e.Page.Name)
	}
	return e.Page.Check()
}
