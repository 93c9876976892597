package dbt

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// variables is var.
type variables struct{ c *context }

// Call implements jinja.Callable.
func (v variables) Call(r *jinja.Renderer, a jinja.Args) jinja.Value {
	name := r.Text(a.Get(0, "var_name")).Text
	v.c.readsSettings = true
	return v.c.variable(name, v.declared(name), a.Get(1, "default"), jinja.FromText)
}

// Attribute implements jinja.Native.
func (v variables) Attribute(*jinja.Renderer, string) jinja.Value { // has_var is its only one
	return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value {
		name := r.Text(a.Get(0, "")).Text
		_, given := v.c.given[name]
		return given || v.declared(name).value != nil
	})
}

func (v variables) declared(name string) document {
	for _, in := range []*pkg{v.c.own, v.c.in} {
		vars := in.settings.at("vars")
		for _, scope := range []document{vars.at(v.c.in.name), vars} {
			if value := jinja.MapOf(scope.value).Field(name); value != nil {
				return document{value, vars.file}
			}
		}
	}
	return document{}
}

// variable gives what the user gave, or else the project, or else the call.
func (c *context) variable(name string, declared document, fallback jinja.Value, read func(string) jinja.Value) (v jinja.Value) {
	_, noFallback := fallback.(jinja.Undefined)
	switch text, given := c.given[name]; {
	case given:
		v = read(text)
	case declared.value != nil:
		v = c.rendered(declared)
	case noFallback || c.fromManifest && !c.own.settings.exists() && c.n != nil && c.n.compiled == "":
		return new(eval.Unknown(name))
	default:
		v = fallback
	}
	if s, ok := v.(*eval.String); ok && s.Known() && s.Text != "" && (secret.IsKey(name) || strings.HasPrefix(name, "DBT_ENV_SECRET")) {
		return jinja.Str("***")
	}
	return v
}

// rendered gives a value from a YAML file, whose strings are templates.
func (c *context) rendered(d document) jinja.Value {
	if !jinja.HasTags(d.text()) {
		return d.value
	}
	t, err := jinja.Parse(d.text(), d.origin())
	if c.Spend(len(d.text()) / 16); err != nil {
		c.Gaps = append(c.Gaps, jinja.SyntaxGap(err, d.text()))
		return new(eval.Unknown("template"))
	}
	return c.Resolve(c.Render(t))
}

// setting gives the text of a name in a YAML file, and "" for none.
func (c *context) setting(d document) string {
	if !jinja.HasTags(d.text()) {
		return strings.TrimSpace(d.text())
	}
	texts := c.Do(func() jinja.Value { return c.rendered(d) })
	if name := commonName(texts, c.unknownSetting); name != "None" {
		return name
	}
	return ""
}

// isOn is false only for a switch that is sure to be off.
func (c *context) isOn(d document) bool {
	return !slices.Contains([]string{"false", "0", "no"}, strings.ToLower(c.setting(d)))
}
