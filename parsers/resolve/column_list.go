package resolve

import (
	"cmp"
	"container/list"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A columnList is a table's columns while ALTER TABLE changes them, at a cost that does not grow with their number.
type columnList struct {
	order   list.List // of graph.Column
	byName  map[string]*list.Element
	cleared bool // the table's shape is known, even if it has no columns now
}

// altered gives the table after ALTER TABLE. Applying a change twice does no harm, since the DDL may already have it.
func (t *table) altered(changes []sql.Change) *table {
	columns := columnList{byName: make(map[string]*list.Element, len(t.Columns))}
	for _, c := range t.Columns {
		columns.index(columns.order.PushBack(c))
	}
	t = &table{Table: t.Table, traits: t.traits}
	t.virtual = slices.Clip(t.virtual)
	for _, change := range changes {
		switch change.Kind {
		case sql.AddColumn, sql.AddPartitionBy:
			if columns.order.Len() == 0 && !columns.cleared {
				columns.index(columns.order.PushBack(graph.Column{Name: graph.AllColumns}))
				t.Derived = true
			}
			if columns.add(change) && change.Column.Virtual {
				t.virtual = append(t.virtual, change.Column.Name)
				if change.Column.Invisible {
					t.invisible = append(slices.Clip(t.invisible), change.Column.Name)
				}
			}
		case sql.ChangeColumn:
			columns.change(change)
		case sql.SetOptional:
			if e := columns.byName[change.Old]; e != nil {
				c := columnIn(e)
				c.Required = false
				e.Value = c
			}
		case sql.DropColumn:
			columns.remove(columns.byName[change.Old])
		case sql.ClearColumns:
			columns.clear()
		case sql.SetLocation:
			t.Location = change.Text
		case sql.SetComment:
			t.Comment = change.Text
		default:
		}
	}
	t.Columns = make([]graph.Column, 0, columns.order.Len())
	for e := columns.order.Front(); e != nil; e = e.Next() {
		t.Columns = append(t.Columns, columnIn(e))
	}
	return t
}

func columnIn(e *list.Element) graph.Column {
	c, _ := e.Value.(graph.Column)
	return c
}

func (l *columnList) index(e *list.Element) {
	if name := columnIn(e).Name; l.byName[name] == nil {
		l.byName[name] = e
	}
}

func (l *columnList) remove(e *list.Element) {
	if e != nil {
		delete(l.byName, columnIn(e).Name)
		l.order.Remove(e)
	}
}

func (l *columnList) clear() {
	l.cleared = true
	for e := l.order.Front(); e != nil; {
		own := e
		if e = e.Next(); !columnIn(own).Partition {
			l.remove(own)
		}
	}
}

// add puts a column last, or before the partition columns, and reports whether it is new.
func (l *columnList) add(change sql.Change) bool {
	if l.byName[change.Column.Name] != nil {
		return false
	}
	added := declaredColumn(change.Column, change.Kind == sql.AddPartitionBy)
	e := l.order.PushBack(added)
	for !added.Partition && e.Prev() != nil && columnIn(e.Prev()).Partition {
		l.order.MoveBefore(e, e.Prev())
	}
	l.place(e, change)
	return true
}

func (l *columnList) change(change sql.Change) {
	e := l.byName[change.Old]
	if e == nil {
		return
	}
	c, def := columnIn(e), change.Column
	delete(l.byName, c.Name)
	c.Name, c.Type, c.Comment = cmp.Or(def.Name, c.Name), cmp.Or(def.Type, c.Type), cmp.Or(def.Comment, c.Comment)
	if def.Type != "" {
		c.Required = def.Required && !c.Partition
	}
	e.Value = c
	l.place(e, change)
}

func (l *columnList) place(e *list.Element, change sql.Change) {
	if after := l.byName[change.After]; change.First {
		l.order.MoveToFront(e)
	} else if after != nil {
		l.order.MoveAfter(e, after)
	}
	l.index(e)
}

// alterLater notes the changes of an ALTER TABLE. A run of them is applied at once, before anything looks at the table.
func (s *Session) alterLater(key string, def *table, changes []sql.Change) {
	d := s.declare(key, def)
	if d.changes = append(d.changes, changes...); s.altering == nil {
		s.altering = make(map[*declaration][]sql.Change)
	}
	s.altering[d] = append(s.altering[d], changes...)
}

func (s *Session) finishAltering() {
	for d, changes := range s.altering {
		def := d.table
		if !def.has(changes) {
			def = def.altered(changes)
		}
		s.declare(d.key, def)
	}
	s.altering = nil
}
