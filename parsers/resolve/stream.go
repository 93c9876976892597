package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A Stream is rows on their way from some tables to another, outside SQL: in sqoop, DataX or Kettle.
type Stream struct {
	Fields  []Field
	Open    []string // tables of unknown shape whose other columns are fields too
	Rows    []Source // the columns that filter, join, group or sort it
	Reads   []string // every table behind it
	Formula uint64   // of the conditions on its rows; see Result.Formulas

	openAt int // the number of Fields that come before the columns of Open
}

// A Field is a column of a Stream. A constant has no sources.
type Field struct {
	Name    string // in lower case
	Sources []Source
	Formula uint64 // of how it is computed; when zero, its sources stand for that
}

// A Source is a column of a dataset, and how it shapes a field.
type Source struct {
	Table      string // as Session.Name gives it
	Column     string
	Field      string // the only part of it that is read
	Kind       graph.Kind
	Expression string
}

// Field finds a field by name, in any letter case. An unlisted name belongs to the open table if there is just one.
func (s Stream) Field(name string) (Field, bool) {
	name = ColumnName(name)
	if i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return s.Fields[i], true
	}
	if len(s.Open) == 1 {
		return Field{Name: name, Sources: []Source{{Table: s.Open[0], Column: name, Kind: graph.Identity}}}, true
	}
	return Field{Name: name}, false
}

// ColumnName gives the graph's name for a column as a job file writes it, perhaps with the quotes that a keyword needs.
func ColumnName(written string) string { return lowerName(strings.Trim(written, "`\"[] \t\r\n")) }

// A Write puts a Stream into a dataset, as one step.
type Write struct {
	Origin
	Kind      string // sqoop_import, datax, kettle...
	Text      string // the evidence to show; passwords in it are masked
	Dialect   string // of Text, if it is SQL
	Functions []string
	From      Stream
	To        Dataset
	Columns   []string // the target column of each field; without them, the target's own in order
	ByName    bool     // each field goes to the column of its own name
	Static    []string // partition columns that get a constant, and so take no position
}
