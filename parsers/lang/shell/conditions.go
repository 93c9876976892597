package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

func (e *evaluator) equal(a, b value) bool {
	a, b = e.settled(a), e.settled(b)
	if a.known() {
		a, b = b, a
	}
	switch {
	case a.known():
		return a.text == b.text
	case !b.known():
		return e.ask("=", a, b)
	case a.text == dateText && b.text == "":
		return false
	case a.whole:
		return e.decide(choice{a.id, b.text})
	}
	// What is known of a must fit b. Around one unknown, as in "x$1" = "x", the question is about that one.
	before, rest, _ := strings.Cut(a.text, "${")
	after := rest[strings.LastIndexByte(rest, '}')+1:]
	middle, fits := strings.CutPrefix(b.text, before)
	middle, ends := strings.CutSuffix(middle, after)
	if !fits || !ends {
		return false
	}
	if !strings.Contains(rest, "${") {
		return e.decide(choice{a.id, middle})
	}
	return e.ask("=", a, b)
}

// ask makes a choice that is the same wherever the same is asked of the same values.
func (e *evaluator) ask(about string, values ...value) bool {
	var subject uint64
	for _, v := range values {
		subject = subject*31 + v.id + xxhash.Sum64String(v.text)
	}
	return e.decide(question(subject, about))
}

func (e *evaluator) nonZero(v value) bool { return !e.equal(v, literal("0")) }

func (e *evaluator) matches(subject value, word *syntax.Word) bool {
	glob, plain := e.pattern(word)
	switch subject = e.settled(subject); {
	case glob == "*":
		return true
	case !pattern.HasMeta(glob, 0):
		return e.equal(subject, plain)
	case subject.known() && plain.known():
		return e.compile("^", glob, "$", 0).MatchString(subject.text)
	}
	return e.ask("matches", subject, plain)
}

// test evaluates the arguments of test or [.
func (e *evaluator) test(args []value) bool {
	for _, joint := range []string{"-o", "-a"} {
		if i := slices.IndexFunc(args, func(v value) bool { return v.text == joint }); i > 0 && i < len(args)-1 {
			if e.test(args[:i]) == (joint == "-o") {
				return joint == "-o"
			}
			return e.test(args[i+1:])
		}
	}
	switch {
	case len(args) == 0:
		return false
	case len(args) == 1:
		return e.unary("-n", args[0])
	case args[0].text == "!":
		return !e.test(args[1:])
	case len(args) == 2:
		return e.unary(args[0].text, args[1])
	case len(args) == 3:
		return e.compare(args[0], args[1].text, args[2])
	}
	return e.ask("test", args...)
}

func (e *evaluator) testExpr(expr syntax.TestExpr) bool {
	switch expr := expr.(type) {
	case *syntax.Word:
		return e.unary("-n", e.word(expr))
	case *syntax.ParenTest:
		return e.testExpr(expr.X)
	case *syntax.UnaryTest:
		if word, ok := expr.X.(*syntax.Word); ok && expr.Op != syntax.TsNot {
			return e.unary(expr.Op.String(), e.word(word))
		}
		return !e.testExpr(expr.X)
	case *syntax.BinaryTest:
		x, _ := expr.X.(*syntax.Word)
		y, _ := expr.Y.(*syntax.Word)
		switch expr.Op {
		case syntax.AndTest:
			return e.testExpr(expr.X) && e.testExpr(expr.Y)
		case syntax.OrTest:
			return e.testExpr(expr.X) || e.testExpr(expr.Y)
		case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
			return e.matches(e.word(x), y) != (expr.Op == syntax.TsNoMatch)
		case syntax.TsReMatch:
			return e.matchesRegexp(e.word(x), y)
		default:
			return e.compare(e.word(x), expr.Op.String(), e.word(y))
		}
	}
	return false
}

func (e *evaluator) matchesRegexp(subject value, word *syntax.Word) bool {
	expr, plain := e.pattern(word)
	e.spend(2 + len(expr)/16)
	if re, err := regexp.Compile(expr); err == nil && subject.known() && plain.known() {
		groups := &list{}
		for _, group := range re.FindStringSubmatch(subject.text) {
			groups.items = append(groups.items, literal(group))
		}
		e.vars["BASH_REMATCH"] = &variable{list: groups}
		return len(groups.items) > 0
	}
	return e.ask("=~", subject, plain)
}

func (e *evaluator) unary(op string, v value) bool {
	if op == "-z" || op == "-n" {
		return e.equal(v, value{}) == (op == "-z")
	}
	if browser, ok := e.job.(Browser); ok && (op == "-f" || op == "-e" || op == "-r") && isScriptName(v.text) {
		if _, found := browser.Peek(e.serverPath(v.text), e.file); found {
			return true
		}
	}
	return e.decide(question(e.fresh("").id, op)) // files come and go, so the same test may differ later
}

func (e *evaluator) compare(a value, op string, b value) bool {
	x, isNumber := a.integer()
	y, both := b.integer()
	order := strings.Compare(a.text, b.text)
	if isNumber && both && strings.HasPrefix(op, "-") {
		order = cmp.Compare(x, y)
	}
	switch op {
	case "=", "==", "!=":
		return e.equal(a, b) != (op == "!=")
	case "-eq", "-ne":
		return (isNumber && both && order == 0 || e.equal(a, b)) != (op == "-ne")
	}
	if !a.known() || !b.known() {
		return e.ask(op, a, b)
	}
	if strings.HasPrefix(op, "-") && (!isNumber || !both) {
		return false // the shell calls it an error
	}
	switch op {
	case "<", "-lt":
		return order < 0
	case ">", "-gt":
		return order > 0
	case "-le":
		return order <= 0
	case "-ge":
		return order >= 0
	}
	return e.ask(op, a, b)
}
