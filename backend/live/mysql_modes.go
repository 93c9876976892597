package live

import (
	"regexp"
	"strings"
	"sync"
)

var definer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^CREATE DEFINER="[^"]*"(?:@"[^"]*")? `) })

// withoutDefiner takes out the one clause of a routine in MariaDB's Oracle mode that Oracle lacks.
func withoutDefiner(text string) string { return definer().ReplaceAllString(text, "CREATE ") }

// lexemes finds comments, names and strings, so that the quotes in one are not taken for the start of another.
func lexemes(inString string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)/\*.*?\*/|(?:--\s|#)[^\n]*|` + "`[^`]*`" + `|"(?:[^"]|"")*"|'(?:` + inString + `)*'`)
	})
}

var (
	withEscapes    = lexemes(`[^'\\]|\\.`)
	withoutEscapes = lexemes(`[^']`)
)

// inDefaultMode respells a routine that was made under another sql_mode. Its quoted names would be read as strings.
func inDefaultMode(text string, ansiQuotes, plainBackslashes bool) string {
	if !ansiQuotes && !plainBackslashes {
		return text
	}
	pattern := withEscapes
	if plainBackslashes {
		pattern = withoutEscapes
	}
	return pattern().ReplaceAllStringFunc(text, func(lexeme string) string {
		switch {
		case lexeme[0] == '"' && ansiQuotes:
			return backticked(unquoted(lexeme))
		case (lexeme[0] == '"' || lexeme[0] == '\'') && plainBackslashes:
			return strings.ReplaceAll(lexeme, `\`, `\\`)
		}
		return lexeme
	})
}
