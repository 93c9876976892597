package dbt

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/tags"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// metaOf gives the maps under meta, which newer releases of dbt keep under config.
func metaOf(properties document) []document {
	return []document{properties.at("config").at("meta"), properties.at("meta")}
}

func (n *node) meta() []document { return []document{n.config["meta"], n.properties.at("meta")} }

// ownersIn takes a name, a map with an email or a name, or a list of either.
func ownersIn(said document, from, group string) (owners []graph.Owner) {
	for _, item := range said.items() {
		for _, name := range item.at("email", "name", "slack", "github").or(item).items() {
			if text, at := strings.TrimSpace(name.text()), name.origin(); text != "" && !jinja.HasTags(text) && !strings.Contains(text, "${") {
				owners = append(owners, graph.Owner{Name: strings.Clone(text), From: from, File: at.File, Line: at.Line, Section: group})
			}
		}
	}
	return owners
}

// metaOwners gives those under owner, owners and keys such as business_owner. Of each key, the first map's counts.
func metaOwners(metas ...document) (owners []graph.Owner) {
	said := map[string]bool{}
	for _, meta := range metas {
		for key, value := range meta.fields() {
			if namesOwner(key) && !said[key] {
				said[key], owners = true, append(owners, ownersIn(value, graph.FromDBTMeta, "")...)
			}
		}
	}
	return owners
}

func namesOwner(key string) bool {
	return key == "owner" || key == "owners" || strings.HasSuffix(key, "_owner")
}

func (p *project) ownersOf(n *node) []graph.Owner {
	owners := metaOwners(n.meta()...)
	if group := n.config["group"].or(n.properties.at("group")); group.text() != "" {
		named := ownersIn(p.groups[group.text()].at("owner"), graph.FromDBTGroup, group.text())
		if named == nil {
			named = ownersIn(group, graph.FromDBTGroup, "")
		}
		owners = append(owners, named...)
	}
	return owners
}

// A tagger collects the tags of one table.
type tagger []graph.Annotation

func (t *tagger) add(tag, column, from string, where document) {
	if tag = strings.ToLower(strings.TrimSpace(tag)); tag == "" || jinja.HasTags(tag) ||
		slices.ContainsFunc(*t, func(a graph.Annotation) bool { return a.Value == tag && a.Column == column }) {
		return
	}
	at := where.origin()
	*t = append(*t, graph.Annotation{Key: graph.TagKey, Column: column, Value: tag, From: from, File: at.File, Line: at.Line})
}

func (t *tagger) listed(column string, items ...document) {
	for _, tag := range items {
		t.add(tag.text(), column, graph.FromDBTTags, tag)
	}
}

// meta takes any key that is true as a tag, and sensitivity: high as sensitivity=high. Other values are tools' settings.
func (t *tagger) meta(column string, where document, metas ...document) {
	said := map[string]bool{}
	for _, meta := range metas {
		for key, value := range meta.fields() {
			switch text := strings.ToLower(value.text()); {
			case said[key]:
			case key == "tags":
				t.listed(column, value.items()...)
			case text == "true" || text == "yes":
				t.add(key, column, graph.FromDBTMeta, where)
			case tags.IsSensitive(strings.ToLower(key)):
				for _, item := range value.texts() {
					if !slices.Contains([]string{"", "false", "no", "none"}, strings.ToLower(item)) {
						t.add(key+"="+item, column, graph.FromDBTMeta, where)
					}
				}
			}
			said[key] = true
		}
	}
}

func (t *tagger) described(column string, properties document) {
	t.listed(column, slices.Concat(properties.at("tags").items(), properties.at("config").at("tags").items())...)
	t.meta(column, properties.at("name").or(properties), metaOf(properties)...)
}

func (t *tagger) columns(properties document) {
	for _, column := range properties.at("columns").items() {
		if name := strings.ToLower(strings.Trim(column.at("name").text(), "`\"")); name != "" {
			t.described(name, column)
		}
	}
}

func (n *node) tags() (t tagger) {
	if n.kind == test {
		return nil
	}
	t.listed("", slices.Concat(n.lists["tags"], n.properties.at("tags").items())...)
	t.meta("", n.properties.at("name").or(document{file: n.file}), n.meta()...)
	t.columns(n.properties)
	t.columns(n.version)
	return t
}

func (s *source) annotations() []graph.Annotation {
	var t tagger
	t.described("", s.properties)
	t.described("", s.group)
	t.columns(s.properties)
	for _, o := range metaOwners(slices.Concat(metaOf(s.properties), metaOf(s.group))...) {
		t = append(t, graph.Annotation{Key: graph.TableOwnerKey, Value: o.Name, From: o.From, File: o.File, Line: o.Line})
	}
	return t
}

// inlinedTags is the unit for the tags of an ephemeral model. They have no table, and are kept so that the
// user is told that they match nothing.
type inlinedTags struct {
	name string
	tags []graph.Annotation
}

func (n *node) addInlinedTags(job parsers.Builder) {
	kept := slices.DeleteFunc(n.tags(), func(a graph.Annotation) bool { return a.Column == "" && !tags.IsSensitive(a.Value) })
	if len(kept) > 0 {
		job.Add(inlinedTags{n.name, kept})
	}
}

// Trace implements resolve.Unit.
func (u inlinedTags) Trace(s *resolve.Session) {
	s.Annotate(resolve.Dataset{Connection: resolve.Connection{System: "ephemeral"}, Name: "`" + u.name + "`"}, u.tags)
}

// described gives what a manifest says of a record's owners and tags, as a properties file would.
func (r *record) described(columns jinja.Value) document {
	return document{jinja.Dict(
		"columns", columns, "tags", jinja.FromJSON(r.Tags), "meta", jinja.FromJSON(r.Meta), "group", jinja.FromJSON(r.Config.Group),
		"config", jinja.Dict("meta", jinja.FromJSON(r.Config.Meta)),
	), r.File}
}
