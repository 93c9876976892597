package repo

import (
	"slices"
)

// findRoots picks the entries that are jobs, and gives the files that those call. A call counts only if a job makes
// it: a called script may name files that its caller's values never lead to.
func findRoots(entries []*entry) (roots []*entry, called map[string]bool) {
	called = map[string]bool{}
	chosen := map[*entry]bool{}
	for waiting := entries; len(waiting) > 0; {
		wanted := map[string]bool{}
		for _, e := range waiting {
			for _, path := range e.calls() {
				wanted[path] = true
			}
		}
		free := slices.DeleteFunc(slices.Clone(waiting), func(e *entry) bool { return wanted[e.file.Path] })
		if len(free) == 0 { // a cycle: start where the most is reached
			free = []*entry{slices.MaxFunc(waiting, func(a, b *entry) int { return len(a.calls()) - len(b.calls()) })}
		}
		for _, e := range free {
			chosen[e] = true
			for _, path := range e.calls() {
				called[path] = true
			}
		}
		waiting = slices.DeleteFunc(slices.Clone(waiting), func(e *entry) bool { return chosen[e] || called[e.file.Path] })
	}
	for _, e := range entries {
		if chosen[e] {
			delete(called, e.file.Path)
			roots = append(roots, e)
		}
	}
	return roots, called
}
