package store

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An Index is one question's view of one version of the graph. It has only the jobs that have been fetched, and maybe
// others, so a question fetches all that it is going to read.
type Index struct {
	*joined
	snapshot Snapshot // that it fetches from; nil where it reads the cache
	missed   bool     // the cache lacked something, so the question will be asked again with a snapshot

	store *store   // nil in a plain index, which knows jobs only through Snapshot.Outlines
	facts *version // filled in as they are needed
}

// newIndex makes a plain one.
func newIndex(snapshot Snapshot) *Index {
	return &Index{joined: newJoined(), snapshot: snapshot, facts: new(version)}
}

// joined is some outlines, joined into a graph of tables.
type joined struct {
	jobs   numbered[Outline]
	nodes  numbered[Vertex]
	listed map[keyedTerm]map[*Outline]bool // under the listedKeys

	whole        bool              // it has every job
	fetched      map[string]keySet // by term: the keys under which it has every job
	outlineBytes int

	touched []*Vertex // since the last settle
	marks   []uint32  // by node: the last count of neighbours that met it
	clock   uint32
}

func newJoined() *joined {
	return &joined{fetched: map[string]keySet{}, listed: map[keyedTerm]map[*Outline]bool{}}
}

// listedKeys find jobs by something other than a table.
var listedKeys = []Key{ByRoutine, ByInvoked}

func (ix *joined) setListed(job *Outline, listed bool) {
	for _, key := range listedKeys {
		for _, name := range job.Names(key) {
			term := keyedTerm{key, strings.Clone(graph.ShortName(name))}
			switch jobs := ix.listed[term]; {
			case listed && jobs == nil:
				ix.listed[term] = map[*Outline]bool{job: true}
			case listed:
				jobs[job] = true
			default:
				if delete(jobs, job); len(jobs) == 0 {
					delete(ix.listed, term)
				}
			}
		}
	}
}

func (ix *joined) touch(name string) *Vertex {
	n := ix.nodes.get(name)
	if n == nil {
		n = &Vertex{ix: ix, Name: strings.Clone(name)} // or it would keep the outline alive
		n.Number = ix.nodes.add(n.Name, n)
	}
	if !n.touched {
		n.touched = true
		ix.touched = append(ix.touched, n)
	}
	return n
}

// add takes in a job that the index may already have. A settle must follow.
func (ix *joined) add(job *Outline) {
	if ix.jobs.get(job.ID) != nil {
		return
	}
	number := ix.jobs.add(job.ID, job)
	ix.outlineBytes += len(job.data)
	ix.setListed(job, true)
	for c := job.part(tablesPart); c.more(); {
		at := Mention{number, int32(c.at)}
		n := ix.touch(c.section().name())
		n.declarations = append(n.declarations, at)
	}
	for step, edges := range job.steps() {
		target := ix.touch(step.Target)
		target.writes = append(target.writes, Mention{JobNumber: number})
		for edges.more() {
			at := Mention{number, int32(edges.at)}
			source := ix.touch(edges.section().name())
			target.Arcs[graph.Upstream] = append(target.Arcs[graph.Upstream], Arc{source.Number, at})
			source.Arcs[graph.Downstream] = append(source.Arcs[graph.Downstream], Arc{target.Number, at})
		}
	}
	for c := job.part(usesPart); c.more(); {
		at := Mention{number, int32(c.at)}
		table, _, deadEnd := c.section().useHead()
		n := ix.touch(table)
		if n.Uses = append(n.Uses, at); deadEnd {
			n.DeadEnds = append(n.DeadEnds, at)
		}
	}
	for c := job.part(gapsPart); c.more(); {
		at := Mention{number, int32(c.at)}
		for _, name := range sets.Sorted(c.section().gapTables()) {
			n := ix.touch(name)
			n.Gaps = append(n.Gaps, at)
		}
	}
}

// remove drops jobs, sweeping each of their tables once however many of them touch it. A settle must follow.
func (ix *joined) remove(ids []string) {
	for _, id := range ids {
		job := ix.jobs.get(id)
		if job == nil {
			continue
		}
		ix.jobs.remove(id)
		ix.outlineBytes -= len(job.data)
		ix.setListed(job, false)
		for _, name := range slices.Concat(job.Names(ByRead), job.Names(ByWrite), job.Names(ByDeclared), job.usedTables(), job.gapTables()) {
			ix.touch(name)
		}
	}
	gone := func(m Mention) bool { return ix.jobs.items[m.JobNumber] == nil }
	for _, n := range ix.touched {
		for direction, arcs := range n.Arcs {
			n.Arcs[direction] = slices.DeleteFunc(arcs, func(a Arc) bool { return gone(a.Mention) })
		}
		n.writes = slices.DeleteFunc(n.writes, gone)
		n.declarations = slices.DeleteFunc(n.declarations, gone)
		n.Uses = slices.DeleteFunc(n.Uses, gone)
		n.DeadEnds = slices.DeleteFunc(n.DeadEnds, gone)
		n.Gaps = slices.DeleteFunc(n.Gaps, gone)
	}
}

// settle brings what is derived from mentions up to date.
func (ix *joined) settle() {
	byJob := func(a, b Mention) int { return compareOutlines(ix.jobs.items[a.JobNumber], ix.jobs.items[b.JobNumber]) }
	ix.marks = append(ix.marks, make([]uint32, len(ix.nodes.items)-len(ix.marks))...)
	for _, n := range ix.touched {
		n.touched = false
		n.named = slices.ContainsFunc(n.Uses, func(m Mention) bool { return n.UseHow(m) != graph.DDL })
		if !n.Exists() && len(n.Gaps)+len(n.Uses) == 0 {
			ix.nodes.remove(n.Name)
			continue
		}
		slices.SortStableFunc(n.declarations, byJob)
		slices.SortStableFunc(n.Uses, byJob)
		slices.SortStableFunc(n.DeadEnds, byJob)
		slices.SortStableFunc(n.Gaps, byJob)
		declared, _ := n.declared(nil)
		n.Kind = ownKind(declared.Kind)
		for direction, arcs := range n.Arcs {
			ix.clock++
			ix.marks[n.Number], n.Neighbours[direction] = ix.clock, 0
			for _, a := range arcs {
				if ix.marks[a.Peer] != ix.clock {
					ix.marks[a.Peer] = ix.clock
					n.Neighbours[direction]++
				}
			}
		}
	}
	ix.touched = nil
}

// ownKind gives a kind that does not point into an outline.
func ownKind(kind graph.TableKind) graph.TableKind {
	if kind == graph.PlainTable {
		return graph.PlainTable
	}
	return graph.TableKind(strings.Clone(string(kind)))
}

// Vertex gives the vertex of a number.
func (ix *Index) Vertex(number int32) *Vertex { return ix.nodes.items[number] }

// VertexNamed gives nil for a name that no job of the index mentions.
func (ix *Index) VertexNamed(name string) *Vertex { return ix.nodes.get(name) }

// Job gives nil for a job that the index does not have.
func (ix *Index) Job(id string) *Outline { return ix.jobs.get(id) }
