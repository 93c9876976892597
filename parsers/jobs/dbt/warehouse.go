package dbt

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// This file answers what templates ask of the warehouse, and of the project as a whole.

// An adapterView is adapter.
type adapterView struct{ c *context }

// Attribute implements jinja.Native.
func (v adapterView) Attribute(_ *jinja.Renderer, name string) jinja.Value {
	c := v.c
	if name == "config" {
		quoted := c.newRelation([3]string{}, c.own.settings.at("quoting")).quoted
		return jinja.Dict("quoting", jinja.Dict("database", quoted[0], "schema", quoted[1], "identifier", quoted[2]))
	}
	return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value {
		switch name {
		case "dispatch":
			return c.dispatch(a)
		case "quote", "quote_as_configured", "quote_seed_column":
			if text := r.Text(a.Get(0, "identifier")); text.Known() {
				return jinja.Str(c.target.quoted(text.Text))
			}
			return a.Get(0, "identifier")
		case "type":
			return c.target.Attribute(r, name)
		case "create":
			return c.relationOf(a)
		case "get_relation":
			return c.existing(c.relationOf(a))
		case "check_schema_exists":
			return true
		case "get_columns_in_relation":
			return c.columnsIn(a.Get(0, "relation"))
		case "get_missing_columns":
			return r.List(nil)
		case "commit", "create_schema", "drop_schema", "drop_relation", "truncate_relation", "expand_target_column_types", "cache_added":
			return jinja.Str("")
		case "rename_relation", "execute", "add_query", "list_relations_without_caching", "list_relations", "get_column_schema_from_query":
			return r.Call(jinja.Undefined{Name: "adapter." + name}, a)
		}
		return r.Unknown("adapter."+name, a) // a fact about the server, such as its version
	})
}

func (c *context) relationOf(a jinja.Args) relation {
	var parts [3]string
	for i, part := range nameParts {
		parts[i] = nameOf(c.Renderer, a.Get(i, part))
	}
	return c.newRelation(parts, c.own.settings.at("quoting"))
}

// existing gives a relation if it is there. The node's own is not on its first run; any other is taken to be.
func (c *context) existing(v jinja.Value) jinja.Value {
	if rel, ok := v.(relation); ok && c.n != nil && rel.parts == c.n.relation.parts && !c.isBuilt() {
		return jinja.None
	}
	return v
}

// columnsOf asks the catalog, which is filled only once all jobs are read. Until then, nothing is known.
func (c *context) columnsOf(v jinja.Value) (known []graph.Column, complete bool) {
	if c.build == nil || jinja.IsAbsent(v) {
		return nil, false
	}
	if c.build.introspects = true; c.build.session == nil {
		return nil, false
	}
	dataset := c.newRelation([3]string{}).dataset()
	dataset.Name = c.Text(v).Text
	all := c.build.session.Columns(dataset)
	c.Spend(len(all) / 16)
	known = slices.DeleteFunc(slices.Clone(all), func(c graph.Column) bool { return c.Name == graph.AllColumns })
	return known, len(known) == len(all)
}

// knowsColumns serves our own macros. It takes a relation, or what the adapter gave for one.
func (c *context) knowsColumns(a jinja.Args) jinja.Value {
	if _, isList := a.Get(0, "").(*eval.Object); isList || jinja.IsUnknown(a.Get(0, "")) {
		return isList
	}
	_, complete := c.columnsOf(a.Get(0, ""))
	return complete
}

func (c *context) columnsIn(v jinja.Value) jinja.Value {
	known, complete := c.columnsOf(v)
	if rel, ok := v.(relation); ok && !complete && c.build != nil && c.build.session != nil {
		name := c.build.session.Name(rel.dataset())
		c.Gap(graph.GapUnknownSchema, name, "the template asks for the columns of %s, and not all of them are known", name)
	}
	if len(known) == 0 {
		return c.Unknown("columns", jinja.Args{Positional: []jinja.Value{v}})
	}
	columns := make([]jinja.Value, len(known))
	for i, found := range known {
		if columns[i] = (column{&c.target, found.Name}); c.target.upperCase && found.Name == strings.ToLower(found.Name) {
			columns[i] = column{&c.target, strings.ToUpper(found.Name)}
		}
	}
	return c.List(columns)
}

// A graphView is graph.
type graphView struct{ c *context }

// Attribute implements jinja.Native.
func (g graphView) Attribute(r *jinja.Renderer, name string) jinja.Value {
	switch c := g.c; {
	case name == "get":
		return getter(g)
	case c.build == nil:
		return r.NewObject(&eval.Map{})
	case name == "sources":
		return c.graphSources
	case name == "nodes":
		return c.build.graphNodes()
	}
	return unknown("graph." + name)
}

func (p *project) listSources() {
	var pairs []jinja.Value
	for _, s := range p.sources {
		pairs = append(pairs, s.id, s)
	}
	p.graphSources = jinja.Dict(pairs...)
}

// graphNodes makes the model that asks depend on every other.
func (b *build) graphNodes() jinja.Value {
	if b.found.graph == nil && b.job != nil {
		b.found.graph = once(b.job, "dbt graph "+b.file, func(job parsers.Builder) jinja.Value {
			var pairs []jinja.Value
			for _, e := range b.entries {
				if n := b.nodeOf(job, e); n.enabled {
					pairs = append(pairs, n.id(), nodeView{n})
				}
			}
			return jinja.Dict(pairs...)
		})
	}
	return b.found.graph
}
