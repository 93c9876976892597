// Package programtest holds what the parser of every language must do.
package programtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// A Suite is a language with a sample of it.
type Suite struct {
	Language *program.Language
	Sample   string // uses much of the grammar
	Around   string // a program in which %s stands for an expression
}

// Run checks the parser's properties.
func (s Suite) Run(t *testing.T) {
	t.Run("the sample parses whole with any line end", func(t *testing.T) {
		for _, end := range []string{"\n", "\r\n"} {
			if broken := texts(s.check(t, strings.ReplaceAll(s.Sample, "\n", end)), program.Broken); broken != nil {
				t.Errorf("not parsed: %q", broken)
			}
		}
	})
	t.Run("any prefix parses", func(t *testing.T) {
		for end := range s.Sample {
			s.check(t, s.Sample[:end])
		}
	})
	t.Run("a damaged program parses", s.damaged)
	t.Run("no string is lost from an expression", s.keepsStrings)
	t.Run("deep nesting is refused", s.refusesNesting)
}

// Fuzz parses any text.
func (s Suite) Fuzz(f *testing.F) {
	f.Add(s.Sample)
	f.Fuzz(func(t *testing.T, text string) { s.check(t, text) })
}

func (s Suite) check(t *testing.T, text string) *program.Node {
	t.Helper()
	tree, lines := s.Language.Parse(text), strings.Count(text, "\n")+strings.Count(text, "\r")+1
	if tree == nil {
		t.Fatalf("no tree for %q", text)
	}
	tree.Walk(func(n *program.Node) bool {
		if (n.Kind == program.Broken || n.Kind == program.Str && n.Text != "") && (n.Line < 1 || int(n.Line) > lines) {
			t.Fatalf("%q is at line %d of %q", n.Text, n.Line, text)
		}
		return true
	})
	return tree
}

func texts(tree *program.Node, kind program.Kind) (all []string) {
	tree.Walk(func(n *program.Node) bool {
		if n.Kind == kind {
			all = append(all, n.Text)
		}
		return true
	})
	return all
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) } //nolint:gosec // tests must repeat

func (s Suite) damaged(t *testing.T) {
	random := seeded()
	for range 1000 {
		text := s.Sample
		for range 1 + random.IntN(4) {
			at, from := random.IntN(len(text)), random.IntN(len(s.Sample))
			text = text[:at] + s.Sample[from:min(from+random.IntN(12), len(s.Sample))] + text[min(at+random.IntN(12), len(text)):]
		}
		s.check(t, text)
	}
}

func (s Suite) keepsStrings(t *testing.T) {
	random := seeded()
	for range 300 {
		var want []string
		var expression func(depth int) string
		expression = func(depth int) string {
			if depth == 0 {
				want = append(want, fmt.Sprint("text ", len(want)))
				return `"` + want[len(want)-1] + `"`
			}
			shapes := []string{"%s + %s", "f(%s, %s)", "(%s).g(%s)", "(%s == (%s))", "f(%s,\n %s).h"}
			return fmt.Sprintf(shapes[random.IntN(len(shapes))], expression(random.IntN(depth)), expression(random.IntN(depth)))
		}
		text := fmt.Sprintf(s.Around, expression(5))
		if got := texts(s.check(t, text), program.Str); !slices.Equal(got, want) {
			t.Fatalf("%s gives %q", text, got)
		}
	}
}

func (s Suite) refusesNesting(t *testing.T) {
	for _, pair := range [][2]string{{"(", ")"}, {"f(", ")"}, {"- ", ""}, {"a + ", ""}, {"", ".f()"}} {
		nested := func(depth int) []string {
			return texts(s.check(t, fmt.Sprintf(s.Around, strings.Repeat(pair[0], depth)+"a"+strings.Repeat(pair[1], depth))), program.Broken)
		}
		if nested(100) != nil {
			t.Errorf("100 of %q are refused", pair)
		}
		if nested(2*program.MaxDepth) == nil {
			t.Errorf("%d of %q are not refused", 2*program.MaxDepth, pair)
		}
	}
}
