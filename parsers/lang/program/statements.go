package program

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

type loop struct{ breaks, continues []*eval.Escape }

// statement evaluates a node once for each answer to its unknown tests.
func (r *Run) statement(n *Node) {
	if n == nil || r.m.State == nil {
		return
	}
	r.m.Spend(1)
	if n.Kind == Block {
		r.block(n)
		return
	}
	if isMessage(n) {
		return
	}
	state, decided, left := r.m.State, r.m.Decided, r.waysLeft()
	r.forking(func() { r.step(n) })
	if r.m.State == nil && r.waysLeft() == left { // tests that were taken for one have ruled out every way
		r.m.State, r.m.Decided = state, decided
	}
}

func (r *Run) waysLeft() int {
	n := len(*r.raised) + len(r.frame.returns)
	if l := r.frame.loop; l != nil {
		n += len(l.breaks) + len(l.continues)
	}
	return n
}

// forking runs a statement's action, which starts with no variable in doubt.
func (r *Run) forking(action func()) {
	outer := r.doubts
	defer func() { r.doubts = outer }()
	r.m.Fork(func() {
		r.doubts = doubts{}
		action()
	})
}

// isMessage is true of a line that only logs some values.
func isMessage(n *Node) bool {
	if n.Kind != Apply || !slices.Contains([]string{"print", "println", "info", "debug", "warn", "warning"}, n.Kids[0].Text) {
		return false
	}
	calls := false
	for _, kid := range n.Kids {
		kid.Walk(func(n *Node) bool {
			calls = calls || n.Kind == Apply && !slices.Contains([]string{"len", "str", "format"}, n.Kids[0].Text)
			return !calls
		})
	}
	return !calls
}

// blockValue gives that of the last statement, undecided.
func (r *Run) blockValue(n *Node) Value {
	last := len(n.Kids) - 1
	if last < 0 {
		return None{}
	}
	r.hoist(n)
	for _, kid := range n.Kids[:last] {
		r.statement(kid)
	}
	key := eval.Key{Owner: r.m.NewObject(nil), Name: "value"}
	r.forking(func() { r.m.Set(key, r.undecided(n.Kids[last])) })
	v := r.m.State.Get(key)
	r.m.Set(key, nil)
	return cmp.Or[Value](v, None{})
}

func (r *Run) settled(v Value) Value {
	if either, ok := v.(*eval.Either); ok && !r.mayDecide(either) {
		return r.Unknown("value", either)
	}
	if v = r.m.Outcome(v); v == nil {
		return None{}
	}
	return v
}

func (r *Run) block(n *Node) {
	r.hoist(n)
	for _, kid := range n.Kids {
		r.statement(kid)
	}
}

// hoist defines a block's functions and classes ahead of its statements, where the language does.
func (r *Run) hoist(n *Node) {
	if !r.Language().Declares {
		return
	}
	for _, kid := range n.Kids {
		if kid.Text != "" && (kid.Kind == Func || kid.Kind == Class) {
			r.define(r.frame.scope, kid)
		}
	}
}

func (r *Run) step(n *Node) {
	switch n.Kind {
	case Func, Class, Decorate:
		if !r.Language().Declares {
			r.define(r.frame.scope, n)
		}
	case Assign:
		r.assignment(n)
	case Declare:
		var v Value = None{}
		if n.Kids[1] != nil {
			v = r.valueFor(n.Kids[0], n.Kids[1])
		}
		r.bind(n.Kids[0], v, true)
	case If:
		if r.truth(r.value(n.Kids[0])) {
			r.statement(n.Kids[1])
		} else {
			r.statement(n.Kids[2])
		}
	case For:
		r.forEach(n)
	case While:
		r.while(n)
	case Switch:
		r.looping(func(*loop) { r.statement(n.Kids[0]) })
	case Try:
		r.try(n, r.statement)
	case With:
		v := r.value(n.Kids[0])
		if n.Kids[1] != nil {
			r.bind(n.Kids[1], v, true)
		}
		defer r.Library.Within(v)()
		r.statement(n.Kids[2])
	case Return:
		if n.Kids[0] != nil {
			r.m.Set(r.frame.resultKey(), r.undecided(n.Kids[0]))
		}
		r.m.Leave(&r.frame.returns)
	case Break, Continue:
		if l := r.frame.loop; l != nil && n.Kind == Break {
			r.m.Leave(&l.breaks)
		} else if l != nil {
			r.m.Leave(&l.continues)
		}
	case Raise:
		r.Exit()
	case Import:
		r.importPath(n)
	case Global:
		r.frame.scope.globals = append(r.frame.scope.globals, n.Text)
	case Broken:
		r.Library.Broken(r.origin(n), n.Text)
	default:
		r.undecided(n)
	}
}

func (f *frame) resultKey() eval.Key { return eval.Key{Owner: f.scope.owner, Name: "return"} }

func (r *Run) assignment(n *Node) Value {
	v := r.valueFor(n.Kids[0], n.Kids[1])
	if n.Text != "" {
		v = r.settled(v)
		old := r.value(n.Kids[0])
		if held, ok := old.(*eval.Object); ok && (n.Text == "+" || n.Text == "++") {
			r.addTo(held, v, n.Text == "++" || !r.Language().Declares)
			return old
		}
		v = r.operate(n.Text, old, v, n)
	}
	r.bind(n.Kids[0], v, false)
	return v
}

// bind sets a name, a member, an item, or a list of those.
func (r *Run) bind(target *Node, v Value, declares bool) {
	switch target.Kind {
	case Name:
		if declares {
			r.frame.scope.set(r, target.Text, v)
		} else {
			r.home(target.Text).set(r, target.Text, v)
		}
	case List:
		items, known := r.Items(v)
		for i, kid := range target.Kids {
			switch {
			case kid.Kind == Spread && known:
				r.bind(kid.Kids[0], r.NewList(items[min(i, len(items)):]...), declares)
			case known && i < len(items):
				r.bind(kid, items[i], declares)
			default:
				r.bind(kid, r.index(v, i, kid), declares)
			}
		}
	case Member:
		on := r.value(target.Kids[0])
		if s := scopeOf(on); s != nil {
			s.set(r, target.Text, v)
		} else {
			r.setItem(target, on, String(target.Text), v)
		}
	case Index, Apply:
		if len(target.Kids) == 2 {
			r.setItem(target, r.value(target.Kids[0]), r.value(target.Kids[1]), v)
		}
	default:
	}
}

func scopeOf(v Value) *scope {
	switch v := v.(type) {
	case *Instance:
		return v.scope
	case *Module:
		return v.scope
	case *Type:
		return v.scope
	}
	return nil
}

func (r *Run) setItem(target *Node, on, key, v Value) {
	if o, ok := on.(*eval.Object); ok {
		r.put(o, key, v)
		return
	}
	// A Library's values never change, so the variable takes the one that this makes.
	if changed, ok := r.ask(&Call{Name: "[]=", On: on, Args: []Value{key, v}, Called: true, At: r.origin(target)}).(Data); ok {
		holder := target.Kids[0]
		for holder.Kind == Member && (holder.Text == "loc" || holder.Text == "iloc" || holder.Text == "at") {
			holder = holder.Kids[0]
		}
		r.bind(holder, changed, false)
	}
}

func (r *Run) looping(run func(*loop)) {
	f, outer, decisions := r.frame, r.frame.loop, len(r.m.Decided)
	l := &loop{}
	f.loop = l
	defer func() { f.loop = outer }()
	run(l)
	r.m.Rejoin(l.breaks, decisions)
	if outer != nil {
		outer.continues = append(outer.continues, l.continues...)
	}
}

func (r *Run) iterate(l *loop, body func()) {
	decisions := len(r.m.Decided)
	body()
	r.m.Rejoin(l.continues, decisions)
	l.continues = nil
}

// elements gives what a loop goes through. Of an unknown collection, one element stands for all.
func (r *Run) elements(v Value, at *Node) []Value {
	if items, known := r.Items(v); known {
		return items
	}
	if _, isNone := v.(None); isNone {
		return nil
	}
	return []Value{r.ask(&Call{Name: "next", On: v, Called: true, At: r.origin(at)})}
}

func (r *Run) forEach(n *Node) {
	items := r.elements(r.value(n.Kids[1]), n)
	r.looping(func(l *loop) {
		isIdle := r.idling()
		for _, item := range items {
			_, counts := item.(int)
			isLast := counts && isIdle()
			if isLast {
				item = r.Unknown("number")
			}
			r.iterate(l, func() {
				if r.m.State != nil {
					r.m.Fork(func() { r.bind(n.Kids[0], item, true); r.statement(n.Kids[2]) })
				}
			})
			if isLast {
				return
			}
		}
	})
}

// idling gives a test for the start of each round of a counting loop: whether it has long found nothing new, as one that
// makes up rows or retries does not.
func (r *Run) idling() func() bool {
	const patience = 5000
	since, found := r.m.Spent(), r.found
	return func() bool {
		if r.found != found {
			since, found = r.m.Spent(), r.found
		}
		return r.m.Spent()-since > patience
	}
}

// while goes on for as long as its test is known, and runs once if it is not.
func (r *Run) while(n *Node) {
	r.looping(func(l *loop) {
		isIdle := r.idling()
		for i, goesOn := 0, true; goesOn && r.m.State != nil; i++ {
			r.m.Fork(func() {
				test := r.value(n.Kids[0])
				_, isUnknown := test.(*Call)
				if goesOn = !isUnknown && n.Kids[0].Kind != Constant && i < maxIterations && !isIdle(); !isUnknown && !r.truth(test) {
					goesOn = false
					return
				}
				r.iterate(l, func() { r.statement(n.Kids[1]) })
				r.statement(n.Kids[2])
			})
		}
	})
}

// try takes each handler for an arm of an unknown test, after the body.
func (r *Run) try(n *Node, run func(*Node)) {
	r.surviving(func() { run(n.Kids[0]) })
	for _, handler := range n.Kids[2:] {
		// The body may have returned, and what a handler writes counts all the same.
		if returns := r.frame.returns; r.m.State == nil && len(returns) > 0 {
			r.aside(returns[len(returns)-1].State, handler)
			continue
		}
		r.m.Fork(func() {
			if r.m.State != nil && r.m.Decide(eval.Question(uint64(handler.Line)<<20|uint64(r.depth), r.File())) {
				r.statement(handler)
			}
		})
	}
	if returns := r.frame.returns; r.m.State == nil && len(returns) > 0 {
		r.aside(returns[len(returns)-1].State, n.Kids[1])
	} else {
		r.statement(n.Kids[1])
	}
}

// aside evaluates a statement in a copy of a state, only for what it tells the Library.
func (r *Run) aside(state *eval.State, n *Node) {
	if n == nil {
		return
	}
	decided, raised := r.m.Decided, r.raised
	defer func() { r.m.State, r.m.Decided, r.raised = nil, decided, raised }()
	r.m.Spend(state.Len() / 16)
	r.m.State, r.raised = state.Clone(), new([]*eval.Escape)
	own := &frame{scope: r.frame.scope, function: r.frame.function}
	r.inFrame(own, func() { r.statement(n) })
	for _, left := range slices.Concat(*r.raised, own.returns) { // or the machine would rule out the real ways that answer alike
		r.m.State = nil
		r.m.Rejoin([]*eval.Escape{left}, len(r.m.Decided))
	}
}
