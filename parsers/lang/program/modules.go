package program

import (
	"strings"
)

// A File is a parsed file of a program.
type File struct {
	Path     string
	Language *Language
	Tree     *Node
}

// Files finds the other files of a program. Each method gives nil for what is not there.
type Files interface {
	// Module finds the file, or else the folder, that a dotted path means. A folder has no Tree.
	Module(path string, from *File) *File
	// Declaring finds the file that declares a class, whose package may be given.
	Declaring(class, inPackage string, from *File) *File
}

// A Module is a file as one run sees it.
type Module struct {
	*File
	scope *scope
	name  string // the path that imported it
}

// Start evaluates the top of the file that the program starts in.
func (r *Run) Start(file *File) *Module {
	m := r.newModule(file, "__main__")
	r.frame = &frame{scope: m.scope}
	r.surviving(func() { r.statement(file.Tree) })
	return m
}

// In makes what follows the code of a module, for the calls that a Library makes of its own accord.
func (r *Run) In(m *Module) { r.frame = &frame{scope: m.scope} }

// Include evaluates a file among the variables of the code at hand, as a notebook's %run does.
func (r *Run) Include(file *File) {
	if r.depth >= maxCallDepth || r.running[file.Tree] > 0 {
		return
	}
	r.running[file.Tree]++
	defer func() { r.running[file.Tree]-- }()
	own := r.frame.scope
	m := r.newModule(file, "__main__")
	m.scope.parent = own
	r.inFrame(&frame{scope: m.scope}, func() { r.surviving(func() { r.statement(file.Tree) }) })
	for _, name := range m.scope.order {
		if !strings.HasPrefix(name, "__") {
			own.set(r, name, m.scope.held(r, name))
		}
	}
}

func (r *Run) newModule(file *File, name string) *Module {
	m := &Module{File: file, name: name, scope: r.newScope(nil)}
	m.scope.module, m.scope.captured, r.modules[file.Path] = m, true, m
	m.scope.set(r, "__name__", String(name))
	m.scope.set(r, "__file__", String("/"+file.Path))
	return m
}

func (r *Run) load(file *File, name string) *Module {
	if m := r.modules[file.Path]; m != nil {
		return m
	}
	m := r.newModule(file, name)
	r.importing++
	defer func() { r.importing-- }()
	r.inFrame(&frame{scope: m.scope}, func() { r.surviving(func() { r.statement(file.Tree) }) })
	return m
}

func (r *Run) importPath(n *Node) {
	own, from, path := r.frame.scope, r.frame.scope.module, n.Text
	if n.Has(Bare) {
		path, _, _ = strings.Cut(path, ".")
	}
	imported := &lazy{work: func() (v Value) {
		r.m.Fork(func() { v = r.resolve(path, from, n) })
		return v
	}}
	if n.Kids[0] == nil {
		own.imported = append(own.imported, imported)
	} else {
		own.set(r, n.Kids[0].Text, imported)
	}
}

// resolve gives what a dotted path means: the program's own module, class or member, or else a chain of unknown names.
func (r *Run) resolve(path string, from *Module, at *Node) Value {
	parent, last := path[:max(strings.LastIndexByte(path, '.'), 0)], path[strings.LastIndexByte(path, '.')+1:]
	if strings.Trim(parent, ".") == "" && strings.HasPrefix(path, ".") {
		parent = path[:len(path)-len(last)]
	}
	if from.Language.ImportsByPath {
		if file := r.Files.Module(path, from.File); file != nil && (file.Tree != nil || parent == "") {
			return r.load(file, path)
		}
	} else if t := r.typeNamed(last, parent, from); t != nil {
		return r.called(t, at)
	}
	c := &Call{Name: last, At: r.origin(at)}
	if parent != "" && parent != path {
		if c.On = r.resolve(parent, from, at); c.On != nil {
			if own := r.ownMember(c.On, last); own != nil {
				return own
			}
		}
	} else if own := from.scope.held(r, last); own != nil && from.Language.Declares {
		if _, isImport := own.(*lazy); !isImport {
			return r.called(own, at)
		}
	}
	return r.ask(c)
}

func (r *Run) memberOfModule(m *Module, name string) Value {
	if v := m.scope.get(r, name); v != nil {
		return v
	}
	if r.depth < maxCallDepth {
		r.depth++
		defer func() { r.depth-- }()
		for _, source := range m.scope.imported {
			r.m.Spend(1)
			if other := r.forced(source); other != m {
				if v := r.ownMember(other, name); v != nil {
					return v
				}
			}
		}
	}
	if file := r.Files.Module("."+name, m.File); file != nil && (m.Tree == nil || strings.Contains(m.Path, "__init__")) {
		return r.load(file, m.name+"."+name)
	}
	if m.Tree == nil { // the folder may itself be on the path, and hold a module of its own name
		if file := r.Files.Module("."+m.name[strings.LastIndexByte(m.name, '.')+1:], m.File); file != nil && file.Tree != nil {
			return r.memberOfModule(r.load(file, m.name), name)
		}
	}
	return nil
}

func (r *Run) typeNamed(name, inPackage string, from *Module) Value {
	if file := r.Files.Declaring(name, inPackage, from.File); file != nil {
		if t, ok := r.load(file, name).scope.held(r, name).(*Type); ok {
			return t
		}
	}
	return nil
}

// Entrances lists what a framework or a launcher could call in a module: its functions, and the methods of its classes.
// Each comes as a function that makes the call. Those named main come first.
func (r *Run) Entrances(m *Module) (mains, others []Entrance) {
	var visit func(s *scope, class *Type)
	visit = func(s *scope, class *Type) {
		for _, name := range s.order {
			switch v := s.held(r, name).(type) {
			case *Type:
				for _, t := range [...]*Type{v, v.companion} {
					if t != nil && t.outer.module == m && t.def.Text == name && !r.offered[t] {
						r.offered[t] = true
						defer delete(r.offered, t)
						if r.prepare(t); t.def.Has(Singleton) {
							mains = append(mains, Entrance{Name: name, Body: t.def, Call: func(...Value) { r.singleton(t) }})
						}
						visit(t.scope, t)
					}
				}
			case *Function:
				if e := r.entrance(v, class); v.scope.module == m && name == "main" && m.Language.Declares && (class == nil || class.def.Has(Singleton) || v.def.Has(Static)) {
					mains = append(mains, e)
				} else if v.scope.module == m && v.def.Kids[0] != nil && !v.def.Has(Constructs) && !strings.HasPrefix(name, "__") {
					others = append(others, e)
				}
			}
		}
	}
	visit(m.scope, nil)
	return mains, others
}

// An Entrance is a way into a module.
type Entrance struct {
	Name string
	Body *Node
	Call func(args ...Value)
}

func (r *Run) entrance(f *Function, class *Type) Entrance {
	e := Entrance{Name: f.Name(), Body: f.def.Kids[0], Call: func(args ...Value) { r.Guess(f, nil, args...) }}
	if class != nil {
		e.Call = func(args ...Value) {
			var on Value = class
			if class.def.Has(Singleton) {
				on = r.singleton(class)
			} else if !f.def.Has(Static) && !f.isStatic {
				on = r.construct(class, &Call{Name: guessing})
			}
			if own := r.ownMember(on, f.Name()); own != nil {
				r.Guess(own, nil, args...)
			}
		}
	}
	return e
}

// InheritedMains gives the main method of each singleton of a module that has it from a base.
func (r *Run) InheritedMains(m *Module) (mains []Value) {
	for _, name := range m.scope.order {
		class, _ := m.scope.held(r, name).(*Type)
		if class == nil || class.outer.module != m {
			continue
		}
		for _, t := range [...]*Type{class, class.companion} {
			if t != nil && t.def.Has(Singleton) && t.scope != nil && t.scope.held(r, "main") == nil {
				if main := r.ownMember(r.singleton(t), "main"); main != nil {
					mains = append(mains, main)
				}
			}
		}
	}
	return mains
}
