package dbt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A source is a table that the project reads and does not build.
type source struct {
	id, from, name string
	relation       relation
	properties     document
	group          document // the source that lists it
	location       string
}

// applyProperties takes the sources that a file declares, and gives entries what it says of them.
func (p *project) applyProperties(in *pkg, file document) {
	for _, group := range file.at("sources").items() {
		p.addSources(in, group)
	}
	for _, group := range file.at("groups").items() {
		p.groups[group.at("name").text()] = group
	}
	for _, kind := range []string{model, seed, snapshot, test} {
		for _, properties := range file.at(kind+"s", "data_"+kind+"s").items() {
			name := properties.at("name").text()
			switch e := p.unversioned[entryKey{in, name}]; {
			case properties.at("versions").exists():
				p.addVersions(in, name, properties)
			case e != nil:
				e.properties = properties
			case kind == snapshot && properties.at("relation").exists():
				fqn := []string{in.name, name}
				for _, folder := range in.foldersOf(snapshot) {
					if isBelow(file.file, folder) {
						folders := strings.Split(strings.TrimPrefix(file.file[len(folder):], "/"), "/")
						fqn = slices.Concat(fqn[:1], folders[:len(folders)-1], fqn[1:])
						break
					}
				}
				p.entries = append(p.entries, &entry{kind: snapshot, name: name, file: file.file, pkg: in, fqn: fqn, properties: properties, latest: true})
			}
		}
	}
}

type entryKey struct {
	in   *pkg
	name string
}

// addVersions makes the entries of a model's files its versions.
func (p *project) addVersions(in *pkg, name string, properties document) {
	versions := properties.at("versions").items()
	latest := properties.at("latest_version").text()
	if latest == "" && len(versions) > 0 {
		latest = slices.MaxFunc(versions, func(a, b document) int {
			x, y := a.at("v").text(), b.at("v").text()
			return cmp.Or(len(x)-len(y), strings.Compare(x, y))
		}).at("v").text()
	}
	for _, version := range versions {
		v := version.at("v").text()
		e := p.unversioned[entryKey{in, cmp.Or(version.at("defined_in").text(), name+"_v"+v)}]
		if e == nil && v == latest {
			e = p.unversioned[entryKey{in, name}]
		}
		if e != nil {
			e.name, e.properties, e.version, e.latest = name, properties, version, v == latest
			e.fqn = slices.Concat(e.fqn[:len(e.fqn)-1], []string{name, "v" + v})
		}
	}
}

func (p *project) addSources(in *pkg, group document) {
	c := p.newContext(nil, nil, group.at("name").origin())
	c.in = in
	from := c.setting(group.at("name"))
	c.unknownSetting = from + ".database"
	database := cmp.Or(c.setting(group.at("database", "project", "catalog")), p.target.database)
	c.unknownSetting = from + ".schema"
	schema := cmp.Or(c.setting(group.at("schema", "dataset")), from)
	for _, table := range group.at("tables").items() {
		s := &source{from: from, name: c.setting(table.at("name")), properties: table, group: group}
		s.location = c.setting(table.at("external").at("location"))
		c.unknownSetting = from + "." + s.name
		s.id = "source." + in.name + "." + from + "." + s.name
		s.relation = p.newRelation([3]string{database, schema, cmp.Or(c.setting(table.at("identifier")), s.name)}, group.at("quoting"), table.at("quoting"))
		p.addSource(s)
	}
	p.gaps[group.file] = append(p.gaps[group.file], c.Gaps...)
}

// addSource keeps the first of a name, so that the project's own overrides a package's.
func (p *project) addSource(s *source) {
	if key := [2]string{s.from, s.name}; p.bySource[key] == nil {
		p.sources, p.bySource[key] = append(p.sources, s), s
		p.sourcesIn[s.properties.file] = append(p.sourcesIn[s.properties.file], s)
	}
}

// Attribute implements jinja.Native.
func (s *source) Attribute(r *jinja.Renderer, name string) jinja.Value {
	switch name {
	case "name":
		return jinja.Str(s.name)
	case "source_name":
		return jinja.Str(s.from)
	case "unique_id":
		return jinja.Str(s.id)
	case "resource_type":
		return jinja.Str("source")
	case "database", "schema", "identifier":
		return s.relation.Attribute(r, name)
	case "relation_name":
		return new(s.relation.Text(r))
	case "columns":
		return columnsView(s.properties)
	case "meta", "config":
		return s.properties.at(name).or(s.properties.at("config").at(name)).or(document{value: jinja.Dict()}).value
	case "tags":
		return r.Strings(s.properties.at(name).or(s.properties.at("config").at(name)).texts())
	case "get":
		return getter(s)
	}
	return s.properties.at(name).value
}

// documented gives the columns that properties list, and a star for those that nobody wrote down.
func documented(properties document) (columns []graph.Column) {
	seen := map[string]bool{}
	for _, column := range properties.at("columns").items() {
		name := strings.ToLower(strings.Trim(column.at("name").text(), "`\""))
		if name != "" && !strings.ContainsAny(name, ".*{") && !seen[name] {
			seen[name], columns = true, append(columns, graph.Column{Name: name, Type: column.at("data_type").text()})
		}
	}
	if columns == nil {
		return nil
	}
	return append(columns, graph.Column{Name: graph.AllColumns})
}

// shapes is the unit that declares sources.
type shapes struct {
	*project
	sources []*source
}

// Trace implements resolve.Unit.
func (u shapes) Trace(s *resolve.Session) {
	for _, from := range u.sources {
		// The list may be old, so DDL outranks it.
		table := graph.Table{Columns: u.columns[from.id], Derived: true}
		if table.Columns == nil {
			table.Columns = documented(from.properties)
		}
		if strings.Contains(from.location, "://") {
			table.Location = s.Name(resolve.Dataset{Path: from.location})
		}
		if table.Columns != nil || table.Location != "" {
			s.Define(from.relation.dataset(), table)
		}
		if s.Traced() != nil {
			s.Annotate(from.relation.dataset(), from.annotations())
		}
	}
}
