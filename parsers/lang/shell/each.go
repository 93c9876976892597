package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"slices"
	"strings"
)

// runForEach handles xargs and find -exec, which run a command for each item of a list.
func (e *evaluator) runForEach(program string, args []value) bool {
	switch exec := slices.IndexFunc(args, func(v value) bool { return v.Text == "-exec" }); {
	case program == "find" && exec > 0:
		command := slices.DeleteFunc(slices.Clone(args[exec+1:]), func(v value) bool { return v.Text == ";" || v.Text == "+" })
		for _, file := range splitLines(e.listFiles(program, args[:exec])) {
			e.runWith(withItem(command, "{}", file))
		}
	case program == "xargs":
		command := operands(args, "-I -n -P -L -d")
		if len(command) == 0 {
			return false
		}
		e.xargs(args[:len(args)-len(command)], command)
	default:
		return false
	}
	return true
}

func (e *evaluator) xargs(flags, command []value) {
	o := parseOptions(flags, "-I -n -P -L -d", "-I -n -P -L -d")
	input, mark := e.readInput(), o.last("-I").Text
	if slices.Contains(texts(flags), "-i") {
		mark = "{}"
	}
	words := splitFields(input, " \t\n", -1)
	switch n, counted := o.last("-n").Integer(); {
	case counted && n > 0 && mark == "":
		for items := range slices.Chunk(words, n) {
			e.runWith(slices.Concat(command, items))
		}
	case mark != "":
		if !counted {
			words = splitLines(input)
		}
		for _, item := range words {
			e.runWith(withItem(command, mark, item))
		}
	case o.last("-L").Text == "1":
		for _, line := range splitLines(input) {
			e.runWith(slices.Concat(command, splitFields(line, " \t", -1)))
		}
	default:
		e.runWith(slices.Concat(command, words))
	}
}

// runWith runs one round's command, which does not get the list as its input.
func (e *evaluator) runWith(command []value) {
	if e.Spend(1); e.State == nil || len(command) == 0 {
		return
	}
	if e.depth++; e.depth > maxDepth {
		e.Stop("functions or blocks nest more than %d deep", maxDepth)
	}
	e.with(stdin, nil, func() { e.command(command) })
	e.depth--
}

func withItem(command []value, mark string, item value) []value {
	filled := make([]value, len(command))
	for i, word := range command {
		var j eval.Joiner
		start := 0
		for part := range strings.SplitSeq(word.Text, mark) {
			if start > 0 {
				j.Add(item)
			}
			j.Add(word.Piece(start, start+len(part)))
			start += len(part) + len(mark)
		}
		filled[i] = j.Result
	}
	return filled
}

func (e *evaluator) defineAliases(args []value) {
	for _, arg := range args {
		if name, _, ok := strings.Cut(arg.Text, "="); ok {
			e.aliases[name] = arg.Slice(len(name)+1, len(arg.Text))
		}
	}
}

// runAlias hides the alias while it runs, since it may start with its own name.
func (e *evaluator) runAlias(name string, alias value, args []value) {
	delete(e.aliases, name)
	defer func() { e.aliases[name] = alias }()
	e.with(arguments, argumentList(args), func() { e.runText(eval.Concat(alias, eval.Literal(` "$@"`))) })
}
