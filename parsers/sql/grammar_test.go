package sql

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// A sample is one line of testdata/grammar/DIALECT.sql. It states its own answer: every table whose rows it touches
// is called t1, t2, ..., and every column that it uses c1, c2, ...
type sample struct {
	dialect *engine.Engine
	text    string
}

func samples(tb testing.TB) (all []sample) {
	tb.Helper()
	eachFile(tb, "testdata/grammar/*.sql", func(name, text string) {
		for line := range strings.Lines(text) {
			all = append(all, sample{dialectOf(tb, name), line})
		}
	})
	return all
}

var marker = regexp.MustCompile(`\b[tc]\d+\b`)

func TestNoTableOrColumnIsLostOrInvented(t *testing.T) {
	var p Parser
	for _, s := range samples(t) {
		var found, faults []string
		p.Reset(s.text, s.dialect)
		for parsed := p.Next(); parsed != nil; parsed = p.Next() {
			if parsed.Err != nil {
				faults = append(faults, parsed.Err.Error())
			}
			visit("", reflect.ValueOf(parsed.Statement), func(_ string, value any) {
				switch v := value.(type) {
				case Name:
					found = append(found, v...)
				case *Expr:
					if v.Kind == Column && !slices.ContainsFunc(v.Name, marker.MatchString) {
						faults = append(faults, "invented "+strings.Join(v.Name, "."))
					}
				}
			})
		}
		for _, name := range marker.FindAllString(s.text, -1) {
			if faults == nil && !slices.Contains(found, name) {
				faults = append(faults, "lost "+name)
			}
		}
		if faults != nil {
			t.Errorf("%s: %s%s", s.dialect.Name, s.text, strings.Join(faults, "; "))
		}
	}
}
