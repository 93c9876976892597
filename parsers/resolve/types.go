package resolve

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Types matter to lineage only where they decide how many columns something expands to.

var mapElements = []string{"key", "value"}

// typeOf gives the declared type of a plain copy of one column, or of a field of one.
func (t *tracer) typeOf(c column) string {
	if len(c.origins) != 1 || c.origins[0].into != 0 {
		return ""
	}
	o := c.origins[0]
	switch l := &t.leaves[o.column]; {
	case l.field == "" && o.kind == identity:
		return l.declaredType()
	case l.field != "" && o.kind == transformation && !o.mixed:
		if own, _ := graph.TypeOfField(l.table.typeOf(l.name), l.field); isNested(own) { // a cast may have changed any other
			return own
		}
	}
	return ""
}

// fieldsOf gives the fields of a struct, or nil.
func (t *tracer) fieldsOf(c column) []string {
	if c.shape != 0 {
		return t.fields.shapes[c.shape-1].names
	}
	if len(c.origins) != 1 || c.origins[0].mixed || c.origins[0].into != 0 {
		return nil
	}
	l := t.leaves[c.origins[0].column]
	own, _ := graph.TypeOfField(l.table.typeOf(l.name), l.field)
	return structFields(own)
}

// isNested reports whether values of a type have fields.
func isNested(text string) bool {
	if len(text) < len("map<") {
		return false
	}
	for _, head := range [...]string{"struct", "row", "array", "map", "json", "variant", "object", "super"} {
		if len(text) >= len(head) && text[len(head)-1]|0x20 == head[len(head)-1] && strings.EqualFold(text[:len(head)], head) {
			return head != "array" || isNested(graph.ElementType(strings.ToLower(text)))
		}
	}
	return false
}

// elementsOf gives the columns that a map, or an array of structs, unnests to; else nil.
func (t *tracer) elementsOf(c column) []string {
	switch head, inner := graph.SplitType(strings.ToLower(t.typeOf(c))); head {
	case "map":
		return mapElements
	case "array":
		return structFields(inner)
	}
	return nil
}

func structFields(text string) []string {
	names, _ := graph.MembersOf(text)
	return names
}
