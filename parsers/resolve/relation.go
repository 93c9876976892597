package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A relation is a real table, or the result of a query.
type relation struct {
	table   *tableRef // or else columns
	columns []column
	index   *nameIndex // of the columns, once a table or a wide relation is searched
	inputs  *input
	epoch   uint32
}

// An input is another relation that decides this one's rows, or columns that do. They form a list.
type input struct {
	relation *relation
	rows     []origin
	formula  uint64 // of the expressions behind rows
	next     *input
}

func (t *tracer) dependOn(rel, other *relation) {
	in := t.inputs.New()
	in.relation, in.next, rel.inputs = other, rel.inputs, in
}

// shapeRows ends a collection of row origins, and adds them to a relation.
func (t *tracer) shapeRows(rel *relation, mark int) {
	if len(t.pending) > mark {
		in := t.inputs.New()
		in.rows, in.next, rel.inputs = t.take(mark), rel.inputs, in
	}
}

// condition collects the origins of an expression that decides a block's rows.
func (t *tracer) condition(sc *scope, k kind, e *sql.Expr) {
	holes := len(t.holes)
	t.expr(sc, e, use{kind: k})
	if formula := t.formula(e, holes); formula != 0 {
		in := t.inputs.New()
		in.formula, in.next, sc.result.inputs = formula*31+uint64(k), sc.result.inputs, in
	}
}

// derive gives a relation with other columns over the rows of from, which may be nil.
func (t *tracer) derive(from *relation, columns []column) *relation {
	rel := t.relations.New()
	rel.columns = columns
	if from != nil {
		t.dependOn(rel, from)
	}
	return rel
}

// takeColumns ends the collection that began when outputs was mark long.
func (t *tracer) takeColumns(mark int) []column {
	t.spend(len(t.outputs) - mark)
	columns := t.columns.Copy(t.outputs[mark:])
	t.outputs = t.outputs[:mark]
	return columns
}

// columnsOf lists a relation's columns. The caller must not change them.
func (t *tracer) columnsOf(rel *relation) []column {
	if rel.table == nil || rel.columns != nil {
		return rel.columns
	}
	if len(rel.table.Columns) == 0 {
		rel.columns = t.columns.Make(1)
		rel.columns[0] = t.named(rel.table, graph.AllColumns)
		return rel.columns
	}
	rel.columns = t.columns.Make(len(rel.table.Columns))
	for i := range rel.columns {
		rel.columns[i] = t.declared(rel.table, i)
	}
	if invisible := rel.table.invisible; invisible != nil {
		rel.columns = slices.DeleteFunc(rel.columns, func(c column) bool { return slices.Contains(invisible, c.name) })
	}
	return rel.columns
}

// wideRelation is where an index starts to beat a scan.
const wideRelation = 48

// position gives the place of the first column of a name, or -1.
func (r *relation) position(name string) int { return r.find(name, hashName(name)) }

// find is position for a name whose hash is known.
func (r *relation) find(name string, hash uint32) int {
	switch {
	case r.index != nil:
	case r.table != nil:
		r.index = r.table.names()
	case len(r.columns) > wideRelation:
		r.index = newNameIndex(len(r.columns), r.nameAt)
	default:
		alike := -1
		for i := range r.columns {
			switch own := r.columns[i].name; {
			case len(own) != len(name):
			case own == name:
				return i
			case alike < 0 && own[0]|0x20 == name[0]|0x20 && strings.EqualFold(own, name):
				alike = i
			}
		}
		return alike
	}
	if position := r.index.likely(hash); position < 0 || r.nameAt(position) == name {
		return position
	}
	return r.index.find(name, hash, r.nameAt)
}

func (r *relation) nameAt(position int) string {
	if r.table != nil {
		return r.table.nameAt(position)
	}
	return r.columns[position].name
}

func (t *tracer) columnAt(rel *relation, position int) column {
	if rel.table != nil {
		return t.declared(rel.table, position)
	}
	return t.settle(rel.columns[position])
}

// settle gives a column's name to the parts of stars in it.
func (t *tracer) settle(c column) column {
	if !c.unsettled || c.unnamed || strings.HasPrefix(c.name, "_c") {
		return c
	}
	settled := t.pick(c, c.name)
	settled.formula = c.formula
	return settled
}

// stars gives the columns that stand for unknown ones.
func (t *tracer) stars(rel *relation, into []column) []column {
	if rel.table != nil {
		if rel.table.isOpen() {
			into = append(into, t.named(rel.table, graph.AllColumns))
		}
		return into
	}
	if first := rel.position(graph.AllColumns); first >= 0 {
		for _, c := range rel.columns[first:] {
			if c.isStar() {
				into = append(into, c)
			}
		}
	}
	return into
}

// pick gives one of the unknown columns that a star stands for.
func (t *tracer) pick(star column, name string) column {
	mark, picked := len(t.pending), column{name: name, formula: star.formula}
	t.spend(len(star.origins))
	for _, o := range star.origins {
		shapesIt := true
		switch l := t.leaves[o.column]; {
		case l.name == graph.AllColumns && o.kind == identity:
			own := t.named(l.table, name)
			o.column, picked.formula = own.origins[0].column, own.formula
		case star.isStar() && o.kind != identity: // the star may be that of a struct
			o, shapesIt = t.narrow(o, fieldPath(name))
		}
		if shapesIt {
			t.pending = append(t.pending, o)
		}
	}
	picked.origins, t.pending = t.origins.Copy(t.pending[mark:]), t.pending[:mark]
	return picked
}

// rename applies a column list, as in t(a, b). Names past a star of unknown width cannot be traced.
func (t *tracer) rename(rel *relation, names []string, at sql.Span) *relation {
	if len(names) == 0 {
		return rel
	}
	return t.derive(rel, t.bind(t.columnsOf(rel), names, at, false))
}

// firstStar gives the number of columns whose position is certain.
func firstStar(columns []column) int {
	for i := range columns {
		if columns[i].isStar() {
			return i
		}
	}
	return len(columns)
}

// bind gives the columns under new names, by position; columns without a new name keep their own.
// Those after the last star are counted from the end. With alike, the names are a table's, and a star is taken to
// fill the columns that are called as its own are.
func (t *tracer) bind(columns []column, names []string, at sql.Span, alike bool) []column {
	mark := len(t.outputs)
	head := min(firstStar(columns), len(names))
	for i := range head {
		t.outputs = append(t.outputs, columns[i].as(names[i]))
	}
	columns, names = columns[head:], names[head:]
	if len(columns) == 0 {
		for _, name := range names {
			t.outputs = append(t.outputs, column{name: name})
		}
		return t.takeColumns(mark)
	}
	tail := 0
	for tail < min(len(columns), len(names)) && !columns[len(columns)-1-tail].isStar() {
		tail++
	}
	middle := columns[:len(columns)-tail]
	if len(names) == 0 {
		for _, c := range middle {
			if !alike || head == 0 || !c.isStar() { // where every name is taken, a star has nothing to fill
				t.outputs = append(t.outputs, c)
			}
		}
		return t.takeColumns(mark)
	}
	// The position of what lies between stars is unknown, so only its name can place it.
	for _, c := range middle {
		switch {
		case c.isStar():
			t.reportStar(c, at)
			switch covered := names[:len(names)-tail]; {
			case len(middle) == 1 && !t.isOfTable(c): // every output of a table function comes from its arguments
				t.outputs = append(t.outputs, t.repeat(c, covered)...)
			case alike:
				t.outputs = append(t.outputs, c)
			default:
				t.outputs = append(t.outputs, t.repeat(column{}, covered)...)
			}
		case slices.Contains(names, c.name):
			t.outputs = append(t.outputs, c)
		}
	}
	for i := tail; i > 0; i-- {
		t.outputs = append(t.outputs, columns[len(columns)-i].as(names[len(names)-i]))
	}
	return t.takeColumns(mark)
}

// isOfTable reports whether a star stands for the columns of a table.
func (t *tracer) isOfTable(star column) bool {
	return slices.ContainsFunc(star.origins, func(o origin) bool { return t.leaves[o.column].name == graph.AllColumns })
}

func (c column) as(name string) column {
	c.name, c.unnamed = name, false
	return c
}

// reportStar names the tables whose columns a star needed.
func (t *tracer) reportStar(star column, at sql.Span) {
	for _, o := range star.origins {
		if l := t.leaves[o.column]; l.name == graph.AllColumns && l.table.temporary == nil && t.probing == 0 && !t.script.OfFrames {
			t.unknownSchema(l.table.Name, at)
		}
	}
}

// reportWrittenStars names the tables whose columns are all written somewhere.
func (t *tracer) reportWrittenStars() {
	for i := range t.steps {
		for k, ref := range t.steps[i].sources {
			if ref.temporary == nil && slices.ContainsFunc(t.steps[i].edges[k].Columns, func(c graph.ColumnEdge) bool { return c.From == graph.AllColumns }) {
				t.unknownSchema(ref.Name, sql.Span{})
			}
		}
	}
}

func (t *tracer) unknownSchema(table string, at sql.Span) {
	t.warn(graph.GapUnknownSchema, table, at, "all columns of "+table+" are used, but they are not declared anywhere"+t.namesake(table), table)
}

// namesake points to a table of the same name in the default database: DDL is often run after a USE that no file holds.
func (t *tracer) namesake(table string) string {
	database, name, _ := strings.Cut(table, ".")
	if e := t.session.entry("default." + name); e == nil || len(e.creations) == 0 || database == "default" || strings.Contains(table, ":") {
		return ""
	}
	return "; if it is default." + name + ", pass --database " + database
}
