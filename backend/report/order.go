package report

import (
	"io"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Order prints every wave whole, and up to most rows of each list after them; with 0, all.
func Order(w io.Writer, order *query.RunOrder, most int) error {
	var jobs []string
	for _, wave := range order.Waves {
		for _, run := range wave.Jobs {
			jobs = append(jobs, run.Job)
		}
	}
	count := len(jobs)
	for _, use := range order.Readers {
		jobs = append(jobs, use.Job)
	}
	p, subject := newListing(w, most, jobs, order.Doubts), span{bold, graph.JoinFields(order.Table, order.Column)}
	if count == 0 {
		p.line(span{plain, "No known job writes anything from "}, subject, span{plain, "."})
	} else {
		p.line(span{plain, "After "}, subject, span{plain, " changes, run " + Count(count, "job") + " in " + Count(len(order.Waves), "wave") + "."})
	}
	for i, wave := range order.Waves {
		rows := make([][]span, len(wave.Jobs))
		for k, run := range wave.Jobs {
			rows[k] = []span{{cyan, p.jobName(run.Job)}, {plain, "→ " + p.names(run.Writes)}, {yellow, rerunNote(run)}}
		}
		p.line()
		p.line(span{bold, "Wave " + number(i+1)})
		p.table("  ", rows)
	}
	for i, cycle := range order.Cycles {
		var rows [][]span
		for _, read := range cycle.Early {
			rows = append(rows, []span{{cyan, p.jobName(read.Job)}, {plain, "reads " + read.Table + ", which is written later by " + p.jobNames(read.Writers)}})
		}
		p.section("Cycle "+number(i+1)+": "+p.jobNames(cycle.Jobs)+" feed each other", rows)
	}
	var readers [][]span
	for _, use := range order.Readers {
		readers = append(readers, []span{{cyan, p.placeOf(use)}, {plain, use.Table}})
	}
	p.section("These read what changes, and write nothing from it", readers)
	p.section("Gaps that could hide a job", p.doubtRows(order.Doubts))
	return p.finish(order.Truncated)
}

func rerunNote(run query.Rerun) string {
	var notes []string
	if run.View {
		notes = append(notes, "a view: only if it is materialised")
	}
	if run.Cycle > 0 {
		notes = append(notes, "cycle "+strconv.Itoa(run.Cycle))
	}
	return strings.Join(notes, "; ")
}

// Races prints every race by workflow, and up to most rows of each list after them; with 0, all.
func Races(w io.Writer, report *query.RaceReport, most int) error {
	var jobs []string
	for _, race := range report.Races {
		jobs = append(jobs, race.Reader.Job)
	}
	p, checked := newListing(w, most, jobs, report.Doubts), " among "+Count(report.Tasks, "task")+" of "+Count(report.Workflows, "workflow")+"."
	if len(report.Races) == 0 {
		p.line(span{green, "No race"}, span{plain, " was found" + checked})
	} else {
		p.line(span{red, Count(len(report.Races), "race")}, span{plain, checked})
	}
	for i, race := range report.Races {
		if i == 0 || race.Workflow != report.Races[i-1].Workflow {
			p.line()
			p.line(span{bold, p.jobName(race.Workflow)})
		}
		p.race(race)
	}
	var missing [][]span
	for _, task := range report.Missing {
		missing = append(missing, []span{{cyan, p.jobName(task.Job)}, {plain, "waits for " + task.Task}})
	}
	p.section("Tasks that no file defines", missing)
	p.section("Gaps that could hide a race", p.doubtRows(report.Doubts))
	return p.finish(false)
}

func (p *listing) race(race query.Race) {
	at := func(a query.TaskAccess) string { return place(graph.Gap{File: a.File, Line: a.Line}) }
	table, fault := race.Table, ", but does not wait for"
	if race.View != "" {
		table += " through " + race.View
	}
	if race.Reversed {
		fault = ", but runs before"
	}
	p.line(span{plain, "  " + race.Reader.Task + " reads " + table + " at "}, span{cyan, at(race.Reader)}, span{plain, fault})
	for i, writer := range race.Writers {
		if p.most > 0 && i == namesShown && len(race.Writers) > i+1 {
			p.line(span{faint, "    and " + number(len(race.Writers)-i) + " more"})
			p.cut = true
			break
		}
		p.line(span{plain, "    " + writer.Task + ", which writes it at "}, span{cyan, at(writer)})
	}
}
