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
}

// weighDoubts gives each subject the first gap that could hide a use of it, or of a dead table that it feeds.
func (s *survey) weighDoubts(ctx context.Context, ix *store.Index) error {
	subjects := s.sortedSubjects()
	d := newDoubting(subjects)
	var general []graph.Gap // the first that doubts all. It comes last, since one that names a table says more.
	err := ix.EachGap(ctx, func(gap *graph.Gap) {
		switch {
		case gap.Accepted != "":
		case !gap.DoubtsAll():
			d.weigh(gap, s.readBy[gap.Source+"/"+gap.Job])
		case general == nil:
			general = append(general, *gap)
		}
	})
	for i := range s.unread {
		d.weigh(new(s.unread[i].Doubt()), nil)
	}
	if general != nil {
		d.weigh(&general[0], nil)
	}
	spreadDoubts(subjects)
	return err
}

func newDoubting(subjects []*subject) *doubting {
	d, places := &doubting{subjects: map[string][]*subject{}}, map[string]int{}
	for _, t := range subjects {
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
	kept := new(shown(gap))
	for place := range d.assets.Near(gap, read) {
		asset := d.names[place]
		reads := slices.Contains(read, asset.Table)
		for _, t := range d.subjects[asset.Table] {
			if t.dead {
				if asset.Columns = nil; t.doubt == nil && gap.Doubts(asset, false) {
					t.doubt = kept
				}
				continue
			}
			if asset.Columns = t.columns; len(t.columnDoubts) == len(t.columns) || !gap.Doubts(asset, reads) {
				continue
			}
			if t.columnDoubts == nil {
				t.columnDoubts = map[string]*graph.Gap{}
			}
			for i, name := range t.columns {
				if asset.Columns = t.columns[i : i+1]; t.columnDoubts[name] == nil && gap.Doubts(asset, reads) {
					t.columnDoubts[name] = kept
				}
			}
		}
	}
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
