package settings

import (
	"strings"
	"testing"
)

func TestACommandsSectionOutranksTheTopLevel(t *testing.T) {
	const text = "\ufeffstore: x.db\r\ningest: {database: own, vars: {a: 2}}\r\nparse: {dialect: spark}\r\ndatabase: top\r\nvars: {a: 1, b: 1}\r\nschemas: [s.csv]\r\n"
	file, err := Parse("sub/riverhead.yaml", []byte(text), "ingest")
	if want := "--database own --schema sub/s.csv --var a=2 --var b=1"; err != nil || file.Values.String() != want {
		t.Errorf("got %v, %v", file, err)
	}
}

func TestSlipsAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ndialet: hive":                        `r.yaml:2: there is no setting "dialet"; did you mean dialect?`,
		"dialect: [hive, spark]":                "r.yaml:1: dialect takes one value",
		"var: {a: 1}\nvars: {b: 2}":             "r.yaml:2: var is set twice",
		"tags:\n  pii: [a.b, *.email]":          "r.yaml:2: yaml: ",
		"masks: [md5(x)]":                       "r.yaml:1: masks: give each function by its name alone",
		"tags: [a]":                             "r.yaml:1: tags takes each tag",
		"vars: [a]":                             "r.yaml:1: var: expected NAME=VALUE",
		"programs: [a.jar]":                     "r.yaml:1: programs takes each program's name",
		"programs:\n  a.jar: {read: d.a}":       `r.yaml:2: programs: there is no "read"`,
		"accept:\n- code: syntax":               "r.yaml:2: accept: give the reason",
		"accept:\n- reason: all of it":          "r.yaml:2: accept: say which gaps",
		"accept:\n- {file: [a, b], reason: no}": "r.yaml:2: accept: file takes one value",
	} {
		if _, err := Parse("r.yaml", []byte(text), "ingest"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestClearing(t *testing.T) {
	lower := Values{Var: {"a=1", "b=1"}, Params: {"p.csv"}}
	for want, higher := range map[string]Values{
		"--params p.csv --var a= --var b=1": {Var: {"a="}},
		"--params p.csv --var c=1":          {Var: {"", "c=1"}},
		"--var a=1 --var b=1":               {Params: {""}},
	} {
		if got := higher.Over(lower).Uncleared(nil).String(); got != want {
			t.Errorf("%v gives %s", higher, got)
		}
	}
}
