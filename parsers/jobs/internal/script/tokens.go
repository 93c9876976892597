package script

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type token struct {
	text   string
	offset int
	isName bool
	first  bool // on its line
}

// tokenize splits JavaScript or Java, leaving out comments. A string or a regular expression is one token.
func tokenize(code string) []token {
	var tokens []token
	first := true
	for at := 0; at < len(code); {
		rest := code[at:]
		c, width := utf8.DecodeRuneInString(rest)
		skip := unicode.IsSpace(c)
		switch {
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			width, skip = len(line), true
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			width, skip = min(len(comment)+4, len(rest)), true
		case c == '"' || c == '\'' || c == '/' && (len(tokens) == 0 || slices.Contains(strings.Fields("( , = : ! & |"), tokens[len(tokens)-1].text)):
			for width < len(rest) && rest[width] != byte(c) && rest[width] != '\n' {
				if rest[width] == '\\' {
					width++
				}
				width++
			}
			width = min(width+1, len(rest))
			if c == '/' {
				width += wordLength(rest[width:])
			}
		case wordLength(rest) > 0:
			width = wordLength(rest)
		case strings.ContainsRune("=!<>+-*/%", c):
			width += len(rest[1:]) - len(strings.TrimLeft(rest[1:], "="))
		}
		if !skip {
			tokens = append(tokens, token{rest[:width], at, unicode.IsLetter(c) || c == '_' || c == '$', first})
		}
		first = skip && (first || c == '\n')
		at += width
	}
	return tokens
}

func wordLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '$'
	}))
}

// WithoutComments gives code with no comments, and no blanks within a line.
func WithoutComments(code string) string {
	var out strings.Builder
	for _, t := range tokenize(code) {
		if t.first {
			out.WriteByte('\n')
		}
		out.WriteString(t.text)
	}
	return out.String()
}
