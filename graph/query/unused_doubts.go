package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A doubting gives subjects their doubts, trying each gap only on the names that it could concern.
type doubting struct {
	names    []graph.Asset
	assets   *graph.Assets
	subjects map[string][]*subject // by each of their names
	open     int                   // how many tables and columns have no doubt yet
	counting []*graph.Gap          // the gaps that doubt any
}

// namedNowhere is a table that only a gap about any table could doubt.
const namedNowhere = "q7zx.k9wv"

// weighDoubts gives each subject the first gap that could hide a use of it, or of a dead table that it feeds.
func (s *survey) weighDoubts(ctx context.Context, ix *store.Index) error {
	subjects := s.sortedSubjects()
	d := newDoubting(subjects)
	var general []graph.Gap // these come last, since a gap that names a table says more
	err := ix.EachGap(ctx, func(gap *graph.Gap) {
		switch {
		case gap.Accepted != "":
		case gap.Doubts(graph.Asset{Table: namedNowhere}, false):
			general = append(general, *gap)
		default:
			d.weigh(gap, s.readBy[gap.Source+"/"+gap.Job])
		}
	})
	for i := range s.unread {
		d.weigh(new(s.unread[i].Doubt()), nil)
	}
	for i, gap := range general {
		d.weigh(&general[i], s.readBy[gap.Source+"/"+gap.Job])
	}
	s.doubts = d.counting
	spreadDoubts(subjects)
	return err
}

func newDoubting(subjects []*subject) *doubting {
	d, places := &doubting{subjects: map[string][]*subject{}}, map[string]int{}
	for _, t := range subjects {
		d.open += max(1, len(t.columns))
		for _, name := range t.names {
			if d.subjects[name.Table] == nil {
				places[name.Table], d.names = len(d.names), append(d.names, name)
			} else if name.Location != "" {
				d.names[places[name.Table]] = name
			}
			d.subjects[name.Table] = append(d.subjects[name.Table], t)
		}
	}
	d.assets = graph.NewAssets(d.names)
	return d
}

func (d *doubting) weigh(gap *graph.Gap, read []string) {
	var kept *graph.Gap
	for place := range d.assets.Near(gap, read) {
		if kept != nil && d.open == 0 {
			return
		}
		asset := d.names[place]
		reads := slices.Contains(read, asset.Table)
		for _, t := range d.subjects[asset.Table] {
			if asset.Columns = t.columns; kept != nil && t.isAllDoubted() || !gap.Doubts(asset, reads) {
				continue
			}
			if kept == nil {
				kept = new(shown(gap))
				d.counting = append(d.counting, kept)
			}
			if t.dead && t.doubt == nil {
				t.doubt, d.open = kept, d.open-1
			}
			for i, name := range t.columns {
				if asset.Columns = t.columns[i : i+1]; t.columnDoubts[name] == nil && gap.Doubts(asset, reads) {
					if t.columnDoubts == nil {
						t.columnDoubts = map[string]*graph.Gap{}
					}
					t.columnDoubts[name], d.open = kept, d.open-1
				}
			}
		}
	}
}

func (t *subject) isAllDoubted() bool {
	return t.doubt != nil || !t.dead && len(t.columnDoubts) == len(t.columns)
}

// spreadDoubts carries them upstream: what feeds a table that may be in use may be needed.
func spreadDoubts(subjects []*subject) {
	sources := map[string][]*subject{}
	var doubted []*subject
	for _, t := range subjects {
		for _, target := range t.Feeds {
			sources[target] = append(sources[target], t)
		}
		if t.doubt != nil {
			doubted = append(doubted, t)
		}
	}
	for ; len(doubted) > 0; doubted = doubted[1:] {
		for _, source := range sources[doubted[0].Name] {
			if source.doubt == nil {
				source.doubt, doubted = doubted[0].doubt, append(doubted, source)
			}
		}
	}
}
