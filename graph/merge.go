package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// Merge sums edges per pair of tables, sorted by source and then target. It drops spans, which mean something only
// within one step, and leaves its input alone.
func Merge(edges []Edge) []Edge {
	merged := MergeStep(edges)
	for _, edge := range merged {
		for i := range edge.Columns {
			edge.Columns[i].Span = Span{}
		}
	}
	return merged
}

// MergeStep is Merge for the edges of one step. Of column edges that differ only in their spans, it keeps the first.
func MergeStep(edges []Edge) []Edge {
	sorted := slices.Clone(edges)
	slices.SortStableFunc(sorted, compareEdges)
	merged := make([]Edge, 0, len(sorted))
	for i := 0; i < len(sorted); {
		sum := Edge{From: sorted[i].From, To: sorted[i].To}
		for ; i < len(sorted) && compareEdges(sorted[i], sum) == 0; i++ {
			sum.Columns = append(sum.Columns, sorted[i].Columns...)
		}
		sum.Tidy()
		merged = append(merged, sum)
	}
	return merged
}

func compareEdges(a, b Edge) int {
	if a.From != b.From {
		return strings.Compare(a.From, b.From)
	}
	return strings.Compare(a.To, b.To)
}

// Tidy sorts the column edges by target, with row edges last, and drops repeats.
func (e *Edge) Tidy() {
	slices.SortStableFunc(e.Columns, func(a, b ColumnEdge) int {
		switch {
		case a.To != b.To && (a.To == "" || b.To == ""):
			return len(b.To) - len(a.To)
		case a.To != b.To:
			return strings.Compare(a.To, b.To)
		case a.From != b.From:
			return strings.Compare(a.From, b.From)
		}
		if order := cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.ToField, b.ToField), strings.Compare(a.FromField, b.FromField),
			strings.Compare(a.Expression, b.Expression)); order != 0 {
			return order
		} else if a.KeepsFields == b.KeepsFields {
			return strings.Compare(a.Mask, b.Mask) // of twins, one that is not masked stays
		}
		if a.KeepsFields {
			return 1
		}
		return -1
	})
	e.Columns = slices.CompactFunc(e.Columns, func(a, b ColumnEdge) bool {
		a.Span, a.Mask = b.Span, b.Mask
		return a == b
	})
}

// Tidy also sorts the jobs.
func (l *Link) Tidy() {
	l.Edge.Tidy()
	l.Jobs = sets.Sorted(l.Jobs)
}
