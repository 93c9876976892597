package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A value is what a variable holds. It never changes. nil is a value that has not been set.
type value struct {
	rows   []*table // temporary tables, one for each shape that it may have
	fields map[string]field
	text   eval.Value // if it can be told; see dynamic_text.go
	born   int        // of its oldest part
}

// A field is a part of a record that was set on its own.
type field struct {
	*value
	partly bool // it may also still be what the whole record gave it
}

// hasRows reports whether any of a value comes from a table.
func (v *value) hasRows() bool {
	if v == nil || len(v.fields)+len(v.rows) == 0 {
		return false
	}
	for _, f := range v.fields {
		if f.hasRows() {
			return true
		}
	}
	return slices.ContainsFunc(v.rows, func(def *table) bool { return !def.temporary.isEmpty() })
}

// joinValues gives a value that is a if a choice says yes, and else b.
func (s *Session) joinValues(choice eval.Choice, v *variable, a, b *value) *value {
	if a == b {
		return a
	}
	if a == nil || b == nil {
		unset := &value{}
		if v.emptyUnset && v.born > 0 {
			unset.text = emptyText
		}
		if a == nil {
			a = unset
		} else {
			b = unset
		}
	}
	joined := &value{rows: a.rows, born: min(a.born, b.born), text: s.eitherText(choice, v.name, a.text, b.text)}
	for _, def := range b.rows {
		i := slices.IndexFunc(joined.rows, func(known *table) bool { return known == def || sameColumns(known, def) })
		if i < 0 {
			joined.rows = append(slices.Clip(joined.rows), def)
		} else if known := joined.rows[i]; known != def && !def.temporary.isEmpty() && known.temporary.rows != def.temporary.rows {
			joined.rows = slices.Clone(joined.rows)
			joined.rows[i] = &table{Table: known.Table, traits: traits{temporary: new(known.temporary.joined(*def.temporary))}}
		}
	}
	if len(a.fields)+len(b.fields) > 0 {
		joined.fields = make(map[string]field, max(len(a.fields), len(b.fields)))
	}
	for name, x := range a.fields {
		y, both := b.fields[name]
		joined.fields[name] = field{s.joinValues(choice, v, x.value, y.value), !both || x.partly || y.partly}
	}
	for name, y := range b.fields {
		if _, both := a.fields[name]; !both {
			joined.fields[name] = field{y.value, true}
		}
	}
	return joined
}

// sameAs reports whether a value gives all the edges that a later join of it does.
func (v *value) sameAs(later *value, withText bool) bool {
	if v == later {
		return true
	}
	if v == nil || later == nil {
		return !v.hasRows() && !later.hasRows() && !withText
	}
	if withText && !eval.Same(v.text, later.text) {
		return false
	}
	for name, f := range later.fields {
		if before, both := v.fields[name]; !before.sameAs(f.value, withText) || both && before.partly != f.partly {
			return false
		}
	}
	return !slices.ContainsFunc(later.rows, func(def *table) bool {
		return !def.temporary.isEmpty() && !slices.ContainsFunc(v.rows, func(before *table) bool {
			return before == def || sameColumns(before, def) && before.temporary.sameAs(*def.temporary)
		})
	})
}
