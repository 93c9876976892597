package query

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Walk gives the upstream or downstream of a table or column, level by level. Tables at one distance come by name,
// and the limit keeps the first of them. An unknown table or column gives a *NotFoundError.
func Walk(ctx context.Context, r store.Reader, q Query) (*Lineage, error) {
	var unread []graph.File
	if q.Gaps {
		var err error
		if unread, err = r.Unread(ctx); err != nil {
			return nil, err
		}
	}
	return store.Ask(ctx, r, func(ix *store.Index) (*Lineage, error) {
		w := &walk{Query: q, ix: ix, unread: unread, sparing: true}
		if err := w.follow(ctx); err != nil {
			return nil, err
		}
		return w.finish(ctx)
	})
}

type walk struct {
	Query
	Lineage
	ix        *store.Index
	unread    []graph.File
	nodes     []*store.Vertex // those admitted, nearest first
	distances []int
	places    places // in nodes; refused for a table that was met but not admitted

	starts      []part                // the one of a column walk
	rowsReached map[*store.Vertex]int // and at what distance

	withFamilies bool
	families     []*store.Vertex // of its first table, from which it starts too

	// A sparing walk fetches only the jobs that carry its columns. Any other has all that lead on from its tables.
	sparing bool

	// A brief walk makes no edges, and does not list the columns of a table whose rows it reaches.
	brief bool
	ways  []uint64 // its crossed arcs: the number of the far table, then of the job
}

// places maps nodes, by number, to their places in a list.
type places map[int32]int32

const refused = -1

func (w *walk) follow(ctx context.Context) error {
	start, err := w.ix.LookUp(ctx, w.Table)
	if err != nil {
		return err
	}
	w.Edges, w.nodes, w.distances, w.places = []graph.Link{}, []*store.Vertex{start}, []int{0}, places{start.Number: 0}
	if w.withFamilies {
		if w.families, err = familiesOf(ctx, w.ix, start); err != nil {
			return err
		}
		if w.Limit > 0 {
			w.Limit += len(w.families)
		}
		w.admit(w.families, 0)
	}
	if w.Column == "" {
		return w.followTables(ctx)
	}
	return w.followColumns(ctx)
}

func (w *walk) reaches(distance int) bool { return w.Depth <= 0 || distance <= w.Depth }

// meet adds a table to those met at this level, unless it was met before.
func (w *walk) meet(met []*store.Vertex, number int32) []*store.Vertex {
	if _, known := w.places[number]; known {
		return met
	}
	w.places[number] = refused
	return append(met, w.ix.Vertex(number))
}

// admit takes in as many of a level's new tables as the limit allows, and gives them.
func (w *walk) admit(met []*store.Vertex, distance int) []*store.Vertex {
	slices.SortFunc(met, store.CompareVertices)
	if room := w.Limit - len(w.nodes); w.Limit > 0 && len(met) > room {
		met, w.Truncated = met[:room], true
	}
	for _, n := range met {
		w.places[n.Number] = int32(len(w.nodes))
		w.nodes, w.distances = append(w.nodes, n), append(w.distances, distance)
	}
	return met
}

func (w *walk) followTables(ctx context.Context) error {
	linker := linker{direction: w.Direction, columns: w.Columns, jobs: w.Jobs}
	expanded, arcs := 0, 0
	for level, distance := w.nodes, 1; len(level) > 0 && w.reaches(distance); distance++ {
		if err := w.ix.Complete(ctx, level, store.ArcKeys[w.Direction]); err != nil {
			return err
		}
		var met []*store.Vertex
		for _, n := range level {
			for _, a := range n.Arcs[w.Direction] {
				if met = w.meet(met, a.Peer); w.brief {
					w.noteJob(a)
				}
			}
			arcs += int(n.Neighbours[w.Direction])
		}
		expanded += len(level)
		level = w.admit(met, distance)
	}
	if w.brief {
		return ctx.Err()
	}
	w.Edges = slices.Grow(w.Edges, min(arcs, len(w.nodes)*len(w.nodes)))
	for _, n := range w.nodes[:expanded] {
		w.Edges = linker.appendLinks(w.Edges, n, w.places)
	}
	return ctx.Err()
}

func (w *walk) noteJob(a store.Arc) { w.ways = append(w.ways, uint64(a.Peer)<<32|uint64(a.JobNumber)) }

// finish describes the admitted tables.
func (w *walk) finish(ctx context.Context) (*Lineage, error) {
	var degrees []graph.Degree
	err := w.ix.Complete(ctx, w.nodes, store.ByDeclared)
	if w.Degrees && err == nil {
		degrees, err = w.ix.Degrees(ctx, w.nodes)
	}
	if err != nil {
		return nil, err
	}
	lineage := w.Lineage
	if lineage.Tables == nil {
		lineage.Tables = make([]Node, len(w.nodes))
	}
	for i, n := range w.nodes {
		t := &lineage.Tables[i]
		t.Name, t.Kind, t.Distance = n.Name, n.Kind, w.distances[i]
		if w.Degrees {
			t.Degree = degrees[i]
		}
	}
	if w.Query.DeadEnds && w.Direction == graph.Downstream {
		lineage.DeadEnds, err = w.deadEnds(ctx)
	}
	if w.Query.Gaps && err == nil {
		lineage.Gaps, err = w.countGaps(ctx)
	}
	return &lineage, err
}

// A linker sums arcs into links.
type linker struct {
	direction     graph.Direction
	columns, jobs bool
	order         []uint64 // scratch: a peer's place, then the arc's
}

// appendLinks adds a link for each of a table's peers that has a place, in the order of those places.
func (l *linker) appendLinks(links []graph.Link, n *store.Vertex, places places) []graph.Link {
	arcs := n.Arcs[l.direction]
	l.order = l.order[:0]
	for i, a := range arcs {
		if place, known := places[a.Peer]; known && place != refused && (l.columns || !n.OnlyPicksRows(a)) {
			l.order = append(l.order, uint64(place)<<32|uint64(i))
		}
	}
	slices.Sort(l.order)
	for i := 0; i < len(l.order); {
		var link graph.Link
		peer := arcs[uint32(l.order[i])].Peer
		link.From, link.To = l.direction.Ends(n.Name, n.Peer(arcs[uint32(l.order[i])]).Name)
		for ; i < len(l.order) && arcs[uint32(l.order[i])].Peer == peer; i++ {
			a := arcs[uint32(l.order[i])]
			if l.columns {
				link.Columns = append(link.Columns, n.ColumnEdges(a).All()...)
			}
			if l.jobs {
				link.Jobs = append(link.Jobs, n.Job(a.Mention).ID)
			}
		}
		if l.columns || l.jobs {
			link.Tidy()
		}
		links = append(links, link)
	}
	return links
}

func placesOf(nodes []*store.Vertex) places {
	places := make(places, len(nodes))
	for i, n := range nodes {
		places[n.Number] = int32(i)
	}
	return places
}
