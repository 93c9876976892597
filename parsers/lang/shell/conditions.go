package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

func (e *evaluator) equal(a, b value) bool {
	a, b = e.settled(a), e.settled(b)
	if a.Text == dateText && b.Text == "" || a.Text == "" && b.Text == dateText {
		return false
	}
	return e.Equal(a, b)
}

func (e *evaluator) nonZero(v value) bool { return !e.equal(v, eval.Literal("0")) }

func (e *evaluator) matches(subject value, word *syntax.Word) bool {
	glob, plain := e.pattern(word)
	switch subject = e.settled(subject); {
	case glob == "*":
		return true
	case !pattern.HasMeta(glob, 0):
		return e.equal(subject, plain)
	case subject.Known() && plain.Known():
		return e.compile("^", glob, "$", 0).MatchString(subject.Text)
	}
	return e.Ask("matches", subject, plain)
}

// test evaluates the arguments of test or [.
func (e *evaluator) test(args []value) bool {
	for _, joint := range []string{"-o", "-a"} {
		if i := slices.IndexFunc(args, func(v value) bool { return v.Text == joint }); i > 0 && i < len(args)-1 {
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
	case args[0].Text == "!":
		return !e.test(args[1:])
	case len(args) == 2:
		return e.unary(args[0].Text, args[1])
	case len(args) == 3:
		return e.compare(args[0], args[1].Text, args[2])
	}
	return e.Ask("test", args...)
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
	e.Spend(2 + len(expr)/16)
	if re, err := regexp.Compile(expr); err == nil && subject.Known() && plain.Known() {
		groups := &list{}
		for _, group := range re.FindStringSubmatch(subject.Text) {
			groups.items = append(groups.items, eval.Literal(group))
		}
		e.State.Put(named("BASH_REMATCH"), groups)
		return len(groups.items) > 0
	}
	return e.Ask("=~", subject, plain)
}

func (e *evaluator) unary(op string, v value) bool {
	if op == "-z" || op == "-n" {
		return e.equal(v, value{}) == (op == "-z")
	}
	if browser, ok := e.job.(Browser); ok && (op == "-f" || op == "-e" || op == "-r") && isScriptName(v.Text) {
		if _, found := browser.Peek(e.serverPath(v.Text), e.file); found {
			return true
		}
	}
	return e.Decide(eval.Question(e.Fresh("").ID, op)) // files come and go, so the same test may differ later
}

func (e *evaluator) compare(a value, op string, b value) bool {
	x, isNumber := a.Integer()
	y, both := b.Integer()
	order := strings.Compare(a.Text, b.Text)
	if isNumber && both && strings.HasPrefix(op, "-") {
		order = cmp.Compare(x, y)
	}
	switch op {
	case "=", "==", "!=":
		return e.equal(a, b) != (op == "!=")
	case "-eq", "-ne":
		return (isNumber && both && order == 0 || e.equal(a, b)) != (op == "-ne")
	}
	if !a.Known() || !b.Known() {
		return e.Ask(op, a, b)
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
	return e.Ask(op, a, b)
}
