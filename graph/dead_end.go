package graph

// A DeadEnd is a read that no edge of its job shows: a query that writes nothing, or a column that a subquery selects
// and nothing uses. No data flows, but the statement fails once what it names is dropped.
type DeadEnd struct {
	Job     string   `json:"job,omitempty"` // its ID; a traversal fills it in
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line"`
	Table   string   `json:"table"`
	Columns []string `json:"columns,omitempty"` // sorted; AllColumns for a star over a table of unknown shape
}
