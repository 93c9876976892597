package jinja

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// functions are those that every template has.
var functions map[string]Value

func init() {
	functions = map[string]Value{
		"range": Func(rangeOf),
		"dict":  Func(func(r *Renderer, a Args) Value { return r.NewObject(r.updated(&eval.Map{}, a)) }),
		"namespace": Func(func(r *Renderer, a Args) Value {
			namespace, entries := r.NewObject(nil), r.updated(&eval.Map{}, a)
			for i, name := range entries.Keys {
				r.Set(eval.Key{Owner: namespace, Name: r.Text(name).Text}, entries.Values[i])
			}
			return namespace
		}),
		"joiner": Func(func(r *Renderer, a Args) Value {
			used, separator := eval.Key{Owner: r.NewObject(nil), Name: "used"}, a.find(0, "sep")
			if separator == nil {
				separator = Str(", ")
			}
			return Func(func(r *Renderer, _ Args) Value {
				before := r.Outcome(r.State.Get(used))
				if r.Set(used, true); before == nil {
					return Str("")
				}
				return separator
			})
		}),
		"zip": Func(zip),
	}
}

func rangeOf(r *Renderer, a Args) Value {
	bounds := []int{0, 0, 1}
	for i, v := range a.Positional[:min(len(a.Positional), 3)] {
		n, ok := v.(int)
		if !ok {
			return r.derived(v, "range", a.Positional...)
		}
		bounds[i] = n
	}
	if len(a.Positional) == 1 {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	var items []Value
	for n, step := bounds[0], bounds[2]; (step > 0 && n < bounds[1] || step < 0 && n > bounds[1]) && len(items) <= maxItems; n += step {
		items = append(items, n)
	}
	return r.List(items)
}

func zip(r *Renderer, a Args) Value {
	var lists [][]Value
	for _, v := range a.Positional {
		items, known := r.Items(v)
		if !known {
			return r.derived(v, "zip")
		}
		lists = append(lists, items)
	}
	var rows []Value
	for i := 0; len(lists) > 0; i++ {
		row := &eval.List{}
		r.Spend(len(lists))
		for _, items := range lists {
			if i == len(items) {
				return r.List(rows)
			}
			row.Items = append(row.Items, items[i])
		}
		rows = append(rows, row)
	}
	return r.List(nil)
}
