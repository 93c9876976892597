package repo

import (
	"regexp"
	"strings"
	"sync"
)

// How much of a file with no telling name is searched for a statement.
const sniffedBytes = 32 << 10

func sniffed(text string) string { return text[:min(len(text), sniffedBytes)] }

// statement matches the start of one that defines or writes, and enough of it to tell it from a sentence.
const statement = `insert\s+(?:/\*[^*]*\*/\s*)?(?:(?:ignore\s+)?into\s+\S+[^.]{0,80}?(?:\(|\b(?:select|values|with|partition)\b)|overwrite\s|(?:all|first)\s+(?:into|when)\s)|` +
	`merge\s+(?:/\*[^*]*\*/\s*)?into\s|replace\s+into\s|load\s+data\s|update\s+\S+\s+(?:\w+\s+)?set\s+\S+\s*=|from\s+\S+(?:\s+\w+)?\s+insert\s|` +
	`delete\s+from\s+\S+(?:\s+\w+)?\s*(?:;|where\b)|(?:alter|rename|truncate)\s+table\s|copy\s+into\s+\S+\s+(?:from\b|\()|` +
	`(?:create|replace|alter)\s+(?:or\s+(?:replace|alter)\s+)?(?:(?:` + modifier + `)\s+)*(?:` +
	`(?:table|view)\s+(?:if\s+not\s+exists\s+)?[^\s(]+\s*(?:\(|--|/\*|(?:as|like|stored|using|row|comment|lifecycle|with|build|refresh|tablespace|partition\w*|clone|on|to|options|bequeath|nocache|nologging|parallel|segment|organization|pctfree)\b|,)|` +
	`(?:procedure|proc|function)\s+[^\s(]+\s*(?:\(|@|--|/\*|(?:as|is|returns?|authid|with)\b)|package\s+(?:body\s+)?\S+\s+(?:--|/\*|(?:as|is|authid)\b)|type\s+body\s|` +
	`trigger\s+\S+\s+(?:before|after|instead|on|for)\b|synonym\s+\S+\s+for\b|index\s+\S+\s+on\b)`

const modifier = `external|temp|temporary|materialized|global|local|private|public|force|noforce|(?:non)?editionable|editioning|secure|recursive|` +
	`transient|volatile|multiset|set|unlogged|dynamic|streaming|live|foreign|unique|bitmap|(?:non)?clustered|(?:algorithm|definer)\s*=\s*\S+|sql\s+security\s+\w+`

// preamble is what may come before a script's first statement: comments, and the commands of clients.
const preamble = `^(?:\s+|--.*\n|/\*(?s:.*?)\*/|(?:prompt|rem|set|use|go|whenever|spool|define|delimiter|drop|#standardsql)\b.*\n)*`

var (
	statementStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)(?:^|[;)])[ \t]*(?:` + statement + `)`) })
	scriptStart    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + preamble + `(?:` + statement + `|with\s+(?:recursive\s+)?\S+\s+as\s*\(|` +
			`select\s[^;]*?\bfrom\s+[^\s;]+(?:[^;]*;|\s*$|(?:\s+\w+){0,2}\s+(?:where|join|group|order)\s)|(?:declare|begin)\s[^.]*?(?::=|;)(?s:.*)\bend\b)`)
	})
)

// StartsAsSQL reports whether a text is a script, whatever its file is called. A log or a document may start with
// one, and is still none.
func StartsAsSQL(name, text string) bool {
	if ending := extension(name); ending == ".log" || ending == ".out" || IsProse(name) {
		return false
	}
	// Most files are told by their first byte, which spares them the regular expression.
	text = strings.TrimLeft(sniffed(text), " \t\r\n")
	return text != "" && !strings.ContainsAny(text[:1], `{[<"'0123456789`) && scriptStart().MatchString(text)
}
