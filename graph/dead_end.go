package graph

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A DeadEnd is a read that no edge of its job shows: a query that writes nothing, or a column that a subquery selects
// and nothing uses. No data flows, but the statement fails once what it names is dropped.
type DeadEnd struct {
	Job     string   `json:"job,omitempty"` // its ID; a traversal fills it in
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line"`
	Table   string   `json:"table"`
	Columns []string `json:"columns,omitempty"` // sorted; AllColumns for a star over a table of unknown shape
}

// IsDeadEnd reports whether the use, or a column of it, leads nowhere.
func (u *Use) IsDeadEnd() bool {
	return u.How == Select || slices.ContainsFunc(u.Columns, func(c ColumnUse) bool { return c.How == Select })
}

// DeadEnd gives the part of a use that leads nowhere.
func (u *Use) DeadEnd() DeadEnd {
	end := DeadEnd{File: u.File, Line: u.Line, Table: u.Table}
	for _, c := range u.Columns {
		if u.How == Select || c.How == Select {
			end.Columns = append(end.Columns, c.Name)
		}
	}
	end.Columns = sets.Sorted(end.Columns)
	return end
}

// DeadEndsOf picks the dead ends from a job's uses.
func DeadEndsOf(uses []Use) (ends []DeadEnd) {
	for _, use := range uses {
		if use.IsDeadEnd() {
			ends = append(ends, use.DeadEnd())
		}
	}
	return ends
}

// Use gives the use whose whole is this dead end.
func (d DeadEnd) Use() Use {
	use := Use{File: d.File, Line: d.Line, Table: d.Table, How: Select}
	for _, name := range d.Columns {
		use.Columns = append(use.Columns, ColumnUse{Name: name, How: Select})
	}
	return use
}
