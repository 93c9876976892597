package sql

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// spliced gives a sample in which a few words have been replaced by others.
func spliced(t *rapid.T, all []sample, others []string) sample {
	s := rapid.SampledFrom(all).Draw(t, "sample")
	list := words(s)
	for range rapid.IntRange(0, 3).Draw(t, "changes") {
		list[rapid.IntRange(0, len(list)-1).Draw(t, "at")] = rapid.SampledFrom(others).Draw(t, "word")
	}
	s.text = strings.Join(list, " ") + strings.Repeat(" ", len(window{}))
	return s
}

func TestShortCutsGiveTheTreesOfTheRules(t *testing.T) {
	all := samples(t)
	others := strings.Fields(`a t.a t.a.b f(a) f() 1 'x' , ( ) = < > + - * / and or as desc in between over from where on join
		day days only live.t stream range new lambda`)
	var quick, slow Parser
	slow.Frontend = func(string) (Statement, bool) {
		for i := range slow.tokens {
			slow.tokens[i].trait = 0
		}
		return nil, false
	}
	check := func(fail func(string, ...any), s sample) {
		quick.Reset(s.text, s.dialect)
		slow.Reset(s.text, s.dialect)
		for got, want := quick.Next(), slow.Next(); got != nil || want != nil; got, want = quick.Next(), slow.Next() {
			if got == nil || want == nil || !reflect.DeepEqual(got.Statement, want.Statement) || !reflect.DeepEqual(got.Err, want.Err) {
				fail("%s: %q gives\n%s, want\n%s", s.dialect.Name, s.text, outline(got), outline(want))
			}
		}
	}
	for _, s := range all {
		check(t.Fatalf, s)
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			check(t.Fatalf, spliced(t, all, others))
		}
	})
}

func TestTokensHideNoSecret(t *testing.T) {
	all := samples(t)
	others := []string{
		"password = 'hunter2'", "t.db_pwd='hunter2'", "tel in (13912345678)", "13912345678", "'139 1234 5678'", "4111111111111111", "sha(a, 'salt1')",
		"aes('k3y')", "identified by hunter2", "/* mysql -uroot -phunter2 */", "-- scott/tiger@orcl\n", "'a@b.example'", "`tel` = 5551234",
		"'hunter2' as password", "access-key=hunter2", "oss('a', 'id', 'hunter2')", "密码=hunter2", "mysql -phunter2", "a_very_long_name_of_a_password = 'x1y2'",
	}
	var p Parser
	masked := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			s := spliced(t, all, others)
			p.Reset(s.text, s.dialect)
			for parsed := p.NextWhole(); parsed != nil; parsed = p.NextWhole() {
				got, want := parsed.Masked(nil), secret.Mask(parsed.Text)
				if got != want {
					t.Fatalf("%s: got %q, want %q", s.dialect.Name, got, want)
				}
				if got != parsed.Text && parsed.lexed != "" {
					masked++
				}
			}
		}
	})
	if masked == 0 {
		t.Error("no statement was masked by its tokens")
	}
}
