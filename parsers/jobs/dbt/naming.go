package dbt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// name asks the project's own macros, as dbt does.
func (p *project) name(c *context, n *node) {
	var parts [3]string
	for i, key := range []string{"database", "schema", "alias"} {
		if parts[i] = n.config["target_"+key].text(); parts[i] != "" && n.kind == snapshot {
			continue
		}
		custom := nameValue(n.config[key].text())
		generate := p.macroIn("generate_"+key+"_name", n.pkg, p.own)
		if generate == nil {
			parts[i] = p.defaultName(n, key)
			continue
		}
		names := c.Do(func() jinja.Value {
			return jinja.OrEmpty(c.Call(generate, jinja.Args{Positional: []jinja.Value{custom, nodeView{n}}}))
		})
		// Two models must never meet in one unknown name.
		if parts[i] = commonName(names, key); key == "alias" && (parts[i] == "" || eval.Received(parts[i]).Whole) {
			parts[i] = n.name + "${alias}"
		}
	}
	n.relation = p.newRelation(parts, p.own.settings.at("quoting"), n.config["quoting"])
	n.relation.isCTE, n.relation.isView = n.materialized() == "ephemeral", strings.HasSuffix(n.materialized(), "view")
}

// commonName gives the one name that unknown tests lead to, or an unknown.
func commonName(names []eval.String, key string) string {
	if len(names) == 0 {
		return "${" + key + "}"
	}
	first := strings.TrimSpace(names[0].Text)
	if slices.ContainsFunc(names, func(name eval.String) bool { return strings.TrimSpace(name.Text) != first }) {
		return "${" + key + "}"
	}
	return first
}

func (p *project) defaultName(n *node, key string) string {
	custom := strings.TrimSpace(n.config[key].text())
	switch schema := cmp.Or(p.target.schema, "${target.schema}"); {
	case key == "database":
		return cmp.Or(custom, p.target.database)
	case key == "schema" && custom != "":
		return schema + "_" + custom
	case key == "schema":
		return schema
	case custom == "" && n.version.exists():
		return n.name + "_v" + strings.ReplaceAll(n.version.at("v").text(), ".", "_")
	}
	return cmp.Or(custom, n.name)
}
