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
	held, taken := map[string]*graph.Scratch{}, map[string]bool{}
	for i := range job.Steps {
		step := &job.Steps[i]
		feeds := graph.FeedsOf(step.Edges, func(folder string) *graph.Scratch {
			taken[folder] = held[folder] != nil
			return held[folder]
		})
		if slices.ContainsFunc(feeds, func(feed graph.Feed) bool { return feed.Via != nil }) {
			step.Edges = graph.Bridge(feeds, step.Target)
		}
		if taken[step.Target] {
			held[step.Target], taken[step.Target] = nil, false
		}
		if staging[step.Target] && len(step.Edges) > 0 {
			written := &graph.Scratch{Feeds: graph.FeedsOf(step.Edges, nil)}
			if before := held[step.Target]; before != nil {
				written.Also = []*graph.Scratch{before}
			}
			held[step.Target] = written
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
