package neo4j

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	findTables = `UNWIND range(0, size($names) - 1) AS i MATCH (t:Table {name: $names[i]}) USING INDEX t:Table(name)
		RETURN i, id(t), [(t)-[:HAS_COLUMN]->(c) | [id(c), c.name]], exists((t)<-[:DECLARES]-())`
	createTables = `UNWIND $rows AS row CREATE (t:Table) SET t = row[0]
		FOREACH (folder IN CASE WHEN row[1] THEN [1] ELSE [] END | SET t:Folder) RETURN collect(id(t))`
	updateTables  = `UNWIND $rows AS row MATCH (t) WHERE id(t) = row[0] SET t += row[1]`
	createColumns = `UNWIND $rows AS row MATCH (t) WHERE id(t) = row[0] UNWIND row[1] AS c
		CREATE (t)-[:HAS_COLUMN]->(n:Column {name: c[0], position: c[1], type: c[2], comment: c[3], partition: c[4]})
		RETURN collect(id(n))`
	updateColumns = `UNWIND $rows AS c MATCH (n) WHERE id(n) = c[0]
		SET n.position = c[1], n.type = c[2], n.comment = c[3], n.partition = c[4]`
	sweepColumns = `UNWIND $rows AS id MATCH (c) WHERE id(c) = id AND c.position IS NULL AND NOT (c)-[:FEEDS]-() DETACH DELETE c`
	sweepTables  = `UNWIND $rows AS id MATCH (t) WHERE id(t) = id AND NOT (t)<-[:READS|WRITES|DECLARES]-() DETACH DELETE t`
)

// A tableSet holds the tables that the old and the new jobs of one write mention.
type tableSet map[string]*table

// A use is what a write knows of a table's or a column's node.
type use struct {
	id     int64
	exists bool
	wanted bool // a new job needs it; without that, it may be left over
}

type table struct {
	use
	name    string
	columns map[string]*column
	// Where one of the write's jobs declares the table: its declarations after the write, reconciled.
	redeclared bool
	after      graph.Table
}

type column struct {
	use
	before, after shape
}

// A shape is a column as declared. The zero shape is that of a column known only from edges.
type shape struct {
	graph.Column
	position int
}

func (s shape) row(identity any) []any {
	return []any{identity, optional(s.position), optional(text(s.Type)), optional(text(s.Comment)), optional(s.Partition)}
}

func tablesOf(changes []store.Change) tableSet {
	tables := tableSet{}
	for _, change := range changes {
		if change.Old != nil {
			tables.note(change.Old.Job(), false)
		}
		if change.New != nil {
			tables.note(change.New.Job, true)
		}
	}
	return tables
}

func (tables tableSet) note(job *graph.Job, wanted bool) {
	get := func(name string) *table {
		t := tables[name]
		if t == nil {
			t = &table{name: name, columns: map[string]*column{}}
			tables[name] = t
		}
		t.wanted = t.wanted || wanted
		return t
	}
	for _, declared := range job.Tables {
		get(declared.Name).redeclared = true
	}
	for _, step := range job.Steps {
		target := get(step.Target)
		for _, edge := range step.Edges {
			source := get(edge.From)
			for _, c := range edge.Columns {
				source.column(c.From, wanted)
				if c.To != "" {
					target.column(c.To, wanted)
				}
			}
		}
	}
}

func (t *table) column(name string, wanted bool) *column {
	c := t.columns[name]
	if c == nil {
		c = new(column)
		t.columns[name] = c
	}
	c.wanted = c.wanted || wanted
	return c
}

// find learns which of the nodes exist, and how the write changes their declarations.
func (tables tableSet) find(ctx context.Context, s *snapshot, changes []store.Change) error {
	names := slices.Sorted(maps.Keys(tables))
	stored := map[*table][]any{}
	var contested []string
	err := s.each(ctx, findTables, params{"names": mapped(names, indexed)}, func(row []any) error {
		t := tables[names[as[int64](row[0])]]
		t.id, t.exists, stored[t] = as[int64](row[1]), true, as[[]any](row[2])
		if t.redeclared && as[bool](row[3]) {
			contested = append(contested, graph.ShortName(t.name))
		}
		return nil
	})
	if err != nil {
		return err
	}
	declarers := map[string]*store.Outline{}
	if len(contested) > 0 {
		slices.Sort(contested)
		if err := s.Outlines(ctx, store.ByDeclared, slices.Compact(contested), func(o *store.Outline) { declarers[o.ID] = o }); err != nil {
			return err
		}
	}
	tables.redeclare(declarers, changes)
	for t, columns := range stored {
		for _, pair := range columns {
			if c := t.columns[original(as[[]any](pair)[1])]; c != nil {
				c.id, c.exists = as[int64](as[[]any](pair)[0]), true
			}
		}
	}
	return nil
}

func (tables tableSet) redeclare(declarers map[string]*store.Outline, changes []store.Change) {
	for t, declared := range tables.reconcile(declarers) {
		for i, c := range slices.Backward(declared.Columns) {
			t.column(c.Name, false).before = shape{c, i + 1}
		}
	}
	for _, change := range changes {
		if delete(declarers, change.ID); change.New != nil {
			declarers[change.ID] = change.New.Outline
		}
	}
	for t, declared := range tables.reconcile(declarers) {
		t.after = declared
		for i, c := range slices.Backward(declared.Columns) {
			t.column(c.Name, true).after = shape{c, i + 1}
		}
	}
}

func (tables tableSet) reconcile(declarers map[string]*store.Outline) map[*table]graph.Table {
	declarations := map[*table][]graph.Table{}
	for _, id := range slices.Sorted(maps.Keys(declarers)) {
		for _, declared := range declarers[id].Tables() {
			if t := tables[declared.Name]; t != nil && t.redeclared {
				declarations[t] = append(declarations[t], declared)
			}
		}
	}
	reconciled := make(map[*table]graph.Table, len(declarations))
	for t, list := range declarations {
		reconciled[t] = graph.Reconcile(list)
	}
	return reconciled
}

func (t *table) properties() params {
	kind := t.after.Kind
	if kind == "" {
		kind = graph.KindOf(t.name)
	}
	return params{
		"kind": text(string(kind)), "comment": optional(text(t.after.Comment)),
		"location": optional(text(t.after.Location)), "hosts": optionalList(t.after.Hosts),
	}
}

// write creates the missing tables and columns, and updates the others.
func (tables tableSet) write(ctx context.Context, s *snapshot) error {
	sorted := slices.SortedFunc(maps.Values(tables), func(a, b *table) int { return strings.Compare(a.name, b.name) })
	var newTables, newColumns creation
	var changedTables, changedColumns []any
	for _, t := range sorted {
		if !t.exists && t.wanted {
			properties := t.properties()
			properties["name"], properties["shortName"] = indexed(t.name), indexed(graph.ShortName(t.name))
			newTables.rows = append(newTables.rows, []any{properties, graph.KindOf(t.name) == graph.Folder})
			newTables.nodes = append(newTables.nodes, &t.use)
		} else if t.exists && t.redeclared {
			changedTables = append(changedTables, []any{t.id, t.properties()})
		}
	}
	if err := newTables.run(ctx, s, createTables); err != nil {
		return err
	}
	for _, t := range sorted {
		var rows []any
		for name, c := range t.columns {
			if !c.exists && c.wanted && t.exists {
				rows, newColumns.nodes = append(rows, c.after.row(text(name))), append(newColumns.nodes, &c.use)
			} else if c.exists && c.before != c.after {
				changedColumns = append(changedColumns, c.after.row(c.id))
			}
		}
		if len(rows) > 0 {
			newColumns.rows = append(newColumns.rows, []any{t.id, rows})
		}
	}
	if err := newColumns.run(ctx, s, createColumns); err != nil {
		return err
	}
	return s.run(ctx, statement{updateTables, changedTables}, statement{updateColumns, changedColumns})
}

// A creation makes nodes and learns their IDs.
type creation struct {
	rows  []any
	nodes []*use
}

func (c creation) run(ctx context.Context, s *snapshot, query string) error {
	if len(c.rows) == 0 {
		return nil
	}
	return s.each(ctx, query, params{"rows": c.rows}, func(row []any) error {
		ids := as[[]any](row[0])
		if len(ids) != len(c.nodes) {
			return fmt.Errorf("%w: tables were deleted during a write", store.ErrDamaged)
		}
		for i, id := range ids {
			c.nodes[i].id, c.nodes[i].exists = as[int64](id), true
		}
		return nil
	})
}

// sweep removes what only the old jobs mentioned.
func (tables tableSet) sweep() []statement {
	var columns, unused []any
	for _, t := range tables {
		for _, c := range t.columns {
			if c.exists && !c.wanted {
				columns = append(columns, c.id)
			}
		}
		if t.exists && !t.wanted {
			unused = append(unused, t.id)
		}
	}
	return []statement{{sweepColumns, columns}, {sweepTables, unused}}
}
