package query

import (
	"context"
	"math"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An EdgeStep is a step behind a table edge, with the column edges that it gives that edge.
type EdgeStep struct {
	store.StepRef
	Dialect string             `json:"dialect,omitempty"`
	SQL     string             `json:"sql"`
	Columns []graph.ColumnEdge `json:"columns"`        // their spans index SQL
	Flat    bool               `json:"flat,omitempty"` // as in graph.Step
	Through []graph.Passage    `json:"through,omitempty"`
}

// Evidence gives the first steps that read one table and write another, and how many there are. A limit of 0 gives all.
func Evidence(ctx context.Context, r store.Reader, from, to string, limit int) (steps []EdgeStep, total int, err error) {
	if limit <= 0 {
		limit = math.MaxInt
	}
	jobs, err := store.Ask(ctx, r, func(ix *store.Index) ([]string, error) {
		source, target, err := ix.LookUpBoth(ctx, from, to)
		if err != nil {
			return nil, err
		}
		from, to = source.Name, target.Name
		err = ix.Complete(ctx, []*store.Vertex{target}, store.ByWrite)
		refs := target.StepsFrom(source)
		total = len(refs)
		var ids []string
		for _, ref := range refs[:min(limit, total)] {
			ids = append(ids, ref.Job)
		}
		return sets.Sorted(ids), err
	})
	if err != nil {
		return nil, 0, err
	}
	// The steps are found again in the whole jobs, which may have been replaced since.
	steps = []EdgeStep{}
	for job, err := range r.JobsByID(ctx, jobs) {
		if err != nil {
			return nil, 0, err
		}
		for i := range job.Steps {
			if step, behind := edgeStep(job, i, from, to); behind && len(steps) < limit {
				steps = append(steps, step)
			}
		}
	}
	return steps, total, nil
}

func edgeStep(job *graph.Job, i int, from, to string) (found EdgeStep, behind bool) {
	s := &job.Steps[i]
	found = EdgeStep{store.RefOf(s, job.ID(), i), s.Dialect, s.SQL, []graph.ColumnEdge{}, s.Flat, s.Through}
	for _, edge := range s.Edges {
		if edge.From == from && edge.To == to {
			found.Columns, behind = append(found.Columns, edge.Columns...), true
		}
	}
	return found, behind
}
