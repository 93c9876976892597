package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file tells, where texts are known, which way a condition goes.

func (w *wording) caseOf(parts []*sql.Text) eval.Value {
	if len(parts) == 1 {
		return w.of(parts[0])
	}
	switch may, must := w.test(parts[0]); {
	case must:
		return w.of(parts[1])
	case !may:
		return w.caseOf(parts[2:])
	}
	or := func(text eval.Value) eval.Value { return cmp.Or[eval.Value](text, emptyText) }
	return w.session.eitherText(w.session.newChoice(), "value", or(w.of(parts[1])), or(w.caseOf(parts[2:])))
}

// test tells whether a condition may hold, and whether it must.
func (w *wording) test(text *sql.Text) (may, must bool) {
	if text.Kind != sql.TestText {
		return true, false
	}
	switch text.Value {
	case "not":
		may, must = w.test(text.Args[0])
		return !must, !may && !w.mayBeNull(text.Args[0])
	case "and", "or":
		may, must = w.test(text.Args[0])
		for _, arg := range text.Args[1:] {
			if alsoMay, alsoMust := w.test(arg); text.Value == "and" {
				may, must = may && alsoMay, must && alsoMust
			} else {
				may, must = may || alsoMay, must || alsoMust
			}
		}
		return may, must
	}
	return w.compare(text)
}

// mayBeNull reports whether a comparison that does not hold may be neither true nor false.
func (w *wording) mayBeNull(text *sql.Text) bool { return text.Value != "in" && text.Value != "null" }

// compare tests IS NULL, = or IN.
func (w *wording) compare(text *sql.Text) (may, must bool) {
	subject, isKnown := w.of(text.Args[0]).(*eval.String)
	if !isKnown || !subject.Known() || subject.Text == "" && w.language().NullIsEmpty {
		return true, false
	}
	if text.Value == "null" {
		return false, false
	}
	_, isNumber := subject.Integer()
	for _, arg := range text.Args[1:] {
		other, ok := w.of(arg).(*eval.String)
		if !ok || !other.Known() {
			may = true
			continue
		}
		_, alsoNumber := other.Integer()
		// Collations and conversions make more things equal than are spelt alike.
		may = may || strings.EqualFold(strings.TrimSpace(subject.Text), strings.TrimSpace(other.Text)) || isNumber != alsoNumber
		must = must || subject.Text == other.Text
	}
	return may, must
}

// outcomesOf tells whether an arm may be taken, and whether it must. That is asked only for one caller's arguments, since
// a routine's own job reports all its statements.
func (c *client) outcomesOf(subject, test *sql.Parsed) (may, must bool) {
	condition, ok := test.Statement.(*sql.Evaluate)
	if c.session.running == nil || !ok || len(condition.Exprs) != 1 {
		return true, false
	}
	if !c.currentFrame().prunes {
		c.noteTested(condition.Exprs)
		if subject != nil && subject.Statement != nil {
			of, _ := subject.Statement.(*sql.Evaluate)
			c.noteTested(cmp.Or(of, condition).Exprs)
		}
		return true, false
	}
	textOf := func(parsed *sql.Parsed, e *sql.Expr) *sql.Text {
		return sql.TextOf(parsed.Text[e.Start:e.End], c.dialect)
	}
	text := textOf(test, condition.Exprs[0])
	if subject != nil {
		if of, ok := subject.Statement.(*sql.Evaluate); !ok {
			return true, false
		} else if len(of.Exprs) > 0 {
			text = &sql.Text{Kind: sql.TestText, Value: "in", Args: []*sql.Text{textOf(subject, of.Exprs[0]), text}}
		}
	}
	w := c.wording()
	w.settled, w.hurried = true, true
	w.bindText(c, text)
	return w.test(text)
}

// noteTested keeps the names that conditions of a routine turn on.
func (c *client) noteTested(exprs []*sql.Expr) {
	run := c.session.running
	for _, e := range exprs {
		name := e.Text
		if len(e.Name) > 0 {
			name = e.Name[0]
		}
		if c.noteTested(e.Args); name != "" && !slices.Contains(run.tested, name) {
			run.tested = append(run.tested, name)
		}
	}
}

// A wordedTest is the condition of an arm, with what its variables held.
type wordedTest struct {
	*wording
	source string
	choice eval.Choice
}

// choiceOf gives the choice that an arm's test makes. Programs that build SQL ask the same thing for each part of it, so a
// test of unchanged variables is the same choice again, and one of constants has an answer.
func (c *client) choiceOf(subject, test *sql.Parsed) eval.Choice {
	s, f := c.session, c.currentFrame()
	if subject != nil || test == nil || f.routine != nil && !f.routine.Executes {
		return s.newChoice()
	}
	condition, ok := test.Statement.(*sql.Evaluate)
	if !ok || len(condition.Exprs) != 1 {
		return s.newChoice()
	}
	e := condition.Exprs[0]
	own := &wordedTest{wording: c.wording(), source: test.Text[e.Start:e.End], choice: s.newChoice()}
	if own.bind(c, e); len(own.bindings) != operands(e) || strings.Contains(own.source, "%") {
		return own.choice
	}
	if known := s.conditions[own.source]; known != nil && slices.EqualFunc(known.bindings, own.bindings, func(a, b binding) bool { return a.text == b.text }) {
		return known.choice
	}
	if s.conditions == nil {
		s.conditions, s.answers = map[string]*wordedTest{}, map[eval.Choice]*wordedTest{}
	}
	own.settled = len(f.exits) > 0 || len(f.labels) > 0
	s.conditions[own.source], s.answers[own.choice] = own, own
	return own.choice
}

// operands counts the names in an expression, and gives more than there are if it calls or queries anything.
func operands(e *sql.Expr) (n int) {
	if e.Kind != sql.Operator {
		n++
	}
	for _, arg := range e.Args {
		n += operands(arg)
	}
	return n
}

// answerTo tells whether a choice may say yes, and whether it must.
func (s *Session) answerTo(choice eval.Choice) (may, must bool) {
	if known := s.answers[choice]; known != nil {
		return known.test(sql.TextOf(known.source, known.dialect))
	}
	return true, false
}
