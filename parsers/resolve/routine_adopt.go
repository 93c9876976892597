package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// This file takes from a run of a routine what its caller has added to it.

// adopt adds to the job what a run has done that the routine alone does not, as the doing of the statement at hand.
func (t *tracer) adopt(bound, alone *outcome) {
	s := t.session
	if s.pass != tracing {
		return
	}
	if !bound.isTrimmed {
		bound.trim(alone)
	}
	file, line, _ := t.position(0)
	job, own := &s.result.Job, &bound.result.Job
	for _, step := range own.Steps {
		step.File, step.Line = file, line
		job.Steps = append(job.Steps, step)
	}
	for _, gap := range own.Gaps {
		gap.File, gap.Line = file, line
		job.Gaps = append(job.Gaps, gap)
	}
	for _, use := range own.Uses {
		use.File, use.Line, use.Columns = file, line, slices.Clone(use.Columns)
		s.uses = append(s.uses, use)
	}
	for _, call := range own.Invokes {
		t.invokes(call.Routine)
	}
	for _, d := range bound.declarations {
		if d.created && alone.own[d.key] == nil {
			s.create(d.key, d.table).scratch = d.scratch
		}
	}
}

// trim leaves of a run's account only what the routine's own job does not have.
func (o *outcome) trim(alone *outcome) {
	own, theirs, known := &o.result.Job, &alone.result.Job, alone.facts()
	o.isTrimmed, o.result.Statements = true, nil
	own.Uses = slices.DeleteFunc(o.usage.settledUses(own.Steps), func(use graph.Use) bool { return known[factOfUse(&use)] })
	for i := range own.Steps {
		own.Steps[i].Edges = known.without(own.Steps[i].Edges)
	}
	own.Steps = slices.DeleteFunc(own.Steps, func(step graph.Step) bool { return len(step.Edges) == 0 && known[factAbout("", step.Target)] })
	var kept []graph.Gap
	for _, gap := range own.Gaps {
		same := func(other graph.Gap) bool {
			return other.Code == gap.Code && other.Subject == gap.Subject && (gap.Subject != "" || other.Message == gap.Message)
		}
		if i := slices.IndexFunc(kept, same); i >= 0 {
			kept[i].Tables = sets.Sorted(slices.Concat(kept[i].Tables, gap.Tables))
			kept[i].Mentions = nil
		} else if gap.Code == graph.GapUnknownVariable && !containsAll(theirs.Gaps, gap, same) || gap.Severity != graph.Error && !slices.ContainsFunc(theirs.Gaps, same) {
			kept = append(kept, gap)
		}
	}
	own.Gaps = kept
	own.Invokes = slices.DeleteFunc(own.Invokes, func(call graph.Invocation) bool {
		return slices.ContainsFunc(theirs.Invokes, func(other graph.Invocation) bool { return other.Routine == call.Routine })
	})
}

// containsAll reports whether some gap like one concerns all the tables that it does.
func containsAll(gaps []graph.Gap, gap graph.Gap, same func(graph.Gap) bool) bool {
	return slices.ContainsFunc(gaps, func(other graph.Gap) bool {
		return same(other) && !slices.ContainsFunc(gap.Tables, func(table string) bool { return !slices.Contains(other.Tables, table) })
	})
}

// A fact is a write, an edge between tables or one between columns.
type fact struct {
	from, to string
	column   graph.ColumnEdge
	isUse    bool
}

type facts map[fact]bool

func factOf(edge *graph.Edge, c graph.ColumnEdge) fact {
	c.Expression, c.Span = "", graph.Span{}
	f := factAbout(edge.From, edge.To)
	f.column = c
	return f
}

func factOfUse(use *graph.Use) fact {
	f := factAbout(use.Table, use.Target)
	f.isUse = true
	return f
}

// factAbout leaves out the job that ends a wholly unknown name, since a run alone serves all the routines of a file.
func factAbout(from, to string) fact {
	from, _, _ = strings.Cut(from, "}@")
	to, _, _ = strings.Cut(to, "}@")
	return fact{from: from, to: to}
}

func (o *outcome) facts() facts {
	if o.known == nil {
		o.known = facts{}
		for _, use := range o.usage.uses {
			o.known[factOfUse(&use)] = true
		}
		for _, step := range o.result.Job.Steps {
			o.known[factAbout("", step.Target)] = true
			for i := range step.Edges {
				edge := &step.Edges[i]
				o.known[factAbout(edge.From, edge.To)] = true
				for _, c := range edge.Columns {
					o.known[factOf(edge, c)] = true
				}
			}
		}
	}
	return o.known
}

func (known facts) without(edges []graph.Edge) []graph.Edge {
	left := []graph.Edge{}
	for _, edge := range edges {
		_, edge.Columns = split(edge.Columns, func(c graph.ColumnEdge) bool { return known[factOf(&edge, c)] })
		if len(edge.Columns) > 0 || !known[factAbout(edge.From, edge.To)] {
			left = append(left, edge)
		}
	}
	return left
}
