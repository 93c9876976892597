package udfs

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// The places where Flink looks for a function, in order. Its built-ins come after the first.
const (
	temporarySystem = iota
	temporaryCatalog
	catalog
)

// A scope holds the functions that a job has declared so far.
type scope struct {
	declarations []declaration
	hidden       []string
	macros       map[string][]string // the functions that each calls
}

type declaration struct {
	place    int
	name     string // in full, but bare for a system function
	function Function
}

// fullName completes a name from the catalog and database that a statement runs in.
func fullName(name string, at resolve.Statement) string {
	parts := strings.Split(name, ".")
	parts = slices.Concat([]string{at.Catalog, at.Database}[:max(0, 3-len(parts))], parts)
	for i, usual := range []string{"default_catalog", "default_database"} {
		if parts[i] == usual || parts[i] == "default" {
			parts[i] = ""
		}
	}
	return strings.Join(parts, ".")
}

// find gives the function that a call means. Outside Flink, a temporary function belongs to no database.
func (s *scope) find(call string, at resolve.Statement) Function {
	full := fullName(call, at)
	best := declaration{place: catalog + 1}
	for _, d := range s.declarations {
		if d.place <= best.place && (d.name == full || d.name == call) {
			best = d
		}
	}
	best.function.Name = call
	return best.function
}

// follow applies a statement that declares or drops a function.
func (s *scope) follow(statement resolve.Statement) {
	dialect, known := engine.Named(statement.Dialect)
	for _, defined := range statement.Definitions {
		if defined.Object != resolve.FunctionObject || !known {
			continue
		}
		switch d := declarationOf(defined, statement, dialect); {
		case defined.Dropped:
			s.declarations = slices.DeleteFunc(s.declarations, d.isSame)
			delete(s.macros, defined.Name)
		case defined.Macro:
			if s.macros == nil {
				s.macros = map[string][]string{}
			}
			s.macros[defined.Name] = set(s.expand(defined.Calls))
		case !defined.Guarded || !slices.ContainsFunc(s.declarations, d.isSame):
			s.declarations = append(s.declarations, d)
			if dialect.BuiltinsOutrankTemps && !defined.System && dialect.Functions.Has(defined.Name) {
				s.hidden = append(s.hidden, defined.Name)
			}
		}
	}
}

// expand replaces macros, which need no jar, with the functions that they call.
func (s *scope) expand(calls []string) (functions []string) {
	for _, name := range calls {
		if inner, ok := s.macros[name]; ok {
			functions = append(functions, inner...)
		} else {
			functions = append(functions, name)
		}
	}
	return functions
}

func declarationOf(defined resolve.Definition, at resolve.Statement, dialect *engine.Engine) declaration {
	d := declaration{place: catalog, name: fullName(defined.Name, at), function: Function{Class: defined.Class, Jars: defined.Jars}}
	switch {
	case defined.System || defined.Temporary && !dialect.BuiltinsOutrankTemps:
		d.place, d.name = temporarySystem, defined.Name
	case defined.Temporary:
		d.place = temporaryCatalog
	}
	return d
}

func (d declaration) isSame(other declaration) bool {
	return d.place == other.place && d.name == other.name
}
