package udfs

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// The places where Flink looks for a function, in order. Its built-ins come after the first.
const (
	temporarySystem = iota
	temporaryCatalog
	catalog
)

// A scope holds the functions that a job has declared so far.
type scope struct {
	current      [2]string // catalog and database
	declarations []declaration
	hidden       []string
	macros       map[string][]string // the functions that each calls
}

type declaration struct {
	place    int
	name     string // in full, but bare for a system function
	function Function
}

func (s *scope) fullName(name sql.Name) string {
	current := s.current
	if current[0] == "" {
		current[0] = "default_catalog"
	}
	if current[1] == "" {
		current[1] = "default_database"
	}
	return strings.Join(slices.Concat(current[:max(0, 3-len(name))], name), ".")
}

// find gives the function that a call means. Outside Flink, a temporary function belongs to no database.
func (s *scope) find(call string) Function {
	full := s.fullName(strings.Split(call, "."))
	best := declaration{place: catalog + 1}
	for _, d := range s.declarations {
		if d.place <= best.place && (d.name == full || d.name == call) {
			best = d
		}
	}
	best.function.Name = call
	return best.function
}

// follow applies a statement that declares or drops a function, or changes the database.
func (s *scope) follow(statement resolve.Statement, parser *sql.Parser) {
	dialect, ok := engine.Named(statement.Dialect)
	if !ok || len(statement.Reads)+len(statement.Writes)+len(statement.Affects) > 0 {
		return
	}
	parser.Reset(statement.SQL, dialect)
	parsed := parser.Next()
	if parsed == nil {
		return
	}
	switch n := parsed.Statement.(type) {
	case *sql.Use:
		if n.Catalog {
			s.current = [2]string{n.Name[0], ""}
		} else {
			copy(s.current[max(0, 2-len(n.Name)):], n.Name)
		}
	case *sql.CreateFunction:
		if n.Class == "" && hasWords(statement.SQL, dialect, "temporary", "macro") {
			s.addMacro(strings.Join(n.Name, "."), statement.SQL, dialect)
			return
		}
		d := s.declarationOf(n.Name, n.Temporary, n.System, dialect)
		d.function = Function{Class: n.Class, Jars: slices.Clone(n.Jars)}
		isKept := hasWords(statement.SQL, dialect, "if", "not", "exists") && slices.ContainsFunc(s.declarations, d.isSame)
		if !isKept {
			s.declarations = append(s.declarations, d)
		}
		if dialect.Name == "flink" && !n.System && len(n.Name) == 1 && builtin.Has("flink", n.Name[0]) {
			s.hidden = append(s.hidden, n.Name[0])
		}
	case *sql.Other:
		if fields := strings.Fields(statement.SQL); hasWords(statement.SQL, dialect, "drop", "function") {
			dropped := s.declarationOf(sql.ParseName(fields[len(fields)-1]),
				hasWords(statement.SQL, dialect, "temporary"), hasWords(statement.SQL, dialect, "temporary", "system"), dialect)
			s.declarations = slices.DeleteFunc(s.declarations, dropped.isSame)
		}
	}
}

// addMacro notes the calls in the expression that follows a macro's parameters.
func (s *scope) addMacro(name, text string, dialect *engine.Engine) {
	depth, body := 0, ""
	for token := range sql.Tokens(text, dialect) {
		if token.Text == "(" {
			depth++
		} else if token.Text == ")" {
			if depth--; depth == 0 {
				body = text[token.Offset+1:]
				break
			}
		}
	}
	var calls []string
	job := &resolve.Job{Units: []resolve.Unit{resolve.Script{Text: "SELECT " + body, Dialect: dialect.Name}}}
	for _, statement := range resolve.Analyze(resolve.Options{}, job)[0].Statements {
		calls = append(calls, statement.Functions...)
	}
	if s.macros == nil {
		s.macros = map[string][]string{}
	}
	s.macros[name] = set(s.expand(calls))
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

func (s *scope) declarationOf(name sql.Name, temporary, system bool, dialect *engine.Engine) declaration {
	switch {
	case system || temporary && dialect.Name != "flink":
		return declaration{place: temporarySystem, name: strings.Join(name, ".")}
	case temporary:
		return declaration{place: temporaryCatalog, name: s.fullName(name)}
	}
	return declaration{place: catalog, name: s.fullName(name)}
}

func (d declaration) isSame(other declaration) bool {
	return d.place == other.place && d.name == other.name
}

// hasWords reports whether a statement has some keywords, in order.
func hasWords(text string, dialect *engine.Engine, words ...string) bool {
	for token := range sql.Tokens(text, dialect) {
		if len(words) > 0 && token.Kind == sql.WordToken && strings.EqualFold(token.Text, words[0]) {
			words = words[1:]
		}
	}
	return len(words) == 0
}
