package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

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
	returns  []*eval.Escape
	shadowed map[eval.Key]eval.Value // by its local variables
}

func argumentList(args []value) *list {
	if n := len(args) - 1; n >= 0 && args[n].Text == restText {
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
	if nested >= maxRecursion || nested > 0 && slices.ContainsFunc(args, func(v value) bool { return !v.Known() && !isDate(v) }) {
		e.gap(graph.GapLimit, "", "a function calls itself more than %d deep, or with unknown arguments; the deeper calls were not read", maxRecursion)
		return
	}
	e.with(arguments, argumentList(args), func() {
		e.enter(f, func() { e.stmt(f.body) })
	})
}

func (e *evaluator) enter(f function, body func()) {
	saved, depth := e.frame, len(e.Decided)
	current := &call{outer: e.call, body: f.body, shadowed: map[eval.Key]eval.Value{}}
	e.file, e.firstLine, e.call, e.loop, e.assigning = f.file, f.firstLine, current, nil, ""
	body()
	e.Rejoin(current.returns, depth)
	if e.State != nil {
		for key, v := range current.shadowed {
			e.State.Put(key, v)
		}
	}
	e.frame = saved
}

// dispatch runs a command whose name is partly unknown, such as $1 or load_$1, as each function that it could be.
func (e *evaluator) dispatch(name value, args []value) bool {
	before, after := name.KnownEnds()
	if name.Text == restText {
		args = []value{name}
	} else if name.Whole && name.ID != eval.Unknown("1").ID && name.ID != eval.Unknown("2").ID {
		return false // more likely a program
	}
	for _, candidate := range slices.Sorted(maps.Keys(e.funcs)) {
		if strings.HasPrefix(candidate, before) && strings.HasSuffix(candidate, after) && e.Decide(eval.Question(name.ID, candidate)) {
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
	name := args[0].Text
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
		e.with(arguments, argumentList(args[1:]), run)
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

// runText runs text as commands of the current shell.
func (e *evaluator) runText(text value) {
	saved := e.frame
	if origin, ok := text.OriginAt(0); ok && origin.File == e.file {
		e.line = origin.Line
	}
	e.firstLine = e.line
	e.Spend(len(text.Text) / 256)
	e.markRead(text)
	e.stmts(e.parse(parsers.File{Path: e.file, Text: text.Text, Line: e.line}))
	e.frame = saved
}

// subshell runs a body whose variables end with it, and gives the state that it ended in.
func (e *evaluator) subshell(body func()) *eval.State {
	saved, outer, decided := e.frame, e.State, slices.Clip(e.Decided)
	e.Spend(1 + outer.Len()/16)
	e.State, e.loop, e.call, e.exits, e.assigning = outer.Clone(), nil, nil, new([]*eval.Escape), ""
	body()
	e.Rejoin(*e.exits, len(decided))
	inner := e.State
	for key, v := range inner.All() {
		if key.Owner == writtenFiles || key == status || key == stdout {
			outer.Put(key, v)
		}
	}
	e.frame, e.State, e.Decided = saved, outer, decided
	return inner
}

// with runs a body while a variable has another value.
func (e *evaluator) with(key eval.Key, v eval.Value, body func()) {
	saved := e.State.Get(key)
	e.State.Put(key, v)
	loops, exits := e.pendingEscapes()
	e.fork(body)
	if e.State != nil {
		e.State.Put(key, saved)
	}
	for i, escapes := range loops {
		for _, left := range (*escapes)[min(exits[i], len(*escapes)):] {
			left.State.Put(key, saved)
		}
	}
}

// pendingEscapes lists where a statement could jump to, and how many states wait at each place.
func (e *evaluator) pendingEscapes() (places []*[]*eval.Escape, waiting []int) {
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
