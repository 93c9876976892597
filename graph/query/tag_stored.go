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
	nodes, err := g.ix.Named(ctx, tables, store.ByRead)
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

// doubtsOf gives the gaps that could hide a way out of the tables which hold a value that is not masked, and the tables
// with a masked value that such a way may lead into.
func (g storedGraph) doubtsOf(ctx context.Context, held map[string][]*holding, unread []graph.File) ([]Doubt, map[string]bool, error) {
	bare, maskedBy := map[string][]ReachedColumn{}, map[string][]string{}
	for table, holdings := range held {
		for _, h := range holdings {
			if h.form == masked {
				maskedBy[table] = append(maskedBy[table], h.job)
			} else {
				bare[table] = append(bare[table], ReachedColumn{Name: h.column})
			}
		}
	}
	nodes, err := g.ix.Named(ctx, slices.Collect(maps.Keys(bare)), store.TableKeys...)
	if err != nil || len(nodes) == 0 {
		return []Doubt{}, nil, err
	}
	w := &walk{ix: g.ix, unread: unread, nodes: nodes, places: placesOf(nodes), Query: Query{Direction: graph.Downstream, Column: graph.AllColumns}}
	for _, n := range nodes {
		w.Tables = append(w.Tables, Node{Columns: bare[n.Name]})
	}
	doubts, doubted, told := []Doubt{}, map[string]bool{}, map[string]bool{}
	note := func(gap *graph.Gap, about string) {
		if gap.DoubtsAll() {
			about = ""
		}
		job := gap.Source + "/" + gap.Job
		doubts, told[job] = append(doubts, Doubt{shown(gap), about}), true
		for table, jobs := range maskedBy {
			if slices.Contains(jobs, job) || table != about && (slices.Contains(gap.Tables, table) || len(gap.Mentions) > 0 && gap.Mentions.HasTable(table)) {
				doubted[table] = true
				delete(maskedBy, table)
			}
		}
	}
	err = w.eachGap(ctx, func(gap *graph.Gap, place int) {
		if place >= 0 && (!onlyBlursAnEnd(gap, nodes[place]) || maskedBy[nodes[place].Name] != nil) {
			note(gap, nodes[place].Name)
		}
	})
	for _, n := range nodes {
		for _, a := range n.Arcs[graph.Downstream] {
			if job := n.Job(a.Mention); !told[job.ID] && namesNoColumn(n.ColumnEdges(a)) {
				for _, gap := range blindSteps(job.Job(), n.Name, n.Peer(a).Name) {
					note(&gap, n.Name)
					delete(told, job.ID)
				}
			}
		}
	}
	return withoutRepeats(doubts), doubted, err
}

// onlyBlursAnEnd is true of a gap that only blurs the columns of a table which nothing reads.
func onlyBlursAnEnd(gap *graph.Gap, n *store.Vertex) bool {
	return (gap.Code == graph.GapUnknownSchema || gap.Code == graph.GapColumnCount) && !isReadAtAll(n)
}

// namesNoColumn is true of an edge with no column edges, or only the one that stands for a declared program.
func namesNoColumn(edges store.ColumnCursor) bool {
	if !edges.More() {
		return true
	}
	first := edges.Next()
	return first.From == graph.AllColumns && first.Kind == graph.Filter && !edges.More()
}

// blindSteps gives a gap for each step that reads a table without saying which columns. SQL that names none, as
// count(*) does, takes none.
func blindSteps(job *graph.Job, from, to string) (gaps []graph.Gap) {
	for _, step := range job.Steps {
		isSQL := slices.ContainsFunc([]string{"insert", "create", "merge", "update", "delete", "replace", "select"}, func(verb string) bool {
			return strings.HasPrefix(step.Kind, verb)
		})
		if step.Target == to && !isSQL && slices.ContainsFunc(step.Edges, func(e graph.Edge) bool { return e.From == from }) {
			gaps = append(gaps, graph.Gap{
				Source: job.Source, Job: job.Name, File: step.File, Line: step.Line, Severity: graph.Warning, Code: graph.GapTablesOnly,
				Message: from + " feeds " + to + ", but it is not known with which columns", Tables: []string{to},
			})
		}
	}
	return gaps
}
