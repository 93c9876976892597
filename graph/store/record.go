package store

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A Record is a job as every store keeps it. This encoding is released: a change needs a new format version in each
// backend, and a migration.
type Record struct {
	Outline *Outline
	Detail  []byte     // the rest: run IDs, SQL and spans
	Job     *graph.Job // what was encoded
}

// checksumSize is the size of the xxHash that leads an outline and covers the rest of it.
const checksumSize = 8

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// Digest is a hash of everything that a store keeps of the job.
func Digest(j *graph.Job) uint64 { return encode(j).Outline.Digest }

func encode(j *graph.Job) *Record {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)

	e.reset()
	e.detail(j)
	detail := e.appendTo(make([]byte, 0, binary.MaxVarintLen32+len(e.pool)+len(e.body)))

	e.reset()
	e.head(j, xxhash.Sum64(detail))
	writeAll(e, j.Functions, (*encoder).function)
	writeAll(e, j.Tables, (*encoder).table)
	writeAll(e, j.Steps, (*encoder).step)
	writeAll(e, j.Gaps, (*encoder).gap)
	if len(j.DeadEnds) > 0 {
		writeAll(e, j.DeadEnds, (*encoder).deadEnd)
	}
	data := e.appendTo(make([]byte, checksumSize, checksumSize+binary.MaxVarintLen32+len(e.pool)+len(e.body)))
	digest := xxhash.Sum64(data[checksumSize:])
	binary.LittleEndian.PutUint64(data, digest)
	return &Record{Outline: newOutline(string(data), digest), Detail: detail, Job: j}
}

func writeAll[T any](e *encoder, items []T, write func(*encoder, *T)) {
	e.section(func() {
		for i := range items {
			write(e, &items[i])
		}
	})
}

// Each part's writer is followed by its reader.

func (e *encoder) head(j *graph.Job, detailSum uint64) {
	e.section(func() {
		e.text(j.ID())
		e.uint(detailSum)
		e.text(j.Kind)
		e.text(j.File)
		e.texts(j.Calls)
		e.text(j.Dialect)
		e.bool(j.Runs != nil)
		if j.Runs != nil {
			e.time(j.Runs.First)
			e.time(j.Runs.Last)
			e.int(len(j.Runs.IDs))
		}
	})
}

// head leaves the caller to split the ID into the job's Source and Name.
func (c *cursor) head() (j graph.Job, detailSum uint64) {
	c.text()
	detailSum = c.uint()
	j = graph.Job{Kind: c.text(), File: c.text(), Calls: c.texts(), Dialect: c.text()}
	if c.bool() {
		j.Runs = &graph.Runs{First: c.time(), Last: c.time(), Count: c.int()}
	}
	return j, detailSum
}

func (e *encoder) function(f *graph.Function) {
	e.text(f.Name)
	e.text(f.Class)
	e.texts(f.Jars)
}

func (c *cursor) function() graph.Function {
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
	writeAll(e, t.Columns, (*encoder).column)
}

// A declaration is a Table whose columns are not decoded yet.
type declaration struct {
	graph.Table
	width   int
	columns cursor
}

func (c *cursor) declaration() declaration {
	t := graph.Table{Name: c.text(), Kind: graph.TableKind(c.text()), Comment: c.text(), Location: c.text(), Hosts: c.texts(), Derived: c.bool()}
	return declaration{t, c.int(), c.section()}
}

func (d declaration) table() graph.Table {
	if d.width > 0 {
		d.Columns = make([]graph.Column, d.width)
	}
	for i := range d.Columns {
		d.Columns[i] = d.columns.column()
	}
	return d.Table
}

func (e *encoder) column(c *graph.Column) {
	e.text(c.Name)
	e.text(c.Type)
	e.text(c.Comment)
	e.bool(c.Partition)
}

func (c *cursor) column() graph.Column {
	return graph.Column{Name: c.text(), Type: c.text(), Comment: c.text(), Partition: c.bool()}
}

func (e *encoder) step(s *graph.Step) {
	e.text(s.Kind)
	e.text(s.File)
	e.int(s.Line)
	e.text(s.Dialect)
	e.text(s.Target)
	e.texts(s.Functions)
	writeAll(e, s.Edges, (*encoder).edge)
}

// step leaves the edges to be read from the cursor that it gives.
func (c *cursor) step() (s graph.Step, edges cursor) {
	return graph.Step{Kind: c.text(), File: c.text(), Line: c.int(), Dialect: c.text(), Target: c.text(), Functions: c.texts()}, c.section()
}

func (e *encoder) edge(edge *graph.Edge) {
	e.text(edge.From)
	writeAll(e, edge.Columns, (*encoder).columnEdge)
}

func (c *cursor) edge() (from string, columns cursor) { return c.text(), c.section() }

func (e *encoder) columnEdge(c *graph.ColumnEdge) {
	e.text(c.From)
	e.text(c.To)
	e.text(string(c.Kind))
	e.text(c.Expression)
}

func (c *cursor) columnEdge() graph.ColumnEdge {
	return graph.ColumnEdge{From: c.text(), To: c.text(), Kind: graph.Kind(c.text()), Expression: c.text()}
}

// NearColumn reads a column edge for only the column that a traversal meets first.
func (c *ColumnCursor) NearColumn(direction graph.Direction) string {
	from, to, _, _ := c.uint(), c.uint(), c.uint(), c.uint()
	if direction == graph.Upstream {
		return c.textAt(to)
	}
	return c.textAt(from)
}

func (e *encoder) gap(g *graph.Gap) {
	e.text(g.Job)
	e.text(g.File)
	e.int(g.Line)
	e.int(g.Column)
	e.text(string(g.Severity))
	e.text(g.Code)
	e.text(g.Message)
	e.text(g.Subject)
	e.texts(g.Tables)
}

func (c *cursor) gap() graph.Gap {
	return graph.Gap{
		Job: c.text(), File: c.text(), Line: c.int(), Column: c.int(), Severity: graph.Severity(c.text()),
		Code: c.text(), Message: c.text(), Subject: c.text(), Tables: c.texts(),
	}
}

func (e *encoder) deadEnd(d *graph.DeadEnd) {
	e.text(d.File)
	e.int(d.Line)
	e.text(d.Table)
	e.texts(d.Columns)
}

func (c *cursor) deadEnd() graph.DeadEnd {
	return graph.DeadEnd{File: c.text(), Line: c.int(), Table: c.text(), Columns: c.texts()}
}

func (e *encoder) detail(j *graph.Job) {
	if j.Runs != nil {
		for _, id := range j.Runs.IDs {
			e.uint(id)
		}
	}
	for i := range j.Steps {
		e.text(j.Steps[i].SQL)
		for _, edge := range j.Steps[i].Edges {
			for k := range edge.Columns {
				e.uint(uint64(uint32(edge.Columns[k].Span[0])))
				e.uint(uint64(uint32(edge.Columns[k].Span[1])))
			}
		}
	}
	if j.Runs != nil && j.Runs.Tasks != "" {
		e.text(j.Runs.Tasks)
	}
}

func (c *cursor) detail(j *graph.Job) {
	if j.Runs != nil {
		for range j.Runs.Count {
			j.Runs.IDs = append(j.Runs.IDs, c.uint())
		}
	}
	for i := range j.Steps {
		j.Steps[i].SQL = c.text()
		for _, edge := range j.Steps[i].Edges {
			for k := range edge.Columns {
				edge.Columns[k].Span = graph.Span{int32(c.uint()), int32(c.uint())}
			}
		}
	}
	if j.Runs != nil && c.more() {
		j.Runs.Tasks = c.text()
	}
}

// decode puts a job together again.
func decode(o *Outline, detail []byte) (*graph.Job, error) {
	head := o.part(headPart)
	if _, sum := head.head(); sum != xxhash.Sum64(detail) {
		return nil, fmt.Errorf("%w: the SQL of job %s does not match its checksum", ErrDamaged, o.ID)
	}
	job, c := o.Job(), newCursor(string(detail))
	c.detail(job)
	return job, nil
}

func (d *declaration) withWidth() (*graph.Table, int) { return &d.Table, d.width }
