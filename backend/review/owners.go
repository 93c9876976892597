package review

import (
	"fmt"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
)

// A share is what one owner is to be told, in words. That of nobody has no name.
type share struct {
	name, origins string
	lines         []string
}

func sharesOf(r *diff.Report) (shares []share) {
	breaks := func(indexes []int) (places []string) {
		for _, i := range indexes {
			places = append(places, where(r.Breaks[i].Place))
		}
		return places
	}
	for _, c := range r.Owners {
		var unjudged, tagged []string
		for _, i := range c.Unjudged {
			unjudged = append(unjudged, whereGap(r.Unjudged[i]))
		}
		for _, i := range c.Tagged {
			tagged = append(tagged, r.Tagged[i].Table+"."+r.Tagged[i].Column)
		}
		s := share{name: c.Name, origins: report.Origins(c.Origins)}
		s.say("breaks", breaks(c.Breaks))
		s.say("cannot be judged", unjudged)
		s.say("tagged values reach", tagged)
		s.say("changed", c.Tables)
		s.say("downstream", c.Downstream)
		shares = append(shares, s)
	}
	if r.KnowsOwners && len(r.Unowned) > 0 {
		var s share
		s.say("breaks", breaks(r.Unowned))
		shares = append(shares, s)
	}
	return shares
}

func (s *share) say(what string, items []string) {
	if len(items) > 0 {
		s.lines = append(s.lines, what+": "+some(report.Distinct(items)))
	}
}

func whereGap(gap graph.Gap) string {
	return where(diff.Place{Source: gap.Source, Job: gap.Job, File: gap.File, Line: gap.Line})
}

// ownersSection sets names as code, so that a report which is posted again and again mentions nobody.
func ownersSection(r *diff.Report) string {
	const mostBytes = 8000
	shares := sharesOf(r)
	if len(shares) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n### Who to tell\n\n")
	for i, s := range shares {
		item := "- No owner\n"
		if s.name != "" {
			item = "- " + code(s.name) + " (" + prose(s.origins) + ")\n"
		}
		for _, line := range s.lines {
			item += "  - " + prose(line) + "\n"
		}
		if out.Len()+len(item) > mostBytes {
			fmt.Fprintf(&out, "- and %d more; `--format json` lists them all\n", len(shares)-i)
			break
		}
		out.WriteString(item)
	}
	return out.String()
}

func exposureFindings(exposures []diff.Exposure) (items []finding) {
	for _, e := range exposures {
		how := map[query.Arrival]string{query.Copied: "as a copy", query.Derived: "in a derived value", query.Masked: "masked by " + e.Mask}[e.Arrives]
		if e.WasMasked {
			how += ", and is no longer masked"
		}
		start := e.Path[0]
		items = append(items, finding{where(e.Place), fmt.Sprintf("%s.%s (%s) now reaches %s.%s %s",
			start.Table, start.Column, e.Tag, e.Table, graph.JoinFields(e.Column, e.Field), how)})
	}
	return items
}
