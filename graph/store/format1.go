package store

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Format 1 has the same pool and varints, but its items have fixed fields and no sizes.

// UpgradeRecord gives a job of format 1 as it is stored now.
func UpgradeRecord(outline string, detail []byte) (*Record, error) {
	job, detailSum, err := readOutline1(outline)
	if err != nil {
		return nil, err
	}
	if detailSum != xxhash.Sum64(detail) {
		return nil, fmt.Errorf("%w: the SQL of job %s does not match its checksum", ErrDamaged, job.ID())
	}
	c := newCursor(string(detail))
	c.detail1(&job.Job)
	return encode(job.Upgrade()), nil
}

// ParseAnyOutline is ParseOutline for a store in the midst of its migration. It gives format 1 unmasked.
func ParseAnyOutline(data string) (*Outline, error) {
	if job, _, err := readOutline1(data); err == nil {
		return encode(&job.Job).Outline, nil
	}
	return ParseOutline(data)
}

func all1[T any](c cursor, read func(*cursor) T) (items []T) {
	for c.more() {
		items = append(items, read(&c))
	}
	return items
}

func readOutline1(data string) (job Job1, detailSum uint64, err error) {
	if len(data) <= checksumSize || binary.LittleEndian.Uint64([]byte(data[:checksumSize])) != xxhash.Sum64String(data[checksumSize:]) {
		return job, 0, fmt.Errorf("%w: a job does not match its checksum", ErrDamaged)
	}
	parts := newCursor(data[checksumSize:])
	head := parts.section()
	job.Source, job.Name, _ = strings.Cut(head.text(), "/")
	detailSum, job.Kind, job.File, job.Calls, job.Dialect = head.uint(), head.text(), head.text(), head.texts(), head.text()
	if head.bool() {
		job.Runs = &graph.Runs{First: head.time(), Last: head.time(), Count: head.int()}
	}
	job.Functions = all1(parts.section(), func(c *cursor) graph.Function {
		return graph.Function{Name: c.text(), Class: c.text(), Jars: c.texts()}
	})
	job.Tables, job.Steps = all1(parts.section(), (*cursor).table1), all1(parts.section(), (*cursor).step1)
	job.Gaps = all1(parts.section(), func(c *cursor) graph.Gap {
		return graph.Gap{
			Job: c.text(), File: c.text(), Line: c.int(), Column: c.int(), Severity: graph.Severity(c.text()),
			Code: c.text(), Message: c.text(), Subject: c.text(), Tables: c.texts(),
		}
	})
	job.DeadEnds = all1(parts.section(), func(c *cursor) graph.DeadEnd {
		return graph.DeadEnd{File: c.text(), Line: c.int(), Table: c.text(), Columns: c.texts()}
	})
	return job, detailSum, nil
}

func (c *cursor) table1() graph.Table {
	t := graph.Table{Name: c.text(), Kind: graph.TableKind(c.text()), Comment: c.text(), Location: c.text(), Hosts: c.texts(), Derived: c.bool()}
	c.skip(1) // the number of columns
	t.Columns = all1(c.section(), func(c *cursor) graph.Column {
		return graph.Column{Name: c.text(), Type: c.text(), Comment: c.text(), Partition: c.bool()}
	})
	return t
}

func (c *cursor) step1() graph.Step {
	s := graph.Step{Kind: c.text(), File: c.text(), Line: c.int(), Dialect: c.text(), Target: c.text(), Functions: c.texts()}
	s.Edges = all1(c.section(), func(c *cursor) graph.Edge {
		return graph.Edge{From: c.text(), To: s.Target, Columns: all1(c.section(), func(c *cursor) graph.ColumnEdge {
			return graph.ColumnEdge{From: c.text(), To: c.text(), Kind: graph.Kind(c.text()), Expression: c.text()}
		})}
	})
	return s
}

func (c *cursor) detail1(j *graph.Job) {
	if j.Runs != nil {
		for range j.Runs.Count {
			j.Runs.IDs = append(j.Runs.IDs, c.uint())
		}
	}
	for i := range j.Steps {
		c.stepDetail(&j.Steps[i])
	}
	if j.Runs != nil {
		j.Runs.Tasks = c.text()
	}
}
