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
		w.bindings = append(w.bindings, binding{slices.Clone(name), c.textOfVariable(v, fields), changed})
	}
}

// withLazyTexts gives what a routine returns when it is run alone, but with the texts that it returns for some arguments.
func (t *tracer) withLazyTexts(r *closure, o *outcome, call invocation) *outcome {
	if o.returned == nil && !slices.ContainsFunc(r.Routine.Parameters, func(p sql.Local) bool { return p.Out }) || len(call.arguments) == 0 {
		return o
	}
	var bound *outcome
	c := t.client
	of := func(v *value, pick func() *value) *value {
		if v == nil {
			return nil
		}
		own := *v
		own.text = lazily(func() eval.Value {
			if s := c.session; bound == nil && s.depth < maxCalls && s.retraced < maxRetraced && !s.recurs(r, call) {
				bound = c.runAside(r, call, &state{temporaries: &snapshot{}}, 0)
			}
			if bound == nil || pick() == nil {
				return v.text
			}
			return pick().text
		})
		return &own
	}
	own := &outcome{rows: o.rows, sees: o.sees, tables: o.tables, lacksText: o.lacksText, ends: slices.Clone(o.ends)}
	own.returned = of(o.returned, func() *value { return bound.returned })
	for i, end := range o.ends {
		if r.Routine.Parameters[i].Out {
			own.ends[i] = of(end, func() *value { return bound.ends[i] })
		}
	}
	return own
}
