package query

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// storedGraph is the TagGraph of a store.
type storedGraph struct{ ix *store.Index }

func (g storedGraph) TableNames(ctx context.Context, keep func(string) bool) ([]string, error) {
	return g.ix.TableNames(ctx, keep)
}

func (g storedGraph) Shapes(ctx context.Context, tables []string) (map[string][]string, error) {
	shapes := make(map[string][]string, len(tables))
	return shapes, g.ix.InParts(ctx, tables, store.TableKeys, func(_ *store.Index, part []*store.Vertex) error {
		for _, n := range part {
			table, open := n.Table()
			names := make([]string, len(table.Columns), len(table.Columns)+1)
			for i, column := range table.Columns {
				names[i] = strings.Clone(column.Name)
			}
			if open || len(names) == 0 {
				names = append(names, graph.AllColumns)
			}
			shapes[strings.Clone(n.Name)] = names
		}
		return nil
	})
}

func (g storedGraph) Leaving(ctx context.Context, tables []string, wanted func(table, column string) bool, visit func(Carrier)) error {
	nodes, err := g.ix.Named(ctx, tables, store.TableKeys...)
	for _, n := range nodes {
		var families []*store.Vertex
		if err == nil && (graph.SystemOf(n.Name) == "bigquery" || dateInName().MatchString(n.Name)) {
			families, err = familiesOf(ctx, g.ix, n)
		}
		for _, read := range append(families, n) {
			for _, a := range read.Arcs[graph.Downstream] {
				for edges := read.ColumnEdges(a); edges.More(); {
					if whole := edges; wanted(n.Name, edges.NearColumn(graph.Downstream)) {
						visit(Carrier{n.Name, read.Peer(a).Name, read.Job(a.Mention).ID, whole.Next()})
					}
				}
			}
		}
	}
	return err
}

// doubtsOf gives the gaps that could hide a way out of the tables which hold a value that is not masked.
func (g storedGraph) doubtsOf(ctx context.Context, held map[string][]*holding, unread []graph.File) ([]Doubt, error) {
	bare := map[string][]ReachedColumn{}
	for table, holdings := range held {
		for _, h := range holdings {
			if h.form != masked {
				bare[table] = append(bare[table], ReachedColumn{Name: h.column})
			}
		}
	}
	nodes, err := g.ix.Named(ctx, slices.Collect(maps.Keys(bare)), store.TableKeys...)
	if err != nil || len(nodes) == 0 {
		return []Doubt{}, err
	}
	w := &walk{ix: g.ix, unread: unread, nodes: nodes, places: placesOf(nodes), Query: Query{Direction: graph.Downstream, Column: graph.AllColumns}}
	for _, n := range nodes {
		w.Tables = append(w.Tables, Node{Columns: bare[n.Name]})
	}
	own, further, err := w.doubts(ctx)
	doubts := append(append([]Doubt{}, own...), further...)
	told := map[string]bool{}
	for i, doubt := range doubts {
		if told[doubt.Source+"/"+doubt.Job] = true; i < len(own) {
			doubts[i].About = nodes[0].Name
		}
		if doubt.DoubtsAll() && doubt.Code != graph.GapUnreadFile && len(doubt.Tables) == 0 && i < len(own) {
			doubts[i].About = ""
		}
	}
	for _, n := range nodes {
		for _, a := range n.Arcs[graph.Downstream] {
			if job := n.Job(a.Mention); !told[job.ID] && namesNoColumn(n.ColumnEdges(a)) {
				doubts = append(doubts, blindSteps(job.Job(), n.Name, n.Peer(a).Name)...)
			}
		}
	}
	return withoutRepeats(doubts), err
}

// namesNoColumn is true of an edge with no column edges, or only the one that stands for a declared program.
func namesNoColumn(edges store.ColumnCursor) bool {
	if !edges.More() {
		return true
	}
	first := edges.Next()
	return first.From == graph.AllColumns && first.Kind == graph.Filter && !edges.More()
}

// blindSteps gives a doubt for each step that reads a table without saying which columns. SQL that names none, as
// count(*) does, takes none.
func blindSteps(job *graph.Job, from, to string) (doubts []Doubt) {
	for _, step := range job.Steps {
		isSQL := slices.ContainsFunc([]string{"insert", "create", "merge", "update", "delete", "replace", "select"}, func(verb string) bool {
			return strings.HasPrefix(step.Kind, verb)
		})
		if step.Target == to && !isSQL && slices.ContainsFunc(step.Edges, func(e graph.Edge) bool { return e.From == from }) {
			doubts = append(doubts, Doubt{About: from, Gap: graph.Gap{
				Source: job.Source, Job: job.Name, File: step.File, Line: step.Line, Severity: graph.Warning, Code: graph.GapTablesOnly,
				Message: from + " feeds " + to + ", but it is not known with which columns", Tables: []string{to},
			}})
		}
	}
	return doubts
}
