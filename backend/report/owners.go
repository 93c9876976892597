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

// Origins says in a few words what makes something one owner's.
func Origins(origins []graph.Owner) string {
	texts := make([]string, len(origins))
	for i, o := range origins {
		at := o.File
		if at != "" && o.Line > 0 {
			at += ":" + strconv.Itoa(o.Line)
		}
		switch {
		case o.From == graph.FromCodeOwners && o.Section != "":
			texts[i] = at + " [" + o.Section + "]"
		case o.From == graph.FromLog:
			texts[i] = "ran it, by the log"
		case path.Base(o.File) == o.From:
			texts[i] = at
		default:
			texts[i] = strings.TrimSuffix(strings.TrimSpace(o.From+" "+o.Section)+" in "+at, " in ")
		}
	}
	texts = Distinct(texts)
	return some(texts, len(texts))
}

// Distinct keeps the first of each text, in place.
func Distinct(texts []string) []string {
	seen := make(map[string]bool, len(texts))
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// whoToTell lists each owner with what is theirs, and then the uses that are nobody's.
func (p *impactPrinter) whoToTell() {
	if !p.KnowsOwners || len(p.Owners)+len(p.Unowned) == 0 {
		return
	}
	p.line()
	p.line(span{bold, "Who to tell"})
	for i, c := range p.Owners {
		if p.most > 0 && i == p.most {
			p.line(span{faint, "  and " + number(len(p.Owners)-i) + " more"})
			p.cut = true
			break
		}
		p.line(span{plain, "  " + c.Name + "  "}, span{faint, "(" + Origins(c.Origins) + ")"})
		p.share(c)
	}
	if len(p.Unowned) > 0 {
		p.line(span{yellow, "  No owner"})
		p.share(query.Contact{Uses: p.Unowned})
	}
}

func (p *impactPrinter) share(c query.Contact) {
	var reads, others, further []string
	for _, i := range c.Uses {
		if use := p.Uses[i]; use.Reads() {
			reads = append(reads, p.placeOf(use))
		} else {
			others = append(others, p.placeOf(use))
		}
	}
	for _, i := range c.DeadEnds {
		further = append(further, p.placeOf(p.DeadEnds[i]))
	}
	var rows [][]span
	for _, list := range []struct {
		what  string
		items []string
	}{{"reads it in", reads}, {"writes or names it in", others}, {"owns", slices.Clone(c.Tables)}, {"reads downstream in", further}} {
		if items := Distinct(list.items); len(items) > 0 {
			rows = append(rows, []span{{faint, list.what}, {cyan, p.names(items)}})
			p.cut = p.cut || p.most > 0 && len(items) > 3
		}
	}
	p.table("    ", rows)
}

// Table prints a table's columns, its owners, and what writes and reads it: up to most of each but the columns.
func Table(w io.Writer, t *query.TableDetail, most int) error {
	var jobs []string
	var doubts []query.Doubt
	for _, step := range slices.Concat(t.Writers, t.Readers) {
		jobs = append(jobs, step.Job)
	}
	for _, gap := range t.Gaps {
		doubts = append(doubts, query.Doubt{Gap: gap})
	}
	p := newListing(w, 0, jobs, doubts)
	p.line(span{bold, t.Name}, span{faint, "  " + strings.TrimSpace(string(t.Kind)+"  "+t.Location)})
	if t.Comment != "" {
		p.line(span{plain, excerpt(t.Comment)})
	}
	inherited := map[string]query.InheritedComment{}
	for _, comment := range t.Inherited {
		inherited[comment.Column] = comment
	}
	var columns, owners, writers, readers [][]span
	for _, column := range t.Columns {
		row := []span{{plain, column.Name}, {faint, column.Type}, {plain, excerpt(column.Comment)}}
		if from, inherits := inherited[column.Name]; inherits {
			row = append(row[:2], span{plain, excerpt(from.Comment)}, span{faint, "inherited from " + from.FromTable + "." + from.FromColumn})
		}
		columns = append(columns, row)
	}
	for _, name := range query.OwnerNames(t.Owners) {
		origins := slices.DeleteFunc(slices.Clone(t.Owners), func(o graph.Owner) bool { return o.Name != name })
		owners = append(owners, []span{{plain, name}, {faint, "(" + Origins(origins) + ")"}})
	}
	for _, step := range t.Writers {
		writers = append(writers, []span{{cyan, p.placeOf(query.Usage{Job: step.Job, File: step.File, Line: step.Line})}, {faint, step.Kind}})
	}
	for _, step := range t.Readers {
		readers = append(readers, []span{{cyan, p.placeOf(query.Usage{Job: step.Job, File: step.File, Line: step.Line})}, {plain, "→ " + step.Target}})
	}
	p.section("Columns", columns)
	p.most = most
	p.section("Owners", owners)
	p.section("Written by", writers)
	p.section("Read by", readers)
	p.section("Gaps", p.doubtRows(doubts))
	return p.finish(false)
}
