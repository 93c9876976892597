// Package python parses Python 2 and 3 into the tree of package program. A statement that it cannot read is kept as text.
package python

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// Language is Python.
var Language = &program.Language{Name: "python", Extensions: []string{".py"}, Parse: Parse, ImportsByPath: true}

type parser struct {
	program.Cursor
	line    int32
	nesting int // of the strings that this text is inside
}

// Parse gives a module's statements.
func Parse(text string) *program.Node {
	p := &parser{line: 1}
	p.lex(text, false)
	return p.statements(false)
}

var operators = []string{"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==", "!=", "<>", "->", ":=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^="}

// lex makes the tokens. Inside brackets, and in an expression, line breaks mean nothing.
func (p *parser) lex(text string, isExpression bool) {
	p.Source, p.Tokens = text, make([]program.Token, 0, len(text)/5+4)
	indents, lineStart, fresh := []int{0}, 0, !isExpression
	for i := 0; i < len(text); {
		t := program.Token{Line: p.line, Start: int32(i)}
		switch c := text[i]; {
		case c == '\n':
			if !fresh && !isExpression && p.Innermost() == "" {
				t.Kind, fresh = program.Newline, true
				p.Add(t)
			}
			i, lineStart = i+1, i+1
			p.line++
			continue
		case c <= ' ':
			i++
			continue
		case c == '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment)
			continue
		case c == '\\':
			if rest := strings.TrimLeft(text[i+1:], " \t\r"); strings.HasPrefix(rest, "\n") {
				i = len(text) - len(rest) + 1
				p.line++
				continue
			}
		}
		if fresh {
			indents, fresh = p.indent(indents, width(text[lineStart:i]), t), false
		}
		i = p.token(text, i, &t)
		p.Add(t)
	}
	if !isExpression {
		t := program.Token{Kind: program.Newline, Line: p.line, Start: int32(len(text))}
		p.Add(t)
		p.indent(indents, 0, t)
	}
	p.Finish(p.line)
}

func width(blanks string) (columns int) {
	for _, c := range blanks {
		if columns++; c == '\t' {
			columns = (columns + 7) / 8 * 8
		}
	}
	return columns
}

func (p *parser) indent(indents []int, columns int, t program.Token) []int {
	for t.Kind = program.Dedent; columns < indents[len(indents)-1]; indents = indents[:len(indents)-1] {
		if columns > indents[len(indents)-2] { // tabs among spaces: the block goes on
			return indents
		}
		p.Add(t)
	}
	if t.Kind = program.Indent; columns > indents[len(indents)-1] {
		p.Add(t)
		return append(indents, columns)
	}
	return indents
}

// token fills in the one at an offset, and gives its end.
func (p *parser) token(text string, i int, t *program.Token) int {
	end := program.WordEnd(text, i, "")
	switch {
	case end < len(text) && (text[end] == '"' || text[end] == '\'') && end-i <= 2 && strings.Trim(text[i:end], "rRbBuUfF") == "":
		t.Kind = program.Literal
		t.Node, end = p.quoted(text, strings.ToLower(text[i:end]), end)
	case text[i]-'0' < 10:
		end = program.NumberEnd(text, i)
		if end < len(text) && text[end] == '.' {
			end++
		}
		t.Kind, t.Node = program.Literal, p.Node(program.Number, p.line, text[i:end])
	case end > i:
		t.Kind, t.Text = program.Word, text[i:end]
	case text[i] == '.' && i+1 < len(text) && text[i+1]-'0' < 10:
		end = program.NumberEnd(text, i+1)
		t.Kind, t.Node = program.Literal, p.Node(program.Number, p.line, text[i:end])
	default:
		t.Kind, t.Text = program.Mark, text[i:i+1]
		if i+1 < len(text) && strings.IndexByte("*/<>=.", text[i+1]) >= 0 {
			for _, operator := range operators {
				if strings.HasPrefix(text[i:], operator) {
					t.Text = operator
					break
				}
			}
		}
		end = i + len(t.Text)
	}
	return end
}

// quoted reads the string whose quote is at an offset. One that is never closed ends with its line.
func (p *parser) quoted(text, prefix string, i int) (_ *program.Node, end int) {
	quote := text[i : i+1]
	if strings.HasPrefix(text[i:], quote+quote+quote) {
		quote = text[i : i+3]
	}
	isRaw, isFormat := strings.Contains(prefix, "r"), strings.Contains(prefix, "f")
	var parts []*program.Node
	start := i + len(quote)
	flush := func(end int) {
		own := text[start:end]
		if !isRaw {
			own = program.Unescape(own)
		}
		parts = append(parts, p.Node(program.Str, p.line, own))
		p.line += int32(strings.Count(text[start:end], "\n"))
	}
	for i = start; i < len(text) && (text[i] != quote[0] || !strings.HasPrefix(text[i:], quote)) && (len(quote) > 1 || text[i] != '\n'); i++ {
		switch c := text[i]; {
		case c == '\\' && strings.HasPrefix(text[i+1:], "\r\n"):
			i += 2
		case c == '\\' && i+1 < len(text) && (!isFormat || text[i+1] != '{'):
			i++
		case !isFormat || c != '{' && c != '}':
		case i+1 < len(text) && text[i+1] == c:
			flush(i + 1)
			i, start = i+1, i+2
		case c == '{':
			if expression, size := field(text[i+1:], len(quote) > 1); size > 0 {
				flush(i)
				parts = append(parts, p.embedded(expression))
				p.line += int32(strings.Count(text[i:i+size], "\n"))
				i, start = i+size, i+size+1
			}
		}
	}
	if flush(i); strings.HasPrefix(text[i:], quote) {
		i += len(quote)
	}
	if len(parts) == 1 {
		return parts[0], i
	}
	return p.Node(program.Joined, parts[0].Line, "", parts...), i
}

// field gives the expression after the { of a formatted string, and the size up to and with its }; or 0.
func field(text string, mayBreak bool) (expression string, size int) {
	const longest = 4000
	depth, end, quote := 0, -1, byte(0)
	for i := range min(len(text), longest) {
		switch c := text[i]; {
		case c == '\n' && !mayBreak:
			return "", 0
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '\'' || c == '"') && end < 0:
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == '}' && depth == 0:
			if end < 0 {
				end = i
			}
			return strings.TrimSuffix(text[:end], "="), i + 1
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth == 0 && end < 0 && (c == ':' || c == '!' && !strings.HasPrefix(text[i:], "!=")):
			end = i
		}
	}
	return "", 0
}

func (p *parser) embedded(text string) *program.Node {
	const deepest = 4
	if inner := (&parser{line: p.line, nesting: p.nesting + 1}); p.nesting < deepest {
		inner.lex(text, true)
		if n := inner.Attempt(inner.expressions); n != nil {
			return n
		}
	}
	return p.Node(program.Unknown, p.line, "")
}
