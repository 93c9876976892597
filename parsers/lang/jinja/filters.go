package jinja

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// Filter gives v | name.
func (r *Renderer) Filter(name string, v Value) Value { return r.filter(name, v, Args{}) }

func (r *Renderer) filter(name string, v Value, a Args) Value {
	switch name {
	case "safe", "as_text", "as_native", "e", "escape", "forceescape", "sqlsafe":
		return v
	case "indent", "wordwrap", "center": // blanks do not change lineage
		return r.printable(v)
	case "trim":
		if rope, ok := v.(*eval.Rope); ok && rope.Size() > 256 && len(a.Positional) == 0 && rope.HasChoices() {
			return v // it is SQL, and not a name
		}
	}
	v = r.Resolve(v)
	s, _ := v.(*eval.String)
	switch _, undefined := v.(Undefined); {
	case name == "default" || name == "d":
		if undefined || s != nil && isVariable(s) || r.Truth(a.Get(1, "boolean")) && !r.Truth(v) {
			return a.Get(0, "default_value")
		}
		return v
	case !IsUnknown(v):
	case slices.Contains([]string{"length", "count", "list", "string", "trim", "lower", "upper", "as_bool", "unique", "sort"}, name):
		return v // empty if it is, and else as good a stand-in
	default:
		return r.derived(v, name, a.all()...)
	}
	if answer := r.textFilter(name, v, a); answer != nil {
		return answer
	}
	if answer := r.numberFilter(name, v, a); answer != nil {
		return answer
	}
	items, known := r.Items(v)
	if !known {
		return r.derived(v, name, a.all()...)
	}
	if answer := r.listFilter(name, v, items, a); answer != nil {
		return answer
	}
	r.Gap(graph.GapUnsupported, name, "the filter %s is not known, and was taken to change nothing", name)
	return v
}

func (r *Renderer) textFilter(name string, v Value, a Args) Value {
	switch name {
	case "string":
		return new(r.Text(v))
	case "lower", "upper", "capitalize", "title", "replace":
		return r.stringMethod(r.Text(v), name)(a)
	case "trim":
		return r.stringMethod(r.Text(v), "strip")(a)
	case "format":
		return r.percentFormat(r.Text(v), &eval.List{Items: a.Positional})
	case "tojson":
		return new(r.written(v, asJSON))
	case "pprint":
		return new(r.written(v, python))
	case "truncate", "urlencode", "striptags":
		return new(r.Text(v))
	case "attr":
		return r.attribute(v, r.Text(a.Get(0, "name")).Text)
	case "as_bool":
		return r.Truth(v) && !strings.EqualFold(strings.TrimSpace(r.Text(v).Text), "false")
	case "length", "count":
		if s, ok := v.(*eval.String); ok {
			r.Reserve(len(s.Text))
			return utf8.RuneCountInString(s.Text)
		}
	}
	return nil
}

func (r *Renderer) numberFilter(name string, v Value, a Args) Value {
	if !slices.Contains([]string{"int", "float", "as_number", "abs", "round"}, name) {
		return nil
	}
	n, ok := number(v)
	if !ok {
		parsed, err := strconv.ParseFloat(strings.TrimSpace(r.Text(v).Text), 64)
		if n, _ = number(a.Get(0, "default")); err == nil {
			n = parsed
		}
	}
	switch _, isFloat := v.(float64); {
	case name == "round":
		digits, _ := number(a.Get(0, "precision"))
		round := map[string]func(float64) float64{"": math.Round, "common": math.Round, "ceil": math.Ceil, "floor": math.Floor}[r.Text(a.Get(1, "method")).Text]
		if round == nil {
			return v
		}
		return round(n*math.Pow(10, digits)) / math.Pow(10, digits)
	case name == "abs" && isFloat:
		return math.Abs(n)
	case name == "abs":
		return int(math.Abs(n))
	case name == "float" || name == "as_number" && n != math.Trunc(n):
		return n
	}
	return int(n)
}

func (r *Renderer) listFilter(name string, v Value, items []Value, a Args) Value {
	switch name {
	case "length", "count":
		return len(items)
	case "list":
		return r.List(items)
	case "first", "random":
		return r.item(&eval.List{Items: items}, 0)
	case "last":
		return r.item(&eval.List{Items: items}, -1)
	case "reverse":
		return r.slice(v, None, None, -1)
	case "join":
		return r.joined(r.picked(items, a.Get(1, "attribute")), r.Text(a.Get(0, "d")).Text)
	case "map":
		return r.List(r.mapped(items, a))
	case "select", "reject", "selectattr", "rejectattr":
		return r.List(r.selected(name, items, a))
	case "unique":
		keys, seen := r.sortKeys(items, a.Get(1, "attribute"), a.Get(0, "case_sensitive")), &eval.Map{}
		for i, key := range keys {
			if key = new(r.written(key, python)); seen.At(key) == nil {
				seen = r.with(seen, key, items[i])
			}
		}
		return r.List(seen.Values)
	case "sort":
		return r.List(r.sorted(items, a.Get(2, "attribute"), a.Get(1, "case_sensitive"), r.Truth(a.Get(0, "reverse"))))
	case "min", "max":
		return r.item(&eval.List{Items: r.sorted(items, a.Get(1, "attribute"), a.Get(0, "case_sensitive"), name == "max")}, 0)
	case "sum":
		total := r.filter("default", a.Get(1, "start"), Args{Positional: []Value{0}})
		for _, item := range r.picked(items, a.Get(0, "attribute")) {
			total = r.Resolve(r.operate("+", total, item))
		}
		return total
	case "items":
		return r.List(pairsOf(r.Entries(v)))
	case "dictsort":
		by := 0
		if r.Text(a.Get(1, "by")).Text == "value" {
			by = 1
		}
		return r.List(r.sorted(pairsOf(r.Entries(v)), by, a.Get(0, "case_sensitive"), r.Truth(a.Get(2, "reverse"))))
	case "groupby":
		return r.grouped(items, a.Get(0, "attribute"))
	case "batch":
		size, _ := a.Get(0, "linecount").(int)
		var batches []Value
		for batch := range slices.Chunk(items, max(size, 1)) {
			batches = append(batches, r.List(batch))
		}
		return r.List(batches)
	}
	return nil
}

func pairsOf(entries *eval.Map) []Value {
	pairs := make([]Value, len(entries.Keys))
	for i, key := range entries.Keys {
		pairs[i] = &eval.List{Items: []Value{key, entries.Values[i]}}
	}
	return pairs
}

// picked gives an attribute of each item, which may be a path such as config.tags.
func (r *Renderer) picked(items []Value, path Value) []Value {
	if IsAbsent(path) {
		return items
	}
	picked := slices.Clone(items)
	for part := range strings.SplitSeq(r.Text(path).Text, ".") {
		key := Str(part)
		if n, err := strconv.Atoi(part); err == nil {
			key = n
		}
		r.Spend(len(items) / 4)
		for i, item := range picked {
			picked[i] = r.Resolve(r.item(item, key))
		}
	}
	return picked
}

func (r *Renderer) mapped(items []Value, a Args) []Value {
	name, rest := "default", Args{Positional: []Value{a.Get(-1, "default")}}
	if len(a.Positional) > 0 {
		name, rest = r.Text(a.Positional[0]).Text, Args{a.Positional[1:], a.Names, a.Named}
	} else if items = r.picked(items, a.Get(-1, "attribute")); IsAbsent(rest.Positional[0]) {
		return items
	}
	mapped := make([]Value, len(items))
	r.descend()
	for i, item := range items {
		r.Spend(1)
		mapped[i] = r.Resolve(r.filter(name, item, rest))
	}
	r.depth--
	return mapped
}

func (r *Renderer) selected(name string, items []Value, a Args) (kept []Value) {
	tested, rest := items, a.Positional
	if strings.HasSuffix(name, "attr") && len(rest) > 0 {
		tested, rest = r.picked(items, rest[0]), rest[1:]
	}
	for i, v := range tested {
		if r.mayHold(func() bool {
			if len(rest) == 0 {
				return r.Truth(v) == strings.HasPrefix(name, "select")
			}
			return r.test(r.Text(rest[0]).Text, v, Args{Positional: rest[1:]}) == strings.HasPrefix(name, "select")
		}) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

func (r *Renderer) sortKeys(items []Value, path, caseSensitive Value) []Value {
	keys := slices.Clone(r.picked(items, path))
	for i, key := range keys {
		if s, ok := key.(*eval.String); ok && !r.Truth(caseSensitive) {
			keys[i] = r.Sized(s.Converted(strings.ToLower))
		}
	}
	return keys
}

func (r *Renderer) sorted(items []Value, path, caseSensitive Value, reversed bool) []Value {
	pairs := pairsOf(&eval.Map{Keys: r.sortKeys(items, path, caseSensitive), Values: items})
	slices.SortStableFunc(pairs, func(a, b Value) int {
		if reversed {
			a, b = b, a
		}
		return r.compare(r.item(a, 0), r.item(b, 0))
	})
	return r.picked(pairs, 1)
}

// A group is one of those that groupby gives. It also unpacks as a pair.
type group struct{ grouper, list Value }

// Attribute implements Native.
func (g group) Attribute(_ *Renderer, name string) Value {
	return map[string]Value{"grouper": g.grouper, "0": g.grouper, "list": g.list, "1": g.list}[name]
}

func (r *Renderer) grouped(items []Value, path Value) Value {
	items = r.sorted(items, path, true, false)
	var groups []Value
	for keys, start, end := r.picked(items, path), 0, 1; end <= len(items); end++ {
		if end == len(items) || r.compare(keys[start], keys[end]) != 0 {
			groups, start = append(groups, group{keys[start], r.List(items[start:end:end])}), end
		}
	}
	return r.List(groups)
}
