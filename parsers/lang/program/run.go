package program

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A Library knows what the code that is not there does.
type Library interface {
	// Call answers a call, or gives nil to leave it unknown.
	Call(c *Call) Value
	// Built is told of each instance whose class extends one that is not there, once it is made.
	Built(instance *Instance, c *Call)
	// Within is told that a with statement is entered, and gives what ends it.
	Within(v Value) (leave func())
	// Join gives one value for two of its own that the arms of a test left, or nil.
	Join(a, b Value) Value
	// Matters reports whether the way that an unknown value was made may yet tell something, as a connection's does.
	Matters(c *Call) bool
	// Broken is told of text that was reached, but could not be parsed.
	Broken(at eval.Origin, text string)
}

// The limits of a run, beside eval's.
const (
	maxCallDepth  = 60
	maxIterations = 10_000
	maxRenewals   = 10
)

var limits = eval.Limits{Noun: "the program", Steps: 2_000_000, ValueBytes: 16 << 20, BuiltBytes: 512 << 20}

// A Run is one evaluation of a program.
type Run struct {
	Library Library
	Files   Files
	Vars    map[string]string // the values of unknowns, by their names

	m         *eval.Machine
	frame     *frame
	depth     int
	modules   map[string]*Module
	importing int
	running   map[*Node]int // how often each function is on the stack
	reached   map[*Node]bool
	offered   map[*Type]bool
	hasData   bool
	found     int
	variants  map[string]map[uint64]int
	fruitless map[*Node]int
	renewedAt int
	doubts    doubts
	inText    map[string][]Data
	raised    *[]*eval.Escape
}

// A frame is one call of a function, or the top of a module.
type frame struct {
	scope    *scope
	function *Function
	returns  []*eval.Escape
	loop     *loop
	yielded  *eval.Object
}

// NewRun starts a run.
func NewRun(library Library, files Files) *Run {
	r := &Run{
		Library: library, Files: files, m: eval.New(limits), modules: map[string]*Module{},
		variants: map[string]map[uint64]int{},
		running:  map[*Node]int{}, fruitless: map[*Node]int{}, reached: map[*Node]bool{}, offered: map[*Type]bool{}, raised: new([]*eval.Escape),
	}
	r.m.Join = r.join
	return r
}

// Guard evaluates something from outside the program, and gives an error if that passes a limit.
func (r *Run) Guard(action func()) error {
	frame, depth, importing := r.frame, r.depth, r.importing
	defer func() { r.frame, r.depth, r.importing = frame, depth, importing }()
	return r.m.Run(func() { r.surviving(action) })
}

// Fork runs an action once for each answer to the unknown tests that it makes.
func (r *Run) Fork(action func()) { r.m.Fork(action) }

// surviving goes on after an action even if all its ways raise, since that is more likely our misreading than the truth.
func (r *Run) surviving(action func()) {
	outer, decisions := r.raised, len(r.m.Decided)
	var raised []*eval.Escape
	r.raised = &raised
	defer func() { r.raised = outer }()
	if r.m.Fork(action); r.m.State == nil {
		r.m.Rejoin(raised, decisions)
	} else {
		*outer = append(*outer, raised...)
	}
}

// Exit ends the way at hand.
func (r *Run) Exit() { r.m.Leave(r.raised) }

// Importing reports whether the top of another module is being evaluated, for what it defines.
func (r *Run) Importing() bool { return r.importing > 0 }

// Reached reports whether a function's body has been evaluated.
func (r *Run) Reached(function *Node) bool { return r.reached[function] }

// File gives the path of the module whose code is being evaluated.
func (r *Run) File() string { return r.frame.scope.module.Path }

// Language gives the language of that module.
func (r *Run) Language() *Language { return r.frame.scope.module.Language }

// Spend accounts for a Library's work.
func (r *Run) Spend(steps int) { r.m.Spend(steps) }

// NoteFinding tells that a Library has met a table or a statement for the first time.
func (r *Run) NoteFinding() { r.found++ }

// Renew gives a part of the program that runs by itself, such as a task, all the steps of a run. That is done only so often.
func (r *Run) Renew() {
	r.renewedAt = r.m.Spent()
	r.m.Steps = min(r.renewedAt+limits.Steps, maxRenewals*limits.Steps)
}

// Unknown makes a value of which nothing is known, but the rows behind some others.
func (r *Run) Unknown(name string, from ...Value) *Call {
	c := &Call{Name: name, Carries: r.Carried(from...)}
	for _, v := range from {
		c.id = c.id*31 + identity(v)
	}
	if c.id != 0 {
		c.id = c.id*31 + identity(String(name))
	}
	return c
}

func (r *Run) origin(n *Node) eval.Origin { return eval.Origin{File: r.File(), Line: int(n.Line)} }

func (r *Run) inFrame(f *frame, action func()) {
	outer := r.frame
	r.frame = f
	defer func() { r.frame = outer }()
	action()
}
