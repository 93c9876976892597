package engine

// Meaning states how an engine differs in what the same text does.
type Meaning struct {
	System          string // that its tables belong to; empty for the warehouse
	DefaultDatabase string // where bare names live when nothing says otherwise
	// UnnamedPrefix starts the name of an output without an alias, followed by its position. Empty: the expression's text.
	UnnamedPrefix string

	LocalCatalog    bool // tables and views last only as long as the job, unless a catalog keeps them
	PartitionsLast  bool // PARTITIONED BY (c) moves c behind the other columns
	AlwaysRecursive bool // a CTE sees itself without RECURSIVE
	CastKeepsName   bool // CAST(c AS t) is still called c
	RowValues       bool // a table's name is also a value: its row
	ShortInserts    bool // INSERT may leave the last columns out
	QueryAddsToList bool // CREATE TABLE t (a INT) SELECT b: the query's columns are matched by name, or added
	LateralAliases  bool // a select item may use the alias of an earlier one
	BareVariables   bool // a declared variable is named without an @
	BareFields      bool // the field of a ROW may be named without its column
	PseudoColumns   []string
}
