package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// builtin runs one of the shell's own commands, if name is one.
func (e *evaluator) builtin(name string, args []value) bool {
	switch name {
	case "[", "test":
		if n := len(args) - 1; n >= 0 && args[n].Text == "]" {
			args = args[:n]
		}
		e.setStatus(e.test(args))
	case "false":
		e.setStatus(false)
	case "exit", "return":
		e.finish(name == "return", args)
	case "break", "continue":
		e.jump(name == "break", args)
	case "source", ".":
		e.source(args)
	case "eval":
		e.runText(eval.Join(args, " "))
	case "read":
		e.setStatus(e.read(args))
	case "getopts":
		e.setStatus(e.getopts(args))
	default:
		if !e.plainBuiltin(name, args) {
			return false
		}
		e.setStatus(true)
	}
	return true
}

// plainBuiltin runs the commands that always succeed.
func (e *evaluator) plainBuiltin(name string, args []value) bool {
	switch name {
	case ":", "true", "trap", "wait", "shopt", "umask", "ulimit", "sleep", "popd":
	case "alias":
		e.defineAliases(args)
	case "echo":
		e.echo(args)
	case "printf":
		e.printf(args)
	case "shift":
		e.shift(args)
	case "set":
		if at := slices.IndexFunc(args, func(v value) bool { return v.Text == "--" }); at >= 0 {
			e.State.Put(arguments, argumentList(args[at+1:]))
		}
	case "unset":
		for _, arg := range operands(args, "") {
			if isName(arg.Text) {
				e.State.Put(named(arg.Text), &value{})
			}
		}
	case "cd", "pushd":
		if rest := operands(args, ""); len(rest) > 0 {
			e.State.Put(named("PWD"), e.Sized(eval.Literal(e.absolute(rest[0].Text))))
		}
	case "pwd":
		e.print(eval.Literal(e.lookup("PWD").Text + "\n"))
	case "mapfile", "readarray":
		if rest := operands(args, "-n -d"); len(rest) > 0 && isName(rest[0].Text) {
			e.State.Put(named(rest[0].Text), &list{items: splitLines(e.readInput())})
		}
	default:
		return false
	}
	return true
}

func (e *evaluator) absolute(name string) string {
	if strings.IndexAny(name, "/$~") != 0 {
		name = e.lookup("PWD").Text + "/" + name
	}
	return path.Clean(name)
}

func (e *evaluator) finish(isReturn bool, args []value) {
	if len(args) > 0 {
		e.State.Put(status, new(args[0]))
	}
	if isReturn && e.call != nil {
		e.Leave(&e.call.returns)
	} else {
		e.Leave(e.exits)
	}
}

func (e *evaluator) echo(args []value) {
	flags := ""
	for ; len(args) > 0 && listed("-e -n -en -ne -E", args[0].Text); args = args[1:] {
		flags += args[0].Text
	}
	text := eval.Join(args, " ")
	if strings.Contains(flags, "e") {
		text = text.Rewritten(interpretEscapes(text.Text))
	}
	if !strings.Contains(flags, "n") {
		text = eval.Concat(text, eval.Literal("\n"))
	}
	e.print(text)
}

func (e *evaluator) printf(args []value) {
	into := ""
	if len(args) > 2 && args[0].Text == "-v" {
		into, args = args[1].Text, args[2:]
	}
	if len(args) == 0 {
		return
	}
	all, format, rest := eval.Concat(args...), args[0].Text, texts(args[1:])
	if !all.Known() {
		format = numericVerb().ReplaceAllLiteralString(format, "%s")
	}
	var out strings.Builder
	for more := !wideVerb().MatchString(format); more; {
		text, used, err := expand.Format(&expand.Config{}, format, append([]string{}, rest...))
		out.WriteString(text)
		e.Reserve(out.Len())
		rest, more = rest[used:], err == nil && used > 0 && used < len(rest)
	}
	if result := all.Rewritten(out.String()); isName(into) {
		e.set(into, result)
	} else {
		e.print(result)
	}
}

func (e *evaluator) shift(args []value) {
	by, old := 1, e.arguments()
	if len(args) > 0 {
		by, _ = args[0].Integer()
	}
	if by = max(by, 0); by <= len(old.items) {
		e.State.Put(arguments, &list{items: old.items[by:], open: old.open, taken: old.taken})
	} else {
		e.State.Put(arguments, &list{open: old.open, taken: old.taken + min(by-len(old.items), 1000)})
	}
}

// read takes a line of the input. An unknown input is one line of unknown fields.
func (e *evaluator) read(args []value) bool {
	names := texts(operands(args, "-p -d -t -n -u"))
	names = slices.DeleteFunc(names, func(name string) bool { return !isName(name) })
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	input, separators := e.readInput(), e.separators()
	if input.Text == "" {
		return false
	}
	text, after, _ := strings.Cut(input.Text, "\n")
	if slices.ContainsFunc(args, func(v value) bool { return v.Text == "-d" }) {
		text, after = input.Text, ""
	}
	line := input.Slice(0, len(text))
	if whole := eval.Received(text); whole.Whole && !input.Known() && text != dateText {
		line = e.outputOf("line")
	}
	if e.State.Get(stdin) != nil {
		e.State.Put(stdin, new(input.Piece(len(input.Text)-len(after), len(input.Text))))
	}
	if slices.ContainsFunc(args, func(v value) bool { return listed("-a -ra -ar", v.Text) }) {
		e.State.Put(named(names[0]), &list{items: splitFields(line, separators, -1)})
		return true
	}
	fields := splitFields(line, separators, len(names))
	for i, name := range names {
		switch {
		case line.Whole && !isDate(line):
			e.set(name, e.outputOf(name))
		case i < len(fields):
			e.set(name, fields[i])
		default:
			e.set(name, value{})
		}
	}
	return true
}

// splitFields cuts at most n fields, of which the last takes the rest.
func splitFields(line value, separators string, n int) (fields []value) {
	blanks := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\n", r) {
			return r
		}
		return -1
	}, separators)
	end := len(strings.TrimRight(line.Text, blanks))
	for start := 0; ; {
		if start = end - len(strings.TrimLeft(line.Text[start:end], blanks)); start == end {
			return fields
		}
		length := strings.IndexAny(line.Text[start:end], separators)
		if length < 0 || len(fields) == n-1 {
			return append(fields, line.Slice(start, end))
		}
		fields = append(fields, line.Piece(start, start+length))
		start += length + 1
	}
}

func splitLines(text value) []value { return splitFields(text, "\n", -1) }

// getopts gives each option of its specification once if the arguments are unknown.
func (e *evaluator) getopts(args []value) bool {
	if len(args) < 2 || !isName(args[1].Text) {
		return false
	}
	spec, into, given := args[0].Text, args[1].Text, e.arguments()
	next, ok := e.lookup("OPTIND").Integer()
	if next = max(next, 1); !ok {
		next = 1
	}
	var option string
	argument := e.outputOf("OPTARG")
	switch {
	case given.open:
		valued := strings.Split(strings.TrimLeft(spec, ":"), ":")
		if next >= len(valued) || valued[next-1] == "" {
			return false
		}
		option = valued[next-1][len(valued[next-1])-1:]
	case next > len(given.items) || len(given.items[next-1].Text) < 2 || given.items[next-1].Text[0] != '-':
		return false
	default:
		word := given.items[next-1]
		option, argument = word.Text[1:2], word.Slice(2, len(word.Text))
		if strings.Contains(spec, option+":") && argument.Text == "" && next < len(given.items) {
			argument = given.items[next]
			next++
		}
	}
	e.State.Put(named("OPTARG"), new(argument))
	e.set("OPTIND", eval.Literal(strconv.Itoa(next+1)))
	e.set(into, eval.Literal(cmp.Or(option, "?")))
	return true
}
