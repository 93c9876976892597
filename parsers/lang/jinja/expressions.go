package jinja

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// value evaluates an expression on the way at hand.
func (r *Renderer) value(x expression) Value { return r.Resolve(r.evaluate(x)) }

// Resolve decides the choices behind a value, so that it is neither an Either nor a rope.
func (r *Renderer) Resolve(v Value) Value {
	switch v.(type) {
	case *eval.Either, *eval.Rope:
		if r.TooManyWays {
			return r.tooMany()
		}
		v = r.Outcome(v)
	}
	switch v := v.(type) {
	case nil:
		return Undefined{}
	case *eval.Rope:
		return r.Resolve(new(r.Flatten(v)))
	case *eval.String:
		if v.Whole && len(r.Decided) > 0 {
			return new(r.Settled(*v))
		}
	}
	return v
}

// evaluate leaves the choices behind its result open, for what only passes the value on.
func (r *Renderer) evaluate(x expression) Value {
	switch x := x.(type) {
	case nil:
		return Undefined{}
	case *constant:
		return x.value
	case *variable:
		return r.lookUp(x.name)
	}
	r.Spend(1)
	r.descend()
	v := r.compound(x)
	r.depth--
	return v
}

func (r *Renderer) compound(x expression) Value {
	switch x := x.(type) {
	case *attribute:
		return r.attribute(r.value(x.of), x.name)
	case *subscript:
		return r.item(r.value(x.of), r.value(x.key))
	case *slice:
		return r.slice(r.value(x.of), r.value(x.from), r.value(x.to), r.value(x.step))
	case *call:
		return r.call(x)
	case *filter:
		of, args := r.evaluate(x.of), r.arguments(x.arguments, r.value)
		if x.isTest {
			return r.test(x.name, r.Resolve(of), args)
		}
		return r.filter(x.name, of, args)
	case *unary:
		return !r.Truth(r.value(x.of))
	case *binary:
		return r.binary(x)
	case *conditional:
		if r.Truth(r.value(x.test)) {
			return r.evaluate(x.then)
		}
		return r.evaluate(x.otherwise)
	case *sequence:
		items := make([]Value, len(x.items))
		for i, item := range x.items {
			items[i] = r.value(item)
		}
		if x.isTuple {
			return &eval.List{Items: items}
		}
		return r.List(items)
	case *dictionary:
		entries := &eval.Map{}
		for i, key := range x.keys {
			entries = r.with(entries, r.value(key), r.value(x.values[i]))
		}
		return r.NewObject(entries)
	case *captured:
		return r.capture(x.body)
	case *lambda:
		return &closure{x.Macro, r.scope}
	}
	return Undefined{}
}

// Attribute gives v.name.
func (r *Renderer) Attribute(v Value, name string) Value { return r.Resolve(r.attribute(v, name)) }

func (r *Renderer) attribute(of Value, name string) Value {
	var found Value
	switch v := r.contents(of).(type) {
	case Native:
		found = v.Attribute(r, name)
	case *eval.Map:
		found = v.Field(name)
	case *eval.Object:
		found = r.State.Get(eval.Key{Owner: v, Name: name})
	case Undefined:
		return Undefined{v.Name + "." + name}
	case *eval.String:
		if IsUnknown(v) {
			return r.unknownAttribute(v, name)
		}
	}
	if found == nil {
		return Undefined{name}
	}
	return found
}

func (r *Renderer) unknownAttribute(of *eval.String, name string) Value {
	if !isVariable(of) {
		return r.derived(of, name)
	}
	path := of.Name() + "." + name
	if given := r.env.Global(path); given != nil {
		return given
	}
	return r.Sized(eval.Unknown(path))
}

// item gives of[key].
func (r *Renderer) item(of, key Value) Value {
	name, byName := key.(*eval.String)
	index, byIndex := key.(int)
	switch v := r.contents(of).(type) {
	case *eval.Map:
		if found := v.At(key); found != nil {
			return found
		}
		if byName && !name.Known() { // each entry that it could be
			for i, candidate := range v.Keys {
				if i == len(v.Keys)-1 || r.equal(key, candidate) {
					return v.Values[i]
				}
			}
		}
		return Undefined{}
	case *eval.List, *eval.String:
		if byName && name.Known() {
			break
		}
		items, known := r.Items(v)
		if !known || byName {
			return r.derived(of, "item", key)
		}
		if index < 0 {
			index += len(items)
		}
		if byIndex && index >= 0 && index < len(items) {
			return items[index]
		}
		return Undefined{}
	}
	return r.attribute(of, r.Text(key).Text)
}

func (r *Renderer) slice(of, from, to, step Value) Value {
	items, known := r.Items(of)
	if !known || IsUnknown(from) || IsUnknown(to) || IsUnknown(step) {
		return r.derived(of, "slice", from, to, step)
	}
	by, _ := step.(int)
	lowest, highest := 0, len(items)
	if by < 0 {
		lowest, highest = -1, len(items)-1
	}
	bound := func(v Value, fallback int) int {
		n, ok := v.(int)
		if !ok {
			return fallback
		}
		if n < 0 {
			n += len(items)
		}
		return min(max(n, lowest), highest)
	}
	var picked []Value
	if by < 0 {
		for i, end := bound(from, highest), bound(to, lowest); i > end; i += by {
			picked = append(picked, items[i])
		}
	} else {
		for i, end := bound(from, lowest), bound(to, highest); i < end; i += min(max(by, 1), end) {
			picked = append(picked, items[i])
		}
	}
	if _, isString := of.(*eval.String); isString {
		return r.joined(picked, "")
	}
	return r.List(picked)
}
