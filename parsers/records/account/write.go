package account

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// write traces one target from the edges that its SQL gave, if any, completed by those that the engine states.
func (a Account) write(s *resolve.Session, stated Write, steps []graph.Step) {
	w := resolve.Write{Origin: a.Origin, Kind: cmp.Or(stated.Kind, "insert"), Text: cmp.Or(a.Script.Text, a.Text), To: stated.To}
	w.Dialect, w.Columns = a.Script.Dialect, stated.columnNames()
	target := s.Name(stated.To)
	traced := map[string][]resolve.Source{} // by target column; rows under ""
	for _, step := range steps {
		if step.Target != target {
			continue
		}
		w.Kind, w.Functions = step.Kind, append(w.Functions, step.Functions...)
		for _, edge := range step.Edges {
			w.From.Reads = append(w.From.Reads, edge.From)
			for _, c := range edge.Columns {
				if stated.several && c.To != "" {
					continue // the SQL could only guess at the target's columns
				}
				traced[c.To] = append(traced[c.To], resolve.Source{Table: edge.From, Column: c.From, Kind: c.Kind, Expression: c.Expression})
			}
		}
	}
	inSQL := slices.Clone(w.From.Reads)
	// complete adds stated sources to traced ones. A table that the SQL does not name is behind a view, and counts
	// only where the SQL gave nothing.
	complete := func(sources []resolve.Source, column Column) []resolve.Source {
		own := slices.Clip(sources)
		if column.Loose && len(own) > 0 {
			return own
		}
		for _, from := range column.Sources {
			source := resolve.Source{Table: s.Name(from.Dataset), Column: strings.ToLower(from.Column), Kind: kindOf(from, column), Expression: from.Expression}
			isBehindView := len(inSQL) > 0 && !slices.Contains(inSQL, source.Table)
			if isBehindView && (len(own) > 0 || column.Name == "" || source.Column == "") ||
				slices.ContainsFunc(own, func(o resolve.Source) bool { return o.Table == source.Table && o.Column == source.Column }) {
				continue
			}
			if w.From.Reads = append(w.From.Reads, source.Table); source.Column != "" {
				sources = append(slices.Clip(sources), source)
			}
		}
		return sources
	}
	var columns []graph.Column
	for _, column := range stated.Columns {
		columns = append(columns, graph.Column{Name: column.Name})
		w.From.Fields = append(w.From.Fields, resolve.Field{Name: column.Name, Sources: complete(traced[column.Name], column)})
	}
	w.From.Rows = complete(traced[""], Column{Sources: stated.Rows})
	if len(inSQL) == 0 {
		for _, dataset := range stated.Reads {
			w.From.Reads = append(w.From.Reads, s.Name(dataset))
		}
	}
	slices.Sort(w.From.Reads)
	w.From.Reads = slices.Compact(w.From.Reads)
	if kind, creates := strings.CutPrefix(w.Kind, "create_"); creates {
		s.Define(stated.To, graph.Table{Kind: graph.TableKind(kind), Columns: columns, Derived: true})
	}
	s.Write(w)
}

// kindOf gives a source's kind, or else the most that its expression and its name tell.
func kindOf(source Source, column Column) graph.Kind {
	function, _, _ := strings.Cut(strings.ToLower(source.Expression), "(")
	switch {
	case source.Kind != "":
		return source.Kind
	case slices.Contains([]string{"sum", "count", "min", "max", "avg", "collect_list", "collect_set", "stddev", "variance"}, function):
		return graph.Aggregation
	case source.Expression == "" && len(column.Sources) == 1 && strings.EqualFold(source.Column, column.Name):
		return graph.Identity
	}
	return graph.Transformation
}
