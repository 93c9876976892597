package export

import (
	"io"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Impact writes an assessment as CSV. The first cell says what a row is: the verdict, a use, a table or column further
// downstream, a dead end there, or a doubt; then an owner to tell, once for each use or table of theirs, and a use that
// has none.
func Impact(w io.Writer, a *query.Assessment) error {
	out := newSheet(w, "row", "table", "column", "how", "distance", "job", "file", "line", "target", "runs", "last_run", "message", "owner")
	out.row("verdict", a.Table, a.Column, string(a.Verdict), "", "", "", "", "", "", "", "", "")
	uses := func(row, message, owner string, uses ...query.Usage) {
		for _, u := range uses {
			how := string(u.How)
			for _, also := range u.Also {
				how += " " + string(also)
			}
			out.row(row, u.Table, strings.Join(u.Columns, " "), how, "", u.Job, u.File, positive(u.Line), u.Target, positive(u.Runs), moment(u.LastRun), message, owner)
		}
	}
	table := func(t query.Affected) {
		row := func(column, how string, distance int) {
			out.row("downstream", t.Name, column, how, strconv.Itoa(distance), strings.Join(t.Jobs, "\n"), "", "", "", "", "", "", "")
		}
		for _, column := range t.Columns {
			row(column.Path(), "value", column.Distance)
		}
		if t.Rows {
			row("", "rows", t.Distance)
		} else if len(t.Columns) == 0 {
			row("", "", t.Distance)
		}
	}
	uses("use", "", "", a.Uses...)
	if a.Itself != nil {
		table(*a.Itself)
	}
	for _, t := range a.Tables {
		table(t)
	}
	uses("dead_end", "", "", a.DeadEnds...)
	for _, d := range a.Doubts {
		about := d.About
		if about == "" {
			about = a.Table
		}
		out.row("doubt", about, "", d.Code, "", jobOf(d.Gap), d.File, positive(d.Line), "", "", "", d.Message, "")
	}
	for _, c := range a.Owners {
		origins := report.Origins(c.Origins)
		for _, i := range c.Uses {
			uses("tell", origins, c.Name, a.Uses[i])
		}
		for _, name := range c.Tables {
			out.row("tell", name, "", "", "", "", "", "", "", "", "", origins, c.Name)
		}
		for _, i := range c.DeadEnds {
			uses("tell", origins, c.Name, a.DeadEnds[i])
		}
	}
	for _, i := range a.Unowned {
		if a.KnowsOwners {
			uses("unowned", "", "", a.Uses[i])
		}
	}
	return out.flush()
}

func jobOf(gap graph.Gap) string { return strings.TrimSuffix(gap.Source+"/"+gap.Job, "/") }

func positive(n int) string {
	if n <= 0 {
		return ""
	}
	return strconv.Itoa(n)
}
