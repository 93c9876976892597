// Package query answers questions about a stored graph: traversals, paths, search and impact.
package query

import (
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Query asks for the lineage of a table, or of one of its columns.
type Query struct {
	Direction graph.Direction
	Table     string
	Column    string // or a field of one, such as addr.zip
	Depth     int    // 0 for all
	Limit     int    // tables, the first included; 0 for all
	Indirect  bool   // follow window and row edges too
	Columns   bool   // give the column edges of a table traversal
	Jobs      bool   // give the jobs behind each edge
	Degrees   bool   // give each table's number of neighbours
	DeadEnds  bool   // give the dead ends of a downstream
	Gaps      bool   // count the gaps that could have kept something out
}

// A Lineage answers a Query.
type Lineage struct {
	Tables    []Node       `json:"tables"`         // nearest first
	Edges     []graph.Link `json:"edges"`          // in the order of the tables that they were followed from, then of those that they reach
	Truncated bool         `json:"truncated"`      // the limit cut it short
	AsOf      *store.Dated `json:"asOf,omitempty"` // if it is of the past

	// These two are of a Path.
	Reversed bool `json:"reversed,omitempty"` // data flows only from the second table to the first
	Cycle    bool `json:"cycle,omitempty"`    // it flows both ways between some of its tables

	// These two only where they are asked for.
	DeadEnds []graph.DeadEnd `json:"deadEnds,omitempty"`
	Gaps     *Doubts         `json:"gaps,omitempty"`
}

// A Node is a table that a traversal reached.
type Node struct {
	Name     string          `json:"name"`
	Kind     graph.TableKind `json:"kind"`
	Distance int             `json:"distance"`
	graph.Degree
	Columns []ReachedColumn `json:"columns,omitempty"` // in a column traversal
}

// A ReachedColumn is a column that a traversal reached.
type ReachedColumn struct {
	Name     string `json:"name"`
	Field    string `json:"field,omitempty"` // the only part of it that was
	Distance int    `json:"distance"`
}

// Path gives the column's name, and its field if it has one: addr.zip.
func (c ReachedColumn) Path() string { return graph.JoinFields(c.Name, c.Field) }
