package store

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An Outline is an encoded job without its SQL, spans and run IDs: all that traversal and search need, in about a
// kilobyte. It is read in place, and never changes.
type Outline struct {
	ID     string
	Digest uint64
	data   string
	parts  cursor
}

// The sections of an outline, in order.
const (
	headPart = iota
	functionsPart
	tablesPart
	stepsPart
	gapsPart
	usesPart
	invokesPart
)

// ParseOutline checks what Outline.Data gave.
func ParseOutline(data string) (*Outline, error) {
	if len(data) > checksumSize {
		if digest := binary.LittleEndian.Uint64([]byte(data[:checksumSize])); digest == xxhash.Sum64String(data[checksumSize:])+formatMark {
			return newOutline(data, digest), nil
		}
	}
	return nil, fmt.Errorf("%w: a job does not match its checksum", ErrDamaged)
}

func newOutline(data string, digest uint64) *Outline {
	o := &Outline{Digest: digest, data: data, parts: newCursor(data[checksumSize:])}
	head := o.part(headPart)
	o.ID = head.text()
	return o
}

// Data is what a backend stores.
func (o *Outline) Data() []byte { return []byte(o.data) }

func (o *Outline) part(n int) cursor {
	c := o.parts
	for range n {
		c.section()
	}
	return c.section()
}

// Job decodes all that the outline holds.
func (o *Outline) Job() *graph.Job {
	job := o.Head()
	job.Functions, job.Tables, job.Gaps = o.functions(), o.Tables(), all(o.part(gapsPart), cursor.gap)
	job.Uses, job.Invokes, job.Steps = all(o.part(usesPart), cursor.use), o.Invokes(), []graph.Step{}
	for step, edges := range o.steps() {
		step.Edges = []graph.Edge{}
		for edges.more() {
			from, columns := edges.section().edge()
			step.Edges = append(step.Edges, graph.Edge{From: from, To: step.Target, Columns: all(columns, cursor.columnEdge)})
		}
		job.Steps = append(job.Steps, step)
	}
	return &job
}

// Head decodes what the job is, where it lies and when it ran, without its content.
func (o *Outline) Head() graph.Job {
	job, _ := o.part(headPart).head()
	return job
}

// Tables gives what the job declares.
func (o *Outline) Tables() []graph.Table {
	return all(o.part(tablesPart), func(c cursor) graph.Table { return c.declaration().table() })
}

// Invokes gives the job's calls of routines.
func (o *Outline) Invokes() []graph.Invocation { return all(o.part(invokesPart), cursor.invocation) }

// Gaps gives the job's gaps, each with its source.
func (o *Outline) Gaps() []graph.Gap { return all(o.part(gapsPart), o.gap) }

func (o *Outline) gap(c cursor) graph.Gap {
	gap := c.gap()
	gap.Source, _, _ = strings.Cut(o.ID, "/")
	return gap
}

// Locations yields each table that the job declares with a location, and that folder.
func (o *Outline) Locations() iter.Seq2[string, string] {
	return func(yield func(table, folder string) bool) {
		for c := o.part(tablesPart); c.more(); {
			if d := c.section().declaration(); d.Location != "" && !yield(d.Name, d.Location) {
				return
			}
		}
	}
}

func (o *Outline) jobHead() JobHead {
	job := o.Head()
	h := JobHead{ID: o.ID, Kind: job.Kind, File: job.File, Calls: job.Calls, Routine: job.Routine, Digest: o.Digest}
	if job.Runs != nil {
		h.LastSeen = job.Runs.Last
	}
	return h
}

func (o *Outline) functions() []graph.Function { return all(o.part(functionsPart), cursor.function) }

func (o *Outline) usedTables() []string { return all(o.part(usesPart), cursor.name) }

func (o *Outline) gapTables() []string {
	return slices.Concat(all(o.part(gapsPart), cursor.gapTables)...)
}

func (o *Outline) steps() iter.Seq2[graph.Step, cursor] {
	return func(yield func(graph.Step, cursor) bool) {
		for c := o.part(stepsPart); c.more(); {
			if !yield(c.section().step()) {
				return
			}
		}
	}
}

// Names lists, sorted and whole, what the job has under a key: files, functions, routines or tables.
// Under WithGaps a job with gaps has the empty name.
func (o *Outline) Names(key Key) []string {
	var names []string
	switch key {
	case ByFile:
		head := o.Head()
		if names = head.Calls; head.File != "" {
			names = append(names, head.File)
		}
	case ByFunction:
		for step := range o.steps() {
			names = append(names, step.Functions...)
		}
	case ByRead:
		for _, edges := range o.steps() {
			names = append(names, all(edges, cursor.name)...)
		}
	case ByWrite:
		for step := range o.steps() {
			names = append(names, step.Target)
		}
	case ByDeclared:
		names = all(o.part(tablesPart), cursor.name)
	case ByDeadEnd:
		for c := o.part(usesPart); c.more(); {
			if table, _, deadEnd := c.section().useHead(); deadEnd {
				names = append(names, table)
			}
		}
	case ByOtherUse:
		found := sets.Sorted(slices.Concat(o.Names(ByRead), o.Names(ByWrite), o.Names(ByDeclared), o.Names(ByDeadEnd)))
		names = slices.DeleteFunc(o.usedTables(), func(table string) bool {
			_, known := slices.BinarySearch(found, table)
			return known
		})
	case ByRoutine:
		if routine := o.Head().Routine; routine != "" {
			names = []string{routine}
		}
	case ByInvoked:
		names = all(o.part(invokesPart), cursor.name)
	case WithGaps:
		if gaps := o.part(gapsPart); gaps.more() {
			names = []string{""}
		}
	}
	return sets.Sorted(names)
}

func compareOutlines(a, b *Outline) int { return strings.Compare(a.ID, b.ID) }

// byID sorts jobs in place and drops their repeats.
func byID(jobs []*Outline) []*Outline {
	slices.SortFunc(jobs, compareOutlines)
	return slices.CompactFunc(jobs, func(a, b *Outline) bool { return a.ID == b.ID })
}
