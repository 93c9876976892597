package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
)

// Files prints what became of each file.
func Files(w io.Writer, account *ingest.Account) error {
	p := newPage(w)
	rows := make([][]span, len(account.Files))
	for i, file := range account.Files {
		fate, detail := span{green, "read"}, file.Format
		switch {
		case file.Fate == graph.ReadThrough:
			fate, detail = span{cyan, "read through"}, some(file.Through, len(file.Through))
		case file.Fate == graph.NotRead:
			fate, detail = span{yellow, "not read"}, file.Reason
		case file.Traced < file.Writes:
			detail += fmt.Sprintf(", %s, %s of %s traced", Count(len(file.Jobs), "job"), number(file.Traced), Count(file.Writes, "write"))
		case len(file.Jobs) > 0:
			detail += ", " + Count(len(file.Jobs), "job")
		}
		rows[i] = []span{{plain, file.Source + "/" + file.Path}, fate, {faint, detail}}
	}
	if p.table("", rows); len(rows) > 0 {
		p.line()
	}
	p.line(span{plain, fmt.Sprintf("%s: %s read, %s read through another, %s not read.",
		Count(account.Read+account.ReadThrough+account.NotRead, "file"), number(account.Read), number(account.ReadThrough), number(account.NotRead))})
	if account.Writes > 0 {
		p.line(span{plain, "Traced " + tracedShare(account.WritesTraced, account.Writes) + "."})
	}
	return p.flush()
}

// tracedShare rounds down, so that 100% means all.
func tracedShare(traced, writes int) string {
	if writes == 0 {
		return ""
	}
	share := strconv.FormatFloat(float64(traced*1000/writes)/10, 'f', -1, 64)
	return fmt.Sprintf("%s of %s (%s%%)", number(traced), fill("{n} that {writes|write}", writes, "statement", ""), share)
}
