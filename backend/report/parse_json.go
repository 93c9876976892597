package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// flushAt is small enough for the buffer to stay in the processor's cache.
const flushAt = 64 << 10

// ParseJSON streams the answer of parse: statements as they are added, then the merged edges, then the gaps.
type ParseJSON struct {
	// Evidence adds to each statement the "sql" that its spans index, and that text's "offset" in its script.
	Evidence bool
	// Fields, if set before Close, are added to the answer.
	Fields map[string]any

	w     io.Writer
	err   error
	buf   []byte
	items int            // in the array that is open
	steps [][]graph.Edge // the edges of each step that has any
	gaps  []graph.Gap
}

// NewParseJSON starts an answer. Nothing is whole until Close.
func NewParseJSON(w io.Writer) *ParseJSON {
	return &ParseJSON{w: w, buf: append(make([]byte, 0, 4096), `{"statements":[`...)}
}

// Add writes a traced job.
func (p *ParseJSON) Add(result *resolve.Result) error {
	for i := range result.Statements {
		p.nextItem()
		p.buf = p.appendStatement(p.buf, &result.Statements[i])
	}
	for i := range result.Job.Steps {
		edges := result.Job.Steps[i].Edges
		if slices.ContainsFunc(edges, graph.Edge.OnlyPicksRows) {
			edges = slices.DeleteFunc(slices.Clone(edges), graph.Edge.OnlyPicksRows)
		}
		if len(edges) > 0 {
			if slices.ContainsFunc(edges, mayRepeat) {
				edges = graph.Merge(edges)
			}
			p.steps = append(p.steps, edges)
		}
	}
	p.gaps = append(p.gaps, result.Job.Gaps...)
	return p.err
}

// Close ends the answer.
func (p *ParseJSON) Close() error {
	p.nextArray("edges")
	p.writeEdges()
	p.nextArray("gaps")
	for i := range p.gaps {
		p.nextItem()
		p.buf = appendGap(p.buf, &p.gaps[i])
	}
	p.buf = append(p.buf, "\n]"...)
	for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
		value, err := json.Marshal(p.Fields[name])
		p.err = errors.Join(p.err, err)
		p.buf = append(append(AppendString(append(p.buf, ','), name), ':'), value...)
	}
	p.buf = append(p.buf, "}\n"...)
	p.flush()
	return p.err
}

// writeEdges writes the edges by target, and encodes them in parallel.
func (p *ParseJSON) writeEdges() {
	const stepsInPiece = 32
	slices.SortFunc(p.steps, func(a, b []graph.Edge) int { return strings.Compare(a[0].To, b[0].To) })
	var pieces [][][]graph.Edge
	for steps := p.steps; len(steps) > 0; {
		n := min(stepsInPiece, len(steps))
		n += sameTarget(steps[n-1:]) - 1
		pieces, steps = append(pieces, steps[:n]), steps[n:]
	}
	p.flush()
	err := parallel.InOrder(context.Background(), len(pieces), func(i int) *[]byte {
		text := pieceBuffers.Get().(*[]byte)
		*text = appendSteps((*text)[:0], pieces[i])
		return text
	}, func(text *[]byte) error {
		defer pieceBuffers.Put(text)
		p.items++
		if p.items == 1 {
			return p.write((*text)[len(","):])
		}
		return p.write(*text)
	})
	p.err = cmp.Or(p.err, err)
}

var pieceBuffers = sync.Pool{New: func() any { return new([]byte) }}

// sameTarget counts the leading steps that write one table.
func sameTarget(steps [][]graph.Edge) int {
	n := 1
	for n < len(steps) && steps[n][0].To == steps[0][0].To {
		n++
	}
	return n
}

// appendSteps appends each edge after a comma. Most targets have one step, whose edges need no merging.
func appendSteps(buf []byte, steps [][]graph.Edge) []byte {
	for len(steps) > 0 {
		edges, n := steps[0], sameTarget(steps)
		if n > 1 {
			edges = graph.Merge(slices.Concat(steps[:n]...))
		}
		for i := range edges {
			buf = appendEdge(append(buf, ",\n"...), &edges[i], false)
		}
		steps = steps[n:]
	}
	return buf
}

// mayRepeat reports whether an edge may have column edges that differ only in their spans.
func mayRepeat(edge graph.Edge) bool {
	const quickToCompare = 200
	if n := len(edge.Columns); n < 2 || n > quickToCompare {
		return n > quickToCompare
	}
	var seen [16]uint64 // by the lengths and some letters of their names, which tell most apart
	for i := range edge.Columns {
		a := &edge.Columns[i]
		hash := uint32(glance(a.From)*8191+glance(a.To)*31+len(a.Kind)) * 0x9e3779b1 >> 22
		if seen[hash/64]&(1<<(hash%64)) != 0 {
			for k := range i {
				if b := &edge.Columns[k]; a.To == b.To && a.From == b.From && a.Kind == b.Kind {
					return true
				}
			}
		}
		seen[hash/64] |= 1 << (hash % 64)
	}
	return false
}

func glance(name string) int {
	if name == "" {
		return 0
	}
	return len(name) + int(name[len(name)-1])<<5 + int(name[len(name)/2])<<10 + int(name[len(name)/4])<<15
}

// nextItem puts each item on a line of its own, so that the answer can be read with grep.
func (p *ParseJSON) nextItem() {
	if len(p.buf) >= flushAt {
		p.flush()
	}
	if p.items++; p.items > 1 {
		p.buf = append(p.buf, ',')
	}
	p.buf = append(p.buf, '\n')
}

func (p *ParseJSON) nextArray(name string) {
	p.buf = append(AppendString(append(p.buf, "\n],"...), name), ":["...)
	p.items = 0
}

func (p *ParseJSON) flush() {
	p.err, p.buf = p.write(p.buf), p.buf[:0]
}

// write writes nothing after a failure.
func (p *ParseJSON) write(text []byte) error {
	if p.err == nil {
		_, p.err = p.w.Write(text)
	}
	return p.err
}

func (p *ParseJSON) appendStatement(buf []byte, s *resolve.Statement) []byte {
	buf = AppendString(append(buf, `{"job":`...), s.Job)
	buf = appendOptional(buf, `,"file":`, s.File)
	buf = strconv.AppendInt(append(buf, `,"line":`...), int64(s.Line), 10)
	buf = AppendString(append(buf, `,"kind":`...), s.Kind)
	buf = appendOptional(buf, `,"dialect":`, s.Dialect)
	buf = appendStrings(append(buf, `,"reads":`...), s.Reads)
	buf = appendStrings(append(buf, `,"writes":`...), s.Writes)
	if len(s.Affects) > 0 {
		buf = appendStrings(append(buf, `,"affects":`...), s.Affects)
	}
	buf = appendStrings(append(buf, `,"functions":`...), s.Functions)
	if p.Evidence {
		buf = AppendString(append(buf, `,"sql":`...), s.SQL)
		buf = strconv.AppendInt(append(buf, `,"offset":`...), int64(s.Offset), 10)
	}
	buf = append(buf, `,"edges":[`...)
	for i := range s.Edges {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = appendEdge(buf, &s.Edges[i], true)
	}
	return append(buf, "]}"...)
}

func appendGap(buf []byte, gap *graph.Gap) []byte {
	buf = AppendString(append(buf, `{"job":`...), gap.Job)
	buf = appendOptional(buf, `,"source":`, gap.Source)
	buf = appendOptional(buf, `,"file":`, gap.File)
	buf = strconv.AppendInt(append(buf, `,"line":`...), int64(gap.Line), 10)
	if gap.Column != 0 {
		buf = strconv.AppendInt(append(buf, `,"column":`...), int64(gap.Column), 10)
	}
	buf = AppendString(append(buf, `,"severity":`...), string(gap.Severity))
	buf = AppendString(append(buf, `,"code":`...), gap.Code)
	buf = AppendString(append(buf, `,"message":`...), gap.Message)
	buf = appendOptional(buf, `,"subject":`, gap.Subject)
	buf = appendOptional(buf, `,"accepted":`, gap.Accepted)
	if len(gap.Tables) > 0 {
		buf = appendStrings(append(buf, `,"tables":`...), gap.Tables)
	}
	return append(buf, '}')
}

func appendOptional(buf []byte, key, value string) []byte {
	if value == "" {
		return buf
	}
	return AppendString(append(buf, key...), value)
}
