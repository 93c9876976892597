package graph

import "slices"

// A Scratch is what has been written to a table that is bridged over: a temporary table, a variable, a staging file,
// or a table that the user folds away. It points at the scratches that fed it instead of copying them, so a long chain
// costs no more than its length. Scratches may form cycles. They are not safe for concurrent use.
type Scratch struct {
	Feeds []Feed
	Also  []*Scratch // what the table held before, or may hold by another course of events

	indexed bool
	rows    []fedEdge            // the row edges of Feeds
	columns []fedEdge            // the others
	filling map[string][]fedEdge // those by their To
}

// A Feed is an edge into a scratch, or into the table that a bridge leads to.
type Feed struct {
	From    string
	Columns []ColumnEdge
	Via     *Scratch // what From holds, if that is bridged over too
	// Declares, if set, tells the columns of From that a copy of AllColumns into it does not stand for.
	Declares func(column string) bool
}

type fedEdge struct {
	feed *Feed
	edge *ColumnEdge
}

// FeedsOf turns edges into feeds. The function gives nil for a table that lasts, and may itself be nil.
func FeedsOf(edges []Edge, scratchOf func(table string) *Scratch) []Feed {
	feeds := make([]Feed, len(edges))
	for i, edge := range edges {
		feeds[i] = Feed{From: edge.From, Columns: edge.Columns}
		if scratchOf != nil {
			feeds[i].Via = scratchOf(edge.From)
		}
	}
	return feeds
}

// Bridge gives the edges from lasting tables that some feeds amount to, merged as by MergeStep.
func Bridge(feeds []Feed, to string) []Edge {
	b := bridge{to: to}
	for i := range feeds {
		b.enter(&feeds[i])
		for _, edge := range feeds[i].Columns {
			b.follow(&feeds[i], edge)
		}
	}
	for len(b.entered)+len(b.wanted) > 0 {
		if last := len(b.entered) - 1; last >= 0 {
			s := b.entered[last]
			b.entered = b.entered[:last]
			b.takeRows(s)
		} else {
			w := b.wanted[0]
			b.wanted = b.wanted[1:]
			b.takeColumn(w)
		}
	}
	return MergeStep(b.edges)
}

// Settle bridges over the scratches behind this one for good, so that no later bridge has to walk them again, and gives
// the edges that are left. It must not be asked of a scratch in a cycle.
func (s *Scratch) Settle() []Feed {
	if len(s.Also) > 0 || slices.ContainsFunc(s.Feeds, func(f Feed) bool { return f.Via != nil }) {
		feeds := slices.Clone(s.Feeds)
		for met, waiting := map[*Scratch]bool{}, slices.Clone(s.Also); len(waiting) > 0; waiting = waiting[1:] {
			if other := waiting[0]; !met[other] {
				met[other], feeds, waiting = true, append(feeds, other.Feeds...), append(waiting, other.Also...)
			}
		}
		*s = Scratch{Feeds: FeedsOf(Bridge(feeds, ""), nil)}
	}
	return s.Feeds
}

// A bridge walks upstream through scratches, with each column edge that it has composed so far.
type bridge struct {
	to      string
	edges   []Edge
	places  map[string]int // in edges
	entered []*Scratch     // whose tables and row edges are still to be taken
	wanted  []want
	met     map[*Scratch]bool
	asked   map[wantKey]bool
}

type wantKey struct {
	scratch *Scratch
	edge    ColumnEdge
}

type want struct {
	wantKey
	declares func(string) bool
}

func (b *bridge) enter(feed *Feed) {
	if feed.Via == nil {
		b.edgeFrom(feed.From)
	} else {
		b.meet(feed.Via)
	}
}

func (b *bridge) meet(s *Scratch) {
	if b.met == nil {
		b.met, b.asked = map[*Scratch]bool{}, map[wantKey]bool{}
	}
	if !b.met[s] {
		b.met[s], b.entered = true, append(b.entered, s)
	}
}

func (b *bridge) edgeFrom(table string) *Edge {
	place, known := b.places[table]
	if !known {
		if place = len(b.edges); b.places == nil {
			b.places = map[string]int{}
		}
		b.places[table], b.edges = place, append(b.edges, Edge{From: table, To: b.to})
	}
	return &b.edges[place]
}

// follow goes on from an edge that starts at the source of a feed.
func (b *bridge) follow(feed *Feed, edge ColumnEdge) {
	if feed.Via == nil {
		sum := b.edgeFrom(feed.From)
		sum.Columns = append(sum.Columns, edge)
	} else {
		b.ask(want{wantKey{feed.Via, edge}, feed.Declares})
	}
}

func (b *bridge) ask(w want) {
	if !b.asked[w.wantKey] {
		b.asked[w.wantKey], b.wanted = true, append(b.wanted, w)
	}
}

// takeRows passes on what chose the rows of a scratch, since that chose the rows of all that it feeds.
func (b *bridge) takeRows(s *Scratch) {
	s.index()
	for _, other := range s.Also {
		b.meet(other)
	}
	for i := range s.Feeds {
		b.enter(&s.Feeds[i])
	}
	for _, row := range s.rows {
		edge := *row.edge
		edge.Span = Span{}
		b.follow(row.feed, edge)
	}
}

func (b *bridge) takeColumn(w want) {
	s, column := w.scratch, w.edge.From
	for _, other := range s.Also {
		b.ask(want{wantKey{other, w.edge}, w.declares})
	}
	declared := func(name string) bool { return w.declares != nil && name != AllColumns && w.declares(name) }
	take := func(candidates []fedEdge) {
		for _, before := range candidates {
			if before.edge.CopiesAll() && declared(column) || column == AllColumns && declared(before.edge.To) {
				continue
			}
			if edge, meet := chain(*before.edge, w.edge); meet {
				b.follow(before.feed, edge)
			}
		}
	}
	if column == AllColumns {
		take(s.columns)
	} else {
		take(s.filling[column])
		take(s.filling[AllColumns])
	}
}

func (s *Scratch) index() {
	if s.indexed {
		return
	}
	s.indexed, s.filling = true, map[string][]fedEdge{}
	for i := range s.Feeds {
		for k := range s.Feeds[i].Columns {
			if fed := (fedEdge{&s.Feeds[i], &s.Feeds[i].Columns[k]}); fed.edge.To == "" {
				s.rows = append(s.rows, fed)
			} else {
				s.columns, s.filling[fed.edge.To] = append(s.columns, fed), append(s.filling[fed.edge.To], fed)
			}
		}
	}
}
