package resolve

import (
	"slices"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// manyAlterations is where the jobs that alter one table stop each working it out, and storing it, for themselves.
// That takes time and room by the square of their number.
const manyAlterations = 64

// A muchAltered is a table with all of its many alterations.
type muchAltered struct {
	once    sync.Once
	table   *table
	removes map[*Job]bool // the jobs that take a column away, and may need it before that
}

type alteredKey struct {
	name    string
	base    any      // what it was before
	options *Options // of the jobs that see it so
}

// withAlterations applies what jobs other than this one do to a table. Base stands for def, unless it is nil.
func (s *Session) withAlterations(key string, def *table, base any) *table {
	e := s.entry(key)
	if e == nil {
		return def
	}
	if len(e.alterations) <= manyAlterations {
		for _, d := range e.alterations {
			if d.job != s.job {
				def = def.altered(d.changes)
			}
		}
		return def
	}
	if base != nil {
		known, _ := s.catalog.muchAltered.LoadOrStore(alteredKey{key, base, s.options}, new(muchAltered))
		shared, _ := known.(*muchAltered)
		if shared.once.Do(func() { shared.make(def, e) }); !shared.removes[s.job] {
			return shared.table
		}
	}
	return def.altered(e.changesBut(s.job))
}

func (m *muchAltered) make(def *table, e *entry) {
	m.table, m.removes = def.altered(e.changesBut(nil)), map[*Job]bool{}
	for _, d := range e.alterations {
		m.removes[d.job] = slices.ContainsFunc(d.changes, func(c sql.Change) bool {
			return c.Kind == sql.DropColumn || c.Kind == sql.ClearColumns || c.Kind == sql.ChangeColumn && c.Column.Name != "" && c.Column.Name != c.Old
		})
	}
}

func (e *entry) changesBut(job *Job) []sql.Change {
	changes := make([]sql.Change, 0, len(e.alterations))
	for _, d := range e.alterations {
		if d.job != job {
			changes = append(changes, d.changes...)
		}
	}
	return changes
}

// has reports whether some changes only add columns that the table has already.
func (t *table) has(changes []sql.Change) bool {
	return !slices.ContainsFunc(changes, func(c sql.Change) bool {
		i := t.position(c.Column.Name)
		return c.Kind != sql.AddColumn || i < 0 || t.Columns[i].Name != c.Column.Name
	})
}

// asDeclared gives a table as the job stores it. Of the many jobs that alter one, only the last lists its columns.
func (s *Session) asDeclared(d *declaration) graph.Table {
	t := d.table.Table
	if e := s.catalog.entries[d.key]; !d.created && e != nil && len(e.alterations) > manyAlterations && !e.restricted &&
		e.alterations[len(e.alterations)-1].job != s.job {
		t.Columns, t.Derived = nil, false
	}
	return t
}
