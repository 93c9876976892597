package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A columnWalk follows columns rather than tables. To reach AllColumns of a table is to reach each one that is known.
type columnWalk struct {
	*walk
	seen    map[tableColumn]bool
	next    map[*store.Vertex][]string // the columns first seen at this level
	reached map[*store.Vertex][]ReachedColumn
	links   map[[2]int32]*graph.Link // by near and far table
}

type tableColumn struct {
	table  *store.Vertex
	column string
}

func (w *walk) followColumns(ctx context.Context) error {
	column, err := w.ix.LookUpColumn(ctx, w.nodes[0], w.Column)
	if err != nil {
		return err
	}
	c := columnWalk{w, map[tableColumn]bool{}, map[*store.Vertex][]string{}, map[*store.Vertex][]ReachedColumn{}, map[[2]int32]*graph.Link{}}
	c.see(w.nodes[0], column)
	for distance := 0; len(c.next) > 0; distance++ {
		level, err := c.closeLevel(ctx, distance)
		if err != nil {
			return err
		}
		if !w.reaches(distance + 1) {
			break
		}
		if err := w.ix.Complete(ctx, slices.Collect(maps.Keys(level)), store.ArcKeys[w.Direction]); err != nil {
			return err
		}
		for n, columns := range level {
			for _, a := range n.Arcs[w.Direction] {
				c.cross(n, columns, a)
			}
		}
	}
	c.report()
	return nil
}

func (c *columnWalk) see(n *store.Vertex, column string) {
	if !c.seen[tableColumn{n, column}] {
		c.seen[tableColumn{n, column}] = true
		c.next[n] = append(c.next[n], column)
	}
}

// closeLevel admits the tables of the columns just seen, and gives those columns, sorted.
func (c *columnWalk) closeLevel(ctx context.Context, distance int) (map[*store.Vertex][]string, error) {
	var met, whole []*store.Vertex
	for n := range c.next {
		met = c.meet(met, n.Number)
	}
	c.admit(met, distance)
	for n, columns := range c.next {
		if c.places[n.Number] == refused {
			delete(c.next, n)
		} else if slices.Contains(columns, graph.AllColumns) {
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
			c.see(n, column.Name)
		}
	}
	level := c.next
	c.next = make(map[*store.Vertex][]string, len(level))
	for n, columns := range level {
		slices.Sort(columns)
		reached := slices.Grow(c.reached[n], len(columns))
		for _, column := range columns {
			if column != graph.AllColumns || !named[n] {
				reached = append(reached, ReachedColumn{column, distance})
			}
		}
		c.reached[n] = reached
	}
	return level, nil
}

// cross follows the column edges of one arc that start at one of a table's columns.
func (c *columnWalk) cross(n *store.Vertex, columns []string, a store.Arc) {
	var link *graph.Link
	follow := func(edge graph.ColumnEdge, far string) {
		if link == nil {
			link = c.link(n, a)
		}
		link.Columns = append(link.Columns, edge)
		c.see(n.Peer(a), cmp.Or(far, graph.AllColumns)) // a row edge shapes every column of its target
	}
	for cur := n.ColumnEdges(a); cur.More(); {
		whole := cur // most edges start elsewhere, and are never decoded
		near := cur.NearColumn(c.Direction)
		if _, starts := slices.BinarySearch(columns, near); !starts && near != "" && near != graph.AllColumns {
			continue
		}
		switch edge := whole.Next(); {
		case !c.Indirect && !edge.Kind.IsValue():
		case edge.CopiesAll():
			for _, column := range columns {
				edge.From, edge.To = column, column
				follow(edge, column)
			}
		default:
			_, far := c.Direction.Ends(edge.From, edge.To)
			follow(edge, far)
		}
	}
}

func (c *columnWalk) link(n *store.Vertex, a store.Arc) *graph.Link {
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
