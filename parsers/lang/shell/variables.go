package shell

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// find gives a variable's value, from the script or from what it was given.
func (e *evaluator) find(name string) (*variable, bool) {
	if v := e.vars[name]; e.blurred && v != nil && v.choice != nil {
		return &variable{value: e.fresh(name)}, true
	}
	if v := e.outcome(e.vars[name]); v != nil {
		delete(e.unused, v)
		return v, true
	}
	if text, ok := e.given[name]; ok {
		return &variable{value: received(text)}, true
	}
	switch name {
	case "0":
		return &variable{value: literal(path.Join(Root, e.main))}, true
	case "BASH_SOURCE":
		return &variable{value: literal(path.Join(Root, e.file))}, true
	case "PWD":
		return &variable{value: literal(e.scriptFolder())}, true
	case e.assigning: // as in sql="$sql ..."
		return &variable{}, false
	}
	return &variable{value: unknown(name)}, false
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
			v := unknown(strconv.Itoa(n - len(args.items) + args.taken))
			v.nameless = true
			return e.settled(v), false
		}
		return value{}, false
	}
	switch name {
	case "#":
		if args := e.arguments(); !args.open {
			return number(len(args.items)), true
		}
		return unknown("#" + strconv.Itoa(e.arguments().taken)), true
	case "$", "!":
		return unknown("PID"), true
	}
	v, set := e.find(name)
	if v.list != nil {
		return v.list.at("0")
	}
	return e.settled(v.value), set
}

func (e *evaluator) arguments() *list {
	if v := e.outcome(e.vars[arguments]); v != nil && v.list != nil {
		return v.list
	}
	return &list{open: true}
}

func (e *evaluator) positional() []value {
	args := e.arguments()
	if args.open {
		rest := unknown("@")
		rest.nameless = true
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
	case v.nameless && ok:
		v = received(given)
	case v.nameless:
		v.text, v.nameless = "${"+name+"}", false
		if table, ok := e.job.(ParameterTable); ok {
			if text, found := table.Lookup(name, e.knownValues); found {
				v = received(text)
			}
		}
	case v.known() && len(v.text) > 2 && !strings.ContainsAny(v.text, "/ \n") && v.text[0] != '-' && secret.IsKey(name):
		v = literal("***") // wherever it is used, it can no longer show
	case e.loop != nil && (&variable{value: v}).isDate():
		v = e.outputOf("date") // one round stands for every day
	}
	if e.vars[name] = (&variable{value: e.sized(v)}); mentionsInsert(v.text) && len(e.unused) < maxOutcomes {
		e.unused[e.vars[name]] = v
	}
}

func (e *evaluator) knownValues(yield func(name, text string) bool) {
	for name, v := range e.vars {
		if v.isString() && v.known() && !yield(name, v.text) {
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
			e.vars[name] = &variable{list: e.assignedList(name, assign)}
		case assign.Append:
			e.set(name, concat(e.lookup(name), e.word(assign.Value)))
		default:
			e.set(name, e.word(assign.Value))
		}
		e.assigning = ""
	})
}

func (e *evaluator) assignedList(name string, assign *syntax.Assign) *list {
	next := &list{}
	if old := e.outcome(e.vars[name]); old != nil && old.list != nil {
		if assign.Append || assign.Index != nil {
			next.items, next.keys = slices.Clone(old.list.items), slices.Clone(old.list.keys)
		} else if old.list.keys != nil {
			next.keys = []string{}
		}
	}
	if assign.Array == nil {
		next.put(e.key(next, assign.Index).text, e.word(assign.Value))
	} else {
		for _, element := range assign.Array.Elems {
			if element.Index != nil {
				next.put(e.key(next, element.Index).text, e.word(element.Value))
			} else if element.Value != nil && next.keys == nil {
				next.items = append(next.items, e.globbed(e.fields([]*syntax.Word{element.Value}))...)
			}
		}
	}
	e.reserve(64 * len(next.items))
	e.spend(len(next.items) / 64)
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
				if name, _, ok := strings.Cut(word.text, "="); ok && syntax.ValidName(name) {
					e.set(name, word.slice(len(name)+1, len(word.text)))
				} else {
					flags += word.text
				}
			})
			continue
		}
		name, variant := arg.Name.Value, clause.Variant.Value
		if variant == "export" || strings.Contains(flags, "x") {
			e.exported[name] = true
		} else if e.call != nil && (variant == "local" || variant == "declare" && !strings.Contains(flags, "g") && e.file == e.main) {
			if _, shadowed := e.call.shadowed[name]; !shadowed {
				e.call.shadowed[name] = e.vars[name]
			}
			if arg.Naked {
				e.vars[name] = &variable{}
			}
		}
		if strings.Contains(flags, "A") {
			e.vars[name] = &variable{list: &list{keys: []string{}}}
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
		if v := e.lookup(name); v.text != "${"+name+"}" && !strings.HasSuffix(name, "PATH") || strings.HasSuffix(name, "_PATH") && v.known() {
			env[name] = v.text
		}
	}
	return env
}
