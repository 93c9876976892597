package maxcompute

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// masked gives a script without its passwords, such that it can still be traced: a mask ends with its statement, and
// leaves a number where it takes a number or a word.
func masked(script string) string {
	if secret.Mask(script) == script {
		return script
	}
	odps, _ := engine.Named(dialect)
	out := make([]byte, 0, len(script))
	var bare []sql.Token
	for token := range sql.Tokens(script, odps) {
		if token.Text == ";" {
			out = append(append(out, secret.Mask(script[len(out):token.Offset])...), ';')
		} else if token.Kind == sql.NumberToken || token.Kind == sql.WordToken {
			bare = append(bare, token)
		}
	}
	out = append(out, secret.Mask(script[len(out):])...)
	for _, token := range bare {
		text := out[token.Offset:][:len(token.Text)]
		copy(text, strings.ReplaceAll(string(text), "*", "0"))
	}
	return string(out)
}
