package mcp

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

const (
	mostBytes    = 24_000 // of a body: about 7,000 tokens
	widestLine   = 600
	doubtsListed = 10
	rowsOfAList  = 20
)

// An answer is the text that the command line would print, cut to a size. What qualifies it is never cut away.
type answer struct {
	bytes.Buffer              // the body
	remarks      bytes.Buffer // follow it whole
	endMatters   bool         // a long body loses its start instead

	doubts       []graph.Gap // some or all
	doubtCount   int
	bodyHasThose bool
}

// doubtedBy notes the doubts that the body lists, in case that is cut.
func (a *answer) doubtedBy(doubts []query.Doubt) {
	for _, doubt := range doubts {
		a.doubts = append(a.doubts, doubt.Gap)
	}
	a.doubtCount, a.bodyHasThose = len(doubts), true
}

func (a *answer) text() string {
	body, left := a.cut()
	var out strings.Builder
	if left > 0 && a.endMatters {
		fmt.Fprintf(&out, "CUT: the first %s left out. Ask about fewer files.\n\n", lines(left))
	}
	if out.WriteString(body); left > 0 && !a.endMatters {
		fmt.Fprintf(&out, "\nCUT: %s left out here. Ask a narrower question.\n", lines(left))
	}
	if a.doubtCount > 0 && (left > 0 || !a.bodyHasThose) {
		fmt.Fprintf(&out, "\nDoubts: %s could have kept something out of this answer.\n", report.Count(a.doubtCount, "gap"))
		listed := a.doubts[:min(len(a.doubts), doubtsListed)]
		for _, gap := range listed {
			at := strings.TrimPrefix(gap.Source+"/"+cmp.Or(gap.File, gap.Job), "/")
			out.WriteString(shortened(report.Clean(fmt.Sprintf("  %s:%d  %s [%s]", at, gap.Line, gap.Message, gap.Code))) + "\n")
		}
		if more := a.doubtCount - len(listed); more > 0 {
			fmt.Fprintf(&out, "  and %d more\n", more)
		}
	}
	if a.remarks.Len() > 0 {
		out.WriteString("\n" + a.remarks.String())
	}
	return out.String()
}

func lines(n int) string {
	if n == 1 {
		return "line is"
	}
	return report.Count(n, "line") + " are"
}

// cut gives whole lines of the body, and how many are left out.
func (a *answer) cut() (body string, left int) {
	all := strings.SplitAfter(strings.TrimSuffix(a.String(), "\n"), "\n")
	size, kept := 0, 0
	for ; kept < len(all); kept++ {
		i := kept
		if a.endMatters {
			i = len(all) - 1 - kept
		}
		if all[i] = shortened(strings.TrimSuffix(all[i], "\n")) + "\n"; size+len(all[i]) > mostBytes {
			break
		}
		size += len(all[i])
	}
	if left = len(all) - kept; a.endMatters {
		return strings.Join(all[left:], ""), left
	}
	return strings.Join(all[:kept], ""), left
}

func shortened(line string) string {
	if len(line) <= widestLine {
		return line
	}
	return runewidth.Truncate(line, widestLine, "… (CUT)")
}
