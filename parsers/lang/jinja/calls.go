package jinja

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// Args are the arguments of a call.
type Args struct {
	Positional []Value
	Names      []string
	Named      []Value
}

// Get gives the argument at a position or of a name, or Undefined.
func (a Args) Get(position int, name string) Value {
	if v := a.find(position, name); v != nil {
		return v
	}
	return Undefined{name}
}

func (a Args) find(position int, name string) Value {
	if position >= 0 && position < len(a.Positional) {
		return a.Positional[position]
	}
	if i := slices.Index(a.Names, name); i >= 0 {
		return a.Named[i]
	}
	return nil
}

func (a Args) all() []Value { return slices.Concat(a.Positional, a.Named) }

// A Function is written in Go. Its arguments are resolved.
type Function struct {
	run func(r *Renderer, a Args) Value
}

// Func makes a function.
func Func(run func(r *Renderer, a Args) Value) *Function { return &Function{run} }

// A Callable is a Native that can also be called.
type Callable interface {
	Call(r *Renderer, a Args) Value
}

// A closure is a macro with the scope that it was defined in.
type closure struct {
	*Macro
	scope *scope
}

func (r *Renderer) arguments(list []argument, evaluate func(expression) Value) (a Args) {
	for _, given := range list {
		switch v := evaluate(given.value); given.name {
		case "":
			a.Positional = append(a.Positional, v)
		case "*":
			items, _ := r.Items(r.Resolve(v))
			a.Positional = append(a.Positional, items...)
		case "**":
			entries := r.Entries(r.Resolve(v))
			for i, key := range entries.Keys {
				a.Names, a.Named = append(a.Names, r.Text(key).Text), append(a.Named, entries.Values[i])
			}
		default:
			a.Names, a.Named = append(a.Names, given.name), append(a.Named, v)
		}
	}
	return a
}

func (r *Renderer) call(x *call) Value {
	var callee Value
	if method, ok := x.callee.(*attribute); ok {
		of := r.value(method.of)
		if IsUnknown(of) {
			return r.derived(of, method.name, r.arguments(x.arguments, r.value).all()...)
		}
		if run := r.method(of, method.name); run != nil {
			return run(r.arguments(x.arguments, r.value))
		}
		callee = r.Attribute(of, method.name)
	} else {
		callee = r.value(x.callee)
	}
	switch callee.(type) {
	case *Macro, *closure:
		return r.invoke(callee, r.arguments(x.arguments, r.evaluate))
	}
	return r.invoke(callee, r.arguments(x.arguments, r.value))
}

// Call calls a macro or a function.
func (r *Renderer) Call(callee Value, a Args) Value { return r.Resolve(r.invoke(callee, a)) }

func (r *Renderer) invoke(callee Value, a Args) Value {
	if r.State == nil {
		return None
	}
	name := "a value"
	switch f := callee.(type) {
	case *Macro:
		return r.expand(f, nil, a)
	case *closure:
		return r.expand(f.Macro, f.scope, a)
	case *Function:
		return f.run(r, a)
	case Callable:
		return f.Call(r, a)
	case Undefined:
		name = f.Name
	case *eval.String:
		if IsUnknown(f) {
			name = f.Name()
		}
	}
	mentioned := name
	for _, v := range a.all() {
		if mentioned += " " + r.Text(r.Resolve(v)).Text; isPrintable(v) { // a table, of which it may read anything
			mentioned += "; select * from " + r.Text(v).Text
		}
	}
	r.GapAbout(mentioned, graph.GapUnsupported, name, "%s is called, but is no macro that is known, so what it gives is missing", name)
	return r.Unknown(name, a)
}

func isPrintable(v Value) bool {
	_, ok := v.(Printable)
	return ok
}

// Unknown stands for what a call gives. Calls with the same arguments give the same.
func (r *Renderer) Unknown(name string, a Args) Value {
	return r.derived(new(eval.Unknown(strings.ReplaceAll(name, " ", "_"))), "call", a.all()...)
}

func (r *Renderer) expand(m *Macro, outer *scope, a Args) Value {
	return r.enter(outer, func() {
		for i, name := range m.parameters {
			if v := a.find(i, name); v != nil {
				r.assign(name, v)
			} else if m.defaults[i] == nil {
				r.assign(name, Undefined{name})
			} else {
				r.fork(func() { r.assign(name, r.evaluate(m.defaults[i])) })
			}
		}
		if caller := a.find(-1, "caller"); caller != nil {
			r.assign("caller", caller)
		}
		if m.variadic {
			r.fork(func() { r.assignRest(m, a) })
		}
		r.statements(m.body)
	})
}

func (r *Renderer) assignRest(m *Macro, a Args) {
	rest, named := &eval.List{}, &eval.Map{}
	for _, v := range a.Positional[min(len(m.parameters), len(a.Positional)):] {
		rest.Items = append(rest.Items, r.Resolve(v))
	}
	for i, name := range a.Names {
		if !slices.Contains(m.parameters, name) && name != "caller" {
			named = r.with(named, Str(name), r.Resolve(a.Named[i]))
		}
	}
	r.assign("varargs", rest)
	r.assign("kwargs", r.NewObject(named))
}
