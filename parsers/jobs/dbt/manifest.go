package dbt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

func isManifest(file parsers.File) bool {
	head := strings.TrimSpace(file.Text[:min(len(file.Text), 4<<10)])
	if path.Base(file.Path) == "manifest.json" && strings.Contains(head, "/dbt/manifest/") {
		return true // even if it is damaged, which is then a gap
	}
	if !strings.HasPrefix(head, `{`) || strings.HasPrefix(head, "{{") {
		return false
	}
	return strings.Contains(head, "/dbt/manifest/") ||
		path.Base(file.Path) == "manifest.json" && strings.Contains(file.Text, `"resource_type"`) && strings.Contains(file.Text, `"nodes"`)
}

func readManifest(job parsers.Builder, file parsers.File, given map[string]string) {
	var m manifest
	offset, err := m.decode(strings.NewReader(file.Text), func(id string, offset int64, err error) { job.Gap(unreadable(file, "the node "+id, offset, err)) })
	if err != nil {
		job.Gap(unreadable(file, "the dbt manifest", offset, err))
		return
	}
	slices.SortFunc(m.records, func(a, b *record) int { return strings.Compare(a.id, b.id) })
	p := newProject(file.Path, given)
	p.fromManifest, p.filesRoot, p.own = true, join(file.Path, "../.."), p.packageFor(m.Project)
	p.target.setKind(m.Adapter)
	p.inferTarget(m.records)
	if beside := packageAt(job, p.filesRoot); beside.name == m.Project { // its variables, which a manifest lacks
		p.own.settings = beside.settings
	}
	for _, r := range m.records {
		if len(r.DependsOn.Nodes) == 0 {
			r.DependsOn.Nodes = m.parents[r.id]
		}
		r.File = cmp.Or(join(r.File), file.Path)
		p.addRecord(r)
	}
	p.readCatalog(job, join(file.Path, "../catalog.json"))
	p.listSources()
	for _, gap := range p.gaps[file.Path] {
		job.Gap(gap)
	}
	if len(p.sources) > 0 {
		job.Add(shapes{p, p.sources})
	}
	for _, e := range p.entries {
		p.addNode(job.Job(e.id()), e)
	}
	p.addConsumers(job, m.records)
	called := map[string]bool{}
	for _, r := range m.records {
		for _, id := range r.DependsOn.Macros {
			called[id] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(p.macrosIn)) {
		p.addOperations(job, file, func(macro string) bool { return called["macro."+m.Project+"."+macro] })
	}
}

// inferTarget takes the target's database and schema from the models that have none of their own.
func (p *project) inferTarget(records []*record) {
	databases, schemas := map[string]int{"": 0}, map[string]int{"": 0}
	for _, r := range records {
		if r.Type == model && r.Config.Database == "" {
			databases[r.Database]++
		}
		if r.Type == model && r.Config.Schema == "" {
			schemas[r.Schema]++
		}
	}
	p.target.name = p.given["target.name"]
	p.target.database, p.target.schema = cmp.Or(p.given["target.database"], commonest(databases)), cmp.Or(p.given["target.schema"], commonest(schemas))
}

func (p *project) packageFor(name string) *pkg {
	found := p.packageNamed(name)
	if found == nil {
		found = &pkg{name: name, macros: map[string]func() *jinja.Macro{}}
		p.packages = append(p.packages, found)
	}
	return found
}

func (p *project) addRecord(r *record) {
	properties := r.described(&eval.Object{Initial: &eval.List{Items: r.Columns}})
	rel := p.newRelation([3]string{r.Database, r.Schema, cmp.Or(r.Identifier, r.Alias, r.Name)})
	if r.Relation != "" {
		for i, part := range rel.parts {
			rel.quoted[i] = strings.Contains(r.Relation, `"`+part+`"`) || strings.Contains(r.Relation, "`"+part+"`")
		}
	}
	switch r.Type {
	case "macro":
		if r.Package == p.own.name {
			t, _ := jinja.ParseDefinitions(r.Macro, eval.Origin{File: r.File, Line: 1})
			p.noteMacros(r.File, t.Macros, r.Macro)
		}
		if r.Package != "dbt" && r.Package != "dbt_"+p.target.kind && r.Package != "dbt_"+p.target.parent {
			p.packageFor(r.Package).macros[r.Name] = sync.OnceValue(func() *jinja.Macro {
				t, _ := jinja.Parse(r.Macro, eval.Origin{})
				return cmp.Or(t.Macros...)
			})
		}
	case "group":
		p.groups[r.Name] = document{jinja.Dict("owner", jinja.FromJSON(r.Owner)), r.File}
	case "source":
		p.addSource(&source{
			id: r.id, from: r.SourceName, name: cmp.Or(r.Name, r.id), relation: rel, properties: properties, location: r.External.Location,
			group: document{jinja.Dict("meta", jinja.FromJSON(r.SourceMeta)), r.File},
		})
		p.relations[r.id] = rel
	case model, seed, snapshot, test, analysis, "operation":
		if r.Test != nil {
			return
		}
		e := &entry{kind: r.Type, name: r.Name, file: r.File, pkg: p.packageFor(r.Package), fqn: []string{r.Package, r.Name}, properties: properties}
		if e.latest = fmt.Sprint(r.Version) == fmt.Sprint(r.Latest); r.Version != nil {
			e.version = document{value: jinja.Dict("v", jinja.FromJSON(r.Version))}
		}
		if e.kind == "operation" { // a hook of the whole run, which is traced as it is
			e.kind = test
		}
		e.settled = r.node(e, rel)
		p.entries, p.byID[r.id], p.relations[r.id] = append(p.entries, e), e.settled, e.settled.relation
		p.index(e)
	}
}

func (r *record) node(e *entry, rel relation) *node {
	n := &node{
		entry: e, config: map[string]document{}, lists: map[string][]document{}, relation: rel, enabled: true, isPython: r.Language == "python",
		uniqueID: r.id, parents: r.DependsOn.Nodes,
	}
	for key, value := range map[string]any{
		"materialized": r.Config.Materialized, "delimiter": r.Config.Delimiter, "hard_deletes": r.Config.HardDeletes, "sql_header": r.Config.Header,
		"snapshot_meta_column_names": r.Config.MetaColumns, "column_types": r.Config.ColumnTypes, "meta": r.Config.Meta,
		"pre_hook": r.Config.PreHook, "post_hook": r.Config.PostHook,
	} {
		if value != "" {
			n.apply(key, document{jinja.FromJSON(value), r.File})
		}
	}
	n.relation.isCTE, n.relation.isView = n.materialized() == "ephemeral", strings.HasSuffix(r.Config.Materialized, "view")
	if code := cmp.Or(r.Code, r.OldCode); !n.isPython && e.kind != seed {
		n.compiled = strings.TrimRight(cmp.Or(r.Compiled, r.OldSQL), "; \t\r\n")
		if code != "" && (n.compiled == "" || n.relation.isCTE || n.materialized() == "incremental") {
			n.parse(code)
		}
		if n.compiled != "" {
			n.gaps = nil
		}
	}
	return n
}

// compiledQueries gives the SQL that dbt compiled. That is one arm of an incremental model, so the other is rendered, if
// that is sure to be done as dbt would: with no variable, or with the same result for the first.
func (b *build) compiledQueries(n *node) (first, later []eval.String) {
	compiled := []eval.String{eval.Written(n.compiled, n.start())}
	if n.materialized() != "incremental" {
		return compiled, nil
	}
	trial := &build{project: b.project, job: b.job, session: b.session, found: b.found}
	first, c := trial.render(n, false)
	later, again := trial.render(n, true)
	b.introspects = b.introspects || trial.introspects
	matches := func(s eval.String) bool { return slices.Equal(strings.Fields(s.Text), strings.Fields(n.compiled)) }
	switch {
	case !c.asksIfBuilt:
		return compiled, nil
	case len(trial.gaps) > 0:
	case slices.ContainsFunc(later, matches):
		return first, compiled
	case slices.ContainsFunc(first, matches) || !c.readsSettings && !again.readsSettings:
		return compiled, later
	}
	b.report(graph.Gap{
		File: n.file, Line: 1, Severity: graph.Warning, Code: graph.GapUnsupported, Mentions: graph.MentionsOf(n.text),
		Message: "the manifest has only one arm of this incremental model; ingest the project's folder to read both",
	})
	return compiled, nil
}

// readsAll notes the tables behind unique IDs, through ephemeral models.
func (b *build) readsAll(ids []string, seen map[string]bool) {
	for _, id := range ids {
		if rel, ok := b.relations[id]; ok && !seen[id] {
			if seen[id] = true; rel.isCTE {
				b.readsAll(b.byID[id].parents, seen)
			} else {
				b.reads(rel)
			}
		}
	}
}

// addConsumers adds a job for each exposure, and one for the generic tests of each properties file.
func (p *project) addConsumers(job parsers.Builder, records []*record) {
	tests := map[string]*build{}
	for _, r := range records {
		at := eval.Origin{File: r.File, Line: 1}
		switch {
		case r.Type == "exposure" || r.Type == "semantic_model":
			b := p.newBuild(job)
			if b.readsAll(r.DependsOn.Nodes, map[string]bool{}); r.Type == "exposure" {
				b.expose(job.Job(r.id), r.Name, at, document{jinja.FromJSON(r.Owner), r.File}, b.parents)
				continue
			}
			for _, rel := range b.parents {
				b.query(at, []string{"*"}, rel)
			}
			b.addTo(job.Job(r.id))
		case r.Type == "unit_test":
			p.addUnitTest(job.Job(r.id), document{jinja.FromJSON(map[string]any{"model": r.Model, "version": r.Version, "given": r.Given, "expect": r.Expect}), r.File})
		case r.Test != nil && len(r.DependsOn.Nodes) > 0:
			if tests[r.File] == nil {
				tests[r.File] = p.newBuild(job)
			}
			r.Test.Arguments = maps.Collect(maps.All(r.Test.Arguments)) // never nil
			r.Test.Arguments["where"] = r.Config.Where
			if rel, ok := p.relations[cmp.Or(r.Attached, r.DependsOn.Nodes[len(r.DependsOn.Nodes)-1])]; ok && !rel.isCTE {
				arguments := document{jinja.FromJSON(r.Test.Arguments), r.File}
				tests[r.File].tests(rel, arguments, []genericTest{{arguments.at("column_name").text(), arguments}})
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(tests)) {
		tests[file].addTo(job.Job(file))
	}
}

func unreadable(file parsers.File, what string, offset int64, err error) graph.Gap {
	gap := graph.Gap{File: file.Path, Line: 1, Severity: graph.Error, Code: graph.GapUnreadable, Message: what + " is not valid JSON"}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		gap.Message = fmt.Sprintf("%s has a value of the wrong type at %q", what, mismatch.Field)
	}
	gap.Line += strings.Count(file.Text[:min(int(offset), len(file.Text))], "\n")
	return gap
}
