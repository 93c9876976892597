package trino

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// constraintsOf gives an input's column constraints, which each release of Presto and Trino has put elsewhere.
func constraintsOf(input gjson.Result) []gjson.Result {
	return slices.Concat(input.Get("constraint.columnConstraints").Array(), input.Get("columnConstraints").Array(), input.Get("columns").Array())
}

// conditionOf writes a column's domain as SQL.
func conditionOf(column string, constraint gjson.Result) string {
	kind := cmp.Or(constraint.Get("type").Str, constraint.Get("typeSignature").Str)
	literal := func(marker gjson.Result) string {
		value := marker.Get("value").String()
		if strings.Contains(kind, "char") || strings.HasPrefix(kind, "date") || strings.HasPrefix(kind, "time") {
			return "'" + strings.ReplaceAll(value, "'", "''") + "'"
		}
		return value
	}
	var points, choices []string
	for _, span := range constraint.Get("domain.ranges").ForEach {
		var limits []string
		low, high := span.Get("low"), span.Get("high")
		for i, end := range []gjson.Result{low, high} {
			if operator := []string{" >", " <"}[i]; end.Get("value").Type != gjson.Null {
				if end.Get("bound").Str == "EXACTLY" {
					operator += "="
				}
				limits = append(limits, column+operator+" "+literal(end))
			}
		}
		switch {
		case len(limits) == 2 && literal(low) == literal(high):
			points = append(points, literal(low))
		case len(limits) == 0:
			choices = append(choices, column+" IS NOT NULL")
		default:
			choices = append(choices, strings.Join(limits, " AND "))
		}
	}
	if len(points) == 1 {
		choices = append(choices, column+" = "+points[0])
	} else if len(points) > 1 {
		choices = append(choices, column+" IN ("+strings.Join(points, ", ")+")")
	}
	if constraint.Get("domain.nullsAllowed").Bool() {
		choices = append(choices, column+" IS NULL")
	}
	if len(choices) > 1 {
		return "(" + strings.Join(choices, " OR ") + ")"
	}
	return cmp.Or(strings.Join(choices, ""), column+" IN ()")
}
