package dbt

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A context renders the templates of one node, and gives them the names that dbt does.
type context struct {
	*jinja.Renderer
	*project
	build *build // nil where other nodes are not looked at
	n     *node  // nil outside a node
	in    *pkg

	configuring bool // this is dbt's first look, in which execute is false
	built       bool // the node's table exists, so this run is incremental

	readsTarget, readsSettings, asksIfBuilt bool
	ephemerals                              []*node
	statements                              []eval.String // that the template runs by itself
	header                                  eval.String
	unknownSetting                          string // what to call a setting that may have several values
}

func (p *project) newContext(b *build, n *node, at eval.Origin) *context {
	c := &context{project: p, build: b, n: n, in: p.own, unknownSetting: "setting"}
	if n != nil {
		c.in = n.pkg
	}
	c.Renderer = jinja.NewRenderer(jinja.Environment{Global: c.global}, at)
	return c
}

func (c *context) global(name string) jinja.Value {
	if m := c.macroIn(name, c.in, c.own); m != nil {
		return m
	}
	if v := c.member(name); v != nil {
		return v
	}
	if name == "dbt" || c.packageNamed(name) != nil || knownPackages()[name] != nil {
		return namespace{c, name}
	}
	if m := builtinMacro("dbt", name); m != nil {
		return m
	}
	if m := c.macroIn(name, c.packages...); m != nil {
		return m
	}
	return nil
}

// members are the names that a project's macros may hide.
type members struct{ c *context }

// Attribute implements jinja.Native.
func (m members) Attribute(_ *jinja.Renderer, name string) jinja.Value { return m.c.member(name) }

// globals are all the names.
type globals struct{ c *context }

// Attribute implements jinja.Native.
func (g globals) Attribute(_ *jinja.Renderer, name string) jinja.Value {
	if name == "get" {
		return getter(g)
	}
	return g.c.global(name)
}

func (c *context) member(name string) jinja.Value {
	if run := c.function(name); run != nil {
		return jinja.Func(func(_ *jinja.Renderer, a jinja.Args) jinja.Value { return run(a) })
	}
	switch name {
	case "config":
		return configView{c.n, c}
	case "var":
		return variables{c}
	case "target":
		c.readsTarget, c.readsSettings = true, true
		return &c.target
	case "adapter":
		return adapterView{c}
	case "execute":
		return !c.configuring
	case "project_name":
		return jinja.Str(c.own.name)
	case "builtins":
		return members{c}
	case "context":
		return globals{c}
	case "graph":
		return graphView{c}
	case "api":
		return jinja.Dict("Relation", jinja.Dict("create", adapterView{c}.Attribute(nil, "create")), "Column", columnClass)
	case "this", "model", "database", "schema":
		return c.ownNode(name)
	}
	return constants[name]
}

func (c *context) ownNode(name string) jinja.Value {
	switch {
	case c.n == nil && (name == "this" || name == "model"):
		return new(eval.Unknown(name))
	case c.n == nil:
		return c.target.Attribute(c.Renderer, name)
	case name == "this" && c.configuring: // its name is not settled, so a hook that is built now asks again later
		return laterThis{c.n.relation}
	case name == "this":
		return c.n.relation
	case name == "model":
		return nodeView{c.n}
	}
	return c.n.relation.Attribute(c.Renderer, name)
}

// A laterThis is this, before the node has its name.
type laterThis struct{ relation }

// Text implements jinja.Printable.
func (laterThis) Text(*jinja.Renderer) eval.String { return eval.Literal("{{ this }}") }

func (c *context) function(name string) func(jinja.Args) jinja.Value {
	switch name {
	case "ref":
		return c.ref
	case "source":
		return c.source
	case "env_var":
		return func(a jinja.Args) jinja.Value {
			c.readsTarget, c.readsSettings = true, true
			return c.variable(c.Text(a.Get(0, "var")).Text, document{}, a.Get(1, "default"), jinja.Str)
		}
	case "is_incremental":
		return func(jinja.Args) jinja.Value { return c.n != nil && c.n.materialized() == "incremental" && c.isBuilt() }
	case "run_query":
		return func(a jinja.Args) jinja.Value { return c.run(c.Text(a.Get(0, "sql"))) }
	case "statement", "noop_statement":
		return func(a jinja.Args) jinja.Value {
			c.run(c.Text(c.Call(a.Get(-1, "caller"), jinja.Args{})))
			return jinja.Str("")
		}
	case "set_sql_header":
		return func(a jinja.Args) jinja.Value {
			c.header = c.Text(c.Call(a.Get(-1, "caller"), jinja.Args{}))
			return jinja.Str("")
		}
	case "load_relation", "load_cached_relation":
		return func(a jinja.Args) jinja.Value { return c.existing(a.Get(0, "relation")) }
	case "render":
		return func(a jinja.Args) jinja.Value { return c.rendered(document{a.Get(0, ""), c.At().File}) }
	case "fromjson", "fromyaml":
		return c.decoded
	case "knows_columns":
		return c.knowsColumns
	}
	return nil
}

func (c *context) isBuilt() bool {
	c.asksIfBuilt = true
	return c.built
}

// decoded reads each text once for the whole project, since macros that keep a table in YAML ask for it in loops.
func (c *context) decoded(a jinja.Args) jinja.Value {
	text := c.Text(a.Get(0, "string"))
	if c.Spend(len(text.Text) / 256); text.Whole {
		return c.Unknown(text.Name(), a)
	}
	v, known := c.decodings.Load(text.Text)
	if !known {
		c.Spend(len(text.Text) / 8)
		v, _ = jinja.Decode(text.Text)
		c.decodings.Store(text.Text, v)
	}
	if v == jinja.None {
		return jinja.OrNone(a.Get(1, "default"))
	}
	return c.Frozen(v)
}

// run notes SQL that a template sends to the warehouse by itself.
func (c *context) run(sql eval.String) jinja.Value {
	if c.build != nil && !slices.ContainsFunc(c.statements, func(s eval.String) bool { return s.Text == sql.Text }) {
		c.Spend(len(c.statements))
		c.statements = append(c.statements, sql)
		if startsQuery().MatchString(sql.Text) {
			c.GapAbout(sql.Text, graph.GapUnsupported, "run_query", "the rows that this query gives are not known, so SQL that is built from them is missing")
		}
	}
	return c.Unknown("run_query", jinja.Args{Positional: []jinja.Value{&sql}})
}

var startsQuery = lazyRegexp(`(?i)^(?:\(|` + blank + `)*(?:select|with|show|describe)\b`)
