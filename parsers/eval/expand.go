package eval

import (
	"slices"
	"strings"
)

// The limits of Expand.
const (
	maxNesting    = 40 // of variables in the values of others, as in Hive
	maxGrowth     = 4 << 20
	maxExpansions = 1 << 20
	maxNameBytes  = 400
)

// Placeholders says how a tool spells its variables beside ${name}.
type Placeholders struct {
	Braces   bool // {{ name }}
	Percents bool // %%name%%
}

// Fill replaces each ${name} that has a value. Past the limits of Expand, the rest stay as they are.
func Fill(text string, vars map[string]string) string {
	if len(vars) == 0 {
		return text
	}
	filled, _ := Placeholders{}.Expand(text, func(name string) (string, bool) {
		value, ok := vars[name]
		return value, ok
	})
	return filled
}

// Expand fills in the variables that have values, and those in their names and values. One that has none stays. So
// does, with ok false, one that grows by itself, and the rest once the text has grown by 4 MB or values nest 40 deep.
func (p Placeholders) Expand(text string, lookup func(name string) (string, bool)) (filled string, ok bool) {
	if _, _, _, found := p.Cut(text); !found {
		return text, true
	}
	x := expansion{Placeholders: p, lookup: lookup, room: maxGrowth}
	var out strings.Builder
	x.write(&out, text, nil)
	return out.String(), !x.refused && !x.circular
}

type expansion struct {
	Placeholders
	lookup   func(string) (string, bool)
	room     int
	count    int
	refused  bool
	circular bool
}

func (x *expansion) write(out *strings.Builder, text string, within []string) {
	for {
		before, inner, after, found := x.Cut(text)
		if out.WriteString(before); !found {
			return
		}
		written := text[len(before) : len(text)-len(after)]
		if text = after; strings.ContainsAny(inner, "{%") {
			var name strings.Builder
			x.write(&name, inner, within)
			written, inner = strings.Replace(written, inner, name.String(), 1), name.String()
		}
		name := strings.TrimSpace(inner)
		value, known := x.lookup(name)
		if known = known && value != written; known && slices.Contains(within, name) {
			known, x.circular = false, true
		}
		switch {
		case known && x.allows(len(value)-len(written), len(within)):
			x.write(out, value, append(within, name))
		case written[0] == '%': // only ${name} is known for a variable further on
			out.WriteString("${" + name + "}")
		default:
			out.WriteString(written)
		}
	}
}

func (x *expansion) allows(growth, depth int) bool {
	x.count++
	x.room -= growth
	x.refused = x.refused || x.room < 0 || depth >= maxNesting || x.count > maxExpansions
	return !x.refused
}

// Cut finds the first variable of a text.
func (p Placeholders) Cut(text string) (before, name, after string, found bool) {
	starts := "$"
	if p != (Placeholders{}) {
		starts = "${%"
	}
	for at := 0; ; at++ {
		next := strings.IndexAny(text[at:], starts)
		if next < 0 {
			return text, "", "", false
		}
		at += next
		switch rest := text[at:min(len(text), at+maxNameBytes)]; {
		case strings.HasPrefix(rest, "${"):
			if end := closingBrace(rest); end > 2 {
				return text[:at], rest[2:end], text[at+end+1:], true
			}
		case p.Braces && strings.HasPrefix(rest, "{{"):
			if end := closingBrace(rest); end > 3 && rest[end-1] == '}' {
				return text[:at], rest[2 : end-1], text[at+end+1:], true
			}
		case p.Percents && strings.HasPrefix(rest, "%%"):
			if end := 2 + strings.IndexAny(rest[2:], "}%${'\"\n"); end > 2 && strings.HasPrefix(rest[end:], "%%") {
				return text[:at], rest[2:end], text[at+end+2:], true
			}
		}
	}
}

// closingBrace finds the brace that closes the first, or gives -1.
func closingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
