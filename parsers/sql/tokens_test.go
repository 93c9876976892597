package sql

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func TestTokensAreTheLexers(t *testing.T) {
	pieces := []string{"a", "From", "1", "2e", ".", " ", "\n", "(", ")", ",", "'", "`", "\"", "--", "/*", "*/", "${x}", "$", "@", "#", "表", "\u3000", "=>", "r"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		l := lexer{dialect: rapid.SampledFrom(engine.All).Draw(t, "dialect"), words: new(dictionary)}
		l.chunk(text, 0)
		var want []Token
		for _, token := range l.tokens[:len(l.tokens)-lookahead] {
			want = append(want, Token{tokenKinds[token.kind], text[token.start:token.end], int(token.start)})
		}
		if got := slices.Collect(Tokens(text, l.dialect)); !slices.Equal(got, want) {
			t.Fatalf("%q gives %v, want %v", text, got, want)
		}
	})
}
