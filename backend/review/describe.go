package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
)

// How much of each list is shown to people. JSON has it all.
const (
	shownGaps       = 10
	shownTagged     = 30
	shownColumns    = 6
	shownExpression = 160 // characters
)

var statusMarks = map[string]string{diff.Added: "+", diff.Removed: "-", diff.Changed: "~"}

func headline(r *diff.Report) string {
	tables := map[string]bool{}
	for _, e := range r.Tagged {
		if e.Arrives != query.Masked {
			tables[e.Table] = true
		}
	}
	if len(tables) > 0 {
		return verdict(r) + ". Tagged values newly reach " + report.Count(len(tables), "table")
	}
	return verdict(r)
}

func verdict(r *diff.Report) string {
	changed := report.Count(len(r.Tables), "table") + " changed"
	hidden := report.Count(len(r.Unjudged), "gap") + " could hide"
	switch {
	case r.Verdict == diff.Unchanged:
		return "No change in lineage"
	case r.Verdict == diff.Safe:
		if len(r.Accepted) > 0 {
			return fmt.Sprintf("Nothing breaks: %s, and %s accepted", changed, report.Count(len(r.Accepted), "gap"))
		}
		return "Nothing breaks: " + changed
	case r.Verdict == diff.Unjudged:
		return fmt.Sprintf("Cannot be judged: %s, and %s a break", changed, hidden)
	case len(r.Unjudged) > 0:
		return fmt.Sprintf("%s: %s, and %s more", report.Count(len(r.Breaks), "break"), changed, hidden)
	}
	return report.Count(len(r.Breaks), "break") + ": " + changed
}

// where names a job from elsewhere by its source too.
func where(p diff.Place) string {
	text := cmp.Or(p.File, p.Job)
	if p.Line > 0 {
		text += ":" + strconv.Itoa(p.Line)
	}
	if p.Source != "" {
		text += " in " + p.Source
	}
	return text
}

// A section lists findings of one kind.
type section struct {
	title string
	shown int
	items []finding
}

type finding struct{ where, message string }

// sectionsOf gives those that have findings, the gravest last.
func sectionsOf(r *diff.Report) []section {
	ofBreaks := func(breaks []diff.Break) (items []finding) {
		for _, b := range breaks {
			items = append(items, finding{where(b.Place), b.Message})
		}
		return items
	}
	ofGaps := func(gaps []graph.Gap) (items []finding) {
		for _, gap := range gaps {
			if gap.Accepted != "" {
				gap.Message += " (accepted: " + gap.Accepted + ")"
			}
			items = append(items, finding{whereGap(gap), gap.Message})
		}
		return items
	}
	return slices.DeleteFunc([]section{
		{"Notices", shownGaps, ofBreaks(r.Notices)}, {"Accepted gaps", shownGaps, ofGaps(r.Accepted)},
		{"Tagged values", shownTagged, exposureFindings(r.Tagged)},
		{"Cannot be judged", shownGaps, ofGaps(r.Unjudged)}, {"Breaks", len(r.Breaks), ofBreaks(r.Breaks)},
	}, func(s section) bool { return len(s.items) == 0 })
}

// A line is one change in words.
type line struct {
	mark, text string
	old, new   string // expressions
	place      diff.Place
}

// linesOf leaves out what goes without saying: the columns of a new or removed table, and those along such an edge.
func linesOf(t diff.Table) []line {
	var lines []line
	columns, rerouted := map[[2]string][]string{}, map[string]bool{}
	for _, c := range t.Changes {
		rerouted[c.Column] = rerouted[c.Column] || c.FromColumn != ""
		key := [2]string{c.Kind, c.From}
		if c.Column != "" && !slices.Contains(columns[key], c.Column) {
			columns[key] = append(columns[key], c.Column)
		}
	}
	said := map[[2]string]bool{}
	for _, c := range t.Changes {
		l := line{mark: "~", place: c.Place}
		if strings.HasSuffix(c.Kind, "_added") {
			l.mark = "+"
		} else if strings.HasSuffix(c.Kind, "_removed") {
			l.mark = "-"
		}
		switch c.Kind {
		case diff.ColumnAdded, diff.ColumnRemoved:
			if l.text = strings.TrimSpace("column " + c.Column + " " + c.Old + c.New); t.Status != diff.Changed {
				continue
			}
		case diff.ColumnMoved:
			if l.text = "column " + c.Column + " moved"; c.Old != "" {
				l.text += fmt.Sprintf(" from position %s to %s", c.Old, c.New)
			}
		case diff.TypeChanged:
			l.text = fmt.Sprintf("column %s is %s, was %s", c.Column, c.New, c.Old)
		case diff.EdgeAdded, diff.EdgeRemoved:
			key := [2]string{"column_" + c.Kind, c.From}
			said[key], l.text = true, "from "+c.From
			if len(columns[key]) > 0 {
				l.text += ", into " + some(columns[key])
			}
		case diff.ColumnEdgeAdded, diff.ColumnEdgeRemoved:
			if l.text = columnEdge(c); said[[2]string{c.Kind, c.From}] {
				continue
			}
		case diff.ConditionChanged:
			l.text = "its rows are joined, filtered or grouped differently"
		case diff.ExpressionChanged:
			alike := strings.EqualFold(strings.ReplaceAll(c.Old, " ", ""), strings.ReplaceAll(c.New, " ", ""))
			if rerouted[c.Column] && (alike || isName(c.Old) && isName(c.New)) {
				continue // its edges say it all
			}
			l.text = c.Column + " is computed differently"
			if !alike {
				l.old, l.new = shorten(cmp.Or(c.Old, "(no column)")), shorten(cmp.Or(c.New, "(no column)"))
			}
		}
		lines = append(lines, l)
	}
	return slices.Compact(lines) // one column may feed another by several kinds of edge
}

func isName(expression string) bool { return !strings.ContainsAny(expression, " (+-*/|") }

func status(t diff.Table) string {
	switch {
	case t.OnlyRead && t.Status == diff.Added:
		return "now read"
	case t.OnlyRead:
		return "no longer read"
	}
	return t.Status
}

func columnEdge(c diff.Change) string {
	source := c.From + "." + c.FromColumn
	switch {
	case c.Column == "":
		return strings.ReplaceAll(string(c.EdgeKind), "_", " ") + " " + source
	case c.EdgeKind == graph.Window:
		return c.Column + " over " + source
	}
	return c.Column + " from " + source
}

func some(names []string) string {
	if more := len(names) - shownColumns; more > 1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shownColumns], ", "), more)
	}
	return strings.Join(names, ", ")
}

func shorten(expression string) string {
	if characters := []rune(expression); len(characters) > shownExpression {
		return string(characters[:shownExpression]) + "…"
	}
	return expression
}

func affected(r diff.Reached) string { return cmp.Or(some(r.Columns), "all columns") }
