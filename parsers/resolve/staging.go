package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Scripts pass one table after another through the same /tmp/out.csv, and many jobs each make their own tmp.t. As one
// node, such a place would join all their sources to all their targets. So each read of it leads to what the job itself
// put there.

// scratchShelf has the tables that some job makes only to work in.
const scratchShelf Shelf[bool] = "scratch"

// A remaking is the point at which a job makes a table anew.
type remaking struct {
	table string
	step  int // how many steps came before
}

func (s *Session) noteRemade(table string) {
	if hasTemporaryName(table) {
		scratchShelf.Offer(s, table, true)
	}
	if s.pass == tracing {
		s.remade = append(s.remade, remaking{table, len(s.result.Job.Steps)})
	}
}

func (s *Session) noteDropped(table string) {
	if d := s.own[table]; d != nil && d.scratch && s.known[table] != nil {
		scratchShelf.Offer(s, table, true)
	}
}

// bridgeStaging leads each read of a staging folder, or of a scratch table that other jobs make too, back to what the
// job last put there.
func (s *Session) bridgeStaging(steps []graph.Step) {
	staging := stagingFolders(steps)
	remade := s.sharedScratch(steps)
	if len(staging)+len(remade) == 0 {
		return
	}
	held, taken := map[string]*graph.Scratch{}, map[string]bool{}
	for i := range steps {
		step := &steps[i]
		feeds := graph.FeedsOf(step.Edges, func(name string) *graph.Scratch { return held[name] })
		if slices.ContainsFunc(feeds, func(feed graph.Feed) bool { return feed.Via != nil }) {
			for _, feed := range feeds {
				taken[feed.From] = feed.Via != nil && graph.KindOf(feed.From) == graph.Folder
			}
			step.Edges = graph.Bridge(feeds, step.Target)
		}
		if taken[step.Target] { // a file that is filled again after it was read holds other rows
			held[step.Target], taken[step.Target] = nil, false
		}
		for ; len(remade) > 0 && remade[0].step <= i; remade = remade[1:] {
			staging[remade[0].table], held[remade[0].table] = true, nil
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

// sharedScratch keeps the remakings of tables that the job reads, and that it and another job only work in.
func (s *Session) sharedScratch(steps []graph.Step) []remaking {
	if len(s.remade) == 0 || len(steps) < 2 {
		return nil
	}
	read := make(map[string]bool)
	for i := range steps {
		for _, edge := range steps[i].Edges {
			read[edge.From] = true
		}
	}
	return slices.DeleteFunc(s.remade, func(r remaking) bool {
		if !read[r.table] {
			return true
		}
		makers := scratchShelf.All(s, r.table)
		isOwn := func(maker Offered[bool]) bool { return maker.Job == s.job }
		return !slices.ContainsFunc(makers, isOwn) || !slices.ContainsFunc(makers, func(maker Offered[bool]) bool { return !isOwn(maker) })
	})
}

// stagingFolders gives the folders that some steps fill and then read, and that are temporary by name or are filled again.
func stagingFolders(steps []graph.Step) map[string]bool {
	staging, filled, taken := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for i := range steps {
		step := &steps[i]
		for _, edge := range step.Edges {
			if len(filled) == 0 || !filled[edge.From] {
				continue
			}
			if taken[edge.From] = true; isTemporaryFolder(edge.From) {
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

// isTemporaryFolder also holds for a relative path, and for one that is all unknown: other jobs mean other files by them.
func isTemporaryFolder(folder string) bool {
	path := strings.TrimLeft(graph.ParseName(folder).Path, "/")
	return strings.HasPrefix(path, ".") || isWhollyUnknown(path) || hasPart(path, "/.", "tmp", "temp")
}

func hasTemporaryName(table string) bool {
	return (strings.Contains(table, "mp") || strings.Contains(table, "scratch")) && hasPart(table, ":._0123456789", "tmp", "temp", "scratch")
}

func hasPart(name, separators string, wanted ...string) bool {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if slices.Contains(wanted, part) {
			return true
		}
	}
	return false
}
