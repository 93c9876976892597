package shell

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// join keeps one value of a variable wherever it holds the lineage of both arms.
func (e *evaluator) join(c eval.Choice, splits []eval.Split) {
	// Text that one arm only adds to holds the lineage of both, unless something else goes with the choice.
	independent := !slices.ContainsFunc(splits, func(s eval.Split) bool {
		return !extends(s.Yes, s.No) && !extends(s.No, s.Yes) && couldName(s.Yes) && couldName(s.No)
	})
	for i, s := range splits {
		switch {
		case eval.Same(s.Yes, s.No), independent && extends(s.Yes, s.No):
			splits[i].Joined = s.Yes
		case independent && extends(s.No, s.Yes):
			splits[i].Joined = s.No
		default:
			splits[i].Joined = e.standIn(c, s)
		}
	}
}

// standIn gives one value for two that differ, or nil.
func (e *evaluator) standIn(c eval.Choice, s eval.Split) eval.Value {
	yes, _ := s.Yes.(*value)
	no, _ := s.No.(*value)
	saysNothing := func(v *value) bool { return v != nil && (v.Whole || v.Text == "") }
	switch {
	case holdsDate(s.Yes) && (holdsDate(s.No) || saysNothing(no)):
		return s.Yes
	case holdsDate(s.No) && saysNothing(yes):
		return s.No
	case c.Equality && c.Text == "" && yes != nil && yes.Text != "" && s.Key != status &&
		(s.No == nil && eval.Unknown(s.Name).ID == c.Subject || no != nil && no.Whole && no.ID == c.Subject):
		return s.Yes // the default of a value that nobody gave, as in ${name:-default}
	case s.No == nil && c.Equality && slices.ContainsFunc(e.Decided, func(d eval.Decision) bool { return d.Subject == c.Subject && d.Text != "" }):
		return s.Yes // the last arm of a case that has no default
	case yes != nil && no != nil && yes.Whole && no.Whole && yes.Text == no.Text:
		return new(e.Fresh(yes.Name()))
	case eval.Outcomes(s.Yes)+eval.Outcomes(s.No) > 9 && s.Key != status && !couldName(s.Yes) && !couldName(s.No):
		return new(e.Fresh(s.Name))
	}
	return nil
}

// extends reports whether a is always b, or b with words, statements or items appended.
func extends(a, b eval.Value) bool {
	if eval.Same(a, b) {
		return true
	}
	if either, ok := a.(*eval.Either); ok {
		return extends(either.Yes, eval.Given(b, either.Choice, true)) && extends(either.No, eval.Given(b, either.Choice, false))
	}
	longer, isString := a.(*value)
	switch start := b.(type) {
	case *eval.Either:
		return extends(a, start.Yes) && extends(a, start.No)
	case nil:
		return isString && strings.Contains(longer.Text, ";")
	case *list:
		l, ok := a.(*list)
		return ok && l.extends(start)
	case *value:
		if !isString {
			return false
		}
		added, ok := strings.CutPrefix(longer.Text, start.Text)
		return ok && (strings.IndexAny(added, " \t\n") == 0 || strings.Contains(added, ";") ||
			strings.HasSuffix(start.Text, "\n") || strings.HasSuffix(start.Text, " "))
	}
	return false
}

func (l *list) extends(start *list) bool {
	return !l.open && !start.open && len(l.items) >= len(start.items) &&
		slices.EqualFunc(l.items[:len(start.items)], start.items, func(a, b value) bool { return a.Text == b.Text })
}

// couldName is false for counters, statuses and values that are wholly unknown.
func couldName(variable eval.Value) bool {
	switch v := variable.(type) {
	case *eval.Either:
		return couldName(v.Yes) || couldName(v.No)
	case *value:
		_, isNumber := v.Integer()
		return !isNumber && !v.Whole
	}
	return variable != nil
}
