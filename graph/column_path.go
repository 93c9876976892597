package graph

import "strings"

// A ColumnPath is a column, or a part of one: a field of a struct, a map's constant key, a member of a JSON document.
// The elements of an array have the path of the array.
type ColumnPath struct {
	Column string
	Fields []string
}

// Field gives the fields as edges and uses hold them: joined by dots, each in double quotes if it has a dot itself.
func (p ColumnPath) Field() string { return joinParts(p.Fields) }

// ParseColumnPath reads a text such as addr.zip.
func ParseColumnPath(text string) ColumnPath {
	parts := splitParts(text)
	return ColumnPath{parts[0], parts[1:]}
}

// FieldWithin reports whether a field is another or lies in it, and gives the rest of its path. The empty field is the
// whole column.
func FieldWithin(inner, outer string) (rest string, within bool) {
	if outer == "" || inner == outer {
		return inner[len(outer):], true
	}
	if len(inner) > len(outer) && inner[len(outer)] == '.' && inner[:len(outer)] == outer {
		return inner[len(outer)+1:], true
	}
	return "", false
}

// FieldsOverlap reports whether one of two fields of a column lies in the other.
func FieldsOverlap(a, b string) bool {
	_, aInB := FieldWithin(a, b)
	_, bInA := FieldWithin(b, a)
	return aInB || bInA
}

// JoinFields gives the path of a field of a field.
func JoinFields(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

func joinParts(parts []string) (text string) {
	for _, part := range parts {
		if strings.ContainsAny(part, `."`) {
			part = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
		}
		text = JoinFields(text, part)
	}
	return text
}

func splitParts(text string) (parts []string) {
	quoted, start := false, 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i < len(text) && text[i] == '"':
			quoted = !quoted
		case i == len(text) || text[i] == '.' && !quoted:
			part := text[start:i]
			if len(part) >= 2 && part[0] == '"' && part[len(part)-1] == '"' {
				part = strings.ReplaceAll(part[1:len(part)-1], `""`, `"`)
			}
			parts, start = append(parts, part), i+1
		}
	}
	return parts
}
