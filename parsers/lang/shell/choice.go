package shell

import (
	"maps"
	"slices"
	"strings"
)

// A choice is a question that the script alone does not answer: does an unknown value equal this text? Statements run
// in one state, in which a variable may depend on choices. Only a statement that reads such a variable is run once for
// each answer, so values that were set together stay together, and unrelated tests do not multiply.
type choice struct {
	subject uint64
	equals  string
}

type decision struct {
	choice
	yes bool
}

// A variable is a string, a list, or one of two variables. It is never changed once it is set; nil is unset.
type variable struct {
	value
	list *list

	choice   *choice
	yes, no  *variable
	outcomes int // beyond the first
}

type list struct {
	items []value
	keys  []string // of an associative array
	open  bool     // unknown arguments follow the items
	taken int      // by shift
}

type variables map[string]*variable

// decide answers a choice. If nothing has settled it, the innermost fork starts again with each answer.
func (e *evaluator) decide(c choice) bool {
	yes, settled := e.answer(c)
	if !settled {
		panic(c)
	}
	return yes
}

func (e *evaluator) answer(c choice) (yes, settled bool) {
	e.spend(len(e.decided) / 256)
	for _, d := range e.decided {
		if d.subject == c.subject && (d.equals == c.equals || d.yes && !isQuestion(d.equals) && !isQuestion(c.equals)) {
			return d.yes && d.equals == c.equals, true
		}
	}
	return false, false
}

// question makes a choice about something other than equality, such as an order or a pattern.
func question(subject uint64, text string) choice { return choice{subject, "\x00" + text} }

func isQuestion(equals string) bool { return strings.HasPrefix(equals, "\x00") }

// settled gives an unknown value the text that it was found to equal.
func (e *evaluator) settled(v value) value {
	if v.whole && v.text != dateText {
		for _, d := range e.decided {
			if d.subject == v.id && d.yes && !isQuestion(d.equals) && d.equals != "" {
				return literal(d.equals)
			}
		}
	}
	return v
}

// fork runs an action once for each answer to the choices that it depends on, and joins the outcomes. The action must
// make its choices before it changes anything.
func (e *evaluator) fork(action func()) {
	blurred, splits := e.blurred, 0
	e.split(action, &splits)
	e.blurred = blurred
}

func (e *evaluator) split(action func(), splits *int) {
	unknowns := e.unknowns
	e.blurred = *splits >= 2*maxOutcomes
	c, split := e.attempt(action)
	if !split {
		return
	}
	*splits++
	e.spend(2 + (len(e.vars)+len(e.decided))/16)
	start, decided := e.vars, slices.Clip(e.decided)
	arm := func(vars variables, yes bool) (variables, []decision) {
		e.vars, e.unknowns = vars, unknowns
		e.decided = slices.Concat(decided, []decision{{c, yes}})
		if e.hasLeft(c.subject) {
			e.vars = nil
		} else {
			e.split(action, splits)
		}
		return e.vars, e.decided
	}
	yes, afterYes := arm(maps.Clone(start), true)
	used := e.unknowns
	no, _ := arm(start, false)
	e.unknowns = max(e.unknowns, used)
	switch { // where one arm has left, the other's answer goes on holding
	case yes == nil:
	case no == nil:
		e.vars, e.decided = yes, afterYes
	default:
		e.decided = decided
		e.vars = e.join(c, yes, no)
	}
}

func (e *evaluator) attempt(action func()) (c choice, split bool) {
	saved := e.frame
	defer func() {
		if thrown := recover(); thrown != nil {
			if c, split = thrown.(choice); !split {
				panic(thrown)
			}
			e.frame = saved
		}
	}()
	action()
	return choice{}, false
}

// An escape is the state in which a break, continue, return or exit left.
type escape struct {
	vars    variables
	decided []decision
	back    bool
}

// An escape is looked for under the subjects of this many of its latest decisions.
const escapeKeys = 8

func (e *evaluator) leave(to *[]*escape) {
	left := &escape{vars: e.vars, decided: slices.Clone(e.decided)}
	e.spend(len(left.decided) / 64)
	for _, d := range left.decided[max(len(left.decided)-escapeKeys, 0):] {
		e.escaped[d.subject] = append(e.escaped[d.subject], left)
	}
	*to, e.vars = append(*to, left), nil
}

// hasLeft reports whether the answers so far, of which the last was about subject, are those of a run that has left.
func (e *evaluator) hasLeft(subject uint64) bool {
	e.escaped[subject] = slices.DeleteFunc(e.escaped[subject], func(left *escape) bool { return left.back })
	e.spend(len(e.escaped[subject]) / 8)
	return slices.ContainsFunc(e.escaped[subject], func(left *escape) bool {
		for _, d := range slices.Backward(left.decided) {
			if yes, settled := e.answer(d.choice); !settled || yes != d.yes {
				return false
			}
		}
		return true
	})
}

// rejoin brings the states that left since depth decisions were made back into the current one.
func (e *evaluator) rejoin(escapes []*escape, depth int) {
	if len(escapes) == 0 {
		return
	}
	e.decided = e.decided[:min(depth, len(e.decided))]
	for _, left := range slices.Backward(escapes) {
		vars := left.vars
		left.back = true
		for _, d := range slices.Backward(left.decided[min(depth, len(left.decided)):]) {
			if e.vars == nil {
				break
			}
			e.spend(1 + len(vars)/64)
			if d.yes {
				vars = e.join(d.choice, vars, e.vars)
			} else {
				vars = e.join(d.choice, e.vars, vars)
			}
		}
		e.vars = vars
	}
}

// outcome follows a variable's choices to its value.
func (e *evaluator) outcome(v *variable) *variable {
	for v != nil && v.choice != nil {
		taken, other := v.no, v.yes
		if e.decide(*v.choice) {
			taken, other = other, taken
		}
		if taken == nil && other.isString() && (strings.ContainsAny(other.text, " \t\n") || strings.IndexAny(other.text, "-_") == 0) {
			return &variable{} // a clause, flag or suffix that only one arm sets
		}
		v = taken
	}
	return v
}
