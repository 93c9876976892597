package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An OrderQuery asks what to run again after a table's data has changed.
type OrderQuery struct {
	Table  string
	Column string // if only this one has changed
	Limit  int    // tables downstream; 0 for all
}

// A RunOrder answers an OrderQuery.
type RunOrder struct {
	Table     string  `json:"table"`
	Column    string  `json:"column,omitempty"`
	Waves     []Wave  `json:"waves"`
	Cycles    []Cycle `json:"cycles"`
	Readers   []Usage `json:"readers"` // of other jobs, which read what changes and write nothing from it
	Doubts    []Doubt `json:"doubts"`  // gaps that could hide a job
	Truncated bool    `json:"truncated"`
}

// A Wave holds jobs that may run together, once the waves before it have ended.
type Wave struct {
	Jobs []Rerun `json:"jobs"`
}

// A Rerun is a job in a RunOrder.
type Rerun struct {
	Job    string   `json:"job"`             // its ID
	Reads  []string `json:"reads"`           // the table that was asked about, and those that the other jobs write
	Writes []string `json:"writes"`          // those that the change reaches
	View   bool     `json:"view,omitempty"`  // it stands for the job's definition of one view, which needs a run only if it is materialised
	Cycle  int      `json:"cycle,omitempty"` // its place in Cycles, from 1
}

// A Cycle is a set of jobs that feed each other, so that no order suits them all.
type Cycle struct {
	Jobs  []string    `json:"jobs"`  // in an order that they can run in
	Early []EarlyRead `json:"early"` // the edges that the waves do not respect
}

// An EarlyRead is a table that a job reads before another job of its cycle has written it.
type EarlyRead struct {
	Job     string   `json:"job"`
	Table   string   `json:"table"`
	Writers []string `json:"writers"`
}

// Order gives the jobs that a change of a table reaches, each after all the others that write what it reads.
// An unknown name gives a *NotFoundError.
func Order(ctx context.Context, r store.Reader, q OrderQuery) (*RunOrder, error) {
	return afterChange(ctx, r, ImpactQuery{Table: q.Table, Column: q.Column, Limit: q.Limit}, func(w *walk) (*RunOrder, error) {
		order := &RunOrder{Table: w.nodes[0].Name, Readers: []Usage{}, Truncated: w.Truncated}
		if w.Column != "" {
			order.Column = graph.JoinFields(w.starts[0].column, w.starts[0].field)
		}
		runs := w.runs()
		order.Waves, order.Cycles = inWaves(runs, w.nodes[:1+len(w.families)])
		rerun := make(map[string]bool, len(runs))
		for _, run := range runs {
			rerun[run.Job] = true
		}
		err := w.eachDeadEnd(ctx, func(n *store.Vertex, m store.Mention, use graph.Use) {
			if job := n.Job(m); !rerun[job.ID] && job.Head().Runs == nil {
				use.How = graph.Select
				order.Readers = append(order.Readers, newUsage(job, use))
			}
		})
		if err != nil {
			return nil, err
		}
		own, further, err := w.doubts(ctx)
		order.Doubts = append(append([]Doubt{}, own...), further...)
		return order, err
	})
}

// A run is a Rerun with all that it reads and writes: a job runs whole, though the change may reach only one step.
type run struct {
	Rerun
	reads, writes []string
	wave          int
}

// runs gives, by job, those of a brief walk. Each view is a run of its own, or one file of DDL would tie all in a cycle.
func (w *walk) runs() (runs []run) {
	reached := map[int32][]*store.Vertex{}
	for _, way := range sets.Sorted(w.ways) {
		if table := int32(way >> 32); w.places[table] != refused {
			reached[int32(way)] = append(reached[int32(way)], w.ix.Vertex(table))
		}
	}
	for number, targets := range reached {
		job := w.nodes[0].Job(store.Mention{JobNumber: number})
		flows, own := flowsOf(job.Job()), run{Rerun: Rerun{Job: job.ID}}
		for _, n := range targets {
			switch sources := flows[n.Name]; {
			case !slices.ContainsFunc(sources, w.hasReached):
			case n.Kind == graph.View:
				runs = append(runs, run{Rerun: Rerun{Job: job.ID, Writes: []string{n.Name}, View: true}, reads: sources, writes: []string{n.Name}})
			default:
				own.Writes = append(own.Writes, n.Name)
			}
		}
		if own.Writes == nil {
			continue
		}
		for target, sources := range flows {
			if w.ix.VertexNamed(target).Kind != graph.View {
				own.reads, own.writes = append(own.reads, sources...), append(own.writes, target)
			}
		}
		own.Writes, own.reads, own.writes = sets.Sorted(own.Writes), sets.Sorted(own.reads), sets.Sorted(own.writes)
		runs = append(runs, own)
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Or(strings.Compare(a.Job, b.Job), slices.Compare(a.Writes, b.Writes)) })
	return runs
}

func (w *walk) hasReached(table string) bool {
	n := w.ix.VertexNamed(table)
	if n == nil {
		return false
	}
	place, met := w.places[n.Number]
	return met && place != refused
}

// changesInPlace are the kinds of step that only change rows which are there already.
var changesInPlace = []string{"update", "delete"}

// flowsOf gives, for each table that a job writes, the tables whose content it needs for that. A job that deletes some
// rows and loads them again does not need that table's; one that only deletes or updates them does.
func flowsOf(job *graph.Job) map[string][]string {
	flows, loaded := map[string][]string{}, map[string]bool{}
	for _, step := range job.Steps {
		sources := flows[step.Target]
		for _, edge := range step.Edges {
			if !edge.OnlyPicksRows() {
				sources = append(sources, edge.From)
			}
		}
		flows[step.Target] = sources
		loaded[step.Target] = loaded[step.Target] || !slices.Contains(changesInPlace, step.Kind)
	}
	for target, sources := range flows {
		if !loaded[target] {
			sources = append(sources, target)
		}
		flows[target] = sets.Sorted(sources)
	}
	return flows
}
