package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// find gives a variable's string or list, from the script or from what it was given.
func (e *evaluator) find(name string) (v value, l *list, set bool) {
	if _, several := e.State.Get(named(name)).(*eval.Either); several && e.TooManyWays {
		return e.Fresh(name), nil, true
	}
	switch held := e.outcome(named(name)).(type) {
	case *list:
		return value{}, held, true
	case *value:
		delete(e.unused, held)
		return *held, nil, true
	}
	if text, ok := e.given[name]; ok {
		return eval.Received(text), nil, true
	}
	switch name {
	case "0":
		return eval.Literal(path.Join(Root, e.main)), nil, true
	case "BASH_SOURCE":
		return eval.Literal(path.Join(Root, e.file)), nil, true
	case "PWD":
		return eval.Literal(e.scriptFolder()), nil, true
	case e.assigning: // as in sql="$sql ..."
		return value{}, nil, false
	}
	return eval.Unknown(name), nil, false
}

func (e *evaluator) lookup(name string) value {
	v, _ := e.parameter(name)
	return v
}

// parameter gives $name, and whether it is sure to be set.
func (e *evaluator) parameter(name string) (value, bool) {
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		switch args := e.arguments(); {
		case n <= len(args.items):
			return e.settled(args.items[n-1]), true
		case args.open:
			v := eval.Unknown(strconv.Itoa(n - len(args.items) + args.taken))
			v.Nameless = true
			return e.settled(v), false
		}
		return value{}, false
	}
	switch name {
	case "#":
		if args := e.arguments(); !args.open {
			return eval.Number(len(args.items)), true
		}
		return eval.Unknown("#" + strconv.Itoa(e.arguments().taken)), true
	case "$", "!":
		return eval.Unknown("PID"), true
	}
	v, l, set := e.find(name)
	if l != nil {
		return l.at("0")
	}
	return e.settled(v), set
}

func (e *evaluator) arguments() *list {
	if l, ok := e.outcome(arguments).(*list); ok {
		return l
	}
	return &list{open: true}
}

func (e *evaluator) positional() []value {
	args := e.arguments()
	if args.open {
		rest := eval.Unknown("@")
		rest.Nameless = true
		return append(slices.Clip(args.items), rest)
	}
	return args.items
}

func (l *list) index(key string) int {
	if l.keys != nil {
		return slices.Index(l.keys, key)
	}
	n, err := strconv.Atoi(key)
	if n < 0 {
		n += len(l.items)
	}
	if err != nil || n >= len(l.items) {
		return -1
	}
	return n
}

func (l *list) at(key string) (value, bool) {
	if i := l.index(key); i >= 0 {
		return l.items[i], true
	}
	return value{}, false
}

// put changes a list that no variable holds yet. An index past the end appends.
func (l *list) put(key string, v value) {
	if i := l.index(key); i >= 0 {
		l.items[i] = v
		return
	}
	if _, err := strconv.Atoi(key); err == nil && l.keys == nil && key == "1" && len(l.items) == 0 {
		l.items = []value{{}} // a list that counts from 1
	}
	if l.items = append(l.items, v); l.keys != nil {
		l.keys = append(l.keys, key)
	}
}

// set names an unknown value after its variable, so that the user can supply it.
func (e *evaluator) set(name string, v value) {
	switch given, ok := e.given[name]; {
	case v.Nameless && ok:
		v = eval.Received(given)
	case v.Nameless:
		v.Text, v.Nameless = "${"+name+"}", false
		if table, ok := e.job.(ParameterTable); ok {
			if text, found := table.Lookup(name, e.knownValues); found {
				v = eval.Received(text)
			}
		}
	case v.Known() && concealed(name, v.Text) != v.Text:
		v = eval.Literal(concealed(name, v.Text))
	case e.loop != nil && holdsDate(&v):
		v = e.outputOf("date") // one round stands for every day
	}
	held := e.Sized(v)
	if e.State.Put(named(name), held); mentionsInsert(v.Text) && len(e.unused) < eval.MaxOutcomes {
		e.unused[held] = true
	}
}

// concealed masks the value of a variable with a secret's name, so that it can show nowhere. Flags and paths stay.
func concealed(name, text string) string {
	if len(text) > 2 && secret.IsKey(name) && strings.IndexAny(text, "-/") != 0 && !strings.Contains(text, "${") {
		return "***"
	}
	return text
}

func (e *evaluator) knownValues(yield func(name, text string) bool) {
	for key, held := range e.State.All() {
		if v, ok := held.(*value); ok && key.Owner == nil && v.Known() && !yield(key.Name, v.Text) {
			return
		}
	}
}

func (e *evaluator) assign(assign *syntax.Assign) {
	if assign.Name == nil || assign.Naked {
		return
	}
	name := assign.Name.Value
	e.fork(func() {
		e.assigning = name
		switch {
		case assign.Array != nil || assign.Index != nil:
			e.State.Put(named(name), e.assignedList(name, assign))
		case assign.Append:
			e.set(name, eval.Concat(e.lookup(name), e.word(assign.Value)))
		default:
			e.set(name, e.word(assign.Value))
		}
		e.assigning = ""
	})
}

func (e *evaluator) assignedList(name string, assign *syntax.Assign) *list {
	next := &list{}
	if old, ok := e.outcome(named(name)).(*list); ok {
		if assign.Append || assign.Index != nil {
			next.items, next.keys = slices.Clone(old.items), slices.Clone(old.keys)
		} else if old.keys != nil {
			next.keys = []string{}
		}
	}
	if assign.Array == nil {
		next.put(e.key(next, assign.Index).Text, e.word(assign.Value))
	} else {
		for _, element := range assign.Array.Elems {
			if element.Index != nil {
				next.put(e.key(next, element.Index).Text, e.word(element.Value))
			} else if element.Value != nil && next.keys == nil {
				next.items = append(next.items, e.globbed(e.fields([]*syntax.Word{element.Value}))...)
			}
		}
	}
	e.Reserve(64 * len(next.items))
	e.Spend(len(next.items) / 64)
	return next
}

func (e *evaluator) key(in *list, index syntax.ArithmExpr) value {
	if word, ok := index.(*syntax.Word); ok && in.keys != nil {
		return e.word(word)
	}
	return e.arithmetic(index)
}

func (e *evaluator) declare(clause *syntax.DeclClause) {
	flags := ""
	for _, arg := range clause.Args {
		if arg.Name == nil {
			e.fork(func() {
				word := e.word(arg.Value)
				if name, _, ok := strings.Cut(word.Text, "="); ok && syntax.ValidName(name) {
					e.set(name, word.Slice(len(name)+1, len(word.Text)))
				} else {
					flags += word.Text
				}
			})
			continue
		}
		name, variant := arg.Name.Value, clause.Variant.Value
		if variant == "export" || strings.Contains(flags, "x") {
			e.exported[name] = true
		} else if e.call != nil && (variant == "local" || variant == "declare" && !strings.Contains(flags, "g") && e.file == e.main) {
			if _, shadowed := e.call.shadowed[named(name)]; !shadowed {
				e.call.shadowed[named(name)] = e.State.Get(named(name))
			}
			if arg.Naked {
				e.State.Put(named(name), &value{})
			}
		}
		if strings.Contains(flags, "A") {
			e.State.Put(named(name), &list{keys: []string{}})
		}
		e.assign(arg)
	}
	e.setStatus(true)
}

// environment is what a child process inherits.
func (e *evaluator) environment() map[string]string {
	if len(e.exported) == 0 {
		return e.given
	}
	env := make(map[string]string, len(e.given)+len(e.exported))
	maps.Copy(env, e.given)
	for _, name := range slices.Sorted(maps.Keys(e.exported)) {
		if v := e.lookup(name); v.Text != "${"+name+"}" && !strings.HasSuffix(name, "PATH") || strings.HasSuffix(name, "_PATH") && v.Known() {
			env[name] = v.Text
		}
	}
	return env
}
