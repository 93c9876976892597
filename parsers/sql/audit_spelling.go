package sql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// checkSpelling notes a token, or the blank before it, that an engine might cut otherwise than we do.
func (a *auditor) checkSpelling(i int) {
	t := a.list[i]
	text := a.text[t.start:t.end]
	if i > 0 && !IsPlainBlank(a.text[min(a.list[i-1].end, t.start):t.start], a.dialect) {
		a.hazard("the text has a comment or a character that engines read in different ways")
	}
	switch isString := t.kind == stringToken; {
	case t.kind == brokenToken:
		a.hazard("the text has an open quote or comment, or a character that SQL does not have")
	case isString && (text[0] != '\'' && text[0] != '"' && !strings.ContainsRune("xXnNbBuU_", rune(text[0])) ||
		a.isAt(i-1, "e", "r", "q", "nq") && a.list[i-1].end == t.start):
		a.hazard("engines differ on where a string in such quotes ends")
	case isString && a.dialect.SettableEscapes && strings.Contains(text, `\'`):
		a.hazard(`where a string with \' ends depends on the server's settings`)
	case !isString && strings.ContainsFunc(text, foldsToASCII):
		a.hazard("engines differ on the lower case of " + text)
	case !isString && t.kind != quotedToken && strings.Contains(text, "@"):
		a.hazard("what " + text + " stands for cannot be seen")
	}
}

func foldsToASCII(r rune) bool { return r >= utf8.RuneSelf && unicode.ToLower(r) < utf8.RuneSelf }

// IsPlainBlank reports whether a text has only the white space, comments and semicolons that every engine reads alike.
func IsPlainBlank(text string, d *engine.Engine) bool {
	const blanks = " \t\r\n;"
	for text = strings.TrimLeft(text, blanks); text != ""; text = strings.TrimLeft(text, blanks) {
		var comment string
		plain := false
		switch {
		case strings.HasPrefix(text, "--"):
			if comment, text, plain = strings.Cut(text[2:], "\n"); plain {
				comment = strings.TrimSuffix(comment, "\r")
			}
			plain = !strings.Contains(comment, "\r") && !strings.HasSuffix(comment, `\`) &&
				(!d.SpacedComments || comment == "" || comment[0] == ' ' || comment[0] == '\t')
		case strings.HasPrefix(text, "/*"):
			comment, text, plain = strings.Cut(text[2:], "*/")
			plain = plain && !strings.Contains(comment+"*", "/*") && !strings.HasPrefix(comment, "!") && !strings.HasPrefix(comment, "M!") &&
				(!strings.HasPrefix(comment, "+") || !strings.ContainsAny(comment, "'\"`"))
		}
		if !plain {
			return false
		}
	}
	return true
}
