package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

func isStandardStream(side *sql.Target) bool {
	return len(side.Table) == 0 && side.Path == "" && side.Remote == nil
}

// copy follows a statement that moves whole rows.
func (t *tracer) copy(c *sql.Copy) {
	if c.Create && len(c.To.Table) > 0 && !isStandardStream(&c.From) {
		if like, p := t.target(&c.From), t.qualify(c.To.Table); !like.isOpen() || t.session.pass == declaring {
			def := &table{Table: graph.Table{Name: p.key, Kind: graph.PlainTable, Columns: like.Columns, Derived: true}}
			if t.session.known[p.key] == nil {
				t.session.create(p.key, def)
			}
		}
	}
	switch {
	case t.session.pass != tracing:
	case isStandardStream(&c.To):
		if !isStandardStream(&c.From) {
			t.target(&c.From).read = true
		}
	case isStandardStream(&c.From):
		t.draft(t.target(&c.To), nil, t.derive(nil, nil))
	default:
		t.checkPartitions(t.target(&c.To).table, c.To.Partition, c.To.Span)
		t.copyRows(&c.From, &c.To, c.Set, c.ByName)
		if c.Swap {
			t.copyRows(&c.To, &c.From, nil, c.ByName)
		}
	}
}

func (t *tracer) copyRows(fromSpec, toSpec *sql.Target, sets []sql.Assignment, byName bool) {
	from, to := t.target(fromSpec), t.target(toSpec)
	from.read = true
	if from.Name == to.Name { // files are loaded from the table's own folder
		t.statement.Writes = append(t.statement.Writes, to.written)
		return
	}
	columns := t.copiedColumns(from, fromSpec.Span)
	if len(fromSpec.Columns) > 0 {
		columns = nil
		for _, name := range fromSpec.Columns {
			columns = append(columns, t.named(from, name))
		}
	}
	spec := *toSpec
	spec.Partition = nil
	if len(fromSpec.Table) == 0 || len(toSpec.Table) == 0 {
		// Files do not hold the partition columns, unless LOAD is to make the partitions from them.
		partitions := from.partitions()
		columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return slices.Contains(partitions, c.name) })
		if len(columns) != len(to.Columns) {
			for _, name := range to.partitions() {
				spec.Partition = append(spec.Partition, sql.PartitionKey{Name: name, Static: true})
			}
		}
	}
	if len(columns) > 0 {
		columns = t.fill(to, &spec, columns, byName && len(spec.Columns) == 0)
		if byName && !to.isOpen() && to.Kind != graph.Folder {
			columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !c.isStar() && to.position(c.name) < 0 })
		}
	}
	sc := t.newScope(nil, 1)
	t.dependOn(sc.result, &from.rows)
	if len(sets) > 0 {
		columns = t.loadAssignments(sc, columns, sets)
	}
	t.draft(to, slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.name == "" || c.name[0] == '@' }), sc.result)
}

// loadAssignments traces LOAD DATA ... SET, which sees the fields of the file.
func (t *tracer) loadAssignments(sc *scope, fields []column, sets []sql.Assignment) []column {
	sc.sources = append(sc.sources, source{relation: t.derive(nil, append(slices.Clone(fields), column{name: graph.AllColumns}))})
	for _, set := range sets {
		for i, value := range t.assigned(sc, set) {
			fields = append(fields, value.as(set.Columns[i][len(set.Columns[i])-1]))
		}
	}
	return t.byColumn(fields)
}

// copiedColumns gives the columns of a table that is copied whole. Files that no job is known to write have none.
func (t *tracer) copiedColumns(from *tableRef, at sql.Span) []column {
	if from.Kind == graph.Folder && len(from.Columns) == 0 {
		return nil
	}
	for _, star := range t.stars(&from.rows, nil) {
		if from.Kind != graph.Folder {
			t.reportStar(star, at)
		}
	}
	return t.columnsOf(&from.rows)
}
