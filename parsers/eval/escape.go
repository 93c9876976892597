package eval

import "slices"

// An Escape is the state in which a break, continue, return or exit left.
type Escape struct {
	State   *State
	decided []Decision
	back    bool
}

// An escape is looked for under the subjects of this many of its latest decisions.
const escapeKeys = 8

// Leave ends the way at hand, and keeps its state among those that wait at the place where it jumps to.
func (m *Machine) Leave(to *[]*Escape) {
	if m.State == nil {
		return
	}
	left := &Escape{State: m.State, decided: slices.Clone(m.Decided)}
	m.Spend(len(left.decided) / 64)
	for _, d := range left.decided[max(len(left.decided)-escapeKeys, 0):] {
		if m.escaped == nil {
			m.escaped = map[uint64][]*Escape{}
		}
		m.escaped[d.Subject] = append(m.escaped[d.Subject], left)
	}
	*to, m.State = append(*to, left), nil
}

// hasLeft reports whether the answers so far, of which the last was about subject, are those of a way that has left.
func (m *Machine) hasLeft(subject uint64) bool {
	if len(m.escaped[subject]) == 0 {
		return false
	}
	m.escaped[subject] = slices.DeleteFunc(m.escaped[subject], func(left *Escape) bool { return left.back })
	m.Spend(len(m.escaped[subject]) / 8)
	return slices.ContainsFunc(m.escaped[subject], func(left *Escape) bool {
		m.Spend(len(left.decided) / 64)
		for i, d := range slices.Backward(left.decided) {
			if i < len(m.Decided) && m.Decided[i] == d { // as most are, since the two ways share their start
				continue
			}
			if yes, settled := m.answer(d.Choice); !settled || yes != d.Yes {
				return false
			}
		}
		return true
	})
}

// Rejoin brings the states that left since Decided had a length back into the current one.
func (m *Machine) Rejoin(escapes []*Escape, decisions int) {
	if len(escapes) == 0 {
		return
	}
	m.Decided = m.Decided[:min(decisions, len(m.Decided))]
	for _, left := range slices.Backward(escapes) {
		state := left.State
		left.back = true
		for _, d := range slices.Backward(left.decided[min(decisions, len(left.decided)):]) {
			if m.State == nil {
				break
			}
			m.Spend(1)
			if d.Yes {
				state = m.join(d.Choice, state, m.State)
			} else {
				state = m.join(d.Choice, m.State, state)
			}
		}
		m.State = state
	}
}
