package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// mayBeOneFunction allows for a database or catalog that only one of two names gives.
func mayBeOneFunction(a, b string) bool { return a == b || EndsInParts(a, b) || EndsInParts(b, a) }

func (o *Outline) mayCall(function string) bool {
	return slices.ContainsFunc(o.Names(ByFunction), func(called string) bool { return mayBeOneFunction(called, function) })
}

// A functionTally sums up what jobs declare and call, in any order.
type functionTally struct {
	first map[functionRole]firstFunction
	calls map[string]*callSet // by its names, joined
}

type functionRole struct {
	name     string
	isCalled bool
}

// A firstFunction is a function as the first job by ID to declare it, or to call it, has it.
type firstFunction struct {
	graph.Function
	isCalled bool
	job      string
	place    int
}

// A callSet is the functions of one short name that some jobs call.
type callSet struct {
	names []string
	jobs  int
}

func (t *functionTally) add(job string, declared []graph.Function, called []string) {
	note := func(f firstFunction) {
		if known, found := t.first[functionRole{f.Name, f.isCalled}]; !found || job < known.job {
			t.first[functionRole{f.Name, f.isCalled}] = f
		}
	}
	for i, f := range declared {
		note(firstFunction{f, false, job, i})
	}
	namesakes := map[string][]string{}
	for i, name := range called {
		note(firstFunction{graph.Function{Name: name}, true, job, i})
		namesakes[graph.ShortName(name)] = append(namesakes[graph.ShortName(name)], name)
	}
	for _, names := range namesakes {
		key := strings.Join(names, "\x00")
		if t.calls[key] == nil {
			t.calls[key] = &callSet{names: names}
		}
		t.calls[key].jobs++
	}
}

func (t *functionTally) uses() []FunctionUse {
	firsts := slices.SortedFunc(maps.Values(t.first), func(a, b firstFunction) int {
		return cmp.Or(strings.Compare(a.job, b.job), a.place-b.place)
	})
	namesakes := map[string][]FunctionUse{} // by ShortName
	add := func(isCalled bool, same func(a, b string) bool) {
		for _, f := range firsts {
			short := graph.ShortName(f.Name)
			if f.isCalled == isCalled && !slices.ContainsFunc(namesakes[short], func(use FunctionUse) bool { return same(use.Name, f.Name) }) {
				namesakes[short] = append(namesakes[short], FunctionUse{Function: f.Function})
			}
		}
	}
	add(false, strings.EqualFold)
	add(true, mayBeOneFunction)
	for _, set := range t.calls {
		uses := namesakes[graph.ShortName(set.names[0])]
		for i := range uses {
			if slices.ContainsFunc(set.names, func(called string) bool { return mayBeOneFunction(called, uses[i].Name) }) {
				uses[i].Jobs += set.jobs
			}
		}
	}
	list := append([]FunctionUse{}, slices.Concat(slices.Collect(maps.Values(namesakes))...)...)
	slices.SortFunc(list, func(a, b FunctionUse) int { return strings.Compare(a.Name, b.Name) })
	return list
}

func (s *store) Functions(ctx context.Context) ([]FunctionUse, error) {
	return Ask(ctx, s, func(ix *Index) ([]FunctionUse, error) {
		tally := functionTally{map[functionRole]firstFunction{}, map[string]*callSet{}}
		err := ix.eachShelf(ctx, func(l *listings) {
			for c := newCursor(l[functionListing].content); c.more(); {
				tally.add(c.text(), all(c.section(), cursor.function), c.texts())
			}
		}, functionListing)
		return tally.uses(), err
	})
}
