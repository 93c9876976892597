package query

import (
	"context"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A ViewRoutine is a job that is a procedure, function or trigger.
type ViewRoutine struct {
	Job     string   `json:"job"`
	Name    string   `json:"name"`
	Callers []string `json:"callers"` // the jobs that call it
}

const mostRoutinesDrawn = 400

// findRoutines lists the routines that write the view's edges, and those that call them, up to the first callers.
func (v *viewer) findRoutines(ctx context.Context) error {
	var level []string
	for _, link := range v.view.Edges {
		level = append(level, link.Jobs...)
	}
	met := map[string]bool{}
	for level = sets.Sorted(level); len(level) > 0; {
		if err := v.ix.Fetch(ctx, level, store.ByID); err != nil {
			return err
		}
		var next []string
		for _, id := range level {
			job := v.ix.Job(id)
			if met[id] || job == nil || job.Head().Routine == "" {
				continue
			}
			if met[id] = true; len(met) > mostRoutinesDrawn {
				v.view.Truncated = true
				return nil
			}
			routine := ViewRoutine{Job: id, Name: job.Head().Routine, Callers: []string{}}
			callers, err := v.ix.JobsWith(ctx, store.ByInvoked, routine.Name)
			if err != nil {
				return err
			}
			for _, caller := range callers {
				if calls(caller, routine.Name) {
					routine.Callers = append(routine.Callers, caller.ID)
				}
			}
			v.view.Routines, next = append(v.view.Routines, routine), append(next, routine.Callers...)
		}
		level = sets.Sorted(next)
	}
	return nil
}

// calls tells a routine from its namesakes in other schemas, which the index does not.
func calls(job *store.Outline, routine string) bool {
	for _, call := range job.Invokes() {
		if call.Routine == routine {
			return true
		}
	}
	return false
}
