package store

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A Vertex is a name that some job mentions.
type Vertex struct {
	Name       string
	Kind       graph.TableKind
	Number     int32
	Arcs       [2][]Arc  // by Direction
	Neighbours [2]int32  // by Direction
	Uses       []Mention // by job ID
	DeadEnds   []Mention // those of Uses that lead nowhere
	Gaps       []Mention

	ix           *joined
	writes       []Mention // one for each step, since a step may have no edges
	declarations []Mention // by job ID
	named        bool      // by a use other than DDL, which may be its DROP
	touched      bool
}

// A Mention is a place in an outline: the job's number, and an offset in its parts.
type Mention struct{ JobNumber, offset int32 }

// An Arc is one step's edge, seen from one end. It mentions the edge.
type Arc struct {
	Peer int32
	Mention
}

// Peer gives the far end of an arc.
func (n *Vertex) Peer(a Arc) *Vertex { return n.ix.nodes.items[a.Peer] }

// Job gives the job that a mention lies in.
func (n *Vertex) Job(m Mention) *Outline { return n.ix.jobs.items[m.JobNumber] }

func (n *Vertex) item(m Mention) cursor {
	c := n.Job(m).parts
	c.at = int(m.offset)
	return c.section()
}

// ColumnEdges starts on the column edges of an arc.
func (n *Vertex) ColumnEdges(a Arc) ColumnCursor {
	_, columns := n.item(a.Mention).edge()
	return ColumnCursor{columns}
}

// Exists is false for a name that only gaps, or DDL that declares nothing, mention.
func (n *Vertex) Exists() bool {
	return n != nil && (n.named || len(n.writes)+len(n.declarations)+len(n.Arcs[graph.Downstream]) > 0)
}

// Degrees counts the neighbours.
func (n *Vertex) Degrees() graph.Degree {
	return graph.Degree{Upstream: int(n.Neighbours[graph.Upstream]), Downstream: int(n.Neighbours[graph.Downstream])}
}

// OnlyPicksRows is Edge.OnlyPicksRows for an arc.
func (n *Vertex) OnlyPicksRows(a Arc) bool {
	return a.Peer == n.Number && graph.Edge{Columns: n.ColumnEdges(a).All()}.OnlyPicksRows()
}

// Peers gives the tables at the far ends of a table's arcs, by name.
func (n *Vertex) Peers(direction graph.Direction) []*Vertex {
	Peers := make([]*Vertex, len(n.Arcs[direction]))
	for i, a := range n.Arcs[direction] {
		Peers[i] = n.Peer(a)
	}
	slices.SortFunc(Peers, CompareVertices)
	return slices.Compact(Peers)
}

// CompareVertices orders by name.
func CompareVertices(a, b *Vertex) int { return strings.Compare(a.Name, b.Name) }

// DeadEnd decodes one of DeadEnds.
func (n *Vertex) DeadEnd(m Mention) graph.DeadEnd {
	use := n.item(m).use()
	end := use.DeadEnd()
	end.Job = n.Job(m).ID
	return end
}

// Gap decodes one of Gaps.
func (n *Vertex) Gap(m Mention) graph.Gap { return n.Job(m).gap(n.item(m)) }

// Use decodes one of Uses.
func (n *Vertex) Use(m Mention) graph.Use { return n.item(m).use() }

// UseHow gives the How of one of Uses, without decoding the rest.
func (n *Vertex) UseHow(m Mention) graph.Kind {
	_, how, _ := n.item(m).useHead()
	return how
}

// Declared gives what the declarations say of the table, short of its columns.
func (n *Vertex) Declared() graph.Table {
	d, _ := n.declared(nil)
	return d.Table
}

// A ColumnCursor reads column edges in place. A copy of it stays where it was made.
type ColumnCursor struct{ cursor }

// More reports whether any are left.
func (c *ColumnCursor) More() bool { return c.more() }

// Next decodes one.
func (c *ColumnCursor) Next() graph.ColumnEdge { return c.section().columnEdge() }

// All decodes the rest.
func (c ColumnCursor) All() []graph.ColumnEdge { return all(c.cursor, cursor.columnEdge) }
