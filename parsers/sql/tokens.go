package sql

import (
	"iter"
	"math"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// TokenKind says what a Token is.
type TokenKind uint8

// The kinds of token.
const (
	WordToken   TokenKind = iota
	QuotedToken           // a name in quotes
	StringToken
	NumberToken
	SymbolToken // an operator's character, a mark, a semicolon or a variable such as @x
	BrokenToken // a quote or comment that is never closed, or a character that SQL does not have
)

// A Token is a word, literal or symbol as written.
type Token struct {
	Kind   TokenKind
	Text   string
	Offset int
}

var tokenKinds = [...]TokenKind{
	wordToken: WordToken, quotedToken: QuotedToken, stringToken: StringToken, numberToken: NumberToken,
	variableToken: SymbolToken, operatorToken: SymbolToken, markToken: SymbolToken, brokenToken: BrokenToken,
}

var lexers = sync.Pool{New: func() any { return &lexer{words: new(dictionary)} }}

// Tokens yields the tokens of a text as the parser sees them, without comments and with variables as written.
func Tokens(text string, d *engine.Engine) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		l := lexers.Get().(*lexer) //nolint:forcetypeassert // the pool holds nothing else
		defer lexers.Put(l)
		l.dialect, l.versioned, l.broken, l.tokens = d, false, 0, l.tokens[:0]
		text = text[:min(len(text), math.MaxInt32)]
		for i := 0; i < len(text); {
			if text[i] <= ' ' {
				i++
				continue
			}
			next := plainToken(text, i)
			if next.Text == "" {
				if end := l.blank(text, i); end > i {
					i = end
					continue
				}
				// Only the last token bears on the next.
				l.tokens, l.unclosed = append(l.tokens[:0], l.tokens[max(0, len(l.tokens)-1):]...), l.unclosed[:0]
				t := l.token(text, i)
				next = Token{tokenKinds[t.kind], text[i:t.end], i}
			}
			if i += len(next.Text); !yield(next) {
				return
			}
		}
	}
}

// plainToken gives the commonest tokens, which need neither the dictionary nor the token before them.
func plainToken(text string, i int) Token {
	switch c := text[i]; {
	case c == ',' || c == '(' || c == ')' || c == ';' || c == '.' && !isDigit(byteAt(text, i+1)):
		return Token{SymbolToken, text[i : i+1], i}
	case wordBytes[c] && !isDigit(c):
		end := i + 1
		for end < len(text) && wordBytes[text[end]] {
			end++
		}
		if c := byteAt(text, end); c <= ' ' || c == ',' || c == '(' || c == ')' || c == '.' && !isDigit(byteAt(text, end+1)) {
			return Token{WordToken, text[i:end], i}
		}
	}
	return Token{}
}
