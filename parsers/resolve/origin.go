package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A kind is a graph.Kind in one byte. Along a path, the greater kind prevails.
type kind uint8

const (
	identity kind = iota
	transformation
	aggregation
	conditional
	window
	join
	filter
	groupBy
	sorting
	kindCount
)

var graphKinds = [...]graph.Kind{
	graph.Identity, graph.Transformation, graph.Aggregation, graph.Conditional, graph.Window,
	graph.Join, graph.Filter, graph.GroupBy, graph.Sort,
}

// An origin says that a column of a real table shapes a value or some rows.
type origin struct {
	column int32 // an index into tracer.leaves
	kind   kind
	originFields
	span sql.Span // of the expression that gave it its kind
}

// The compiler keeps a struct in registers only if it has at most four fields, so origins and uses group some of theirs.
type originFields struct {
	mixed bool    // a field of the value is no longer that field of the column
	into  fieldID // the field of the value that it fills
}

// A leaf is a column of a real table that the statement mentions, or a field of one.
type leaf struct {
	table *tableRef
	name  string
	field string
	whole int32  // the leaf of the whole column
	place int32  // one more than its position among the table's declared columns, or 0
	epoch uint32 // kinds is valid only in this epoch of the tracer
	kinds uint32

	masking *masking

	needed     bool // the statement fails without it
	named      bool // it, or a field of it, is reached by name and not only by a star
	drafted    bool // it is in an edge of the statement
	inPart     bool // a field of it is needed, so to pass it on to a query that reads the field is not to need it all
	handedOver bool // the client gets all of it
}

// declaredType gives the type of the whole column, or "".
func (l *leaf) declaredType() string {
	if columns := l.table.Columns; l.place > 0 && int(l.place) <= len(columns) && columns[l.place-1].Name == l.name {
		return columns[l.place-1].Type
	}
	return l.table.typeOf(l.name)
}

// A use is the way that an expression's value is put to work.
type use struct {
	kind  kind
	keeps bool // its fields stay apart, whatever the kind
	useFields
	span sql.Span
}

type useFields struct {
	want fieldID // the only field of it that counts
	into fieldID // the field of the result that it goes into
}

func (u use) mixes() bool { return u.kind != identity && !u.keeps }

// isWhole reports whether the value is the result, field for field.
func (u use) isWhole() bool { return !u.mixes() && u.want == 0 && u.into == 0 }

// atLeast gives the use of an operand from which the value is computed.
func (u use) atLeast(k kind) use {
	u.kind, u.keeps, u.want = max(u.kind, k), false, 0
	return u
}

// keeping gives the use of an operand that may become the value, with all its fields.
func (u use) keeping(k kind) use {
	u.kind, u.keeps = max(u.kind, k), !u.mixes()
	return u
}

// A column is one output of a relation. The name graph.AllColumns stands for any number of unknown ones.
type column struct {
	name      string
	origins   []origin
	unnamed   bool   // the engine made the name up
	unsettled bool   // a union put part of a star here, which is taken to have the name that the column ends up with
	shape     uint16 // the names of its fields, if the query built it; see fieldTable
	formula   uint64 // see formula.go
}

func (c *column) isStar() bool { return c.name == graph.AllColumns }

// push adds origins, as they are after a use, to those being collected.
func (t *tracer) push(origins []origin, u use) {
	t.spend(len(origins))
	mixes := u.mixes()
	for _, o := range origins {
		if u.want != 0 {
			var shapesIt bool
			if o, shapesIt = t.narrow(o, t.fields.path(u.want)); !shapesIt {
				continue
			}
		}
		if mixes {
			o.mixed, o.into = true, u.into
		} else if u.into != 0 {
			o.into = t.fields.id(graph.JoinFields(t.fields.path(u.into), t.fields.path(o.into)))
		}
		if o.span.End == 0 || u.kind != identity && u.kind >= o.kind {
			o.span = u.span
		}
		o.kind = max(o.kind, u.kind)
		t.pending = append(t.pending, o)
	}
}

// take ends the collection that began when pending was mark long, and gives its distinct origins.
func (t *tracer) take(mark int) []origin {
	found := t.pending[mark:]
	t.pending = t.pending[:mark]
	if len(found) == 1 {
		only := t.origins.Make(1)
		only[0] = found[0]
		return only
	}
	if len(found) > 1 {
		t.epoch++
		distinct := found[:0]
		leaves, epoch := t.leaves, t.epoch
		for i := range found {
			o := &found[i]
			l := &leaves[o.column]
			if l.epoch != epoch {
				l.epoch, l.kinds = epoch, 0
			}
			// A plain repeat is dropped at once. Only one that may differ in its fields is compared.
			before, met := l.kinds, uint32(1)<<(o.kind&15)
			if l.kinds |= met; !o.mixed {
				l.kinds |= met << kindCount
			}
			switch {
			case before&met == 0:
				if distinct = distinct[:len(distinct)+1]; len(distinct) <= i {
					distinct[len(distinct)-1] = *o
				}
			case t.fields.ids != nil || o.mixed && before&(met<<kindCount) != 0:
				distinct = t.addField(distinct, *o)
			}
		}
		found = distinct
	}
	return t.origins.Copy(found)
}

// addField adds an origin whose column and kind are there already, but perhaps for another field.
func (t *tracer) addField(distinct []origin, o origin) []origin {
	t.spend(len(distinct) / wideRelation)
	for i := range slices.Backward(distinct) {
		if twin := &distinct[i]; twin.column == o.column && twin.kind == o.kind && twin.into == o.into {
			twin.mixed = twin.mixed || o.mixed
			return distinct
		}
	}
	return append(distinct, o)
}

// blend gives a column that is computed from others.
func (t *tracer) blend(name string, u use, from ...column) column {
	mark := len(t.pending)
	out := column{name: name}
	for i := range from {
		t.push(from[i].origins, u)
		out.formula = combine(out.formula, from[i].formula)
	}
	if out.origins = t.take(mark); len(from) > 0 && u.isWhole() {
		out.shape = from[0].shape
	}
	return out
}
