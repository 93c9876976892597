package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// names holds what one block, routine or package declares.
type names struct {
	parent    *names
	label     string
	since     int
	isPackage bool
	variables map[string]*variable
	types     map[string]*sql.Type
	routines  map[string][]*closure
	row       *variable // of a loop, whose columns may be named alone
}

// A variable is one that a run of a block has declared.
type variable struct {
	name       string
	born       int // 0 for one that outlasts any call
	ended      bool
	passedOver bool // while it was not set, its name was taken for a column's
	emptyUnset bool // until it is set, it joins text as '' does
	local      *sql.Local
	initial    *value
	shape      []string // the fields that its type gives it

	cursor *cursor
	row    *triggerRow
}

// A triggerRow is NEW or OLD: a row of a real table.
type triggerRow struct {
	written string
	def     *table
}

func (v *variable) in(values map[*variable]*value) *value {
	if held, ok := values[v]; ok {
		return held
	}
	return v.initial
}

var noLanguage engine.Procedural

func (c *client) language() *engine.Procedural {
	if c.dialect.Procedural == nil {
		return &noLanguage
	}
	return c.dialect.Procedural
}

// scope gives the names of the innermost block, or else of the connection.
func (c *client) scope() *names {
	if c.names == nil {
		c.names = &names{}
	}
	return c.names
}

func (n *names) outermost() *names {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

func (c *client) enterScope(label string) *names {
	c.names = &names{parent: c.scope(), label: label, since: c.session.tick()}
	return c.names
}

func (c *client) leaveScope(n *names) {
	c.names = n.parent
	for _, v := range n.variables {
		if v.born < n.since {
			continue // an alias
		}
		v.ended = true
		if _, isSet := c.current[v]; isSet {
			delete(c.ownValues(), v)
		}
	}
}

func (n *names) add(name string, v *variable) {
	if n.variables == nil {
		n.variables = make(map[string]*variable)
	}
	n.variables[name] = v
}

func (n *names) variable(name string) *variable {
	for ; n != nil; n = n.parent {
		if v := n.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

// newVariable declares a variable in the innermost scope.
func (c *client) newVariable(name string, initial *value) *variable {
	v := &variable{name: name, born: c.session.tick(), initial: initial, emptyUnset: c.language().NullIsEmpty}
	c.scope().add(name, v)
	return v
}

// findVariable gives the variable that a name starts with, and the fields that follow. The name of a block, a routine or
// a package may come first.
func (c *client) findVariable(name sql.Name) (*variable, sql.Name) {
	if c.names == nil {
		return nil, nil
	}
	if v := c.names.variable(name[0]); v != nil {
		return v, name[1:]
	}
	if len(name) == 1 {
		return nil, nil
	}
	for n := c.names; n != nil; n = n.parent {
		if n.label == name[0] || n.parent == nil && name[0] == "session" {
			if v := n.variable(name[1]); v != nil {
				return v, name[2:]
			}
		}
	}
	if c.language().Packages {
		for n := 1; n < min(len(name), 3); n++ {
			if v := c.packageNamed(name[:n]).variable(name[n]); v != nil {
				return v, name[n+1:]
			}
		}
	}
	return nil, nil
}

// placeNamed finds the variable that is assigned to. One that nothing has declared belongs to the routine, or else
// to the connection.
func (c *client) placeNamed(name sql.Name) (*variable, sql.Name) {
	if v, fields := c.findVariable(name); v != nil {
		return v, fields
	}
	if len(name) > 1 && name[0] == "session" {
		name = name[1:]
	}
	if f := c.frame; f != nil && f.scope != nil && (!c.language().SessionVariables || !isVariable(name[0])) {
		v := &variable{name: name[0], born: c.session.tick()}
		f.scope.add(v.name, v)
		return v, name[1:]
	}
	return c.connectionVariable(name[0]), name[1:]
}

func (c *client) connectionVariable(name string) *variable {
	v := &variable{name: name}
	c.scope().outermost().add(name, v)
	return v
}

// variableNamed finds @name. It may be read before any statement sets it: by a loop, or by a routine for its callers.
func (c *client) variableNamed(name string) *variable {
	if v := c.names.variable(name); v != nil || !c.language().SessionVariables || strings.HasPrefix(name, "@@") {
		return v
	}
	return c.connectionVariable(name)
}

// valueOf gives what a variable holds, and notes who has looked.
func (c *client) valueOf(v *variable) *value {
	s, held := c.session, v.in(c.current)
	s.looks++
	if s.loops > 0 {
		r := reading{variable: v}
		if held != nil {
			r.born = held.born
		}
		s.readings = append(s.readings, r)
	}
	if run := s.running; run != nil && v.born < run.started && !slices.Contains(run.sees, v) {
		run.sees = append(run.sees, v)
	}
	return held
}

func (c *client) ownValues() map[*variable]*value {
	if c.shared || c.current == nil {
		own := make(map[*variable]*value, len(c.current)+1)
		maps.Copy(own, c.current)
		c.current, c.shared = own, false
	}
	return c.current
}

func (c *client) setValue(v *variable, held *value) {
	if c.ownValues()[v] = held; c.frame == nil {
		return
	}
	for _, tried := range c.frame.tries {
		// Which of its texts it has when a handler takes over is not followed.
		either := &value{text: unknownText(v.name), born: c.session.time}
		for _, part := range [...]*value{tried.values[v], held} {
			if part.hasRows() {
				either = c.session.joinValues(eval.Choice{}, v, either, &value{rows: part.rows, fields: part.fields, text: either.text, born: part.born})
			}
		}
		tried.values[v] = either
	}
}
