package review

import (
	"bufio"
	"fmt"
	"io"

	"github.com/mattn/go-runewidth"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
)

// Text writes a report for a terminal. What matters most comes last, where the eye is when the command ends.
func Text(w io.Writer, r *diff.Report) error {
	out := bufio.NewWriter(w)
	say := func(format string, args ...any) { fmt.Fprintln(out, report.Clean(fmt.Sprintf(format, args...))) }
	for _, t := range r.Tables {
		say("%s %s (%s)", statusMarks[t.Status], t.Name, status(t))
		for _, l := range linesOf(t) {
			say("    %s %s  (%s)", l.mark, l.text, where(l.place))
			if l.old != "" {
				say("        was  %s", l.old)
				say("        now  %s", l.new)
			}
		}
		width := 0
		for i, d := range t.Downstream {
			if width = max(width, runewidth.StringWidth(d.Table)); i == 0 {
				say("    downstream, nearest first:")
			}
		}
		for _, d := range t.Downstream {
			say("     %2d  %s  %s", d.Distance, runewidth.FillRight(d.Table, width), affected(d))
		}
		say("")
	}
	for _, section := range sectionsOf(r) {
		say("%s", section.title)
		for _, item := range section.items[:min(len(section.items), section.shown)] {
			say("  %s: %s", item.where, item.message)
		}
		if more := len(section.items) - section.shown; more > 0 {
			say("  and %d more; --format json lists them all", more)
		}
		say("")
	}
	if shares := sharesOf(r); len(shares) > 0 {
		say("Who to tell")
		for _, s := range shares {
			if s.name == "" {
				say("  No owner")
			} else {
				say("  %s  (%s)", s.name, s.origins)
			}
			for _, line := range s.lines {
				say("    %s", line)
			}
		}
		say("")
	}
	say("%s.", headline(r))
	return out.Flush()
}
