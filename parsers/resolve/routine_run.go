package resolve

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// An invocation is what a routine is run with. In the zero value, nothing is known.
type invocation struct {
	arguments []*value          // by parameter; nil for one that is left out
	tables    map[string]*table // for table parameters, and a trigger's changed rows
	trigger   *names            // NEW, OLD and what else a trigger's function sees
	isBound   bool              // the arguments are some caller's
	collects  bool
}

// clientFor gives a client that is about to run a routine's body from a state. All that it reports is placed at the
// statement that the caller is at.
func (c *client) clientFor(r *closure, from *state) *client {
	inner := *c
	inner.dialect, inner.Connection, inner.places, inner.temporaries, inner.spliced = r.dialect, r.home, nil, nil, nil
	inner.flow = flow{names: r.scope}
	if inner.names == nil {
		if inner.names = (&names{}); r.isLocal || c.language().SessionVariables {
			inner.names = c.scope().outermost()
		}
	}
	inner.resume(from)
	if at := c.session.caller; at != nil {
		inner.script = at
	}
	if !r.Routine.IsCaller {
		inner.enterSchemaOf(r.owner)
	}
	if r.Routine.Path != nil {
		inner.use(r.Routine.Path)
	}
	return &inner
}

// runRoutine follows a routine's body, and gives the values of its parameters at the end.
func (c *client) runRoutine(r *closure, call invocation) (ends []*value) {
	routine, s := r.Routine, c.session
	s.open = append(s.open, r)
	defer func() { s.open = s.open[:len(s.open)-1] }()
	scope := c.enterScope(routine.Name[len(routine.Name)-1])
	f := &frame{routine: routine, scope: scope, prunes: call.isBound, collects: call.collects && routine.Kind == sql.Procedure && c.language().Batches}
	c.frame = f
	var parameters []*variable
	since := s.mark()
	c.simple(r.Head, func(t *tracer) {
		f.returns = t.typeNamed(routine.Returns).Fields
		parameters = t.bindParameters(routine, call)
		t.bindRows(routine, call)
	})
	s.rollBack(since) // the heading is reported apart
	c.followAll(r.Body)
	if routine.Kind == sql.Function && (f.result == nil || routine.Result != "") {
		since = s.mark()
		c.simple(r.Head, func(t *tracer) { t.returnOutputs() })
		s.rollBack(since)
	}
	c.resume(s.join(c.reached(), f.left))
	for _, v := range parameters {
		ends = append(ends, v.in(c.current))
	}
	c.leaveScope(scope)
	if r.scope != nil && r.scope.isPackage && s.running == nil {
		s.left = append(s.left, c.save())
	}
	return ends
}

func (t *tracer) bindParameters(routine *sql.Routine, call invocation) (parameters []*variable) {
	for i := range routine.Parameters {
		p := &routine.Parameters[i]
		declared := t.typeNamed(p.Type)
		name := p.Name
		if name == "" {
			name = "$" + strconv.Itoa(i+1)
		}
		var given *value
		switch {
		case !p.In:
		case i < len(call.arguments) && call.arguments[i] != nil:
			given = t.valueFrom(name, t.yieldOfValue(call.arguments[i], nil), declared.Fields, sql.Span{})
		case p.From != nil && call.isBound:
			given = t.valueFrom(name, t.yieldOf(p.From), declared.Fields, sql.Span{})
		default:
			given = &value{text: unknownText(name)}
		}
		v := t.newVariable(name, given)
		v.shape, parameters = declared.Fields, append(parameters, v)
		if t.language().ExecuteIsText {
			t.names.add("$"+strconv.Itoa(i+1), v)
		}
		if p.Out && routine.Kind == sql.Function && !t.language().Packages {
			t.frame.outs = append(t.frame.outs, v)
		}
		if def := call.tables[name]; def != nil {
			t.keepTemporary(name, def)
		} else if declared.Table {
			t.keepTemporary(name, tableOfType(name, declared))
		}
	}
	switch {
	case routine.Result != "":
		t.keepTemporary(routine.Result, tableOfType(routine.Result, routine.Returns))
	case routine.Returns.Table && t.language().ExecuteIsText && !routine.IsPlainSQL:
		for _, name := range routine.Returns.Fields {
			t.frame.outs = append(t.frame.outs, t.newVariable(name, nil))
		}
	case len(t.frame.outs) > 1 || len(t.frame.outs) == 1 && routine.Returns.Name == nil:
		t.frame.returns = nil
		for _, v := range t.frame.outs {
			t.frame.returns = append(t.frame.returns, v.name)
		}
	}
	return parameters
}

// bindRows declares the rows that a trigger, or a trigger's function, sees.
func (t *tracer) bindRows(routine *sql.Routine, call invocation) {
	if len(routine.Table) > 0 {
		ref := t.tableNamed(routine.Table, sql.Span{})
		for _, name := range routine.Rows {
			t.newVariable(name, nil).row = &triggerRow{ref.written, ref.table}
		}
		for _, name := range routine.RowSets {
			t.keepTemporary(name, ref.table)
		}
	}
	if !returnsTrigger(routine) {
		return
	}
	for _, name := range [...]string{"new", "old", "tg_op", "tg_name", "tg_when", "tg_level", "tg_relid", "tg_relname", "tg_table_name",
		"tg_table_schema", "tg_nargs", "tg_argv"} {
		if given := call.trigger.variable(name); given != nil {
			t.newVariable(name, given.initial).row = given.row
		} else {
			t.newVariable(name, &value{text: unknownText(name)})
		}
	}
}

func returnsTrigger(routine *sql.Routine) bool {
	return len(routine.Returns.Name) == 1 && routine.Returns.Name[0] == "trigger"
}

// triggerNames gives what a trigger's function sees of the trigger at hand.
func (c *client) triggerNames(arguments []*value) *names {
	n, table := &names{}, c.frame.routine.Table
	for _, name := range c.frame.routine.Rows {
		n.add(name, c.names.variable(name))
	}
	set := func(name string, text eval.Value) { n.add(name, &variable{initial: &value{text: text}}) }
	if len(table) > 0 {
		set("tg_table_name", new(eval.Literal(table[len(table)-1])))
		set("tg_relname", new(eval.Literal(table[len(table)-1])))
		set("tg_table_schema", new(eval.Literal(graph.ParseName(c.qualify(table).key).Schema)))
	}
	list := &eval.List{}
	for _, arg := range arguments {
		list = list.With(force(arg.text))
	}
	set("tg_argv", list)
	return n
}

// returnStatement follows RETURN.
func (t *tracer) returnStatement(r *sql.Return) {
	s, f := t.session, t.currentFrame()
	switch {
	case r.From != nil && (f.routine == nil || !returnsTrigger(f.routine)):
		y := t.yieldOf(r.From)
		if t.session.running == nil { // whoever calls it from outside gets these
			for _, rel := range y.shapes {
				t.needOutputs(rel)
			}
		}
		t.addResult(&f.result, t.valueFrom("result", y, f.returns, sql.Span{End: int32(len(t.parsed.Text))}))
	case r.From == nil:
		t.returnOutputs()
	}
	if !r.More {
		f.left, t.unreached = s.join(f.left, t.reached()), true
	}
}

// returnOutputs returns what a function has put into its OUT parameters or its table.
func (t *tracer) returnOutputs() {
	f := t.currentFrame()
	var rel *relation
	switch {
	case f.routine != nil && f.routine.Result != "":
		rel = &t.tableNamed(sql.Name{f.routine.Result}, sql.Span{}).rows
	case len(f.outs) > 0:
		rel = t.derive(nil, nil)
		for _, v := range f.outs {
			rel.columns = append(rel.columns, t.wholeOf(t.shapesOf(v), sql.Span{}).as(v.name))
		}
	default:
		return
	}
	t.addResult(&f.result, t.valueFrom("result", yield{shapes: []*relation{rel}}, nil, sql.Span{}))
}

func (c *client) addResult(results **value, more *value) {
	if *results == nil {
		*results = more
	} else if more != nil {
		*results = c.session.joinValues(c.session.newChoice(), &variable{name: "result"}, *results, more)
	}
}

// endTemporaries drops the temporary tables that last only as long as the routine or dynamic SQL that has made them.
func (c *client) endTemporaries(before *snapshot) {
	if !c.language().LocalTemporaries {
		return
	}
	maps.DeleteFunc(c.temporaries, func(key string, def *table) bool {
		_, wasThere := before.tables[key]
		return def == nil || !wasThere && (!strings.Contains(key, "##") || def.borrowed && def.temporary.isEmpty())
	})
	c.snapshot = nil
}

// withoutTableVariables gives the temporary tables that a routine or dynamic SQL sees of its caller's.
func withoutTableVariables(all *snapshot) *snapshot {
	seen := &snapshot{maps.Clone(all.tables)}
	maps.DeleteFunc(seen.tables, func(key string, _ heldTable) bool { return isVariable(key) })
	return seen
}

func dottedName(name sql.Name) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(name), func(part string) bool { return part == "" }), ".")
}
