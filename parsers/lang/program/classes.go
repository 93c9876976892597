package program

import (
	"slices"
	"strings"
)

// A Type is one of the program's classes, traits, enums or objects.
type Type struct {
	def       *Node
	scope     *scope // its methods and static members
	outer     *scope
	bases     []Value
	companion *Type
	only      *Instance // of a singleton
	prepared  bool
}

// Name gives the class's own name.
func (t *Type) Name() string { return t.def.Text }

// An Instance is an object of a Type.
type Instance struct {
	Type *Type
	// Base stands for the part that a class which is not there makes: its name, and the arguments that it was given.
	Base  *Call
	scope *scope
	views map[*Type]*scope
}

// A superior is super: an instance as the bases of one of its classes see it.
type superior struct {
	instance *Instance
	class    *Type
}

// EnumName is the field that holds the name of an enum's constant. No program can spell it.
const EnumName = "enum name"

func (r *Run) class(n *Node, outer *scope) *Type {
	t := &Type{def: n, outer: outer, scope: r.newScope(outer)}
	if outer.captured = true; !outer.module.Language.Declares {
		r.prepare(t)
	}
	return t
}

// prepare evaluates a class's bases and static members, when it is first needed.
func (r *Run) prepare(t *Type) {
	if t.prepared {
		return
	}
	t.prepared = true
	r.inFrame(&frame{scope: t.outer}, func() {
		for _, base := range t.def.Kids[1].Kids {
			if base.Kind == Apply && r.Language().Declares {
				base = base.Kids[0]
			}
			if own := r.baseNamed(base); own != t && base.Kind != Named {
				t.bases = append(t.bases, own)
			}
		}
	})
	body := t.def.Kids[0]
	if !t.outer.module.Language.Declares {
		r.inFrame(&frame{scope: t.scope}, func() { r.statement(body) })
		return
	}
	statics := r.newScope(t.outer)
	statics.class = t
	r.inFrame(&frame{scope: statics}, func() {
		for _, member := range body.Kids {
			if member.Kind == Func || member.Kind == Class {
				r.define(t.scope, member)
			}
		}
		r.initialise(body, t.scope, true)
	})
}

func (r *Run) baseNamed(base *Node) (v Value) {
	r.m.Fork(func() {
		if base.Kind == Name {
			v = r.name(base)
		} else {
			v = r.value(base)
		}
	})
	return v
}

// initialise evaluates the fields and statements of a class's body that are static, or those that are not.
func (r *Run) initialise(body *Node, fields *scope, static bool) {
	for _, member := range body.Kids {
		switch {
		case member.Has(Static) != static && member.Kind != Import, member.Kind == Func, member.Kind == Class:
		case member.Kind == Declare && member.Kids[0].Kind == Name:
			if member.Kids[1] != nil {
				r.m.Fork(func() { fields.set(r, member.Kids[0].Text, r.value(member.Kids[1])) })
			} else if !r.Language().BareCalls { // where it would be abstract
				fields.set(r, member.Kids[0].Text, &Call{Name: member.Kids[0].Text}) // a framework may fill it
			}
		default:
			r.statement(member)
		}
	}
}

func (r *Run) memberOfType(t *Type, name string, instance *Instance) Value {
	r.prepare(t)
	v := t.scope.get(r, name)
	if f, ok := v.(*Function); ok {
		return r.bound(f, t, instance)
	}
	if v == nil {
		v = r.memberOfBases(t, name, instance)
	}
	if v == nil && t.companion != nil && instance == nil {
		return r.memberOfInstance(r.singleton(t.companion), name)
	}
	return v
}

func (r *Run) memberOfBases(t *Type, name string, instance *Instance) Value {
	if r.depth >= maxCallDepth { // classes that extend each other
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()
	var abstract Value
	for _, base := range t.bases {
		if base, ok := base.(*Type); ok {
			r.m.Spend(1)
			v := r.memberOfType(base, name, instance)
			if f, isFunction := v.(*Function); isFunction && f.def.Kids[0] == nil {
				abstract = v
			} else if v != nil {
				return v
			}
		}
	}
	return abstract
}

// bound gives a method as an instance, or its class alone, has it.
func (r *Run) bound(f *Function, t *Type, instance *Instance) *Function {
	own := *f
	own.class = t
	switch declares := t.outer.module.Language.Declares; {
	case declares && instance != nil && !f.def.Has(Static):
		own.self, own.scope = instance, r.view(instance, t)
	case declares:
	case f.takesType && instance != nil:
		own.self = instance.Type
	case f.takesType:
		own.self = t
	case instance != nil && !f.isStatic:
		own.self = instance
	}
	if own.scope == t.scope { // a method does not see its class's members by their bare names
		own.scope = t.outer
	}
	return &own
}

// view gives the scope in which the code of one of an instance's classes sees it.
func (r *Run) view(instance *Instance, t *Type) *scope {
	if instance.views[t] == nil {
		members := r.newScope(t.outer)
		members.instance = instance
		own := r.newScope(members)
		own.set(r, "this", instance)
		if own.captured = true; instance.views == nil {
			instance.views = map[*Type]*scope{}
		}
		instance.views[t] = own
	}
	return instance.views[t]
}

func (r *Run) memberOfInstance(instance *Instance, name string) Value {
	if v := instance.scope.get(r, name); v != nil {
		return v
	}
	return r.memberOfType(instance.Type, name, instance)
}

func (r *Run) singleton(t *Type) *Instance {
	if t.only == nil {
		t.only = &Instance{Type: t, scope: r.newScope(t.outer)}
		if t.outer.module != r.frame.scope.module {
			r.importing++
			defer func() { r.importing-- }()
		}
		r.build(t.only, t, &Call{})
	}
	return t.only
}

func (r *Run) construct(t *Type, c *Call) Value {
	if r.depth >= maxCallDepth {
		return r.Unknown(t.Name(), c.Args...)
	}
	r.m.Spend(4)
	instance := &Instance{Type: t, scope: r.newScope(t.outer)}
	if t.outer.module.Language.Declares {
		r.build(instance, t, c)
	} else if instance.Base = r.foreignBase(t, 0); !r.initialised(instance, c) {
		r.callBase(&superior{instance, t}, &Call{Name: "__init__", Args: c.Args, Named: c.Named, At: c.At})
	}
	if instance.Base != nil {
		r.Library.Built(instance, c)
	}
	return instance
}

func (r *Run) initialised(instance *Instance, c *Call) bool {
	constructor := r.memberOfInstance(instance, "__init__")
	if constructor != nil {
		r.Invoke(constructor, c)
	}
	return constructor != nil
}

// foreignBase gives a fresh call for the first base that is not the program's own, or nil.
func (r *Run) foreignBase(t *Type, depth int) *Call {
	r.prepare(t)
	for _, base := range t.bases {
		switch base := base.(type) {
		case *Call:
			if !slices.Contains([]string{"object", "ABC", "Serializable", "Logging", "AnyRef"}, base.Name) {
				return &Call{Name: base.Name, On: base.On, Called: true}
			}
		case *Type:
			if depth < maxCallDepth/4 {
				if found := r.foreignBase(base, depth+1); found != nil {
					return found
				}
			}
		}
	}
	return nil
}

// build runs the fields and constructor of one class of an instance, after those of its bases.
func (r *Run) build(instance *Instance, t *Type, c *Call) {
	if r.prepare(t); instance.views[t] != nil && instance.views[t].first["super"] != nil || r.depth >= maxCallDepth {
		return
	}
	r.depth++
	defer func() { r.depth-- }()
	view := r.view(instance, t)
	view.set(r, "super", &superior{instance, t})
	if instance.Base == nil {
		instance.Base = r.foreignBase(t, 0)
	}
	r.inFrame(&frame{scope: r.newScope(view)}, func() {
		if params := t.def.Kids[2:]; len(params) > 0 {
			r.bindParameters(&Function{def: &Node{Text: t.Name(), Kids: append([]*Node{nil}, params...)}}, c)
			for _, p := range params {
				instance.scope.set(r, p.Text, r.frame.scope.get(r, p.Text))
			}
		}
		constructor, _ := t.scope.get(r, t.Name()).(*Function)
		for i, base := range t.def.Kids[1].Kids {
			if own, ok := t.bases[min(i, len(t.bases)-1)].(*Type); ok && (constructor == nil || !callsSuper(constructor)) {
				r.m.Fork(func() { r.build(instance, own, r.baseArguments(base, t, c)) })
			}
		}
		r.inFrame(&frame{scope: view}, func() { r.initialise(t.def.Kids[0], instance.scope, false) })
		if constructor != nil && constructor.def.Has(Constructs) {
			r.Invoke(r.bound(constructor, t, instance), c)
		} else if len(t.def.Kids) == 2 {
			r.fillFields(instance, c)
		}
	})
}

func (r *Run) baseArguments(base *Node, t *Type, c *Call) *Call {
	if base.Kind == Apply {
		return r.arguments(base.Kids[1:], base)
	}
	if t.def.Text == "" { // an anonymous class passes its own on
		return c
	}
	return &Call{}
}

func callsSuper(constructor *Function) (calls bool) {
	constructor.def.Walk(func(n *Node) bool {
		calls = calls || n.Kind == Apply && n.Kids[0].Kind == Name && n.Kids[0].Text == "super"
		return !calls
	})
	return calls
}

// fillFields is the constructor that an annotation or a decorator would make: arguments go to the fields in order.
func (r *Run) fillFields(instance *Instance, c *Call) {
	args := c.Args
	for _, member := range instance.Type.def.Kids[0].Kids {
		if member.Kind == Declare && !member.Has(Static) && len(args) > 0 {
			instance.scope.set(r, member.Kids[0].Text, args[0])
			args = args[1:]
		}
	}
	for _, arg := range c.Named {
		instance.scope.set(r, arg.Name, arg.Value)
	}
}

func (r *Run) super() Value {
	if f := r.frame.function; f != nil && f.class != nil {
		if instance, ok := f.self.(*Instance); ok {
			return &superior{instance, f.class}
		}
	}
	return r.Unknown("super")
}

// callBase answers a call of super that none of the program's classes does.
func (r *Run) callBase(s *superior, c *Call) Value {
	instance := s.instance
	if c.Name != "__init__" && c.Name != "super" {
		return r.ask(&Call{Name: c.Name, On: instance, Args: c.Args, Named: c.Named, Called: c.Called, At: c.At})
	}
	for _, base := range s.class.bases {
		if own, ok := base.(*Type); ok && c.Name == "super" {
			r.build(instance, own, c)
		}
	}
	if instance.Base != nil {
		instance.Base.Args, instance.Base.Named, instance.Base.At = c.Args, c.Named, c.At
	}
	r.fillFields(instance, c) // most libraries keep their arguments under the same names
	return None{}
}

// accessor answers the getters and setters that annotations make, and what every object has.
func (r *Run) accessor(instance *Instance, c *Call) Value {
	field := func(prefix string) string {
		if rest, ok := strings.CutPrefix(c.Name, prefix); ok && rest != "" {
			return strings.ToLower(rest[:1]) + rest[1:]
		}
		return ""
	}
	switch {
	case field("get") != "" && len(c.Args) == 0 && instance.scope.first[field("get")] != nil:
		return instance.scope.get(r, field("get"))
	case field("set") != "" && len(c.Args) == 1:
		instance.scope.set(r, field("set"), c.Args[0])
		return instance
	case c.Name == "getClass" || c.Name == "__class__":
		return instance.Type
	case c.Name == "toString" || c.Name == "name" && instance.scope.first[EnumName] != nil:
		return new(r.Text(instance))
	case c.Name == "equals" && len(c.Args) == 1:
		return r.equal(instance, c.Args[0])
	}
	return nil
}

func (r *Run) typeMember(t *Type, c *Call) Value {
	switch c.Name {
	case "class":
		return t
	case "__name__", "getSimpleName", "getName":
		return String(t.Name())
	case "values":
		var constants []Value
		for _, name := range t.scope.order {
			if constant, ok := t.scope.get(r, name).(*Instance); ok && constant.Type == t {
				constants = append(constants, constant)
			}
		}
		return r.NewList(constants...)
	}
	return nil
}
