package resolve

import "github.com/riverhead-lineage/riverhead/graph"

// A Task is the unit that gives a job its place in a workflow. Those of the workflows that the job calls do not count.
type Task graph.Task

// Trace implements Unit.
func (t Task) Trace(s *Session) {
	if s.pass == tracing && s.result.Job.Task == nil {
		s.result.Job.Task = (*graph.Task)(&t)
	}
}
