package dbt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A node is an entry with its configuration and its name in the warehouse.
type node struct {
	*entry
	text      string
	template  *jinja.Template // nil if there is none that can be read
	config    map[string]document
	lists     map[string][]document // the settings that add up: hooks and tags
	relation  relation
	enabled   bool
	elsewhere bool // it is disabled, but may not be for another target
	isPython  bool
	isBroken  bool // its template only makes the calls that could be picked out of its text
	gaps      []graph.Gap

	// From a manifest.
	uniqueID string
	compiled string
	parents  []string // by unique ID
}

func (n *node) materialized() string {
	return cmp.Or(n.config["materialized"].text(), map[string]string{model: "view"}[n.kind], n.kind)
}

func (n *node) start() eval.Origin {
	switch {
	case n.block != nil:
		return n.block.Origin
	case n.definedInYAML():
		return n.properties.at("name").origin()
	}
	return eval.Origin{File: n.file, Line: 1}
}

// nodeOf reads an entry's file only when it is asked for, so that a model depends on no others than its parents.
func (p *project) nodeOf(job parsers.Builder, e *entry) *node {
	if e.settled != nil {
		return e.settled
	}
	return once(job, "dbt node "+p.own.root+" "+e.file+" "+e.id(), func(job parsers.Builder) *node {
		n := &node{entry: e, config: map[string]document{}, lists: map[string][]document{}}
		n.read(job)
		p.configure(n)
		return n
	})
}

func (n *node) read(job parsers.Builder) {
	switch {
	case n.kind == seed:
		return
	case n.block != nil:
		n.template = n.block.Template()
		return
	case n.definedInYAML():
		n.parse("select * from {{ " + n.properties.at("relation").text() + " }}")
		return
	}
	file, ok := job.At(n.file)
	if n.isPython = strings.EqualFold(path.Ext(n.file), ".py"); !ok {
		n.gaps = []graph.Gap{{File: n.file, Line: 1, Severity: graph.Error, Code: graph.GapUnreadable, Message: "the model cannot be read as text"}}
	} else if n.isPython {
		n.parse(pythonCalls(file.Text))
		n.text = file.Text
	} else {
		n.parse(file.Text)
	}
}

func (n *node) parse(text string) {
	var err error
	n.text = text
	if n.template, err = jinja.Parse(text, n.start()); err != nil {
		n.gaps = append(n.gaps, jinja.SyntaxGap(err, text))
		n.template, _ = jinja.Parse(callsIn(text, false), n.start())
		n.isBroken = true
	}
}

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
	n.elsewhere = !n.enabled && n.kind != test && (c.readsTarget || readsTarget && n.config["enabled"].file == n.file)
	for _, key := range []string{"materialized", "schema", "database", "alias", "target_schema", "target_database"} {
		if jinja.HasTags(n.config[key].text()) {
			n.config[key] = document{nameValue(c.setting(n.config[key])), n.config[key].file}
		}
	}
	if n.enabled && n.kind != test {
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
	level := settings.at(n.kind+"s", "data_"+n.kind+"s")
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
			parts[i] = "${" + n.name + ".alias}"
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
		v.n.apply(name, document{r.Frozen(a.Named[i]), v.n.file})
	}
	return jinja.Str("")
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
