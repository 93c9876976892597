package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
)

// Summary prints what an ingest did.
func Summary(w io.Writer, s *ingest.Summary, took time.Duration) error {
	p := newPage(w)
	sources := some(s.Sources, len(s.Sources))
	if s.UpToDate {
		p.line(span{bold, sources}, span{plain, ": nothing has changed since the last ingest."})
		p.table("  ", slices.Concat(labelled("history", replays(s.History)...), labelled("note", s.Notes...)))
		return p.flush()
	}
	counts := []string{Count(s.Jobs, "job"), Count(s.Tables, "table"), Count(s.Edges, "edge"), Count(s.ColumnEdges, "column edge")}
	if s.Untouched > 0 {
		counts = []string{Count(s.Jobs, "job") + ", " + number(s.Jobs-s.Untouched) + " of them traced again"}
	}
	p.line(span{bold, cmp.Or(sources, "Nothing to store")}, span{plain, ": " + strings.Join(append(counts, Count(s.Gaps, "gap")), ", ")})

	var rows [][]span
	add := func(label string, parts ...string) { rows = append(rows, labelled(label, parts...)...) }
	read := fmt.Sprintf("%s in %.2f s", Count(s.Files, "file"), took.Seconds())
	if called := s.Skipped[ingest.Called]; called != nil {
		read += ", " + number(called.Count) + " of them through other files"
	}
	add("read", read)
	add("dialects", dialects(s.Dialects))
	add("traced", tracedShare(s.WritesTraced, s.Writes))
	add("jobs", fmt.Sprintf("%s written, %s unchanged, %s removed", number(s.Written), number(s.Unchanged), number(s.Removed)))
	add("skipped", append(skipped(s.Skipped, ingest.Ignored, ingest.Backup, ingest.Link),
		strings.Join(skipped(s.Skipped, ingest.Binary, ingest.Other), ", "))...)
	if s.Refreshed > 0 {
		add("refreshed", Count(s.Refreshed, "other job")+" that the change reached")
	}
	if s.Stale > 0 {
		add("stale", Count(s.Stale, "other job")+" whose tables changed; `riverhead gaps` says what to ingest again")
	}
	if s.Gaps > 0 {
		add("gaps", Count(s.Errors, "error")+", "+Count(s.Gaps-s.Errors, "warning")+"; `riverhead gaps` says what would close them")
	}
	if s.Accepted > 0 {
		add("accepted", Count(s.Accepted, "gap"))
	}
	add("history", replays(s.History)...)
	add("note", s.Notes...)
	p.table("  ", rows)
	return p.flush()
}

// labelled gives a row for each part that is not empty, the first with the label.
func labelled(label string, parts ...string) (rows [][]span) {
	for _, part := range parts {
		if part != "" {
			rows, label = append(rows, []span{{faint, label}, {plain, part}}), ""
		}
	}
	return rows
}

func dialects(jobs map[string]int) string {
	names := slices.SortedFunc(maps.Keys(jobs), func(a, b string) int { return cmp.Or(jobs[b]-jobs[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = name + " " + number(jobs[name])
	}
	return strings.Join(names, ", ")
}

// Omissions tells of what a run left out that might have held lineage, for a command that prints no Summary.
func Omissions(w io.Writer, s *ingest.Summary) error {
	p := newPage(w)
	for _, line := range skipped(s.Skipped, ingest.Ignored, ingest.Backup) {
		p.line(span{faint, "skipped " + line})
	}
	for _, note := range s.Notes {
		p.line(span{yellow, "note: "}, span{plain, note})
	}
	return p.flush()
}

func skipped(files map[ingest.Reason]*ingest.Skipped, reasons ...ingest.Reason) (lines []string) {
	for _, reason := range reasons {
		s := files[reason]
		if s == nil {
			continue
		}
		names := make([]string, len(s.Names))
		for i, name := range s.Names {
			names[i] = path.Base(name)
		}
		lines = append(lines, map[ingest.Reason]string{
			ingest.Ignored: Count(s.Count, "path") + " that git ignores: " + some(names, s.Count),
			ingest.Backup:  Count(s.Count, "backup") + ": " + some(names, s.Count),
			ingest.Link:    Count(s.Count, "link") + " to nothing new: " + some(names, s.Count),
			ingest.Binary:  Count(s.Count, "binary file"),
			ingest.Other:   Count(s.Count, "file") + " with no job; `riverhead files` lists them",
		}[reason])
	}
	return lines
}
