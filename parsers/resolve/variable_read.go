package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// rowsOfValue gives a relation for each shape that a value may have, without the fields that were set on their own.
func (t *tracer) rowsOfValue(held *value) (shapes []*relation) {
	if held == nil {
		return nil
	}
	for _, def := range held.rows {
		if def.temporary.isEmpty() {
			columns := t.columns.Make(len(def.Columns))
			for i := range columns {
				columns[i].name = def.Columns[i].Name
			}
			shapes = append(shapes, t.derive(nil, columns))
			continue
		}
		i := slices.IndexFunc(t.tables, func(ref *tableRef) bool { return ref.table == def })
		if i < 0 {
			i, t.tables = len(t.tables), append(t.tables, t.newRef(def.Name, def))
		}
		shapes = append(shapes, &t.tables[i].rows)
	}
	return shapes
}

// shapesOf gives a relation for each shape that a variable may have.
func (t *tracer) shapesOf(v *variable) []*relation {
	if v.row != nil {
		return []*relation{&t.ref(v.row.written, v.row.def).rows}
	}
	return t.shapesWithFields(t.valueOf(v), v.shape)
}

func (t *tracer) shapesWithFields(held *value, declared []string) []*relation {
	shapes := t.rowsOfValue(held)
	if !held.hasOwnFields() {
		return shapes
	}
	if len(shapes) == 0 {
		shapes = []*relation{t.derive(nil, t.bind(nil, declared, sql.Span{}, false))}
	}
	for i, whole := range shapes {
		columns := slices.Clone(t.columnsOf(whole))
		for _, name := range slices.Sorted(maps.Keys(held.fields)) {
			own := t.wholeOf(t.shapesWithFields(held.fields[name].value, nil), sql.Span{})
			if held.fields[name].partly {
				before, _ := t.columnOf(whole, name, sql.Span{})
				own = t.blend(name, use{}, own, before)
			}
			if at := slices.IndexFunc(columns, func(c column) bool { return c.name == name }); at >= 0 {
				columns[at] = own.as(name)
			} else {
				columns = append(columns, own.as(name))
			}
		}
		shapes[i] = t.derive(whole, columns)
	}
	return shapes
}

// hasOwnFields reports whether some field was set apart from its record.
func (v *value) hasOwnFields() bool {
	if v != nil {
		for _, f := range v.fields {
			if f.rows != nil || !f.partly {
				return true
			}
		}
	}
	return false
}

// wholeOf gives a variable as one value.
func (t *tracer) wholeOf(shapes []*relation, at sql.Span) column {
	parts := make([]column, len(shapes))
	for i, rel := range shapes {
		if columns := t.columnsOf(rel); len(columns) == 1 && !columns[0].isStar() {
			parts[i] = columns[0]
		} else if hasOrigins(columns) {
			parts[i] = t.rowOf("", columns, at)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return t.blend("", use{}, parts...)
}

// read gives a variable or a field of it, and the fields that are left to be found within that.
func (t *tracer) read(v *variable, fields sql.Name, at sql.Span) (column, sql.Name) {
	if len(fields) == 0 {
		return t.wholeOf(t.shapesOf(v), at), nil
	}
	name, isMethod := fields[0], t.language().DeclareSections && isCollectionMethod(fields[0])
	var parts []column
	var shapes []*relation
	var held *value
	if v.row != nil {
		shapes = t.shapesOf(v)
	} else if held = t.valueOf(v); held != nil {
		own, isSet := held.fields[name]
		if parts = append(parts, t.wholeOf(t.shapesWithFields(own.value, nil), at)); !isSet || own.partly {
			shapes = t.rowsOfValue(held)
		}
	}
	for _, rel := range shapes {
		columns := t.columnsOf(rel)
		if isMethod && rel.position(name) < 0 {
			continue
		}
		if c, ok := t.columnOf(rel, name, at); ok {
			parts = append(parts, c)
		} else if len(columns) == 1 {
			parts = append(parts, t.fieldOf(columns[0], name, at))
		} else if v.row != nil {
			parts = append(parts, t.missing([]source{{relation: rel}}, name, at))
		} else if _, isSet := held.fields[name]; !isSet && len(shapes) == 1 && !slices.Contains(v.shape, name) {
			t.warn(graph.GapUnknownColumn, v.name+"."+name, at, "the rows that fill "+v.name+" have no column "+name)
		}
	}
	return t.blend(name, use{}, parts...), fields[1:]
}

// isCollectionMethod reports whether a word asks about the size or keys of a collection, and not its values.
func isCollectionMethod(word string) bool {
	switch word {
	case "count", "first", "last", "limit", "next", "prior", "exists", "extend", "trim", "delete":
		return true
	}
	return false
}

// variable gives the value of @name.
func (t *tracer) variable(name string) (column, bool) {
	if v := t.variableNamed(name); v != nil {
		return t.wholeOf(t.shapesOf(v), sql.Span{}), true
	}
	def := t.temporaries[name] // a table, where a value is wanted
	if def == nil || len(def.Columns) == 0 {
		return column{}, false
	}
	return t.declared(t.ref(name, def), 0), true
}

// bound traces an operand that can only be a variable, or in PL/SQL a call whose result has fields.
func (t *tracer) bound(sc *scope, e *sql.Expr, u use) {
	v, fields := t.findVariable(e.Name)
	if v == nil && len(e.Args) > 0 {
		t.call(sc, &sql.Expr{Kind: sql.Call, Span: e.Span, Name: e.Name[:1], Args: e.Args}, u.atLeast(transformation))
		return
	}
	if v == nil && t.spliced != nil {
		v, fields = t.spliced.variable(e.Name[0]), e.Name[1:]
		if v == nil {
			v = t.spliced.variable("@" + e.Name[0])
		}
	}
	if v != nil {
		t.element(sc, v, fields, e, u)
	}
}

// element traces a variable with its fields and subscripts. A subscript picks the row, as a filter does.
func (t *tracer) element(sc *scope, v *variable, fields sql.Name, e *sql.Expr, u use) {
	c, rest := t.read(v, fields, e.Span)
	if len(rest) > 0 {
		u = t.wanting(u, rest...)
	}
	t.need(c)
	t.mention(c, e, len(rest) > 0, u)
	if len(e.Args) > 0 {
		mark := len(t.pending)
		t.exprs(sc, e.Args, use{kind: filter})
		t.shapeRows(sc.result, mark)
	}
}

// recordNamed gives the columns of a variable, for name.*; or nil.
func (t *tracer) recordNamed(name sql.Name) []column {
	v, fields := t.findVariable(name)
	if v == nil || len(fields) > 0 {
		return nil
	}
	var columns []column
	for _, rel := range t.shapesOf(v) {
		columns = append(columns, t.columnsOf(rel)...)
	}
	if columns == nil {
		return append([]column{}, t.bind(nil, v.shape, sql.Span{}, false)...)
	}
	return t.byColumn(columns)
}

// qualifiedVariable finds r.c, where r is no table of the statement.
func (t *tracer) qualifiedVariable(sc *scope, name sql.Name, at sql.Span) (c column, fields sql.Name, ok bool) {
	if v, rest := t.findVariable(name); v != nil {
		if _, isColumn := t.declaredIn(sc.sources, name[0], at); !isColumn || t.language().Packages {
			c, fields = t.read(v, rest, at)
			return c, fields, true
		}
	}
	// There a column's field needs its table's alias, so this belongs to a package.
	if _, isColumn := t.declaredIn(sc.sources, name[0], at); !isColumn && t.language().Packages && t.frame != nil && t.frame.routine != nil {
		c, _ = t.calledWithoutArguments(sc, name, at)
		return c, nil, true
	}
	return column{}, nil, false
}

// bareVariable finds a variable by a name that a column of a table of unknown shape could have too.
func (t *tracer) bareVariable(sc *scope, name string, at sql.Span) (column, bool) {
	v := t.names.variable(name)
	if v == nil || v.cursor != nil {
		return column{}, false
	}
	if !t.language().VariablesFirst && t.isColumnToo(sc, v, name) {
		return column{}, false
	}
	c, _ := t.read(v, nil, at)
	return c, true
}

// isColumnToo reports whether some table of a statement has a column that is called like a variable: it is declared or
// named there, or the variable has no value that the statement could want.
func (t *tracer) isColumnToo(sc *scope, v *variable, name string) bool {
	unset := v.row == nil && v.born > 0 && !hasVariablePrefix(name) && t.valueOf(v) == nil &&
		(!t.language().LoopsAssign || t.frame != nil && slices.Contains(t.frame.outs, v))
	for level := sc; level != nil; level = level.parent {
		for _, src := range level.sources {
			if src.qualified {
				continue
			}
			stars := t.stars(src.relation, nil)
			if src.relation.position(name) >= 0 || len(stars) > 0 && unset ||
				!t.language().LoopsAssign && slices.ContainsFunc(stars, func(star column) bool { return t.mentions(star, name) }) {
				v.passedOver = v.passedOver || unset
				return true
			}
		}
	}
	return false
}

// hasVariablePrefix reports whether a name is marked as programmers mark variables: v_total, _total.
func hasVariablePrefix(name string) bool {
	return strings.Contains(name[:min(len(name), len("lv_"))], "_")
}

// loopColumn finds a column of a FOR loop's row by its name alone. Unless it may guess, the row must be known to have it.
func (t *tracer) loopColumn(name string, at sql.Span, guess bool) (column, bool) {
	for n := t.names; n != nil; n = n.parent {
		if n.row == nil {
			continue
		}
		for _, rel := range t.shapesOf(n.row) {
			if guess || rel.position(name) >= 0 {
				if c, ok := t.columnOf(rel, name, at); ok {
					return c, true
				}
			}
		}
	}
	return column{}, false
}
