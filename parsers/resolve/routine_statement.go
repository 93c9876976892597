package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// argumentValues traces the arguments of a call, within a query or with nil on their own.
func (t *tracer) argumentValues(sc *scope, arguments []sql.Argument) []*value {
	values := make([]*value, len(arguments))
	for i, arg := range arguments {
		values[i] = t.valueFrom("argument", t.yieldOfExpr(sc, arg.Value, false), nil, arg.Value.Span)
	}
	return values
}

// callProcedure follows a statement that calls a routine, and gives its rows or its result.
func (t *tracer) callProcedure(call *sql.CallProcedure, isWanted bool) (gives *value) {
	if v, fields := t.findVariable(call.Name); v != nil && (len(fields) > 0 || isVariable(v.name)) {
		return t.callThrough(v, fields, call, isWanted)
	}
	routines := t.routinesNamed(call.Name, call.Arguments)
	values := t.argumentValues(nil, call.Arguments)
	if routines == nil {
		t.callUnknown(call, values)
		return nil
	}
	for _, r := range routines {
		parameters := r.Routine.Parameters
		places := placesOfArguments(parameters, call.Arguments)
		given := invocation{arguments: matchArguments(parameters, call.Arguments, values), tables: t.tableArguments(parameters, call.Arguments)}
		if call.Trigger {
			given.trigger = t.triggerNames(values)
		}
		o := t.invoke(r, given, isWanted || call.Result != nil || slices.ContainsFunc(parameters, func(p sql.Local) bool { return p.Out }))
		if o == nil {
			continue
		}
		for i, arg := range call.Arguments {
			if at := places[i]; at >= 0 && at < len(o.ends) && parameters[at].Out && (arg.Out || !t.language().Batches) {
				t.assignBack(arg.Value, o.ends[at], len(routines) > 1)
			}
		}
		if call.Result != nil {
			t.assignTo(*call.Result, t.yieldOfValue(o.returned, nil), sql.Span{})
		}
		if t.language().Batches {
			t.addResult(&gives, o.rows)
		} else {
			t.addResult(&gives, o.returned)
		}
	}
	if f := t.frame; f != nil && f.collects && !isWanted {
		t.addResult(&f.rows, gives)
	}
	return gives
}

func (t *tracer) tableArguments(parameters []sql.Local, arguments []sql.Argument) (tables map[string]*table) {
	for i, place := range placesOfArguments(parameters, arguments) {
		if e := arguments[i].Value; place >= 0 && e.Kind == sql.Constant && t.temporaries[e.Text] != nil {
			if tables == nil {
				tables = map[string]*table{}
			}
			tables[parameters[place].Name] = t.temporaries[e.Text]
		}
	}
	return tables
}

// assignBack gives the variable that stands as an OUT argument its value.
func (t *tracer) assignBack(e *sql.Expr, held *value, partly bool) {
	place := sql.Place{Name: e.Name, Element: partly || len(e.Args) > 0}
	switch e.Kind {
	case sql.Constant:
		if place.Name = (sql.Name{e.Text}); !isVariable(e.Text) {
			return
		}
	case sql.Column, sql.Variable, sql.Call:
		if v, _ := t.findVariable(e.Name); v == nil {
			return
		}
	default:
		return
	}
	t.assignTo(place, t.yieldOfValue(held, nil), e.Span)
}

// callThrough follows a method of a variable, or T-SQL's EXEC of the procedure that a variable names.
func (t *tracer) callThrough(v *variable, method sql.Name, call *sql.CallProcedure, isWanted bool) (gives *value) {
	if len(method) > 0 {
		if !isCollectionMethod(method[len(method)-1]) {
			for _, arg := range call.Arguments {
				t.assignTo(sql.Place{Name: call.Name[:len(call.Name)-len(method)], Element: true}, t.computed(arg.Value), arg.Value.Span)
			}
		}
		return nil
	}
	texts, _ := t.session.variants(t.textOfVariable(v, nil))
	for _, text := range texts {
		named := *call
		if named.Name = sql.ParseName(text.Text); len(named.Name) > 0 && !isVariable(named.Name[0]) {
			t.noteText(text.Known())
			t.addResult(&gives, t.callProcedure(&named, isWanted))
		}
	}
	return gives
}

// computed gives a value that is made from an expression's in some way.
func (t *tracer) computed(e *sql.Expr) yield {
	sc := t.newScope(nil, 0)
	sc.result.columns = []column{t.blend(valueColumn, use{kind: transformation, span: e.Span}, t.value(sc, e))}
	return yield{shapes: []*relation{sc.result}}
}

// callUnknown reports a call of a routine that no input defines.
func (t *tracer) callUnknown(call *sql.CallProcedure, values []*value) {
	name := dottedName(call.Name)
	if call.Name[len(call.Name)-1] == "sp_rename" && t.spliced == nil { // whose names are in variables
		parts := []eval.Value{new(eval.Literal("exec sp_rename "))}
		for i, arg := range call.Arguments {
			start := strings.TrimPrefix(arg.Name+" = '", " = ")
			if i > 0 {
				start = ", " + start
			}
			parts = append(parts, new(eval.Literal(start)), values[i].text, new(eval.Literal("'")))
		}
		t.executeText(&sql.Execute{}, t.session.concat(parts...), false)
		return
	}
	if name == "dbms_lob.append" && len(values) == 2 {
		t.appendTo(call.Arguments[0].Value, values[0], values[1])
		return
	}
	for i, arg := range call.Arguments {
		if v := t.wholeVariable(arg.Value); v != nil && v.row == nil && (arg.Out || v.in(t.current) == nil) {
			t.setValue(v, &value{rows: values[i].rows, text: unknownText(v.name), born: t.session.tick()})
		}
	}
	if t.isHarmless(call.Name) {
		return
	}
	for i, arg := range call.Arguments { // any may be IN OUT
		if v, given := t.wholeVariable(arg.Value), values[i]; v != nil && v.row == nil && !t.language().Batches && len(arg.Value.Args) == 0 && isTold(given.text) {
			t.setValue(v, &value{rows: given.rows, fields: given.fields, text: lazily(func() eval.Value { return unsure(force(given.text)) }), born: given.born})
		}
	}
	t.invokes(t.locate(call.Name).key)
	t.warn(graph.GapUnsupported, name, sql.Span{}, name+" is called here and may move data, but no input defines it in SQL")
}

func (t *tracer) appendTo(place *sql.Expr, before, more *value) {
	s := t.session
	joined := *s.joinValues(s.newChoice(), &variable{}, &value{rows: before.rows, born: before.born}, &value{rows: more.rows, born: more.born})
	joined.text = lazily(func() eval.Value { return s.concat(before.text, more.text) })
	t.assignBack(place, &joined, false)
}

func (c *client) isHarmless(name sql.Name) bool {
	last, two := name[len(name)-1], dottedName(name[max(0, len(name)-2):])
	return slices.ContainsFunc(c.language().Harmless, func(own string) bool {
		if strings.HasSuffix(own, ".") {
			return strings.HasPrefix(two, own)
		}
		return last == own || strings.HasSuffix(own, "_") && strings.HasPrefix(last, own)
	})
}

func (t *tracer) noteInvocation(r *closure) {
	if !r.isLocal {
		t.invokes(r.key)
	}
}

func (t *tracer) invokes(routine string) {
	if t.session.pass != tracing {
		return
	}
	job := &t.session.result.Job
	call := graph.Invocation{Routine: routine, File: t.script.File, Line: t.script.fileLine(t.parsed.Line)}
	if !slices.Contains(job.Invokes[max(0, len(job.Invokes)-maxCalls):], call) {
		job.Invokes = append(job.Invokes, call)
	}
}
