package eval

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A Choice is a question about an unknown value that the program alone does not answer. Statements run in one state, in
// which a variable may depend on choices. Only a statement that reads such a variable is run once for each answer, so
// values that were set together stay together, and unrelated tests do not multiply.
type Choice struct {
	Subject uint64 // the ID of the value
	Text    string
	// Equality asks whether the value equals Text, so that one yes rules out the others. Else Text names the question.
	Equality bool
}

// Equals asks whether an unknown value is a text.
func Equals(subject uint64, text string) Choice { return Choice{subject, text, true} }

// Question asks anything else of it, such as an order or a pattern.
func Question(subject uint64, about string) Choice { return Choice{subject, about, false} }

// A Decision is a choice with its answer.
type Decision struct {
	Choice
	Yes bool
}

func (d Decision) settles(c Choice) (yes, settled bool) {
	settled = d.Subject == c.Subject && (d.Choice == c || d.Yes && d.Equality && c.Equality)
	return settled && d.Yes && d.Text == c.Text, settled
}

// Decide answers a choice. If nothing has settled it, the innermost Fork starts again with each answer.
func (m *Machine) Decide(c Choice) bool {
	yes, settled := m.answer(c)
	if !settled {
		panic(c)
	}
	return yes
}

func (m *Machine) answer(c Choice) (yes, settled bool) {
	m.Spend(len(m.Decided) / 64)
	for _, d := range m.Decided {
		if yes, settled = d.settles(c); settled {
			return yes, true
		}
	}
	return false, false
}

// Ask decides a question that has the same answer wherever it is asked of the same strings.
func (m *Machine) Ask(about string, of ...String) bool {
	var subject uint64
	for _, s := range of {
		subject = subject*31 + s.ID + xxhash.Sum64String(s.Text)
	}
	return m.Decide(Question(subject, about))
}

// Settled gives an unknown string the text that it was found to equal.
func (m *Machine) Settled(s String) String {
	if s.Whole {
		for _, d := range m.Decided {
			if d.Subject == s.ID && d.Yes && d.Equality && d.Text != "" {
				return Literal(d.Text)
			}
		}
	}
	return s
}

// Equal compares strings, and decides where what is known of them does not tell.
func (m *Machine) Equal(a, b String) bool {
	if a.Known() {
		a, b = b, a
	}
	switch {
	case a.Known():
		return a.Text == b.Text
	case !b.Known():
		return m.Ask("=", a, b)
	case a.Whole:
		return m.Decide(Equals(a.ID, b.Text))
	}
	// What is known of a must fit b. Around one unknown, as in "x$1" = "x", the question is about that one.
	before, after := a.KnownEnds()
	middle, fits := strings.CutPrefix(b.Text, before)
	middle, ends := strings.CutSuffix(middle, after)
	if !fits || !ends {
		return false
	}
	if strings.Count(a.Text, "${") <= 1 {
		return m.Decide(Equals(a.ID, middle))
	}
	return m.Ask("=", a, b)
}

// Fork runs an action once for each answer to the choices that it makes, and joins the states that they end in. An
// action that is started again finds undone only what it changed through Set.
func (m *Machine) Fork(action func()) {
	tooMany, splits := m.TooManyWays, 0
	if m.journal == nil {
		m.journal, _ = journals.Get().(*journal)
		defer m.closeJournal()
	}
	m.split(action, &splits)
	m.TooManyWays = tooMany
}

func (m *Machine) split(action func(), splits *int) {
	unknowns := m.unknowns
	m.TooManyWays = *splits >= 2*MaxOutcomes
	c, split := m.attempt(action)
	if !split {
		return
	}
	*splits++
	m.Spend(2 + (m.State.Len()+len(m.Decided))/16)
	start, decided := m.State, slices.Clip(m.Decided)
	arm := func(state *State, yes bool) (*State, []Decision) {
		m.State, m.unknowns = state, unknowns
		m.Decided = slices.Concat(decided, []Decision{{c, yes}})
		if m.hasLeft(c.Subject) {
			m.State = nil
		} else {
			m.split(action, splits)
		}
		return m.State, m.Decided
	}
	yes, afterYes := arm(start.Clone(), true)
	used := m.unknowns
	no, _ := arm(start, false)
	m.unknowns = max(m.unknowns, used)
	switch { // where one arm has left, the other's answer goes on holding
	case yes == nil:
	case no == nil:
		m.State, m.Decided = yes, afterYes
	default:
		m.Decided = decided
		m.State = m.join(c, yes, no)
	}
}

func (m *Machine) attempt(action func()) (c Choice, split bool) {
	state, decided, changes := m.State, m.Decided, len(*m.journal)
	defer func() {
		thrown := recover()
		if thrown == nil {
			return
		}
		if c, split = thrown.(Choice); !split {
			panic(thrown)
		}
		if len(*m.journal) > changes {
			for _, made := range slices.Backward((*m.journal)[changes:]) {
				made.state.Put(made.key, made.old)
			}
			clear((*m.journal)[changes:])
			*m.journal, m.State, m.Decided = (*m.journal)[:changes], state, decided
		}
	}()
	action()
	return Choice{}, false
}
