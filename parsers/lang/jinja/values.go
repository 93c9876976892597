package jinja

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A Value is None, an Undefined, a bool, an int, a float64, a *eval.String, a tuple (*eval.List), a *eval.Object that
// holds a list or a map or is a namespace, a *Macro, a *Function or a Native. An unknown of any type is a whole string.
type Value = eval.Value

type none struct{}

// None is Python's.
var None Value = none{}

// Undefined is a name or attribute that has no value.
type Undefined struct{ Name string }

// A Native is a value of the environment's own. It must be comparable.
type Native interface {
	// Attribute gives nil for one that it lacks.
	Attribute(r *Renderer, name string) Value
}

// A Printable is a Native with a text.
type Printable interface {
	Text(r *Renderer) eval.String
}

// Str makes a known string.
func Str(text string) Value { return &eval.String{Text: text} }

// IsUnknown reports whether nothing of a value is known.
func IsUnknown(v Value) bool {
	s, ok := v.(*eval.String)
	return ok && s.Whole
}

// IsAbsent is true of None and Undefined.
func IsAbsent(v Value) bool {
	_, undefined := v.(Undefined)
	return undefined || v == None || v == nil
}

// isVariable tells an unknown that the user could give from one that is computed.
func isVariable(s *eval.String) bool { return s.Whole && s.ID == xxhash.Sum64String(s.Name())|1 }

func isText(v Value) bool {
	switch v.(type) {
	case *eval.String, *eval.Rope:
		return true
	}
	return false
}

// derived is the unknown that an operation on unknowns gives. It keeps the name of the first.
func (r *Renderer) derived(of Value, operation string, with ...Value) Value {
	name, id := "", xxhash.Sum64String(operation)
	for _, v := range slices.Concat([]Value{of}, with) {
		s := r.Text(r.Resolve(v))
		if id = id*31 + s.ID + xxhash.Sum64String(s.Text); name == "" && !s.Known() {
			_, rest, _ := strings.Cut(s.Text, "${")
			name, _, _ = strings.Cut(rest, "}")
		}
	}
	if s := r.Text(of); !s.Whole && strings.ContainsAny(s.Text, " \n") {
		r.Gap(graph.GapUnknownVariable, name, "text is lost here, since it is changed in a way that depends on ${%s}", name)
	}
	return &eval.String{Text: "${" + name + "}", ID: id | 1, Whole: true}
}

// contents gives the list or map that an object holds, and any other value as it is.
func (r *Renderer) contents(v Value) Value {
	if o, ok := v.(*eval.Object); ok && o.Initial != nil {
		return r.Contents(o)
	}
	return v
}

// List makes a list that can be changed.
func (r *Renderer) List(items []Value) Value {
	r.reserveItems(len(items))
	return r.NewObject(&eval.List{Items: items})
}

func (r *Renderer) reserveItems(n int) {
	if n > maxItems || n < 0 {
		r.Stop("a list grows past %d items", maxItems)
	}
	r.Spend(n / 16)
}

func (r *Renderer) with(entries *eval.Map, key, v Value) *eval.Map {
	entries, copied := entries.With(key, v)
	r.Spend(copied / 16)
	return entries
}

// Dict makes a map of names and values in turn, which many renderers may share.
func Dict(pairs ...Value) Value {
	var keys, values []Value
	for pair := range slices.Chunk(pairs, 2) {
		keys, values = append(keys, Str(fmt.Sprint(pair[0]))), append(values, pair[1])
	}
	return &eval.Object{Initial: eval.MapOf(keys, values)}
}

// Frozen copies a value out of the state, so that other renderers may share it.
func (r *Renderer) Frozen(v Value) Value {
	r.Spend(1)
	r.descend()
	defer func() { r.depth-- }()
	each := func(values []Value) []Value {
		frozen := make([]Value, len(values))
		for i, v := range values {
			frozen[i] = r.Frozen(v)
		}
		return frozen
	}
	switch held := r.contents(v).(type) {
	case *eval.List:
		return &eval.Object{Initial: &eval.List{Items: each(held.Items)}}
	case *eval.Map:
		return &eval.Object{Initial: eval.MapOf(slices.Clone(held.Keys), each(held.Values))}
	case *eval.String, bool, int, float64:
		return v
	case Printable:
		return new(held.Text(r))
	}
	return None
}

// Entries gives the entries of a map, and none for any other value.
func (r *Renderer) Entries(v Value) *eval.Map {
	if entries, ok := r.contents(v).(*eval.Map); ok {
		return entries
	}
	return &eval.Map{}
}

// Items gives what a loop over a value meets, and false if that is not known.
func (r *Renderer) Items(v Value) (items []Value, known bool) {
	switch v := r.contents(v).(type) {
	case *eval.List:
		items = v.Items
	case *eval.Map:
		items = v.Keys
	case *eval.String:
		if !v.Known() {
			return nil, false
		}
		r.Spend(len(v.Text) / 4)
		for _, c := range v.Text {
			items = append(items, Str(string(c)))
		}
	}
	r.Spend(len(items) / 64)
	return slices.Clip(items), true
}

// Truth is Python's, and decides for an unknown.
func (r *Renderer) Truth(v Value) bool {
	switch v := r.contents(v).(type) {
	case bool:
		return v
	case none, Undefined:
		return false
	case int:
		return v != 0
	case float64:
		return v != 0
	case *eval.String:
		if v.Whole {
			return !r.Decide(eval.Equals(v.ID, ""))
		}
		return v.Text != ""
	case *eval.List:
		return len(v.Items) > 0
	case *eval.Map:
		return len(v.Keys) > 0
	}
	return true
}

// Text is Python's str.
func (r *Renderer) Text(v Value) eval.String {
	switch v := v.(type) {
	case *eval.String:
		return *v
	case Undefined:
		return eval.String{}
	case Printable:
		return v.Text(r)
	}
	return r.written(v, python)
}

// A notation says how values are written out.
type notation struct {
	quote                  func(string) string
	null, yes, no          string
	tupleStart, tupleClose string
}

var (
	python = &notation{pythonQuote, "None", "True", "False", "(", ")"}
	asJSON = &notation{strconv.Quote, "null", "true", "false", "[", "]"}
)

func pythonQuote(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), "\n", `\n`)
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `\'`) + "'"
}

func (r *Renderer) written(v Value, n *notation) eval.String {
	r.Spend(1)
	r.descend()
	defer func() { r.depth-- }()
	var parts []eval.String
	start, end := "[", "]"
	switch held := r.contents(v).(type) {
	case *eval.String:
		return *r.Sized(held.Rewritten(n.quote(held.Text)))
	case int:
		return eval.Number(held)
	case float64:
		if held == math.Trunc(held) && math.Abs(held) < 1e16 {
			return eval.Literal(strconv.FormatFloat(held, 'f', 1, 64))
		}
		return eval.Literal(strconv.FormatFloat(held, 'g', -1, 64))
	case bool:
		if held {
			return eval.Literal(n.yes)
		}
		return eval.Literal(n.no)
	case Printable:
		return held.Text(r)
	case *eval.List:
		for _, item := range held.Items {
			parts = append(parts, r.written(item, n))
		}
		if v == held {
			if start, end = n.tupleStart, n.tupleClose; len(parts) == 1 && n == python {
				end = ",)"
			}
		}
	case *eval.Map:
		start, end = "{", "}"
		for i, key := range held.Keys {
			parts = append(parts, eval.Concat(r.written(key, n), eval.Literal(": "), r.written(held.Values[i], n)))
		}
	default:
		return eval.Literal(n.null)
	}
	return *r.Sized(eval.Concat(eval.Literal(start), eval.Join(parts, ", "), eval.Literal(end)))
}

func (r *Renderer) joined(items []Value, separator string) Value {
	parts, size := make([]eval.String, len(items)), 0
	for i, item := range items {
		parts[i] = r.Text(item)
		size += len(parts[i].Text) + len(separator)
	}
	r.Reserve(size)
	return r.Sized(eval.Join(parts, separator))
}
