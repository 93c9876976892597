package program

import (
	"cmp"
	"math"
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A Function is one of the program's own, with the variables that it sees.
type Function struct {
	def       *Node
	scope     *scope
	defaults  []Value
	class     *Type
	self      Value
	preset    *Call // the arguments of a partial function
	overloads []*Function
	isStatic  bool
	takesType bool
}

// Name is empty for a lambda.
func (f *Function) Name() string { return f.def.Text }

// Takes reports whether the function has a parameter of a name.
func (f *Function) Takes(name string) bool {
	return slices.ContainsFunc(f.def.Kids[1:], func(p *Node) bool { return p.Text == name })
}

func (r *Run) function(n *Node, in *scope) *Function {
	f := &Function{def: n, scope: in}
	for s := in; s != nil && !s.captured; s = s.parent {
		s.captured = true
	}
	for i, p := range n.Kids[1:] {
		if len(p.Kids) > 0 && p.Kids[0] != nil && !in.module.Language.Declares {
			f.defaults = append(f.defaults, make([]Value, i+1-len(f.defaults))...)
			f.defaults[i] = r.value(p.Kids[0])
		}
	}
	return f
}

// define binds a function or class to its name.
func (r *Run) define(in *scope, n *Node) {
	def := n
	if n.Kind == Decorate {
		def = n.Kids[0]
	}
	var v Value
	if old := in.first[def.Text]; def.Kind == Class {
		class := r.class(def, r.frame.scope)
		if other, ok := old.(*Type); ok && other.def != def && other.def.Has(Singleton) != def.Has(Singleton) {
			if def.Has(Singleton) {
				other.companion = class
			} else {
				class.companion, in.first[def.Text] = other, class
			}
			return
		}
		v = class
	} else {
		f := r.function(def, r.frame.scope)
		if other, ok := old.(*Function); ok && in.module.Language.Declares && other.def != def {
			other.overloads = append(other.overloads, f)
			return
		}
		v = f
	}
	if n.Kind == Decorate {
		for _, decorator := range slices.Backward(n.Kids[1:]) {
			v = r.decorate(v, decorator)
		}
	}
	in.set(r, def.Text, v)
}

// decorate leaves a function as it is, unless the decorator is the program's own or the Library knows it.
func (r *Run) decorate(v Value, decorator *Node) Value {
	if f, ok := v.(*Function); ok && decorator.Kind == Name {
		switch decorator.Text {
		case "staticmethod", "classmethod":
			f.isStatic, f.takesType = true, decorator.Text == "classmethod"
			return f
		case "property", "cached_property":
			bare := *f.def
			bare.Flags |= Bare
			f.def = &bare
			return f
		}
	}
	c := &Call{Name: "@", On: r.value(decorator), Args: []Value{v}, Called: true, At: r.origin(decorator)}
	if own, ok := c.On.(*Function); ok {
		if wrapped, isFunction := r.Invoke(own, c).(*Function); isFunction {
			return wrapped
		}
	} else if known := r.Library.Call(c); known != nil {
		return known
	}
	return v
}

func (r *Run) arguments(nodes []*Node, at *Node) *Call {
	c := &Call{Called: true, At: r.origin(at), Args: make([]Value, 0, len(nodes))}
	for _, n := range nodes {
		v := r.value(n)
		switch items, isList := r.spread(n, v); {
		case n.Kind == Named:
			c.Named = append(c.Named, Argument{n.Text, v})
		case n.Kind == Spread && n.Text == "**":
			if entries := r.Entries(v); entries != nil {
				for i, key := range entries.Keys {
					c.Named = append(c.Named, Argument{r.Text(key).Text, entries.Values[i]})
				}
			}
		case isList:
			c.Args = append(c.Args, items...)
		default:
			c.Args = append(c.Args, v)
		}
	}
	return c
}

func (r *Run) spread(n *Node, v Value) ([]Value, bool) {
	if n.Kind != Spread {
		return nil, false
	}
	return r.Items(v)
}

// apply makes a call. What one of the program's own functions gives may be an *eval.Either.
func (r *Run) apply(n *Node) Value {
	callee := n.Kids[0]
	var on, function Value
	switch callee.Kind {
	case Member:
		on = r.value(callee.Kids[0])
		function = r.ownMember(on, callee.Text)
	case Name:
		function = r.lookUp(r.frame.scope, callee.Text)
	default:
		function = r.value(callee)
	}
	c := r.arguments(n.Kids[1:], callee)
	if f, ok := function.(*Function); ok && f.def.Has(Bare) && len(c.Args) > 0 && len(f.def.Kids) == 1 {
		function = r.Invoke(f, &Call{At: c.At})
	}
	switch class, isType := function.(*Type); {
	case r.m.State == nil:
		return None{}
	case isType && n.Has(Constructs):
		return r.construct(class, c)
	case function != nil && (callee.Kind != Name || callee.Text != "this"):
		if f, ok := function.(*Function); ok {
			return r.call(f.overloadFor(r, c), c)
		}
		return r.Invoke(function, c)
	}
	if c.Name, c.On = callee.Text, on; on == nil {
		return r.builtin(c)
	}
	return r.Method(c)
}

// Invoke calls any value with the arguments of a call.
func (r *Run) Invoke(function Value, c *Call) Value {
	switch f := function.(type) {
	case *Function:
		return r.settled(r.call(f.overloadFor(r, c), c))
	case *Type:
		if object := cmp.Or(f.companion, f); object.def.Has(Singleton) {
			if apply := r.memberOfInstance(r.singleton(object), "apply"); apply != nil {
				return r.Invoke(apply, c)
			}
		}
		return r.construct(f, c)
	case *Instance:
		for _, name := range [...]string{"__call__", "apply"} {
			if own := r.memberOfInstance(f, name); own != nil {
				return r.Invoke(own, c)
			}
		}
	case *eval.Object:
		if len(c.Args) == 1 {
			return r.index(f, c.Args[0], &Node{Line: int32(c.At.Line)})
		}
	case *Call:
		if !f.Called && f.Name != "[]" {
			own := &Call{Name: f.Name, On: f.On, Args: c.Args, Named: c.Named, Called: true, At: c.At}
			if _, isImported := f.On.(*Call); isImported || f.On == nil {
				return r.builtin(own)
			}
			return r.Method(own)
		}
	}
	return r.ask(&Call{Name: "()", On: function, Args: c.Args, Named: c.Named, Called: true, At: c.At})
}

// overloadFor picks the definition that takes so many arguments, and is not the one that is making the call.
func (f *Function) overloadFor(r *Run, c *Call) *Function {
	if len(f.overloads) == 0 {
		return f
	}
	best, bestFit := f, -1
	for _, other := range append([]*Function{f}, f.overloads...) {
		fit, params := 0, other.def.Kids[1:]
		if len(params) == len(c.Args)+len(c.Named) {
			fit = 4
		} else if len(params) > len(c.Args) || len(params) > 0 && params[len(params)-1].Has(Rest) {
			fit = 2
		}
		if r.running[other.def] == 0 {
			fit++
		}
		if fit > bestFit {
			own := *other
			own.self, own.class, own.scope = f.self, f.class, f.scope
			best, bestFit = &own, fit
		}
	}
	return best
}

func (r *Run) call(f *Function, c *Call) Value {
	const recursion = 2
	if r.m.State == nil {
		return None{}
	}
	body := f.def.Kids[0]
	if body == nil || r.depth >= maxCallDepth || r.running[f.def] >= recursion && f.def.Text != "" && len(r.m.Decided) > 0 {
		return r.Unknown(cmp.Or(f.def.Text, "value"), c.Args...)
	}
	r.depth++
	r.running[f.def]++
	defer func() { r.depth--; r.running[f.def]-- }()
	r.reached[body] = true
	r.m.Spend(2)
	own := &frame{scope: r.newScope(f.scope), function: f}
	var result Value
	r.inFrame(own, func() {
		decisions := len(r.m.Decided)
		r.bindParameters(f, c)
		r.m.Set(own.resultKey(), None{})
		r.surviving(func() {
			if f.def.Has(Valued) {
				r.m.Set(own.resultKey(), r.undecided(body))
			} else {
				r.statement(body)
			}
			r.m.Rejoin(own.returns, decisions)
			own.returns = nil
		})
		result = r.m.State.Get(own.resultKey())
	})
	r.m.Set(own.resultKey(), nil)
	if own.scope.release(r); own.yielded != nil {
		return r.finished(own.yielded)
	}
	return cmp.Or[Value](result, None{})
}

func (r *Run) bindParameters(f *Function, c *Call) {
	args, named, own := c.Args, c.Named, r.frame.scope
	if f.preset != nil {
		args, named = slices.Concat(f.preset.Args, args), slices.Concat(named, f.preset.Named)
	}
	if f.self != nil && !own.module.Language.Declares {
		args = append([]Value{f.self}, args...)
	}
	params := f.def.Kids[1:]
	if len(params) == 1 && len(args) > 1 && f.def.Text == "" && !params[0].Has(Rest) { // case (a, b) => takes them as one
		args = []Value{r.NewList(args...)}
	}
	for i, p := range params {
		var v Value
		switch byName := slices.IndexFunc(named, func(arg Argument) bool { return arg.Name == p.Text }); {
		case p.Has(RestByName):
			var keys, values []Value
			for _, arg := range named {
				if !f.Takes(arg.Name) {
					keys, values = append(keys, String(arg.Name)), append(values, arg.Value)
				}
			}
			v = r.NewMap(keys, values)
		case p.Has(Rest):
			v, args = r.NewList(slices.Clone(args)...), nil
		case byName >= 0:
			v = named[byName].Value
		case len(args) > 0:
			v, args = args[0], args[1:]
		case c.Name == guessing:
			v = &Call{Name: p.Text, Carries: c.Carries}
			if i < len(f.defaults) && f.defaults[i] != nil && f.defaults[i] != (None{}) {
				v = f.defaults[i]
			}
		case i < len(f.defaults) && f.defaults[i] != nil:
			v = f.defaults[i]
		case len(p.Kids) > 0 && p.Kids[0] != nil:
			v = r.value(p.Kids[0])
		default:
			if v = r.implicit(p.Text); v == nil {
				v = &Call{Name: p.Text}
			}
		}
		own.set(r, p.Text, v)
	}
}

// implicit gives what the function's surroundings have under the name of a parameter that was left out.
func (r *Run) implicit(name string) Value {
	if !r.Language().BareCalls {
		return nil
	}
	return r.lookUp(r.frame.scope.parent, name)
}

// guessing names a call whose arguments are not known.
const guessing = "guessing"

// Guess calls a function with the given arguments, and unknown ones for the rest, which carry some rows.
func (r *Run) Guess(function Value, carries []Data, args ...Value) Value {
	return r.Invoke(function, &Call{Name: guessing, Args: args, Carries: carries, Called: true})
}

// guessed is Guess for a caller that needs only the rows behind the result, whichever it is.
func (r *Run) guessed(function Value, carries []Data) Value {
	if f, ok := function.(*Function); ok {
		const patience = 8 // runs that show nothing, after which a function is taken to work on cells alone
		if r.fruitless[f.def] >= patience {
			return None{}
		}
		c, found := &Call{Name: guessing, Carries: carries, Called: true}, r.found
		result := r.call(f.overloadFor(r, c), c)
		if r.fruitless[f.def]++; r.found != found || len(r.Carried(result, c)) > len(carries) {
			r.fruitless[f.def] = math.MinInt
		}
		return result
	}
	return r.Guess(function, carries)
}

// GuessNamed is Guess with arguments by name.
func (r *Run) GuessNamed(function Value, args []Value, named []Argument) Value {
	return r.Invoke(function, &Call{Name: guessing, Args: args, Named: named, Called: true})
}

// Method answers a member that the program does not define.
func (r *Run) Method(c *Call) Value {
	if (c.Name == "resolve" || c.Name == "joinpath") && len(c.Args) == 1 && r.IsText(c.Args[0]) && scopeOf(c.On) == nil {
		return r.within(c.On, c.Args[0])
	}
	var v Value
	switch on := c.On.(type) {
	case *Instance:
		v = r.accessor(on, c)
	case *superior:
		return r.callBase(on, c)
	case *Function:
		v = r.functionMember(on, c)
	case *Type:
		v = r.typeMember(on, c)
	case *Call:
		if !c.Called {
			return r.ask(c)
		}
		return r.builtin(c)
	case Data:
	default:
		v = r.valueMethod(c)
	}
	if v != nil {
		return v
	}
	return r.ask(c)
}

func (r *Run) functionMember(f *Function, c *Call) Value {
	switch {
	case c.Name == "__name__":
		return String(f.Name())
	case c.Called && slices.Contains([]string{"apply", "accept", "call", "run", "get", "test", "invoke"}, c.Name):
		return r.Invoke(f, c)
	}
	return nil
}

// ask hands a call to the Library. If that does not know it, any function among its arguments is taken to be called.
func (r *Run) ask(c *Call) Value {
	r.m.Spend(1)
	if r.m.State == nil {
		return None{}
	}
	if r.hasData {
		values := append([]Value{c.On}, c.Args...)
		for _, arg := range c.Named {
			values = append(values, arg.Value)
		}
		c.Carries = r.Carried(values...)
	}
	if v := r.Library.Call(c); v != nil {
		_, isData := v.(Data)
		r.hasData = r.hasData || isData
		return v
	}
	if on := c.Parent(); on != nil && c.Called && len(on.Later) < maxOutcomes*8 {
		if on.Later = append(on.Later, c); on.Called && len(c.Carries) > len(on.Carries) {
			on.Carries = c.Carries // it may have been put there
		}
	}
	r.RunCallbacks(c)
	return c
}

// NoteData tells that a Library has made some Data of its own accord.
func (r *Run) NoteData() { r.hasData = true }

// RunCallbacks evaluates the functions that a call is given, and adds the rows behind their results to its own.
func (r *Run) RunCallbacks(c *Call) {
	run := func(function Value) {
		r.m.Fork(func() {
			c.Carries = r.Carried(&Call{Carries: c.Carries}, r.guessed(function, c.Carries))
		})
	}
	offer := func(v Value) {
		switch v := v.(type) {
		case *Function:
			run(v)
		case *Instance:
			if v.Base != nil && !r.offered[v.Type] && r.Language().Declares { // it implements the library's interface
				r.offered[v.Type] = true
				defer delete(r.offered, v.Type)
				for _, name := range v.Type.scope.order {
					if f, ok := r.memberOfInstance(v, name).(*Function); ok && !f.def.Has(Constructs|Static) && len(f.def.Kids) > 1 || name == "run" || name == "call" {
						run(r.memberOfInstance(v, name))
					}
				}
			}
		}
	}
	if c.Called {
		for _, arg := range c.Args {
			offer(arg)
		}
		for _, arg := range c.Named {
			offer(arg.Value)
		}
	}
}
