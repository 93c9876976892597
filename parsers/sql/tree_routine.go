package sql

// The statements that hold others. Only Parser.NextWhole gives them; the simple statements inside are Parsed of their own.

// A Block is BEGIN ... END, with what it declares first in its Body.
type Block struct {
	Body     []*Parsed
	Handlers [][]*Parsed // any of which may take over at any point of Body
}

// An If is IF or CASE: one of its arms runs, or none if each has a Test.
type If struct {
	Subject *Parsed // of CASE x WHEN ...
	Arms    []Arm
}

// An Arm is one way through an If.
type Arm struct {
	Test *Parsed // nil for ELSE
	Body []*Parsed
}

// A Loop runs its Body any number of times.
type Loop struct {
	Head *Parsed // WHILE's test, or what gives FOR's variable its values; nil where only a Jump ends the loop
	Body []*Parsed
}

// Labelled is a place that a Jump names.
type Labelled struct {
	Name  string
	Inner *Parsed // the block or loop that has the label, if any
}

// A Definition is a routine or package with its body.
type Definition struct {
	Head    *Parsed // a Routine
	Routine *Routine
	Body    []*Parsed
	Source  string // all of it, as the script has it; empty inside another
}

// RoutineKind says what a Routine is.
type RoutineKind uint8

// The kinds of routine.
const (
	Procedure RoutineKind = iota
	Function
	Trigger     // also a rule or an event, which nothing calls either
	PackageSpec // its Body only declares
	PackageBody // or a type's; its Body declares, defines routines, and may end in a Block
)

// Routine is what comes before the body of a Definition.
type Routine struct {
	Kind       RoutineKind
	Name       Name
	Temporary  bool
	Executes   bool // its body has dynamic SQL that is not one string
	IsPlainSQL bool // LANGUAGE SQL
	Parameters []Local
	Returns    Type
	Result     string // the table variable that a T-SQL function fills

	Table    Name     // a trigger's
	Rows     []string // the records that stand for a row of Table, the new one first
	RowSets  []string // the tables that stand for its changed rows
	IsCaller bool     // its bare names are the caller's, and not its owner's
	Path     *Use     // where its bare names live, if it says
}

// A Local is a variable, cursor or parameter as it is declared.
type Local struct {
	Name       string // with its @, if it has one
	Type       Type
	From       *Rows   // its first value, or default
	Cursor     *Query  // run when it is opened
	Parameters []Local // of the cursor
	Alias      string  // the parameter that it is another name for
	In, Out    bool
	Constant   bool
	OfLoop     bool // it is the row or counter of a FOR
}

// A Type is as much of a variable's type as gives it a shape.
type Type struct {
	Name   Name // of a type, or of the table, cursor or variable that it copies
	Row    bool // %ROWTYPE
	Fields []string
	Table  bool // it is used as a table is
}

// Declare brings variables into scope.
type Declare struct{ Locals []Local }

// DeclareType names a record, a collection or a table type, in a block or with CREATE TYPE.
type DeclareType struct {
	Created bool
	Name    Name
	Type    Type
}

// Rows says where a value or some rows come from. Exactly one of its first six fields is set.
type Rows struct {
	Value   *Expr
	Query   *Query
	Write   Statement // with RETURNING or OUTPUT
	Execute *Execute
	Call    *CallProcedure
	Cursor  Name

	Opens     bool // the Cursor is opened first, with Arguments
	Arguments []Argument
	Each      bool // Value is a list, whose elements are taken in turn
}

// A Place is a variable, or a field of one.
type Place struct {
	Name       Name
	Element    bool // only one element of it, so the others stay
	Subscripts []*Expr
}

// Assign gives variables their values. With no Places the rows are dropped, as by OPEN and PERFORM.
type Assign struct{ Sets []Assigned }

// Assigned is one part of an Assign. Several Places take the columns of From in order; one takes the whole row.
type Assigned struct {
	Places []Place
	From   Rows
}

// InsertRows fills a table from something other than a query: INSERT ... EXEC, OUTPUT ... INTO, VALUES record.
type InsertRows struct {
	Target Target
	From   Rows
}

// Return gives the caller a value or rows, if it has From.
type Return struct {
	From *Rows
	More bool // the routine goes on: RETURN NEXT, RETURN QUERY, PIPE ROW
}

// JumpKind says where a Jump goes.
type JumpKind uint8

// The kinds of jump.
const (
	Leave   JumpKind = iota // out of the loop, or of what has the label
	Iterate                 // to the loop's start
	Goto
	Raise
)

// A Jump ends the way at hand, or with When may do so.
type Jump struct {
	Kind  JumpKind
	Label string
	When  *Expr
}

// An Argument is a value that a routine, a cursor or dynamic SQL is given.
type Argument struct {
	Name  string
	Value *Expr
	Out   bool // where the caller says so
}

// CallProcedure runs a procedure.
type CallProcedure struct {
	Name      Name
	Arguments []Argument
	Result    *Place // EXEC @status = p
	Trigger   bool   // it is a trigger's function, which sees the trigger's rows
}

// Execute runs SQL that is built as the program runs.
type Execute struct {
	Text       *Expr
	Prepared   string // instead of Text
	Using      []Argument
	Parameters *Expr  // text that names them, as sp_executesql has
	Server     string // that runs it
}

// Prepare names text for an Execute.
type Prepare struct {
	Name string
	Text *Expr
}

// A Synonym is another name for a table or routine.
type Synonym struct {
	Name, Target Name
	Public       bool
}

// A Link names another database server: CREATE DATABASE LINK, sp_addlinkedserver.
type Link struct {
	Name     string
	Product  string // as the statement describes it; empty for another of the same engine
	Host     string
	Database string
	User     string
}

func (*Block) statement()         {}
func (*If) statement()            {}
func (*Loop) statement()          {}
func (*Labelled) statement()      {}
func (*Definition) statement()    {}
func (*Routine) statement()       {}
func (*Declare) statement()       {}
func (*DeclareType) statement()   {}
func (*Assign) statement()        {}
func (*InsertRows) statement()    {}
func (*Return) statement()        {}
func (*Jump) statement()          {}
func (*CallProcedure) statement() {}
func (*Execute) statement()       {}
func (*Prepare) statement()       {}
func (*Synonym) statement()       {}
func (*Link) statement()          {}
