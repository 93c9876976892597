package resolve

import (
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/octet"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A table is what is known of a dataset. Once it is declared it is shared, and a change makes a copy.
type table struct {
	graph.Table
	traits
	indexed   sync.Once
	open      bool // it has a star among its columns; set with index
	index     *nameIndex
	surveyed  sync.Once
	structs   bool // some column has fields; set by survey
	mixedCase bool // some column has a capital; set by survey
}

type traits struct {
	inferred   bool                          // the columns are only those of an earlier INSERT's select list
	borrowed   bool                          // a #table that some caller must have made
	external   bool                          // a local name for a dataset elsewhere, of which it may show only a part
	virtual    []string                      // columns that take no position in an INSERT
	invisible  []string                      // nor in a star
	forwards   sql.Name                      // the table that keeps its rows
	metadata   []string                      // Flink's METADATA columns
	computed   map[string][]graph.ColumnEdge // from the dataset's own columns
	functions  []string                      // that its computed columns call
	options    []sql.Option                  // for LIKE to inherit
	twins      []*table                      // other datasets that it means as well: topic 'a;b', tables in one folder
	temporary  *temporary
	parameters []parameter // of a parameterised view
}

// A parameter holds the edges from one table parameter to its view.
type parameter struct {
	isTable bool
	names   []string // that it gives to the columns of its argument
	columns []graph.ColumnEdge
}

func unknownTable(name string) *table {
	return &table{Table: graph.Table{Name: name, Kind: graph.KindOf(name)}}
}

func (t *table) clone() *table {
	c := &table{Table: t.Table, traits: t.traits}
	c.Columns = slices.Clone(t.Columns)
	return c
}

// position gives the place of a declared column, or -1.
func (t *table) position(name string) int { return t.names().find(name, hashName(name), t.nameAt) }

// typeOf gives a column's declared type, or "".
func (t *table) typeOf(column string) string {
	if position := t.position(column); position >= 0 {
		return t.Columns[position].Type
	}
	return ""
}

// spelling gives a column's name in the graph. Only a declaration keeps its letter case, since those who know nothing
// of the table may each spell it their own way.
func (t *table) spelling(column string) string {
	if t.keepsCase() || hasUpperCase(column) {
		if position := t.position(column); position >= 0 {
			return t.Columns[position].Name
		}
		if !strings.Contains(column, "${") {
			return strings.ToLower(column)
		}
	}
	return column
}

func (t *table) keepsCase() bool {
	t.surveyed.Do(t.survey)
	return t.mixedCase
}

func (t *table) hasStructs() bool {
	t.surveyed.Do(t.survey)
	return t.structs
}

func (t *table) survey() {
	for i := range t.Columns {
		c := &t.Columns[i]
		t.structs, t.mixedCase = t.structs || isNested(c.Type), t.mixedCase || hasUpperCase(c.Name)
	}
}

func hasUpperCase(name string) bool {
	// Adding 0x80-c to an ASCII byte sets its high bit if it is c or above.
	for ; len(name) >= 8; name = name[8:] {
		bytes := octet.Of(name)
		if ascii := bytes &^ octet.Highs; (ascii+octet.Ones*(0x80-'A'))&^(ascii+octet.Ones*(0x7f-'Z'))&^bytes&octet.Highs != 0 {
			return true
		}
	}
	for i := range len(name) {
		if name[i]-'A' < 26 {
			return true
		}
	}
	return false
}

func (t *table) nameAt(position int) string { return t.Columns[position].Name }

func (t *table) names() *nameIndex {
	t.indexed.Do(func() {
		t.index = newNameIndex(len(t.Columns), t.nameAt)
		t.open = columnIndex(t.Columns, graph.AllColumns) >= 0
	})
	return t.index
}

func columnIndex(columns []graph.Column, name string) int {
	for i := range columns {
		if columns[i].Name == name {
			return i
		}
	}
	return -1
}

// isOpen reports whether the table may have columns beside the declared ones.
func (t *table) isOpen() bool {
	if len(t.Columns) == 0 {
		return true
	}
	t.names()
	return t.open
}

// partitions lists the partition columns that live in folder names and not in the files.
func (t *table) partitions() (names []string) {
	for _, c := range t.Columns {
		if c.Partition {
			names = append(names, c.Name)
		}
	}
	return names
}

func declaredColumn(def sql.ColumnDef, partition bool) graph.Column {
	return graph.Column{Name: def.Name, Type: def.Type, Comment: def.Comment, Partition: partition, Required: def.Required && !partition}
}
