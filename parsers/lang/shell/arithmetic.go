package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// arithmetic follows unknowns and assignments, and leaves the sums to the expand package.
func (e *evaluator) arithmetic(expr syntax.ArithmExpr) value {
	switch expr := expr.(type) {
	case *syntax.Word:
		return e.operand(e.word(expr))
	case *syntax.ParenArithm:
		return e.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		if expr.Op == syntax.Inc || expr.Op == syntax.Dec {
			old, updated := e.update(expr.X, expr.Op.String()[:1], eval.Number(1))
			if expr.Post {
				return old
			}
			return updated
		}
		x := e.arithmetic(expr.X)
		return e.compute(&syntax.UnaryArithm{Op: expr.Op, X: numberWord(x)}, x, x)
	case *syntax.BinaryArithm:
		return e.binaryArithmetic(expr)
	}
	return eval.Number(0)
}

func (e *evaluator) operand(v value) value {
	if name := strings.TrimSpace(v.Text); syntax.ValidName(name) {
		v = e.lookup(name)
	} else if name, sum, ok := strings.Cut(name, "="); ok && syntax.ValidName(name) { // let "i=i+1"
		if expr, err := syntax.NewParser().Arithmetic(strings.NewReader(name + "=" + sum)); err == nil && len(sum) < 100 && !strings.ContainsAny(sum, `"'$`+"`") {
			return e.arithmetic(expr)
		}
	}
	if !v.Known() {
		if v.Whole {
			return v
		}
		return e.derived(v)
	}
	if n, ok := eval.Literal(strings.TrimPrefix(v.Text, "10#")).Integer(); ok || v.Text == "" {
		return eval.Number(n)
	}
	return e.outputOf("number")
}

func (e *evaluator) binaryArithmetic(expr *syntax.BinaryArithm) value {
	switch op := expr.Op.String(); op {
	case "=":
		v := e.arithmetic(expr.Y)
		e.set(variableName(expr.X), v)
		return v
	case "+=", "-=", "*=", "/=", "%=":
		_, updated := e.update(expr.X, op[:1], e.arithmetic(expr.Y))
		return updated
	case "?":
		arms, ok := expr.Y.(*syntax.BinaryArithm)
		if !ok {
			return eval.Number(0)
		}
		if e.nonZero(e.arithmetic(expr.X)) {
			return e.arithmetic(arms.X)
		}
		return e.arithmetic(arms.Y)
	}
	x, y := e.arithmetic(expr.X), e.arithmetic(expr.Y)
	return e.compute(&syntax.BinaryArithm{Op: expr.Op, X: numberWord(x), Y: numberWord(y)}, x, y)
}

var operators = map[string]syntax.BinAritOperator{"+": syntax.Add, "-": syntax.Sub, "*": syntax.Mul, "/": syntax.Quo, "%": syntax.Rem}

func (e *evaluator) calculate(x value, op string, y value) value {
	return e.compute(&syntax.BinaryArithm{Op: operators[op], X: numberWord(x), Y: numberWord(y)}, x, y)
}

func (e *evaluator) update(target syntax.ArithmExpr, op string, by value) (old, updated value) {
	name, assigning := variableName(target), e.assigning
	e.assigning = name
	old = e.operand(eval.Literal(name))
	e.assigning = assigning
	updated = e.calculate(old, op, by)
	e.set(name, updated)
	return old, updated
}

func (e *evaluator) compute(expr syntax.ArithmExpr, x, y value) value {
	if !x.Known() {
		return e.derived(x)
	}
	if !y.Known() {
		return e.derived(y)
	}
	n, err := expand.Arithm(&expand.Config{}, expr)
	if err != nil {
		return e.outputOf("number")
	}
	return eval.Number(n)
}

func numberWord(v value) *syntax.Word {
	n, _ := v.Integer()
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: strconv.Itoa(n)}}}
}

func variableName(expr syntax.ArithmExpr) string {
	if word, ok := expr.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		return word.Lit()
	}
	return "_"
}
