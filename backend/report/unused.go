package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/query"
)

type unusedPrinter struct {
	*listing
	*query.Inventory
}

// Unused prints what nothing reads, what is certain first: up to most rows of each list; with 0, all.
func Unused(w io.Writer, list *query.Inventory, most int) error {
	var jobs []string
	for _, t := range slices.Concat(list.Tables, list.Upstream) {
		jobs = append(jobs, t.Writers...)
	}
	p := unusedPrinter{newListing(w, most, jobs, list.Doubts), list}
	p.count(query.Unused, span{green, "Unused"}, "")
	p.count(query.Unknown, span{yellow, "May be in use"}, " Nothing is known to read them, but a gap could hide a use.")
	p.section("Tables that nothing reads", p.tableRows(list.Tables))
	p.section("Tables that only feed those, or themselves", p.tableRows(list.Upstream))
	p.section("Jobs that write nothing else", p.jobRows())
	p.section("Columns that nothing reads", p.columnRows())
	p.section("In use, but long unread in the logs", p.idleRows())
	var kept [][]span
	for _, t := range list.Kept {
		kept = append(kept, []span{{plain, t.Name}, {faint, strings.ReplaceAll(t.Reason, "_", " ")}})
	}
	p.section("Not unused, since their readers are out of sight", kept)
	doubts := p.doubtRows(list.Doubts)
	for i := range doubts {
		doubts[i] = append([]span{{yellow, number(i + 1)}}, doubts[i]...)
	}
	p.section("Doubts: answer or accept these in riverhead.yaml to settle what is unknown", doubts)
	return p.finish(false)
}

func (p unusedPrinter) count(verdict query.Verdict, label span, note string) {
	tables, columns, jobs := 0, 0, 0
	add := func(n *int, own query.Verdict) {
		if own == verdict {
			*n++
		}
	}
	for _, t := range slices.Concat(p.Tables, p.Upstream) {
		add(&tables, t.Verdict)
	}
	for _, t := range p.Columns {
		for _, c := range t.Columns {
			add(&columns, c.Verdict)
		}
	}
	for _, job := range p.Jobs {
		add(&jobs, job.Verdict)
	}
	if tables+columns > 0 || verdict == query.Unused {
		p.line(label, span{plain, ": " + Count(tables, "table") + ", " + Count(columns, "column") + " of other tables, and " + Count(jobs, "job") + "." + note})
	}
}

func verdictSpan(verdict query.Verdict, doubt int) span {
	switch {
	case verdict == query.Unused:
		return span{green, "unused"}
	case doubt == 0:
		return span{yellow, "unknown"}
	}
	return span{yellow, "unknown: doubt " + number(doubt)}
}

// certainFirst takes rows whose second cell is the verdict.
func certainFirst(rows [][]span) [][]span {
	isCertain := func(row []span) bool { return row[1].style == green }
	return append(slices.DeleteFunc(slices.Clone(rows), func(row []span) bool { return !isCertain(row) }), slices.DeleteFunc(rows, isCertain)...)
}

func (p unusedPrinter) tableRows(tables []query.UnusedTable) (rows [][]span) {
	for _, t := range tables {
		note := "nothing here writes it"
		if t.Feeds != nil {
			note = "feeds " + p.names(t.Feeds)
		} else if len(t.Writers) > 0 {
			note = "written by " + p.jobNames(t.Writers)
		}
		rows = append(rows, []span{{plain, t.Name}, verdictSpan(t.Verdict, t.Doubt), {faint, note}, {faint, dated("last written ", t.LastWritten)}})
	}
	return certainFirst(rows)
}

func (p unusedPrinter) jobRows() (rows [][]span) {
	for _, job := range p.Jobs {
		rows = append(rows, []span{{cyan, p.jobName(job.Job)}, verdictSpan(job.Verdict, 0), {faint, "→ " + p.names(job.Writes)}, {faint, dated("last run ", job.LastRun)}})
	}
	return certainFirst(rows)
}

// columnRows gives a row for the columns of a table that have the same doubt, or none.
func (p unusedPrinter) columnRows() (rows [][]span) {
	for _, t := range p.Columns {
		var firsts []query.UnusedColumn
		byDoubt := map[int][]string{}
		for _, c := range t.Columns {
			if byDoubt[c.Doubt] = append(byDoubt[c.Doubt], c.Name); len(byDoubt[c.Doubt]) == 1 {
				firsts = append(firsts, c)
			}
		}
		for _, c := range firsts {
			names := byDoubt[c.Doubt]
			p.cut = p.cut || p.most > 0 && len(names) > namesShown
			rows = append(rows, []span{{plain, t.Table}, verdictSpan(c.Verdict, c.Doubt), {faint, number(len(names)) + " of " + number(t.Of)}, {plain, p.names(names)}})
		}
	}
	return certainFirst(rows)
}

func (p unusedPrinter) idleRows() (rows [][]span) {
	for _, t := range p.Idle {
		note := ""
		if len(t.Unlogged) > 0 {
			note = "also read by " + p.jobNames(t.Unlogged)
		}
		rows = append(rows, []span{{plain, t.Table}, {plain, p.names(t.Columns)}, {faint, dated("last read ", t.LastRead) + dated("; the logs end ", t.LogsEnd)}, {yellow, note}})
	}
	return rows
}

func dated(label string, t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return label + t.Local().Format(time.DateOnly)
}
