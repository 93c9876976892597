package graph

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// Outranks reports whether one declaration of a table is a better source of its columns than another: one that has
// columns beats one that has none, plain DDL beats a shape derived from a query, and then the wider wins, since tables
// gain columns more often than they lose them.
func (t Table) Outranks(other Table) bool { return rank(t.withWidth()) > rank(other.withWidth()) }

func (t *Table) withWidth() (*Table, int) { return t, len(t.Columns) }

func rank(t *Table, width int) int {
	const plainDDL = 1 << 30
	if width > 0 && !t.Derived {
		return plainDDL + width
	}
	return width
}

// Reconcile makes one table of its declarations, given in the order of their jobs' IDs. The first that no other
// outranks gives the columns. The others add their hosts, and what it leaves unsaid.
func Reconcile(tables []Table) Table { return ReconcileAs(slices.Clone(tables), (*Table).withWidth) }

// ReconcileAs is Reconcile for declarations that hold their columns in another form. It changes the one that wins.
func ReconcileAs[D any](declarations []D, tableAndWidth func(*D) (*Table, int)) D {
	winner := &declarations[0]
	for i := range declarations {
		if rank(tableAndWidth(&declarations[i])) > rank(tableAndWidth(winner)) {
			winner = &declarations[i]
		}
	}
	sum, _ := tableAndWidth(winner)
	var hosts []string
	for i := range declarations {
		t, _ := tableAndWidth(&declarations[i])
		sum.Kind, sum.Comment, sum.Location = cmp.Or(sum.Kind, t.Kind), cmp.Or(sum.Comment, t.Comment), cmp.Or(sum.Location, t.Location)
		hosts = append(hosts, t.Hosts...)
	}
	sum.Kind, sum.Hosts = cmp.Or(sum.Kind, KindOf(sum.Name)), sets.Sorted(hosts)
	return *winner
}
