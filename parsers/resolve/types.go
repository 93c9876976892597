package resolve

import (
	"slices"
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
	switch l := t.leaves[o.column]; {
	case l.field == "" && o.kind == identity:
		return l.table.typeOf(l.name)
	case l.field != "" && o.kind == transformation && !o.mixed:
		if own, _ := typeOfField(l.table.typeOf(l.name), l.field); isNested(own) { // a cast may have changed any other
			return own
		}
	}
	return ""
}

// fieldsOf gives the fields of a struct, or nil.
func (t *tracer) fieldsOf(c column) []string {
	if c.shape != 0 {
		return t.fields.shapes[c.shape-1]
	}
	if len(c.origins) != 1 || c.origins[0].mixed || c.origins[0].into != 0 {
		return nil
	}
	l := t.leaves[c.origins[0].column]
	own, _ := typeOfField(l.table.typeOf(l.name), l.field)
	return structFields(elementType(own))
}

// isNested reports whether values of a type have fields.
func isNested(text string) bool {
	if len(text) < len("map<") {
		return false
	}
	for _, head := range [...]string{"struct", "row", "array", "map", "json", "variant", "object", "super"} {
		if len(text) >= len(head) && strings.EqualFold(text[:len(head)], head) {
			return head != "array" || isNested(elementType(strings.ToLower(text)))
		}
	}
	return false
}

// elementType gives what an array holds, however deep, or else the type itself.
func elementType(text string) string {
	for {
		head, inner := splitType(text)
		if head != "array" || inner == "" {
			if head == "array" {
				return ""
			}
			return text
		}
		text = inner
	}
}

// typeOfField gives a field's type in lower case, or "" if it is not known. It is missing only from a declared struct.
func typeOfField(text, field string) (_ string, has bool) {
	text = strings.ToLower(text)
	if field == "" {
		return text, true
	}
	path := graph.ParseColumnPath(field)
	for _, name := range append([]string{path.Column}, path.Fields...) {
		names, types := structMembers(elementType(text))
		i := slices.Index(names, name)
		if i < 0 {
			return "", names == nil
		}
		text = types[i]
	}
	return text, true
}

// elementsOf gives the columns that a map, or an array of structs, unnests to; else nil.
func (t *tracer) elementsOf(c column) []string {
	switch head, inner := splitType(strings.ToLower(t.typeOf(c))); head {
	case "map":
		return mapElements
	case "array":
		return structFields(inner)
	}
	return nil
}

// splitType takes array<int> or array(int) apart.
func splitType(text string) (head, inner string) {
	text = strings.TrimSpace(text)
	open, end := strings.IndexAny(text, "<("), strings.LastIndexAny(text, ">)")
	if open < 0 || end < open {
		return text, ""
	}
	return strings.TrimSpace(text[:open]), text[open+1 : end]
}

func structFields(text string) []string {
	names, _ := structMembers(text)
	return names
}

func structMembers(text string) (names, types []string) {
	head, inner := splitType(text)
	if head != "struct" && head != "row" {
		return nil, nil
	}
	depth, start, quoted := 0, 0, false
	for i, r := range inner + "," {
		switch {
		case r == '\'':
			quoted = !quoted
		case quoted:
		case r == '<' || r == '(':
			depth++
		case r == '>' || r == ')':
			depth--
		case r == ',' && depth == 0:
			if name, rest := splitMember(inner[start:i]); name != "" {
				names, types = append(names, name), append(types, rest)
			}
			start = i + 1
		}
	}
	return names, types
}

// splitMember takes zip:string or `zip code` string apart.
func splitMember(text string) (name, rest string) {
	text = strings.TrimSpace(text)
	if text != "" && (text[0] == '`' || text[0] == '"') {
		name, rest, _ = strings.Cut(text[1:], text[:1])
	} else {
		end := strings.IndexAny(text+":", ": \t\r\n")
		name, rest = text[:end], text[end:]
	}
	return name, strings.TrimLeft(rest, ": \t\r\n")
}
