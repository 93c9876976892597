package report

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Gaps lists gaps as a compiler lists its messages, so that editors can jump to them.
func Gaps(w io.Writer, gaps []graph.Gap) error {
	p := newPage(w)
	for _, gap := range gaps {
		p.line(span{bold, place(gap) + ": "}, severity(gap.Severity, ": "), span{plain, gap.Message}, span{faint, " [" + gap.Code + "]"})
	}
	return p.flush()
}

// Causes prints each cause with its remedy and up to examples of its gaps; with 0, all of them. It also counts the
// files that were not read and may name tables.
func Causes(w io.Writer, causes []Cause, examples, unread int) error {
	p := newPage(w)
	open, accepted, hidden := 0, 0, 0
	for _, cause := range causes {
		code := span{faint, " [" + cause.Code + "]"}
		if cause.Accepted == "" {
			open++
			p.line(severity(cause.Severity, ": "), span{bold, cause.Summary}, span{plain, ": " + cause.Advice}, code)
		} else {
			accepted += cause.Count
			p.line(span{green, "accepted: "}, span{plain, cause.Summary + ": " + cause.Accepted}, code)
		}
		if cause.Accepted == "" || examples == 0 {
			hidden += p.examples(cause, examples)
		}
		p.line()
	}
	count := Count(OpenGaps(causes), "gap") + " from " + Count(open, "cause")
	if accepted > 0 {
		count += ", beside " + number(accepted) + " accepted"
	}
	switch {
	case len(causes) == 0:
		p.line(span{plain, "No gaps: everything that was read is traced."})
	case open == 0:
		p.line(span{plain, "No gaps, beside " + number(accepted) + " accepted."})
	case hidden > 0:
		p.line(span{plain, count + "; --all lists every one."})
	default:
		p.line(span{plain, count + "."})
	}
	if open > 0 {
		p.line(span{faint, "A gap that does not matter can be accepted in riverhead.yaml, with a reason."})
	}
	if unread > 0 {
		p.line(span{plain, fill("{n} that {was|were} not read could name tables; see `riverhead files --fate not_read`.", unread, "file", "")})
	}
	return p.flush()
}

// examples prints some different gaps of a cause, and gives the number of the rest.
func (p *page) examples(cause Cause, most int) int {
	var rows [][]span
	said := map[string]bool{}
	for _, gap := range cause.Gaps {
		if most == 0 || len(rows) < most && !said[gap.Message] && !said[place(gap)] {
			said[gap.Message], said[place(gap)] = true, true
			rows = append(rows, []span{{cyan, place(gap)}, {plain, gap.Message}})
		}
	}
	p.table("  ", rows)
	more := cause.Count - len(rows)
	if more > 0 {
		p.line(span{faint, "  and " + number(more) + " more"})
	}
	return more
}

// Caveat says which gaps could have kept something out of a traversal, if any.
func Caveat(w io.Writer, doubts *query.Doubts) error {
	var reasons []string
	tables := "these tables"
	if doubts.Touching > 0 {
		reasons = append(reasons, fill("{n} {touches|touch} these tables", doubts.Touching, "gap", ""))
		tables = "them"
	}
	if doubts.Hiding > 0 {
		reasons = append(reasons, fill("{n} could hide statements that use {subject}", doubts.Hiding, "gap", tables))
	}
	p := newPage(w)
	if len(reasons) > 0 {
		p.line(span{yellow, "There may be more: "}, span{plain, strings.Join(reasons, ", and ") + "; see `riverhead impact` or `riverhead gaps`."})
	}
	return p.flush()
}

// Incomplete warns of the sources that query.Incomplete found.
func Incomplete(w io.Writer, gaps []graph.Gap) error {
	p := newPage(w)
	for _, gap := range gaps {
		p.line(span{red, "This may be wrong: "}, span{plain, gap.Message + "."})
	}
	return p.flush()
}

func place(gap graph.Gap) string {
	at := cmp.Or(gap.File, gap.Job, gap.Source)
	if gap.Line > 0 {
		at += ":" + strconv.Itoa(gap.Line)
		if gap.Column > 0 {
			at += ":" + strconv.Itoa(gap.Column)
		}
	}
	return at
}

func severity(s graph.Severity, after string) span {
	if s == graph.Error {
		return span{red, string(s) + after}
	}
	return span{yellow, string(s) + after}
}
