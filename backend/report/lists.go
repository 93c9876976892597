package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Path prints a chain of tables, with the jobs between them.
func Path(w io.Writer, from, to string, lineage *query.Lineage) error {
	p := newPage(w)
	if len(lineage.Tables) == 0 {
		p.line(span{plain, "No data flows between " + from + " and " + to + ", in either direction."})
	}
	for i, table := range lineage.Tables {
		if i > 0 {
			jobs := lineage.Edges[i-1].Jobs
			p.line(span{faint, "  ↓ " + some(jobs, len(jobs))})
		}
		p.line(span{bold, table.Name})
	}
	if lineage.Cycle {
		p.line(span{yellow, "Data flows back too, so some of these tables lie on a cycle."})
	}
	return p.flush()
}

// Hits prints what a search found.
func Hits(w io.Writer, text string, found *query.Findings) error {
	p, hits := newPage(w), found.Results
	if len(hits) == 0 {
		p.line(span{plain, `No table, column, comment or job matches "` + text + `".`})
		if hits = found.Similar; len(hits) > 0 {
			p.line(span{plain, "These are close:"})
		}
	}
	rows := make([][]span, len(hits))
	for i, hit := range hits {
		rows[i] = []span{{plain, hit.Name}, {cyan, hit.Kind}, {faint, excerpt(hit.Comment)}}
	}
	if p.table("", rows); found.More {
		p.line(span{faint, "There are more: pass a larger --limit, or more words."})
	}
	return p.flush()
}

// A SourceCount is a source with the number of its jobs.
type SourceCount struct {
	Name       string                         `json:"name"`
	Place      string                         `json:"place"`
	Jobs       int                            `json:"jobs"`
	Ingested   time.Time                      `json:"ingested"`
	Incomplete bool                           `json:"incomplete,omitempty"` // its last ingest has not finished
	Options    map[string]map[string][]string `json:"options,omitempty"`
}

// Sources prints where a store's jobs came from.
func Sources(w io.Writer, sources []SourceCount) error {
	p := newPage(w)
	if len(sources) == 0 {
		p.line(span{plain, "The store is empty."})
	}
	var rows [][]span
	for _, s := range sources {
		when := span{faint, s.Ingested.Local().Format("2006-01-02 15:04")}
		if s.Incomplete {
			when = span{red, "incomplete"}
		}
		rows = append(rows, []span{{bold, s.Name}, {plain, Count(s.Jobs, "job")}, when, {plain, cmp.Or(s.Place, "engines' records")}})
		for _, under := range slices.Sorted(maps.Keys(s.Options)) {
			kept := settings.Values(s.Options[under]).String()
			if under != "." {
				kept = under + ": " + kept
			}
			rows = append(rows, []span{{}, {}, {}, {faint, kept}})
		}
	}
	p.table("", rows)
	return p.flush()
}

// Removed prints how many jobs were removed, or lists those that would be.
func Removed(w io.Writer, ids []string, dryRun bool) error {
	p, verb := newPage(w), "Removed "
	if dryRun {
		for _, id := range ids {
			p.line(span{plain, id})
		}
		verb = "Would remove "
	}
	p.line(span{plain, verb + Count(len(ids), "job") + "."})
	return p.flush()
}
