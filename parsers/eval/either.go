package eval

import (
	"cmp"
	"slices"
	"strings"
)

// An Either is one of two values, by the answer to a choice.
type Either struct {
	Choice
	Yes, No  Value
	outcomes int
}

// OneOf gives a value that depends on a choice.
func OneOf(c Choice, yes, no Value) Value {
	if yes, no = Given(yes, c, true), Given(no, c, false); Same(yes, no) {
		return yes
	}
	return &Either{Choice: c, Yes: yes, No: no, outcomes: Outcomes(yes) + Outcomes(no)}
}

// Outcomes counts what a value could be.
func Outcomes(v Value) int {
	if either, ok := v.(*Either); ok {
		return either.outcomes
	}
	return 1
}

// Given is a value once the choice that it starts with is answered.
func Given(v Value, c Choice, yes bool) Value {
	switch either, ok := v.(*Either); {
	case !ok || either.Choice != c:
		return v
	case yes:
		return either.Yes
	default:
		return either.No
	}
}

// assuming drops all the outcomes of a value that a decision rules out.
func assuming(v Value, d Decision) Value {
	either, ok := v.(*Either)
	if !ok {
		return v
	}
	if answer, settled := d.settles(either.Choice); settled {
		return assuming(Given(v, either.Choice, answer), d)
	}
	yes, no := assuming(either.Yes, d), assuming(either.No, d)
	if yes == either.Yes && no == either.No {
		return v
	}
	return OneOf(either.Choice, yes, no)
}

// Same reports whether two values are one, or are strings that are sure to be equal.
func Same(a, b Value) bool {
	x, isString := a.(*String)
	y, both := b.(*String)
	return a == b || isString && both && x.Text == y.Text && x.ID == y.ID
}

// Outcome decides a value's choices, so that it is no Either.
func (m *Machine) Outcome(v Value) Value {
	for {
		either, ok := v.(*Either)
		if !ok {
			return v
		}
		v = Given(v, either.Choice, m.Decide(either.Choice))
	}
}

// A Split is a variable that the two arms of a choice left different.
type Split struct {
	Key
	Yes, No Value
	Joined  Value
}

// join makes one state of those that the two answers to a choice led to.
func (m *Machine) join(c Choice, yes, no *State) *State {
	m.Spend(yes.Len() / 8)
	joined := no.Clone()
	var splits []Split
	differences(yes.root, no.root, 0, func(key Key, a, b Value) {
		if a, b = key.orInitial(a), key.orInitial(b); a != b {
			splits = append(splits, Split{Key: key, Yes: assuming(a, Decision{c, true}), No: assuming(b, Decision{c, false})})
		}
	})
	slices.SortFunc(splits, func(a, b Split) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Owner.order(), b.Owner.order()))
	})
	if m.Join != nil {
		m.Join(c, splits)
	}
	for _, s := range splits {
		m.Spend((Outcomes(s.Yes) + Outcomes(s.No)) / 16)
		joined.Put(s.Key, m.joined(c, s))
	}
	return joined
}

func (m *Machine) joined(c Choice, s Split) Value {
	if s.Joined != nil {
		return s.Joined
	}
	if a, ok := s.Yes.(*Rope); ok {
		if b, ok := s.No.(*Rope); ok {
			return m.joinRopes(c, a, b)
		}
	}
	both := OneOf(c, s.Yes, s.No)
	if Outcomes(both) > MaxOutcomes {
		return new(m.Fresh(cmp.Or(s.Name, "value")))
	}
	return both
}

// Joined gives the value of a variable that is yes or no by a choice, for a language that joins its states itself.
func (m *Machine) Joined(c Choice, name string, yes, no Value) Value {
	return m.joined(c, Split{Key: Key{Name: name}, Yes: yes, No: no})
}
