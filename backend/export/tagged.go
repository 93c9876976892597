package export

import (
	"io"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Tagged writes where a tag goes as CSV. The first cell says what a row is: a column, an unmatched rule or a doubt.
func Tagged(w io.Writer, t *query.Tagging) error {
	out := newSheet(w, "row", "table", "column", "arrives", "mask", "path", "job", "file", "line", "message")
	for _, c := range t.Columns {
		var path []string
		job, message := "", ""
		for _, hop := range c.Path {
			path, job = append(path, hop.Table+"."+hop.Column), hop.Job
		}
		if c.Doubted {
			message = "a doubt could hide a way that is not masked"
		}
		out.row("column", c.Table, graph.JoinFields(c.Column, c.Field), string(c.Arrives), c.Mask, strings.Join(path, " > "), job, "", "", message)
	}
	for _, rule := range t.Unmatched {
		out.row("unmatched", "", "", "", "", "", "", rule.File, positive(rule.Line), rule.Pattern+" matches no known column")
	}
	for _, d := range t.Doubts {
		out.row("doubt", d.About, "", "", "", "", jobOf(d.Gap), d.File, positive(d.Line), d.Message)
	}
	return out.flush()
}
