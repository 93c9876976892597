package code

import "strings"

// These look at each SQL text that a program sends, which is too often for a regular expression.

// bare leaves out the comments and strings of SQL.
func bare(text string) string {
	var out strings.Builder
	for isClosed := true; ; {
		at := strings.IndexAny(text, "-/'")
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		text = text[at:]
		length := 0
		switch {
		case strings.HasPrefix(text, "--"):
			comment, _, _ := strings.Cut(text, "\n")
			length = len(comment)
		case strings.HasPrefix(text, "/*") && isClosed:
			end := strings.Index(text[2:], "*/")
			if isClosed = end >= 0; isClosed {
				length = end + len("/**/")
			}
		case text[0] == '\'':
			if end := strings.IndexAny(text[1:], "'\n"); end >= 0 && text[1+end] == '\'' {
				length = end + len("''")
			}
		}
		if length == 0 {
			out.WriteByte(text[0])
		} else {
			out.WriteByte(' ')
		}
		text = text[max(length, 1):]
	}
}

// hasKeyword reports whether one of some words stands in a text, in any letter case, with a blank after it.
func hasKeyword(text string, words ...string) bool {
	start := 0
	for i := range len(text) {
		c := text[i]
		if c|0x20-'a' < 26 || c-'0' < 10 || c == '_' {
			continue
		}
		for _, word := range words {
			if c <= ' ' && i-start == len(word) && strings.EqualFold(text[start:i], word) {
				return true
			}
		}
		start = i + 1
	}
	return false
}
