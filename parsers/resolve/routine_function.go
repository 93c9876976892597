package resolve

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

func argumentsOf(e *sql.Expr) []sql.Argument {
	arguments := make([]sql.Argument, len(e.Args))
	for i, arg := range e.Args {
		if arguments[i].Value = withoutName(arg); arguments[i].Value != arg && len(arg.Name) > 0 {
			arguments[i].Name = arg.Name[0]
		}
	}
	return arguments
}

// functionsNamed gives the functions of the input that a call can mean.
func (t *tracer) functionsNamed(e *sql.Expr) []*closure {
	if t.dialect.Procedural == nil || len(e.Name) == 0 ||
		len(e.Name) == 1 && t.isBuiltIn(e.Name[0]) && !slices.Contains(t.overrides, e.Name[0]) && !t.names.hasRoutine(e.Name[0]) {
		return nil
	}
	return t.routinesNamed(e.Name, argumentsOf(e))
}

func (n *names) hasRoutine(name string) bool {
	for ; n != nil; n = n.parent {
		if n.routines[name] != nil {
			return true
		}
	}
	return false
}

// programCall traces a call that means something of a program's: an element or method of a variable, a function, or
// the constructor of a type. It reports whether it was one.
func (t *tracer) programCall(sc *scope, e *sql.Expr, u use) bool {
	if t.dialect.Procedural == nil || len(e.Name) == 0 {
		return false
	}
	if t.language().Packages {
		if v, fields := t.findVariable(e.Name); v != nil && len(fields) > 0 && !isCollectionMethod(fields[len(fields)-1]) && !v.hasField(fields[len(fields)-1]) {
			c, _ := t.read(v, fields[:len(fields)-1], e.Span)
			t.mention(c, e, true, u.atLeast(transformation))
			t.exprs(sc, e.Args, u.atLeast(transformation))
			return true
		} else if v != nil {
			t.element(sc, v, fields, e, u)
			return true
		}
	}
	if routines := t.functionsNamed(e); routines != nil && e.Extra == nil {
		t.mention(t.functionValue(sc, e, routines), e, false, u.keeping(transformation))
		return true
	}
	if !t.language().Packages || len(e.Name) == 1 && t.dialect.Functions.Has(e.Name[0]) {
		return false
	}
	declared, isType := t.findType(sql.Type{Name: e.Name})
	switch {
	case !isType:
	case len(declared.Fields) == len(e.Args) && len(e.Args) > 0 && !slices.ContainsFunc(e.Args, func(arg *sql.Expr) bool { return withoutName(arg) != arg }):
		members := make([]member, len(e.Args))
		for i, arg := range e.Args {
			members[i] = member{declared.Fields[i], arg}
		}
		t.build(sc, members, false, u)
	default:
		t.exprs(sc, e.Args, u.keeping(transformation))
	}
	return isType
}

func (v *variable) hasField(name string) bool { return slices.Contains(v.shape, name) }

// functionValue gives what a function returns: all that it reads for it, and its arguments, since any may decide which
// RETURN is reached.
func (t *tracer) functionValue(sc *scope, e *sql.Expr, routines []*closure) column {
	t.noteFunction(e.Name)
	arguments := argumentsOf(e)
	values, given := make([]*value, len(arguments)), make([]column, len(arguments))
	for i, arg := range arguments {
		y := t.yieldOfExpr(sc, arg.Value, false)
		given[i], values[i] = t.wholeOf(y.shapes, arg.Value.Span), t.valueFrom("argument", y, nil, arg.Value.Span)
		for _, rel := range y.shapes {
			t.dependOn(sc.result, rel)
		}
	}
	returned := t.callFunction(e, routines, values, false)
	t.keepText(e, returned)
	shapes := t.shapesWithFields(returned, nil)
	for _, rel := range shapes {
		t.dependOn(sc.result, rel)
	}
	own := t.wholeOf(shapes, e.Span)
	c := t.blend("", use{}, own, t.blend("", use{kind: transformation, span: e.Span}, given...))
	c.shape = own.shape
	return c
}

func (t *tracer) callFunction(e *sql.Expr, routines []*closure, values []*value, asTable bool) (returned *value) {
	arguments := argumentsOf(e)
	for _, r := range routines {
		parameters := r.Routine.Parameters
		call := invocation{arguments: matchArguments(parameters, arguments, values), tables: t.tableArguments(parameters, arguments)}
		hasOuts := t.language().Packages && slices.ContainsFunc(parameters, func(p sql.Local) bool { return p.Out })
		o := t.invoke(r, call, asTable || hasOuts)
		if o == nil {
			continue
		}
		t.addResult(&returned, o.returned)
		for i, place := range placesOfArguments(parameters, arguments) {
			if hasOuts && place >= 0 && place < len(o.ends) && parameters[place].Out {
				t.assignBack(arguments[i].Value, o.ends[place], len(routines) > 1)
			}
		}
	}
	return returned
}

// calledWithoutArguments finds a function that PL/SQL calls by its name alone.
func (t *tracer) calledWithoutArguments(sc *scope, name sql.Name, at sql.Span) (column, bool) {
	e := &sql.Expr{Kind: sql.Call, Name: name, Span: at}
	if routines := t.functionsNamed(e); routines != nil {
		return t.functionValue(sc, e, routines), true
	}
	return column{}, false
}

func withoutCasts(e *sql.Expr) *sql.Expr {
	for e.Kind == sql.Operator && e.Text == "cast" && len(e.Args) == 1 {
		e = e.Args[0]
	}
	return e
}

// isProgramRows reports whether what stands in TABLE(...) is a variable or a function, and no column.
func (t *tracer) isProgramRows(e *sql.Expr) bool {
	e = withoutCasts(e)
	return t.wholeVariable(e) != nil || t.language().Packages && t.functionsNamed(e) != nil
}

// programRows gives the rows of a function or collection in FROM, or nil if the program knows no such thing.
func (t *tracer) programRows(sc *scope, entry *sql.Source) *relation {
	e := withoutCasts(entry.Call)
	var shapes []*relation
	single := "column_value"
	if v := t.wholeVariable(e); v != nil && (e.Kind != sql.Call || len(e.Args) == 0) {
		shapes = t.shapesOf(v)
	} else if remote, ok := t.linkedRows(e); ok {
		shapes = remote
	} else if routines := t.functionsNamed(e); routines != nil && (e.Kind == sql.Call || t.language().Packages) {
		t.noteFunction(e.Name)
		shapes = t.shapesWithFields(t.callFunction(e, routines, t.argumentValues(sc, argumentsOf(e)), true), nil)
		if len(shapes) == 0 {
			return t.derive(nil, t.bind(nil, routines[0].Routine.Returns.Fields, e.Span, false))
		}
		if !t.language().Packages {
			single = cmp.Or(entry.Alias, e.Name[len(e.Name)-1])
		}
	} else {
		return nil
	}
	rel := t.derive(nil, nil)
	var columns []column
	for _, shape := range shapes {
		t.dependOn(rel, shape)
		own := t.columnsOf(shape)
		switch {
		case len(entry.Columns) > 0:
			own = t.inShape(own, entry.Columns, entry.Span)
		case len(own) == 1 && !own[0].isStar() && own[0].name != single: // a plain value, which goes by several names
			own = append(slices.DeleteFunc([]column{own[0]}, func(c column) bool { return c.name == valueColumn }), own[0].as(single))
			if t.language().Batches || !t.language().Packages && len(own) > 1 {
				own = own[:1]
			}
		}
		columns = append(columns, own...)
	}
	if rel.columns = t.byColumn(columns); len(shapes) == 0 {
		rel.columns = []column{{name: graph.AllColumns}}
	}
	return rel
}
