package jinja

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

type tokenKind uint8

const (
	endOfTag tokenKind = iota
	word
	numeral
	quoted
	sign
)

// A lexer reads the tokens inside a tag, one ahead of the parser.
type lexer struct {
	source string
	at     int // after the token
	start  int // of the token
	kind   tokenKind
	token  string // of a string, its value
	closer string // of the tag at hand
	braces int    // that are open, so that }} may end two dictionaries
	trims  bool   // the last tag asked for the blanks after it to go

	origin  eval.Origin // of the offset counted
	counted int
}

func (l *lexer) originAt(offset int) eval.Origin {
	if offset > l.counted {
		l.origin.Line += strings.Count(l.source[l.counted:offset], "\n")
		l.counted = offset
	}
	return l.origin
}

func (l *lexer) marksAt(offset int) []eval.Mark {
	if l.origin.File == "" {
		return nil
	}
	return []eval.Mark{{Origin: l.originAt(offset)}}
}

func (l *lexer) fail(format string, args ...any) {
	panic(&SyntaxError{l.originAt(l.start), fmt.Sprintf(format, args...)})
}

func isBlank(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c == '_' || isDigit(c) || c >= 0x80 }

func (l *lexer) next() {
	afterDot := l.kind == sign && l.token == "."
	l.at = len(l.source) - len(strings.TrimLeftFunc(l.source[l.at:], unicode.IsSpace))
	l.start = l.at
	rest := l.source[l.at:]
	switch {
	case rest == "":
		l.fail("a tag is not closed with %s", l.closer)
	case l.braces == 0 && strings.HasPrefix(rest, l.closer):
		l.take(endOfTag, 2)
		l.trims = false
	case l.braces == 0 && (rest[0] == '-' || rest[0] == '+') && strings.HasPrefix(rest[1:], l.closer):
		l.take(endOfTag, 3)
		l.trims = rest[0] == '-'
	case isDigit(rest[0]):
		l.take(numeral, numeralLength(rest, afterDot))
	case isWordByte(rest[0]):
		n := 1
		for n < len(rest) && isWordByte(rest[n]) && !strings.HasPrefix(rest[n:], "\u00a0") {
			n++
		}
		l.take(word, n)
	case rest[0] == '\'' || rest[0] == '"':
		l.quoted(rest)
	case len(rest) > 1 && (rest[1] == '=' && strings.IndexByte("=!<>", rest[0]) >= 0 || rest[:2] == "//" || rest[:2] == "**"):
		l.take(sign, 2)
	default:
		if l.take(sign, 1); rest[0] == '{' {
			l.braces++
		} else if rest[0] == '}' && l.braces > 0 {
			l.braces--
		}
	}
}

func (l *lexer) take(kind tokenKind, length int) {
	l.kind, l.token = kind, l.source[l.at:l.at+length]
	l.at += length
}

// numeralLength stops at a point after one, as in pairs.0.1.
func numeralLength(text string, whole bool) (n int) {
	digits := func() {
		for n < len(text) && (isDigit(text[n]) || text[n] == '_') {
			n++
		}
	}
	if digits(); whole {
		return n
	}
	if n+1 < len(text) && text[n] == '.' && isDigit(text[n+1]) {
		n++
		digits()
	}
	if exponent := strings.TrimLeft(text[min(n+1, len(text)):], "+-"); n < len(text) && text[n]|0x20 == 'e' && exponent != "" && isDigit(exponent[0]) {
		n = len(text) - len(exponent)
		digits()
	}
	return n
}

func (l *lexer) quoted(rest string) {
	for n := 1; n < len(rest); n++ {
		switch rest[n] {
		case '\\':
			n++
		case rest[0]:
			l.take(quoted, n+1)
			l.token = unescape(rest[1:n])
			return
		}
	}
	l.fail("a string is not closed")
}

// unescape keeps a backslash that starts no escape, as Python does.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if out.WriteString(before); !found || after == "" {
			return out.String()
		}
		switch r, _, tail, err := strconv.UnquoteChar(text[len(before):], after[0]); {
		case after[0] == '\n':
			text = after[1:]
		case err != nil:
			out.WriteByte('\\')
			text = after
		default:
			out.WriteRune(r)
			text = tail
		}
	}
}

// nextTag gives the offset of the next {{, {% or {#, or the end.
func nextTag(source string, from int) int {
	for {
		n := strings.IndexByte(source[from:], '{')
		if from += n + 1; n < 0 || from == len(source) {
			return len(source)
		}
		if c := source[from]; c == '{' || c == '%' || c == '#' {
			return from - 1
		}
	}
}

// HasTags reports whether a text is more than itself as a template.
func HasTags(text string) bool { return nextTag(text, 0) < len(text) }
