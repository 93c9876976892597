package engine

// Syntax states how an engine's grammar differs. One grammar reads them all, so only what would be ambiguous is here.
type Syntax struct {
	// Names of tables.
	DottedQuotes     bool // `db.t` is two names
	DashedNames      bool // my-project.dataset.t, and t_* for all the tables that start so
	EmptySchemas     bool // db..t
	IdentifierClause bool // IDENTIFIER(variable)
	StringTables     bool // FROM 'db.t'
	FileTables       bool // FROM 'orders.csv'
	PathTables       bool // FROM parquet.`/in/orders`
	Stages           bool // @stage/path is a folder
	LiveSchema       bool // live.t is the pipeline's own t
	AtVersions       bool // t@v3 is t
	DatabaseLinks    bool // t@link
	Inheritance      bool // ONLY t, t*

	// Queries.
	FromFirst          bool // FROM t SELECT a
	FromAlone          bool // FROM t
	MapReduce          bool // MAP a USING 'script'
	Top                bool // TOP (n), in writes too
	AliasFirst         bool // SELECT alias = expr
	ColonAliases       bool // SELECT alias: expr
	NamedExpressions   bool // WITH expr AS name, f(expr AS name); any alias may be used anywhere in its block
	TrailingCommas     bool // SELECT a, FROM t
	LateExclude        bool // SELECT *, a EXCLUDE b, c
	EmptySelects       bool // SELECT FROM t
	IntoVariables      bool // SELECT a INTO name sets a variable, and makes no table
	RegexColumns       bool // `(dt)?+.+`
	AliasedRows        bool // VALUES (1 AS a), and VALUES (1) t (a)
	ValuesFunction     bool // VALUES(c) is a call
	BareHints          bool // t (NOLOCK)
	TableProperties    bool // t ('key' = 'value')
	NamedPartitions    bool // PARTITION (p1) names a partition and no column
	PivotTakesAll      bool // PIVOT applies to the whole FROM, and not to its last table
	StreamReads        bool // FROM STREAM t
	ParameterisedViews bool // FROM v(t, 1)
	NestedTables       bool // FROM t, t.items looks into a column
	UnnestGivesValue   bool // in UNNEST(a) AS x, x is the element and not a table
	PositionalColumns  bool // $1 is the first column
	ColumnsFunction    bool // COLUMNS('regex') is a star

	// Expressions.
	Arrow               Arrow
	ValueWords          []string // that stand for a value, as SYSDATE does, and are never columns
	DateParts           DateParts
	TypedStrings        bool     // any type name before a string makes a constant
	BareIntervals       bool     // 30 days
	StringIntervals     bool     // '30' days
	IntervalExpressions bool     // INTERVAL '1' + a DAY
	ArrayIsAName        bool     // array[0] looks into a column
	ColonPaths          bool     // v:a.b
	Sequences           bool     // s.NEXTVAL
	PostfixIsNull       bool     // a ISNULL
	PostfixAttributes   bool     // a (DATE, FORMAT 'YYYY')
	BinaryOperator      bool     // BINARY a
	ConvertTypeFirst    bool     // CONVERT(type, a)
	ConvertTypeLast     bool     // CONVERT(a, type)
	Methods             []string // in a.value(x), a is a column. One that ends in * stands for all that start so
	StaticMethods       bool     // type::f(a)
	Ternary             bool     // a ? b : c
	ParametricCalls     bool     // quantile(0.9)(a)
	TypedParameters     bool     // {name:Type}
	TablesAfterIn       bool     // a IN t
	MiningFunctions     bool     // PREDICTION(model USING a, b)
	ChainedCalls        bool     // a.upper() is upper(a)
	ModelArguments      bool     // f(MODEL m)
	FunctionPrefixes    bool     // project:f(a), ::f(a)
	JavaCode            bool     // new Integer(a).toString(), and #CODE blocks

	// Statements.
	OptionalInto     bool // INSERT t
	ReplaceInserts   bool // REPLACE writes rows, and makes no table or view
	BareTargetAlias  bool // INSERT INTO t x (x.a)
	FieldTargets     bool // in INSERT INTO t (a.b), a is the column
	SharedWith       bool // several INSERTs may follow one WITH
	DeleteUsingAll   bool // DELETE FROM t USING t JOIN u lists the target again
	QueryNeedsAs     bool // a SELECT on the line after CREATE TABLE is another statement
	OneAlteration    bool // ALTER TABLE has one action, so its commas part columns
	ChangeType       bool // CHANGE c TYPE int renames nothing
	AlterRedefines   bool // ALTER FUNCTION and ALTER PROCEDURE give a whole definition
	SearchPath       bool // SET search_path
	TableVariables   bool // @name := query
	StatementSets    bool // EXECUTE STATEMENT SET, COMPILE PLAN
	OptionHints      bool // /*+ OPTIONS(...) */ may lead a name to another dataset
	MySQLGrammar     bool // vitess's parser reads it
	LineSettings     bool // SET takes the rest of its line as it stands
	ResourceCommands bool // ADD JAR, DELETE FILE
	ConsoleCommands  bool // TUNNEL, WAIT, ALIAS
	DotCommands      bool // a line that starts with a dot is for the client
}

// Arrow says what -> does.
type Arrow uint8

// What -> does.
const (
	ArrowMakesLambda Arrow = iota
	ArrowReadsJSON
	ArrowDoesEither // it reads JSON if a constant follows
)

// DateParts says where a date function takes a bare word such as DAY, which is then no column.
type DateParts uint8

// The places of a date part. Every engine has it in EXTRACT and TIMESTAMPADD.
const (
	DatePartsQuoted DateParts = iota
	DatePartsFirst            // DATEADD(day, 1, a)
	DatePartsLast             // DATE_DIFF(a, b, DAY)
)
