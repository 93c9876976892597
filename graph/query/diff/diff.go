// Package diff compares two versions of a set of jobs: what changed, what that breaks, and what lies downstream.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A Report is the result of a comparison. Its lists are sorted and never nil.
type Report struct {
	Verdict  Verdict     `json:"verdict"`
	Breaks   []Break     `json:"breaks"`
	Unjudged []graph.Gap `json:"unjudged"` // the gaps that could hide a break
	Accepted []graph.Gap `json:"accepted"` // those that could too, but that the user has accepted
	Notices  []Break     `json:"notices"`  // what is worth a look, and fails nothing
	Tables   []Table     `json:"tables"`   // those that changed

	Tagged      []Exposure `json:"tagged"`
	Owners      []Contact  `json:"owners"`      // who to tell: first those with breaks
	Unowned     []int      `json:"unowned"`     // the indexes of the breaks that have no owner
	KnowsOwners bool       `json:"knowsOwners"` // as in query.Assessment
}

// A Verdict sums a Report up.
type Verdict string

// The verdicts, from best to worst.
const (
	Unchanged Verdict = "unchanged"
	Safe      Verdict = "safe"
	Unjudged  Verdict = "unjudged" // nothing is known to break, but a gap could hide something that does
	Breaking  Verdict = "breaking"
)

// A Place is a line of a job.
type Place struct {
	Source string `json:"source,omitempty"` // only of a job elsewhere
	Job    string `json:"job,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// A Break is something that will fail or give wrong data, at the place that suffers.
type Break struct {
	Code     string `json:"code"`
	Table    string `json:"table,omitempty"` // the one at fault
	Column   string `json:"column,omitempty"`
	Function string `json:"function,omitempty"` // or procedure
	Target   string `json:"target,omitempty"`   // what the statement at Place writes
	Place
	Message string   `json:"message"`
	Owners  []string `json:"owners,omitempty"`
}

// The codes of a Break.
const (
	MissingTable    = "missing_table"
	MissingColumn   = "missing_column"
	MissingField    = "missing_field"
	MissingFunction = "missing_function"
	AmbiguousColumn = "ambiguous_column"
	OmittedColumn   = "omitted_column"
	UnwrittenColumn = "unwritten_column"
	ColumnCount     = "column_count"
	ShiftedValues   = "shifted_values"
	MissingFile     = "missing_file"
	LostWriter      = "lost_writer"
	Cycle           = "cycle"
)

// A Table is one that changed, with all that lies downstream of its changes.
type Table struct {
	Name       string    `json:"name"`
	Status     string    `json:"status"`             // added, removed or changed
	OnlyRead   bool      `json:"onlyRead,omitempty"` // neither version declares or writes it
	Changes    []Change  `json:"changes"`
	Downstream []Reached `json:"downstream"` // nearest first
}

// The statuses of a Table.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// A Change is one difference in a table's columns, or in how they are filled.
type Change struct {
	Kind       string     `json:"kind"`
	Column     string     `json:"column,omitempty"`
	From       string     `json:"from,omitempty"` // the table at an edge's other end
	FromColumn string     `json:"fromColumn,omitempty"`
	EdgeKind   graph.Kind `json:"edgeKind,omitempty"`
	Old        string     `json:"old,omitempty"` // a type, a position or an expression
	New        string     `json:"new,omitempty"`
	Place
}

// The kinds of Change.
const (
	ColumnAdded       = "column_added"
	ColumnRemoved     = "column_removed"
	ColumnMoved       = "column_moved"
	TypeChanged       = "type_changed"
	EdgeAdded         = "edge_added"
	EdgeRemoved       = "edge_removed"
	ColumnEdgeAdded   = "column_edge_added"
	ColumnEdgeRemoved = "column_edge_removed"
	ExpressionChanged = "expression_changed"
	ConditionChanged  = "condition_changed" // of a join, filter or grouping
)

// A Reached is a table downstream of a change.
type Reached struct {
	Table    string   `json:"table"`
	Distance int      `json:"distance"`
	Via      string   `json:"via"`               // the table before it on a shortest way
	Columns  []string `json:"columns,omitempty"` // empty when whole rows are affected
}

type comparison struct {
	old, new, others *version
	input            Input
	report           *Report

	brought, former []graph.Gap // of the new version
	doubts          []graph.Gap // that the comparison itself raises
	harmed          map[string]graph.Asset
	widened         []graph.Asset
	harmedFunctions []string
	overtaken       map[string]bool   // the tables that the change reshapes, though they were traced by a schema
	called          map[string][]call // filled on demand
}

// Compare never looks at the names of jobs and files to tell a change, so moving one is none.
func Compare(in Input) *Report {
	others := make([]Job, len(in.Others))
	for i, job := range in.Others {
		others[i].Job = job
	}
	c := comparison{
		old: index(in.Old, false), new: index(in.New, false), others: index(others, true), input: in,
		report: &Report{Breaks: []Break{}, Unjudged: []graph.Gap{}, Accepted: []graph.Gap{}, Notices: []Break{}, Tables: []Table{}},
		harmed: map[string]graph.Asset{},
	}
	c.addSchemas()
	c.sortGaps()
	for _, name := range sortedUnion(c.old.tables, c.new.tables) {
		if table, changed := c.compareTable(name); changed {
			table.Downstream = c.downstream(table)
			c.report.Tables = append(c.report.Tables, table)
			c.harmReshaped(table)
		}
		c.findBreaks(name)
	}
	c.findShifts()
	c.findDrops()
	c.findMissingFunctions()
	c.findCycles()
	c.findUnjudged(c.breaksFromGaps())
	return c.finish()
}

func (c *comparison) addBreak(b Break, format string, args ...any) {
	b.Message = fmt.Sprintf(format, args...)
	c.report.Breaks = append(c.report.Breaks, b)
}

func (c *comparison) addNotice(b Break, format string, args ...any) {
	b.Message = fmt.Sprintf(format, args...)
	c.report.Notices = append(c.report.Notices, b)
}

func (c *comparison) breakUse(code string, u use, column, format string, args ...any) {
	c.addBreak(Break{Code: code, Table: u.Table, Column: column, Target: u.Target, Place: u.place()}, format, args...)
}

// inOrder keeps one of each for a statement, however many jobs run it and however many targets it has.
func inOrder(breaks []Break) []Break {
	order := func(a, b Break) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Table, b.Table), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Function, b.Function), cmp.Compare(b.Target, a.Target), cmp.Compare(a.Job, b.Job))
	}
	slices.SortStableFunc(breaks, order)
	return slices.CompactFunc(breaks, func(a, b Break) bool {
		if a.File != "" {
			a.Job = b.Job
		}
		if a.Target == "" || b.Target == "" {
			a.Target = b.Target
		}
		return order(a, b) == 0
	})
}

func (c *comparison) finish() *Report {
	r := c.report
	r.Breaks, r.Notices = inOrder(slices.DeleteFunc(r.Breaks, c.isHistory)), inOrder(r.Notices)
	c.findExposures()
	c.findOwners()
	switch {
	case len(r.Breaks) > 0:
		r.Verdict = Breaking
	case len(r.Unjudged) > 0:
		r.Verdict = Unjudged
	case len(r.Tables)+len(r.Notices)+len(r.Accepted)+len(r.Tagged) > 0:
		r.Verdict = Safe
	default:
		r.Verdict = Unchanged
	}
	return r
}
