package sql

import (
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// This file finds the ends of comments, strings and quoted names. Each function gives the offset after the thing.

// commentEnd gives i where no comment starts, and -1 for one that is never closed.
func commentEnd(d *engine.Engine, text string, i int) int {
	switch c, next := text[i], byteAt(text, i+1); {
	case c == '-' && next == '-':
		return lineEnd(text, i)
	case c == '#' && d.JavaCode && strings.HasPrefix(text[i:], "#CODE"): // a function's source, in Java or Python
		return endOf(text, i, "#END CODE")
	case c == '#' && (d.HashComments || !d.HashTables && !d.SymbolOperators && (!d.DoubtfulEscapes || !wordBytes[next]) && (i == 0 || text[i-1] <= ' ' || text[i-1] == ',')):
		return lineEnd(text, i)
	case c == '/' && next == '/' && d.SlashComments && (i == 0 || text[i-1] != ':' && text[i-1] != '/') && (!d.Stages || !isInPath(text, i)): // but not in a URL
		return lineEnd(text, i)
	case c == '{' && next == '#':
		return endOf(text, i+2, "#}")
	case c == '{' && next == '%':
		return endOf(text, i+2, "%}")
	case c != '/' || next != '*' || d.Stages && isInPath(text, i):
		return i
	case d.NestedComments:
		if end := nestedCommentEnd(text, i); end >= 0 {
			return end
		}
	}
	return endOf(text, i+2, "*/")
}

func nestedCommentEnd(text string, i int) int {
	// Past this depth the openers are taken for text, such as a path with a star, which keeps the search linear.
	const maxNesting = 32
	for depth := 0; i+1 < len(text) && depth < maxNesting; i++ {
		if text[i] == '/' && text[i+1] == '*' {
			depth, i = depth+1, i+1
		} else if text[i] == '*' && text[i+1] == '/' {
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// quoteEnd gives -1 for a quote that is never closed. A doubled closer stands for itself.
func quoteEnd(text string, i int, closer byte, escapes bool) int {
	for i++; ; i++ {
		n := strings.IndexByte(text[i:], closer)
		if n < 0 {
			return -1
		}
		backslashes := 0
		for escapes && backslashes < n && text[i+n-1-backslashes] == '\\' {
			backslashes++
		}
		if i += n; backslashes%2 == 1 {
			continue
		}
		if byteAt(text, i+1) != closer {
			return i + 1
		}
		i++
	}
}

// quotedEnd gives the end of the string or quoted name at i: i where there is none, -1 where it is never closed.
func quotedEnd(d *engine.Engine, text string, i int) int {
	switch c := text[i]; {
	case c == '\'' || c == '"' && d.DoubleQuotedStrings:
		escapes := d.BackslashEscapes
		if i > 0 && (i == 1 || !wordBytes[text[i-2]]) {
			switch prefix := text[i-1] | 0x20; {
			case prefix == 'e' && d.EscapeStrings:
				escapes = true
			case prefix == 'r' && d.BracketedRawStrings && byteAt(text, i+1) == '(':
				return endOf(text, i+2, ")"+text[i:i+1])
			case prefix == 'r' && d.RawStrings && !d.TripleQuotes: // with those, a backslash still hides a quote
				escapes = false
			case prefix == 'q' && d.ChosenQuotes && i+1 < len(text):
				return endOf(text, i+2, strings.NewReplacer("[", "]", "(", ")", "{", "}", "<", ">").Replace(text[i+1:i+2])+"'")
			}
		}
		if d.DoubtfulEscapes {
			return doubtfulQuoteEnd(text, i)
		}
		if d.TripleQuotes && byteAt(text, i+1) == c && byteAt(text, i+2) == c {
			return tripleQuoteEnd(text, i)
		}
		return quoteEnd(text, i, c, escapes)
	case c == '"' || c == '`':
		return quoteEnd(text, i, c, false)
	case c == '[' && d.Brackets:
		return quoteEnd(text, i, ']', false)
	case c == '$' && d.DollarQuotes && (i == 0 || !wordBytes[text[i-1]] && text[i-1] != '$') && !isDigit(byteAt(text, i+1)):
		tag := i + 1
		for tag < len(text) && text[tag] != '$' && isWordByte(text[tag]) {
			tag++
		}
		if byteAt(text, tag) == '$' {
			return endOf(text, tag+1, text[i:tag+1])
		}
	}
	return i
}

func tripleQuoteEnd(text string, i int) int {
	for closer, j := text[i:i+3], i+3; j < len(text); j++ {
		if text[j] == '\\' {
			j++
		} else if strings.HasPrefix(text[j:], closer) {
			return j + len(closer)
		}
	}
	return -1
}

// isInPath reports whether an offset is inside a path that needs no quotes: a stage's, or the file of a PUT.
func isInPath(text string, i int) bool {
	const maxPath = 1024
	before := text[max(0, i-maxPath):i]
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return r != '(' && !unicode.IsSpace(r) })):]
	return strings.HasPrefix(word, "@") || strings.HasPrefix(strings.ToLower(word), "file:")
}

// stageEnd gives the end of @stage/path.
func stageEnd(text string, i int) int {
	for i++; i < len(text) && text[i] > ' ' && strings.IndexByte(",;()'", text[i]) < 0 && blankWidth(text, i) == 0; {
		if text[i] == '"' {
			i = max(i+1, quoteEnd(text, i, '"', false))
		} else {
			i = max(i+1, variableEnd(text, i))
		}
	}
	return i
}

func doubtfulQuoteEnd(text string, i int) int {
	plain := quoteEnd(text, i, text[i], false)
	if plain < 0 || text[plain-2] == '\\' && strings.IndexByte(" \t\r\n,);+|", byteAt(text, plain)) < 0 || strings.Contains(text[i:plain], `\`+text[i:i+1]+text[i:i+1]) {
		return quoteEnd(text, i, text[i], true)
	}
	return plain
}
