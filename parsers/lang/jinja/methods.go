package jinja

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A method is one of Python's, bound to its string, list or map.
type method func(a Args) Value

// Method gives a method of a string, list or map as a function.
func (r *Renderer) Method(of Value, name string) Value {
	if run := r.method(of, name); run != nil {
		return Func(func(_ *Renderer, a Args) Value { return run(a) })
	}
	return Undefined{name}
}

func (r *Renderer) method(of Value, name string) method {
	object, _ := of.(*eval.Object)
	// The contents are read when it is called, since its arguments may change them.
	switch held := r.contents(of).(type) {
	case *eval.String:
		return r.stringMethod(*held, name)
	case *eval.List:
		if slices.Contains([]string{"append", "add", "extend", "update", "insert", "pop", "remove", "discard", "clear", "sort", "reverse"}, name) && object != nil {
			return func(a Args) Value { return r.changeList(object, name, a) }
		}
		return r.listMethod(held.Items, name)
	case *eval.Map:
		if slices.Contains([]string{"update", "pop", "setdefault", "clear", "__setitem__"}, name) && object != nil {
			return func(a Args) Value { return r.changeMap(object, name, a) }
		}
		return r.mapMethod(held, name)
	}
	return nil
}

func (r *Renderer) listMethod(items []Value, name string) method {
	others := func(a Args, wanted bool) Value {
		return r.List(slices.DeleteFunc(slices.Clone(items), func(v Value) bool { return r.contains(a.Get(0, ""), v) != wanted }))
	}
	switch name {
	case "copy", "values", "list":
		return func(Args) Value { return r.List(slices.Clip(items)) }
	case "index":
		return func(a Args) Value {
			return slices.IndexFunc(items, func(v Value) bool { return r.equal(v, a.Get(0, "")) })
		}
	case "count":
		return func(a Args) Value {
			return len(slices.DeleteFunc(slices.Clone(items), func(v Value) bool { return !r.equal(v, a.Get(0, "")) }))
		}
	case "intersection", "difference":
		return func(a Args) Value { return others(a, name == "intersection") }
	case "union":
		return func(a Args) Value {
			return r.filter("unique", r.operate("+", &eval.List{Items: items}, a.Get(0, "")), Args{Positional: []Value{true}})
		}
	}
	return nil
}

func (r *Renderer) changeList(o *eval.Object, name string, a Args) (answer Value) {
	list, ok := r.Contents(o).(*eval.List)
	if !ok {
		return None
	}
	items, first := list.Items, a.Get(0, "")
	position := func(v Value, fallback int) int {
		n, ok := v.(int)
		if !ok {
			n = fallback
		}
		if n < 0 {
			n += len(items)
		}
		return min(max(n, 0), len(items))
	}
	switch answer = None; name {
	case "append", "add", "extend", "update":
		more := []Value{first}
		if name == "extend" || name == "update" {
			if items, known := r.Items(first); known {
				more = items
			}
		}
		if name == "add" && r.contains(list, first) {
			return None
		}
		if list = list.With(more...); len(list.Items) > maxItems {
			r.reserveItems(len(list.Items))
		}
		r.Change(o, list)
		return None
	case "insert":
		items = slices.Insert(slices.Clone(items), position(first, 0), a.Get(1, ""))
	case "pop":
		if at := position(first, -1); at < len(items) {
			answer, items = items[at], slices.Delete(slices.Clone(items), at, at+1)
		}
	case "remove", "discard":
		if at := slices.IndexFunc(items, func(v Value) bool { return r.equal(v, first) }); at >= 0 {
			items = slices.Delete(slices.Clone(items), at, at+1)
		}
	case "clear":
		items = nil
	case "sort":
		items = r.sorted(items, None, true, r.Truth(a.Get(-1, "reverse")))
	case "reverse":
		items = slices.Clone(items)
		slices.Reverse(items)
	}
	r.reserveItems(len(items))
	r.Change(o, &eval.List{Items: items})
	return answer
}

func (r *Renderer) mapMethod(entries *eval.Map, name string) method {
	switch name {
	case "items", "iteritems":
		return func(Args) Value { return r.List(pairsOf(entries)) }
	case "keys":
		return func(Args) Value { return r.List(slices.Clip(entries.Keys)) }
	case "values":
		return func(Args) Value { return r.List(slices.Clip(entries.Values)) }
	case "copy":
		return func(Args) Value { return r.NewObject(entries) }
	case "get":
		return func(a Args) Value {
			if key := a.Get(0, "key"); r.contains(entries, key) {
				return r.item(entries, r.Resolve(key))
			}
			return OrNone(a.Get(1, "default"))
		}
	}
	return nil
}

// OrNone gives None for what is absent.
func OrNone(v Value) Value {
	if IsAbsent(v) {
		return None
	}
	return v
}

func (r *Renderer) changeMap(o *eval.Object, name string, a Args) (answer Value) {
	entries, key := r.Entries(o), a.Get(0, "")
	switch answer = entries.At(key); name {
	case "update":
		entries, answer = r.updated(entries, a), None
	case "__setitem__":
		entries, answer = r.with(entries, key, a.Get(1, "")), None
	case "clear":
		entries, answer = &eval.Map{}, None
	case "pop":
		r.reserveItems(len(entries.Keys))
		entries = entries.Without(key)
	case "setdefault":
		if answer == nil {
			entries = r.with(entries, key, OrNone(a.Get(1, "")))
		}
	}
	if r.Change(o, entries); answer == nil {
		return OrNone(a.Get(1, ""))
	}
	return answer
}

// updated adds what dict(...) and update(...) take: a map or pairs, and named values.
func (r *Renderer) updated(entries *eval.Map, a Args) *eval.Map {
	from := a.Get(0, "")
	pairs, _ := r.Items(from)
	if given, ok := r.contents(from).(*eval.Map); ok {
		pairs = pairsOf(given)
	}
	for _, pair := range pairs {
		r.Spend(1)
		entries = r.with(entries, r.item(pair, 0), r.item(pair, 1))
	}
	for i, name := range a.Names {
		entries = r.with(entries, Str(name), a.Named[i])
	}
	return entries
}
