package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

func lazyRegexp(expr string) func() *regexp.Regexp {
	return lazy.Regexp(expr)
}

var (
	numericVerb   = lazyRegexp(`%[-+0-9.]*[dif]`)
	wideVerb      = lazyRegexp(`%[-+ ]?\d{4}`)
	plainVariable = lazyRegexp(`\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))`)
)

func isName(text string) bool { return syntax.ValidName(text) }

// filter gives the output of the small programs that scripts build names and SQL with.
func (e *evaluator) filter(program string, args []value) (value, bool) {
	switch program {
	case "date":
		return e.outputOf("date"), true
	case "dirname", "basename", "readlink", "realpath", "which":
		return e.pathFilter(program, operands(args, "")), true
	case "mktemp":
		return eval.Literal("/tmp/mktemp." + strconv.Itoa(e.line) + "\n"), true
	case "seq":
		return e.sequence(args), true
	case "expr":
		return e.expr(args), true
	case "getopt":
		return e.getopt(args), true
	case "ls", "find":
		if !e.captured() {
			return e.outputOf(program), true
		}
		return e.listFiles(program, args), true
	case "cp", "mv":
		if rest := operands(args, ""); len(rest) == 2 && isScriptName(rest[1].Text) {
			if content := e.readFile(rest[0].Text); !content.Whole {
				e.State.Put(fileKey(rest[1].Text), new(content))
			}
		}
		return value{}, true
	case "sed":
		return e.sed(args), true
	case "tee":
		input := e.readInput()
		if rest := operands(args, ""); len(rest) == 1 && isScriptName(rest[0].Text) {
			e.State.Put(fileKey(rest[0].Text), new(input))
		}
		return input, true
	case "cat", "envsubst", "sort", "uniq", "dos2unix", "tr", "cut", "awk", "grep", "egrep", "head", "tail", "wc", "xargs", "jq":
		if !e.captured() {
			return value{}, true
		}
		return e.textFilter(program, args), true
	}
	return value{}, false
}

func (e *evaluator) inputOf(files []value) value {
	if len(files) == 0 || files[0].Text == "-" {
		return e.readInput()
	}
	var j eval.Joiner
	for _, file := range e.globbed(files) {
		j.Add(e.readFile(file.Text))
		e.Reserve(len(j.Result.Text))
	}
	return j.Result
}

func (e *evaluator) textFilter(program string, args []value) value {
	o := parseOptions(args, "-d -f -F -c -n -v", "-d -f -F -c -n")
	switch program {
	case "cat", "sort", "uniq", "dos2unix":
		return e.inputOf(operands(args, "-k -t"))
	case "envsubst":
		return e.envsubst(e.readInput())
	case "tr":
		return e.translate(e.readInput(), texts(args))
	case "cut":
		return e.cut(e.inputOf(o.operands), cmp.Or(o.last("-d").Text, "\t"), o.last("-f").Text)
	case "awk":
		if len(o.operands) > 0 {
			return e.awk(e.inputOf(o.operands[1:]), interpretEscapes(o.last("-F").Text), o.operands[0].Text)
		}
	case "grep", "egrep":
		return e.grep(program == "egrep", args)
	case "head", "tail":
		count := o.last("-n").Text
		if len(args) > 0 && count == "" {
			count = strings.TrimPrefix(args[0].Text, "-")
		}
		return e.ends(e.inputOf(o.operands), program == "head", count)
	case "jq":
		if len(o.operands) > 0 {
			return e.jq(e.inputOf(o.operands[1:]), o.operands[0].Text, slices.Contains(texts(args), "-r"))
		}
	case "xargs":
		if len(args) == 0 {
			return eval.Join(splitFields(e.readInput(), " \t\n", -1), " ")
		}
	}
	return e.unknownFrom(e.readInput())
}

// unknownFrom is the output of a filter that is not followed.
func (e *evaluator) unknownFrom(input value) value {
	if isDate(eval.Literal(strings.TrimSpace(input.Text))) {
		return e.outputOf("date")
	}
	return e.outputOf("output")
}

func isOpaque(input value) bool {
	text := strings.TrimSpace(input.Text)
	return !input.Known() && eval.Received(text).Whole || isDate(eval.Literal(text))
}

func (e *evaluator) translate(input value, args []string) value {
	if len(args) != 2 || isOpaque(input) {
		return e.unknownFrom(input)
	}
	from, to := interpretEscapes(args[0]), interpretEscapes(args[1])
	switch {
	case strings.Contains(from, "a-z") || from == "[:lower:]":
		return e.convert(input, strings.ToUpper)
	case strings.Contains(from, "A-Z") || from == "[:upper:]":
		return e.convert(input, strings.ToLower)
	case from == "-d" && !strings.Contains(to, "[:"):
		return e.convert(input, func(text string) string {
			return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(to, r) }), "")
		})
	case len(from) == 1 && len(to) == 1:
		return e.convert(input, func(text string) string { return strings.ReplaceAll(text, from, to) })
	}
	return e.unknownFrom(input)
}

func (e *evaluator) envsubst(input value) value {
	return e.substituteAll(input, plainVariable(), true, func(at []int) value {
		return e.lookup(strings.Trim(input.Text[at[0]:at[1]], "${}"))
	})
}

func (e *evaluator) pathFilter(program string, args []value) value {
	if len(args) == 0 || args[0].Whole {
		return e.outputOf(program)
	}
	name := args[0].Text
	switch program {
	case "dirname":
		name = path.Dir(strings.TrimSuffix(name, "/"))
	case "basename":
		if name = path.Base(name); len(args) > 1 {
			name = strings.TrimSuffix(name, args[1].Text)
		}
	case "readlink", "realpath":
		name = e.absolute(name)
	}
	return args[0].Rewritten(name + "\n")
}

func (e *evaluator) sequence(args []value) value {
	padded := len(args) > 0 && args[0].Text == "-w"
	if padded {
		args = args[1:]
	}
	var bounds []int
	for _, arg := range args {
		n, ok := arg.Integer()
		if !ok {
			return e.outputOf("seq")
		}
		bounds = append(bounds, n)
	}
	if len(bounds) == 0 || len(bounds) > 3 {
		return e.outputOf("seq")
	}
	first, step, last := 1, 1, bounds[len(bounds)-1]
	if len(bounds) > 1 {
		first = bounds[0]
	}
	if len(bounds) > 2 {
		step = bounds[1]
	}
	var out strings.Builder
	for n, count := first, 0; (step > 0 && n <= last || step < 0 && n >= last) && count <= maxIterations; n, count = n+step, count+1 {
		text := strconv.Itoa(n)
		if padded {
			out.WriteString(strings.Repeat("0", max(len(args[len(args)-1].Text)-len(text), 0)))
		}
		out.WriteString(text + "\n")
	}
	e.Spend(out.Len() / 256)
	return eval.Literal(out.String())
}

func (e *evaluator) expr(args []value) value {
	if len(args) == 3 {
		if _, ok := operators[args[1].Text]; ok {
			return e.calculate(e.operand(args[0]), args[1].Text, e.operand(args[2]))
		}
	}
	return e.unknownFrom(eval.Concat(slices.DeleteFunc(slices.Clone(args), value.Known)...))
}

// getopt writes the arguments after -- again, with each value apart from its option.
func (e *evaluator) getopt(args []value) value {
	at := slices.IndexFunc(args, func(v value) bool { return v.Text == "--" })
	var words []string
	for _, arg := range texts(args[max(at+1, min(1, len(args))):]) {
		if arg == restText {
			return eval.Received(`"$@"`)
		}
		if option, text, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(option, "--") {
			words, arg = append(words, option), text
		}
		words = append(words, "'"+strings.ReplaceAll(arg, "'", `'\''`)+"'")
	}
	return eval.Literal(strings.Join(append(words, "--"), " "))
}

// listFiles follows ls of a folder or a pattern, and find with -name, one level deep.
func (e *evaluator) listFiles(program string, args []value) value {
	browser, ok := e.job.(Browser)
	rest := operands(args, "")
	if !ok || len(rest) == 0 || program == "ls" && len(rest) > 1 {
		return e.outputOf(program)
	}
	glob, prefix := rest[0].Text+"/*", ""
	if program == "find" {
		glob, prefix = rest[0].Text+"/"+parseOptions(rest[1:], "-name", "").last("-name").Text, rest[0].Text+"/"
	} else if strings.Contains(rest[0].Text, "*") {
		glob = rest[0].Text
		prefix, _ = path.Split(glob)
	}
	found := browser.Glob(e.serverPath(glob), e.file)
	if len(found) == 0 {
		return e.outputOf(program)
	}
	return rest[0].Rewritten(prefix + strings.Join(found, "\n"+prefix) + "\n")
}
