package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

type function struct {
	body      *syntax.Stmt
	file      string
	firstLine int
}

// A call is a function or a sourced file that is running.
type call struct {
	outer    *call
	body     *syntax.Stmt
	returns  []*escape
	shadowed variables // by its local variables
}

func argumentList(args []value) *list {
	if n := len(args) - 1; n >= 0 && args[n].text == restText {
		return &list{items: args[:n], open: true}
	}
	return &list{items: args}
}

func (e *evaluator) callFunction(f function, args []value) {
	nested := 0
	for outer := e.call; outer != nil; outer = outer.outer {
		if outer.body == f.body {
			nested++
		}
	}
	// With an unknown argument, a recursion has no end that could be seen.
	if nested >= maxRecursion || nested > 0 && slices.ContainsFunc(args, func(v value) bool { return !v.known() && !v.isDate() }) {
		e.gap(graph.GapLimit, "", "a function calls itself more than %d deep, or with unknown arguments; the deeper calls were not read", maxRecursion)
		return
	}
	e.with(arguments, &variable{list: argumentList(args)}, func() {
		e.enter(f, func() { e.stmt(f.body) })
	})
}

func (e *evaluator) enter(f function, body func()) {
	saved, depth := e.frame, len(e.decided)
	current := &call{outer: e.call, body: f.body, shadowed: variables{}}
	e.file, e.firstLine, e.call, e.loop, e.assigning = f.file, f.firstLine, current, nil, ""
	body()
	e.rejoin(current.returns, depth)
	if e.vars != nil {
		maps.Copy(e.vars, current.shadowed)
	}
	e.frame = saved
}

// dispatch runs a command whose name is partly unknown, such as $1 or load_$1, as each function that it could be.
func (e *evaluator) dispatch(name value, args []value) bool {
	before, rest, _ := strings.Cut(name.text, "${")
	after := rest[strings.LastIndexByte(rest, '}')+1:]
	if name.text == restText {
		args = []value{name}
	} else if name.whole && name.id != unknown("1").id && name.id != unknown("2").id {
		return false // more likely a program
	}
	for _, candidate := range slices.Sorted(maps.Keys(e.funcs)) {
		if strings.HasPrefix(candidate, before) && strings.HasSuffix(candidate, after) && e.decide(question(name.id, candidate)) {
			e.callFunction(e.funcs[candidate], args)
			return true
		}
	}
	return false
}

func (e *evaluator) source(args []value) {
	if len(args) == 0 {
		return
	}
	name := args[0].text
	if strings.HasPrefix(name, "/etc/") || isSQLName(name) { // the latter is a line for a SQL client, among notes
		return
	}
	var file parsers.File
	var ok bool
	if isProfile(name) {
		file, ok = e.job.Open(e.serverPath(name), e.file)
	} else {
		file, ok = e.open(name)
	}
	if !ok {
		return
	}
	run := func() {
		e.enter(function{file: file.Path, firstLine: max(file.Line, 1)}, func() { e.stmts(e.parse(file)) })
	}
	if len(args) > 1 {
		e.with(arguments, &variable{list: argumentList(args[1:])}, run)
	} else {
		run()
	}
}

// isProfile tells the files that set up a machine, which no repository is expected to hold.
func isProfile(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, ".") || strings.Contains(base, "profile") || strings.HasSuffix(base, "rc") || base == "activate" ||
		strings.HasSuffix(base, "-env.sh")
}

// eval runs text as commands of the current shell.
func (e *evaluator) eval(text value) {
	saved := e.frame
	if origin, ok := text.originAt(0); ok && origin.File == e.file {
		e.line = origin.Line
	}
	e.firstLine = e.line
	e.spend(len(text.text) / 256)
	e.markRead(text)
	e.stmts(e.parse(parsers.File{Path: e.file, Text: text.text, Line: e.line}))
	e.frame = saved
}

// subshell runs a body whose variables end with it, and gives the state that it ended in.
func (e *evaluator) subshell(body func()) variables {
	saved, outer, decided := e.frame, e.vars, slices.Clip(e.decided)
	e.spend(1 + len(outer)/16)
	e.vars, e.loop, e.call, e.exits, e.assigning = maps.Clone(outer), nil, nil, new([]*escape), ""
	body()
	e.rejoin(*e.exits, len(decided))
	inner := e.vars
	for name, v := range inner {
		if strings.HasPrefix(name, filePrefix) || name == status || name == stdout {
			outer[name] = v
		}
	}
	e.frame, e.vars, e.decided = saved, outer, decided
	return inner
}

// with runs a body while a variable has another value.
func (e *evaluator) with(name string, v *variable, body func()) {
	saved := e.vars[name]
	e.vars[name] = v
	loops, exits := e.pendingEscapes()
	e.fork(body)
	if e.vars != nil {
		e.vars[name] = saved
	}
	for i, escapes := range loops {
		for _, left := range (*escapes)[min(exits[i], len(*escapes)):] {
			left.vars[name] = saved
		}
	}
}

// pendingEscapes lists where a statement could jump to, and how many states wait at each place.
func (e *evaluator) pendingEscapes() (places []*[]*escape, waiting []int) {
	places = append(places, e.exits)
	if e.call != nil {
		places = append(places, &e.call.returns)
	}
	for l := e.loop; l != nil; l = l.outer {
		places = append(places, &l.breaks, &l.continues)
	}
	for _, place := range places {
		waiting = append(waiting, len(*place))
	}
	return places, waiting
}
