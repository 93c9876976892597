package engine

// Meaning states how an engine differs in what the same text does.
type Meaning struct {
	System          string // that its tables belong to; empty for the warehouse
	DefaultDatabase string // where bare names live when nothing says otherwise
	OwnCatalogs     bool   // its scripts run in a catalog of the user's, which they often leave unsaid
	SchemaIsLogin   bool   // or else they live in the schema that is called like the user

	DataFrames bool // a program's session with it makes DataFrames
	Embedded   bool // it runs in the program, so its session names no server

	// UnnamedPrefix starts the name of an output without an alias, followed by its position. Empty: the expression's text.
	UnnamedPrefix  string
	ValuesPrefix   string   // starts the name of a column of VALUES
	ValuesFirst    int      // the number of the first
	CastKeepsName  bool     // CAST(c AS t) is still called c
	CallKeepsName  bool     // f(c) is called f
	ElementIsCol   bool     // posexplode calls its element col, and not val
	ElementColumns []string // that a collection in FROM has beside its fields, where its alias is a table
	PivotNames     PivotNames

	LocalCatalog       bool // tables and views last only as long as the job, unless a catalog keeps them
	LastingTemporaries bool // a GLOBAL TEMPORARY table is declared once, and serves many scripts
	PartitionsLast     bool // PARTITIONED BY (c) moves c behind the other columns
	QueryAddsToList    bool // CREATE TABLE t (a INT) SELECT b: the query's columns are matched by name, or added
	RenameLeavesSchema bool // RENAME db.a TO b puts b in the current database
	ExchangeSwaps      bool // EXCHANGE PARTITION moves rows both ways

	ShortInserts         bool // INSERT may leave the last columns out
	InsertsSkipComputed  bool // computed columns take no position in an INSERT
	InsertsSkipIdentity  bool // nor do IDENTITY columns
	UpdateByAlias        bool // UPDATE x ... FROM t x changes t
	AlwaysRecursive      bool // a CTE sees itself without RECURSIVE
	RowValues            bool // a table's name is also a value: its row
	LateralAliases       bool // a select item may use the alias of an earlier one
	ReusesAliases        bool // and that is so usual that it is likelier than a column that is not declared
	BareFields           bool // the field of a ROW may be named without its column
	BuiltinsOutrankTemps bool // only a TEMPORARY SYSTEM function hides a built-in one
	NumberedFields       bool // struct(a, b) has the fields col1 and col2
	PseudoColumns        []string
}

// PivotNames says how PIVOT names the column for a value and an aggregate.
type PivotNames uint8

// The names for sum(x) AS s and the value 'a'.
const (
	QuotedValueThenAlias PivotNames = iota // 'a'_s
	ValueThenAlias                         // a_s
	ValueAlone                             // a, and a_s only among several aggregates
	AliasThenValue                         // s_a
)
