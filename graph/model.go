// Package graph holds the lineage model and the names of datasets.
package graph

import (
	"slices"
	"time"
)

// A Job is what its owner would name: a script, a Kettle job for one parameter row, a recurring logged query.
// It owns its steps, dead ends, declarations and gaps, and is stored and replaced as a whole.
type Job struct {
	Source    string       `json:"source"`              // never holds a slash
	Name      string       `json:"name"`                // unique within the source
	Kind      string       `json:"kind"`                // the format it was read from: sql, shell, kettle...
	File      string       `json:"file,omitempty"`      // slash-separated, from the source's root; empty for a logged job
	Calls     []string     `json:"calls,omitempty"`     // the other files that it runs
	Dialect   string       `json:"dialect,omitempty"`   // of its first script
	Steps     []Step       `json:"steps"`               // in the order that they run
	Tables    []Table      `json:"tables,omitempty"`    // what it declares
	Functions []Function   `json:"functions,omitempty"` // what it declares
	Uses      []Use        `json:"uses,omitempty"`      // in the order of its statements
	Routine   string       `json:"routine,omitempty"`   // the procedure, function or trigger that it is
	Task      *Task        `json:"task,omitempty"`      // set for a task of a scheduler
	Owners    []Owner      `json:"owners,omitempty"`    // those that its own text or its records name
	Invokes   []Invocation `json:"invokes,omitempty"`
	Gaps      []Gap        `json:"gaps,omitempty"`
	Runs      *Runs        `json:"runs,omitempty"` // set for a job known from an engine's records
}

// ID names the job across sources.
func (j *Job) ID() string { return j.Source + "/" + j.Name }

// An Invocation is a statement that calls a routine.
type Invocation struct {
	Routine string `json:"routine"` // named as a table of its system would be
	File    string `json:"file,omitempty"`
	Line    int    `json:"line"`
}

// Runs records when a logged job ran.
type Runs struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	Count int       `json:"count"` // len(IDs); a store fills it in
	IDs   []uint64  `json:"-"`     // a hash for each run, sorted, so that importing a log twice counts it once
	// Tasks is the reader's own record of the latest tasks, where a run is several and a later import may hold the rest.
	Tasks string `json:"-"`
}

// A Step is one write with its own reads. It reads the From of each edge, and every To is Target.
type Step struct {
	Kind      string    `json:"kind"` // insert, create_table, create_view, load, sqoop_import...
	File      string    `json:"file,omitempty"`
	Line      int       `json:"line"`
	Dialect   string    `json:"dialect,omitempty"`
	SQL       string    `json:"sql"` // or the command; variables filled in, passwords masked
	Target    string    `json:"target"`
	Edges     []Edge    `json:"edges"`
	Functions []string  `json:"functions,omitempty"` // those not built into the engine
	Flat      bool      `json:"flat,omitempty"`      // the lines of SQL are not its file's
	Through   []Passage `json:"through,omitempty"`   // what filled the temporary tables and variables that it reads, nearest first
}

// A Passage is a statement that is no step, since what it writes is folded away.
type Passage struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	SQL  string `json:"sql"`
	Flat bool   `json:"flat,omitempty"`
}

// MostPassages is how many a step keeps.
const MostPassages = 16

// An Edge says that one table feeds another.
type Edge struct {
	From    string       `json:"from"`
	To      string       `json:"to"`
	Columns []ColumnEdge `json:"columns,omitempty"`
}

// OnlyPicksRows reports whether a table's columns only join or filter its own rows, as in DELETE FROM t WHERE expired.
// Those columns are in use, but the table does not feed itself: the edge counts only where columns are asked for.
func (e Edge) OnlyPicksRows() bool {
	return e.From == e.To && len(e.Columns) > 0 && !slices.ContainsFunc(e.Columns, func(c ColumnEdge) bool { return c.To != "" })
}

// A ColumnEdge says how a column of an Edge's From shapes its To. Row edges have no To.
type ColumnEdge struct {
	From        string `json:"from"`
	To          string `json:"to,omitempty"`
	FromField   string `json:"fromField,omitempty"` // the part of From that is read, as in ColumnPath.Field
	ToField     string `json:"toField,omitempty"`   // the part of To that it fills
	Kind        Kind   `json:"kind"`
	KeepsFields bool   `json:"keepsFields,omitempty"`                 // though it is no plain copy, each field of the value stays that field
	Change      Change `json:"change,omitempty" enum:"added,removed"` // only in a view between two dates
	Expression  string `json:"expression,omitempty"`                  // empty for a plain copy, and for row edges but a plan's constraints
	Mask        string `json:"mask,omitempty"`                        // the masking function that all of the value passes through
	Span        Span   `json:"span,omitzero"`                         // zero when the cause is not in the step's own text
}

// A Span is a start and an end byte offset in a step's SQL.
type Span [2]int32

// AllColumns stands at both ends of a ColumnEdge where a table of unknown shape is copied whole:
// any column of the source may feed the column of the same name. At one end alone, it is every column of that table.
// Among a Table's columns it means "and others, unknown".
const AllColumns = "*"

// Kind says how one column shapes another. The kinds are OpenLineage's.
type Kind string

// The value kinds, then Window, which joins two columns without passing a value, then the row kinds.
const (
	Identity       Kind = "identity"
	Transformation Kind = "transformation"
	Aggregation    Kind = "aggregation"
	Conditional    Kind = "conditional"
	Window         Kind = "window"
	Join           Kind = "join"
	Filter         Kind = "filter"
	GroupBy        Kind = "group_by"
	Sort           Kind = "sort"
)

// IsValue reports whether column traversals follow this kind by default.
func (k Kind) IsValue() bool {
	return k == Identity || k == Transformation || k == Aggregation || k == Conditional
}

// A Table is any dataset: table, view, folder or topic.
type Table struct {
	Name     string    `json:"name"`
	Kind     TableKind `json:"kind"`
	Comment  string    `json:"comment,omitempty"`
	Location string    `json:"location,omitempty"` // the name of the folder that holds its files
	Hosts    []string  `json:"hosts,omitempty"`
	Columns  []Column  `json:"columns,omitempty"` // in order, partition columns last; empty when only hosts are known
	Derived  bool      `json:"derived,omitempty"` // the columns come from a query, so plain DDL elsewhere outranks them
}

// TableKind tells datasets apart.
type TableKind string

// The kinds of dataset.
const (
	PlainTable TableKind = "table"
	View       TableKind = "view"
	Folder     TableKind = "folder"
	Topic      TableKind = "topic"
)

// A Column belongs to a Table. Its name is in lower case.
type Column struct {
	Name      string `json:"name"`
	Type      string `json:"type,omitempty"`
	Comment   string `json:"comment,omitempty"`
	Partition bool   `json:"partition,omitempty"`
	Required  bool   `json:"required,omitempty"`                            // NOT NULL with no default, so every INSERT must fill it
	Change    Change `json:"change,omitempty" enum:"added,removed,changed"` // only in a view between two dates
}

// A Function is a user-defined function, as CREATE FUNCTION declares it.
type Function struct {
	Name  string   `json:"name"`
	Class string   `json:"class,omitempty"`
	Jars  []string `json:"jars,omitempty"`
}

// CopiesAll reports whether the edge copies a table of unknown shape whole.
func (e ColumnEdge) CopiesAll() bool { return e.From == AllColumns && e.To == AllColumns }
