// Package sets keeps sets as sorted slices.
package sets

import (
	"cmp"
	"slices"
)

// Sorted sorts a list in place and drops its repeats.
func Sorted[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}
