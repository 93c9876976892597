package program

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// doubts are the unknown tests that the values of one statement depend on. Each doubles its runs, and a statement with
// many is a row of values rather than a query.
type doubts struct {
	subjects [4]uint64
	count    int
}

// hurriedAfter is the number of steps after which small values are no longer told apart. Where one is a table's name,
// that is a gap.
const hurriedAfter = 100_000

func (r *Run) isHurried() bool { return r.m.Spent()-r.renewedAt > hurriedAfter }

// mayDecide reports whether a statement is worth running once for each outcome of a value. If not, the value is unknown.
func (r *Run) mayDecide(either *eval.Either) bool {
	d := &r.doubts
	switch {
	case r.m.TooManyWays:
		return false
	case slices.Contains(d.subjects[:d.count], either.Subject) || !r.isSmall(either, 0):
		return true
	case d.count == len(d.subjects) || r.isHurried():
		return false
	}
	d.subjects[d.count] = either.Subject
	d.count++
	return true
}

// isSmall is false of rows, objects and what may be a clause of SQL.
func (r *Run) isSmall(v Value, depth int) bool {
	switch v := v.(type) {
	case *eval.String:
		return !strings.ContainsAny(v.Text, " \n")
	case *eval.Either:
		return r.isSmall(v.Yes, depth) && r.isSmall(v.No, depth)
	case *eval.Object:
		return depth == 0 && r.isSmall(r.heldBy(v), depth+1)
	case *eval.List:
		return len(v.Items) <= maxOutcomes && !slices.ContainsFunc(v.Items, func(item Value) bool { return !r.isSmall(item, depth) })
	case *Call:
		return !r.Library.Matters(v)
	case nil, None, bool, int, float64:
		return true
	}
	return false
}
