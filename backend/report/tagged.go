package report

import (
	"io"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Tags prints the names of the tags, and of the masking functions.
func Tags(w io.Writer, list *query.TagList) error {
	p := newPage(w)
	if len(list.Tags) == 0 {
		p.line(span{plain, "Nothing is tagged. List columns under tags in riverhead.yaml, and ingest again."})
	}
	var rows [][]span
	for _, tag := range list.Tags {
		rows = append(rows, []span{{bold, tag.Name}, {plain, Count(tag.Rules, "rule")}, {faint, strings.Join(tag.From, ", ")}})
	}
	if p.table("", rows); len(list.Masks) > 0 {
		p.line()
		p.line(span{plain, "Masking functions: " + strings.Join(list.Masks, ", ")})
	}
	return p.flush()
}

// Tagged prints where a tag goes, the most exposed first: up to most of each list; with 0, all.
func Tagged(w io.Writer, t *query.Tagging, most int) error {
	var jobs []string
	for _, column := range t.Columns {
		if len(column.Path) > 1 {
			jobs = append(jobs, column.Path[len(column.Path)-1].Job)
		}
	}
	p, counts := newListing(w, most, jobs, t.Doubts), t.Counts
	summary, reached := " is on "+Count(counts.Tagged, "column"), counts.Copy+counts.Derived+counts.Masked
	forms := ": " + number(counts.Copy) + " as a copy, " + number(counts.Derived) + " derived and " + number(counts.Masked) + " masked"
	if reached > 0 && counts.Tagged == 0 {
		summary = " reaches " + Count(reached, "column") + forms
	} else if reached > 0 {
		summary += ", and reaches " + number(reached) + " more" + forms
	}
	if summary += "."; len(t.Doubts) > 0 {
		summary += fill(" {n} could hide more.", len(t.Doubts), "gap", "")
	}
	p.line(span{bold, t.Tag}, span{plain, summary})
	rows := map[query.Arrival][][]span{}
	for _, column := range t.Columns {
		var row []span // one that is cut is only counted
		if most == 0 || len(rows[column.Arrives]) <= most {
			row = p.taggedRow(column)
		}
		rows[column.Arrives] = append(rows[column.Arrives], row)
	}
	var unmatched [][]span
	for _, rule := range t.Unmatched {
		unmatched = append(unmatched, []span{{cyan, placeOfRule(rule)}, {yellow, rule.Pattern}})
	}
	p.section("Tagged", rows[query.Declared])
	p.section("Copies", rows[query.Copied])
	p.section("Derived", rows[query.Derived])
	p.section("Masked", rows[query.Masked])
	p.section("Patterns that match no known column", unmatched)
	p.section("Doubts", p.doubtRows(t.Doubts))
	if t.Truncated {
		p.line()
		p.line(span{yellow, "More columns are reached: pass --limit 0 for all."})
	}
	return p.finish(false)
}

func placeOfRule(rule query.TagRule) string {
	return place(graph.Gap{File: rule.File, Line: rule.Line})
}

// taggedRow gives the path backwards, so that it reads on from the column.
func (p *listing) taggedRow(c query.TaggedColumn) []span {
	name := span{plain, c.Table + "." + graph.JoinFields(c.Column, c.Field)}
	if len(c.Path) < 2 {
		return []span{name, {cyan, placeOfRule(c.Rule)}}
	}
	var path, how string
	for i := len(c.Path) - 2; i >= 0; i-- {
		path += "← " + c.Path[i].Table + "." + c.Path[i].Column + " "
		if formula := c.Path[i+1].Expression; how == "" {
			how = excerpt(formula)
		}
	}
	if c.Mask != "" {
		how = "by " + c.Mask
	}
	if c.Doubted {
		how = "masked " + how + " as far as is known, but see the doubts"
	}
	return []span{name, {cyan, p.jobName(c.Path[len(c.Path)-1].Job)}, {faint, strings.TrimSpace(path)}, {plain, how}}
}
