package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A Definition is a table, database or function that a statement makes, alters or drops. A rename does the first and
// the last.
type Definition struct {
	Object  Object
	Name    string // as in the graph; of a function, as written
	Dropped bool
	Guarded bool // by IF EXISTS or IF NOT EXISTS
	Rebuilt bool // a table that the job drops or replaces, and makes anew from a query

	// Of a function:
	Temporary, System, Macro bool
	Class                    string
	Jars                     []string
	Calls                    []string // of a macro
}

// Object says what a Definition is of.
type Object uint8

// The objects. A view is a table, a schema a database, and a procedure a function.
const (
	TableObject Object = iota
	DatabaseObject
	FunctionObject
)

// Details are what Options.Details adds to a Statement.
type Details struct {
	Definitions       []Definition
	BuiltIns          []string // the built-in functions that it calls
	Catalog, Database string   // the current ones
}

// noteDefinitions comes before a statement is traced, while its names still mean what it found.
func (t *tracer) noteDefinitions(statement sql.Statement) {
	t.noteRemoval(statement)
	if !t.session.options.Details || t.session.pass != tracing {
		return
	}
	details := &t.statement.Details
	details.Catalog, details.Database = t.catalog, t.Database
	table := func(name sql.Name, d Definition) {
		if p := t.qualify(name); t.findTemporary(name, p) == nil && !p.local {
			d.Name, d.Rebuilt = p.key, d.Rebuilt && t.session.removed[p.key]
			details.Definitions = append(details.Definitions, d)
		}
	}
	switch s := statement.(type) {
	case *sql.CreateTable:
		if !s.Temporary {
			table(s.Name, Definition{Guarded: s.IfNotExists, Rebuilt: s.HasQuery && !s.View})
		}
	case *sql.AlterTable:
		table(s.Name, Definition{})
	case *sql.Rename:
		for _, pair := range s.Pairs {
			table(pair[0], Definition{Dropped: true})
			table(pair[1], Definition{})
		}
	case *sql.Drop:
		for _, name := range s.Names {
			if !s.Truncate {
				table(name, Definition{Dropped: true, Guarded: s.IfExists})
			}
		}
	case *sql.CreateFunction:
		details.Definitions = append(details.Definitions, t.functionDefinition(s))
	case *sql.Other:
		if s.Dropped != nil {
			details.Definitions = append(details.Definitions, t.droppedDefinitions(s.Dropped)...)
		}
	}
}

// noteRemoval keeps the tables that the job drops or replaces. What it then makes of one from a query is how that
// table is, whatever DDL elsewhere says.
func (t *tracer) noteRemoval(statement sql.Statement) {
	var names []sql.Name
	if drop, ok := statement.(*sql.Drop); ok && !drop.Truncate {
		names = drop.Names
	} else if create, ok := statement.(*sql.CreateTable); ok && create.Replace {
		names = []sql.Name{create.Name}
	}
	for _, name := range names {
		if t.session.removed == nil {
			t.session.removed = make(map[string]bool)
		}
		t.session.removed[t.qualify(name).key] = true
	}
}

func (t *tracer) functionDefinition(f *sql.CreateFunction) Definition {
	d := Definition{
		Object: FunctionObject, Name: strings.Join(f.Name, "."), Guarded: f.IfNotExists, Temporary: f.Temporary, System: f.System, Class: f.Class,
	}
	for _, jar := range f.Jars {
		d.Jars = append(d.Jars, secret.Mask(jar))
	}
	if d.Macro = f.Macro != nil; d.Macro {
		called := len(t.statement.Functions)
		t.value(t.newScope(nil, 0), f.Macro)
		d.Calls, t.statement.Functions = slices.Clone(t.statement.Functions[called:]), t.statement.Functions[:called]
	}
	return d
}

func (t *tracer) droppedDefinitions(dropped *sql.Dropped) (definitions []Definition) {
	for _, name := range dropped.Names {
		d := Definition{Object: DatabaseObject, Dropped: true, Guarded: dropped.IfExists, Temporary: dropped.Temporary, System: dropped.System}
		switch inside := slices.Clip(name); {
		case dropped.Kind == sql.DroppedFunction:
			d.Object, d.Name = FunctionObject, strings.Join(name, ".")
		case dropped.Kind == sql.DroppedDatabase && engine.NamingOf(t.System).Schemas:
			d.Name = graph.DatabaseOf(graph.DatabaseOf(t.qualify(append(inside, "schema", "table")).key))
		default:
			d.Name = graph.DatabaseOf(t.qualify(append(inside, "table")).key)
		}
		definitions = append(definitions, d)
	}
	return definitions
}

func (t *tracer) noteBuiltIn(name string) {
	if t.session.options.Details {
		t.statement.BuiltIns = append(t.statement.BuiltIns, name)
	}
}
