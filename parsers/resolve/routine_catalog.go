package resolve

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// The shelves of routines, each by bare names.
const (
	routineShelf Shelf[*definition] = "routine" // and packages
	triggerShelf Shelf[string]      = "trigger" // the functions that some trigger calls
)

// A definition is a routine or package as other jobs see it. Its text is read again when one first needs it.
type definition struct {
	kind    sql.RoutineKind
	name    sql.Name
	key     string
	dialect *engine.Engine
	home    Connection
	tree    func() *sql.Definition // nil if it cannot be read alone
}

// A closure is a routine with the names that its body sees.
type closure struct {
	*sql.Definition
	key     string   // names it as a table of its system would be named
	owner   sql.Name // the name that its schema is taken from
	dialect *engine.Engine
	home    Connection
	scope   *names // nil for the connection's
	isLocal bool   // it is part of the routine or script around it, and no job
	reach   *reach
	alone   *outcome
	bound   []*outcome // the latest, by their arguments
}

var spareParsers = sync.Pool{New: func() any { return new(sql.Parser) }}

// borrowParser gives a parser with no settings, for text that is read while the script's own parser is busy.
func borrowParser() *sql.Parser {
	parser := spareParsers.Get().(*sql.Parser) //nolint:forcetypeassert // the pool holds nothing else
	parser.Vars, parser.Skim, parser.Dynamic = nil, false, false
	return parser
}

// offer makes a routine or package known to all jobs.
func (c *client) offer(def *sql.Definition) {
	r := def.Routine
	if def.Source == "" || r.Temporary || c.session.pass != declaring || r.Kind == sql.Trigger {
		return
	}
	routineShelf.Offer(c.session, r.Name[len(r.Name)-1], c.definitionOf(def))
}

func (c *client) definitionOf(def *sql.Definition) *definition {
	// Only what it takes to fill in ${variables} is kept.
	given := &client{session: &Session{options: c.session.options}, script: &Script{Vars: c.script.Vars}, settings: maps.Clone(c.settings)}
	r, source, dialect := def.Routine, def.Source, c.dialect
	return &definition{
		kind: r.Kind, name: slices.Clone(r.Name), key: c.locate(r.Name).key, dialect: dialect, home: c.Connection,
		tree: sync.OnceValue(func() *sql.Definition {
			parser := borrowParser()
			defer spareParsers.Put(parser)
			defer parser.Release()
			parser.Vars = given.lookupVariable
			parser.Reset(source, dialect)
			if parsed := parser.NextWhole(); parsed != nil {
				tree, _ := parsed.Statement.(*sql.Definition)
				return tree
			}
			return nil
		}),
	}
}

// definitionsNamed gives those of a kind that a name can mean, the likeliest last. Scripts often leave the schema out,
// of the call or of the definition.
func (c *client) definitionsNamed(name sql.Name, kinds ...sql.RoutineKind) (found []Offered[*definition]) {
	all := routineShelf.All(c.session, name[len(name)-1])
	if len(all) == 0 {
		return nil
	}
	key := c.locate(name).key
	exact, loose := split(all, func(o Offered[*definition]) bool { return o.Value.key == key })
	for _, candidates := range [...][]Offered[*definition]{exact, loose} {
		for _, o := range candidates {
			if d := o.Value; slices.Contains(kinds, d.kind) && d.dialect.System == c.dialect.System && agree(name, d.name) && d.tree() != nil {
				found = append(found, o)
			}
		}
		if found != nil {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b Offered[*definition]) int {
		return nearness(a.Job, c.session.job) - nearness(b.Job, c.session.job)
	})
	return found
}

// agree reports whether two names have the same parts, as far as both have them.
func agree(a, b sql.Name) bool {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if x, y := a[len(a)-i], b[len(b)-i]; x != y && x != "" && y != "" && !strings.Contains(x+y, "${") {
			return false
		}
	}
	return true
}

// routinesNamed gives the routines that a call can mean: several, where its arguments fit several overloads.
func (c *client) routinesNamed(name sql.Name, arguments []sql.Argument) []*closure {
	if c.language().NoRoutines || c.dialect.Procedural == nil {
		return nil
	}
	name = c.behindSynonyms(name)
	last := name[len(name)-1]
	for n := c.names; n != nil; n = n.parent {
		if list := n.routines[last]; list != nil && (len(name) == 1 || n.label == name[len(name)-2]) {
			return fitting(list, arguments)
		}
	}
	if len(name) > 1 && c.language().Packages {
		if n := c.packageNamed(name[:len(name)-1]); n != nil {
			return fitting(n.routines[last], arguments)
		}
	}
	var list []*closure
	for _, o := range slices.Backward(c.definitionsNamed(name, sql.Procedure, sql.Function)) {
		// Of several with one signature, the others are earlier versions or those of other databases.
		if r := c.session.closureOf(o.Value); !slices.ContainsFunc(list, r.sameSignature) && (list == nil || list[0].key == r.key) {
			list = append(list, r)
		}
	}
	return fitting(list, arguments)
}

func (r *closure) sameSignature(other *closure) bool {
	return !r.dialect.Procedural.Overloads || slices.EqualFunc(r.Routine.Parameters, other.Routine.Parameters, func(a, b sql.Local) bool {
		return slices.Equal(a.Type.Name, b.Type.Name)
	})
}

func (s *Session) closureOf(d *definition) *closure {
	if s.closures[d] == nil {
		if s.closures == nil {
			s.closures = make(map[*definition]*closure)
		}
		s.closures[d] = &closure{Definition: d.tree(), key: d.key, owner: d.name, dialect: d.dialect, home: d.home}
	}
	return s.closures[d]
}

// fitting leaves the overloads that could take some arguments, or all if none could.
func fitting(list []*closure, arguments []sql.Argument) []*closure {
	if len(list) < 2 {
		return list
	}
	fit, _ := split(list, func(r *closure) bool {
		parameters := r.Routine.Parameters
		places := placesOfArguments(parameters, arguments)
		for i, p := range parameters {
			if p.In && p.From == nil && !slices.Contains(places, i) {
				return false
			}
		}
		return !slices.Contains(places, -1)
	})
	if len(fit) == 0 {
		return list
	}
	return fit
}

// placesOfArguments gives the parameter that each argument is for, or -1.
func placesOfArguments(parameters []sql.Local, arguments []sql.Argument) []int {
	places, next := make([]int, len(arguments)), 0
	// A function's OUT parameters are the columns of its result, and take no argument.
	skipsOuts := len(arguments) < len(parameters) && !slices.ContainsFunc(parameters, func(p sql.Local) bool { return p.From != nil && !p.In }) &&
		len(arguments) <= len(parameters)-countOuts(parameters)
	for i, arg := range arguments {
		for skipsOuts && next < len(parameters) && !parameters[next].In {
			next++
		}
		switch {
		case arg.Name != "":
			places[i] = slices.IndexFunc(parameters, func(p sql.Local) bool { return p.Name == arg.Name })
		case next < len(parameters):
			places[i], next = next, next+1
		default:
			places[i] = -1
		}
	}
	return places
}

func countOuts(parameters []sql.Local) (n int) {
	for _, p := range parameters {
		if !p.In {
			n++
		}
	}
	return n
}

// matchArguments puts the values of arguments in the order of parameters.
func matchArguments(parameters []sql.Local, arguments []sql.Argument, values []*value) []*value {
	matched := make([]*value, len(parameters))
	for i, place := range placesOfArguments(parameters, arguments) {
		if place >= 0 {
			matched[place] = values[i]
		}
	}
	return matched
}

// packageNamed gives the names that a package's specification and body declare, or nil.
func (c *client) packageNamed(name sql.Name) *names {
	name = c.behindSynonyms(name)
	for n := c.names; n != nil; n = n.parent {
		if n.isPackage && n.label == name[len(name)-1] {
			return n
		}
	}
	return c.instanceOf(name, sql.PackageSpec, sql.PackageBody)
}

// instanceOf follows the declarations in some parts of a package, once for each job that uses it.
func (c *client) instanceOf(name sql.Name, kinds ...sql.RoutineKind) (scope *names) {
	s := c.session
	for _, kind := range kinds {
		found := c.definitionsNamed(name, kind)
		if len(found) == 0 {
			continue
		}
		d := found[len(found)-1].Value
		if known := s.packages[d]; known != nil {
			scope = known
			continue
		}
		r := s.closureOf(d)
		inner := c.clientFor(r, &state{temporaries: &snapshot{}})
		scope = &names{parent: scope, label: name[len(name)-1], isPackage: true}
		if inner.names = scope; s.packages == nil {
			s.packages = make(map[*definition]*names)
		}
		s.packages[d] = scope
		s.aside(func() { inner.declareMembers(r) })
	}
	return scope
}
