package sql

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	quotedToken // a name in quotes
	stringToken
	numberToken
	variableToken // @x, ?, $1, $day
	operatorToken // one character of an operator
	markToken     // ( ) [ ] { } , . : and the arrows
	brokenToken   // a quote or comment that is never closed, or a character that SQL does not have
)

type token struct {
	text       string // of a word, in lower case, or of an operator or mark; else empty
	start, end int32
	partner    int32 // of an opening bracket: the index of the one that closes it, or 0
	class
}

type class struct {
	kind  tokenKind
	role  role
	trait trait
	_     uint8 // so that it is copied in one piece
}

// lookahead is the number of end tokens after the last, so that the parser can peek without counting.
const lookahead = 6

// A lexer cuts a text into chunks of tokens, each up to a semicolon.
type lexer struct {
	dialect    *engine.Engine
	words      *dictionary
	tokens     []token
	unclosed   []int32 // the brackets still open
	delimiter  string  // that ends a statement beside ;
	versioned  bool    // inside /*! ... */
	broken     int     // quotes and comments so far that are never closed
	headOnly   bool    // stop at the first SELECT of a CREATE
	everyToken bool    // also for rows and long lists of constants

	concerns    concern          // that hold for the chunk
	unusualText []secret.Stretch // of the chunk: its strings, and all that the short cut did not take
}

// maxBroken bounds how often the rest of a text is searched in vain for the end of a quote or comment.
const maxBroken = 64

const singles = "+-*/%=<>!~&|^#?()[]{},.:@"

// blank passes over spaces and comments. It stops at a comment that is never closed.
func (l *lexer) blank(text string, i int) int {
	for i < len(text) {
		switch c := text[i]; {
		case c <= ' ':
			i++
		case c == '*' && l.versioned && byteAt(text, i+1) == '/':
			l.versioned, i = false, i+2
		case c == '/' && l.dialect.VersionedComments && strings.HasPrefix(text[i:], "/*!"):
			for l.versioned, i = true, i+3; isDigit(byteAt(text, i)); i++ { //nolint:revive // the loop passes the version
			}
		case c == '-' || c == '/' || c == '#' && byteAt(text, i+1) != '{' || c == '{':
			end := commentEnd(l.dialect, text, i)
			if end <= i {
				return i
			}
			i = end
		case c == '\\' && byteAt(text, i+1) == '`': // escaped for a shell
			i++
		case c >= 0x80 && blankWidth(text, i) > 0:
			i += blankWidth(text, i)
		default:
			return i
		}
	}
	return i
}

// chunk makes tokens of text, with offsets into it, and gives the offset after the semicolon that ends them.
func (l *lexer) chunk(text string, i int) int {
	l.tokens, l.unclosed, l.unusualText = l.tokens[:0], l.unclosed[:0], l.unusualText[:0]
	if l.concerns = always | concernOf[l.dialect]; l.headOnly {
		l.concerns |= inHead
	}
	next, rows, plainEnd := len(text), false, i
	for {
		if l.delimiter == "" && !rows {
			l.noteUnusual(plainEnd, i)
			i = l.plainRun(text, i)
			plainEnd = i
		}
		for i < len(text) && text[i] <= ' ' {
			i++
		}
		if i < len(text) && !wordBytes[text[i]] {
			i = l.blank(text, i)
		}
		if i >= len(text) {
			break
		}
		if end := l.terminatorEnd(text, i); end > i {
			next = end
			break
		}
		if rows && text[i] == ',' && len(l.unclosed) == 0 {
			if row := l.blank(text, i+1); byteAt(text, row) == '(' {
				if end := dataRowEnd(l.dialect, text, row); end > row {
					i, l.tokens[len(l.tokens)-1].end = end, int32(end)
					continue
				}
			}
		}
		t := l.token(text, i)
		i = int(t.end)
		if t.text == "in" && !l.everyToken {
			i = l.longList(text, i)
		} else if t.role&clause != 0 {
			if len(l.unclosed) == 0 {
				rows = t.text == "values" && !l.everyToken
			}
			if l.headOnly && t.text == "select" && l.tokens[0].text == "create" {
				if end := skimEnd(l.dialect, text, i); end >= 0 {
					next = end
					break
				}
				l.headOnly = false
			}
		}
	}
	i = min(i, len(text))
	l.noteUnusual(plainEnd, i)
	for range lookahead {
		l.tokens = append(l.tokens, token{start: int32(i), end: int32(i)})
	}
	return next
}

// longList makes one token of the constants in a very long list at i, and gives its end; or i.
func (l *lexer) longList(text string, i int) int {
	const long = 64 << 10 // more than any PIVOT, whose constants name its columns
	open := i
	for byteAt(text, open) == ' ' {
		open++
	}
	if len(text)-open < long || text[open] != '(' {
		return i
	}
	end := dataRowEnd(l.dialect, text, open)
	if end-open < long {
		return i
	}
	l.token(text, open)
	l.tokens = append(l.tokens, token{start: int32(open + 1), end: int32(end - 1), class: class{kind: numberToken}})
	l.token(text, end-1)
	return end
}

// terminatorEnd gives the end of what ends a statement at i, or i.
func (l *lexer) terminatorEnd(text string, i int) int {
	switch c := text[i]; {
	case l.delimiter != "" && strings.HasPrefix(text[i:], l.delimiter):
		return i + len(l.delimiter)
	case c == ';':
		return i + 1
	case l.dialect.WideMarks && strings.HasPrefix(text[i:], wideSemicolon):
		return i + len(wideSemicolon)
	case c == '\\' && byteAt(text, i+1)|0x20 == 'g':
		return lineEnd(text, i)
	case c == '/' && l.dialect.SlashBatches && len(l.unclosed) == 0 && isWholeLine(text, i, 1):
		return i + 1
	case l.dialect.GoBatches && c|0x20 == 'g' && byteAt(text, i+1)|0x20 == 'o' && isWholeLine(text, i, 2):
		return i + 2
	}
	return i
}

func isWholeLine(text string, i, length int) bool {
	return startsLine(text, i) && strings.Trim(text[i+length:lineEnd(text, i)], " \t;") == ""
}

// token adds the token at i.
func (l *lexer) token(text string, i int) *token {
	l.tokens = append(l.tokens, token{start: int32(i)})
	t := &l.tokens[len(l.tokens)-1]
	c := text[i]
	end := i
	switch {
	case wordBytes[c] && !isDigit(c):
	case c == ',' || c == '(' || c == ')':
		end = l.mark(t, text, i)
	case isDigit(c) || c == '.' && isDigit(byteAt(text, i+1)):
		if l.followsName(text, i) {
			if c == '.' {
				end = l.mark(t, text, i)
			}
		} else if end = numberEnd(text, i); end > i {
			t.kind = numberToken
		}
	default:
		end = l.unusual(t, text, i)
	}
	if end == i {
		end = l.word(t, text, i)
	}
	if t.end = int32(end); t.kind != wordToken {
		t.trait = traitOf(t.kind, t.text, 0)
	}
	return t
}

// followsName reports whether the dot at or before i is that of db.2024_orders.
func (l *lexer) followsName(text string, i int) bool {
	if len(l.tokens) < 2 {
		return false
	}
	before := &l.tokens[len(l.tokens)-2]
	if text[i] != '.' {
		return before.text == "." && int(before.end) == i
	}
	return int(before.end) == i && (before.kind == quotedToken || before.kind == wordToken && before.role&reserved == 0)
}

// widePrefix starts the full-width forms of punctuation.
const widePrefix = "\xef\xbc"

// numberEnd gives i where the digits start a name.
func numberEnd(text string, i int) int {
	end := i
	digits := func() {
		for isDigit(byteAt(text, end)) || byteAt(text, end) == '_' && isDigit(byteAt(text, end+1)) {
			end++
		}
	}
	digits()
	plain := true
	if byteAt(text, end) == '.' && byteAt(text, end+1) != '.' {
		dot := end
		end++
		digits()
		plain = end == dot+1
	}
	if sign := byteAt(text, end+1); byteAt(text, end)|0x20 == 'e' &&
		(isDigit(sign) || (sign == '+' || sign == '-') && isDigit(byteAt(text, end+2))) {
		end += 2
		digits()
	}
	suffix := end
	for isWordByte(byteAt(text, suffix)) && blankWidth(text, suffix) == 0 && !strings.HasPrefix(text[suffix:], widePrefix) {
		suffix++
	}
	switch rest := strings.ToLower(text[end:suffix]); {
	case isAny(rest, "", "l", "s", "y", "d", "f", "k", "m", "g", "bd"):
		return suffix
	case text[i:end] == "0" && isAny(rest[:1], "x", "b", "o"):
		return suffix
	case !plain || roles[rest]&reserved != 0 || rest == "end":
		return end
	}
	return i
}

func (l *lexer) word(t *token, text string, i int) int {
	end := i
	for end < len(text) {
		if wordBytes[text[end]] {
			end++
		} else if next := l.wordContinues(text, end); next > end {
			end = next
		} else {
			break
		}
	}
	if end == i {
		t.kind = brokenToken
		return i + 1
	}
	w := l.words.find(text[i:end])
	t.text, t.class = w.lower, w.class
	if w.concerns >= ofEngines {
		l.adapt(t, i > 0 && text[i-1] == '.' || i > 0 && byteAt(text, end) == '.')
		t.trait = traitOf(t.kind, t.text, t.role)
	}
	return end
}

// wordContinues gives the end of the unusual part of a word at i, or i.
func (l *lexer) wordContinues(text string, i int) int {
	switch c := text[i]; {
	case c >= 0x80:
		// Full-width punctuation and spaces are no letters.
		if blankWidth(text, i) > 0 || strings.HasPrefix(text[i:], "，") || strings.HasPrefix(text[i:], wideSemicolon) ||
			l.wideMark(text, i) != "" {
			return i
		}
		return i + 1
	case c != '$' && c != '{' && c != '#':
		return i
	case variableEnd(text, i) > i:
		return variableEnd(text, i)
	case c == '$' && (l.delimiter == "" || !strings.HasPrefix(text[i:], l.delimiter)):
		return i + 1
	case c == '#' && (l.dialect.HashInNames || l.dialect.HashTables && wordBytes[byteAt(text, i+1)]):
		return i + 1
	}
	return i
}

// unusual reads a token that is no plain word, number or common mark. It gives i for a word.
func (l *lexer) unusual(t *token, text string, i int) int {
	c, next := text[i], byteAt(text, i+1)
	switch end := quotedEnd(l.dialect, text, i); {
	case end < 0 || end == i && commentEnd(l.dialect, text, i) < 0:
		t.kind = brokenToken
		if l.broken++; l.broken > maxBroken {
			return len(text)
		}
		return i + 1 // the opener alone; what follows is read again
	case end > i && (c == '\'' || c == '$' || c == '"' && l.dialect.DoubleQuotedStrings):
		t.kind = stringToken
		return end
	case end > i:
		t.kind = quotedToken
		return end
	}
	switch {
	case l.wordContinues(text, i) > i:
		return i
	case l.wideMark(text, i) != "":
		l.mark(t, l.wideMark(text, i), 0)
		return i + len("，")
	case c == '@' && l.dialect.Stages:
		t.kind = variableToken
		return stageEnd(text, i)
	case c == '@' && l.dialect.DatabaseLinks && next == '"':
		t.kind = variableToken
		return max(i+1, quotedEnd(l.dialect, text, i+1))
	case c == '@' && !l.dialect.SymbolOperators && (isWordByte(next) || next == '@' || next == '`' || next == '\''):
		t.kind = variableToken
		end := i + 1
		for wordBytes[byteAt(text, end)] || byteAt(text, end) == '@' || end < len(text) && l.wordContinues(text, end) == end+1 {
			end++
		}
		if end == i+1 && end < len(text) {
			end = max(end, quotedEnd(l.dialect, text, end))
		}
		return end
	case strings.IndexByte(singles, c) >= 0:
		return l.mark(t, text, i)
	}
	return i
}

// wideMark gives the plain form of a full-width comma or parenthesis at i, where the engine accepts those.
func (l *lexer) wideMark(text string, i int) string {
	if l.dialect.WideMarks {
		for _, forms := range [...][2]string{{"，", ","}, {"（", "("}, {"）", ")"}} {
			if strings.HasPrefix(text[i:], forms[0]) {
				return forms[1]
			}
		}
	}
	return ""
}

func (l *lexer) mark(t *token, text string, i int) int {
	c, end := text[i], i+1
	t.kind = markToken
	switch c {
	case '(', '[', '{':
		l.unclosed = append(l.unclosed, int32(len(l.tokens)-1))
	case ')', ']', '}':
		if n := len(l.unclosed); n > 0 {
			l.tokens[l.unclosed[n-1]].partner, l.unclosed = int32(len(l.tokens)-1), l.unclosed[:n-1]
		}
	case ',', '.':
	case ':':
		if next := byteAt(text, end); next == ':' || next == '=' {
			end++
		}
	default:
		t.kind = operatorToken
		afterOperator := i > 0 && text[i-1] == '<' // <=>
		if byteAt(text, end) == '>' && (c == '-' || c == '=' && !afterOperator) {
			end++
		}
	}
	t.text = text[i:end]
	return end
}
