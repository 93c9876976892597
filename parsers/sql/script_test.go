package sql

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// TestScripts runs the cases of testdata/scripts/*.txt:
//
//	== DIALECT: what it shows
//	-- var NAME=VALUE, or -- skim
//	the script
//	--> one line for each result
//
// As a client does, the parser is given the value of each SET that it has read.
func TestScripts(t *testing.T) {
	eachFile(t, "testdata/scripts/*.txt", func(file, text string) {
		for _, block := range strings.Split("\n"+text, "\n== ")[1:] {
			title, body, _ := strings.Cut(block, "\n")
			t.Run(file+"/"+title, func(t *testing.T) {
				dialect, _, _ := strings.Cut(title, ":")
				checkScript(t, dialectOf(t, dialect), body)
			})
		}
	})
}

func checkScript(t *testing.T, d *engine.Engine, body string) {
	var script string
	var want []string
	var p Parser
	vars := map[string]string{}
	for line := range strings.Lines(body) {
		if result, ok := strings.CutPrefix(line, "--> "); ok {
			want = append(want, strings.TrimSpace(result))
		} else if setting, ok := strings.CutPrefix(line, "-- var "); ok {
			name, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
			vars[name] = value
		} else if line == "-- skim\n" {
			p.Skim = true
		} else {
			script += line
		}
	}
	p.Vars = func(name string) (string, bool) {
		value, ok := vars[name]
		return value, ok
	}
	var got []string
	p.Reset(script, d)
	for parsed := p.Next(); parsed != nil; parsed = p.Next() {
		if set, ok := parsed.Statement.(*Set); ok {
			vars[set.Key] = set.Value
		}
		got = append(got, outline(parsed))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s(-want +got):\n%s", script, diff)
	}
}

func TestPlacesAndText(t *testing.T) {
	type place struct {
		Text                 string
		Offset, Line, Column int
	}
	var got []place
	var p Parser
	p.Reset("\ufeff-- 表; one\r\nselect '一' ; /* two */ select\r\n 2 -- three\r\n;;\r\n\u3000use\u00a0a", engine.Hive)
	for parsed := p.Next(); parsed != nil; parsed = p.Next() {
		got = append(got, place{parsed.Text, parsed.Offset, parsed.Line, parsed.Column})
	}
	want := []place{{"select '一'", 16, 2, 1}, {"select\r\n 2", 41, 2, 24}, {"use\u00a0a", 69, 5, 2}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
