package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Beside its lineage, each value has its text: an *eval.String in which what is unknown stands as ${name}, an *eval.Rope
// where that depends on the way taken, an *eval.List, or nil for NULL.

var (
	emptyText  = new(eval.Literal(""))
	textLimits = eval.Limits{Noun: "the routine", Steps: 100_000, ValueBytes: 2 << 20, BuiltBytes: 16 << 20}
)

// maxTextWork bounds the bytes that one job may compute, after which all its text is unknown. Each way through a
// function counts as wayWork.
const (
	maxTextWork = 1 << 28
	wayWork     = 1 << 11
)

func unknownText(name string) eval.Value { return new(eval.Unknown(strings.TrimPrefix(name, "@"))) }

// namelessText is unknown, and takes the name of the variable that it is assigned to.
func namelessText(hint string) eval.Value {
	text := eval.Unknown(strings.TrimPrefix(cmp.Or(hint, "value"), "@"))
	text.Nameless = hint != "date"
	return &text
}

func named(text eval.Value, name string) eval.Value {
	if name == "argument" || name == "result" {
		return text
	}
	switch own := text.(type) {
	case *lazyText:
		return lazily(func() eval.Value { return named(force(own), name) })
	case *eval.String:
		if own.Nameless {
			return unknownText(name)
		}
	}
	return text
}

// isTold reports whether anything of a text is known, or may turn out to be.
func isTold(text eval.Value) bool {
	s, ok := text.(*eval.String)
	return text != nil && (!ok || !s.Whole)
}

// evaluate works with texts. Past the limits, the result is unknown.
func (s *Session) evaluate(work func(m *eval.Machine) eval.Value) (result eval.Value) {
	m := &eval.Machine{Limits: textLimits}
	if s.textWork > maxTextWork || m.Run(func() { result = work(m) }) != nil {
		s.textWork += textLimits.BuiltBytes
		return namelessText("")
	}
	return asRope(result)
}

// asRope keeps a choice inside a rope, so that what is added to it later is shared by its arms.
func asRope(text eval.Value) eval.Value {
	if either, ok := text.(*eval.Either); ok {
		return (&eval.Rope{}).With(either)
	}
	return text
}

func (s *Session) eitherText(choice eval.Choice, name string, yes, no eval.Value) eval.Value {
	_, isLazy := yes.(*lazyText)
	if _, alsoLazy := no.(*lazyText); yes != no && (isLazy || alsoLazy) {
		return lazily(func() eval.Value { return s.eitherText(choice, name, force(yes), force(no)) })
	}
	_, listed := yes.(*eval.List)
	_, alsoListed := no.(*eval.List)
	switch {
	case yes == nil || no == nil:
		return unsure(cmp.Or(yes, no))
	case eval.Same(yes, no), !isTold(yes) && !isTold(no):
		return yes
	case listed || alsoListed:
		return unknownText(name)
	}
	return lazily(func() eval.Value {
		if may, must := s.answerTo(choice); must {
			return yes
		} else if !may {
			return no
		}
		return s.evaluate(func(m *eval.Machine) eval.Value { return m.Joined(choice, strings.TrimPrefix(name, "@"), yes, no) })
	})
}

// unsure gives a text that no condition is decided by, since the variable may also be NULL or anything else.
func unsure(text eval.Value) eval.Value {
	if known, ok := text.(*eval.String); ok && known.Known() {
		return (&eval.Rope{}).With(known)
	}
	return text
}

func (s *Session) concat(parts ...eval.Value) eval.Value {
	return s.evaluate(func(m *eval.Machine) eval.Value {
		rope := &eval.Rope{}
		var plain []eval.String
		flush := func() {
			if len(plain) > 0 {
				rope, plain = rope.With(m.Sized(eval.Concat(plain...))), nil
			}
		}
		isRope := false
		for i, part := range parts {
			switch part := force(part).(type) {
			case *eval.String:
				plain = append(plain, *part)
			case *eval.Rope:
				if flush(); i == 0 {
					rope = part
				} else {
					rope = rope.With(part)
				}
				isRope = true
			case *eval.List:
				plain = append(plain, eval.Unknown("list"))
			}
		}
		if !isRope {
			return m.Sized(eval.Concat(plain...))
		}
		flush()
		m.Reserve(rope.Size())
		return rope
	})
}

// over computes a text from others, once for each way that they may be.
func (s *Session) over(args []eval.Value, compute func(args []eval.String) eval.Value) eval.Value {
	return s.evaluate(func(m *eval.Machine) eval.Value {
		key := eval.Key{Name: "value"}
		m.State = eval.NewState()
		m.Fork(func() {
			if m.TooManyWays {
				m.Set(key, namelessText(""))
				return
			}
			flat := make([]eval.String, len(args))
			s.textWork += wayWork
			for i, arg := range args {
				switch arg = force(arg); arg.(type) {
				case *eval.String, *eval.Rope:
					flat[i] = m.Flatten(arg)
				case *eval.List:
					flat[i] = eval.Unknown("list")
				}
			}
			result := compute(flat)
			if text, ok := result.(*eval.String); ok {
				m.Reserve(len(text.Text))
				s.textWork += len(text.Text)
			}
			m.Set(key, cmp.Or[eval.Value](result, emptyText))
		})
		return m.State.Get(key)
	})
}

// variants lists what a text may be, but for nothing at all.
func (s *Session) variants(text eval.Value) (texts []eval.String, all bool) {
	text = force(text)
	if _, isList := text.(*eval.List); text == nil || isList {
		return []eval.String{eval.Unknown("value")}, true
	}
	texts, all = []eval.String{eval.Unknown("value")}, true
	s.evaluate(func(m *eval.Machine) eval.Value {
		texts, all = m.Variants(text, maxVariants)
		return nil
	})
	return slices.DeleteFunc(texts, func(text eval.String) bool { return strings.TrimSpace(text.Text) == "" }), all
}

// wording is the working out of one expression's text.
type wording struct {
	session  *Session
	dialect  *engine.Engine
	bindings []binding
	returned map[int32]eval.Value // by where each call starts in the statement
	start    int32                // of the expression there
	hurried  bool                 // what has yet to be worked out is not known
	settled  bool                 // only what no statement has changed is known
}

func (c *client) wording() *wording { return &wording{session: c.session, dialect: c.dialect} }

func (w *wording) language() *engine.Procedural { return cmp.Or(w.dialect.Procedural, &noLanguage) }

// textOfExpr gives the text of an expression that has been traced.
func (t *tracer) textOfExpr(e *sql.Expr) eval.Value {
	source := t.parsed.Text[e.Start:e.End]
	switch {
	case e.Kind == sql.String && source[0] != 'q', e.Kind == sql.Integer:
		return new(eval.Literal(e.Text))
	case e.Kind == sql.Subquery:
		if texts := t.textsOf(e.Query, 1); texts != nil {
			return texts[0]
		}
		return namelessText("")
	}
	w := t.wording()
	w.start, w.returned = e.Start, t.returnedTexts
	if w.bind(t.client, e); len(w.bindings) == 1 && len(e.Args) == 0 {
		return w.bindings[0].text
	}
	return lazily(func() eval.Value { return w.of(sql.TextOf(source, w.dialect)) })
}

// anyElement gives the text of whichever element of a list.
func (s *Session) anyElement(text eval.Value) eval.Value {
	return lazily(func() eval.Value {
		if list, ok := force(text).(*eval.List); ok && len(list.Items) > 0 {
			return s.anyOf(list.Items)
		}
		return namelessText("")
	})
}

func (s *Session) anyOf(texts []eval.Value) eval.Value {
	if len(texts) == 1 {
		return texts[0]
	}
	return s.eitherText(s.newChoice(), "value", s.anyOf(texts[:len(texts)/2]), s.anyOf(texts[len(texts)/2:]))
}

// textsOf gives the texts of a query's columns, or nil. Those of a UNION's arms stay together.
func (t *tracer) textsOf(q *sql.Query, width int) (texts []eval.Value) {
	if len(q.Branches) > 0 && len(q.Branches) <= maxVariants {
		for _, branch := range q.Branches {
			own, choice := t.textsOf(branch.Query, width), t.session.newChoice()
			if own == nil || branch.Op != sql.Union {
				return nil
			}
			for i := range texts {
				own[i] = t.session.eitherText(choice, "value", own[i], texts[i])
			}
			texts = own
		}
		return texts
	}
	if q.Select == nil || len(q.Select.Items) != width {
		return nil
	}
	for _, item := range q.Select.Items {
		if e := item.Expr; e == nil || e.Kind == sql.Star {
			return nil
		} else if q.Select.From != nil && !strings.ContainsAny(t.parsed.Text[e.Start:e.End], "'@\"") {
			texts = append(texts, namelessText(item.Alias))
		} else {
			texts = append(texts, t.textOfExpr(e))
		}
	}
	return texts
}

// keepText keeps the text that a function has returned, for the expression around the call.
func (t *tracer) keepText(call *sql.Expr, returned *value) {
	if returned != nil && isTold(returned.text) {
		if t.returnedTexts == nil {
			t.returnedTexts = make(map[int32]eval.Value)
		}
		t.returnedTexts[call.Start] = returned.text
	}
}

func (w *wording) named(name sql.Name) eval.Value {
	i := slices.IndexFunc(w.bindings, func(b binding) bool { return slices.Equal(b.name, name) })
	if i < 0 || w.bindings[i].changed && w.settled || w.hurried && isPending(w.bindings[i].text) {
		return namelessText(name[len(name)-1])
	}
	return force(w.bindings[i].text)
}

func (c *client) textOfVariable(v *variable, fields sql.Name) eval.Value {
	held := c.valueOf(v)
	switch {
	case len(fields) > 0:
		if held != nil && len(fields) == 1 && held.fields[fields[0]].value != nil && held.fields[fields[0]].text != nil {
			return named(held.fields[fields[0]].text, v.name+"."+fields[0])
		}
		return unknownText(v.name + "." + fields[0])
	case held != nil:
		return held.text
	case v.born == 0 || v.row != nil: // something outside may have set it
		return unknownText(v.name)
	}
	return nil
}

func (w *wording) all(texts []*sql.Text) []eval.Value {
	values := make([]eval.Value, len(texts))
	for i, text := range texts {
		values[i] = w.of(text)
	}
	return values
}

func (w *wording) of(text *sql.Text) eval.Value { return force(w.lazyOf(text)) }

func (w *wording) lazyOf(text *sql.Text) eval.Value {
	s := w.session
	switch text.Kind {
	case sql.LiteralText, sql.NumberText:
		return new(eval.Literal(text.Value))
	case sql.NullText:
		return nil
	case sql.NamedText:
		return w.named(text.Name)
	case sql.JoinedText:
		parts := w.all(text.Args)
		if text.Value == "+" && isSum(text.Args, parts) || !slices.ContainsFunc(parts, isTold) && len(parts) > 1 && text.Value == "+" {
			return namelessText("")
		}
		return s.concat(parts...)
	case sql.ListText:
		return (&eval.List{}).With(w.all(text.Args)...)
	case sql.CaseText:
		return w.caseOf(text.Args)
	case sql.CalledText:
		if returned, ok := w.returned[w.start+text.Start]; ok && isTold(force(returned)) {
			return returned
		}
		return w.called(text)
	case sql.ShorterText, sql.TestText:
		return namelessText("")
	case sql.UnknownText:
	}
	return namelessText(text.Value)
}

// isSum reports whether + adds numbers.
func isSum(texts []*sql.Text, parts []eval.Value) bool {
	return slices.ContainsFunc(texts, func(text *sql.Text) bool { return text.Kind == sql.NumberText }) ||
		!slices.ContainsFunc(texts, func(text *sql.Text) bool { return text.Kind == sql.LiteralText }) &&
			!slices.ContainsFunc(parts, func(part eval.Value) bool {
				text, ok := part.(*eval.String)
				if !ok {
					return part != nil
				}
				_, isNumber := text.Integer()
				return !isNumber && !text.Whole
			})
}
