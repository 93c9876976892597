package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A Call is a statement that runs a routine.
type Call struct {
	Job     string `json:"job"` // the ID of the job that it stands in
	File    string `json:"file,omitempty"`
	Line    int    `json:"line"`
	Caller  string `json:"caller,omitempty"` // the routine that this job is
	Routine string `json:"routine"`
	// Defined has the routine's jobs: none if it was not read, and several if it is overloaded.
	Defined []string `json:"defined"`
}

// A CallList has the calls of a routine or job, both ways.
type CallList struct {
	Routine  string   `json:"routine,omitempty"`
	Jobs     []string `json:"jobs"` // the job that was asked about, or those that define the routine
	CalledBy []Call   `json:"calledBy"`
	Calls    []Call   `json:"calls"`
}

// Calls takes a job's ID, or a routine's name or its last parts.
func Calls(ctx context.Context, r store.Reader, name string) (*CallList, error) {
	return store.Ask(ctx, r, func(ix *store.Index) (*CallList, error) {
		list := &CallList{Jobs: []string{name}, CalledBy: []Call{}, Calls: []Call{}}
		err := ix.Fetch(ctx, []string{name}, store.ByID)
		if job := ix.Job(name); job != nil {
			list.Routine = job.Head().Routine
		} else if err == nil {
			if list.Routine, err = lookUpRoutine(ctx, ix, name); err == nil {
				list.Jobs, err = definitionsOf(ctx, ix, list.Routine)
			}
		}
		if err != nil {
			return nil, err
		}
		for _, id := range list.Jobs {
			if list.Calls, err = appendCalls(ctx, ix, list.Calls, ix.Job(id), ""); err != nil {
				return nil, err
			}
		}
		if list.Routine == "" {
			return list, nil
		}
		callers, err := ix.JobsWith(ctx, store.ByInvoked, list.Routine)
		for i := 0; err == nil && i < len(callers); i++ {
			list.CalledBy, err = appendCalls(ctx, ix, list.CalledBy, callers[i], list.Routine)
		}
		return list, err
	})
}

// appendCalls adds a job's calls of one routine, or of any.
func appendCalls(ctx context.Context, ix *store.Index, calls []Call, job *store.Outline, routine string) ([]Call, error) {
	for _, call := range job.Invokes() {
		if routine != "" && call.Routine != routine {
			continue
		}
		defined, err := definitionsOf(ctx, ix, call.Routine)
		if err != nil {
			return nil, err
		}
		calls = append(calls, Call{job.ID, call.File, call.Line, job.Head().Routine, call.Routine, defined})
	}
	return calls, nil
}

func definitionsOf(ctx context.Context, ix *store.Index, routine string) ([]string, error) {
	namesakes, err := ix.JobsWith(ctx, store.ByRoutine, routine)
	ids := []string{}
	for _, job := range namesakes {
		if job.Head().Routine == routine {
			ids = append(ids, job.ID)
		}
	}
	return ids, err
}

// lookUpRoutine finds one that is defined or called.
func lookUpRoutine(ctx context.Context, ix *store.Index, name string) (string, error) {
	typed := store.Unquoted(name)
	var names []string
	for _, key := range []store.Key{store.ByRoutine, store.ByInvoked} {
		jobs, err := ix.JobsWith(ctx, key, typed)
		if err != nil {
			return "", err
		}
		for _, job := range jobs {
			names = append(names, job.Names(key)...)
		}
	}
	if slices.Contains(names, typed) {
		return typed, nil
	}
	names = slices.DeleteFunc(sets.Sorted(names), func(known string) bool {
		return !strings.EqualFold(known, typed) && !store.EndsInParts(known, typed)
	})
	switch len(names) {
	case 0:
		return "", fmt.Errorf("routine or job %q: %w", name, store.ErrNotFound)
	case 1:
		return names[0], nil
	}
	return "", fmt.Errorf("routine %q: %w; did you mean %s?", name, store.ErrNotFound, strings.Join(names, ", "))
}
