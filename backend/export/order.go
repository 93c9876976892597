package export

import (
	"io"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Order writes a run order as CSV. The first cell says what a row is: a job or view to run, a read that comes too
// early in a cycle, a reader that writes nothing, or a doubt.
func Order(w io.Writer, order *query.RunOrder) error {
	out := newSheet(w, "row", "wave", "job", "reads", "writes", "cycle", "message")
	for i, wave := range order.Waves {
		for _, run := range wave.Jobs {
			row := "job"
			if run.View {
				row = "view"
			}
			out.row(row, strconv.Itoa(i+1), run.Job, strings.Join(run.Reads, "\n"), strings.Join(run.Writes, "\n"), positive(run.Cycle), "")
		}
	}
	for i, cycle := range order.Cycles {
		for _, read := range cycle.Early {
			out.row("early_read", "", read.Job, read.Table, "", strconv.Itoa(i+1), "written later by "+strings.Join(read.Writers, ", "))
		}
	}
	for _, use := range order.Readers {
		out.row("reader", "", use.Job, use.Table, "", "", "")
	}
	for _, doubt := range order.Doubts {
		out.row("doubt", "", jobOf(doubt.Gap), doubt.About, "", "", doubt.Message)
	}
	return out.flush()
}

// Races writes a row for each reader and writer that race, then the missing tasks and the doubts.
func Races(w io.Writer, report *query.RaceReport) error {
	out := newSheet(w, "row", "workflow", "table", "job", "file", "line", "writer", "message")
	for _, race := range report.Races {
		row := "race"
		if race.Reversed {
			row = "reversed"
		}
		for _, writer := range race.Writers {
			out.row(row, race.Workflow, race.Table, race.Reader.Job, race.Reader.File, positive(race.Reader.Line), writer.Job, "")
		}
	}
	for _, missing := range report.Missing {
		out.row("missing", "", "", missing.Job, "", "", "", "waits for "+missing.Task+", which no file defines")
	}
	for _, doubt := range report.Doubts {
		out.row("doubt", "", "", jobOf(doubt.Gap), doubt.File, positive(doubt.Line), "", doubt.Message)
	}
	return out.flush()
}
