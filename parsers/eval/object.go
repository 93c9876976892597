package eval

import "slices"

// An Object has an identity, and contents or fields that may change: a list, a map, an instance, a scope. What changes
// is kept in the State, so each arm of a test has its own, and one object can serve many machines at once.
type Object struct {
	Initial Value // its contents until they are changed
	serial  int
}

// NewObject makes an object. Its fields are the keys that it owns.
func (m *Machine) NewObject(contents Value) *Object {
	m.objects++
	return &Object{Initial: contents, serial: m.objects}
}

func (o *Object) order() int {
	if o == nil {
		return 0
	}
	return o.serial
}

// Contents gives what an object holds on the way at hand.
func (m *Machine) Contents(o *Object) Value {
	return m.Outcome(Key{Owner: o}.orInitial(m.State.Get(Key{Owner: o})))
}

// Change replaces what an object holds, for all that refer to it.
func (m *Machine) Change(o *Object, contents Value) { m.Set(Key{Owner: o}, contents) }

// orInitial gives the value of a variable, where an object's contents have one even before they are changed.
func (k Key) orInitial(v Value) Value {
	if v == nil && k.Name == "" && k.Owner != nil {
		return k.Owner.Initial
	}
	return v
}

// A List is a sequence of values.
type List struct {
	Items []Value
	// longest counts the items of the longest list that shares the array, which alone may grow into it.
	longest *int
}

// With gives the list with more items. A chain of them costs what append does.
func (l *List) With(items ...Value) *List {
	next := &List{Items: l.Items, longest: l.longest}
	if l.longest == nil || *l.longest != len(l.Items) {
		next.Items, next.longest = slices.Clip(l.Items), new(int)
	}
	next.Items = append(next.Items, items...)
	*next.longest = len(next.Items)
	return next
}

// Extends reports whether the list starts with another.
func (l *List) Extends(start *List) bool {
	return len(l.Items) >= len(start.Items) && slices.EqualFunc(l.Items[:len(start.Items)], start.Items, Same)
}

// A Map has values by key, in the order that the keys were put in. Strings are the same key if they have the same text.
type Map struct {
	Keys, Values []Value
	// index is shared along a chain of maps that each add a key. It has as many keys as the longest.
	index  map[any]int
	frozen bool
}

// Maps of up to this many keys are searched without an index.
const smallMap = 8

// MapOf makes a map, which many machines may share, of keys that all differ.
func MapOf(keys, values []Value) *Map {
	m := &Map{Keys: keys, Values: values, frozen: true}
	m.reindex()
	return m
}

func (m *Map) reindex() {
	if m.index = nil; len(m.Keys) > smallMap {
		m.index = make(map[any]int, len(m.Keys))
		for i, key := range m.Keys {
			m.index[hashable(key)] = i
		}
	}
}

func hashable(key Value) any {
	if s, ok := key.(*String); ok {
		return s.Text
	}
	return key
}

// find gives the position of a key, or -1.
func (m *Map) find(key Value) int {
	if s, ok := key.(*String); ok {
		return m.findText(s.Text)
	}
	if m.index == nil {
		return slices.Index(m.Keys, key)
	}
	return m.indexed(key)
}

func (m *Map) findText(text string) int {
	if m.index != nil {
		return m.indexed(text)
	}
	return slices.IndexFunc(m.Keys, func(key Value) bool {
		s, ok := key.(*String)
		return ok && s.Text == text
	})
}

func (m *Map) indexed(key any) int {
	if i, ok := m.index[key]; ok && i < len(m.Keys) {
		return i
	}
	return -1
}

func (m *Map) value(i int) Value {
	if i < 0 {
		return nil
	}
	return m.Values[i]
}

// At gives the value of a key, or nil.
func (m *Map) At(key Value) Value { return m.value(m.find(key)) }

// Field gives the value of a key that is a string, or nil.
func (m *Map) Field(name string) Value { return m.value(m.findText(name)) }

// With gives the map with a key set, and how many entries had to be copied for it.
func (m *Map) With(key, v Value) (next *Map, copied int) {
	switch i := m.find(key); {
	case i >= 0:
		next = &Map{Keys: slices.Clip(m.Keys), Values: slices.Clone(m.Values), index: m.index, frozen: true}
		next.Values[i] = v
	case !m.frozen && m.index != nil && len(m.index) == len(m.Keys):
		m.index[hashable(key)] = len(m.Keys)
		return &Map{Keys: append(m.Keys, key), Values: append(m.Values, v), index: m.index}, 0
	default:
		next = &Map{Keys: append(slices.Clip(m.Keys), key), Values: append(slices.Clip(m.Values), v)}
		next.reindex()
	}
	return next, len(m.Keys)
}

// Without gives the map less a key.
func (m *Map) Without(key Value) *Map {
	i := m.find(key)
	if i < 0 {
		return m
	}
	return MapOf(slices.Delete(slices.Clone(m.Keys), i, i+1), slices.Delete(slices.Clone(m.Values), i, i+1))
}
