package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

const mostParts = 1000

// A numbering gives each part a name that no dataset and no other part has.
type numbering map[string]int

func namesOf(results ...*Result) numbering {
	names := numbering{}
	for _, result := range results {
		for _, step := range result.Job.Steps {
			names[step.Target] = 1
			for _, edge := range step.Edges {
				names[edge.From] = 1
			}
		}
	}
	return names
}

func (n numbering) next(name string) string {
	if n[name]++; n[name] > 1 {
		return name + " #" + strconv.Itoa(n[name])
	}
	return name
}

// assemble joins pieces into parts, and holds the result against the job's steps. All that fills a temporary table
// makes one part, and so do all passes through a statement, unless a reader would then seem to get what it does not.
func assemble(all []*piece, result *Result, names numbering) *Inside {
	steps := result.Job.Steps
	followSteps(all, steps)
	all = eachPass(all)
	merged := mergePasses(all)
	if parts, _ := split(merged, func(p *piece) bool { return p.kind != "" }); len(parts) > mostParts {
		return closedWhole(result)
	}
	for _, p := range merged {
		for _, in := range p.inputs {
			names[in.from] = max(names[in.from], 1)
		}
	}
	pieces, apart := merged, false
	closed := misled(joinPieces(pieces, apart, maps.Clone(names)), steps)
	for _, finer := range [][]*piece{merged, all} {
		if len(closed) == 0 || len(finer) > len(merged)+mostParts {
			break
		}
		if fewer := misled(joinPieces(finer, true, maps.Clone(names)), steps); len(fewer) < len(closed) {
			pieces, apart, closed = finer, true, fewer
		}
	}
	hadParts := slices.ContainsFunc(pieces, func(p *piece) bool { return p.kind != "" })
	if len(closed) > 0 {
		before := behind(pieces, func(p *piece) bool { return p.kind == "" })
		after := behind(pieces, func(p *piece) bool { return p.kind == "" && !slices.Contains(closed, p.name) })
		pieces = leadingTo(pieces, func(p *piece) bool { return after[p] || !before[p] })
	}
	in := joinPieces(pieces, apart, names)
	if hadParts {
		in.Closed = closed
	}
	in.complete(result)
	return in
}

// A claim is what an edge says, whatever its wording.
type claim struct {
	from, to string
	column   graph.ColumnEdge
}

func claimOf(edge *graph.Edge, c graph.ColumnEdge) claim {
	c.Expression, c.Span, c.KeepsFields = "", graph.Span{}, false
	return claim{edge.From, edge.To, c}
}

type claims map[claim]bool

func (known claims) add(edges []graph.Edge) {
	for i := range edges {
		known[claimOf(&edges[i], graph.ColumnEdge{})] = true
		for _, c := range edges[i].Columns {
			known[claimOf(&edges[i], c)] = true
		}
	}
}

// has also takes a copy of a table of unknown shape for a copy of any one column.
func (known claims) has(edge *graph.Edge, c graph.ColumnEdge) bool {
	if known[claimOf(edge, c)] {
		return true
	}
	return c.From == c.To && c.Kind == graph.Identity && known[claimOf(edge, graph.ColumnEdge{From: graph.AllColumns, To: graph.AllColumns, Kind: c.Kind})]
}

// beyond gives what some edges say that is not known.
func (known claims) beyond(edges []graph.Edge) (rest []graph.Edge) {
	for _, edge := range edges {
		_, edge.Columns = split(edge.Columns, func(c graph.ColumnEdge) bool { return known.has(&edge, c) })
		if len(edge.Columns) > 0 || edge.From != edge.To && !known[claimOf(&edge, graph.ColumnEdge{})] {
			rest = append(rest, edge)
		}
	}
	return rest
}

// misled lists the datasets to which the parts lead an edge that no step has.
func misled(in *Inside, steps []graph.Step) (targets []string) {
	stored := claims{}
	for i := range steps {
		stored.add(steps[i].Edges)
	}
	for target, edges := range in.folded() {
		if len(stored.beyond(edges)) > 0 {
			targets = append(targets, target)
		}
	}
	return sets.Sorted(targets)
}

// complete adds, as they are, the steps' edges that do not lead through the parts.
func (in *Inside) complete(result *Result) {
	drawn := claims{}
	for _, edges := range in.folded() {
		drawn.add(edges)
	}
	offsets, places, written := map[graph.Passage]int{}, map[graph.Passage]int{}, map[string]bool{}
	for i := range result.Statements {
		s := &result.Statements[i]
		offsets[graph.Passage{File: s.File, Line: s.Line, SQL: s.SQL}] = s.Offset
	}
	for i, s := range in.Statements {
		places[graph.Passage{File: s.File, Line: s.Line, SQL: s.SQL}] = i
		for _, name := range s.Writes {
			written[name] = true
		}
	}
	for _, step := range result.Job.Steps {
		rest, key := drawn.beyond(step.Edges), graph.Passage{File: step.File, Line: step.Line, SQL: step.SQL}
		if len(rest) == 0 && written[step.Target] {
			continue
		}
		place, known := places[key]
		if !known {
			place, places[key] = len(in.Statements), len(in.Statements)
			in.Statements = append(in.Statements, InsideStatement{
				File: step.File, Line: step.Line, SQL: step.SQL, Offset: offsets[key], Flat: step.Flat, Edges: []graph.Edge{},
			})
		}
		s := &in.Statements[place]
		if s.Edges = graph.MergeStep(append(s.Edges, rest...)); !slices.Contains(s.Writes, step.Target) {
			s.Writes = append(s.Writes, step.Target)
		}
		if written[step.Target] && len(in.Parts) > 0 {
			in.Skipping = sets.Sorted(append(in.Skipping, step.Target))
		}
	}
	if !slices.ContainsFunc(in.Statements, func(s InsideStatement) bool { return s.File != in.Statements[0].File }) {
		slices.SortStableFunc(in.Statements, func(a, b InsideStatement) int { return cmp.Compare(a.Line, b.Line) })
	}
}
