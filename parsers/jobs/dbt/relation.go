package dbt

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// The parts of a relation's name.
var nameParts = [3]string{"database", "schema", "identifier"}

// A relation is a table as templates see it.
type relation struct {
	target *target
	parts  [3]string
	quoted [3]bool
	hidden [3]bool
	isView bool
	isCTE  bool // of an ephemeral model
}

// newRelation follows the quoting of the adapter, and then of each of the settings.
func (p *project) newRelation(parts [3]string, quoting ...document) relation {
	rel := relation{target: &p.target, parts: parts}
	for i, part := range nameParts {
		rel.quoted[i] = !p.target.unquoted
		for _, setting := range quoting {
			if quoted, ok := setting.at(part).value.(bool); ok {
				rel.quoted[i] = quoted
			}
		}
	}
	rel.hidden[0] = p.target.twoNames || strings.HasPrefix(parts[0], "${target.")
	return rel
}

func (t *target) quoted(name string) string {
	return t.quote + strings.ReplaceAll(name, t.quote, t.quote+t.quote) + t.quote
}

func (rel relation) String() string {
	if rel.isCTE {
		return "__dbt__cte__" + rel.parts[2]
	}
	var names []string
	for i, part := range rel.parts {
		switch {
		case part == "" || rel.hidden[i]:
		case !strings.Contains(part, "${") && (rel.quoted[i] || strings.ContainsAny(part, " -") && !strings.ContainsAny(part, "`\"")):
			names = append(names, rel.target.quoted(part))
		default:
			names = append(names, part)
		}
	}
	return strings.Join(names, ".")
}

func (rel relation) dataset() resolve.Dataset {
	return resolve.Dataset{Connection: resolve.Connection{System: rel.target.System}, Name: rel.String(), Dialect: rel.target.Dialect}
}

// Text implements jinja.Printable.
func (rel relation) Text(*jinja.Renderer) eval.String { return eval.Received(rel.String()) }

// Attribute implements jinja.Native.
func (rel relation) Attribute(_ *jinja.Renderer, name string) jinja.Value {
	switch name {
	case "database", "project", "catalog":
		return nameValue(rel.parts[0])
	case "schema", "dataset":
		return nameValue(rel.parts[1])
	case "identifier", "name", "table":
		return nameValue(rel.parts[2])
	case "type":
		return jinja.Str(map[bool]string{true: "view", false: "table"}[rel.isView])
	case "is_table":
		return !rel.isView && !rel.isCTE
	case "is_view":
		return rel.isView
	case "is_cte":
		return rel.isCTE
	case "metadata":
		return jinja.Dict("type", jinja.Str("Relation"))
	case "render", "include", "quote", "incorporate", "replace_path", "without_identifier", "information_schema", "get":
		return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value { return rel.call(r, name, a) })
	}
	return nil
}

func nameValue(name string) jinja.Value {
	if name == "" {
		return jinja.None
	}
	return unknownOr(name, "")
}

func (rel relation) call(r *jinja.Renderer, method string, a jinja.Args) jinja.Value {
	switch method {
	case "render":
		return new(rel.Text(r))
	case "get":
		return r.Attribute(rel, r.Text(a.Get(0, "")).Text)
	case "without_identifier":
		rel.parts[2] = ""
	case "information_schema":
		rel.parts[1], rel.parts[2], rel.quoted = "information_schema", nameOf(r, a.Get(0, "view_name")), [3]bool{rel.quoted[0]}
	}
	for i, part := range nameParts {
		switch given := a.Get(i, part); {
		case method == "incorporate":
			if given = r.Attribute(a.Get(-1, "path"), part); !jinja.IsAbsent(given) {
				rel.parts[i] = nameOf(r, given)
			}
		case jinja.IsAbsent(given):
		case method == "include":
			rel.hidden[i] = !r.Truth(given) || i == 0 && rel.hidden[0]
		case method == "quote":
			rel.quoted[i] = r.Truth(given)
		case method == "replace_path":
			rel.parts[i] = nameOf(r, given)
		}
	}
	return rel
}

func nameOf(r *jinja.Renderer, v jinja.Value) string {
	if jinja.IsAbsent(v) {
		return ""
	}
	return strings.TrimSpace(r.Text(v).Text)
}

// A column is one of those that the adapter gives for a relation.
type column struct {
	target *target
	name   string
}

// Attribute implements jinja.Native.
func (c column) Attribute(r *jinja.Renderer, name string) jinja.Value {
	unknown := r.Unknown("column_type", jinja.Args{Positional: []jinja.Value{jinja.Str(c.name), jinja.Str(name)}})
	switch name {
	case "name", "column":
		return jinja.Str(c.name)
	case "quoted":
		return jinja.Str(c.target.quoted(c.name))
	case "dtype", "data_type":
		// Engines spell a type in their own ways, so tests of it go both ways.
		return unknown
	}
	return jinja.Func(func(*jinja.Renderer, jinja.Args) jinja.Value { return unknown })
}
