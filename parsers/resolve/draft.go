package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A draft is one write of a statement, with its tables still under the names that the SQL gives them.
type draft struct {
	target    *tableRef
	columns   []column
	rows      []origin // like columns, valid only within the statement
	edges     []graph.Edge
	sources   []*tableRef // of each edge
	functions []string
	formula   uint64 // of its conditions
	creates   bool   // it makes its target
	replaces  bool   // nothing that was written before is left
	unnamed   bool   // see temporary
	silent    bool   // it only tells how the target computes some columns from its others
}

// draft adds a write of columns, whose rows are those of a relation.
func (t *tracer) draft(target *tableRef, columns []column, rows *relation) *draft {
	if slices.ContainsFunc(columns, func(c column) bool { return c.unsettled }) {
		columns = slices.Clone(columns)
		for i := range columns {
			columns[i] = t.settle(columns[i])
		}
	}
	columns = t.fitFields(target, columns)
	d := t.edges(target, columns, rows)
	if t.keepsUses() {
		t.markDrafted(d.rows)
		for i := range columns {
			t.markDrafted(columns[i].origins)
		}
	}
	d.functions = sets.Sorted(slices.Concat(t.statement.Functions, target.functions))
	for _, ref := range d.sources {
		ref.drafted = true
	}
	t.steps = append(t.steps, d)
	return &t.steps[len(t.steps)-1]
}

func (t *tracer) markDrafted(origins []origin) {
	for _, o := range origins {
		l := &t.leaves[o.column]
		if l.drafted = true; l.masking != nil {
			t.leaves[l.masking.bare].drafted = true
		}
	}
}

// hasFields reports whether a value that reaches a column is known or likely to have fields.
func (t *tracer) hasFields(l *leaf, to string) bool {
	return l.name == graph.AllColumns || to == graph.AllColumns || l.table.temporary != nil && t.session.buildsFields || isNested(l.declaredType()) ||
		t.session.inside != nil
}

// edges gives one edge from each table behind a relation, with its column edges.
func (t *tracer) edges(target *tableRef, columns []column, rows *relation) draft {
	t.epoch++
	epoch := t.epoch
	t.touched = t.touched[:0]
	touch := func(ref *tableRef) {
		if ref.epoch != epoch {
			ref.epoch, ref.edge = epoch, 0
			t.touched = append(t.touched, ref)
		}
	}

	mark, formula := len(t.pending), uint64(0)
	for t.walk = append(t.walk[:0], rows); len(t.walk) > 0; {
		rel := t.walk[len(t.walk)-1]
		t.walk = t.walk[:len(t.walk)-1]
		if rel.epoch == epoch {
			continue
		}
		rel.epoch = epoch
		if rel.table != nil {
			touch(rel.table)
			if held := rel.table.temporary; held != nil {
				formula = combine(formula, held.formulas[""])
			}
		}
		for in := rel.inputs; in != nil; in = in.next {
			formula = combine(formula, in.formula)
			if len(in.rows) > 0 {
				t.spend(len(in.rows))
				t.pending = append(t.pending, in.rows...)
			}
			if in.relation != nil {
				t.walk = append(t.walk, in.relation)
			}
		}
	}
	slices.Reverse(t.pending[mark:]) // into the order of the text
	rowOrigins := t.take(mark)

	total := 0
	count := func(origins []origin) {
		for _, o := range origins {
			ref := t.leaves[o.column].table
			touch(ref)
			ref.edge++
		}
		total += len(origins)
	}
	for i := range columns {
		count(columns[i].origins)
	}
	count(rowOrigins)
	t.spend(total)

	slices.SortFunc(t.touched, func(a, b *tableRef) int { return strings.Compare(a.written, b.written) })
	d := draft{target: target, columns: columns, rows: rowOrigins, formula: formula, sources: t.refLists.Copy(t.touched)}
	d.edges = make([]graph.Edge, len(t.touched))
	room := make([]graph.ColumnEdge, total)
	for i, ref := range t.touched {
		d.edges[i].From, d.edges[i].To = ref.written, target.written
		if ref.edge > 0 {
			d.edges[i].Columns, room = room[:0:ref.edge], room[ref.edge:]
		}
		ref.edge = i
	}
	add := func(to string, origins []origin) {
		for i := range origins {
			o := &origins[i]
			l := &t.leaves[o.column]
			edge := &d.edges[l.table.edge]
			edge.Columns = edge.Columns[:len(edge.Columns)+1]
			c := &edge.Columns[len(edge.Columns)-1]
			c.From, c.To, c.Kind, c.Span[0], c.Span[1] = l.name, to, graphKinds[o.kind], o.span.Start, o.span.End
			if to != "" && o.kind != identity {
				c.Expression = t.textOf(o.span)
				c.KeepsFields = !o.mixed && (o.into != 0 || l.field != "" || t.hasFields(l, to))
				if l.masking != nil {
					c.Mask = l.masking.function
				}
			}
			if l.field != "" || o.into != 0 {
				t.session.buildsFields = true
				c.FromField, c.ToField = l.field, t.fields.path(o.into)
				*c = c.WithinLimits()
			}
		}
	}
	for i := range columns {
		add(target.spelling(columns[i].name), columns[i].origins)
	}
	add("", rowOrigins)
	if len(t.session.options.Masks) > 0 {
		joinMaskedTwins(d.edges)
	}
	return d
}
