package query

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A ViewLink is an edge in a View.
type ViewLink struct {
	graph.Link
	Hops []graph.Edge `json:"hops,omitempty"` // the stored edges that it stands for, if it bridges hidden tables
	// ColumnJobs has the jobs that write each of Columns, where the link has more than one job.
	ColumnJobs [][]string   `json:"columnJobs,omitempty"`
	Change     graph.Change `json:"change,omitempty" enum:"added,removed,changed"` // between two dates; changed if only its columns differ
}

// links gives the edges between the drawn tables, given those and the hidden ones.
func (v *viewer) links(tables []*store.Vertex) []ViewLink {
	linker, places := linker{direction: graph.Upstream, columns: v.view.Columns, jobs: true}, placesOf(tables)
	var stored []graph.Link
	for _, n := range tables {
		stored = linker.appendLinks(stored, n, places)
	}
	if !v.Indirect {
		stored = slices.DeleteFunc(stored, func(link graph.Link) bool { return link.OnlyPicksRows() })
	}
	isHidden := func(name string) bool { return v.hidden[v.ix.VertexNamed(name)] }
	drawn, into := stored, map[string][]string{}
	if len(v.hidden) > 0 {
		for _, link := range stored {
			into[link.To] = append(into[link.To], link.From)
		}
		drawn = graph.Fold(stored, isHidden)
	}
	links, onward := make([]ViewLink, len(drawn)), map[string]map[string][]string{}
	for i, link := range drawn {
		if onward[link.To] == nil {
			onward[link.To] = waysTo(link.To, into, isHidden)
		}
		links[i].Link = link
		if hops := hopsFrom(link.From, onward[link.To], isHidden); len(hops) > 1 {
			links[i].Hops = hops
		}
		if len(link.Jobs) > 1 {
			links[i].ColumnJobs = columnJobs(v.ix.VertexNamed(link.To), &links[i])
		}
	}
	return links
}

// waysTo gives, for each table that leads to a target through nothing but hidden ones, the tables that come next.
func waysTo(target string, into map[string][]string, isHidden func(string) bool) map[string][]string {
	onward := map[string][]string{}
	for waiting := []string{target}; len(waiting) > 0; waiting = waiting[1:] {
		for _, from := range into[waiting[0]] {
			if onward[from] == nil && isHidden(from) {
				waiting = append(waiting, from)
			}
			onward[from] = append(onward[from], waiting[0])
		}
	}
	return onward
}

func hopsFrom(source string, onward map[string][]string, isHidden func(string) bool) (hops []graph.Edge) {
	met := map[string]bool{}
	for waiting := []string{source}; len(waiting) > 0; waiting = waiting[1:] {
		for _, to := range onward[waiting[0]] {
			if hops = append(hops, graph.Edge{From: waiting[0], To: to}); !met[to] && isHidden(to) {
				met[to], waiting = true, append(waiting, to)
			}
		}
	}
	return hops
}

// columnJobs tells a link's jobs apart by column. Behind hidden tables, only the column that is written can.
func columnJobs(target *store.Vertex, link *ViewLink) [][]string {
	key := func(edge graph.ColumnEdge) graph.ColumnEdge {
		if link.Hops != nil {
			return graph.ColumnEdge{To: edge.To}
		}
		return edge
	}
	writers := map[graph.ColumnEdge][]string{}
	for _, a := range target.Arcs[graph.Upstream] {
		from := target.Peer(a).Name
		if from != link.From && !slices.ContainsFunc(link.Hops, func(hop graph.Edge) bool { return hop.From == from && hop.To == link.To }) {
			continue
		}
		for _, edge := range target.ColumnEdges(a).All() {
			writers[key(edge)] = append(writers[key(edge)], target.Job(a.Mention).ID)
		}
	}
	jobs := make([][]string, len(link.Columns))
	for i, edge := range link.Columns {
		jobs[i] = sets.Sorted(append([]string{}, writers[key(edge)]...))
	}
	return jobs
}

func (l *ViewLink) keepColumns(keeps func(graph.ColumnEdge) bool) {
	columns, jobs := l.Columns, l.ColumnJobs
	l.Columns, l.ColumnJobs = nil, nil
	for i, c := range columns {
		if !keeps(c) {
			continue
		}
		if l.Columns = append(l.Columns, c); jobs != nil {
			l.ColumnJobs = append(l.ColumnJobs, jobs[i])
		}
	}
}
