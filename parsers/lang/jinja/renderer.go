package jinja

import (
	"fmt"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// An Environment is what a template is rendered in.
type Environment struct {
	// Global gives the value of a name, or nil. It is also asked for the attributes of an unknown, as params.day.
	Global func(name string) Value
	// Load gives the template that another includes or imports. It may be nil.
	Load func(name, from string) (*Template, bool)
	// Open says that the template is given values which are not known here, so that no name is sure to be undefined.
	Open bool
}

// A Renderer renders in one environment, within one budget.
type Renderer struct {
	*eval.Machine
	// Gaps has what could not be followed, once for each place.
	Gaps []graph.Gap

	frame
	env       Environment
	scopes    []*scope // whose variables the running macros will clear
	failures  []*eval.Escape
	readLocal bool // the expression at hand has read a variable that the template set
}

// A frame is the place that is being rendered.
type frame struct {
	at      []eval.Mark // one
	scope   *scope
	depth   int
	loop    *loop
	returns *[]*eval.Escape
	blocks  map[string]*Macro // that override those of the template which is extended
}

// A scope owns variables, which are kept in the state.
type scope struct {
	owner *eval.Object
	names []string
	outer *scope
}

var (
	rendering = new(eval.Object)
	output    = eval.Key{Owner: rendering, Name: "output"} // a *eval.Rope
	result    = eval.Key{Owner: rendering, Name: "result"} // of the macro that is ending

	nothingWritten = new(eval.Rope)
)

// NewRenderer gives a renderer whose gaps are at a line until a template says otherwise.
func NewRenderer(env Environment, at eval.Origin) *Renderer {
	r := &Renderer{Machine: eval.New(limits), env: env, frame: frame{at: []eval.Mark{{Origin: at}}}}
	r.Join = r.join
	r.State.Put(output, nothingWritten)
	return r
}

// Do runs an action that renders or calls, and gives the texts that its result could be. If a limit is passed, or every
// way ends in an error, there is a gap and no text.
func (r *Renderer) Do(action func() Value) (variants []eval.String) {
	start := r.frame
	if r.Decided = nil; r.State == nil { // the last action failed
		r.State = eval.NewState()
		r.State.Put(output, nothingWritten)
	}
	defer func() { r.frame = start }()
	err := r.Run(func() {
		r.fork(func() { r.Set(result, r.printable(action())) })
		if r.State == nil {
			r.Gap(graph.GapUnsupported, "", "the template always raises an error")
			return
		}
		var all bool
		if variants, all = r.Variants(r.State.Get(result), maxVariants); !all {
			r.Gap(graph.GapLimit, "", "unknown tests combine in more than %d ways, so their arms were read in only some combinations", maxVariants)
		}
	})
	if err != nil {
		r.State = nil
		r.Gap(graph.GapLimit, "", "%v, so it was not rendered", err)
	}
	return variants
}

// Render gives the text of a template, or what it returns.
func (r *Renderer) Render(t *Template) Value {
	return r.enter(nil, func() { r.topLevel(t) })
}

// RenderStart renders a template's top level up to the last statement that names one of the variables.
func (r *Renderer) RenderStart(t *Template, names func(string) bool) {
	end := len(t.body)
	for end > 0 && !mentions(t.body[end-1].node, names) {
		end--
	}
	r.Render(&Template{body: t.body[:end]})
}

// At is the line that is being rendered.
func (r *Renderer) At() eval.Origin { return r.at[0].Origin }

// Gap reports something about the line that is being rendered.
func (r *Renderer) Gap(code, subject, format string, args ...any) {
	r.GapAbout("", code, subject, format, args...)
}

// GapAbout is Gap where a text names all that may be missing.
func (r *Renderer) GapAbout(text, code, subject, format string, args ...any) {
	gap := graph.Gap{File: r.At().File, Line: r.At().Line, Severity: graph.Warning, Code: code, Subject: subject, Message: fmt.Sprintf(format, args...)}
	if len(r.Gaps) < maxGaps && !slices.ContainsFunc(r.Gaps, func(g graph.Gap) bool {
		return g.Line == gap.Line && g.File == gap.File && g.Message == gap.Message
	}) {
		if text != "" {
			gap.Mentions = graph.MentionsOf(text)
		}
		r.Gaps = append(r.Gaps, gap)
	}
}

// Return ends the running macro with a value.
func (r *Renderer) Return(v Value) {
	if r.returns != nil {
		r.Set(result, v)
		r.Leave(r.returns)
	}
}

// Raise ends the way at hand, which no real run takes. With no test behind it, what the template was told must be at
// fault, so that is a gap and rendering goes on.
func (r *Renderer) Raise() {
	if len(r.Decided) > 0 {
		r.Leave(&r.failures)
	} else {
		r.Gap(graph.GapUnsupported, "", "the template raises an error here, and was rendered as if it did not")
	}
}

// fork starts each way through an action at the same place.
func (r *Renderer) fork(action func()) {
	start := r.frame
	r.Fork(func() {
		r.frame = start
		action()
	})
	r.frame = start
}

func (r *Renderer) descend() {
	if r.depth++; r.depth > maxDepth {
		r.Stop("macros, tags and expressions nest more than %d deep", maxDepth)
	}
}

func (r *Renderer) open(outer *scope) *scope {
	r.scope = &scope{owner: r.NewObject(nil), outer: outer}
	r.scopes = append(r.scopes, r.scope)
	return r.scope
}

func (r *Renderer) clear(s *scope) {
	for _, name := range s.names {
		r.Set(eval.Key{Owner: s.owner, Name: name}, nil)
	}
}

func (r *Renderer) assign(name string, v Value) {
	if r.Spend(len(r.scope.names) / 64); !slices.Contains(r.scope.names, name) {
		r.scope.names = append(r.scope.names, name)
	}
	r.Set(eval.Key{Owner: r.scope.owner, Name: name}, v)
}

// lookUp may give an Either.
func (r *Renderer) lookUp(name string) Value {
	for s := r.scope; s != nil; s = s.outer {
		if r.Spend(len(s.names) / 64); !slices.Contains(s.names, name) {
			continue
		}
		v := r.State.Get(eval.Key{Owner: s.owner, Name: name})
		if mayBeUnset(v) { // one arm did not set it, and sees that of an outer scope
			v = r.Outcome(v)
		}
		if v != nil {
			r.readLocal = true
			return v
		}
	}
	if v := r.env.Global(name); v != nil {
		return v
	}
	if f, ok := functions[name]; ok {
		return f
	}
	if r.env.Open {
		return new(eval.Unknown(name))
	}
	return Undefined{name}
}

func mayBeUnset(v Value) bool {
	either, ok := v.(*eval.Either)
	return v == nil || ok && (mayBeUnset(either.Yes) || mayBeUnset(either.No))
}

// enter runs a body with a scope and an output of its own, and gives its text or what it returns.
func (r *Renderer) enter(outer *scope, body func()) Value {
	saved, written, scopes, decisions := r.frame, r.State.Get(output), len(r.scopes), len(r.Decided)
	var returns []*eval.Escape
	r.descend()
	r.open(outer)
	r.loop, r.returns = nil, &returns
	r.Set(output, nothingWritten)
	body()
	r.Set(result, r.State.Get(output))
	r.Rejoin(returns, decisions)
	v := r.State.Get(result)
	for _, s := range r.scopes[scopes:] {
		r.clear(s)
	}
	r.Set(output, written)
	r.Set(result, nil)
	r.frame, r.scopes = saved, r.scopes[:scopes]
	if v == nil {
		return None
	}
	return v
}

// After this many outcomes, a list that has the items of the others stands for all.
const maxLists = 32

// join keeps text that differs as a rope, which later tests do not multiply.
func (r *Renderer) join(c eval.Choice, splits []eval.Split) {
	for i, s := range splits {
		_, yesIsRope := s.Yes.(*eval.Rope)
		_, noIsRope := s.No.(*eval.Rope)
		outcomes := eval.Outcomes(s.Yes) + eval.Outcomes(s.No)
		switch {
		case yesIsRope && noIsRope, eval.Same(s.Yes, s.No):
		case isText(s.Yes) && isText(s.No):
			splits[i].Joined = nothingWritten.With(eval.OneOf(c, s.Yes, s.No))
		case outcomes > maxLists && longestList(s.Yes, s.No) != nil:
			r.Gap(graph.GapLimit, "", "a list depends on so many unknown tests that only its longest form was read")
			splits[i].Joined = longestList(s.Yes, s.No)
		case outcomes > eval.MaxOutcomes:
			splits[i].Joined = r.tooMany()
		}
	}
}

func (r *Renderer) tooMany() Value {
	r.Gap(graph.GapLimit, "", "a value depends on so many unknown tests that it counts as unknown")
	return new(r.Fresh("value"))
}

// longestList gives the list that has the items of all that two values could be, or nil.
func longestList(a, b Value) *eval.List {
	var lists [2]*eval.List
	for i, v := range []Value{a, b} {
		if either, ok := v.(*eval.Either); ok {
			lists[i] = longestList(either.Yes, either.No)
		} else {
			lists[i], _ = v.(*eval.List)
		}
		if lists[i] == nil {
			return nil
		}
	}
	if len(lists[0].Items) < len(lists[1].Items) {
		lists[0], lists[1] = lists[1], lists[0]
	}
	rest := lists[0].Items
	for _, item := range lists[1].Items {
		at := slices.IndexFunc(rest, func(v Value) bool { return eval.Same(v, item) })
		if at < 0 {
			return nil
		}
		rest = rest[at+1:]
	}
	return lists[0]
}
