package graph

import "slices"

// MergeRuns gives what a store keeps when a job arrives under the ID of a stored one. If both are logged, their runs
// add up and the content is that of the later; of two equally late, the incoming. It changes neither.
func MergeRuns(stored, incoming *Job) *Job {
	if stored.Runs == nil || incoming.Runs == nil {
		return incoming
	}
	merged := *incoming
	if stored.Runs.Last.After(incoming.Runs.Last) {
		merged = *stored
	}
	runs := Runs{First: stored.Runs.First, Last: merged.Runs.Last, Tasks: merged.Runs.Tasks, IDs: slices.Concat(stored.Runs.IDs, incoming.Runs.IDs)}
	if first := incoming.Runs.First; runs.First.IsZero() || !first.IsZero() && first.Before(runs.First) {
		runs.First = first
	}
	slices.Sort(runs.IDs)
	runs.IDs = slices.Compact(runs.IDs)
	runs.Count = len(runs.IDs)
	merged.Runs, merged.Owners = &runs, JoinOwners(stored.Owners, incoming.Owners)
	return &merged
}
