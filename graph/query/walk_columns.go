package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A columnWalk follows columns rather than tables. To reach AllColumns of a table is to reach each one that is known.
type columnWalk struct {
	*walk
	seen    map[tablePart]bool
	next    map[*store.Vertex][]part // those first seen at this level
	reached map[*store.Vertex][]ReachedColumn
	links   map[[2]int32]*graph.Link // by near and far table
}

// A part of a table is a column or a field of one. The zero part is the choice of its rows, which shapes all that reads
// the table, even a count(*) that names no column.
type part struct{ column, field string }

type tablePart struct {
	table *store.Vertex
	part
}

func compareParts(a, b part) int {
	return cmp.Or(strings.Compare(a.column, b.column), strings.Compare(a.field, b.field))
}

func (w *walk) followColumns(ctx context.Context) error {
	start, err := w.firstPart(ctx)
	if err != nil {
		return err
	}
	c := columnWalk{w, map[tablePart]bool{}, map[*store.Vertex][]part{}, map[*store.Vertex][]ReachedColumn{}, map[[2]int32]*graph.Link{}}
	w.starts, w.rowsReached = []part{start}, map[*store.Vertex]int{}
	for _, n := range w.nodes {
		c.see(n, start)
	}
	for distance := 0; len(c.next) > 0; distance++ {
		level, err := c.closeLevel(ctx, distance)
		if err != nil {
			return err
		}
		if !w.reaches(distance + 1) {
			break
		}
		if err := w.fetchOnward(ctx, level); err != nil {
			return err
		}
		for n, parts := range level {
			for _, a := range n.Arcs[w.Direction] {
				c.cross(n, parts, a)
			}
		}
	}
	c.report()
	return nil
}

func (w *walk) firstPart(ctx context.Context) (part, error) {
	if w.sparing {
		err := w.ix.Complete(ctx, w.nodes[:1], store.ByDeclared)
		if err != nil || slices.ContainsFunc(w.nodes[0].DeclaredColumns(), func(c graph.Column) bool { return c.Name == w.Column }) {
			return part{column: w.Column}, err
		}
	}
	return lookUpPart(ctx, w.ix, w.nodes[0], w.Column)
}

// fetchOnward fetches the jobs that a level may cross. Rows, and upstream whatever shapes them, have no column to go by.
func (w *walk) fetchOnward(ctx context.Context, level map[*store.Vertex][]part) error {
	var tables []*store.Vertex
	columns := map[*store.Vertex][]string{}
	for n, parts := range level {
		if !w.sparing || parts[0] == (part{}) || w.Indirect && w.Direction == graph.Upstream {
			tables = append(tables, n)
			continue
		}
		for _, p := range parts {
			columns[n] = append(columns[n], p.column)
		}
	}
	return cmp.Or(w.ix.Complete(ctx, tables, store.ArcKeys[w.Direction]), w.ix.CompleteColumns(ctx, w.Direction, columns))
}

func (c *columnWalk) see(n *store.Vertex, p part) {
	if !c.seen[tablePart{n, p}] {
		c.seen[tablePart{n, p}] = true
		c.next[n] = append(c.next[n], p)
	}
}

// closeLevel admits the tables of the parts just seen, and gives those parts, sorted.
func (c *columnWalk) closeLevel(ctx context.Context, distance int) (map[*store.Vertex][]part, error) {
	var met, whole []*store.Vertex
	for n := range c.next {
		met = c.meet(met, n.Number)
	}
	c.admit(met, distance)
	for n, parts := range c.next {
		if c.places[n.Number] == refused {
			delete(c.next, n)
		} else if slices.Contains(parts, part{column: graph.AllColumns}) {
			whole = append(whole, n)
		}
	}
	if err := c.ix.Complete(ctx, whole, store.TableKeys...); err != nil {
		return nil, err
	}
	named := map[*store.Vertex]bool{} // AllColumns is listed only where no column has a name
	for _, n := range whole {
		table, _ := n.Table()
		named[n] = len(table.Columns) > 0
		for _, column := range table.Columns {
			c.see(n, part{column: column.Name})
		}
	}
	level := c.next
	c.next = make(map[*store.Vertex][]part, len(level))
	for n, parts := range level {
		slices.SortFunc(parts, compareParts)
		for _, p := range parts {
			switch {
			case p == part{}:
				c.rowsReached[n] = distance
			case p.column == graph.AllColumns && named[n]:
			case p.field == "" || !c.seen[tablePart{n, part{column: p.column}}]:
				c.reached[n] = append(c.reached[n], ReachedColumn{p.column, p.field, distance})
			}
		}
	}
	return level, nil
}

// cross follows one arc from the parts of a table.
func (c *columnWalk) cross(n *store.Vertex, parts []part, a store.Arc) {
	fromRows := parts[0] == part{}
	if fromRows {
		parts = parts[1:]
	}
	crossed := (len(parts) > 0 || c.Direction == graph.Upstream) && c.crossColumns(n, parts, a)
	if !c.Indirect || a.Peer == n.Number || !fromRows && c.Direction == graph.Downstream {
		return
	}
	columns := n.ColumnEdges(a)
	countsRows := !columns.More()
	if fromRows || countsRows {
		if c.see(n.Peer(a), part{}); !crossed {
			c.link(n, a)
		}
	}
	if countsRows && c.Direction == graph.Downstream && !c.brief {
		c.see(n.Peer(a), part{column: graph.AllColumns})
	}
}

// crossColumns follows the column edges of an arc that start at one of the parts, and reports whether there are any.
func (c *columnWalk) crossColumns(n *store.Vertex, parts []part, a store.Arc) (crossed bool) {
	var link *graph.Link
	follow := func(edge graph.ColumnEdge, field string) {
		field, leads := edge.FollowField(c.Direction, field)
		if !leads {
			return
		}
		if !crossed {
			link, crossed = c.link(n, a), true
		}
		if link != nil {
			link.Columns = append(link.Columns, edge)
		}
		_, column := c.Direction.Ends(edge.From, edge.To)
		if c.see(n.Peer(a), part{column, field}); column == "" && !c.brief {
			c.see(n.Peer(a), part{column: graph.AllColumns}) // a row edge shapes every column of its target
		}
	}
	for cur := n.ColumnEdges(a); cur.More(); {
		whole := cur // most edges start elsewhere, and are never decoded
		near := cur.NearColumn(c.Direction)
		at, starts := slices.BinarySearchFunc(parts, near, func(p part, name string) int { return strings.Compare(p.column, name) })
		if !starts && near != "" && (near != graph.AllColumns || len(parts) == 0) {
			continue
		}
		switch edge := whole.Next(); {
		case !c.Indirect && !edge.Kind.IsValue():
		case edge.CopiesAll():
			for _, p := range parts {
				edge.From, edge.To = p.column, p.column
				follow(edge, p.field)
			}
		case near == "" || near == graph.AllColumns:
			follow(edge, "")
		default:
			for ; at < len(parts) && parts[at].column == near; at++ {
				follow(edge, parts[at].field)
			}
		}
	}
	return crossed
}

// link notes that an arc was crossed. A brief walk has no links.
func (c *columnWalk) link(n *store.Vertex, a store.Arc) *graph.Link {
	if c.brief {
		c.noteJob(a)
		return nil
	}
	link := c.links[[2]int32{n.Number, a.Peer}]
	if link == nil {
		link = new(graph.Link)
		link.From, link.To = c.Direction.Ends(n.Name, n.Peer(a).Name)
		c.links[[2]int32{n.Number, a.Peer}] = link
	}
	if c.Jobs {
		link.Jobs = append(link.Jobs, n.Job(a.Mention).ID)
	}
	return link
}

func (c *columnWalk) report() {
	c.Tables = make([]Node, len(c.nodes))
	for i, n := range c.nodes {
		c.Tables[i].Columns = c.reached[n]
	}
	type placed struct {
		near, far int32
		link      *graph.Link
	}
	links := make([]placed, 0, len(c.links))
	for ends, link := range c.links {
		if far := c.places[ends[1]]; far != refused {
			links = append(links, placed{c.places[ends[0]], far, link})
		}
	}
	slices.SortFunc(links, func(a, b placed) int { return int(cmp.Or(a.near-b.near, a.far-b.far)) })
	c.Edges = make([]graph.Link, len(links))
	for i, l := range links {
		l.link.Tidy()
		c.Edges[i] = *l.link
	}
}
