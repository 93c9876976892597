package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A cte is one entry of a WITH clause. Those in force form a list, the newest first.
type cte struct {
	*sql.CTE
	previous *cte
	sees     *cte
	outer    *scope
	relation *relation
	tracing  bool
	reread   bool // it was read while it was being traced: it is recursive
}

// with brings CTEs into force, and traces each once.
func (t *tracer) with(list []sql.CTE, recursive bool, outer *scope) {
	if len(list) == 0 {
		return
	}
	shared := t.shared
	t.shared = nil
	ctes := make([]cte, len(list))
	for i := range ctes {
		ctes[i] = cte{CTE: &list[i], previous: t.ctes, sees: t.ctes, outer: outer}
		t.ctes = &ctes[i]
		if q := list[i].Query; t.dialect.AlwaysRecursive && q != nil && len(q.Branches) > 1 {
			ctes[i].sees = t.ctes
		}
	}
	for i := range ctes {
		if recursive {
			ctes[i].sees = t.ctes
		}
	}
	for i := range ctes {
		if ctes[i].Value == nil {
			t.cteRelation(&ctes[i])
		}
	}
	t.shared = shared
}

func (t *tracer) findCTE(name string) *cte {
	for c := t.ctes; c != nil; c = c.previous {
		if c.Name == name {
			return c
		}
	}
	return nil
}

func (t *tracer) cteRelation(c *cte) *relation {
	if c.relation != nil {
		c.reread = c.reread || c.tracing
		return c.relation
	}
	ctes, probing := t.ctes, t.probing
	t.ctes, t.probing, c.tracing = c.sees, 0, true
	c.relation = t.derive(nil, nil)
	switch {
	case c.Value != nil: // a IN name
		c.relation = t.derive(nil, []column{t.value(t.newScope(c.outer, 0), c.Value)})
	case c.Write != nil:
		c.relation = t.rename(t.write(c.Write), c.Columns, sql.Span{})
	default:
		if t.traceCTE(c); t.session.inside != nil {
			c.relation = t.cutCTE(c)
		}
	}
	t.ctes, t.probing, c.tracing = ctes, probing, false
	return c.relation
}

// traceCTE starts a recursive CTE from its first branch, and traces it again until no column gains an origin.
func (t *tracer) traceCTE(c *cte) {
	trace := func(q *sql.Query) (origins int) {
		c.relation = t.rename(t.query(q, c.outer), c.Columns, sql.Span{})
		if len(c.Added) > 0 {
			mark := len(t.outputs)
			t.outputs = append(t.outputs, c.relation.columns...)
			for _, added := range c.Added {
				keys, _ := split(c.relation.columns, func(c column) bool { return slices.Contains(added.From, c.name) })
				t.outputs = append(t.outputs, t.blend(added.Name, use{kind: transformation}, keys...))
			}
			c.relation = t.derive(c.relation, t.takeColumns(mark))
		}
		for _, col := range c.relation.columns {
			origins += len(col.origins)
		}
		return origins
	}
	if q := c.Query; q != nil && len(q.Branches) > 1 && t.findCTE(c.Name) == c {
		gaps := len(t.gaps)
		trace(&sql.Query{With: q.With, Recursive: q.Recursive, Branches: q.Branches[:1]})
		if c.reread && c.sees == c { // no anchor reads its own CTE, so the name is a table's
			t.ctes, t.gaps, c.reread = c.previous, t.gaps[:gaps], false
		}
	}
	for before, after := -1, trace(c.Query); c.reread && after > before; {
		before, after = after, trace(c.Query)
	}
}
