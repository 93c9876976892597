package jinja

import (
	"cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

type loop struct{ breaks, continues []*eval.Escape }

// A round is the variable loop.
type round struct {
	items []Value
	index int
}

func (r *Renderer) forTag(tag *forTag) {
	of := r.value(tag.items)
	items, known := r.Items(of)
	if !known && (tag.otherwise == nil || r.Truth(of)) {
		items = []Value{r.derived(of, "item")} // one round stands for all
		if name := unknownName(of); len(r.Gaps) == 0 {
			r.Gap(graph.GapUnsupported, name, "the items of %s are not known, so this loop was read once, with an unknown item", cmp.Or(name, "a list"))
		}
	}
	outer, decisions, current := r.scope, len(r.Decided), &loop{}
	inner := r.open(outer)
	if tag.filter != nil {
		items = r.filtered(tag, items)
	}
	r.loop = current
	for i := 0; i < len(items) && r.State != nil; i++ {
		r.Spend(1)
		before := len(r.Decided)
		current.continues = nil
		r.unpack(tag.names, items[i])
		r.assign("loop", &round{items, i})
		r.statements(tag.body)
		r.Rejoin(current.continues, before)
		r.clear(inner)
	}
	r.Rejoin(current.breaks, decisions)
	r.clear(inner)
	if r.scope, r.loop = outer, nil; len(items) == 0 {
		r.statements(tag.otherwise)
	}
}

// filtered keeps the items that pass the loop's test, or may.
func (r *Renderer) filtered(tag *forTag, items []Value) (kept []Value) {
	for _, item := range items {
		if r.mayHold(func() bool {
			r.unpack(tag.names, item)
			return r.Truth(r.value(tag.filter))
		}) {
			kept = append(kept, item)
		}
	}
	return kept
}

// mayHold reports whether a test holds on any way. Items that are picked by it do not multiply the ways.
func (r *Renderer) mayHold(test func() bool) (holds bool) {
	r.Spend(1)
	r.fork(func() { holds = test() || holds })
	return holds
}

func (r *Renderer) jump(breaks bool) {
	switch {
	case r.loop == nil:
	case breaks:
		r.Leave(&r.loop.breaks)
	default:
		r.Leave(&r.loop.continues)
	}
}

// Attribute implements Native.
func (l *round) Attribute(r *Renderer, name string) Value {
	switch left := len(l.items) - l.index; name {
	case "index":
		return l.index + 1
	case "index0":
		return l.index
	case "revindex":
		return left
	case "revindex0":
		return left - 1
	case "first":
		return l.index == 0
	case "last":
		return left == 1
	case "length":
		return len(l.items)
	case "depth":
		return 1
	case "previtem":
		if l.index > 0 {
			return l.items[l.index-1]
		}
	case "nextitem":
		if left > 1 {
			return l.items[l.index+1]
		}
	case "cycle":
		return Func(func(_ *Renderer, a Args) Value { return a.Get(l.index%max(len(a.Positional), 1), "") })
	case "changed":
		return Func(func(*Renderer, Args) Value { return r.derived(new(eval.Unknown("changed")), "", l.index) })
	}
	return nil
}
