package eval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

func machine() *eval.Machine {
	return eval.New(eval.Limits{Noun: "the test", Steps: 100_000, ValueBytes: 1 << 20, BuiltBytes: 64 << 20})
}

func text(s string) *eval.String { return new(eval.Literal(s)) }

func texts(all []eval.String) (list []string) {
	for _, s := range all {
		list = append(list, s.Text)
	}
	return list
}

func TestExpand(t *testing.T) {
	vars := map[string]string{"a": "1", "b": "${a}2", "t_1": "nested", "self": "${self}x", "ping": "${pong}", "pong": "${ping}"}
	lookup := func(name string) (string, bool) { value, ok := vars[name]; return value, ok }
	for given, want := range map[string]string{
		"${a} ${ b } ${t_${a}} ${t_${b}} ${none}": "1 12 nested ${t_12} ${none}",
		"${self} ${ping}":                         "${self}x ${ping}",
		"{{ a }} {{x}} %%b%% %%y%% '%%' ${} ${a":  "1 {{x}} 12 ${y} '%%' ${} ${a",
	} {
		if got, ok := (eval.Placeholders{Braces: true, Percents: true}).Expand(given, lookup); got != want || ok == strings.Contains(given, "self") {
			t.Errorf("%s gave %s, %v; want %s", given, got, ok, want)
		}
	}
	if got := eval.Fill("{{a}} %%a%% ${a}", vars); got != "{{a}} %%a%% 1" {
		t.Errorf("other spellings were filled in: %s", got)
	}
	for _, leaf := range []string{"", "some text"} {
		vars["v35"] = leaf
		for i := range 35 {
			vars[fmt.Sprint("v", i)] = fmt.Sprintf("${v%d}${v%[1]d}", i+1)
		}
		if _, ok := (eval.Placeholders{}).Expand("${v0}", lookup); ok {
			t.Errorf("2^35 copies of %q were not refused", leaf)
		}
	}
}

func TestEachArmChangesItsOwnCopyOfAnObject(t *testing.T) {
	m := machine()
	list := m.NewObject(&eval.List{})
	add := func(item string) { m.Change(list, m.Contents(list).(*eval.List).With(text(item))) }
	m.Fork(func() {
		add("always") // before the choice, and so taken back when the action starts again
		if m.Equal(eval.Unknown("env"), eval.Literal("prod")) {
			add("prod")
		}
	})
	var got []string
	m.Fork(func() {
		line := m.Settled(eval.Unknown("env")).Text
		for _, item := range m.Contents(list).(*eval.List).Items {
			line += " " + m.Flatten(item).Text
		}
		got = append(got, line)
	})
	if want := []string{"prod always prod", "${env} always"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestListsAndMapsNeverChange(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	type version struct {
		list *eval.List
		dict *eval.Map
		want []int
	}
	versions := []version{{&eval.List{}, &eval.Map{}, nil}}
	for n := range 2000 {
		from := versions[max(len(versions)-1-r.IntN(3), 0)]
		dict, _ := from.dict.With(text(fmt.Sprint(n%40)), n)
		versions = append(versions, version{from.list.With(n), dict, append(slices.Clone(from.want), n)})
	}
	for _, v := range versions {
		last := map[string]eval.Value{}
		for i, n := range v.want {
			if last[fmt.Sprint(n%40)] = n; v.list.Items[i] != n {
				t.Fatalf("item %d is %v, want %d", i, v.list.Items[i], n)
			}
		}
		for n := range 40 {
			if key := fmt.Sprint(n); v.dict.Field(key) != last[key] {
				t.Fatalf("%s is %v, want %v", key, v.dict.Field(key), last[key])
			}
		}
	}
}

func TestVariantsOfARope(t *testing.T) {
	write := func(tests ...string) ([]string, bool) {
		m, out := machine(), eval.Key{Name: "out"}
		m.Set(out, &eval.Rope{})
		for _, name := range tests {
			m.Fork(func() {
				piece := name
				if m.Ask("true", eval.Unknown(name)) {
					piece = strings.ToUpper(name)
				}
				m.Set(out, m.State.Get(out).(*eval.Rope).With(text(piece)))
			})
		}
		variants, all := m.Variants(m.State.Get(out), 8)
		return texts(variants), all
	}
	if got, all := write("a", "b", "a"); !all || !slices.Equal(got, []string{"ABA", "AbA", "aBa", "aba"}) {
		t.Errorf("got %v, %v", got, all)
	}
	const many = "abcdefghijklmnopqrstuvwxyz"
	if got, all := write(strings.Split(many, "")...); all || !slices.Equal(got, []string{strings.ToUpper(many), many}) {
		t.Errorf("got %v, %v", got, all)
	}
}

func TestTextKnowsItsLines(t *testing.T) {
	s := eval.Concat(eval.Written("a\nb ", eval.Origin{File: "f", Line: 3}), eval.Written("c\nd\n", eval.Origin{File: "g", Line: 7}))
	if got := fmt.Sprint(s.Lines(), s.Slice(2, len(s.Text)).Lines()); got != "[{f 3} {f 4} {g 8}] [{f 4} {g 8}]" {
		t.Error(got)
	}
}

func TestALimitStopsTheRun(t *testing.T) {
	m := machine()
	if err := m.Run(func() { m.Fork(func() { m.Spend(100_001) }) }); err == nil || err.Error() != "the test takes more than 100000 steps" {
		t.Error(err)
	}
}
