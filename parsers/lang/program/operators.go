package program

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

func (r *Run) binary(n *Node) Value {
	left := r.value(n.Kids[0])
	switch n.Text {
	case "and", "or":
		if isTest(left) && isComparison(n.Kids[1]) { // as one test, or each elif after it would run twice
			right := r.value(n.Kids[1])
			if known, ok := right.(bool); ok && known == (n.Text == "or") {
				return known
			} else if ok {
				return left
			}
			return &Call{Name: "==", On: left, Args: []Value{right}, Called: true, At: r.origin(n)}
		}
		if r.truth(left) == (n.Text == "or") {
			return left
		}
		return r.value(n.Kids[1])
	case "&&", "||": // a library may give these a meaning, so an unknown test is not decided yet
		if known, ok := left.(bool); ok {
			if known == (n.Text == "||") {
				return known
			}
			return r.value(n.Kids[1])
		}
	}
	return r.operate(n.Text, left, r.value(n.Kids[1]), n)
}

var comparisons = []string{"==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not"}

func isComparison(n *Node) bool { return n.Kind == Binary && slices.Contains(comparisons, n.Text) }

// isTest is true of a comparison whose answer is not known.
func isTest(v Value) bool {
	c, isCall := v.(*Call)
	return isCall && slices.Contains(comparisons, c.Name)
}

func (r *Run) unary(n *Node) Value {
	v := r.value(n.Kids[0])
	_, isCall := v.(*Call)
	if number, ok := v.(int); ok && n.Text == "-" {
		return -number
	} else if n.Text == "not" && !isCall {
		return !r.truth(v)
	}
	return r.ask(&Call{Name: n.Text, On: v, Called: true, At: r.origin(n)})
}

func (r *Run) operate(operator string, left, right Value, at *Node) Value {
	if own := r.ownMember(left, operator); own != nil {
		return r.Invoke(own, &Call{Args: []Value{right}, At: r.origin(at)})
	}
	c := &Call{Name: operator, On: left, Args: []Value{right}, Called: true, At: r.origin(at)}
	if isForeign(left) || isForeign(right) {
		if v := r.Library.Call(c); v != nil {
			return v
		}
	}
	if v := r.compute(operator, left, right); v != nil {
		return v
	}
	c.Carries = r.Carried(left, right)
	return c
}

func isForeign(v Value) bool {
	switch v.(type) {
	case *eval.String, int, float64, bool, None:
		return false
	}
	return true
}

// compute gives nil where the result is not known.
func (r *Run) compute(operator string, left, right Value) Value {
	a, isNumber := left.(int)
	if b, both := right.(int); isNumber && both {
		return r.arithmetic(operator, a, b)
	}
	switch operator {
	case "==", "is":
		return r.equal(left, right)
	case "!=", "is not":
		return negated(r.equal(left, right))
	case "in":
		return r.contains(right, left)
	case "not in":
		return negated(r.contains(right, left))
	case "->":
		return r.NewList(left, right)
	case "/":
		if (r.IsText(left) || r.IsText(right)) && !r.Language().Declares {
			return r.within(left, right)
		}
	case "%":
		if r.IsText(left) {
			return r.percentFormat(r.Text(left), right)
		}
	case "*":
		if count, ok := right.(int); ok && count >= 0 && count < maxIterations {
			if items, known := r.Items(left); known && len(items) < maxIterations {
				r.m.Spend(count * len(items) / 16)
				return r.NewList(slices.Repeat(items, count)...)
			} else if r.IsText(left) {
				r.m.Reserve(count * len(r.Text(left).Text))
				return r.m.Sized(eval.Concat(slices.Repeat([]eval.String{r.Text(left)}, count)...))
			}
		}
	case "+", "++", ":+", "+:", "::", ":::", "|":
		return r.sum(operator, left, right)
	}
	return nil
}

// within gives the path of a file in a folder.
func (r *Run) within(folder, name Value) Value {
	return r.m.Sized(eval.Concat(r.Text(folder), eval.Literal("/"), r.Text(name)))
}

func (r *Run) sum(operator string, left, right Value) Value {
	if operator == "+" && (r.IsText(left) || r.IsText(right)) {
		return r.m.Sized(eval.Concat(r.Text(left), r.Text(right)))
	}
	if operator == "+:" || operator == "::" {
		left, operator = r.NewList(left), "++"
	}
	if _, known := r.Items(left); !known {
		if _, known = r.Items(right); !known || operator == "|" {
			return nil
		}
		left = r.NewList(left)
	}
	sum := r.m.NewObject(r.contents(left))
	r.addTo(sum, right, operator != ":+" && (operator != "+" || !r.Language().Declares))
	return r.finished(sum)
}

func (r *Run) arithmetic(operator string, a, b int) Value {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/", "//", "%":
		if b == 0 {
			return nil
		} else if operator == "%" {
			return a % b
		}
		return a / b
	case "->":
		return r.NewList(a, b)
	case "to", "until":
		if operator == "to" {
			b++
		}
		return r.numbers(a, b, 1)
	}
	if holds, compares := map[string]bool{"==": a == b, "is": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[operator]; compares {
		return holds
	}
	return nil
}

// numbers gives a range. A long one is rows or retries rather than tables, and one unknown number stands for it.
func (r *Run) numbers(from, to, step int) Value {
	longest := 1024
	if r.isHurried() {
		longest = maxOutcomes
	}
	if step == 0 || (to-from)/step > longest || to-from > 1<<30 || to-from < -1<<30 {
		return r.NewList(r.Unknown("number"))
	}
	var items []Value
	for n := from; step > 0 && n < to || step < 0 && n > to; n += step {
		items = append(items, n)
	}
	r.m.Spend(len(items) / 16)
	return r.NewList(items...)
}

func negated(v Value) Value {
	if known, ok := v.(bool); ok {
		return !known
	}
	return nil
}

// equal gives a bool, or nil. An unknown value that is compared with a string is decided, so that it can take that text.
func (r *Run) equal(a, b Value) Value {
	_, aIsCall := a.(*Call)
	_, bIsCall := b.(*Call)
	x, aIsText := r.contents(a).(*eval.String)
	y, bIsText := r.contents(b).(*eval.String)
	switch {
	case aIsText && bIsText:
		return r.m.Equal(*x, *y)
	case aIsCall || bIsCall, aIsText && x.Whole, bIsText && y.Whole:
		return nil
	}
	if _, isList := r.Items(a); isList {
		if _, both := r.Items(b); both {
			return nil
		}
	}
	return a == b
}

func (r *Run) contains(whole, part Value) Value {
	if s, ok := r.contents(whole).(*eval.String); ok {
		if wanted := r.Text(part); wanted.Known() && (s.Known() || strings.Contains(withoutUnknowns(s.Text), wanted.Text)) {
			return strings.Contains(s.Text, wanted.Text)
		}
		return nil
	}
	items, known := r.Items(whole)
	r.m.Spend(len(items) / 16)
	if slices.ContainsFunc(items, func(item Value) bool { return eval.Same(item, part) }) {
		return true
	}
	if !known || isUnknown(part) || slices.ContainsFunc(items, isUnknown) {
		return nil
	}
	return false
}
