package jinja

import (
	"math"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// test gives v is name.
func (r *Renderer) test(name string, v Value, a Args) bool {
	other := a.Get(0, "")
	if operator, ok := comparisons[name]; ok {
		return r.operate(operator, v, other) == true
	}
	if s, ok := v.(*eval.String); ok && s.Whole {
		return r.testUnknown(name, s, other)
	}
	held := r.contents(v)
	_, isUndefined := v.(Undefined)
	_, isList := held.(*eval.List)
	_, isMap := held.(*eval.Map)
	_, isBool := v.(bool)
	_, isFloat := v.(float64)
	n, isNumber := number(v)
	switch name {
	case "defined", "undefined":
		return isUndefined == (name == "undefined")
	case "none":
		return v == None
	case "string":
		return isText(v)
	case "mapping":
		return isMap
	case "iterable", "sequence":
		return isList || isMap || isText(v)
	case "number":
		return isNumber
	case "integer":
		return isNumber && !isBool && !isFloat
	case "float":
		return isFloat
	case "boolean":
		return isBool
	case "true", "false":
		return v == (name == "true")
	case "sameas":
		return v == other
	case "even", "odd":
		return (math.Mod(n, 2) == 0) == (name == "even")
	case "divisibleby":
		by, _ := number(other)
		return math.Mod(n, by) == 0
	case "lower":
		return r.Text(v).Text == strings.ToLower(r.Text(v).Text)
	case "upper":
		return r.Text(v).Text == strings.ToUpper(r.Text(v).Text)
	case "callable":
		switch v.(type) {
		case *Macro, *closure, *Function, Callable:
			return true
		}
		return false
	}
	return r.Ask(name, r.Text(v), r.Text(other))
}

var comparisons = map[string]string{
	"eq": "==", "equalto": "==", "==": "==", "ne": "!=", "!=": "!=", "in": "in",
	"lt": "<", "lessthan": "<", "<": "<", "le": "<=", "<=": "<=", "gt": ">", "greaterthan": ">", ">": ">", "ge": ">=", ">=": ">=",
}

// testUnknown takes absent, empty and false for one case, so that the tests for them agree.
func (r *Renderer) testUnknown(name string, v *eval.String, other Value) bool {
	switch name {
	case "defined", "undefined":
		return (!isVariable(v) || r.Truth(v)) == (name == "defined")
	case "none", "false":
		return !r.Truth(v)
	case "true":
		return r.Truth(v)
	}
	return r.Ask(name, *v, r.Text(other))
}
