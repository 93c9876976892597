package transfer

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// BridgeStaging leads each read of a staging file or folder back to what the job last put there. Scripts pass one table
// after another through the same /tmp/out.csv, and as one node it would join all their sources to all their targets.
func BridgeStaging(job *graph.Job) {
	staging := stagingOf(job.Steps)
	if len(staging) == 0 {
		return
	}
	held, taken := map[string][]graph.Edge{}, map[string]bool{}
	for i := range job.Steps {
		step := &job.Steps[i]
		var edges []graph.Edge
		for _, edge := range step.Edges {
			if len(held[edge.From]) == 0 {
				edges = withEdge(edges, edge)
				continue
			}
			taken[edge.From] = true
			for _, source := range held[edge.From] {
				edges = withEdge(edges, graph.Edge{From: source.From, To: edge.To, Columns: graph.Chain(source.Columns, edge.Columns)})
			}
		}
		if edges != nil {
			step.Edges = edges
		}
		if taken[step.Target] {
			held[step.Target], taken[step.Target] = nil, false
		}
		if staging[step.Target] {
			for _, edge := range edges {
				held[step.Target] = withEdge(held[step.Target], edge)
			}
		}
	}
}

// stagingOf gives the folders that some steps fill and then read, and that are temporary by name or are filled again.
func stagingOf(steps []graph.Step) map[string]bool {
	staging, filled, taken := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, step := range steps {
		for _, edge := range step.Edges {
			if !filled[edge.From] {
				continue
			}
			if taken[edge.From] = true; isTemporary(edge.From) {
				staging[edge.From] = true
			}
		}
		if graph.KindOf(step.Target) == graph.Folder {
			if filled[step.Target] = true; taken[step.Target] {
				staging[step.Target] = true
			}
		}
	}
	return staging
}

// isTemporary also holds for a relative path, and for one that is all unknown: other jobs mean other files by them.
func isTemporary(folder string) bool {
	_, name, _ := strings.Cut(folder, ":")
	name = strings.TrimLeft(name, "/")
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "${") && strings.IndexByte(name, '}') == len(name)-1 ||
		slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '.' }), func(part string) bool { return part == "tmp" || part == "temp" })
}

// withEdge keeps one edge for each source, in the order of their names.
func withEdge(edges []graph.Edge, edge graph.Edge) []graph.Edge {
	i, found := slices.BinarySearchFunc(edges, edge.From, func(e graph.Edge, from string) int { return strings.Compare(e.From, from) })
	if !found {
		return slices.Insert(edges, i, edge)
	}
	for _, column := range edge.Columns {
		if !slices.Contains(edges[i].Columns, column) {
			edges[i].Columns = append(slices.Clip(edges[i].Columns), column)
		}
	}
	return edges
}
