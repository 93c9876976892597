package hocon

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestSyntax(t *testing.T) {
	root, err := Parse(`# a comment
a { b-c = one two  # another
  url = jdbc:mysql://h/db, "x": 'it'}
d.e: """say "hi""""
f = "t_"${name} // a third
list = [1, "2"
  3,]`, 10)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%s|%s|%s|%s|%s|%v|%d", root.First("a.b_c"), root.First("a.URL"), root.First("none", "a.x"), root.First("d.e"),
		root.First("f"), root.Strings("list"), root.Get("f").Line)
	if want := `one two|jdbc:mysql://h/db|it|say "hi"|t_${name}|[1 2 3]|14`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a {\nb {\n}":                     "line 1: this bracket is never closed",
		"a = 1\n}":                        "line 2: this bracket closes nothing",
		"a = 1\nb = \"x":                  "line 2: this string is never closed",
		"just words":                      "line 1: a key has no value",
		"a = " + strings.Repeat("[", 999): "line 1: brackets nest more than 100 deep",
	} {
		if _, err := Parse(text, 1); err == nil || err.Error() != want {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func randomValue(r *rand.Rand, depth int) any {
	text := func() (text string) {
		for range r.IntN(6) {
			text += []string{"a", " ", `"`, `\`, "\n", "#", "//", "${", "}", ",", "表", "<", "'", ":"}[r.IntN(14)]
		}
		return text
	}
	switch list, object := []any{}, map[string]any{}; r.IntN(1 + 2*min(depth, 1)) {
	case 1:
		for range r.IntN(4) {
			list = append(list, randomValue(r, depth-1))
		}
		return list
	case 2:
		for range r.IntN(4) {
			object[text()] = randomValue(r, depth-1)
		}
		return object
	}
	return text()
}

func plain(n *Node) any {
	list, object := []any{}, map[string]any{}
	for _, child := range n.Children {
		list = append(list, plain(child))
		object[child.Key] = list[len(list)-1]
	}
	switch {
	case n.IsList:
		return list
	case n.IsObject:
		return object
	}
	return n.Text
}

func TestReadsAnyJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		want := map[string]any{"root": randomValue(r, 4)}
		text, _ := json.MarshalIndent(want, "", " ")
		if got, err := Parse(string(text), 1); err != nil || !reflect.DeepEqual(plain(got), want) {
			t.Fatalf("%s: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a { b = [1, \"\"\"x\"\"\", ${c}] /* d */ 'e': \"\\u4e00\" }")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(text, 1); err != nil && (err.Line < 1 || err.Line > 1+strings.Count(text, "\n")) {
			t.Errorf("%v is outside the text", err)
		}
	})
}
