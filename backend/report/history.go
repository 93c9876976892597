package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// History prints the changes of a table or column, under a heading for each moment.
func History(w io.Writer, blame *query.Blame) error {
	var jobs []string
	for _, edit := range blame.Changes {
		jobs = append(jobs, edit.Jobs...)
	}
	p := newListing(w, 1, jobs, nil)
	p.line(span{bold, graph.JoinFields(blame.Table, blame.Column)})
	for edits := blame.Changes; len(edits) > 0; {
		moment, rows, jobs := edits[0].Moment, [][]span(nil), []string(nil)
		for ; len(edits) > 0 && edits[0].Moment == moment; edits = edits[1:] {
			rows, jobs = append(rows, editRows(edits[0])...), append(jobs, edits[0].Jobs...)
		}
		p.line()
		p.line(headingOf(moment)...)
		p.line(span{faint, "  in " + p.jobNames(sets.Sorted(jobs))})
		p.table("  ", rows)
	}
	p.line()
	if len(blame.Changes) == 0 {
		p.line(span{plain, "No job has written or declared it; --readers shows what has read it."})
	}
	if blame.Truncated {
		p.line(span{yellow, "There are older changes: pass --limit 0 for all."})
	} else {
		p.line(span{faint, "History begins at " + graph.FormatDate(blame.Begins) + "."})
	}
	return p.flush()
}

func headingOf(m graph.Moment) []span {
	heading, commit := []span{{bold, m.Time.UTC().Format(time.DateTime)}}, fmt.Sprintf("%.8s", m.Commit)
	if m.By == graph.ByCommit && !m.First {
		return append(heading, span{yellow, "  " + commit}, span{cyan, "  " + m.Author}, span{plain, "  " + m.Subject})
	}
	cause := map[graph.Cause]string{
		graph.ByIngest: "seen by an ingest", graph.ByUncommitted: "not committed", graph.ByUpgrade: "read anew by another version of Riverhead",
		graph.ByUpload: "uploaded", graph.ByRun: "seen in a logged run", graph.ByRemoval: "removed from the store",
	}[m.By]
	if m.First {
		cause = "first seen, and may be older"
	}
	if commit != "" {
		cause += ", at commit " + commit
	}
	return append(heading, span{plain, "  " + cause})
}

var signs = map[graph.Change]span{graph.Added: {green, "+"}, graph.Removed: {red, "-"}, graph.Changed: {yellow, "~"}}

func editRows(e query.Edit) [][]span {
	head := []span{signs[e.Change], {faint, string(e.What)}, {plain, e.Name}}
	if e.What == query.OfRows {
		head[2].text = ""
	}
	if e.Change != graph.Changed {
		return [][]span{append(head, span{plain, definition(e.Before, nil) + definition(e.After, nil)})}
	}
	return [][]span{
		append(head, span{plain, "before: " + definition(e.Before, e.After)}),
		{{}, {}, {}, {plain, "after:  " + definition(e.After, e.Before)}},
	}
}

// definition names the columns behind a formula only where nothing else tells it from another.
func definition(d, other *query.Definition) string {
	if d == nil {
		return ""
	}
	parts := []string{d.Formula}
	if other != nil && d.Formula == other.Formula && !slices.Equal(d.From, other.From) {
		parts = append(parts, "from "+strings.Join(d.From, ", "))
	} else if other != nil && d.Formula == "" && other.Formula != "" {
		parts[0] = "no column feeds it"
	}
	if d.Type != "" && (other == nil || d.Type != other.Type) {
		parts = append(parts, "("+d.Type+")")
	}
	return strings.TrimSpace(strings.Join(parts, "  "))
}

// Past says that an answer is of an earlier date, if it is, and what history lacks then. It is a remark beside the
// answer, so a failure to write it is passed over.
func Past(w io.Writer, dated *store.Dated) {
	if dated == nil {
		return
	}
	p := newPage(w)
	p.line(span{faint, "As of " + graph.FormatDate(dated.Date) + "."})
	_ = p.flush()
	_ = Incomplete(w, dated.Missing)
}

// Forgotten says how much history was removed.
func Forgotten(w io.Writer, versions int, dryRun bool) error {
	p, verb := newPage(w), "Removed "
	if dryRun {
		verb = "Would remove "
	}
	p.line(span{plain, verb + Count(versions, "earlier version") + " of jobs."})
	return p.flush()
}

func replays(done []ingest.Replayed) (lines []string) {
	for _, r := range done {
		line := Count(r.Commits, "new commit") + " of " + r.Source + "; it begins on " + r.Begins.Format(time.DateOnly)
		if r.Shallow {
			line += ", as the clone is shallow (`git fetch --unshallow` brings the rest)"
		}
		lines = append(lines, line)
	}
	return lines
}
