package export

import (
	"io"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Unused writes an inventory as CSV. The first cell says which of its lists a row is from.
func Unused(w io.Writer, list *query.Inventory) error {
	out := newSheet(w, "row", "table", "column", "verdict", "job", "feeds", "last_read", "last_written", "why")
	why := func(doubt int) string {
		if doubt == 0 {
			return ""
		}
		return jobOf(list.Doubts[doubt-1].Gap) + ": " + list.Doubts[doubt-1].Message
	}
	lines := func(items []string) string { return strings.Join(items, "\n") }
	tables := func(row string, tables []query.UnusedTable) {
		for _, t := range tables {
			out.row(row, t.Name, "", string(t.Verdict), lines(t.Writers), lines(t.Feeds), "", moment(t.LastWritten), why(t.Doubt))
		}
	}
	tables("table", list.Tables)
	tables("upstream", list.Upstream)
	for _, job := range list.Jobs {
		out.row("job", lines(job.Writes), "", string(job.Verdict), job.Job, "", "", moment(job.LastRun), "")
	}
	for _, t := range list.Columns {
		for _, c := range t.Columns {
			out.row("column", t.Table, c.Name, string(c.Verdict), "", "", "", "", why(c.Doubt))
		}
	}
	for _, t := range list.Idle {
		out.row("idle", t.Table, lines(t.Columns), string(query.InUse), lines(t.Unlogged), "", moment(t.LastRead), "", "")
	}
	for _, t := range list.Kept {
		out.row("kept", t.Name, "", "", "", "", "", "", t.Reason)
	}
	return out.flush()
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
