package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// expandParameter gives the values of ${...}, and whether they stay separate inside quotes.
func (e *evaluator) expandParameter(exp *syntax.ParamExp) (values []value, separate bool) {
	if exp.Param == nil {
		return nil, false
	}
	name := unmask(exp.Param.Value)
	all := name
	if index, ok := exp.Index.(*syntax.Word); ok {
		all = index.Lit()
	}
	if all == "@" || all == "*" {
		return e.expandList(exp, name), all == "@" && !exp.Length
	}
	v, set := e.element(exp, name)
	switch {
	case exp.Length && v.Known():
		v = eval.Number(len([]rune(v.Text)))
	case exp.Length:
		v = e.derived(v)
	case exp.Slice != nil:
		v = e.substring(v, exp.Slice)
	default:
		v = e.operate(exp, name, v, set)
	}
	return []value{v}, false
}

func (e *evaluator) element(exp *syntax.ParamExp, name string) (value, bool) {
	if exp.Index == nil {
		v, set := e.parameter(name)
		if exp.Excl && v.Known() {
			return e.parameter(v.Text)
		}
		return v, set
	}
	v, l, set := e.find(name)
	if l == nil {
		return v, set
	}
	key := e.key(l, exp.Index)
	if key.Known() {
		item, ok := l.at(key.Text)
		if n := len(l.items); !ok && n > 0 && l.items[n-1].Whole {
			return e.outputOf(name), false
		}
		return item, ok
	}
	for i, item := range l.items {
		if i == len(l.items)-1 || l.keys != nil && e.equal(key, eval.Literal(l.keys[i])) || l.keys == nil && e.equal(key, eval.Number(i)) {
			return item, true
		}
	}
	return value{}, false
}

func (e *evaluator) expandList(exp *syntax.ParamExp, name string) []value {
	var items []value
	var keys []string
	first := 0
	if exp.Index == nil {
		items, first = e.positional(), 1
	} else if v, l, _ := e.find(name); l != nil {
		items, keys = l.items, l.keys
	} else if v.Text != "" {
		items = []value{v}
	}
	switch {
	case exp.Length && len(items) > 0 && items[len(items)-1].Text == restText:
		return []value{e.lookup("#")}
	case exp.Length:
		return []value{eval.Number(len(items))}
	case exp.Slice != nil:
		from, to, ok := e.bounds(exp.Slice, len(items)+first)
		if n := len(items) - 1; n >= 0 && items[n].Text == restText {
			from, to = min(from, n+first), n+1+first
		}
		if ok {
			return items[max(from-first, 0):max(to-first, 0)]
		}
	}
	e.Reserve(64 * len(items))
	results := make([]value, len(items))
	for i, item := range items {
		switch {
		case exp.Excl && keys != nil:
			results[i] = eval.Literal(keys[i])
		case exp.Excl:
			results[i] = eval.Number(i)
		default:
			results[i] = e.operate(exp, name, item, true)
		}
	}
	return results
}

// derived is an unknown computed from another. It is a date if that one is.
func (e *evaluator) derived(from value) value {
	if isDate(from) {
		return e.outputOf("date")
	}
	name, _, _ := strings.Cut(from.Text[max(strings.Index(from.Text, "${"), 0):], "}")
	return e.outputOf(name)
}

func (e *evaluator) substring(v value, slice *syntax.Slice) value {
	if !v.Known() {
		return e.derived(v)
	}
	runes := []rune(v.Text)
	from, to, ok := e.bounds(slice, len(runes))
	if !ok {
		return e.outputOf("substring")
	}
	return eval.Literal(string(runes[from:to]))
}

func (e *evaluator) bounds(slice *syntax.Slice, size int) (from, to int, ok bool) {
	from, ok = e.arithmetic(slice.Offset).Integer()
	if from < 0 {
		from += size
	}
	if from < 0 || from > size {
		return size, size, ok
	}
	if slice.Length == nil {
		return from, size, ok
	}
	length, known := e.arithmetic(slice.Length).Integer()
	if to = from + min(length, size); length < 0 {
		to = size + length
	}
	return from, max(from, min(to, size)), ok && known
}

func (e *evaluator) operate(exp *syntax.ParamExp, name string, v value, set bool) value {
	if exp.Repl != nil {
		return e.replace(v, exp.Repl)
	}
	if exp.Exp == nil {
		return v
	}
	op, word := exp.Exp.Op, exp.Exp.Word
	missing := !set || v.Whole && v.Text != dateText && (op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnsetOrNull) ||
		v.Text == "" && strings.HasPrefix(op.String(), ":")
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if !missing {
			return v
		}
		fallback := e.word(word)
		if fallback.Text == "" && v.Whole {
			return v
		}
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			e.set(name, fallback)
		}
		return fallback
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if missing && v.Known() || !v.Known() && e.equal(v, value{}) {
			return value{}
		}
		return e.word(word)
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		return e.trim(v, op, word)
	case syntax.UpperAll, syntax.UpperFirst:
		return e.convert(v, strings.ToUpper)
	case syntax.LowerAll, syntax.LowerFirst:
		return e.convert(v, strings.ToLower)
	default:
		return v
	}
}

// convert applies a function to a known value. The result for any other is unknown.
func (e *evaluator) convert(v value, f func(string) string) value {
	if !v.Known() && (v.Whole || isDate(v)) {
		return e.derived(v)
	}
	return v.Converted(f)
}

func (e *evaluator) trim(v value, op syntax.ParExpOperator, word *syntax.Word) value {
	glob, _ := e.pattern(word)
	if v.Whole || isDate(v) {
		return e.derived(v)
	}
	var re *regexp.Regexp
	switch op {
	case syntax.RemSmallPrefix:
		re = e.compile("^(", glob, ")", pattern.Shortest)
	case syntax.RemLargePrefix:
		re = e.compile("^(", glob, ")", 0)
	case syntax.RemSmallSuffix:
		re = e.compile("^.*(", glob, ")$", 0)
	default:
		re = e.compile("(", glob, ")$", 0)
	}
	switch at := re.FindStringSubmatchIndex(v.Text); {
	case at == nil:
		return v
	case op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix:
		return v.Slice(at[3], len(v.Text))
	default:
		return v.Slice(0, at[2])
	}
}

func (e *evaluator) replace(v value, repl *syntax.Replace) value {
	if v.Whole || isDate(v) {
		return e.derived(v)
	}
	glob, _ := e.pattern(repl.Orig)
	before, after := "", ""
	if rest, ok := strings.CutPrefix(glob, "#"); ok && !repl.All {
		glob, before = rest, "^"
	} else if rest, ok := strings.CutPrefix(glob, "%"); ok && !repl.All {
		glob, after = rest, "$"
	} else if glob == "" {
		return v
	}
	with := e.word(repl.With)
	return e.substituteAll(v, e.compile(before, glob, after, 0), repl.All, func([]int) value { return with })
}

// substituteAll replaces the first match, or all.
func (e *evaluator) substituteAll(v value, re *regexp.Regexp, all bool, with func(match []int) value) value {
	count := 1
	if all {
		count = maxValueBytes / 64
	}
	e.Reserve(len(v.Text))
	e.Spend(len(v.Text) / 256)
	var j eval.Joiner
	end := 0
	for _, at := range re.FindAllStringSubmatchIndex(v.Text, count) {
		replacement := with(at)
		replacement.Marks = nil
		j.Add(v.Piece(end, at[0]))
		j.Add(replacement)
		if end = at[1]; len(j.Result.Text) > maxValueBytes {
			e.Reserve(len(j.Result.Text))
		}
	}
	j.Add(v.Piece(end, len(v.Text)))
	j.Result.Marks = v.Marks[:min(1, len(v.Marks))]
	if len(j.Result.Marks) > 0 {
		j.Result.Marks = []eval.Mark{{Origin: v.Marks[0].Origin}}
	}
	return *e.Sized(j.Result)
}

// pattern expands a word in which quoted characters match themselves. It also gives the word as plain text.
func (e *evaluator) pattern(word *syntax.Word) (glob string, plain value) {
	if word == nil {
		return "", value{}
	}
	var j eval.Joiner
	for _, part := range word.Parts {
		v := e.word(&syntax.Word{Parts: []syntax.WordPart{part}})
		j.Add(v)
		switch part := part.(type) {
		case *syntax.Lit:
			glob += unmask(part.Value)
		case *syntax.SglQuoted, *syntax.DblQuoted:
			glob += pattern.QuoteMeta(v.Text, 0)
		default:
			glob += v.Text
		}
	}
	return glob, j.Result
}

func (e *evaluator) compile(before, glob, after string, mode pattern.Mode) *regexp.Regexp {
	e.Spend(2 + len(glob)/16)
	if expr, err := pattern.Regexp(glob, mode); err == nil {
		if re, err := regexp.Compile("(?s)" + before + "(?:" + expr + ")" + after); err == nil {
			return re
		}
	}
	return regexp.MustCompile("(?s)" + before + regexp.QuoteMeta(strings.ToValidUTF8(glob, "")) + after)
}
