package jinja_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
)

func TestArchives(t *testing.T) { repotest.Run(t) }

var start = eval.Origin{File: "t.sql", Line: 1}

// render gives the sorted texts of a template, then its gaps. Names in capitals are unknown, unless they are given.
func render(source string, given map[string]string) (texts []string) {
	t, err := jinja.Parse(source, start)
	if err != nil {
		return []string{err.Error()}
	}
	r := jinja.NewRenderer(jinja.Environment{Global: func(name string) jinja.Value {
		switch text, ok := given[name]; {
		case ok:
			return jinja.Str(text)
		case name == "modules":
			return jinja.Modules
		case name == "return":
			return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value { r.Return(a.Get(0, "")); return jinja.None })
		case name == strings.ToUpper(name):
			return new(eval.Unknown(name))
		}
		return nil
	}}, start)
	for _, variant := range r.Do(func() jinja.Value { return r.Render(t) }) {
		texts = append(texts, variant.Text)
	}
	slices.Sort(texts)
	for _, gap := range r.Gaps {
		texts = append(texts, fmt.Sprint("gap ", gap.Code, " ", gap.Line))
	}
	return texts
}

func cases(t testing.TB) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || strings.HasPrefix(line, "# ") })
}

func check(t *testing.T, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := strings.Join(render(pair[0], nil), " | "); got != pair[1] {
			t.Errorf("%.300s\n got: %s\nwant: %s", pair[0], got, pair[1])
		}
	}
}

func TestWhatIsKnownRendersAsInJinja(t *testing.T) { check(t, cases(t)...) }

func TestUnknownsStayVisible(t *testing.T) {
	check(t,
		`{{ A }}_{{ B.day | upper }} {{ (A ~ '.t') | upper }} {{ A + 1 }} {{ A | default('d') }}`, "${A}_${B.day} ${A}.T ${A} d",
		`{% for c in A %}{{ c.name }}{{ ',' if not loop.last }}{% endfor %}`, "${A} | gap unsupported 1",
		`{{ modules.datetime.date.today().strftime('%Y') }} {{ modules.re.sub('(a+)', '<\\1>', 'caat') }}`, "${date} c<aa>t",
		"a\n{{ lib.nowhere('x') }} b", "a\n${lib.nowhere} b | gap unsupported 2",
		`{{ 'a' | odd_filter }}`, "a | gap unsupported 1",
		`{{ ('select ' ~ A).split(',') | first }}`, "${A} | gap unknown_variable 1",
	)
}

func TestUnknownTestsGoBothWays(t *testing.T) {
	check(t,
		`{% if A %}a{% else %}b{% endif %}{{ 1 if A is none else 2 }}`, "a2 | b1",
		`{% if A == 'x' %}{{ A }}{% elif A in ['y', 'x'] %}{{ A }}!{% endif %}`, " | x | y!",
		`{% if A %}{% set s, t = 'a', 'b' %}{% else %}{% set s, t = 'c', 'd' %}{% endif %}{{ s }}.{{ t }}`, "a.b | c.d",
		`{% set l = ['a'] %}{% if A %}{% do l.append('b') %}{% endif %}{{ l | join }}`, "a | ab",
		`{% set l = [] %}{{ l.append(1) or ('x' if A else 'y') }}{{ l }}`, "x[1] | y[1]",
		`{% macro m() %}{% if A %}{{ return(['a']) }}{% endif %}{{ return([]) }}{% endmacro %}{{ m() | length }}{{ '!' if A }}`, "0 | 1!",
		`{% for n in [1, 2] %}{{ n }}{% if A %}{% break %}{% endif %}{% endfor %}.`, "1. | 12.",
		`{% set x = 'out' %}{% for n in [1] %}{% if A %}{% set x = 'in' %}{% endif %}{{ x }}{% endfor %}`, "in | out",
		`{{ {'p': 'a', 'q': 'b'}[A] }}`, "a | b",
	)
}

func TestUnrelatedTestsDoNotMultiply(t *testing.T) {
	all := "0123456789101112131415161718192021222324252627282930313233343536373839"
	check(t,
		`{% for n in range(40) %}{% if A.has(n) %}{{ n }}{% endif %}{% endfor %}`, " | "+all+" | gap limit 1",
		`{% set s = namespace(t='') %}{% for n in range(40) %}{% if A.has(n) %}{% set s.t = s.t ~ n %}{% endif %}{% endfor %}{{ s.t }}`, " | "+all+" | gap limit 1",
		`{% for n in range(40) if A.has(n) %}{{ n }}{% endfor %}`, all,
	)
	got := render(`{% set l = [] %}{% for n in range(40) %}{% if A.has(n) %}{% do l.append(n) %}{% endif %}{% endfor %}{{ l | join }}`, nil)
	if !slices.Contains(got, all) || !slices.Contains(got, "gap limit 1") {
		t.Errorf("no text has every item: %v", got)
	}
}

func TestErrorsAndLimits(t *testing.T) {
	check(t,
		"a\n{% if x %}", "line 2: {% endif %} is missing",
		"{{ f('hunter2' 1) }}", "line 1: found 1 where , was expected",
		"\n{% endfor %}", "line 2: {% endfor %} is no tag that could stand here",
		"{{ 'a }}", "line 1: a string is not closed",
		"{{ "+strings.Repeat("(", 100_000), "line 1: tags or brackets nest more than 200 deep",
		strings.Repeat("{% if 1 %}", 100_000), "line 1: tags or brackets nest more than 200 deep",
		"{{ 1"+strings.Repeat("+1", 100_000)+" }}", "gap limit 1",
		`{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}`, "gap limit 1",
		`{% macro m(s) %}{{ m(s ~ s) }}{% endmacro %}{{ m('x') }}`, "gap limit 1",
		`{{ 'x' * 10 ** 12 }}`, "gap limit 1",
		`{{ range(10 ** 12) }}`, "gap limit 1",
		`{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}`, "gap limit 1",
		`{% set l = [] %}{% do l.append(l) %}{{ l }}`, "gap limit 1",
	)
}

func randomTemplate(r *rand.Rand, depth int) string {
	name, unknown, word := []string{"a", "b"}[r.IntN(2)], []string{"X", "Y"}[r.IntN(2)], []string{"p", "q"}[r.IntN(2)]
	switch kind := r.IntN(5 + 7*min(depth, 1)); kind {
	case 0:
		return fmt.Sprintf("{%% set %s = 'v%d' %%}", name, r.IntN(100))
	case 1:
		return fmt.Sprintf("{%% do l.append(%s) %%}", name)
	case 2:
		return "{{ a }}.{{ b }}{{ l | length }};"
	case 3:
		return fmt.Sprintf("{%% if %s == '%s' %%}{%% break %%}{%% endif %%}", unknown, word)
	case 4:
		return fmt.Sprintf("{%% set %s = pick(%s, a ~ b) %%}", name, unknown)
	case 5, 6, 7:
		return randomTemplate(r, depth-1) + randomTemplate(r, depth-1)
	case 8:
		return "{% for n in [1, 2] %}" + randomTemplate(r, depth-1) + "{% endfor %}"
	default:
		return fmt.Sprintf("{%% if %s == '%s' %%}%s{%% else %%}%s{%% endif %%}", unknown, word, randomTemplate(r, depth-1), randomTemplate(r, depth-1))
	}
}

func TestRendersExactlyWhatSomeRunWould(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		source := `{% macro pick(u, v) %}{% if u == 'p' %}{{ return('p' ~ v) }}{% endif %}other{% endmacro %}{% set a, b, l = 'a', 'b', [] %}` +
			`{% for once in [1] %}` + randomTemplate(r, 3) + randomTemplate(r, 3) + `{{ a }}{% endfor %}{{ l }}`
		want := map[string]bool{}
		for world := range 9 {
			want[render(source, map[string]string{"X": "pqr"[world/3:][:1], "Y": "pqr"[world%3:][:1]})[0]] = true
		}
		if got := render(source, nil); !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("%s\n got: %q\nwant: %q", source, got, slices.Sorted(maps.Keys(want)))
		}
	}
}

func TestOneBrokenMacroHidesNoOther(t *testing.T) {
	template, errs := jinja.ParseDefinitions("{% ### %}{% macro a() %}{% endmacro %}\n{% macro b() %}{{ ) }}{% endmacro %}\n{% test c() %}{% endtest %}", start)
	if got := fmt.Sprint(template.Macros[0].Name, template.Macros[1].Origin, errs); got != "a{t.sql 3} [line 2: found ) where a value was expected]" {
		t.Error(got)
	}
}

func FuzzTemplate(f *testing.F) {
	for pair := range slices.Chunk(cases(f), 2) {
		f.Add(pair[0])
	}
	f.Add(randomTemplate(rand.New(rand.NewPCG(3, 4)), 4))
	f.Fuzz(func(t *testing.T, source string) {
		jinja.ParseDefinitions(source, start)
		if got := render(source, nil); len(got) == 0 {
			t.Error("there is neither a text nor a gap")
		} else if !jinja.HasTags(source) && got[0] != source {
			t.Errorf("plain text became %q", got[0])
		}
	})
}

func randomExpression(r *rand.Rand, depth int) string {
	pick := func(words string) string { all := strings.Fields(words); return all[r.IntN(len(all))] }
	if depth == 0 {
		return pick(`0 1 -3 2.5 '' 'a,b' '%s{}{0:03}' 'é(' none true nothing A B.c (A~'x') [] [1,'a'] [A] (1,2) {} {'a':[1]} l d m ns modules.re range`)
	}
	a, b, c := randomExpression(r, depth-1), randomExpression(r, r.IntN(depth)), randomExpression(r, 0)
	arguments := "(" + []string{"", b, b + "," + c, c + "," + c + "," + b, "*" + b, "**" + b, "attribute=" + b}[r.IntN(7)] + ")"
	return "(" + a + []string{
		" " + pick(`+ - * / // % ** ~ == < >= in and or`) + " " + b,
		"[" + b + "]", "[" + b + ":" + c + ":" + c + "]", arguments, " if " + b,
		" is " + pick(`defined none odd divisibleby sameas in lt upper callable`) + arguments,
		" | " + pick(`default trim replace format tojson attr length int round abs list first last reverse join map select rejectattr unique
			sort min sum items dictsort groupby batch indent title`) + arguments,
		"." + pick(`append extend insert pop remove sort index count union update setdefault get items split rsplit splitlines partition find strip
			join format zfill ljust replace startswith sub search findall compile group`) + arguments,
	}[r.IntN(8)] + ")"
}

func TestAnyExpressionGivesATextOrAGap(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		source := "{% set l, d, ns = [2, 1], {'k': 1}, namespace() %}{% macro m(x=1) %}{{ x }}{{ varargs }}{% endmacro %}{{ " + randomExpression(r, 3) + " }}{{ l }}{{ d }}"
		if got := render(source, nil); len(got) == 0 || strings.HasPrefix(got[0], "line ") {
			t.Fatalf("%s gave %q", source, got)
		}
	}
}
