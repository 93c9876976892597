package dbt

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

func (c *context) ref(a jinja.Args) jinja.Value {
	in, name := "", nameOf(c.Renderer, a.Get(len(a.Positional)-1, "model_name"))
	if len(a.Positional) > 1 {
		in = nameOf(c.Renderer, a.Positional[0])
	}
	version := nameOf(c.Renderer, a.Get(-1, "version")) + nameOf(c.Renderer, a.Get(-1, "v"))
	if c.build == nil {
		return later("ref", in, name, version)
	}
	n := c.build.find(reference{c.in, in, name, version})
	switch {
	case n == nil && strings.Contains(name, "${"):
		return c.newRelation([3]string{2: name})
	case n == nil:
		c.Gap(graph.GapMissingFile, name, "ref names %s, which is no enabled model of the project or its installed packages", name)
		rel := c.newRelation([3]string{1: "${" + strings.Trim(in+".schema", ".") + "}", 2: name})
		c.build.reads(rel)
		return rel
	case !n.relation.isCTE:
		c.build.reads(n.relation)
	case !slices.Contains(c.ephemerals, n):
		c.ephemerals = append(c.ephemerals, n)
	}
	return n.relation
}

// later stands for a call while a node is configured. In a hook that is built from it, it is made when that is rendered.
func later(function string, in, name, version string) jinja.Value {
	arguments := "'" + name + "'"
	if in != "" {
		arguments = "'" + in + "', " + arguments
	}
	if version != "" {
		arguments += ", v='" + version + "'"
	}
	return laterCall{name, "{{ " + function + "(" + arguments + ") }}"}
}

type laterCall struct{ name, text string }

// Text implements jinja.Printable.
func (l laterCall) Text(*jinja.Renderer) eval.String { return eval.Literal(l.text) }

// Attribute implements jinja.Native.
func (l laterCall) Attribute(_ *jinja.Renderer, name string) jinja.Value {
	if name == "name" || name == "identifier" {
		return jinja.Str(l.name)
	}
	return new(eval.Unknown(name))
}

func (c *context) source(a jinja.Args) jinja.Value {
	from, name := nameOf(c.Renderer, a.Get(0, "source_name")), nameOf(c.Renderer, a.Get(1, "table_name"))
	if c.build == nil {
		return later("source", from, name, "")
	}
	rel := c.newRelation([3]string{c.target.database, from, name})
	if found := c.bySource[[2]string{from, name}]; found != nil {
		rel = found.relation
	} else if !strings.Contains(from+name, "${") {
		c.Gap(graph.GapMissingFile, from+"."+name, "source names %s.%s, which no properties file declares", from, name)
	}
	c.build.reads(rel)
	return rel
}
