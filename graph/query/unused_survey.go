package query

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A survey holds only what it will report, so that it needs no more of the graph at once than a few tables.
type survey struct {
	UnusedQuery
	isProduct func(table string) bool
	unread    []graph.File
	logsEnd   map[string]time.Time // by source
	readBy    map[string][]string  // for each job with gaps, the subjects whose columns it reads

	subjects map[string]*subject
	jobs     []UnusedJob
	idle     []IdleTable
	kept     []KeptTable
	doubts   []*graph.Gap
}

// A subject is a table that is dead, or else has columns that nothing reads.
type subject struct {
	UnusedTable
	dead    bool
	columns []string
	width   int

	names        []graph.Asset // its own, and those of its families
	doubt        *graph.Gap
	columnDoubts map[string]*graph.Gap
}

func (s *survey) sortedSubjects() []*subject {
	return slices.SortedFunc(maps.Values(s.subjects), func(a, b *subject) int { return strings.Compare(a.Name, b.Name) })
}

func (s *survey) findUnread(ctx context.Context, ix *store.Index) error {
	names, err := ix.TableNames(ctx, nil)
	if err != nil {
		return err
	}
	return ix.InParts(ctx, names, store.TableKeys, func(part *store.Index, tables []*store.Vertex) error {
		for _, n := range tables {
			asked, reads, err := readsOf(ctx, part, n)
			if err != nil {
				return err
			}
			switch reason := s.reasonToKeep(n); {
			case reason != "" && len(reads) == 0:
				s.kept = append(s.kept, KeptTable{n.Name, reason})
			case reason != "" || len(reads) == 0 && isPassingName(n):
			case fillOnly(reads, func(target string) bool { return target == n.Name }):
				s.subjects[n.Name] = deadSubject(asked, reads)
			default:
				s.findColumns(asked, reads)
			}
		}
		return nil
	})
}

func (s *survey) findColumns(asked []*store.Vertex, reads []Usage) {
	name := asked[0].Name
	table, _ := asked[0].Table()
	s.noteIdle(name, table.Columns, reads)
	read, t := columnsRead(asked), &subject{width: len(table.Columns)}
	for _, c := range table.Columns {
		if !read[c.Name] && !read[graph.AllColumns] {
			t.columns = append(t.columns, strings.Clone(c.Name))
		}
	}
	if t.columns == nil {
		return
	}
	t.Name, t.names, s.subjects[name] = name, namesOf(asked), t
	for _, n := range asked {
		eachReader(n, func(job *store.Outline) {
			if job.Names(store.WithGaps) != nil {
				id := strings.Clone(job.ID)
				s.readBy[id] = append(s.readBy[id], n.Name)
			}
		})
	}
}

// readsOf gives a table with its families, and the statements that read any of them.
func readsOf(ctx context.Context, ix *store.Index, n *store.Vertex) (asked []*store.Vertex, reads []Usage, err error) {
	families, err := familiesOf(ctx, ix, n)
	asked = append([]*store.Vertex{n}, families...)
	for _, table := range asked {
		reads = appendUses(reads, table, nil)
	}
	return asked, slices.DeleteFunc(reads, func(use Usage) bool { return !use.Reads() }), err
}

// columnsRead gives the columns that some statement would not read without, with AllColumns for a star of unknown shape.
func columnsRead(tables []*store.Vertex) map[string]bool {
	read := map[string]bool{}
	for _, n := range tables {
		for _, m := range n.Uses {
			for _, c := range n.Use(m).Columns {
				read[c.Name] = read[c.Name] || roleOf(c.How) == reading
			}
		}
		for _, a := range n.Arcs[graph.Downstream] {
			for edges := n.ColumnEdges(a); edges.More(); {
				read[edges.NearColumn(graph.Downstream)] = true
			}
		}
	}
	return read
}

// isPassingName is true of the name under which a job fills a table before it renames it.
func isPassingName(n *store.Vertex) bool {
	isUsedFor := func(how graph.Kind) bool {
		return slices.ContainsFunc(n.Uses, func(m store.Mention) bool { return n.UseHow(m) == how })
	}
	hasStep := func(m store.Mention) bool { return slices.Contains(n.Job(m).Names(store.ByWrite), n.Name) }
	return len(n.Arcs[graph.Upstream]) == 0 && isUsedFor(graph.Write) && isUsedFor(graph.DDL) && !slices.ContainsFunc(n.Uses, hasStep)
}

// fillOnly reports whether all of some reads go into tables of one kind.
func fillOnly(reads []Usage, isOfKind func(target string) bool) bool {
	return !slices.ContainsFunc(reads, func(use Usage) bool { return use.Target == "" || !isOfKind(use.Target) })
}

func deadSubject(asked []*store.Vertex, reads []Usage) *subject {
	n := asked[0]
	t := &subject{UnusedTable: UnusedTable{Name: n.Name, Kind: n.Kind, Writers: []string{}}, dead: true, names: namesOf(asked)}
	for _, use := range reads {
		t.Feeds = append(t.Feeds, strings.Clone(use.Target))
	}
	for _, use := range appendUses(nil, n, nil) {
		if use.How == graph.Write {
			if t.Writers = append(t.Writers, strings.Clone(use.Job)); use.LastRun.After(t.LastWritten) {
				t.LastWritten = use.LastRun
			}
		}
	}
	t.Feeds, t.Writers = sets.Sorted(t.Feeds), sets.Sorted(t.Writers)
	return t
}

func namesOf(asked []*store.Vertex) []graph.Asset {
	names := make([]graph.Asset, len(asked))
	for i, n := range asked {
		names[i].Table = n.Name
	}
	names[0].Location = strings.Clone(asked[0].Declared().Location)
	return names
}

// warehouses are the systems that data is loaded into to be worked on, and not to be handed over.
var warehouses = []string{"", "snowflake", "bigquery", "redshift"}

// reasonToKeep is empty unless the table's readers are bound to be out of sight.
func (s *survey) reasonToKeep(n *store.Vertex) string {
	system := graph.SystemOf(n.Name)
	leaves := func(a store.Arc) bool {
		from := graph.SystemOf(n.Peer(a).Name)
		return from != system && (!slices.Contains(warehouses, system) || system != "" && slices.Contains(warehouses, from))
	}
	switch {
	case system == "exposure":
		return "exposure"
	case s.isProduct(n.Name):
		return "product"
	case n.Kind != graph.Folder && strings.Contains(strings.ReplaceAll(n.Name, "${date}", ""), "${"):
		return "unknown_name"
	case n.Kind == graph.Folder || n.Kind == graph.Topic || slices.ContainsFunc(n.Arcs[graph.Upstream], leaves):
		return "export"
	}
	return ""
}
