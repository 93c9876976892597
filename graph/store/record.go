package store

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A Record is a job as every store keeps it. An outline can gain a part, and an item a field, at its end. Any other
// change needs a new format version in each backend, and a migration.
type Record struct {
	Outline *Outline
	Detail  []byte     // the rest: run IDs, SQL and spans
	Job     *graph.Job // what was encoded
}

// checksumSize is the size of the xxHash that leads an outline and covers the rest of it.
const checksumSize = 8

// formatMark is added to the checksum, so that an outline of format 1 is never taken for one of this format.
const formatMark = 2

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
	e.item(func() { e.head(j, xxhash.Sum64(detail)) })
	list(e, j.Functions, (*encoder).function)
	list(e, j.Tables, (*encoder).table)
	list(e, j.Steps, (*encoder).step)
	list(e, j.Gaps, (*encoder).gap)
	list(e, j.Uses, (*encoder).use)
	list(e, j.Invokes, (*encoder).invocation)
	e.trim(0)
	data := e.appendTo(make([]byte, checksumSize, checksumSize+binary.MaxVarintLen32+len(e.pool)+len(e.body)))
	digest := xxhash.Sum64(data[checksumSize:]) + formatMark
	binary.LittleEndian.PutUint64(data, digest)
	return &Record{Outline: newOutline(string(data), digest), Detail: detail, Job: j}
}

// decode puts a job together again.
func decode(o *Outline, detail []byte) (*graph.Job, error) {
	if _, sum := o.part(headPart).head(); sum != xxhash.Sum64(detail) {
		return nil, fmt.Errorf("%w: the SQL of job %s does not match its checksum", ErrDamaged, o.ID)
	}
	job := o.Job()
	newCursor(string(detail)).detail(job)
	return job, nil
}

func (e *encoder) detail(j *graph.Job) {
	e.item(func() {
		if j.Runs != nil {
			for _, id := range j.Runs.IDs {
				e.uint(id)
			}
			e.text(j.Runs.Tasks)
		}
	})
	list(e, j.Steps, func(e *encoder, s *graph.Step) {
		e.text(s.SQL)
		for _, edge := range s.Edges {
			for i := range edge.Columns {
				e.uint(uint64(uint32(edge.Columns[i].Span[0])))
				e.uint(uint64(uint32(edge.Columns[i].Span[1])))
			}
		}
		e.bool(s.Flat)
		e.int(len(s.Through))
		for _, p := range s.Through {
			e.text(p.File)
			e.int(p.Line)
			e.text(p.SQL)
			e.bool(p.Flat)
		}
	})
}

func (c cursor) detail(j *graph.Job) {
	runs, steps := c.section(), c.section()
	if j.Runs != nil {
		for range j.Runs.Count {
			j.Runs.IDs = append(j.Runs.IDs, runs.uint())
		}
		j.Runs.Tasks = runs.text()
	}
	for i := range j.Steps {
		step := steps.section()
		step.stepDetail(&j.Steps[i])
		j.Steps[i].Flat, j.Steps[i].Through = step.bool(), step.passages()
	}
}

func (c *cursor) stepDetail(s *graph.Step) {
	s.SQL = c.text()
	for _, edge := range s.Edges {
		for i := range edge.Columns {
			edge.Columns[i].Span = graph.Span{int32(c.uint()), int32(c.uint())}
		}
	}
}

func (c *cursor) passages() (passages []graph.Passage) {
	for range c.int() {
		passages = append(passages, graph.Passage{File: c.text(), Line: c.int(), SQL: c.text(), Flat: c.bool()})
	}
	return passages
}
