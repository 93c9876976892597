package diff

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// presence is what a version knows of a field.
type presence uint8

const (
	unknown presence = iota
	present
	absent // from a struct whose fields are known
	scalar // its column, or a field above it, has no fields at all
)

// findMissingFields looks at the statements that reach into a column.
func (c *comparison) findMissingFields(before, after *table) {
	if len(after.shape) == 0 {
		return
	}
	for _, column := range before.shape {
		if !strings.ContainsAny(column.Type, "<(") {
			continue
		}
		if now := after.column(column.Name).Type; now != "" && now != column.Type && !keepsFields(column.Type, now) {
			c.harm(after.name, column.Name)
		}
	}
	for _, u := range c.uses(after.name) {
		for _, column := range u.Columns {
			if column.Field == "" || !after.has(column.Name) {
				continue
			}
			path := column.Name + "." + column.Field
			switch was, now := before.field(column.Name, column.Field), after.field(column.Name, column.Field); {
			case was == present && (now == absent || now == scalar):
				c.breakUse(MissingField, u, path, "%s.%s is gone, but is still %s", after.name, path, verbOf(u))
			case now == absent && !after.derived && !u.job.elsewhere && !c.usedField(after.name, column):
				c.breakUse(MissingField, u, path, "%s.%s has no field %s", after.name, column.Name, column.Field)
			}
		}
	}
}

func (c *comparison) usedField(name string, field graph.ColumnUse) bool {
	return slices.ContainsFunc(c.old.uses[name], func(u use) bool {
		return slices.ContainsFunc(u.Columns, func(old graph.ColumnUse) bool { return old.Name == field.Name && old.Field == field.Field })
	})
}

// keepsFields reports whether each field of one type is in another.
func keepsFields(before, after string) bool {
	names, types := graph.MembersOf(strings.ToLower(before))
	for i, name := range names {
		inner, has := graph.TypeOfField(after, graph.ColumnPath{Fields: []string{name}}.Field())
		if !has || inner == "" || !keepsFields(types[i], inner) {
			return false
		}
	}
	return true
}

// field goes by a column's type, or else by the struct that its query builds.
func (t *table) field(column, field string) presence {
	text := strings.ToLower(t.column(column).Type)
	if text == "" {
		return t.builtField(column, field)
	}
	path := graph.ParseColumnPath(strings.ToLower(field))
	for _, name := range append([]string{path.Column}, path.Fields...) {
		names, types := graph.MembersOf(text)
		switch i := slices.Index(names, name); {
		case i >= 0:
			text = types[i]
		case names != nil:
			return absent
		case mayHaveAnyField().MatchString(text):
			return unknown
		default:
			return scalar
		}
	}
	return present
}

var mayHaveAnyField = pattern(`map|json|variant|object|super|record|struct|row|tuple|nested|dynamic`)

// builtField takes a field for absent only if no writer spells it out, since one that is a constant has no edge.
func (t *table) builtField(column, field string) presence {
	result := unknown
	for _, w := range t.writers {
		for _, edge := range w.Edges {
			for _, e := range edge.Columns {
				switch {
				case e.To != column || !e.Kind.IsValue():
				case e.ToField == "":
					return unknown
				case graph.FieldsOverlap(e.ToField, field):
					return present
				default:
					result = absent
				}
			}
		}
	}
	name, _, _ := strings.Cut(strings.ToLower(field), ".")
	spelled := func(w step) bool {
		text := strings.ToLower(w.SQL)
		return strings.Contains(text, "'"+name+"'") || strings.Contains(text, " as "+name)
	}
	if slices.ContainsFunc(t.writers, spelled) {
		return unknown
	}
	return result
}
