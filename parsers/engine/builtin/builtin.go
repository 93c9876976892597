// Package builtin knows which functions each engine has without being given a jar.
package builtin

import (
	"embed"
	"iter"
	"maps"
	"strings"
	"sync"
)

//go:embed names/*.txt
var lists embed.FS

// A Set holds the functions of one engine. It is built when it is first asked.
type Set struct {
	names    func() map[string]struct{}
	combines bool
}

// Of gives the union of the standard's functions and some lists.
func Of(files ...string) *Set {
	return &Set{names: sync.OnceValue(func() map[string]struct{} {
		names := make(map[string]struct{}, 1024)
		for _, file := range append([]string{"standard"}, files...) {
			list, _ := lists.ReadFile("names/" + file + ".txt") // embedded, and the tests read each one
			for name := range strings.FieldsSeq(string(list)) {
				names[name] = struct{}{}
			}
		}
		return names
	})}
}

// Has reports whether a function is built in. The name is in lower case. Special forms that are written like calls,
// such as cast, count as built in, and so do table functions.
func (s *Set) Has(name string) bool {
	_, ok := s.names()[name]
	if !ok && s.combines {
		_, ok = s.names()[Uncombined(name)]
	}
	return ok
}

// Combining lets the set's functions take the suffixes that Uncombined knows.
func (s *Set) Combining() *Set {
	s.combines = true
	return s
}

// Uncombined gives the function behind a name such as ClickHouse's sumArrayIf.
func Uncombined(name string) string {
	for before := ""; before != name; {
		before = name
		for _, suffix := range [...]string{"if", "simplestate", "state", "merge", "ornull", "ordefault", "distinct", "foreach", "resample", "array", "map"} {
			if rest, found := strings.CutSuffix(name, suffix); found && rest != "group" && rest != "groupuniq" {
				name = rest
			}
		}
	}
	return name
}

// All yields the names.
func (s *Set) All() iter.Seq[string] { return maps.Keys(s.names()) }
