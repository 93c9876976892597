package program

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A scope holds the variables of a module, a call, a class or an instance. Most are set once, so each one's first value
// stays here, and only changes go to the machine's state, which every unknown test copies.
type scope struct {
	owner   *eval.Object
	first   map[string]Value
	order   []string
	changed []string

	parent   *scope
	module   *Module
	instance *Instance // whose members are seen without this
	class    *Type     // likewise
	imported []Value   // whose members are seen too
	globals  []string
	captured bool // a function that was made in it may still need it
}

// A lazy is a value that is worked out when it is first read, such as an import.
type lazy struct {
	work  func() Value
	value Value
}

func (r *Run) newScope(parent *scope) *scope {
	s := &scope{parent: parent}
	if s.owner = r.m.NewObject(s); parent != nil {
		s.module = parent.module
	}
	return s
}

func (s *scope) set(r *Run, name string, v Value) {
	if c, ok := v.(*Call); ok && c.Label == "" && (c.Called || c.Name == "[]") {
		c.Label = name
	}
	if _, bound := s.first[name]; bound {
		if !slices.Contains(s.changed, name) {
			s.changed = append(s.changed, name)
		}
		r.m.Set(eval.Key{Owner: s.owner, Name: name}, v)
		return
	}
	if s.first == nil {
		s.first = make(map[string]Value, 4)
	}
	s.first[name], s.order = v, append(s.order, name)
}

// held gives a variable as it is kept, without deciding anything.
func (s *scope) held(r *Run, name string) Value {
	if len(s.changed) > 0 {
		if v := r.m.State.Get(eval.Key{Owner: s.owner, Name: name}); v != nil {
			return v
		}
	}
	return s.first[name]
}

// get gives a variable on the way at hand, or nil.
func (s *scope) get(r *Run, name string) Value {
	v := s.held(r, name)
	if either, ok := v.(*eval.Either); ok {
		if !r.mayDecide(either) {
			return r.Unknown(name, either)
		}
		if v = r.m.Outcome(v); v == nil {
			v = s.first[name]
		}
	}
	return r.forced(v)
}

// release forgets the changes of a call that has ended.
func (s *scope) release(r *Run) {
	for _, name := range s.changed {
		if !s.captured {
			r.m.Set(eval.Key{Owner: s.owner, Name: name}, nil)
		}
	}
}

// lookUp finds a name from a scope outwards, or gives nil.
func (r *Run) lookUp(from *scope, name string) Value {
	for s := from; s != nil; s = s.parent {
		if v := r.visibleIn(s, name); v != nil {
			return v
		}
	}
	for s := from; s != nil; s = s.parent {
		for _, source := range slices.Backward(s.imported) {
			if v := r.ownMember(r.forced(source), name); v != nil {
				return v
			}
		}
	}
	if from.module.Language.Declares {
		return r.typeNamed(name, "", from.module)
	}
	return nil
}

func (r *Run) forced(v Value) Value {
	if l, ok := v.(*lazy); ok {
		if work := l.work; work != nil {
			l.work = nil
			l.value = work()
		}
		return l.value
	}
	return v
}

func (r *Run) visibleIn(s *scope, name string) Value {
	switch {
	case s.instance != nil:
		return r.memberOfInstance(s.instance, name)
	case s.class != nil:
		return r.memberOfType(s.class, name, nil)
	}
	return s.get(r, name)
}

// home gives the scope that an assignment to a name changes.
func (r *Run) home(name string) *scope {
	own := r.frame.scope
	if !own.module.Language.Declares && !slices.Contains(own.globals, name) {
		return own
	}
	for s := own; s != nil; s = s.parent {
		holder := s
		if s.instance != nil {
			holder = s.instance.scope
		} else if s.class != nil {
			holder = s.class.scope
		}
		if _, bound := holder.first[name]; bound && (s != own || s.module.Language.Declares) {
			return holder
		}
	}
	if !own.module.Language.Declares {
		return own.module.scope
	}
	return own
}
