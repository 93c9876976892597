package graph

import (
	"slices"
	"strings"
)

// kindsByStrength says which kind describes a chain of two.
var kindsByStrength = []Kind{Identity, Transformation, Aggregation, Conditional, Window}

// MaxFieldDepth is how many fields deep a column is told apart. It ends a loop that wraps a value again and again.
const MaxFieldDepth = 8

// chain joins two column edges that meet at a column, unless they concern different fields of it. The one that decides
// the kind gives the expression, and the second gives the span.
func chain(a, b ColumnEdge) (_ ColumnEdge, meet bool) {
	joined := b
	joined.From, joined.FromField = a.From, a.FromField
	filled, read := a.ToField, b.FromField
	switch {
	case a.CopiesAll():
		joined.From, joined.FromField = b.From, b.FromField
		read = ""
	case b.CopiesAll():
		joined.To, joined.ToField = a.To, a.ToField
		filled = ""
	case a.To == AllColumns && b.From != AllColumns: // a struct was spread into columns
		read = JoinFields(b.From, read)
	case b.From == AllColumns && a.To != AllColumns: // a row became a struct
		filled = JoinFields(a.To, filled)
	}
	if rest, within := FieldWithin(read, filled); within {
		if a.passesFields() {
			joined.FromField = JoinFields(joined.FromField, rest)
		}
	} else if rest, within = FieldWithin(filled, read); !within {
		return joined, false
	} else if b.passesFields() {
		joined.ToField = JoinFields(joined.ToField, rest)
	}
	if b.To != "" && slices.Index(kindsByStrength, a.Kind) > slices.Index(kindsByStrength, b.Kind) {
		joined.Kind, joined.Expression = a.Kind, a.Expression
	}
	if b.To != "" && a.Mask != "" {
		joined.Mask = a.Mask
	}
	joined.KeepsFields = (a.KeepsFields || b.KeepsFields) && a.passesFields() && b.passesFields()
	return joined.WithinLimits(), true
}

// passesFields reports whether each field of what the edge reads stays that field of what it fills.
func (e ColumnEdge) passesFields() bool {
	return e.KeepsFields || e.Kind == Identity && (e.From == AllColumns) == (e.To == AllColumns)
}

// WithinLimits gives the edge in its one stored form: a field of AllColumns is a column, and no path is too deep.
func (e ColumnEdge) WithinLimits() ColumnEdge {
	if e.FromField == "" && e.ToField == "" {
		return e
	}
	tidy := func(column, field *string) {
		if *field == "" || *column != AllColumns && strings.Count(*field, ".") < MaxFieldDepth {
			return
		}
		path := ColumnPath{*column, splitParts(*field)}
		if path.Column == AllColumns {
			path = ColumnPath{path.Fields[0], path.Fields[1:]}
		}
		if len(path.Fields) > MaxFieldDepth {
			path.Fields, e.KeepsFields = path.Fields[:MaxFieldDepth], false
		}
		*column, *field = path.Column, path.Field()
	}
	tidy(&e.From, &e.FromField)
	tidy(&e.To, &e.ToField)
	return e
}

// FollowField gives the field at the far end of an edge that a field at its near end leads to, if it leads anywhere.
// The empty field is the whole column.
func (e ColumnEdge) FollowField(direction Direction, field string) (far string, leads bool) {
	near, far := direction.Ends(e.FromField, e.ToField)
	rest, within := FieldWithin(field, near)
	if !within {
		_, within = FieldWithin(near, field)
		return far, within
	}
	if e.passesFields() && (e.From == AllColumns) == (e.To == AllColumns) && strings.Count(far, ".")+strings.Count(rest, ".") < MaxFieldDepth-1 {
		far = JoinFields(far, rest)
	}
	return far, true
}
