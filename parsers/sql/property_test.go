package sql

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// checkSound reads a script to its end, and checks what must hold for any input.
func checkSound(fail func(format string, args ...any), p *Parser, script string, d *engine.Engine) {
	p.Reset(script, d)
	results := 0
	for parsed := p.Next(); parsed != nil; parsed = p.Next() {
		switch results++; {
		case results > 4*len(script)+1:
			fail("%s: %q never ends", d.Name, script)
		case parsed.Err != nil && strings.HasPrefix(parsed.Err.Message, InternalFault):
			fail("%s: %q: %v", d.Name, script, parsed.Err)
		case parsed.Err != nil && (parsed.Statement != nil || parsed.Err.Line < 1 || parsed.Err.Column < 1):
			fail("%s: %q gives half a tree, or an error without a place: %v", d.Name, script, parsed.Err)
		case parsed.Err == nil && parsed.Statement == nil && !p.Skim:
			fail("%s: %q gives neither a tree nor an error", d.Name, script)
		case p.Vars == nil && !strings.HasPrefix(script[parsed.Offset:], parsed.Text):
			fail("%s: %q has no %q at %d", d.Name, script, parsed.Text, parsed.Offset)
		}
		visit("", reflect.ValueOf(parsed.Statement), func(_ string, value any) {
			if s, ok := value.(Span); ok && (s.Start < 0 || s.Start > s.End || int(s.End) > len(parsed.Text)) {
				fail("%s: %q has the span %v in %q", d.Name, script, s, parsed.Text)
			}
		})
	}
}

// words cuts a sample at its blanks, but for those inside quotes and comments.
func words(s sample) (list []string) {
	start, end := 0, 0
	for t := range Tokens(s.text, s.dialect) {
		if s.text[end:t.Offset] == " " {
			list, start = append(list, s.text[start:end]), t.Offset
		}
		end = t.Offset + len(t.Text)
	}
	return append(list, s.text[start:])
}

func TestLayoutAndCaseDoNotChangeTheTree(t *testing.T) {
	all := slices.DeleteFunc(samples(t), func(s sample) bool {
		return strings.HasPrefix(s.text, "set ") || strings.HasPrefix(s.text, "add ") // their text is their value
	})
	gaps := []string{" ", "\t ", "\n", "\r\n", "\u00a0", "\u3000", " /* it's; (x */ ", " -- \"a; b\n"}
	var p Parser
	trees := func(text string, d *engine.Engine) string {
		return Canonical(strings.NewReplacer("{", "(", "}", ")", "[", "(", "]", ")").Replace(
			strings.ToLower(strings.Join(outlines(&p, text, d), "\n"))), engine.MySQL)
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			s := rapid.SampledFrom(all).Draw(t, "sample")
			var changed strings.Builder
			for _, word := range words(s) {
				if rapid.Bool().Draw(t, "upper") && !strings.ContainsAny(word, `'$`) {
					word = strings.ToUpper(word)
				}
				changed.WriteString(word + rapid.SampledFrom(gaps).Draw(t, "gap"))
			}
			if diff := cmp.Diff(trees(s.text, s.dialect), trees(changed.String(), s.dialect)); diff != "" {
				t.Fatalf("%s: %q\n%s", s.dialect.Name, changed.String(), diff)
			}
		}
	})
}

func TestDamagedStatementsAreSound(t *testing.T) {
	all := samples(t)
	var p Parser
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			s := rapid.SampledFrom(all).Draw(t, "sample")
			head, tail := words(s), words(rapid.SampledFrom(all).Draw(t, "other"))
			head = head[:rapid.IntRange(0, len(head)).Draw(t, "cut")]
			tail = tail[rapid.IntRange(0, len(tail)).Draw(t, "from"):]
			p.Skim = rapid.Bool().Draw(t, "skim")
			checkSound(t.Fatalf, &p, strings.Join(append(head, tail...), " "), s.dialect)
		}
	})
}

func TestSkimDeclaresWhatParsingDoes(t *testing.T) {
	declarations := func(p *Parser, s sample) (lines []string) {
		p.Reset(s.text+"use d", s.dialect)
		for parsed := p.Next(); parsed != nil; parsed = p.Next() {
			switch statement := parsed.Statement.(type) {
			case *CreateTable:
				if !strings.HasPrefix(s.text, "select") { // SELECT ... INTO is passed over
					statement.Query, statement.NoData = nil, false
					lines = append(lines, outline(parsed))
				}
			case *AlterTable, *Use, *Set, *Rename, *CreateFunction, *CreateCatalog:
				lines = append(lines, outline(parsed))
			}
		}
		return lines
	}
	for _, s := range samples(t) {
		if diff := cmp.Diff(declarations(&Parser{}, s), declarations(&Parser{Skim: true}, s)); diff != "" {
			t.Errorf("%s: %s(-parsed +skimmed):\n%s", s.dialect.Name, s.text, diff)
		}
	}
}

func FuzzParser(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.text, uint8(slices.Index(engine.All, s.dialect)), uint8(0))
	}
	f.Add("create macro m(", uint8(slices.Index(engine.All, engine.MySQL)), uint8(0))
	f.Add("insert into t partition ('') select 1", uint8(0), uint8(0))
	eachFile(f, "testdata/scripts/*.txt", func(_, text string) {
		for i, block := range strings.Split(text, "\n== ") {
			script, _, _ := strings.Cut(block, "-->")
			f.Add(script, uint8(i), uint8(i))
		}
	})
	var p Parser
	f.Fuzz(func(t *testing.T, script string, dialect, mode uint8) {
		if p.Skim, p.Vars = mode&1 != 0, nil; mode&2 != 0 {
			p.Vars = func(name string) (string, bool) { return "a; '", len(name) == 1 }
		}
		checkSound(t.Fatalf, &p, script, engine.All[int(dialect)%len(engine.All)])
	})
}

// checkShortCut holds the lexer's short cut to the tokens that it makes without it.
func checkShortCut(t *testing.T, text string, d *engine.Engine) {
	t.Helper()
	text += strings.Repeat(" ", len(window{}))
	quick := lexer{dialect: d, words: shortCutWords}
	slow := lexer{dialect: d, words: shortCutWords, delimiter: "\x01never"}
	if slowEnd, end := slow.chunk(text, 0), quick.chunk(text, 0); !slices.Equal(slow.tokens, quick.tokens) || end != slowEnd {
		t.Fatalf("%s: %q gives\n%v, want\n%v", d.Name, text, quick.tokens, slow.tokens)
	}
}

var shortCutWords = new(dictionary)

func FuzzLexer(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.text, uint8(slices.Index(engine.All, s.dialect)))
	}
	f.Fuzz(func(t *testing.T, text string, dialect uint8) {
		d, end := engine.All[int(dialect)%len(engine.All)], 0
		for token := range Tokens(text, d) {
			if token.Text == "" || token.Offset < end || !strings.HasPrefix(text[token.Offset:], token.Text) {
				t.Fatalf("%s: %q gives %+v after offset %d", d.Name, text, token, end)
			}
			end = token.Offset + len(token.Text)
		}
		checkShortCut(t, strings.ReplaceAll(text, "\x01", ""), d)
		Canonical(text, d)
		ParseName(text)
		Detect(text)
	})
}
