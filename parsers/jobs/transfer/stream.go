package transfer

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Union puts streams of the same shape one after the other.
func Union(streams []resolve.Stream) (all resolve.Stream) {
	if len(streams) == 1 {
		return streams[0]
	}
	for _, stream := range streams {
		for i, field := range stream.Fields {
			if i == len(all.Fields) {
				all.Fields = append(all.Fields, resolve.Field{Name: field.Name})
			}
			all.Fields[i].Sources = append(all.Fields[i].Sources, field.Sources...)
		}
		all.Open = append(all.Open, stream.Open...)
		all.Rows = append(all.Rows, stream.Rows...)
		all.Reads = append(all.Reads, stream.Reads...)
	}
	return all
}

// WithoutColumns keeps only the tables behind some rows, where what becomes of their fields is not known.
func WithoutColumns(rows resolve.Stream) resolve.Stream {
	return resolve.Stream{Reads: rows.Reads, Rows: rows.Rows}
}

// Filtered notes that some fields choose the rows.
func Filtered(rows resolve.Stream, fields ...resolve.Field) resolve.Stream {
	rows.Rows = slices.Clip(rows.Rows)
	for _, field := range fields {
		for _, source := range field.Sources {
			if source.Kind, source.Expression = graph.Filter, ""; !slices.Contains(rows.Rows, source) {
				rows.Rows = append(rows.Rows, source)
			}
		}
	}
	return rows
}

// Computed gives a field that is made from others, as a Transformation or a Conditional.
func Computed(name string, kind graph.Kind, expression string, from ...resolve.Field) resolve.Field {
	field := resolve.Field{Name: strings.ToLower(name)}
	for _, each := range from {
		for _, source := range each.Sources {
			if source.Kind == graph.Identity || kind == graph.Conditional && source.Kind.IsValue() {
				source.Kind = kind
			}
			if source.Expression == "" {
				source.Expression = expression
			} else if len(source.Expression) < maxExpressionBytes {
				source.Expression += " → " + expression
			}
			if !slices.ContainsFunc(field.Sources, func(s resolve.Source) bool {
				return s.Table == source.Table && s.Column == source.Column && s.Kind == source.Kind
			}) {
				field.Sources = append(field.Sources, source)
			}
		}
	}
	return field
}

const maxExpressionBytes = 2000

// RowKey is the column that stands for the key of a row in HBase.
const RowKey = "rowkey"

// Key gives the key of a row in HBase, which joins some fields.
func Key(parts ...resolve.Field) resolve.Field {
	if len(parts) == 1 {
		parts[0].Name = RowKey
		return parts[0]
	}
	return Computed(RowKey, graph.Transformation, "concat", parts...)
}

// Cells names the fields as HBase holds them: the keys as the row's key, and the others as family:name. The fields of
// a table of unknown shape keep their names.
func Cells(s *resolve.Session, at resolve.Origin, rows resolve.Stream, keys []string, familyOf func(name string) string, keepKeys bool) resolve.Stream {
	cells := rows
	cells.Fields = nil
	for _, field := range rows.Fields {
		if keepKeys || !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, field.Name) }) {
			if family := familyOf(field.Name); family != "" {
				field.Name = strings.ToLower(family) + ":" + field.Name
			}
			cells.Fields = append(cells.Fields, field)
		}
	}
	if len(keys) > 0 {
		cells.Fields = append(cells.Fields, Key(Pick(s, at, rows, keys...).Fields...))
	}
	return cells
}
