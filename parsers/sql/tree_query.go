package sql

// A Query has exactly one of Select, Branches and Values. TABLE t is read as SELECT * FROM t.
type Query struct {
	With      []CTE
	Recursive bool
	Select    *Select
	Branches  []Branch  // a chain of set operations, flat and left to right; a lone (query) with its own clauses is one branch
	Values    [][]*Expr // rows of nothing but constants may be left out, after the first
	OrderBy   []*Expr   // also SORT, DISTRIBUTE and CLUSTER BY
	Limit     []*Expr   // those of LIMIT, OFFSET and FETCH
}

// A CTE has a Query; or in PostgreSQL a Write with RETURNING; or in ClickHouse a Value.
type CTE struct {
	Name    string
	Columns []string
	Query   *Query
	Write   Statement
	Value   *Expr
	Added   []AddedColumn
}

// An AddedColumn is one that SEARCH or CYCLE computes from some of a CTE's others.
type AddedColumn struct {
	Name string
	From []string
}

// SetOp joins a Branch to those before it.
type SetOp uint8

// The set operations. The first branch has Union.
const (
	Union SetOp = iota
	Intersect
	Except
)

// A Branch is one operand of a set operation.
type Branch struct {
	Op     SetOp
	All    bool
	ByName bool
	Query  *Query
}

// A Select is one query block.
type Select struct {
	Distinct   bool
	AsStruct   bool // as a value, it is a struct of its columns
	AsValue    bool // its columns are the fields of its one item
	Items      []Item
	Transform  *Transform // Items are then the script's input
	From       []*Source
	Where      *Expr
	GroupBy    []*Expr // every key, with ROLLUP, CUBE and GROUPING SETS flattened; also DISTINCT ON
	GroupByAll bool
	Filters    []*Expr // HAVING, QUALIFY, CONNECT BY, START WITH
	Windows    []*Window
	Named      []Item // expressions whose names hide columns throughout the block
}

// An Item is one entry of a select list.
type Item struct {
	Expr    *Expr
	Alias   string
	Aliases []string // explode(m) AS (k, v)
}

// Transform is Hive's TRANSFORM, MAP or REDUCE.
type Transform struct {
	Span
	Columns []string // empty without AS
}

// JoinKind says whose columns remain after a join.
type JoinKind uint8

// The kinds of join.
const (
	Inner JoinKind = iota // also a comma, CROSS JOIN, APPLY and LATERAL VIEW
	Left
	Right
	Full
	LeftSemi  // and ANTI: only the left side remains
	RightSemi // and ANTI: only the right side remains
)

// A Source is one entry of a FROM clause, with the join that ties it to the entries before it.
// Exactly one of Table, Path, Remote, Query, Call, Group and Reshape is set.
type Source struct {
	Span
	Table   Name
	Path    string    // parquet.`/in/shop`, in its own letter case
	Remote  []Option  // a table of another system, as a connector's options would name it
	Query   *Query    // also VALUES
	Call    *Expr     // UNNEST, LATERAL VIEW, TABLE(f(...)), JSON_TABLE, a parameterised view
	Group   []*Source // joins in parentheses
	Reshape *Reshape

	MorePaths   []string // of files like those at Path
	Alias       string
	Columns     []string // the alias's column list, or JSON_TABLE's
	AliasUnused bool     // of an array, whose elements' fields must then be named without it
	Lateral     bool
	LateralView bool
	Ordinality  bool
	Position    string   // the column that WITH OFFSET or AT adds
	AsOf        *Expr    // what else picks its rows: FOR SYSTEM_TIME AS OF, MATCH_CONDITION, ARRAY JOIN
	Sample      []*Expr  // TABLESAMPLE (BUCKET ... ON these)
	Options     []Option // Flink's /*+ OPTIONS(...) */

	Join       JoinKind
	Natural    bool
	On         *Expr
	Using      []string
	UsingAlias string // USING (a) AS this
}

// A Reshape turns the rows of Input into others. Exactly one of Pivot, Unpivot, Match and Model is set.
type Reshape struct {
	Input   []*Source
	Pivot   *Pivot
	Unpivot *Unpivot
	Match   *Match
	Model   *Model
}

// Pivot is PIVOT (Aggregates FOR Keys IN (Values)).
type Pivot struct {
	Aggregates []Item
	Keys       []*Expr
	Values     []Item  // none where the data decides them
	Among      *Expr   // the query that gives the values
	GroupBy    []*Expr // none where all other columns are kept
}

// Unpivot is UNPIVOT (Values FOR Labels IN (Groups)); each group has one column for each of Values.
type Unpivot struct {
	Values []string
	Labels []string
	Groups [][]*Expr
}

// Match is MATCH_RECOGNIZE.
type Match struct {
	PartitionBy []*Expr
	OrderBy     []*Expr
	Measures    []Item
	AllRows     bool
	Variables   []string // those of PATTERN and SUBSET
	Define      []*Expr
}

// Model is Oracle's MODEL, with the clauses of its block that come before it.
type Model struct {
	Where   *Expr
	GroupBy []*Expr
	Columns []Item // PARTITION BY, DIMENSION BY and MEASURES
	Rules   []Assignment
	Keys    []*Expr // the queries that choose the cells of rules
}
