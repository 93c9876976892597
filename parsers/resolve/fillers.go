package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A filler is a statement that wrote to a temporary table, with those that filled the ones it read. One with no text
// only joins others.
type filler struct {
	graph.Passage
	before []*filler
	piece  *piece // see inside_trace.go
}

// mostFillersSeen keeps a long chain of temporary tables from costing its square.
const mostFillersSeen = 8 * graph.MostPassages

func joinFillers(a, b *filler) *filler {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	return &filler{before: []*filler{a, b}}
}

func fillersOf(d *draft) (fillers []*filler) {
	for _, ref := range d.sources {
		if ref.temporary != nil && ref.temporary.filler != nil {
			fillers = append(fillers, ref.temporary.filler)
		}
	}
	return fillers
}

func (t *tracer) asFiller(d *draft) *filler {
	if t.session.inside != nil {
		return &filler{piece: t.pieceOf(d)}
	}
	if !t.keepsUses() {
		return nil
	}
	if t.statement.SQL == "" && !t.session.options.WithoutSQL { // a variable is filled before its statement is committed
		t.statement.Line, t.statement.SQL = t.script.fileLine(t.parsed.Line), t.masked()
	}
	return &filler{Passage: graph.Passage{File: t.script.File, Line: t.statement.Line, SQL: t.statement.SQL, Flat: t.isFlat()}, before: fillersOf(d)}
}

// passagesBehind gives the statements through which a draft's sources came, nearest first.
func (t *tracer) passagesBehind(d *draft) (passages []graph.Passage) {
	waiting := fillersOf(d)
	for i := 0; i < len(waiting) && len(passages) < graph.MostPassages; i++ {
		if f := waiting[i]; f.SQL != "" && f.SQL != t.statement.SQL && !slices.Contains(passages, f.Passage) {
			passages = append(passages, f.Passage)
		}
		for _, f := range waiting[i].before {
			if len(waiting) < mostFillersSeen && !slices.Contains(waiting, f) {
				waiting = append(waiting, f)
			}
		}
	}
	return passages
}

// isFlat reports whether the lines of the statement at hand are not its file's, as with a command that is spelt anew.
func (t *tracer) isFlat() bool {
	breaks := 0
	if len(t.script.Lines) > 0 { // else the lines count on, however many there are
		breaks = strings.Count(t.statement.SQL, "\n")
	}
	return t.parsed.Statement == nil || t.script.Flat || t.script.fileLine(t.parsed.Line+breaks) != t.statement.Line+breaks
}
