package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// InsideSteps opens stored steps, by tracing the SQL that each has kept. The rest of their job is gone, so a step that
// needed it comes out closed, or with some edges that lead through no part.
func InsideSteps(steps []graph.Step, stored Stored) *Inside {
	var pieces []*piece
	for i := range steps {
		pieces = append(pieces, replay(&steps[i], stored)...)
	}
	for i, p := range pieces {
		p.born = i
	}
	result := &Result{Job: graph.Job{Steps: steps}}
	return assemble(pieces, result, namesOf(result))
}

func replay(step *graph.Step, stored Stored) []*piece {
	if step.Dialect == "" {
		return nil
	}
	passages := slices.Clone(step.Through)
	slices.Reverse(passages)
	slices.SortStableFunc(passages, func(a, b graph.Passage) int { return cmp.Compare(a.Line, b.Line) })
	last := graph.Passage{File: step.File, Line: step.Line, SQL: step.SQL, Flat: step.Flat}
	job := &Job{Job: graph.Job{Name: step.File, File: step.File}}
	for i, p := range append(passages, last) {
		job.Units = append(job.Units, Script{
			Origin: Origin{File: p.File, Line: p.Line, Flat: p.Flat}, Text: p.SQL, Dialect: step.Dialect, Continues: i > 0,
		})
	}
	c := NewCatalog(Options{Dialect: step.Dialect, Results: true, Stored: datasetsOf{step, stored}})
	c.Declare([]*Job{job})
	pieces := c.dissect(job).inside.pieces

	writes, _ := split(pieces, func(p *piece) bool { return p.kind == "" && p.Line == last.Line && p.File == last.File })
	if own, _ := split(writes, func(p *piece) bool { return likeness(p.name, step.Target) > 0 }); len(own) > 0 {
		writes = own
	} else if len(writes) > 1 {
		return nil
	}
	for _, p := range pieces {
		if p.kind == Temporary { // its database is no longer known
			p.name = graph.ShortName(p.name)
		}
	}
	nameLocalTable(pieces, step)
	for _, p := range writes {
		p.name, p.Passage = step.Target, last
	}
	// The other branches of a multi-insert are steps of their own.
	return leadingTo(pieces, func(p *piece) bool { return slices.Contains(writes, p) || p.Line != last.Line && p.kind == "" })
}

// nameLocalTable takes the one source that a step does not know for the one that its SQL does not name, as where a Flink
// table stands for a topic.
func nameLocalTable(pieces []*piece, step *graph.Step) {
	strange, unnamed := map[string]bool{}, map[string]bool{}
	for _, edge := range step.Edges {
		unnamed[edge.From] = true
	}
	for _, p := range pieces {
		for _, in := range p.inputs {
			if delete(unnamed, in.from); in.from != "" && !slices.ContainsFunc(step.Edges, func(edge graph.Edge) bool { return edge.From == in.from }) {
				strange[in.from] = true
			}
		}
	}
	if len(strange) != 1 || len(unnamed) != 1 || slices.ContainsFunc(pieces, func(p *piece) bool { return strange[p.name] }) {
		return
	}
	for _, p := range pieces {
		for i := range p.inputs {
			if strange[p.inputs[i].from] {
				p.inputs[i].from = slices.Collect(maps.Keys(unnamed))[0]
			}
		}
	}
}

// datasetsOf takes each name for the dataset of a step that ends most like it: what gave bare names their place is gone.
type datasetsOf struct {
	step   *graph.Step
	stored Stored
}

func (d datasetsOf) Locations() map[string][]string { return nil }

func (d datasetsOf) Table(name string) (graph.Table, bool) {
	best, most := d.step.Target, likeness(name, d.step.Target)
	for _, edge := range d.step.Edges {
		if n := likeness(name, edge.From); n >= most && n > 0 {
			best, most = edge.From, n
		}
	}
	if most == 0 {
		return graph.Table{}, false
	}
	if declared, ok := d.stored.Table(best); ok {
		return declared, true
	}
	return unknownTable(best).Table, true
}

// likeness counts the parts with which two names end alike.
func likeness(a, b string) (n int) {
	parts := func(name string) []string {
		return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
	}
	for as, bs := parts(a), parts(b); n < min(len(as), len(bs)) && strings.EqualFold(as[len(as)-1-n], bs[len(bs)-1-n]); {
		n++
	}
	return n
}
