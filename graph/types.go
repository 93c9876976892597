package graph

import (
	"slices"
	"strings"
)

// A column's type is kept as it was written. This file reads the types that have fields.

// ElementType gives what an array holds, however deep, or else the type itself.
func ElementType(text string) string {
	for {
		head, inner := SplitType(text)
		if head != "array" {
			return text
		}
		text = inner
	}
}

// TypeOfField gives a field's type in lower case, or "" if it is not known. It is missing only from a declared struct.
func TypeOfField(text, field string) (_ string, has bool) {
	text = strings.ToLower(text)
	if field == "" {
		return text, true
	}
	path := ParseColumnPath(field)
	for _, name := range append([]string{path.Column}, path.Fields...) {
		names, types := MembersOf(text)
		i := slices.Index(names, name)
		if i < 0 {
			return "", names == nil
		}
		text = types[i]
	}
	return text, true
}

// SplitType takes array<int> or array(int) apart.
func SplitType(text string) (head, inner string) {
	text = strings.TrimSpace(text)
	open, end := strings.IndexAny(text, "<("), strings.LastIndexAny(text, ">)")
	if open < 0 || end < open {
		return text, ""
	}
	return strings.TrimSpace(text[:open]), text[open+1 : end]
}

// MembersOf gives the fields of a struct, or of the structs in an array, in lower case; or nil.
func MembersOf(text string) (names, types []string) {
	if len(text) < len("row(a b)") || !strings.ContainsAny(text, "<(") {
		return nil, nil
	}
	head, inner := SplitType(ElementType(strings.ToLower(text)))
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
