// Package jvm parses Java and Scala into the tree of package program. Types are passed over, and a statement that cannot
// be read is kept as text.
package jvm

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// The languages.
var (
	Java  = &program.Language{Name: "java", Extensions: []string{".java"}, Parse: ParseJava, Declares: true}
	Scala = &program.Language{Name: "scala", Extensions: []string{".scala", ".sc"}, Parse: ParseScala, Declares: true, BareCalls: true}
)

type lexer struct {
	program.Cursor
	line    int32
	isScala bool
	nesting int // of the strings that this text is inside
}

const symbols = "!#%&*+-/:<=>?@\\^|~"

// javaOperators has none that starts with >, which also closes types.
var javaOperators = []string{"...", "<<=", "->", "::", "++", "--", "&&", "||", "==", "!=", "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<"}

func (l *lexer) lex(text string) {
	l.Source, l.Tokens = text, make([]program.Token, 0, len(text)/7)
	fresh := true
	for i := 0; i < len(text); {
		end := blankEnd(text, i, l.isScala)
		if breaks := strings.Count(text[i:end], "\n"); breaks > 0 {
			l.line, fresh = l.line+int32(breaks), true
		}
		if i = end; i < len(text) {
			t := program.Token{Line: l.line, Start: int32(i), StartsLine: fresh && l.Innermost() != "(" && l.Innermost() != "["}
			i, fresh = l.token(text, i, &t), false
			l.Add(t)
		}
	}
	l.Finish(l.line)
}

func blankEnd(text string, i int, nests bool) int {
	for depth := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case depth == 0 && text[i] <= ' ':
		case strings.HasPrefix(rest, "/*") && (depth == 0 || nests && i > 0 && text[i-1] <= ' '):
			i, depth = i+1, depth+1
		case depth > 0:
			if strings.HasPrefix(rest, "*/") {
				i, depth = i+1, depth-1
			}
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment) - 1
		default:
			return i
		}
	}
	return len(text)
}

func (l *lexer) token(text string, i int, t *program.Token) int {
	end := program.WordEnd(text, i, "$")
	t.Kind = program.Literal
	switch c := text[i]; {
	case c == '"' || l.isScala && end > i && end < len(text) && text[end] == '"' && c-'0' > 9:
		t.Node, end = l.quoted(text, text[i:end], end)
	case c == '\'':
		t.Node, end = l.character(text, i)
	case c-'0' < 10:
		end = program.NumberEnd(text, i)
		t.Node = l.Node(program.Number, l.line, text[i:end])
	case end > i:
		t.Kind, t.Text = program.Word, text[i:end]
	case c == '`':
		name, _, _ := strings.Cut(text[i+1:min(len(text), i+200)], "`")
		t.Kind, t.Text, end = program.Word, name, min(len(text), i+len(name)+2)
	case l.isScala && strings.IndexByte(symbols, c) >= 0:
		for end++; end < len(text) && strings.IndexByte(symbols, text[end]) >= 0 && blankEnd(text[:min(end+2, len(text))], end, false) == end; {
			end++
		}
		t.Kind, t.Text = program.Mark, text[i:end]
	default:
		t.Kind, t.Text = program.Mark, text[i:i+1]
		for _, operator := range javaOperators {
			if c == operator[0] && !l.isScala && strings.HasPrefix(text[i:], operator) {
				t.Text = operator
				break
			}
		}
		end = i + len(t.Text)
	}
	return end
}

// character reads 'c', or Scala's 'name, which Spark takes for a column.
func (l *lexer) character(text string, i int) (*program.Node, int) {
	rest := text[i+1 : min(len(text), i+len(`'\u0000'`))]
	if size := 1 + strings.IndexByte(strings.Replace(rest, `\'`, "..", 1)[min(1, len(rest)):], '\''); size > 0 && (size == 1 || rest[0] == '\\' || rest[0] > '~') {
		return l.Node(program.Str, l.line, program.Unescape(rest[:size])), i + size + 2
	}
	end := program.WordEnd(text, i+1, "")
	return l.column(l.Node(program.Str, l.line, text[i+1:end])), end
}

func (l *lexer) column(name *program.Node) *program.Node {
	return l.Node(program.Apply, name.Line, "", l.Node(program.Name, name.Line, "$"), name)
}

// quoted reads the string whose quote is at an offset. One that is never closed ends with its line.
func (l *lexer) quoted(text, prefix string, i int) (*program.Node, int) {
	quote := `"`
	if strings.HasPrefix(text[i:], `"""`) {
		quote = `"""`
	}
	isRaw := prefix == "raw" || l.isScala && prefix == "" && len(quote) > 1
	var parts []*program.Node
	start := i + len(quote)
	flush := func(end int) {
		own := text[start:end]
		if !isRaw {
			own = program.Unescape(own)
		}
		parts = append(parts, l.Node(program.Str, l.line, own))
		l.line += int32(strings.Count(text[start:end], "\n"))
	}
	closes := func(i int) bool {
		return strings.HasPrefix(text[i:], quote) && (len(quote) == 1 || !strings.HasPrefix(text[i+1:], quote))
	}
	for i = start; i < len(text) && !closes(i) && (len(quote) > 1 || text[i] != '\n'); i++ {
		switch c := text[i]; {
		case i+1 == len(text):
		case c == '\\' && (len(quote) == 1 || !l.isScala):
			i++
		case c != '$' || prefix == "":
		case text[i+1] == '$':
			flush(i + 1)
			i, start = i+1, i+2
		default:
			if expression, size := interpolation(text[i+1:]); size > 0 {
				flush(i)
				parts = append(parts, l.embedded(expression))
				l.line += int32(strings.Count(expression, "\n"))
				if i += size; prefix == "f" && strings.HasPrefix(text[i+1:], "%") {
					i += min(len(text)-i-1, 1+len(text[i+1:])-len(strings.TrimLeft(text[i+1:], "%0123456789.")))
				}
				start = i + 1
			}
		}
	}
	if flush(i); strings.HasPrefix(text[i:], quote) {
		i += len(quote)
	}
	n := parts[0]
	if len(parts) > 1 {
		n = l.Node(program.Joined, n.Line, "", parts...)
	}
	if prefix == "$" {
		return l.column(n), i
	}
	return n, i
}

// interpolation gives the name or the expression in braces after a $, and its size.
func interpolation(text string) (expression string, size int) {
	const longest = 4000
	if text[0] != '{' {
		size = strings.IndexFunc(text, func(r rune) bool { return r > '~' })
		if size < 0 {
			size = len(text)
		}
		size = program.WordEnd(text[:size], 0, "")
		return text[:size], size
	}
	depth := 0
	for i := range min(len(text), longest) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return text[1:i], i + 1
			}
		}
	}
	return "", 0
}

func (l *lexer) embedded(text string) *program.Node {
	const deepest = 4
	if inner := (&scala{lexer: lexer{line: l.line, isScala: true, nesting: l.nesting + 1}}); l.nesting < deepest {
		inner.lex(text)
		if n := inner.Attempt(inner.expression); n != nil {
			return n
		}
	}
	return l.Node(program.Unknown, l.line, "")
}

func (l *lexer) isWord(ahead int) bool { return l.Ahead(ahead).Kind == program.Word }

func (l *lexer) done() bool { return l.Token().Kind == program.End }

func (l *lexer) endItem(closer string) {
	if !l.Is(closer) {
		l.Want(",")
	}
}

func (l *lexer) name(line int32, text string) *program.Node { return l.Node(program.Name, line, text) }

func (l *lexer) flagged(flags program.Flags, n *program.Node) *program.Node {
	n.Flags |= flags
	return n
}

// annotations passes any @Name(...).
func (l *lexer) annotations() {
	for l.Is("@") && l.isWord(1) && l.Ahead(1).Text != "interface" {
		for l.At += 2; l.Take("."); {
			l.Word()
		}
		for l.Is("(", "[") && (!l.isScala || l.touches()) {
			l.Skip()
		}
	}
}

// touches reports whether nothing stands between the token at hand and the one before it.
func (l *lexer) touches() bool {
	before := l.Ahead(-1)
	return int(before.Start)+len(before.Text) == int(l.Token().Start)
}
