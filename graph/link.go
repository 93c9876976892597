package graph

// Direction is the way that a traversal follows edges.
type Direction uint8

// The two directions.
const (
	Upstream Direction = iota
	Downstream
)

// Ends turns an edge's from and to into the end that a traversal stands on and the one that it reaches, and back.
func (d Direction) Ends(a, b string) (string, string) {
	if d == Upstream {
		return b, a
	}
	return a, b
}

// A Degree counts a table's direct neighbours in the whole store. The table is not its own neighbour.
type Degree struct {
	Upstream   int `json:"upstream,omitempty"`
	Downstream int `json:"downstream,omitempty"`
}

// A Link is the sum of all steps' edges between two tables. Its column edges have no spans.
type Link struct {
	Edge
	Jobs []string `json:"jobs,omitempty"`
}
