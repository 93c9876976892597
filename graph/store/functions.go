package store

import (
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// mayBeOneFunction allows for a database or catalog that only one of two names gives.
func mayBeOneFunction(a, b string) bool { return a == b || EndsInParts(a, b) || EndsInParts(b, a) }

func (o *Outline) mayCall(function string) bool {
	return slices.ContainsFunc(o.Names(ByFunction), func(called string) bool { return mayBeOneFunction(called, function) })
}

func (s *store) Functions(ctx context.Context) ([]FunctionUse, error) {
	jobs, err := s.selectJobs(ctx, func(job *Outline) bool { return len(job.functions())+len(job.Names(ByFunction)) > 0 }, nil, AllJobs)
	namesakes := map[string][]FunctionUse{} // by ShortName
	add := func(f graph.Function, same func(a, b string) bool) {
		short := graph.ShortName(f.Name)
		if !slices.ContainsFunc(namesakes[short], func(use FunctionUse) bool { return same(use.Name, f.Name) }) {
			namesakes[short] = append(namesakes[short], FunctionUse{Function: f})
		}
	}
	for _, job := range jobs {
		for _, f := range job.functions() {
			add(f, strings.EqualFold)
		}
	}
	callers := map[string][]*Outline{}
	for _, job := range jobs {
		for _, name := range job.Names(ByFunction) {
			add(graph.Function{Name: name}, mayBeOneFunction)
			callers[graph.ShortName(name)] = append(callers[graph.ShortName(name)], job)
		}
	}
	list := []FunctionUse{}
	for short, uses := range namesakes {
		candidates := slices.Compact(callers[short])
		for _, use := range uses {
			for _, job := range candidates {
				if job.mayCall(use.Name) {
					use.Jobs++
				}
			}
			list = append(list, use)
		}
	}
	slices.SortFunc(list, func(a, b FunctionUse) int { return strings.Compare(a.Name, b.Name) })
	return list, err
}
