// Package eval is what the evaluators of all languages share: values that may be unknown or one of several, state that
// forks and joins at unknown tests, budgets, and text that knows where it came from. Nothing is run.
//
// An evaluator walks its own tree, keeps its variables in a Machine's State, and wraps each statement in Fork. Where
// it needs an answer that the program alone does not give, it calls Decide, and the statement is run again with each.
package eval

import (
	"fmt"
	"sync"
)

// A Value is a *String, *Rope, *List, *Map, *Object or *Either, or anything comparable of a language's own. It never
// changes once it is made. nil is unset.
type Value any

// A Key names a variable. The variables of a scope and the fields of an instance have an Object as their Owner.
type Key struct {
	Owner *Object
	Name  string
}

// Limits bound the work on one program.
type Limits struct {
	Noun       string // what messages call the program: "the script"
	Steps      int
	ValueBytes int // of one string
	BuiltBytes int // of all the strings that are built or scanned
}

// MaxOutcomes bounds the values that one variable may have. Past it, the variable is unknown.
const MaxOutcomes = 256

// A Machine is one run of a program, along all the ways that it could go.
type Machine struct {
	Limits
	State   *State     // nil where no statement is reached
	Decided []Decision // on the way to the statement at hand
	// Join may set Joined in the splits where one value can stand for both arms. The others become an Either.
	Join func(c Choice, splits []Split)

	// TooManyWays is set once a statement has been run so often that it should take an Either for unknown.
	TooManyWays bool

	escaped  map[uint64][]*Escape // by the subjects that they depend on
	journal  *journal             // while a fork runs
	unknowns uint64
	objects  int
	steps    int
	built    int
}

// A change is what Set replaced.
type change struct {
	state *State
	key   Key
	old   Value
}

type journal []change

var journals = sync.Pool{New: func() any { return new(journal) }}

func (m *Machine) closeJournal() {
	clear(*m.journal)
	*m.journal = (*m.journal)[:0]
	journals.Put(m.journal)
	m.journal = nil
}

// New starts a run with no variables.
func New(limits Limits) *Machine { return &Machine{Limits: limits, State: NewState()} }

// Set changes a variable. Unlike State.Put, it is taken back when the innermost Fork starts its action again.
func (m *Machine) Set(key Key, v Value) {
	if m.State == nil {
		return
	}
	if old := m.State.swap(key, v); m.journal != nil {
		*m.journal = append(*m.journal, change{m.State, key, old})
	}
}

// Fresh makes an unknown that need not equal any other.
func (m *Machine) Fresh(name string) String {
	m.unknowns += 2 // even, unlike the IDs that come from names
	return String{Text: "${" + name + "}", ID: m.unknowns, Whole: true}
}

// A LimitError says which limit a program passed.
type LimitError struct{ message string }

func (e *LimitError) Error() string { return e.message }

// Run evaluates a program, and gives a *LimitError if it was stopped.
func (m *Machine) Run(program func()) (err error) {
	defer func() {
		thrown := recover()
		if limit, ok := thrown.(*LimitError); ok {
			err = limit
		} else if thrown != nil {
			panic(thrown)
		}
	}()
	program()
	return nil
}

// Stop unwinds the program to Run.
func (m *Machine) Stop(format string, args ...any) { panic(&LimitError{fmt.Sprintf(format, args...)}) }

// Spend accounts for work. A statement is one step.
func (m *Machine) Spend(steps int) {
	if m.steps += steps; m.steps > m.Steps {
		m.Stop("%s takes more than %d steps", m.Noun, m.Steps)
	}
}

// Spent gives the steps so far.
func (m *Machine) Spent() int { return m.steps }

// Reserve accounts for a string that is built or scanned.
func (m *Machine) Reserve(size int) {
	if size > m.ValueBytes || size < 0 {
		m.Stop("a string grows past %d MB", m.ValueBytes>>20)
	}
	if m.built += size; m.built > m.BuiltBytes {
		m.Stop("%s builds more than %d MB of text", m.Noun, m.BuiltBytes>>20)
	}
}

// Sized accounts for a string that is kept.
func (m *Machine) Sized(s String) *String {
	m.Reserve(len(s.Text) + 32*len(s.Marks))
	return &s
}
