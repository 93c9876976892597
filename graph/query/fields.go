package query

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// lookUpPart finds a column, or a field such as addr.zip, in any letter case. A column that is no declared struct may
// have any field.
func lookUpPart(ctx context.Context, ix *store.Index, n *store.Vertex, typed string) (part, error) {
	column, err := ix.LookUpColumn(ctx, n, typed)
	path := graph.ParseColumnPath(strings.ReplaceAll(strings.TrimSpace(typed), "`", `"`))
	if len(path.Fields) == 0 || err != nil && !errors.Is(err, store.ErrNotFound) {
		return part{column: column}, err
	}
	table, _ := n.Table()
	isColumn := func(c graph.Column) bool { return c.Name == column }
	if err == nil && slices.ContainsFunc(table.Columns, isColumn) { // its own name has a dot
		return part{column: column}, nil
	}
	if column, err = ix.LookUpColumn(ctx, n, path.Column); err != nil {
		return part{}, err
	}
	found := part{column, strings.ToLower(path.Field())}
	if i := slices.IndexFunc(table.Columns, isColumn); i >= 0 {
		if others := fieldsInstead(table.Columns[i].Type, path.Fields); others != nil && !slices.Contains(usedFields(n), found) {
			for k := range others {
				others[k] = graph.JoinFields(column, others[k])
			}
			return part{}, &store.NotFoundError{Name: typed, Table: n.Name, Suggestions: others[:min(len(others), suggestedFields)]}
		}
	}
	return found, nil
}

const suggestedFields = 8

// fieldsInstead gives, if a declared struct lacks a field, those that it has in its place.
func fieldsInstead(declared string, fields []string) (others []string) {
	for depth, field := range fields {
		names, types := graph.MembersOf(declared)
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, field) })
		if i < 0 {
			for _, name := range names {
				others = append(others, graph.ColumnPath{Fields: append(fields[:depth:depth], name)}.Field())
			}
			return others
		}
		declared = types[i]
	}
	return nil
}

// usedFields gives the fields that statements read from a table or write to it, sorted.
func usedFields(n *store.Vertex) (fields []part) {
	for direction, arcs := range n.Arcs {
		for _, a := range arcs {
			for edges := n.ColumnEdges(a); edges.More(); {
				if column, field := edges.NearField(graph.Direction(direction)); field != "" {
					fields = append(fields, part{column, field})
				}
			}
		}
	}
	for _, m := range n.DeadEnds {
		for _, c := range n.Use(m).Columns {
			if c.Field != "" {
				fields = append(fields, part{c.Name, c.Field})
			}
		}
	}
	slices.SortFunc(fields, compareParts)
	return slices.Compact(fields)
}
