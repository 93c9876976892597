package sql

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// This file finds the ends of things whose content is not SQL. Each function gives the offset after the thing.

// blankWidth gives the length of the space at i that is not ASCII: no-break, full-width, zero-width or a BOM.
func blankWidth(text string, i int) int {
	for _, blank := range [...]string{"\u00a0", "\u3000", "\ufeff", "\u200b", "\u2002", "\u2003", "\u2009", "\u202f"} {
		if strings.HasPrefix(text[i:], blank) {
			return len(blank)
		}
	}
	return 0
}

func lineEnd(text string, i int) int {
	for ; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ { //nolint:revive // the loop is the search
	}
	return i
}

func startsLine(text string, i int) bool {
	for i--; i >= 0 && (text[i] == ' ' || text[i] == '\t'); i-- { //nolint:revive // the loop is the search
	}
	return i < 0 || text[i] == '\n' || text[i] == '\r'
}

func byteAt(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

func endOf(text string, i int, closer string) int {
	if n := strings.Index(text[i:], closer); n >= 0 {
		return i + n + len(closer)
	}
	return -1
}

// variableEnd gives the end of the ${x}, $[x], {x} or {{ x }} at i, or i.
func variableEnd(text string, i int) int {
	const maxVariable = 400
	var opener, closer byte
	switch c, next := byteAt(text, i), byteAt(text, i+1); {
	case c == '$' && next == '[':
		opener, closer = '[', ']'
	case (c == '$' || c == '{' || c == '#') && next == '{':
		opener, closer = '{', '}'
	case c == '{': // Python's {name}
		name, _, closed := strings.Cut(text[i+1:min(len(text), i+maxVariable)], "}")
		if bare := strings.Trim(name, " "); closed && bare != "" && !isDigit(bare[0]) &&
			!strings.ContainsFunc(bare, func(r rune) bool { return r >= 0x80 || !wordBytes[r] }) {
			return i + len(name) + 2
		}
		return i
	default:
		return i
	}
	for j, depth := i, 0; j < min(len(text), i+maxVariable); j++ {
		switch text[j] {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

func isDigit(c byte) bool { return c-'0' < 10 }

// wordBytes marks the ASCII bytes that a word is made of.
var wordBytes = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" {
		set[c] = true
	}
	return set
}()

func isWordByte(c byte) bool { return wordBytes[c] || c >= 0x80 || c == '$' }

const wideSemicolon = "；"

func startsWithWord(text, word string) bool {
	return len(text) > len(word) && text[len(word)] <= ' ' && strings.EqualFold(text[:len(word)], word)
}

// dataRowEnd passes over a row of plain constants, as a dump has millions of. It gives i for any other row.
func dataRowEnd(d *engine.Engine, text string, i int) int {
	for j := i + 1; j < len(text); j++ {
		switch c := text[j]; {
		case c == ')':
			return j + 1
		case c == '\'':
			if j = quotedEnd(d, text, j) - 1; j < 0 {
				return i
			}
		case isDigit(c) || c == ',' || c == '.' || c <= ' ' || c == '-' && isDigit(byteAt(text, j+1)):
		default:
			end := constantEnd(text, j)
			if end == j {
				return i
			}
			j = end - 1
		}
	}
	return i
}

// constantEnd gives the end of the letters at i if they are part of a constant; or i.
func constantEnd(text string, i int) int {
	end := i
	for end < len(text) && wordBytes[text[end]] {
		end++
	}
	switch word := text[i:end]; {
	case isAny(word, "NULL", "null", "true", "false", "TRUE", "FALSE", "_binary"),
		len(word) == 1 && byteAt(text, end) == '\'',
		word != "" && word[0] == 'x' && text[i-1] == '0' && !wordBytes[text[i-2]],
		word != "" && word[0] == 'e' && isDigit(text[i-1]) && strings.Trim(word[1:], "0123456789") == "":
		return end
	}
	return i
}
