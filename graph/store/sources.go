package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// SourcePage encodes a source.
func SourcePage(source graph.Source) (Page, error) {
	source.Ingested = source.Ingested.UTC()
	return newPage(pagesOf(sourcePages, source.Name), []graph.Source{source})
}

// Source decodes a page that holds a source. Of one that is being removed, it gives only the name.
func (p Page) Source() (source graph.Source, isSource bool, err error) {
	name, isSource := strings.CutPrefix(p.Name, sourcePages)
	if !isSource || len(p.Data) == 0 {
		return graph.Source{Name: strings.TrimSuffix(name, "/")}, isSource, nil
	}
	sources, err := itemsOf[graph.Source](p)
	if err != nil {
		return source, true, err
	}
	return sources[0], true, nil
}

func sourcesIn(ctx context.Context, snapshot Snapshot) ([]graph.Source, error) {
	sources, err := itemsUnder[graph.Source](ctx, snapshot, sourcePages)
	slices.SortFunc(sources, func(a, b graph.Source) int { return strings.Compare(a.Name, b.Name) })
	return append([]graph.Source{}, sources...), err
}

func (s *store) Sources(ctx context.Context) ([]graph.Source, error) {
	return read(ctx, s, func(snapshot Snapshot) ([]graph.Source, error) { return sourcesIn(ctx, snapshot) })
}

func (s *store) PutSource(ctx context.Context, source graph.Source) error {
	if err := checkSourceName(source.Name); err != nil {
		return err
	}
	page, err := SourcePage(source)
	if err != nil {
		return err
	}
	return s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) { return rememberSource(ctx, snapshot, source, page) })
}

func (s *store) ChangeSource(ctx context.Context, name string, change func(graph.Source) graph.Source) error {
	if err := checkSourceName(name); err != nil {
		return err
	}
	return s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		found, err := itemsIn[graph.Source](ctx, snapshot, pagesOf(sourcePages, name))
		if err != nil {
			return Update{}, err
		}
		page, err := SourcePage(change(append(found, graph.Source{})[0]))
		return Update{Pages: []Page{page}}, err
	})
}

func checkSourceName(name string) error {
	if strings.Contains(name, "/") {
		return fmt.Errorf("the source name %q holds a slash", name)
	}
	return nil
}

func (s *store) DeleteSource(ctx context.Context, name string) error {
	if name == "" || checkSourceName(name) != nil { // as a filter, it would match the jobs of other sources
		return fmt.Errorf("source %q: %w", name, ErrNotFound)
	}
	// The mark goes first: were the removal cut short, the source would vouch for jobs that are gone.
	err := s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		found, err := itemsIn[graph.Source](ctx, snapshot, pagesOf(sourcePages, name))
		if err != nil || len(found) == 0 {
			return Update{}, err
		}
		found[0].Unfinished, found[0].ReadWith = "removing", ""
		return pageUpdate(pagesOf(sourcePages, name), found[0])
	})
	if err != nil {
		return err
	}
	ids, err := s.jobIDs(ctx, JobFilter{Source: name})
	if err != nil {
		return err
	}
	if err := s.Delete(ctx, ids); err != nil {
		return err
	}
	var prefixes []string
	for _, kind := range sourcesOwnPages {
		prefixes = append(prefixes, pagesOf(kind, name))
	}
	return s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		names, err := pageNames(ctx, snapshot, prefixes...)
		return Update{Pages: removalOf(names)}, err
	})
}

// unfinished gives a gap for a restore that is under way, and for each source that is being changed.
func unfinished(ctx context.Context, snapshot Snapshot) (gaps []graph.Gap, err error) {
	names, err := pageNames(ctx, snapshot, sourcePages)
	if err != nil {
		return nil, err
	}
	pages, err := sortedPages(ctx, snapshot, append(names, PlanPage))
	if err != nil {
		return nil, err
	}
	if len(pages) > 0 && pages[0].Name == PlanPage {
		gaps, pages = append(gaps, replacingGap), pages[1:]
	}
	sources, err := itemsOf[graph.Source](pages...)
	for _, source := range sources {
		if gap, incomplete := source.Incomplete(); incomplete {
			gaps = append(gaps, gap)
		}
	}
	return gaps, err
}
