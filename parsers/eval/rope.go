package eval

import "slices"

// A Rope is text that is written piece by piece. The arms of a test share what was written before it, and join into one
// piece that is either's, so a rope grows with the tests behind it and not with their combinations.
type Rope struct {
	before  *Rope
	piece   Value // a *String, a *Rope, or an *Either of those
	pieces  int
	size    int
	choices bool
}

// With gives the rope with a *String, a *Rope or an *Either of those after it. The zero Rope is empty.
func (r *Rope) With(piece Value) *Rope {
	inner, isRope := piece.(*Rope)
	_, isEither := piece.(*Either)
	return &Rope{
		before: r, piece: piece, pieces: r.pieces + 1, size: r.size + sizeOf(piece),
		choices: r.choices || isEither || isRope && inner.choices,
	}
}

// HasChoices reports whether the rope could be more than one text.
func (r *Rope) HasChoices() bool { return r.choices }

// Size bounds the bytes and pieces that a walk of all the rope's arms meets.
func (r *Rope) Size() int { return r.size }

func sizeOf(piece Value) int {
	switch piece := piece.(type) {
	case *String:
		return len(piece.Text) + 1
	case *Rope:
		return piece.size + 1
	case *Either:
		return sizeOf(piece.Yes) + sizeOf(piece.No)
	}
	return 1
}

// since lists the pieces after the first n.
func (r *Rope) since(n int) []Value {
	pieces := make([]Value, r.pieces-n)
	for ; r.pieces > n; r = r.before {
		pieces[r.pieces-n-1] = r.piece
	}
	return pieces
}

func (m *Machine) joinRopes(c Choice, yes, no *Rope) *Rope {
	a, b := yes, no
	for a != b && a.pieces+b.pieces > 0 {
		if a.pieces >= b.pieces {
			a = a.before
		} else {
			b = b.before
		}
	}
	m.Spend((yes.pieces + no.pieces - 2*a.pieces) / 16)
	tail := func(r *Rope) *Rope {
		tail := &Rope{}
		for _, piece := range r.since(a.pieces) {
			tail = tail.With(piece)
		}
		return tail
	}
	joined := a.With(OneOf(c, tail(yes), tail(no)))
	if joined.size > m.ValueBytes {
		m.Reserve(joined.size)
	}
	return joined
}

// Flatten gives the text of a string or rope on the way at hand.
func (m *Machine) Flatten(v Value) String {
	if s, ok := v.(*String); ok {
		return *s
	}
	return m.flatten(v, func(either *Either) bool { return m.Decide(either.Choice) })
}

func (m *Machine) flatten(v Value, answer func(*Either) bool) String {
	var j Joiner
	size := sizeOf(v)
	m.Reserve(size)
	j.text.Grow(size)
	for todo := []Value{v}; len(todo) > 0; {
		v, todo = todo[len(todo)-1], todo[:len(todo)-1]
		switch v := v.(type) {
		case *String:
			j.Add(*v)
		case *Rope:
			for ; v.pieces > 0; v = v.before {
				todo = append(todo, v.piece)
			}
		case *Either:
			todo = append(todo, Given(v, v.Choice, answer(v)))
		}
	}
	return j.Result
}

// Variants lists the different texts that a string, a rope or an Either of them could be. If its choices combine in more
// than most ways, it gives up to that many that try to take every arm at least once, and all is false.
func (m *Machine) Variants(v Value, most int) (variants []String, all bool) {
	decided := slices.Clip(m.Decided)
	defer func() { m.Decided = decided }()
	keep := func(s String) {
		if !slices.ContainsFunc(variants, func(kept String) bool { return kept.Text == s.Text }) {
			variants = append(variants, s)
		}
	}
	pending := [][]Decision{decided}
	for ways := 1; len(pending) > 0 && ways <= most; {
		m.Decided, pending = pending[len(pending)-1], pending[:len(pending)-1]
		keep(m.flatten(v, func(either *Either) bool {
			return m.answerOr(either.Choice, func() bool {
				if ways++; ways <= most+1 {
					pending = append(pending, slices.Concat(m.Decided, []Decision{{either.Choice, false}}))
				}
				return true
			})
		}))
	}
	if len(pending) == 0 {
		return variants, true
	}
	variants = nil
	for taken, before := (arms{}), -1; len(taken) > before && len(variants) < most; {
		m.Decided, before = decided, len(taken)
		s := m.flatten(v, func(either *Either) bool {
			yes := m.answerOr(either.Choice, func() bool { return !taken[arm{either, true}] || m.hasUntaken(either.Yes, taken) })
			taken[arm{either, yes}] = true
			return yes
		})
		if len(taken) > before {
			keep(s)
		}
	}
	return variants, false
}

func (m *Machine) answerOr(c Choice, pick func() bool) bool {
	yes, settled := m.answer(c)
	if !settled {
		yes = pick()
		m.Decided = append(m.Decided, Decision{c, yes})
	}
	return yes
}

type arm struct {
	of  *Either
	yes bool
}

type arms map[arm]bool

// hasUntaken reports whether a value has an arm that was never taken, and that the answers so far leave open.
func (m *Machine) hasUntaken(v Value, taken arms) bool {
	switch v := v.(type) {
	case *Rope:
		m.Spend(v.pieces / 16)
		return slices.ContainsFunc(v.since(0), func(piece Value) bool { return m.hasUntaken(piece, taken) })
	case *Either:
		m.Spend(1)
		answer, settled := m.answer(v.Choice)
		return slices.ContainsFunc([]bool{true, false}, func(yes bool) bool {
			return (!settled || answer == yes) && (!taken[arm{v, yes}] || m.hasUntaken(Given(v, v.Choice, yes), taken))
		})
	}
	return false
}
