package sql

// A Statement is a pointer to one of the types below, or a *Query.
type Statement interface{ statement() }

// A Target is a table or a path that is written.
type Target struct {
	Span
	Table     Name
	Path      string   // as written; Table is then empty
	Remote    []Option // a dataset of another system, as a connector's options would name it; Table is then empty
	Local     bool     // Path is on the client's disk
	Alias     string
	Columns   []string
	Partition []PartitionKey
	Options   []Option // Flink's /*+ OPTIONS(...) */
}

// A PartitionKey is one entry of PARTITION (dt = '1', site).
type PartitionKey struct {
	Name   string
	Static bool
	Value  Span
}

// Insert is INSERT, REPLACE or UPSERT, and any query that writes to a path.
// INSERT ... SET a = 1 is read as a column list with VALUES.
type Insert struct {
	Span
	With       []CTE // before the INSERT
	Recursive  bool
	Target     Target
	Overwrite  bool
	ByName     bool
	Lenient    bool         // with ByName: columns that the target lacks are left out
	Query      *Query       // nil for DEFAULT VALUES
	When       *Expr        // Oracle's INSERT ALL WHEN
	OnConflict []Assignment // ON DUPLICATE KEY UPDATE, ON CONFLICT DO UPDATE
	Where      *Expr        // of DO UPDATE, and REPLACE WHERE
	RowAlias   string       // VALUES (...) AS new
	RowColumns []string     // ... AS new (a, b)
	Returning  []Item
}

// MultiInsert is FROM ... INSERT ... INSERT ..., and Oracle's INSERT ALL. Each branch selects from From, and the
// From of its own Select holds only its lateral views. A branch without a target is a plain query.
type MultiInsert struct {
	With      []CTE
	Recursive bool
	From      []*Source
	Branches  []*Insert
}

// An Assignment is SET c = v, or SET (a, b) = v where v is a Row or a Subquery.
type Assignment struct {
	Columns []Name
	Value   *Expr
}

// Update changes rows of Tables: one, or in MySQL several joined. In SQL Server the table may be an alias in From.
type Update struct {
	With      []CTE
	Recursive bool
	Tables    []*Source
	Set       []Assignment
	From      []*Source
	Where     *Expr
	OrderBy   []*Expr
	Returning []Item
}

// Delete removes rows of Targets, which name entries of From; without Targets, of the first entry.
type Delete struct {
	With      []CTE
	Recursive bool
	Targets   []Name
	From      []*Source // USING included
	Where     *Expr
	OrderBy   []*Expr
	Returning []Item
}

// Merge is MERGE INTO Target USING Using ON On.
type Merge struct {
	With      []CTE
	Target    *Source
	Evolves   bool // the source's other columns are added to the target
	Using     []*Source
	On        *Expr
	Keys      []string // USING (keys), in its place
	Actions   []MergeAction
	Returning []Item
}

// A MergeAction is one WHEN clause. An INSERT has Values, an UPDATE has Set, and a DELETE has neither.
type MergeAction struct {
	Span
	Conditions []*Expr
	Insert     bool
	Star       bool   // UPDATE SET * and INSERT *
	Except     *Extra // of that star
	Set        []Assignment
	Columns    []string
	Values     []*Expr
}

// CreateTable makes a table or a view. ALTER VIEW AS, CACHE TABLE AS, SELECT INTO and MaxCompute's @name := are
// read as it too.
type CreateTable struct {
	Span        // of the name
	Name        Name
	View        bool
	Temporary   bool // also a cached view, a @variable and a #table
	Altered     bool // by ALTER VIEW, which leaves a temporary view temporary
	IfNotExists bool
	Replace     bool        // a table, by OR REPLACE
	Columns     []ColumnDef // a definition without a type only names a column of Query
	Partition   []ColumnDef // a definition without a type names a column of Columns or Query
	Parameters  []Parameter
	Like        []Name   // also INHERITS and PARTITION OF
	BeforeLike  int      // how many of Columns come before those of Like
	Excluding   []string // what Flink's LIKE leaves out: options, generated, metadata
	Comment     string
	Location    string
	Forwards    Name     // the table that keeps its rows, as for ClickHouse's Distributed
	Provider    string   // USING jdbc, ENGINE = mysql, STORED BY 'class'; in lower case
	Options     []Option // WITH, OPTIONS, PROPERTIES, TBLPROPERTIES
	Watermark   *Expr
	HasQuery    bool
	Query       *Query // nil while skimming
	NoData      bool   // WITH NO DATA
}

// A Parameter is one of a parameterised view's.
type Parameter struct {
	Name    string   // with its @
	Columns []string // of a table; * stands for any further ones
}

// A ColumnDef defines a column.
type ColumnDef struct {
	Name      string
	Type      string // as written
	Comment   string
	Computed  *Expr // AS expr, GENERATED ALWAYS AS (expr)
	Virtual   bool  // takes no position in an INSERT: Flink's computed and METADATA VIRTUAL columns
	Metadata  bool
	Invisible bool // nor is it among those of a star
	Required  bool // NOT NULL, and nothing fills it unasked
}

// An Option is a key, in lower case, with its value.
type Option struct{ Key, Value string }

// AlterTable holds those changes to a table or view that bear on its shape. Others leave Changes empty.
// COMMENT ON is read as it too.
type AlterTable struct {
	Name       Name
	Changes    []Change
	Partitions []PartitionKey // of those that it adds, drops or changes
}

// ChangeKind says what a Change does.
type ChangeKind uint8

// The kinds of change.
const (
	AddColumn      ChangeKind = iota // Column, First, After
	ChangeColumn                     // Old becomes Column, whose empty fields stay as they were; First, After
	DropColumn                       // Old
	ClearColumns                     // REPLACE COLUMNS, followed by an AddColumn for each
	SetLocation                      // Text
	AddLocation                      // Text: the location of a partition
	SetComment                       // Text
	SetOption                        // Old is the key, Text the value
	SetOptional                      // Old gains a default, or loses its NOT NULL
	AddPartitionBy                   // Column
)

// A Change is one action of ALTER TABLE.
type Change struct {
	Kind   ChangeKind
	Old    string
	Column ColumnDef
	First  bool
	After  string
	Text   string
}

// Rename renames tables, in order.
type Rename struct{ Pairs [][2]Name }

// Drop is DROP or TRUNCATE of tables or views.
type Drop struct {
	Names    []Name
	Truncate bool
	IfExists bool
}

// Copy moves whole rows: LOAD DATA, COPY, EXPORT, IMPORT, UNLOAD, CLONE, EXCHANGE PARTITION, REPLACE WITH TABLE.
// A side with neither table nor path is the client's standard input or output.
type Copy struct {
	Verb   string // load, copy, export, import, unload, clone, exchange
	From   Target
	To     Target
	ByName bool
	Swap   bool         // the rows move both ways
	Create bool         // To is made in the shape of From
	Set    []Assignment // LOAD DATA ... SET
}

// Several is one statement that does the work of some others, in order.
type Several struct {
	Verb       string
	Statements []Statement
}

// CreateStage declares a stage whose files lie at a URL. Any other is an Other.
type CreateStage struct {
	Name Name
	URL  string
}

// Use changes the current database, schema or catalog. SET search_path is read as it too.
type Use struct {
	Name    Name
	Catalog bool
	Schema  bool
	Others  []string // the schemas to search after it
}

// Set gives a setting or a variable its value. The key keeps its letter case and any hivevar: or hiveconf: prefix.
type Set struct{ Key, Value string }

// Evaluate computes expressions and keeps nothing: DO, the condition of an IF.
type Evaluate struct {
	Exprs []*Expr
}

// CreateFunction declares a user-defined function or macro; ALTER FUNCTION is read as it too.
type CreateFunction struct {
	Name      Name
	Temporary bool
	System    bool
	Class     string
	Jars      []string
	Reads     bool // its body holds a query

	IfNotExists bool
	Macro       *Expr // the body of Hive's
}

// CreateDatabase declares a database whose tables lie in a folder of its choice. Any other is an Other.
type CreateDatabase struct {
	Name     Name
	Location string
}

// CreateCatalog declares a catalog of Flink, Doris or StarRocks.
type CreateCatalog struct {
	Name    string
	Options []Option
}

// Explain describes Statement, and runs it only with Analyze. PREPARE is read as it too.
type Explain struct {
	Verb      string // explain or prepare
	Name      string // by which EXECUTE runs Body
	Body      Span
	Analyze   bool
	Statement Statement
}

// Opaque may move data in a way that cannot be read: a routine in JavaScript, another script.
type Opaque struct {
	Verb    string
	Subject string // what is called, if it has a name
}

// Other moves no data: SHOW, GRANT, ANALYZE, CREATE INDEX, BEGIN STATEMENT SET.
type Other struct {
	Verb  string // its first one or two words, in lower case
	Table Name   // the table that it is about, if any

	Dropped *Dropped
}

func (*Query) statement()          {}
func (*Insert) statement()         {}
func (*MultiInsert) statement()    {}
func (*Update) statement()         {}
func (*Delete) statement()         {}
func (*Merge) statement()          {}
func (*CreateTable) statement()    {}
func (*AlterTable) statement()     {}
func (*Rename) statement()         {}
func (*Drop) statement()           {}
func (*Copy) statement()           {}
func (*Several) statement()        {}
func (*CreateStage) statement()    {}
func (*Use) statement()            {}
func (*Set) statement()            {}
func (*Evaluate) statement()       {}
func (*CreateFunction) statement() {}
func (*CreateDatabase) statement() {}
func (*CreateCatalog) statement()  {}
func (*Explain) statement()        {}
func (*Opaque) statement()         {}
func (*Other) statement()          {}
