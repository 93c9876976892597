package dbt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// configure applies the project's settings, the properties and the calls of config, each over those before it.
func (p *project) configure(n *node) {
	c := p.newContext(nil, n, n.start())
	c.configuring = true
	n.applyTree(n.pkg.settings)
	n.applyAll(n.properties.at("config"))
	n.applyAll(n.version.at("config"))
	n.relation = p.newRelation([3]string{p.target.database, cmp.Or(p.target.schema, "${target.schema}"), n.name})
	if n.template != nil {
		c.Do(func() jinja.Value {
			c.RenderStart(n.template, func(name string) bool { return p.configuring[name] })
			return jinja.None
		})
	}
	if n.pkg != p.own {
		n.applyTree(p.own.settings)
	}
	readsTarget := c.readsTarget
	c = p.newContext(nil, n, n.start())
	c.configuring = true
	n.enabled = c.isOn(n.config["enabled"])
	n.elsewhere = !n.enabled && n.hasTable() && (c.readsTarget || readsTarget && n.config["enabled"].file == n.file)
	for _, key := range []string{"materialized", "schema", "database", "alias", "target_schema", "target_database"} {
		if jinja.HasTags(n.config[key].text()) {
			n.config[key] = document{nameValue(c.setting(n.config[key])), n.config[key].file}
		}
	}
	if n.enabled && n.hasTable() {
		p.name(c, n)
	}
	n.gaps = append(n.gaps, c.Gaps...)
}

func isConfig(name string) bool { return name == "config" }

// markConfiguring notes a macro under each name that leads to it.
func (p *project) markConfiguring(in *pkg, macro string) {
	_, dispatched, _ := strings.Cut(macro, "__")
	p.configuring[macro], p.configuring[dispatched], p.configuring[in.name] = true, true, true
}

// spreadConfiguring finds the macros that call config through others.
func (p *project) spreadConfiguring() {
	for known := 1; len(p.configuring) > known; {
		known = len(p.configuring)
		for _, in := range p.packages {
			for name, macro := range in.macros {
				if !p.configuring[name] && macro().Mentions(func(name string) bool { return !isConfig(name) && p.configuring[name] }) {
					p.markConfiguring(in, name)
				}
			}
		}
	}
}

// mapSettings are those whose value is a map, and so look like a folder without their plus.
var mapSettings = []string{
	"meta", "grants", "persist_docs", "column_types", "partition_by", "quoting", "docs", "contract", "labels", "pre-hook", "post-hook",
	"pre_hook", "post_hook", "snapshot_meta_column_names",
}

// applyTree walks down the settings of dbt_project.yml, along the node's folders.
func (n *node) applyTree(settings document) {
	level := settings.at(strings.Replace(n.kind+"s", "analysiss", "analyses", 1), "data_"+n.kind+"s")
	for depth := 0; level.exists(); depth++ {
		for key, value := range level.fields() {
			if bare, marked := strings.CutPrefix(key, "+"); marked || value.exists() && !value.isMap() || slices.Contains(mapSettings, key) {
				n.apply(strings.TrimSpace(bare), value)
			}
		}
		if depth == len(n.fqn) {
			return
		}
		level = level.at(n.fqn[depth])
	}
}

func (n *node) applyAll(config document) {
	for key, value := range config.fields() {
		n.apply(key, value)
	}
}

func (n *node) apply(key string, value document) {
	switch key = strings.ReplaceAll(key, "-", "_"); key {
	case "pre_hook", "post_hook", "tags":
		n.lists[key] = append(n.lists[key], value.items()...)
	case "meta":
		merged := jinja.MapOf(n.config[key].value)
		for name, item := range value.fields() {
			merged, _ = merged.With(jinja.Str(name), item.value)
		}
		n.config[key] = document{&eval.Object{Initial: eval.MapOf(slices.Clip(merged.Keys), slices.Clip(merged.Values))}, value.file}
	case "project", "catalog":
		n.config["database"] = value
	case "dataset":
		n.config["schema"] = value
	default:
		n.config[key] = value
	}
}
