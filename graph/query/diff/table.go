package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/migrations"
)

// A table is all that one version says about it.
type table struct {
	name        string
	declaration // that counts; its shape is empty if there is none
	all         []declaration
	location    string
	writers     []step
	readers     []reader
}

type declaration struct {
	shape    []graph.Column
	declarer *job
	derived  bool
	view     bool
	alters   bool // another job makes the table
	rebuilt  bool // its job drops the table, makes it again and fills it
}

func (t *table) declare(declared graph.Table, j *job) {
	if t.location = cmp.Or(t.location, declared.Location); len(declared.Columns) == 0 || migrations.IsUndo(j.File) {
		return
	}
	d := declaration{shape: distinct(declared.Columns), declarer: j, derived: declared.Derived, view: declared.Kind == graph.View}
	made, _ := j.defines(t.name, false)
	if d.alters = made.Kind == "alter_table"; len(t.writers) > 0 && t.writers[len(t.writers)-1].job == j {
		_, dropped := j.defines(t.name, true)
		d.rebuilt = made.Rebuilt || dropped && slices.ContainsFunc(t.writers, func(w step) bool { return w.job == j && len(w.Edges) > 0 })
	}
	if t.all = append(t.all, d); t.declarer == nil || d.outranks(t.declaration) {
		t.declaration = d
	}
}

func (d declaration) outranks(other declaration) bool {
	switch {
	case migrations.Is(d.declarer.File) && migrations.Is(other.declarer.File) && d.derived && other.derived:
		return runsBefore(other.declarer.File, d.declarer.File)
	case d.alters != other.alters && d.derived == other.derived:
		return d.alters == d.derived // plain DDL has all alterations applied, and a query has none
	case d.rebuilt != other.rebuilt:
		return d.rebuilt
	}
	return graph.Table{Columns: d.shape, Derived: d.derived}.Outranks(graph.Table{Columns: other.shape, Derived: other.derived})
}

// rivals gives the declarations that may be the true one just as well as the one that counts.
func (t *table) rivals() (rivals []declaration) {
	for _, d := range t.all {
		superseded := d.derived && migrations.Is(d.declarer.File) && migrations.Is(t.declarer.File)
		if d.declarer != t.declarer && d.derived == t.derived && d.rebuilt == t.rebuilt && !superseded && !d.alters && !t.alters {
			rivals = append(rivals, d)
		}
	}
	return rivals
}

// distinct keeps the first of the columns that share a name.
func distinct(columns []graph.Column) []graph.Column {
	seen := make(map[string]bool, len(columns))
	return slices.DeleteFunc(slices.Clone(columns), func(column graph.Column) bool {
		repeated := seen[column.Name]
		seen[column.Name] = true
		return repeated
	})
}

// position counts from 0, and is -1 for a column that the declaration lacks.
func (d declaration) position(column string) int {
	return slices.IndexFunc(d.shape, func(c graph.Column) bool { return c.Name == column })
}

func (d declaration) column(name string) graph.Column {
	if i := d.position(name); i >= 0 {
		return d.shape[i]
	}
	return graph.Column{}
}

func (d declaration) has(column string) bool { return d.position(column) >= 0 }

// isOpen is true where there may be columns that are not known.
func (d declaration) isOpen() bool { return len(d.shape) == 0 || d.has(graph.AllColumns) }

func (d declaration) mayHave(column string) bool { return d.isOpen() || d.has(column) }

// lacks is true only where no declaration that could count has the column.
func (t *table) lacks(column string) bool {
	return !t.mayHave(column) && !slices.ContainsFunc(t.rivals(), func(d declaration) bool { return d.mayHave(column) })
}

func (t *table) isOwned() bool { return t.declarer != nil || len(t.writers) > 0 }

func (t *table) isFilled() bool { return slices.ContainsFunc(t.writers, step.fills) }

// written gives the columns that the table's writers fill from each table, in the order of their select lists.
func (t *table) written() map[string][]string {
	columns := map[string][]string{}
	for _, w := range t.writers {
		for _, edge := range w.Edges {
			for _, column := range edge.Columns {
				if column.To != "" && !slices.Contains(columns[edge.From], column.To) {
					columns[edge.From] = append(columns[edge.From], column.To)
				}
			}
		}
	}
	return columns
}

// origin is where the table is declared, or else written.
func (t *table) origin() Place {
	switch {
	case t.declarer != nil && !t.derived:
		d, _ := t.declarer.defines(t.name, false)
		return t.declarer.place(d.File, d.Line)
	case len(t.writers) > 0:
		return t.writers[0].place()
	}
	return Place{}
}

// reshaped reports whether a table that both versions declare has other columns, or another order.
func (c *comparison) reshaped(name string) bool {
	before, after := c.old.table(name).shape, c.new.table(name).shape
	return len(before) > 0 && len(after) > 0 && !sameNames(before, after)
}

func sameNames(a, b []graph.Column) bool {
	return slices.EqualFunc(a, b, func(a, b graph.Column) bool { return a.Name == b.Name })
}

func isWithin(table, database string) bool { return strings.HasPrefix(table, database+".") }
