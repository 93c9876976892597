package program

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// value evaluates an expression on the way at hand. It is never nil.
func (r *Run) value(n *Node) Value {
	if n == nil || r.m.State == nil {
		return None{}
	}
	switch n.Kind {
	case Name:
		return r.called(r.name(n), n)
	case Str:
		return new(eval.Written(n.Text, r.origin(n)))
	case Number:
		return number(n.Text)
	case Constant:
		if n.Text == "null" {
			return None{}
		}
		return n.Text == "true"
	case Joined:
		var j eval.Joiner
		for _, kid := range n.Kids {
			j.Add(r.Text(r.value(kid)))
		}
		return r.m.Sized(j.Result)
	case Member:
		return r.member(r.value(n.Kids[0]), n)
	case Apply:
		return r.settled(r.apply(n))
	case Index:
		return r.index(r.value(n.Kids[0]), r.value(n.Kids[1]), n)
	case Slice:
		return r.slice(r.value(n.Kids[0]), r.value(n.Kids[1]), r.value(n.Kids[2]))
	case Binary:
		return r.binary(n)
	case Unary:
		return r.unary(n)
	case List:
		return r.NewList(r.arguments(n.Kids, n).Args...)
	case Dict:
		return r.dict(n)
	case Collect:
		return r.collect(n)
	case Yield:
		if r.frame.yielded == nil {
			r.frame.yielded = r.NewList()
		}
		r.addTo(r.frame.yielded, r.value(n.Kids[0]), n.Text == "from")
	case Func:
		return r.function(n, r.frame.scope)
	case Class:
		return r.class(n, r.frame.scope)
	case Named, Spread:
		return r.value(n.Kids[0])
	case Assign:
		return r.settled(r.assignment(n))
	case If:
		if r.truth(r.value(n.Kids[0])) {
			return r.value(n.Kids[1])
		}
		return r.value(n.Kids[2])
	case Block:
		return r.settled(r.blockValue(n))
	case Try:
		key := eval.Key{Owner: r.m.NewObject(nil), Name: "value"}
		r.try(n, func(body *Node) { r.m.Set(key, r.value(body)) })
		v := r.m.State.Get(key)
		r.m.Set(key, nil)
		return r.settled(v)
	case Switch:
		return r.value(n.Kids[0])
	case Unknown:
		return &Call{Name: "value", Called: true, At: r.origin(n), Args: []Value{String(n.Text)}}
	default:
		r.step(n)
	}
	return None{}
}

// undecided is value for what is only stored. It may give an *eval.Either, since to decide one runs the statement again.
func (r *Run) undecided(n *Node) Value {
	switch {
	case n == nil || r.m.State == nil:
	case n.Kind == Apply:
		return r.apply(n)
	case n.Kind == Block:
		return r.blockValue(n)
	}
	return r.value(n)
}

// valueFor evaluates what is to be bound to a target.
func (r *Run) valueFor(target, n *Node) Value {
	if target.Kind == Name {
		return r.undecided(n)
	}
	return r.value(n)
}

func number(text string) Value {
	text = strings.ReplaceAll(strings.TrimRight(text, "lL"), "_", "")
	if n, err := strconv.ParseInt(text, 0, 0); err == nil {
		return int(n)
	}
	n, _ := strconv.ParseFloat(strings.TrimRight(text, "fFdD"), 64)
	return n
}

func (r *Run) name(n *Node) Value {
	if v := r.lookUp(r.frame.scope, n.Text); v != nil {
		return v
	}
	if n.Text == "super" && r.Language().Declares {
		return r.super()
	}
	return r.ask(&Call{Name: n.Text, At: r.origin(n)})
}

// called gives the result of a function that needs no brackets, the instance of an object, and any other value itself.
func (r *Run) called(v Value, at *Node) Value {
	switch v := v.(type) {
	case *Function:
		if v.def.Has(Bare) || r.Language().BareCalls && v.def.Text != "" && len(v.def.Kids) == 1 {
			return r.Invoke(v, &Call{At: r.origin(at)})
		}
	case *Type:
		if v.def.Has(Singleton) {
			return r.singleton(v)
		}
	}
	return v
}

func (r *Run) member(on Value, n *Node) Value {
	if v := r.ownMember(on, n.Text); v != nil {
		return r.called(v, n)
	}
	return r.Method(&Call{Name: n.Text, On: on, At: r.origin(n)})
}

// Member gives a member of a module, class or instance, or nil.
func (r *Run) Member(on Value, name string) Value { return r.ownMember(on, name) }

func (r *Run) ownMember(on Value, name string) Value {
	switch on := on.(type) {
	case *Module:
		return r.memberOfModule(on, name)
	case *Instance:
		return r.memberOfInstance(on, name)
	case *Type:
		return r.memberOfType(on, name, nil)
	case *superior:
		return r.memberOfBases(on.class, name, on.instance)
	}
	return nil
}

func (r *Run) index(on, key Value, at *Node) Value {
	switch held := r.contents(on).(type) {
	case *eval.List:
		if i, ok := key.(int); ok && i < len(held.Items) && i >= -len(held.Items) {
			return held.Items[(i+len(held.Items))%len(held.Items)]
		}
		return r.anyOf(held.Items, key)
	case *eval.Map:
		if v := r.entry(held, key); v != nil {
			return v
		}
		return r.Unknown(r.labelFor(key), on)
	case *eval.String:
		if i, ok := key.(int); ok && i != -1 {
			return r.slice(on, i, i+1)
		}
		return r.slice(on, key, None{})
	}
	return r.ask(&Call{Name: "[]", On: on, Args: []Value{key}, Label: r.keyLabel(key), At: r.origin(at)})
}

func (r *Run) keyLabel(key Value) string {
	if s, ok := key.(*eval.String); ok && s.Text != "" && WordEnd(s.Text, 0, ".") == len(s.Text) {
		return s.Text
	}
	return ""
}

func (r *Run) labelFor(key Value) string { return cmp.Or(r.keyLabel(key), "value") }

// entry finds a key. One that is not known may be any.
func (r *Run) entry(entries *eval.Map, key Value) Value {
	if v := entries.At(key); v != nil || !isUnknown(key) {
		return v
	}
	wanted := r.Text(key)
	for i, own := range entries.Keys {
		if i >= maxOutcomes {
			break
		}
		if i == len(entries.Keys)-1 || r.m.Equal(wanted, r.Text(own)) {
			return entries.Values[i]
		}
	}
	return nil
}

// anyOf gives each of a few items in turn, for an index that is not known.
func (r *Run) anyOf(items []Value, key Value) Value {
	if len(items) > maxOutcomes || len(items) == 0 || !isUnknown(key) && !isUnknown(items[len(items)-1]) {
		return r.Unknown("item", &eval.List{Items: items}, key)
	}
	for i, item := range items[:len(items)-1] {
		if isUnknown(key) && r.m.Decide(eval.Equals(identity(key), strconv.Itoa(i))) {
			return item
		}
	}
	return items[len(items)-1]
}

func isUnknown(v Value) bool {
	s, isText := v.(*eval.String)
	_, isCall := v.(*Call)
	return isCall || isText && !s.Known()
}

func (r *Run) slice(on, from, to Value) Value {
	bounds := func(size int) (start, end int, known bool) {
		place := func(v Value, otherwise int) int {
			switch n, isNumber := v.(int); {
			case !isNumber:
				known = known && v == None{}
				return otherwise
			case n < 0:
				return max(size+n, 0)
			default:
				return min(n, size)
			}
		}
		known = true
		start, end = place(from, 0), place(to, size)
		return start, max(start, end), known
	}
	switch held := r.contents(on).(type) {
	case *eval.List:
		start, end, _ := bounds(len(held.Items))
		return r.NewList(slices.Clone(held.Items[start:end])...)
	case *eval.String:
		before, after := held.KnownEnds()
		start, end, known := bounds(len(held.Text))
		if held.Known() && known || known && start <= len(before) && (end <= len(before) || end >= len(held.Text)-len(after) && to != end) {
			return new(held.Slice(start, end))
		}
		if strings.Contains(held.Text, "${date}") {
			return r.Unknown("today")
		}
		return r.Unknown(cmp.Or(held.Name(), "text")[:WordEnd(cmp.Or(held.Name(), "text"), 0, "")], on, from, to)
	}
	return r.ask(&Call{Name: "[:]", On: on, Args: []Value{from, to}})
}

func (r *Run) dict(n *Node) Value {
	var keys, values []Value
	for _, kid := range n.Kids {
		if kid.Kind != Spread {
			keys, values = append(keys, r.value(kid.Kids[0])), append(values, r.value(kid.Kids[1]))
		} else if other := r.Entries(r.value(kid)); other != nil {
			keys, values = append(keys, other.Keys...), append(values, other.Values...)
		}
	}
	return r.NewMap(keys, values)
}

func (r *Run) collect(n *Node) Value {
	f := &frame{scope: r.newScope(r.frame.scope), function: r.frame.function, yielded: r.NewList()}
	r.inFrame(f, func() { r.statement(n.Kids[0]) })
	f.scope.release(r)
	if n.Text == "map" {
		return r.mapOfPairs(r.finished(f.yielded))
	}
	return r.finished(f.yielded)
}

func (r *Run) mapOfPairs(pairs Value) Value {
	var keys, values []Value
	items, _ := r.Items(pairs)
	for _, item := range items {
		if pair, _ := r.Items(item); len(pair) == 2 {
			keys, values = append(keys, pair[0]), append(values, pair[1])
		}
	}
	return r.NewMap(keys, values)
}
