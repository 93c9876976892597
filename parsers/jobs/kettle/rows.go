package kettle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

const maxExpressionBytes = 2000

// rows is what travels along a hop. Its slices are shared between steps, so none is changed in place.
type rows struct {
	Fields  []rowField
	Open    []feeder // whatever has other columns, of unknown names, that are fields too
	Rows    []feeder // the columns that filter, join, group or sort it
	Reads   []string
	gone    []string  // the columns of Open that a step has removed or renamed
	made    bool      // a generator makes them, if only with no fields
	united  bool      // each of Open has every unlisted field, as after a union; else only one of them does
	queries []string  // the SQL behind it
	steps   []string  // the names of the steps behind it
	lookups []*lookup // that keep every row, and so matter only where what they found is used
}

type lookup struct {
	table string
	join  rows // its tables and keys
}

// withUsedLookups takes in the lookups whose tables feed a field, a condition, or the key of another such lookup.
// Counting all would make each dimension in a chain of lookups feed every later one.
func (r rows) withUsedLookups() rows {
	for _, l := range slices.Backward(r.lookups) {
		fromIt := func(source feeder) bool { return source.Table == l.table }
		if slices.ContainsFunc(r.Rows, fromIt) || slices.ContainsFunc(r.Fields, func(f rowField) bool { return slices.ContainsFunc(f.Sources, fromIt) }) {
			r.dependOn(l.join)
		}
	}
	return r
}

func (r rows) isEmpty() bool { return len(r.Fields) == 0 && len(r.Open) == 0 && !r.made }

func (r rows) index(name string) int {
	name = strings.ToLower(name)
	return slices.IndexFunc(r.Fields, func(f rowField) bool { return f.Name == name })
}

// sources gives what a field is made of, and false if there is no such field or its table cannot be told.
func (r rows) sources(name string) ([]feeder, bool) {
	if i := r.index(name); i >= 0 {
		return r.Fields[i].Sources, true
	}
	owners := r.Open
	if lost := slices.IndexFunc(owners, feeder.isLost); lost >= 0 && !r.united {
		owners = owners[lost : lost+1]
	}
	if len(owners) > 1 && !r.united {
		return nil, false
	}
	var sources []feeder
	for _, table := range owners {
		sources = append(sources, table.column(name))
	}
	return sources, len(sources) > 0
}

// add appends a field. Kettle numbers the second of one name: id, id_1.
func (r *rows) add(name string, sources []feeder) {
	name = strings.ToLower(name)
	unique := name
	for n := 1; name != "" && r.index(unique) >= 0; n++ {
		unique = name + "_" + strconv.Itoa(n)
	}
	r.Fields = append(slices.Clip(r.Fields), rowField{Name: unique, Sources: sources})
}

// set replaces a field, or adds it.
func (r *rows) set(name string, sources []feeder) {
	if i := r.index(name); i >= 0 {
		r.Fields = slices.Clone(r.Fields)
		r.Fields[i].Sources = sources
	} else if name != "" {
		r.add(name, sources)
	}
}

func (r *rows) remove(names ...string) {
	for _, name := range names {
		if i := r.index(name); i >= 0 {
			r.Fields = slices.Concat(r.Fields[:i], r.Fields[i+1:])
		}
		r.forget(name)
	}
}

func (r *rows) forget(name string) {
	if len(r.Open) > 0 && name != "" {
		r.gone = union(r.gone, []string{strings.ToLower(name)})
	}
}

// withGoneAsEmpty lists the fields that are gone, with no sources, so that Open does not fill the columns of their names.
func (r rows) withGoneAsEmpty() rows {
	for _, name := range r.gone {
		if len(r.Open) > 0 && r.index(name) < 0 {
			r.add(name, nil)
		}
	}
	return r
}

// shape records columns that filter, join, group or sort the rows.
func (r *rows) shape(kind graph.Kind, sources []feeder) {
	shaping := make([]feeder, len(sources))
	for i, source := range sources {
		shaping[i] = source
		shaping[i].Kind, shaping[i].Expression = kind, ""
	}
	r.Rows = union(r.Rows, shaping)
}

// dependOn takes in all of other but its fields.
func (r *rows) dependOn(other rows) {
	r.Rows, r.Reads = union(r.Rows, other.Rows), union(r.Reads, other.Reads)
	r.queries, r.steps = union(r.queries, other.queries), union(r.steps, other.steps)
	r.lookups = union(r.lookups, other.lookups)
}

// widen puts the fields of other after those of r, as a join does.
func (r *rows) widen(other rows) {
	for _, field := range other.Fields {
		r.add(field.Name, field.Sources)
	}
	if len(r.Open) == 0 {
		r.gone = other.gone
	} else if len(other.Open) > 0 {
		r.gone = nil
	}
	r.united = len(r.Open) == 0 && other.united || len(other.Open) == 0 && r.united
	r.Open = union(r.Open, other.Open)
	r.dependOn(other)
}

// unite gives the rows of several hops into one step. Kettle lays them over each other by position.
func unite(all ...rows) rows { return overlay(all, false) }

func overlay(all []rows, byName bool) rows {
	var united rows
	for _, next := range all {
		switch {
		case next.isEmpty():
			continue
		case united.isEmpty():
			united = next
			continue
		}
		byPosition := !byName && len(united.Open)+len(next.Open) == 0 && len(united.Fields) == len(next.Fields)
		fields := slices.Clone(united.Fields)
		for i, field := range fields {
			more, _ := next.sources(field.Name)
			if byPosition {
				more = next.Fields[i].Sources
			}
			fields[i].Sources = mergeSources(field.Sources, more)
		}
		for _, field := range next.Fields {
			if earlier, _ := united.sources(field.Name); !byPosition && united.index(field.Name) < 0 {
				fields = append(fields, rowField{Name: field.Name, Sources: mergeSources(earlier, field.Sources)})
			}
		}
		united.gone = slices.DeleteFunc(slices.Clone(united.gone), func(name string) bool { return !slices.Contains(next.gone, name) })
		united.united = (united.united || len(united.Open) <= 1) && (next.united || len(next.Open) <= 1)
		united.Fields, united.Open = fields, union(united.Open, next.Open)
		united.dependOn(next)
	}
	return united
}

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// mergeSources keeps one source for each column and kind, so that their number cannot double with each step.
func mergeSources(a, b []feeder) []feeder {
	a = slices.Clip(a)
	for _, source := range b {
		if !slices.ContainsFunc(a, func(s feeder) bool {
			s.Expression = source.Expression
			return s == source
		}) {
			a = append(a, source)
		}
	}
	return a
}

// through gives sources as they are after one more step. Its expression follows those of the steps before.
func through(sources []feeder, kind graph.Kind, expression string) []feeder {
	after := slices.Clone(sources)
	for i, source := range after {
		after[i].Kind = stronger(source.Kind, kind)
		if source.Expression == "" {
			after[i].Expression = expression
		} else if expression != "" && len(source.Expression) < maxExpressionBytes {
			after[i].Expression += " → " + expression
		}
	}
	if expression != "" {
		after = append(after, markOfText(expression)...)
	}
	return mergeSources(nil, after)
}

func stronger(inner, outer graph.Kind) graph.Kind {
	order := []graph.Kind{graph.Identity, graph.Transformation, graph.Aggregation, graph.Conditional, graph.Window}
	return order[max(slices.Index(order, inner), slices.Index(order, outer), 0)]
}
