package dbt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A nodeView is a node as templates see it: model, and the node of generate_schema_name.
type nodeView struct{ *node }

// Attribute implements jinja.Native.
func (n nodeView) Attribute(r *jinja.Renderer, name string) jinja.Value {
	switch name {
	case "name":
		return jinja.Str(n.name)
	case "resource_type":
		return jinja.Str(n.kind)
	case "package_name":
		return jinja.Str(n.pkg.name)
	case "unique_id":
		return jinja.Str(n.id())
	case "fqn":
		return r.Strings(n.fqn)
	case "path":
		return jinja.Str(path.Join(path.Join(n.fqn[min(1, len(n.fqn)-1):len(n.fqn)-1]...), path.Base(n.file)))
	case "original_file_path":
		return jinja.Str(strings.TrimPrefix(n.file, n.pkg.root+"/"))
	case "database", "schema":
		return n.relation.Attribute(r, name)
	case "alias", "identifier":
		return n.relation.Attribute(r, "identifier")
	case "relation_name":
		return new(n.relation.Text(r))
	case "config", "unrendered_config":
		return configView{n: n.node}
	case "tags":
		return configView{n: n.node}.Attribute(r, name)
	case "meta":
		return n.properties.at("meta").or(n.config["meta"]).or(document{value: jinja.Dict()}).value
	case "version":
		return jinja.OrNone(n.version.at("v").value)
	case "language":
		return jinja.Str("sql")
	case "columns":
		return columnsView(n.properties)
	case "description", "raw_code":
		return jinja.Str("")
	case "get":
		return getter(n)
	case "batch":
		return jinja.None
	}
	return new(eval.Unknown("model." + name))
}

func getter(of jinja.Native) jinja.Value {
	return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value {
		if v := of.Attribute(r, r.Text(a.Get(0, "name")).Text); !jinja.IsAbsent(v) {
			return v
		}
		return jinja.OrNone(a.Get(1, "default"))
	})
}

func columnsView(properties document) jinja.Value {
	var pairs []jinja.Value
	for _, column := range properties.at("columns").items() {
		entries := jinja.MapOf(column.value)
		pair := []jinja.Value{"meta", column.at("meta").or(column.at("config").at("meta")).or(document{value: jinja.Dict()}).value}
		for i, key := range entries.Keys {
			if name := (document{value: key}).text(); name != "meta" {
				pair = append(pair, name, entries.Values[i])
			}
		}
		pairs = append(pairs, column.at("name").text(), jinja.Dict(pair...))
	}
	return jinja.Dict(pairs...)
}

// A configView is config: called, it sets a node's configuration, and its attributes read it.
type configView struct {
	n *node
	c *context // nil where it is only read
}

// Call implements jinja.Callable.
func (v configView) Call(r *jinja.Renderer, a jinja.Args) jinja.Value {
	if v.c == nil || !v.c.configuring || v.n == nil {
		return jinja.Str("")
	}
	v.n.applyAll(document{r.Frozen(a.Get(0, "")), v.n.file})
	for i, name := range a.Names {
		v.c.configure(name, document{r.Frozen(a.Named[i]), v.n.file})
	}
	return jinja.Str("")
}

// configure applies one argument of config. Under an unknown test, it must not simply override the other arm.
func (c *context) configure(key string, value document) {
	if len(c.Decided) > 0 {
		other, isSet := c.n.config[key]
		switch {
		case key == "enabled" && value.value != true:
			return
		case slices.Contains([]string{"database", "schema", "alias"}, key) && isSet && other.file == value.file && other.text() != value.text():
			value.value = unknown(key)
		}
	}
	c.n.apply(key, value)
}

// Attribute implements jinja.Native.
func (v configView) Attribute(r *jinja.Renderer, name string) jinja.Value {
	switch {
	case name == "get" || name == "require":
		return getter(v)
	case v.n == nil:
		return nil
	}
	switch name {
	case "set":
		return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value {
			return v.Call(r, jinja.Args{Names: []string{r.Text(a.Get(0, "name")).Text}, Named: []jinja.Value{a.Get(1, "value")}})
		})
	case "meta_get", "meta_require":
		return r.Method(v.Attribute(r, "meta"), "get")
	case "materialized":
		return jinja.Str(v.n.materialized())
	case "tags":
		var tags []string
		for _, tag := range v.n.lists[name] {
			tags = append(tags, tag.text())
		}
		return r.Strings(tags)
	case "meta":
		return v.n.config[name].or(v.n.properties.at(name)).or(document{value: jinja.Dict()}).value
	case "schema", "database", "alias", "unique_key":
		return jinja.OrNone(v.n.config[name].value)
	case "items":
		var pairs []jinja.Value
		for _, key := range slices.Sorted(maps.Keys(v.n.config)) {
			pairs = append(pairs, key, jinja.OrNone(v.n.config[key].value))
		}
		return r.Method(jinja.Dict(pairs...), name)
	}
	return v.n.config[name].value
}
