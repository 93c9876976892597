package resolve

import (
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// finish completes the result with what only the whole job can tell.
func (s *Session) finish() *Result {
	job := &s.result.Job
	if s.besideStar != nil {
		nameStarColumns(job.Steps, s.besideStar)
	}
	job.Uses = s.settledUses(job.Steps)
	s.bridgeStaging(job.Steps)
	job.Tables = slices.Grow(job.Tables, len(s.declarations))
	for _, d := range s.declarations {
		if def := d.table; !def.external && def.temporary == nil && !d.folded {
			t := s.asDeclared(d)
			if seen, ok := s.seen[t.Name]; ok {
				t.Hosts = seen.Hosts
				delete(s.seen, t.Name)
			}
			job.Tables = append(job.Tables, t)
		}
	}
	maskComments(job.Tables)
	if len(s.seen) > 0 {
		// A table that is only queried is no part of the graph.
		used := make(map[string]bool)
		for _, step := range job.Steps {
			used[step.Target] = true
			for _, edge := range step.Edges {
				used[edge.From] = true
			}
		}
		for _, name := range slices.Sorted(maps.Keys(s.seen)) {
			if used[name] {
				job.Tables = append(job.Tables, s.seen[name])
			}
		}
	}
	return s.result
}

func isStarCopy(c graph.ColumnEdge) bool {
	return c.From == graph.AllColumns && c.To == graph.AllColumns
}

// starSource gives the one edge of a step that copies a table of unknown shape whole, or -1.
func starSource(step *graph.Step) int {
	found := -1
	for i := range step.Edges {
		for k := range step.Edges[i].Columns {
			if c := &step.Edges[i].Columns[k]; c.From == graph.AllColumns && c.To == graph.AllColumns && found != i {
				if found >= 0 {
					return -1
				}
				found = i
			}
		}
	}
	return found
}

// nameStarColumns gives a step that copies an unknown table the edges of the columns that later steps name.
func nameStarColumns(steps []graph.Step, besideStar map[int][]string) {
	first := slices.IndexFunc(steps, func(step graph.Step) bool { return starSource(&step) >= 0 })
	if first < 0 {
		return
	}
	named := map[string]map[string]bool{}
	for i := len(steps) - 1; i >= first; i-- {
		step := &steps[i]
		if source := starSource(step); source >= 0 && len(named[step.Target]) > 0 {
			wanted := maps.Clone(named[step.Target])
			for _, name := range besideStar[i] {
				delete(wanted, name)
			}
			step.Edges = slices.Clone(step.Edges)
			edge := &step.Edges[source]
			star := edge.Columns[slices.IndexFunc(edge.Columns, isStarCopy)]
			edge.Columns = slices.Clip(edge.Columns)
			for _, name := range slices.Sorted(maps.Keys(wanted)) {
				star.From, star.To = name, name
				edge.Columns = append(edge.Columns, star)
			}
		}
		for _, edge := range step.Edges {
			if named[edge.From] == nil {
				named[edge.From] = map[string]bool{}
			}
			for _, c := range edge.Columns {
				if c.From != graph.AllColumns {
					named[edge.From][c.From] = true
				}
			}
		}
	}
}
