package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Nearly all the text that programs build is messages and data. So none is worked out until dynamic SQL needs it.

// A lazyText is a text that has yet to be worked out.
type lazyText struct {
	work func() eval.Value
	text eval.Value
}

func lazily(work func() eval.Value) eval.Value { return &lazyText{work: work} }

func isPending(text eval.Value) bool {
	lazy, ok := text.(*lazyText)
	return ok && lazy.work != nil
}

// force gives a text that is not lazy.
func force(text eval.Value) eval.Value {
	lazy, ok := text.(*lazyText)
	if !ok {
		return text
	}
	if work := lazy.work; work != nil {
		lazy.work, lazy.text = nil, namelessText("")
		lazy.text = force(work())
	}
	return lazy.text
}

// A binding is the text that a name had where an expression was reached.
type binding struct {
	name    sql.Name
	text    eval.Value
	changed bool // since it was declared
}

// bind keeps the texts of the names in an expression.
func (w *wording) bind(c *client, e *sql.Expr) {
	switch {
	case e.Kind == sql.Constant && isVariable(e.Text):
		w.bindName(c, sql.Name{e.Text})
	case e.Kind == sql.Column || e.Kind == sql.Variable:
		w.bindName(c, e.Name)
	}
	for _, arg := range e.Args {
		w.bind(c, arg)
	}
}

func (w *wording) bindText(c *client, text *sql.Text) {
	if text.Kind == sql.NamedText {
		w.bindName(c, text.Name)
	}
	for _, arg := range text.Args {
		w.bindText(c, arg)
	}
}

func (w *wording) bindName(c *client, name sql.Name) {
	v, fields := c.findVariable(name)
	if len(name) == 1 && isVariable(name[0]) {
		v = c.variableNamed(name[0])
	}
	if v != nil {
		_, changed := c.current[v]
		text := c.textOfVariable(v, fields)
		if !changed && v.born == 0 && v.local != nil && !v.local.Constant { // something outside the package may change it
			text = unsure(force(text))
		}
		w.bindings = append(w.bindings, binding{slices.Clone(name), text, changed})
	}
}

// withLazyTexts takes up a run that had other texts than a call has. Those that it gives back, and those that it puts into
// variables around it, are worked out by running it again if they are ever needed.
func (t *tracer) withLazyTexts(r *closure, o *outcome, call invocation, from *state) *outcome {
	var exact *outcome
	c, s := t.client, t.session
	of := func(v *value, pick func() *value) *value {
		if v == nil {
			return nil
		}
		own := *v
		own.text = lazily(func() eval.Value {
			if exact == nil && s.depth < maxCalls && s.retraced < maxRetraced/2 && !s.recurs(r, call) {
				exact = c.runAside(r, call, from, 0)
			}
			if exact == nil || pick() == nil {
				return v.text
			}
			return pick().text
		})
		return &own
	}
	for _, v := range o.changed {
		held := v.in(o.end.values)
		if was := v.in(from.values); was != v.in(o.from.values) { // the run may have left it as it was
			held = s.joinValues(s.newChoice(), v, held, was)
		}
		t.setValue(v, of(held, func() *value { return v.in(exact.end.values) }))
	}
	own := &outcome{rows: o.rows, sees: o.sees, tables: o.tables, lacksText: o.lacksText, executes: o.executes, ends: slices.Clone(o.ends)}
	own.returned = of(o.returned, func() *value { return exact.returned })
	for i, end := range o.ends {
		if r.Routine.Parameters[i].Out {
			own.ends[i] = of(end, func() *value { return exact.ends[i] })
		}
	}
	return own
}
