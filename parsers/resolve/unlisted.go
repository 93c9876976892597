package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// DDL may be older than the jobs. A column that it lacks is still a table's if some job updates it there.

// updatedShelf has a mark for each table.column that is set.
const updatedShelf Shelf[bool] = "updated"

func (t *tracer) offerUpdated(update *sql.Update) {
	if len(update.Tables) != 1 || len(update.Tables[0].Table) == 0 {
		return
	}
	table := t.qualify(update.Tables[0].Table).key
	for _, assignment := range update.Set {
		for _, name := range assignment.Columns {
			if len(name) > 0 {
				updatedShelf.Offer(t.session, table+"."+name[len(name)-1], true)
			}
		}
	}
}

// updatedIn leaves, of the tables of a join, those in which a job sets the column, if there are any.
func (t *tracer) updatedIn(tables []*tableRef, name string) []*tableRef {
	owners := slices.DeleteFunc(slices.Clone(tables), func(ref *tableRef) bool {
		return ref == nil || len(updatedShelf.All(t.session, ref.Name+"."+name)) == 0
	})
	if len(owners) == 0 {
		return tables
	}
	return owners
}
