package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Doubt is a gap that could hide a use.
type Doubt struct {
	graph.Gap
	About string `json:"about,omitempty"` // the table further downstream that it concerns, if not the one asked about
}

// Doubts count the gaps that could have kept something out of a traversal.
type Doubts struct {
	Touching int         `json:"touching"` // gaps of the tables that it reached
	Hiding   int         `json:"hiding"`   // other gaps, which hide statements that could use those tables
	First    []graph.Gap `json:"first"`    // some of them, those that touch before those that hide
}

const doubtsListed = 50

// eachGap visits the gaps that still count, if they name a table of the walk or doubt one. It gives the place of the
// first that they doubt, or -1.
func (w *walk) eachGap(ctx context.Context, visit func(gap *graph.Gap, doubted int)) error {
	if err := w.fetchReaders(ctx); err != nil {
		return err
	}
	doubtedBy := sync.OnceValue(func() func(*graph.Gap) int {
		list := w.assets()
		assets, readBy := graph.NewAssets(list), w.readers(list)
		return func(gap *graph.Gap) int {
			return assets.DoubtedBy(gap, func() []string { return readBy[[2]string{gap.Source, gap.Job}] })
		}
	})
	gaps, err := w.ix.GapsWhere(ctx, func(gap *graph.Gap) bool {
		return gap.Accepted == "" && (slices.ContainsFunc(gap.Tables, w.hasReached) || doubtedBy()(gap) >= 0)
	})
	if err != nil {
		return err
	}
	for _, gap := range gaps {
		visit(gap, doubtedBy()(gap))
	}
	for i := range w.unread {
		if doubted := doubtedBy()(&graph.Gap{Code: graph.GapUnreadFile, Mentions: w.unread[i].Mentions}); doubted >= 0 {
			visit(new(w.unread[i].Doubt()), doubted)
		}
	}
	return nil
}

// fetchReaders fetches those that a walk has passed over, or that lie beyond its depth, where a doubt may depend on them.
func (w *walk) fetchReaders(ctx context.Context) error {
	if w.Direction == graph.Upstream || w.Column == "" && !w.brief {
		return nil
	}
	hasGaps := false
	if _, err := w.ix.GapsWhere(ctx, func(*graph.Gap) bool { hasGaps = true; return false }); err != nil || !hasGaps {
		return err
	}
	return w.ix.Complete(ctx, w.nodes, store.ByRead, store.ByDeadEnd)
}

// assets are what the walk reached. A writer need not name the columns that it fills, so upstream they are whole tables.
func (w *walk) assets() []graph.Asset {
	assets := make([]graph.Asset, len(w.nodes))
	for i, n := range w.nodes {
		if assets[i].Table = n.Name; i == 0 {
			assets[i].Location = n.Declared().Location
		}
		if _, byRows := w.rowsReached[n]; w.Column == "" || w.Direction == graph.Upstream || byRows && i > 0 {
			continue
		}
		for _, c := range w.Tables[i].Columns {
			assets[i].Columns = append(assets[i].Columns, c.Name)
		}
	}
	return assets
}

// readers gives, by a job's source and name, those that it reads of the tables whose columns are at stake.
func (w *walk) readers(assets []graph.Asset) map[[2]string][]string {
	readBy := map[[2]string][]string{}
	for i, n := range w.nodes {
		if len(assets[i].Columns) == 0 {
			continue
		}
		eachReader(n, func(job *store.Outline) {
			source, name, _ := strings.Cut(job.ID, "/")
			readBy[[2]string{source, name}] = append(readBy[[2]string{source, name}], n.Name)
		})
	}
	return readBy
}

func eachReader(n *store.Vertex, visit func(*store.Outline)) {
	for _, a := range n.Arcs[graph.Downstream] {
		visit(n.Job(a.Mention))
	}
	for _, m := range n.DeadEnds {
		visit(n.Job(m))
	}
}

// shown is a gap without its hashes, which say nothing to a reader.
func shown(gap *graph.Gap) graph.Gap {
	plain := *gap
	plain.Mentions = nil
	return plain
}

func (w *walk) countGaps(ctx context.Context) (*Doubts, error) {
	doubts, hiding := &Doubts{First: []graph.Gap{}}, []graph.Gap(nil)
	err := w.eachGap(ctx, func(gap *graph.Gap, doubted int) {
		if slices.ContainsFunc(gap.Tables, w.hasReached) {
			if doubts.Touching++; doubts.Touching <= doubtsListed {
				doubts.First = append(doubts.First, shown(gap))
			}
		} else if doubted >= 0 {
			if doubts.Hiding++; doubts.Hiding <= doubtsListed {
				hiding = append(hiding, shown(gap))
			}
		}
	})
	doubts.First = append(doubts.First, hiding...)[:min(doubts.Touching+doubts.Hiding, doubtsListed)]
	return doubts, err
}

// doubts gives those of the walk's first table, then those of the others. Where nothing reads that table at all, a gap
// that only blurs its columns hides no use of them.
func (w *walk) doubts(ctx context.Context) (own, further []Doubt, err error) {
	err = w.eachGap(ctx, func(gap *graph.Gap, doubted int) {
		switch onlyBlurs := gap.Code == graph.GapUnknownSchema || gap.Code == graph.GapColumnCount; {
		case doubted < 0 || onlyBlurs && !isReadAtAll(w.nodes[doubted]):
		case doubted <= len(w.families):
			own = append(own, Doubt{Gap: shown(gap)})
		default:
			further = append(further, Doubt{shown(gap), w.nodes[doubted].Name})
		}
	})
	return withoutRepeats(own), withoutRepeats(further), err
}

// withoutRepeats keeps one of each doubt, though every job that runs its file has it.
func withoutRepeats(doubts []Doubt) []Doubt {
	type place struct {
		source, file, message string
		line                  int
	}
	listed := make(map[place]bool, len(doubts))
	return slices.DeleteFunc(doubts, func(d Doubt) bool {
		at := place{d.Source, cmp.Or(d.File, d.Job), d.Message, d.Line}
		repeated := listed[at]
		listed[at] = true
		return repeated
	})
}

func isReadAtAll(n *store.Vertex) bool { return len(n.Arcs[graph.Downstream])+len(n.DeadEnds) > 0 }

// Incomplete gives a gap for each source whose last ingest has not finished. Any answer may be wrong until it has.
func Incomplete(ctx context.Context, r store.Reader) ([]graph.Gap, error) {
	sources, err := r.Sources(ctx)
	var gaps []graph.Gap
	for _, source := range sources {
		if gap, unfinished := source.Incomplete(); unfinished {
			gaps = append(gaps, gap)
		}
	}
	return gaps, err
}
