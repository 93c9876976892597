package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A field of a real column is a leaf of its own. A value that the query builds has origins that each fill a field.
// Both are narrowed as an expression asks for a field, for as long as nothing on the way has mixed the fields up.

// A fieldID stands for a path of fields within one statement. Zero is the whole value.
type fieldID uint16

// fieldTable numbers the paths, and the lists of field names, that one statement has.
type fieldTable struct {
	paths  []string
	ids    map[string]fieldID
	shapes []shape
	parts  map[fieldLeaf]int32
}

// A shape lists the fields of a value that the query builds.
type shape struct {
	names []string
	made  bool // the names were made up from the values, and a table that takes it may have others
}

type fieldLeaf struct {
	whole int32
	field string
}

func (f *fieldTable) reset() {
	if len(f.paths)+len(f.shapes)+len(f.parts) > 0 {
		*f = fieldTable{}
	}
}

func (f *fieldTable) path(id fieldID) string {
	if id == 0 {
		return ""
	}
	return f.paths[id-1]
}

func (f *fieldTable) id(path string) fieldID {
	id, known := f.ids[path]
	if known || path == "" {
		return id
	}
	if len(f.paths) == math.MaxUint16 {
		panic(tooMuchWork{})
	}
	if f.paths = append(f.paths, path); f.ids == nil {
		f.ids = make(map[string]fieldID)
	}
	f.ids[path] = fieldID(len(f.paths))
	return f.ids[path]
}

// shape numbers a list of field names, or gives zero if there are too many lists to tell.
func (f *fieldTable) shape(own shape) uint16 {
	if len(f.shapes) == math.MaxUint16 {
		return 0
	}
	f.shapes = append(f.shapes, own)
	return uint16(len(f.shapes))
}

func fieldPath(names ...string) string {
	return strings.ToLower(graph.ColumnPath{Fields: names}.Field())
}

// wanting gives the use of a value whose field is put to a use.
func (t *tracer) wanting(u use, fields ...string) use {
	want := graph.JoinFields(fieldPath(fields...), t.fields.path(u.want))
	if strings.Count(want, ".") >= graph.MaxFieldDepth {
		return u.atLeast(transformation)
	}
	u = u.keeping(transformation)
	u.want = t.fields.id(want)
	return u
}

// filling gives the use of a value that becomes a field of one that is put to a use, unless that field is not wanted.
func (t *tracer) filling(u use, field string) (_ use, wanted bool) {
	u, field = u.keeping(transformation), fieldPath(field)
	if u.want != 0 {
		rest, within := graph.FieldWithin(t.fields.path(u.want), field)
		u.want = t.fields.id(rest)
		return u, within
	}
	if !u.mixes() {
		u.into = t.fields.id(graph.JoinFields(t.fields.path(u.into), field))
	}
	return u, true
}

// narrow gives what an origin is to the wanted field of its value, if anything.
func (t *tracer) narrow(o origin, want string) (_ origin, shapesIt bool) {
	filled := t.fields.path(o.into)
	rest, within := graph.FieldWithin(want, filled)
	if !within {
		rest, within = graph.FieldWithin(filled, want)
		o.into = t.fields.id(rest)
		return o, within
	}
	if o.into = 0; rest != "" && !o.mixed {
		o.column = t.leafOfField(o, rest)
	}
	return o, true
}

func (t *tracer) leafOfField(o origin, field string) int32 {
	l := t.leaves[o.column]
	if l.name == graph.AllColumns {
		if o.kind == identity { // some one column of the table, and not its row
			return o.column
		}
		path := graph.ParseColumnPath(field)
		if o.column = t.named(l.table, path.Column).origins[0].column; len(path.Fields) == 0 {
			return o.column
		}
		l, field = t.leaves[o.column], path.Field()
	}
	key := fieldLeaf{l.whole, graph.JoinFields(l.field, field)}
	if strings.Count(key.field, ".") >= graph.MaxFieldDepth {
		return o.column
	}
	id, known := t.fields.parts[key]
	if !known {
		if id = int32(len(t.leaves)); t.fields.parts == nil {
			t.fields.parts = make(map[fieldLeaf]int32)
		}
		t.fields.parts[key], t.leaves = id, append(t.leaves, leaf{table: l.table, name: l.name, field: key.field, whole: l.whole})
	}
	return id
}

// fieldOf gives one field of a column, as a column of that name.
func (t *tracer) fieldOf(c column, name string, at sql.Span) column {
	field := t.blend(name, t.wanting(use{span: at}, name), c)
	field.formula = generatedFormula(field.formula, name, 0)
	return field
}

// rowOf gives the columns of a row as one value, with a field for each.
func (t *tracer) rowOf(name string, columns []column, at sql.Span) column {
	mark, row := len(t.pending), column{name: name}
	var names []string
	for _, c := range columns {
		u := use{span: at}.keeping(transformation)
		if !c.isStar() {
			u, _ = t.filling(u, c.name)
		}
		t.push(c.origins, u)
		row.formula, names = combine(row.formula, c.formula), append(names, c.name)
	}
	if row.origins = t.take(mark); !slices.Contains(names, graph.AllColumns) {
		row.shape = t.fields.shape(shape{names, true})
	}
	return row
}

// mixedUp gives a column without what is known of its fields.
func (t *tracer) mixedUp(c column) column {
	mixed := t.blend(c.name, use{kind: transformation, span: spanOf(c)}, c)
	c.origins, c.shape = mixed.origins, 0
	return c
}

// withFields gives a value as it is in a column whose struct has certain fields. Engines match them by position or by
// name, so where the two would differ, any may go to any.
func (t *tracer) withFields(c column, names []string) column {
	own := t.fieldsOf(c)
	if own == nil || slices.Equal(own, names) {
		return c
	}
	for i, name := range own {
		if at := slices.Index(names, name); len(own) != len(names) || c.shape == 0 || at >= 0 && at != i {
			return t.mixedUp(c)
		}
	}
	c.origins, c.shape = t.origins.Copy(c.origins), t.fields.shape(shape{names: names})
	for i := range c.origins {
		path := graph.ParseColumnPath(t.fields.path(c.origins[i].into))
		if at := slices.Index(own, path.Column); at >= 0 {
			c.origins[i].into = t.fields.id(fieldPath(append([]string{names[at]}, path.Fields...)...))
		}
	}
	return c
}

// fitFields gives written columns the fields that their target has.
func (t *tracer) fitFields(target *tableRef, columns []column) []column {
	if len(t.fields.shapes) == 0 && !target.hasStructs() {
		return columns
	}
	columns = slices.Clone(columns)
	for i, c := range columns {
		if names := structFields(target.typeOf(c.name)); names != nil {
			columns[i] = t.withFields(c, names)
		} else if c.shape != 0 && t.fields.shapes[c.shape-1].made && target.position(c.name) < 0 {
			columns[i] = t.mixedUp(c)
		}
	}
	return columns
}

// lacksField reports whether a value that the query built has no field of the wanted name, as far as is known.
func (t *tracer) lacksField(names []string, u use) bool {
	return u.want != 0 && !slices.Contains(names, graph.ParseColumnPath(t.fields.path(u.want)).Column)
}

// checkFields reports a field that the declared type of a real column lacks.
func (t *tracer) checkFields(origins []origin, at sql.Span) {
	for _, o := range origins {
		if l := t.leaves[o.column]; l.field != "" && l.table.temporary == nil {
			if _, has := graph.TypeOfField(l.table.typeOf(l.name), l.field); !has {
				t.warn(graph.GapUnknownColumn, l.table.Name+"."+l.name+"."+l.field, at, l.table.Name+"."+l.name+" has no field "+l.field, l.table.Name)
			}
		}
	}
}
