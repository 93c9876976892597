package code

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

func TestSearchesOfSQLSayWhatTheirPatternsDo(t *testing.T) {
	commentOrString, keyword := regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'[^'\n]*'`), regexp.MustCompile(`(?i)\b(?:use|drop)\s`)
	pieces := []string{"-", "--", "/", "*", "/*", "*/", "'", "\n", " ", "use", "DROP", "_", "r", "1", "(", "表"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := ""
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		if got, want := bare(text), commentOrString.ReplaceAllLiteralString(text, " "); got != want {
			t.Fatalf("%q gives %q, want %q", text, got, want)
		}
		if got := hasKeyword(text, "use", "drop"); got != keyword.MatchString(text) {
			t.Fatalf("%q gives %v", text, got)
		}
	}
}
