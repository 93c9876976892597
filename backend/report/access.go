package report

import (
	"io"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/access"
)

// Access prints a verdict, the rights needed with those that are missing marked, and what cannot be allowed at all.
func Access(w io.Writer, decision *access.Decision) error {
	p := newPage(w)
	switch decision.Verdict {
	case access.Allow:
		p.line(span{bold, "allow"}, span{plain, ": " + decision.User + " has every right that this needs"})
	case access.Deny:
		p.line(span{red, "deny"})
	default:
		p.line(span{plain, "Needs " + Count(len(decision.Needed), "right") + ". Pass --user and --grants to check them."})
	}
	var rows [][]span
	missing := decision.Missing
	for _, right := range decision.Needed {
		row := []span{{cyan, string(right.Action)}, {plain, right.Object}}
		if len(missing) > 0 && missing[0].Action == right.Action && missing[0].Object == right.Object {
			mark := "missing"
			if columns := missing[0].Columns; columns != nil {
				mark += ", for it may read " + strings.Join(columns, ", ")
			}
			row, missing = append(row, span{red, mark}), missing[1:]
		}
		rows = append(rows, row)
	}
	p.table("  ", rows)
	for _, reason := range decision.Reasons {
		place := "  "
		if reason.Line > 0 {
			place += "line " + strconv.Itoa(reason.Line) + ": "
		}
		p.line(span{bold, place}, span{plain, reason.Message})
	}
	return p.flush()
}
