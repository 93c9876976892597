package resolve

import (
	"cmp"
	"slices"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A table is what is known of a dataset. Once it is declared it is shared, and a change makes a copy.
type table struct {
	graph.Table
	traits
	indexed sync.Once
	index   nameIndex
}

type traits struct {
	inferred   bool                          // the columns are only those of an earlier INSERT's select list
	external   bool                          // a local name for a dataset elsewhere, of which it may show only a part
	virtual    []string                      // columns that take no position in an INSERT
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

// spelling gives a column's name in the graph.
func (t *table) spelling(column string) string { return column }

func (t *table) nameAt(position int) string { return t.Columns[position].Name }

func (t *table) names() nameIndex {
	t.indexed.Do(func() { t.index = newNameIndex(len(t.Columns), t.nameAt) })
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
	return len(t.Columns) == 0 || t.position(graph.AllColumns) >= 0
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

// altered gives the table after ALTER TABLE. Applying a change twice does no harm, since the DDL may already have it.
func (t *table) altered(changes []sql.Change) *table {
	t = t.clone()
	for _, change := range changes {
		switch change.Kind {
		case sql.AddColumn, sql.AddPartitionBy:
			t.addColumn(change)
		case sql.ChangeColumn:
			t.changeColumn(change)
		case sql.DropColumn:
			t.Columns = slices.DeleteFunc(t.Columns, func(c graph.Column) bool { return c.Name == change.Old })
		case sql.ClearColumns:
			t.Columns = slices.DeleteFunc(t.Columns, func(c graph.Column) bool { return !c.Partition })
			t.Columns = append(t.Columns, graph.Column{}) // keeps addColumn from taking the table for an unknown one
		case sql.SetLocation:
			t.Location = folderName(change.Text, false)
		case sql.SetComment:
			t.Comment = change.Text
		case sql.AddLocation, sql.SetOption:
		}
	}
	t.Columns = slices.DeleteFunc(t.Columns, func(c graph.Column) bool { return c.Name == "" })
	return t
}

func (t *table) addColumn(change sql.Change) {
	if len(t.Columns) == 0 {
		t.Columns, t.Derived = []graph.Column{{Name: graph.AllColumns}}, true
	}
	if columnIndex(t.Columns, change.Column.Name) >= 0 {
		return
	}
	at := len(t.Columns)
	partition := change.Kind == sql.AddPartitionBy
	for !partition && at > 0 && (t.Columns[at-1].Partition || t.Columns[at-1].Name == "") {
		at--
	}
	if change.Column.Virtual {
		t.virtual = append(slices.Clip(t.virtual), change.Column.Name)
	}
	t.place(declaredColumn(change.Column, partition), at, change)
}

func (t *table) changeColumn(change sql.Change) {
	at := columnIndex(t.Columns, change.Old)
	if at < 0 {
		return
	}
	old, def := t.Columns[at], change.Column
	t.Columns = slices.Delete(t.Columns, at, at+1)
	t.place(graph.Column{
		Name: cmp.Or(def.Name, old.Name), Type: cmp.Or(def.Type, old.Type), Comment: cmp.Or(def.Comment, old.Comment),
		Partition: old.Partition,
	}, at, change)
}

func (t *table) place(c graph.Column, at int, change sql.Change) {
	if after := columnIndex(t.Columns, change.After); change.First {
		at = 0
	} else if change.After != "" && after >= 0 {
		at = after + 1
	}
	t.Columns = slices.Insert(t.Columns, at, c)
}

func declaredColumn(def sql.ColumnDef, partition bool) graph.Column {
	return graph.Column{Name: def.Name, Type: def.Type, Comment: def.Comment, Partition: partition}
}
