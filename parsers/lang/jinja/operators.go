package jinja

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

func (r *Renderer) binary(x *binary) Value {
	left := r.evaluate(x.left)
	if _, isRope := left.(*eval.Rope); x.operator == "~" || x.operator == "+" && isRope {
		return r.concat(r.printable(left), r.printable(r.evaluate(x.right)))
	}
	if left = r.Resolve(left); x.operator != "and" && x.operator != "or" {
		return r.operate(x.operator, left, r.value(x.right))
	}
	if r.Truth(left) == (x.operator == "or") {
		return left
	}
	return r.evaluate(x.right)
}

// concat leaves the choices in a rope open.
func (r *Renderer) concat(left, right Value) Value {
	a, _ := left.(*eval.String)
	if b, ok := right.(*eval.String); ok && a != nil && len(a.Text) < 1024 {
		return r.Sized(eval.Concat(*a, *b))
	}
	start, ok := left.(*eval.Rope)
	if !ok {
		start = nothingWritten.With(left)
	}
	both := start.With(right)
	if both.Size() > r.ValueBytes {
		r.Reserve(both.Size())
	}
	return both
}

func (r *Renderer) operate(operator string, left, right Value) Value {
	switch operator {
	case "==", "!=":
		return r.equal(left, right) == (operator == "==")
	case "in", "not in":
		return r.contains(right, left) == (operator == "in")
	case "<", ">", "<=", ">=":
		return r.ordered(operator, left, right)
	}
	a, isNumber := number(left)
	if b, both := number(right); isNumber && both {
		return arithmetic(operator, left, right, a, b)
	}
	text, isString := left.(*eval.String)
	list, isList := r.contents(left).(*eval.List)
	other, bothLists := r.contents(right).(*eval.List)
	times, repeats := right.(int)
	switch {
	case operator == "+" && isString && isText(right):
		return r.concat(left, right)
	case operator == "+" && isList && bothLists:
		return r.List(slices.Concat(list.Items, other.Items))
	case operator == "+" && isList: // one item stands for those that are not known
		return r.List(append(slices.Clip(list.Items), right))
	case operator == "+" && bothLists:
		return r.List(slices.Concat([]Value{left}, other.Items))
	case operator == "%" && isString && !text.Whole:
		return r.percentFormat(*text, right)
	case operator == "*" && isString && !text.Whole && repeats:
		r.Reserve(len(text.Text) * min(max(times, 0), r.ValueBytes+1))
		return new(text.Rewritten(strings.Repeat(text.Text, max(times, 0))))
	case operator == "*" && isList && repeats:
		times = min(max(times, 0), maxItems+1)
		r.reserveItems(len(list.Items) * times)
		return r.List(slices.Repeat(list.Items, times))
	}
	return r.derived(new(eval.Unknown(cmp.Or(unknownName(left), unknownName(right), "value"))), operator, left, right)
}

func unknownName(v Value) string {
	if s, ok := v.(*eval.String); ok && s.Whole {
		return s.Name()
	}
	return ""
}

func number(v Value) (float64, bool) {
	switch v := v.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

func arithmetic(operator string, left, right Value, a, b float64) Value {
	var answer float64
	switch operator {
	case "+":
		answer = a + b
	case "-":
		answer = a - b
	case "*":
		answer = a * b
	case "/":
		return a / b
	case "//":
		answer = math.Floor(a / b)
	case "%":
		answer = a - b*math.Floor(a/b)
	case "**":
		answer = math.Pow(a, b)
	}
	_, isFloat := left.(float64)
	if _, other := right.(float64); isFloat || other || answer != math.Trunc(answer) || math.Abs(answer) > 1<<62 {
		return answer
	}
	return int(answer)
}

func (r *Renderer) equal(left, right Value) bool {
	r.Spend(1)
	if IsUnknown(right) {
		left, right = right, left
	}
	switch a := r.contents(left).(type) {
	case *eval.String:
		if b, ok := right.(*eval.String); ok {
			r.Spend(min(len(a.Text), len(b.Text)) / 1024)
			return eval.Same(a, b) || r.Equal(*a, *b)
		}
		if !a.Whole {
			return false
		}
		if !r.Truth(right) {
			return !r.Truth(a)
		}
		return r.Equal(*a, r.Text(right))
	case *eval.List:
		b, ok := r.contents(right).(*eval.List)
		r.descend()
		defer func() { r.depth-- }()
		return ok && slices.EqualFunc(a.Items, b.Items, r.equal)
	case *eval.Map:
		b, ok := r.contents(right).(*eval.Map)
		r.descend()
		defer func() { r.depth-- }()
		return ok && len(a.Keys) == len(b.Keys) && !slices.ContainsFunc(a.Keys, func(key Value) bool { return !r.equal(a.At(key), b.At(key)) })
	case Printable:
		b, ok := right.(Printable)
		return ok && a.Text(r).Text == b.Text(r).Text
	case Undefined:
		_, both := right.(Undefined)
		return both
	}
	a, isNumber := number(left)
	b, both := number(right)
	return left == right || isNumber && both && a == b
}

func (r *Renderer) contains(in, item Value) bool {
	switch held := r.contents(in).(type) {
	case *eval.String:
		part := r.Text(item)
		r.Spend(len(held.Text) / 1024)
		if found := strings.Contains(held.Text, part.Text); held.Known() && part.Known() || found && !held.Whole {
			return found
		}
		return r.Ask("in", *held, part)
	case *eval.Map:
		if s, ok := item.(*eval.String); !ok || s.Known() {
			return held.At(item) != nil
		}
	case Native:
		return !IsAbsent(held.Attribute(r, r.Text(item).Text))
	}
	items, _ := r.Items(in)
	if IsUnknown(item) && len(items) > maxVariants/2 { // too many to try each
		return r.Ask("in", r.Text(in), r.Text(item))
	}
	return slices.ContainsFunc(items, func(candidate Value) bool { return r.equal(candidate, item) })
}

func (r *Renderer) ordered(operator string, left, right Value) bool {
	if a, b := r.Text(left), r.Text(right); !a.Known() || !b.Known() {
		if a.Whole && (operator == ">" && right == 0 || operator == ">=" && right == 1) {
			return r.Truth(left)
		}
		return r.Ask(operator, a, b)
	}
	order := r.compare(left, right)
	return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
}

func (r *Renderer) compare(left, right Value) int {
	a, isNumber := number(left)
	if b, both := number(right); isNumber && both {
		return cmp.Compare(a, b)
	}
	r.Spend(1)
	x, isTuple := left.(*eval.List)
	if y, both := right.(*eval.List); isTuple && both {
		return slices.CompareFunc(x.Items, y.Items, r.compare)
	}
	return strings.Compare(r.Text(left).Text, r.Text(right).Text)
}
