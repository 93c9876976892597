package graph

// A Use is one statement's need of one table: the statement fails, or does something else, once that is dropped.
// A statement has one for each table that it names and each target that it fills from it.
type Use struct {
	File    string      `json:"file,omitempty"`
	Line    int         `json:"line"`
	Table   string      `json:"table"`
	How     Kind        `json:"how"`               // of the table as a whole
	Target  string      `json:"target,omitempty"`  // what the statement writes from it, or writes to
	Columns []ColumnUse `json:"columns,omitempty"` // sorted; a column comes once for each way that it is used
}

// A ColumnUse is a column that a statement names, or reaches by a star or by position.
type ColumnUse struct {
	Name    string `json:"name"`            // AllColumns for a star over a table of unknown shape
	Field   string `json:"field,omitempty"` // the only part of it that is used, as in ColumnPath.Field
	How     Kind   `json:"how"`
	Implied bool   `json:"implied,omitempty"` // only a star or its position reaches it
}

// The ways to use a table or column that no column edge has.
const (
	Select Kind = "select" // it is read, and written nowhere
	Write  Kind = "write"
	DDL    Kind = "ddl" // an index, a constraint, a trigger, LIKE, ALTER, a partition
)
