package report

import (
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

type impactPrinter struct {
	*listing
	*query.Assessment
}

// Impact prints the verdict, then the uses, what lies further down, and the doubts: up to most of each; with 0, all.
func Impact(w io.Writer, a *query.Assessment, most int) error {
	var jobs []string
	for _, use := range slices.Concat(a.Uses, a.DeadEnds) {
		jobs = append(jobs, use.Job)
	}
	p := impactPrinter{newListing(w, most, jobs, a.Doubts), a}

	var reads, writes, ddl []query.Usage
	for _, use := range a.Uses {
		switch {
		case use.Reads():
			reads = append(reads, use)
		case use.How == graph.Write:
			writes = append(writes, use)
		default:
			ddl = append(ddl, use)
		}
	}
	p.verdict()
	p.section("Read by", p.useRows(reads, false))
	p.section("Written by", p.useRows(writes, false))
	p.section("Named in DDL by", p.useRows(ddl, false))
	p.section("Further downstream", p.tableRows())
	p.section("Also read downstream by", p.useRows(a.DeadEnds, true))
	p.section("Doubts", p.doubtRows(a.Doubts))
	p.whoToTell()
	return p.finish(a.Truncated)
}

func (p *impactPrinter) verdict() {
	subject := span{bold, graph.JoinFields(p.Table, p.Column)}
	switch p.Verdict {
	case query.InUse:
		text := fill(": {n} {reads|read} it", p.Readers, "statement", "")
		if len(p.Tables) > 0 {
			text += fill(", and {n} {lies|lie} downstream", len(p.Tables), "table", "")
		}
		p.line(subject, span{plain, " is "}, span{red, "in use"}, span{plain, text + "."})
		return
	case query.Unknown:
		p.line(subject, span{plain, " "}, span{yellow, "may be in use"},
			span{plain, fill(": nothing is known to read it, but {n} could hide a use.", len(p.Doubts), "gap", "")})
	default:
		p.line(subject, span{plain, " is "}, span{green, "unused"}, span{plain, ": nothing reads it, and no gap could hide a use."})
	}
	if p.Others > 0 {
		p.line(span{plain, fill("{n} {has|have} to change with it.", p.Others, "statement", "")})
	}
}

// useRows gives one row for a statement that several jobs run alike.
func (p *impactPrinter) useRows(uses []query.Usage, withTable bool) (rows [][]span) {
	var jobs [][]string
	places := map[[4]string]int{}
	for _, use := range uses {
		cells := [4]string{p.placeOf(use), howOf(use), "", p.columnsOf(use, withTable)}
		if withTable {
			cells[1] = use.Table
		} else if use.Target != "" && use.Reads() {
			cells[2] = "→ " + use.Target
		}
		if !withTable && use.Table != p.Table {
			cells[3] = strings.TrimSpace("as " + use.Table + " " + cells[3])
		}
		at, known := places[cells]
		if !known {
			at, places[cells], jobs = len(rows), len(rows), append(jobs, nil)
			rows = append(rows, []span{{cyan, cells[0]}, {plain, cells[1]}, {plain, cells[2]}, {faint, cells[3]}, {faint, runsOf(use)}})
		}
		if _, job, _ := strings.Cut(use.Job, "/"); use.Runs == 0 && use.File != "" {
			jobs[at] = append(jobs[at], path.Base(job))
			if len(jobs[at]) > 1 || job != use.File {
				rows[at][4].text = "in " + some(jobs[at], len(jobs[at]))
			}
		}
	}
	return rows
}

func howOf(use query.Usage) string {
	if use.How == graph.Write || use.How == graph.DDL {
		return ""
	}
	labels := []string{kindLabel(use.How)}
	for _, how := range use.Also {
		labels = append(labels, kindLabel(how))
	}
	return strings.Join(labels, ", ")
}

func (p *impactPrinter) columnsOf(use query.Usage, withTable bool) string {
	switch {
	case p.Column == "" || withTable:
		return some(use.Columns, len(use.Columns))
	case use.Implied && use.Reads():
		return "with every column"
	case use.Implied:
		return "by position"
	case slices.Equal(use.Columns, []string{p.Column}):
		return ""
	}
	return some(use.Columns, len(use.Columns))
}

func runsOf(use query.Usage) string {
	if use.Runs == 0 {
		return ""
	}
	if use.LastRun.IsZero() {
		return Count(use.Runs, "run")
	}
	return Count(use.Runs, "run") + ", last " + use.LastRun.Local().Format("2006-01-02 15:04")
}

func (p *impactPrinter) tableRows() (rows [][]span) {
	tables := p.Tables
	if p.Itself != nil {
		tables = append([]query.Affected{*p.Itself}, tables...)
	}
	for _, table := range tables {
		var columns []string
		for _, column := range table.Columns {
			columns = append(columns, column.Path())
		}
		what := some(columns, len(columns))
		if table.Rows {
			what = strings.TrimPrefix(what+", and which rows it has", ", and ")
		}
		rows = append(rows, []span{{faint, strconv.Itoa(table.Distance)}, {plain, table.Name}, {faint, what}})
	}
	return rows
}
