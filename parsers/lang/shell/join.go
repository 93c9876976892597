package shell

import (
	"maps"
	"slices"
	"strings"
)

// join makes one state of those that the two answers to a choice led to.
func (e *evaluator) join(c choice, yes, no variables) variables {
	joined := maps.Clone(no)
	maps.Copy(joined, yes)
	var differing []string
	for name := range joined {
		if yes[name] != no[name] {
			differing = append(differing, name)
		}
	}
	slices.Sort(differing)
	arms := func(name string) (a, b *variable) { return yes[name].given(c, true), no[name].given(c, false) }
	// Text that one arm only adds to holds the lineage of both, unless something else goes with the choice.
	independent := !slices.ContainsFunc(differing, func(name string) bool {
		a, b := arms(name)
		return !extends(a, b) && !extends(b, a) && a.couldName() && b.couldName()
	})
	for _, name := range differing {
		a, b := arms(name)
		e.spend((a.count() + b.count()) / 16)
		switch {
		case same(a, b), independent && extends(a, b):
			joined[name] = a
		case independent && extends(b, a):
			joined[name] = b
		default:
			joined[name] = e.either(c, name, a, b)
		}
	}
	return joined
}

// given is a variable once the choice that it starts with is answered.
func (v *variable) given(c choice, yes bool) *variable {
	switch {
	case v == nil || v.choice == nil || *v.choice != c:
		return v
	case yes:
		return v.yes
	}
	return v.no
}

func (e *evaluator) either(c choice, name string, yes, no *variable) *variable {
	switch {
	case yes.isDate() && (no.isDate() || no.isString() && (no.whole || no.text == "")):
		return yes
	case no.isDate() && yes.isString() && (yes.whole || yes.text == ""):
		return no
	case c.equals == "" && yes.isString() && yes.text != "" && name != status &&
		(no == nil && unknown(name).id == c.subject || no.isString() && no.whole && no.id == c.subject):
		return yes // the default of a value that nobody gave, as in ${name:-default}
	case no == nil && !isQuestion(c.equals) && slices.ContainsFunc(e.decided, func(d decision) bool { return d.subject == c.subject && d.equals != "" }):
		return yes // the last arm of a case that has no default
	case yes.isString() && no.isString() && yes.whole && no.whole && yes.text == no.text:
		return &variable{value: e.fresh(strings.Trim(yes.text, "${}"))}
	}
	both := &variable{choice: &c, yes: yes, no: no, outcomes: yes.count() + no.count() - 1}
	if both.outcomes >= maxOutcomes || both.outcomes > 8 && name != status && !both.couldName() {
		return &variable{value: e.fresh(name)}
	}
	return both
}

func same(a, b *variable) bool {
	return a == b || a.isString() && b.isString() && a.text == b.text && a.id == b.id
}

// extends reports whether a is always b, or b with words, statements or items appended.
func extends(a, b *variable) bool {
	switch {
	case same(a, b):
		return true
	case a != nil && a.choice != nil:
		return extends(a.yes, b.given(*a.choice, true)) && extends(a.no, b.given(*a.choice, false))
	case b != nil && b.choice != nil:
		return extends(a, b.yes) && extends(a, b.no)
	case a == nil:
		return false
	case b == nil:
		return strings.Contains(a.text, ";")
	case a.list != nil || b.list != nil:
		return a.list != nil && b.list != nil && a.list.extends(b.list)
	}
	added, ok := strings.CutPrefix(a.text, b.text)
	return ok && (strings.IndexAny(added, " \t\n") == 0 || strings.Contains(added, ";") ||
		strings.HasSuffix(b.text, "\n") || strings.HasSuffix(b.text, " "))
}

func (l *list) extends(start *list) bool {
	return !l.open && !start.open && len(l.items) >= len(start.items) &&
		slices.EqualFunc(l.items[:len(start.items)], start.items, func(a, b value) bool { return a.text == b.text })
}

func (v *variable) isString() bool { return v != nil && v.choice == nil && v.list == nil }

func (v *variable) isDate() bool {
	return v.isString() && (v.value.isDate() || len(v.text) >= 8 && len(v.text) <= 10 && literalDate().MatchString(v.text))
}

func (v *variable) count() int {
	if v == nil {
		return 1
	}
	return v.outcomes + 1
}

// couldName is false for counters, statuses and values that are wholly unknown.
func (v *variable) couldName() bool {
	switch {
	case v == nil:
		return false
	case v.choice != nil:
		return v.yes.couldName() || v.no.couldName()
	}
	_, isNumber := v.integer()
	return !isNumber && !v.whole
}
