package store

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Each item's writer is followed by its readers. A new field goes at the end of both.

// name reads only the first field of an item: the table of a declaration, edge or use, or the routine of an invocation.
func (c cursor) name() string { return c.text() }

func (e *encoder) head(j *graph.Job, detailSum uint64) {
	e.text(j.ID())
	e.uint(detailSum)
	e.text(j.Kind)
	e.text(j.File)
	e.texts(j.Calls)
	e.text(j.Dialect)
	e.text(j.Routine)
	e.item(func() {
		if j.Runs != nil {
			e.time(j.Runs.First)
			e.time(j.Runs.Last)
			e.int(len(j.Runs.IDs) + 1) // so that the item is never empty
		}
	})
	e.item(func() {
		if j.Task != nil {
			e.text(j.Task.Workflow)
			e.text(j.Task.Name)
			e.texts(j.Task.After)
			e.text(j.Task.Owner)
			e.text(j.Task.Schedule)
			e.text(j.Task.Embeds)
			e.bool(j.Task.Chooses)
			e.text(j.Task.WorkflowCode)
			e.text(j.Task.Starts)
		}
	})
	list(e, j.Owners, (*encoder).owner)
}

func (c cursor) head() (j graph.Job, detailSum uint64) {
	source, name, _ := strings.Cut(c.text(), "/")
	detailSum = c.uint()
	j = graph.Job{Source: source, Name: name, Kind: c.text(), File: c.text(), Calls: c.texts(), Dialect: c.text(), Routine: c.text()}
	if runs := c.section(); runs.more() {
		j.Runs = &graph.Runs{First: runs.time(), Last: runs.time(), Count: runs.int() - 1}
	}
	if task := c.section(); task.more() {
		j.Task = &graph.Task{
			Workflow: task.text(), Name: task.text(), After: task.texts(), Owner: task.text(), Schedule: task.text(),
			Embeds: task.text(), Chooses: task.bool(), WorkflowCode: task.text(), Starts: task.text(),
		}
	}
	j.Owners = all(c.section(), cursor.owner)
	return j, detailSum
}

func (e *encoder) function(f *graph.Function) {
	e.text(f.Name)
	e.text(f.Class)
	e.texts(f.Jars)
}

func (c cursor) function() graph.Function {
	return graph.Function{Name: c.text(), Class: c.text(), Jars: c.texts()}
}

func (e *encoder) table(t *graph.Table) {
	e.text(t.Name)
	e.text(string(t.Kind))
	e.text(t.Comment)
	e.text(t.Location)
	e.texts(t.Hosts)
	e.bool(t.Derived)
	e.int(len(t.Columns))
	list(e, t.Columns, (*encoder).column)
}

// A declaration is a Table whose columns are not decoded yet.
type declaration struct {
	graph.Table
	width   int
	columns cursor
}

func (c cursor) declaration() declaration {
	t := graph.Table{Name: c.text(), Kind: graph.TableKind(c.text()), Comment: c.text(), Location: c.text(), Hosts: c.texts(), Derived: c.bool()}
	return declaration{t, c.int(), c.section()}
}

func (d *declaration) withWidth() (*graph.Table, int) { return &d.Table, d.width }

func (d declaration) table() graph.Table {
	if d.width > 0 {
		d.Columns = make([]graph.Column, d.width)
	}
	for i := range d.Columns {
		d.Columns[i] = d.columns.section().column()
	}
	return d.Table
}

func (e *encoder) column(c *graph.Column) {
	e.text(c.Name)
	e.text(c.Type)
	e.text(c.Comment)
	e.bool(c.Partition)
	e.bool(c.Required)
}

func (c cursor) column() graph.Column {
	return graph.Column{Name: c.text(), Type: c.text(), Comment: c.text(), Partition: c.bool(), Required: c.bool()}
}

func (e *encoder) step(s *graph.Step) {
	e.text(s.Kind)
	e.text(s.File)
	e.int(s.Line)
	e.text(s.Dialect)
	e.text(s.Target)
	e.texts(s.Functions)
	list(e, s.Edges, (*encoder).edge)
}

// step leaves the edges to be read from the cursor that it gives.
func (c cursor) step() (s graph.Step, edges cursor) {
	return graph.Step{Kind: c.text(), File: c.text(), Line: c.int(), Dialect: c.text(), Target: c.text(), Functions: c.texts()}, c.section()
}

func (e *encoder) edge(edge *graph.Edge) {
	e.text(edge.From)
	list(e, edge.Columns, (*encoder).columnEdge)
}

func (c cursor) edge() (from string, columns cursor) { return c.text(), c.section() }

func (e *encoder) columnEdge(c *graph.ColumnEdge) {
	e.text(c.From)
	e.text(c.To)
	e.kind(c.Kind)
	e.text(c.Expression)
	e.text(c.FromField)
	e.text(c.ToField)
	e.bool(c.KeepsFields)
	e.text(c.Mask)
}

func (c cursor) columnEdge() graph.ColumnEdge {
	return graph.ColumnEdge{
		From: c.text(), To: c.text(), Kind: c.kind(), Expression: c.text(), FromField: c.text(), ToField: c.text(), KeepsFields: c.bool(),
		Mask: c.text(),
	}
}

// NearColumn reads a column edge for only the column that a traversal meets first.
func (c *ColumnCursor) NearColumn(direction graph.Direction) string {
	edge := c.section()
	if direction == graph.Upstream {
		edge.skip(1)
	}
	return edge.text()
}

// NearField reads a column edge for only the field that a traversal meets first, and its column if there is one.
func (c *ColumnCursor) NearField(direction graph.Direction) (column, field string) {
	edge := c.section()
	from, to, _, _, fromField, toField := edge.uint(), edge.uint(), edge.uint(), edge.uint(), edge.uint(), edge.uint()
	if direction == graph.Upstream {
		from, fromField = to, toField
	}
	if fromField == 0 {
		return "", ""
	}
	return c.textAt(from), c.textAt(fromField)
}

// numberedKinds are written as their places, which makes the commonest free. Any other is a text, counted from their
// end, so this list never changes.
var numberedKinds = [...]graph.Kind{
	graph.Identity, graph.Transformation, graph.Aggregation, graph.Conditional, graph.Window,
	graph.Join, graph.Filter, graph.GroupBy, graph.Sort, graph.Select, graph.Write, graph.DDL,
}

func (e *encoder) kind(kind graph.Kind) {
	number := slices.Index(numberedKinds[:], kind)
	if number < 0 {
		number = len(numberedKinds) + e.offsetOf(string(kind))
	}
	e.int(number)
}

func (c *cursor) kind() graph.Kind {
	number := c.int()
	if number < len(numberedKinds) {
		return numberedKinds[number]
	}
	return graph.Kind(c.textAt(uint64(number - len(numberedKinds))))
}

func (e *encoder) gap(g *graph.Gap) {
	e.texts(g.Tables)
	e.text(g.Job)
	e.text(g.File)
	e.int(g.Line)
	e.int(g.Column)
	e.text(string(g.Severity))
	e.text(g.Code)
	e.text(g.Message)
	e.text(g.Subject)
	e.mentions(g.Mentions)
	e.text(g.Accepted)
}

func (c cursor) gap() graph.Gap {
	return graph.Gap{
		Tables: c.texts(), Job: c.text(), File: c.text(), Line: c.int(), Column: c.int(), Severity: graph.Severity(c.text()),
		Code: c.text(), Message: c.text(), Subject: c.text(), Mentions: c.mentions(), Accepted: c.text(),
	}
}

func (c cursor) gapTables() []string { return c.texts() }

// mentions are sorted, so their differences are shorter than they are.
func (e *encoder) mentions(hashes graph.Mentions) {
	e.int(len(hashes))
	var previous uint32
	for _, hash := range hashes {
		e.uint(uint64(hash - previous))
		previous = hash
	}
}

func (c *cursor) mentions() graph.Mentions {
	count := c.int()
	hashes := slices.Grow(graph.Mentions(nil), count)
	var hash uint32
	for range count {
		hash += uint32(c.uint())
		hashes = append(hashes, hash)
	}
	return hashes
}

func (e *encoder) use(u *graph.Use) {
	e.text(u.Table)
	e.kind(u.How)
	e.bool(u.IsDeadEnd()) // so that an index need not read the columns
	e.text(u.File)
	e.int(u.Line)
	e.text(u.Target)
	list(e, u.Columns, (*encoder).columnUse)
}

func (c cursor) use() graph.Use {
	u, columns := c.useAndColumns()
	u.Columns = all(columns, cursor.columnUse)
	return u
}

func (c cursor) useAndColumns() (u graph.Use, columns cursor) {
	table, how, _ := c.text(), c.kind(), c.bool()
	return graph.Use{Table: table, How: how, File: c.text(), Line: c.int(), Target: c.text()}, c.section()
}

func (c cursor) useHead() (table string, how graph.Kind, deadEnd bool) {
	return c.text(), c.kind(), c.bool()
}

func (e *encoder) columnUse(c *graph.ColumnUse) {
	e.text(c.Name)
	e.kind(c.How)
	e.text(c.Field)
	e.bool(c.Implied)
}

func (c cursor) columnUse() graph.ColumnUse {
	return graph.ColumnUse{Name: c.text(), How: c.kind(), Field: c.text(), Implied: c.bool()}
}

func (e *encoder) invocation(i *graph.Invocation) {
	e.text(i.Routine)
	e.text(i.File)
	e.int(i.Line)
}

func (c cursor) invocation() graph.Invocation {
	return graph.Invocation{Routine: c.text(), File: c.text(), Line: c.int()}
}
