package diff

import "github.com/riverhead-lineage/riverhead/graph"

// An Input is the two versions, and the jobs elsewhere that use their tables.
type Input struct {
	Old, New []Job
	Others   []*graph.Job
	// Edited reports whether the text behind a gap of the new version is not in the old. It may be nil.
	Edited func(gap graph.Gap) bool
	// The tables of the schemas that each version was read with, which are as the database is, and not as it will be.
	OldSchema, NewSchema []graph.Table
	// What each version, and the other sources, say of owners, tags and masks.
	OldAnnotations, NewAnnotations, OthersAnnotations []graph.Annotation
}

// A Job is a traced job, with what the comparison needs beyond what a store keeps. A file that was not read is a job
// with nothing but a gap.
type Job struct {
	*graph.Job
	// Formulas has a hash of the expression behind each written column, by table and column, and under the column ""
	// one of the conditions on the table's rows. Where it has none, the expressions' texts are compared.
	Formulas    map[string]map[string]uint64
	Statements  []Statement
	Definitions []Definition
}

// A Statement is one of a job's, whether or not it writes.
type Statement struct {
	File      string
	Line      int
	Kind      string
	Text      string
	Functions []string // those not built into the engine
}

// A Definition is something that a statement makes, alters or drops.
type Definition struct {
	Statement
	Object    Object
	Name      string
	Dropped   bool // or renamed away
	Guarded   bool // by IF EXISTS or IF NOT EXISTS
	Rebuilt   bool // dropped, and made anew from a query
	Temporary bool
}

// Object says what a Definition is of.
type Object uint8

// The objects.
const (
	TableObject Object = iota
	DatabaseObject
	FunctionObject
)
