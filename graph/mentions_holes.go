package graph

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// hole stands for a part of a name that is only known when a program runs.
const hole = "\x00"

// longestHole bounds the search for the end of a hole, so that a scan stays linear.
const longestHole = 160

const quotes = "'\"`"

// withHoles puts a hole for each variable that is left in a dataset's name.
func withHoles(name string) string {
	if !strings.ContainsAny(name, "${") {
		return name
	}
	var out strings.Builder
	for i := 0; i < len(name); i++ {
		// The dollar of v$session is part of the name.
		inWord := name[i] == '$' && i > 0 && isWordByte(name[i-1]) && name[i-1] != '_' && !strings.HasPrefix(name[i:], "${")
		if size := variableSize(name[i:]); size > 0 && !inWord && (name[i] == '$' || name[i] == '{') {
			out.WriteString(hole)
			i += size - 1
		} else {
			out.WriteByte(name[i])
		}
	}
	return out.String()
}

// variableSize measures what a language would fill in at the start of a text: ${x}, $x, $(x), {{ x }}, {x}, #{x}, %s,
// %(x)s, &x. It gives 0 for anything else.
func variableSize(text string) int {
	text = text[:min(len(text), longestHole)]
	upTo := func(end string) int {
		if i := strings.Index(text, end); i >= 0 && !strings.Contains(text[:i], "\n") {
			return i + len(end)
		}
		return 0
	}
	switch rest := text[1:]; {
	case strings.HasPrefix(text, "${"), strings.HasPrefix(text, "#{"):
		return upTo("}")
	case strings.HasPrefix(text, "{{"):
		return upTo("}}")
	case strings.HasPrefix(text, "$("):
		return upTo(")")
	case strings.HasPrefix(text, "%("):
		return upTo(")s")
	case text[0] == '{' && rest != "" && (rest[0] == '}' || isWordByte(rest[0])):
		if size := upTo("}"); !strings.Contains(text[:size], " ") {
			return size
		}
	case text[0] == '%':
		place := strings.TrimPrefix(strings.TrimLeft(rest, "0123456789"), "$")
		if place != "" && strings.IndexByte("sdIv", place[0]) >= 0 && (wordSize(place) == 1 || place[1] == '_') {
			return len(text) - len(place) + 1
		}
	case text[0] == '$' && wordSize(rest) > 0:
		return 1 + wordSize(rest)
	case text[0] == '&':
		if size := wordSize(rest); size > 0 && !slices.Contains([]string{"lt", "gt", "amp", "quot", "apos"}, rest[:size]) {
			return 1 + size
		}
	}
	return 0
}

// joinSize measures a concatenation at the start of a text, from the quote that ends a literal to the one that starts
// the next. It reports whether a value comes in between. If that is last, the size stops short of it.
func joinSize(text string) (size int, value, last bool) {
	text = text[:min(len(text), longestHole)]
	rest, joined := cutJoiner(strings.TrimLeft(text, quotes))
	if !joined {
		return 0, false, false
	}
	if next, found := cutQuote(rest); found {
		return len(text) - len(next), false, false
	}
	size = len(text) - len(rest)
	for depth := 0; rest != "" && depth >= 0; rest = rest[1:] {
		switch c := rest[0]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth > 0 || c == '.' || c == '@' || c == '$' || isWordByte(c):
		default:
			after, _ := cutJoiner(rest)
			if next, found := cutQuote(after); found && after != rest {
				return len(text) - len(next), true, false
			}
			return size, true, true
		}
	}
	return size, true, true
}

// joinedSize measures an operator that joins a value to a literal, up to and with the literal's quote.
func joinedSize(text string) int {
	text = text[:min(len(text), longestHole)]
	if rest, joined := cutJoiner(text); joined {
		if next, found := cutQuote(rest); found {
			return len(text) - len(next)
		}
	}
	return 0
}

func cutJoiner(text string) (rest string, found bool) {
	const blank = " \t\r\n\\"
	for _, operator := range [...]string{"+", "||"} {
		if rest, found := strings.CutPrefix(strings.TrimLeft(text, blank), operator); found {
			return strings.TrimLeft(rest, blank), true
		}
	}
	return text, false
}

// cutQuote takes the start of a literal, with a prefix such as Python's f or T-SQL's N.
func cutQuote(text string) (rest string, found bool) {
	if wordSize(text) == 1 {
		text = text[1:]
	}
	rest = strings.TrimLeft(text, quotes)
	return rest, len(rest) < len(text)
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func wordSize(text string) (size int) {
	for size < len(text) {
		if c := text[size]; c < utf8.RuneSelf {
			if !isWordByte(c) {
				break
			}
			size++
		} else if r, width := utf8.DecodeRuneInString(text[size:]); partsWords(r) {
			break
		} else {
			size += width
		}
	}
	return size
}

var escape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\([nrt]|u[[:xdigit:]]{4})`) })

// unescape undoes the escapes of a string literal that would run into the next word.
func unescape(text string) string {
	return escape().ReplaceAllStringFunc(text, func(escaped string) string {
		r, _, _, _ := strconv.UnquoteChar(escaped, 0)
		return string(r)
	})
}
