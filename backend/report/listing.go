package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// A listing is a page of titled lists, each cut to a length.
type listing struct {
	*page
	most        int  // rows of each list; 0 for all
	manySources bool // so that a file's name needs its source's
	cut         bool
}

// newListing takes the IDs of the jobs, and the doubts, that it will show.
func newListing(w io.Writer, most int, jobs []string, doubts []query.Doubt) *listing {
	sources := map[string]bool{}
	for _, id := range jobs {
		source, _, _ := strings.Cut(id, "/")
		sources[source] = true
	}
	for _, doubt := range doubts {
		sources[doubt.Source] = true
	}
	return &listing{page: newPage(w), most: most, manySources: len(sources) > 1}
}

func (p *listing) section(title string, rows [][]span) {
	if len(rows) == 0 {
		return
	}
	p.line()
	p.line(span{bold, title})
	if p.most == 0 || len(rows) <= p.most+1 {
		p.table("  ", rows)
		return
	}
	p.table("  ", rows[:p.most])
	p.line(span{faint, "  and " + number(len(rows)-p.most) + " more"})
	p.cut = true
}

// finish says what was cut: here, or by the limit on the tables of a walk.
func (p *listing) finish(truncated bool) error {
	if p.cut || truncated {
		p.line()
	}
	if p.cut {
		p.line(span{faint, "--all lists every one."})
	}
	if truncated {
		p.line(span{yellow, "More tables are downstream: pass --limit 0 for all."})
	}
	return p.flush()
}

// placeOf is a file and line, or the name of a logged job.
func (p *listing) placeOf(use query.Usage) string {
	source, job, _ := strings.Cut(use.Job, "/")
	at := place(graph.Gap{Job: job, File: use.File, Line: use.Line})
	if use.Runs > 0 {
		at = job
	}
	return p.inSource(source, at)
}

func (p *listing) inSource(source, at string) string {
	if p.manySources && at != "" {
		return source + "/" + at
	}
	return cmp.Or(at, source)
}

func (p *listing) jobName(id string) string {
	source, name, _ := strings.Cut(id, "/")
	return p.inSource(source, name)
}

func (p *listing) jobNames(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = p.jobName(id)
	}
	return p.names(names)
}

// names gives the first few, unless the lists are whole.
func (p *listing) names(names []string) string {
	if p.most == 0 {
		return strings.Join(names, ", ")
	}
	return some(names, len(names))
}

func (p *listing) doubtRows(doubts []query.Doubt) (rows [][]span) {
	for _, doubt := range doubts {
		note := "[" + doubt.Code + "]"
		if doubt.About != "" {
			note = "about " + doubt.About + " " + note
		}
		rows = append(rows, []span{{cyan, p.inSource(doubt.Source, place(doubt.Gap))}, {plain, doubt.Message}, {faint, note}})
	}
	return rows
}
