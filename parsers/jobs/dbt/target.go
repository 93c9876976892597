package dbt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A target is where the project is built. It has no more of a profile than the names of things.
type target struct {
	profile, name, kind, database, schema string
	adapter
	connection.Info
	quote      string
	hasSchemas bool // within its databases
	upperCase  bool // the warehouse gives plain names so
}

func (t *target) setKind(kind string) {
	t.kind, t.adapter, t.quote = kind, adapters[kind], `"`
	if kind == "" { // of a manifest that does not say
		t.quote = "`"
		return
	}
	t.Info = connection.Product(cmp.Or(t.product, kind))
	t.Dialect = cmp.Or(t.Dialect, engine.Postgres.Name)
	naming := engine.NamingOf(t.System)
	t.hasSchemas, t.upperCase = naming.Schemas && !t.twoNames, naming.QuotedCase == engine.MixedCaseKept
	if e, ok := engine.Named(t.Dialect); ok && e.DoubleQuotedStrings {
		t.quote = "`"
	}
}

// Attribute implements jinja.Native. What it does not keep of a profile is unknown.
func (t *target) Attribute(_ *jinja.Renderer, name string) jinja.Value {
	text := ""
	switch name {
	case "name", "target_name":
		text = t.name
	case "profile_name":
		text = t.profile
	case "type":
		text = t.kind
	case "schema", "dataset":
		text = t.schema
	case "database", "dbname", "project", "catalog":
		if text = t.database; t.twoNames && text == "" {
			return jinja.None
		}
	case "get":
		return jinja.Func(func(r *jinja.Renderer, a jinja.Args) jinja.Value { return t.Attribute(r, r.Text(a.Get(0, "")).Text) })
	}
	return unknownOr(text, "target."+name)
}

func unknownOr(text, name string) jinja.Value {
	switch s := eval.Received(text); {
	case text == "":
		return new(eval.Unknown(name))
	case s.Whole:
		return new(eval.Unknown(s.Name()))
	default:
		return &s
	}
}

func isProfile(name string) bool {
	return strings.Contains(name, "profile") && (strings.Contains(name, ".yml") || strings.Contains(name, ".yaml"))
}

// chooseTarget takes the one that the user names, or else production.
func (p *project) chooseTarget(job parsers.Builder, macros []parsers.File) {
	t := &p.target
	t.name = p.given["target.name"]
	output, name := p.findOutput(job, t.name)
	if t.name != "" && name != t.name && output.exists() {
		p.report(graph.Gap{
			Code: graph.GapMissingFile, Subject: t.name, Mentions: graph.MentionsOf(""),
			Message: output.file + " has no target named " + t.name + ", so its database and schema are not known",
		})
		output = document{value: jinja.Dict("type", output.at("type").value)}
	}
	if t.name == "" && !isProduction(name) {
		name = productionNameIn(macros)
	}
	t.name = cmp.Or(t.name, name)
	c := p.newContext(nil, nil, output.origin())
	t.profile = c.setting(p.own.settings.at("profile"))
	t.setKind(strings.ToLower(cmp.Or(p.given["target.type"], c.setting(output.at("type")))))
	if t.kind == "" || strings.Contains(t.kind, "${") {
		p.findAdapter(job)
	}
	t.database = cmp.Or(p.given["target.database"], c.setting(output.at("database", "dbname", "project", "catalog")))
	t.schema = cmp.Or(p.given["target.schema"], c.setting(output.at("schema", "dataset")), t.adapter.schema)
	if file := output.at("path"); t.database == "" && file.exists() { // DuckDB's
		name, _, _ := strings.Cut(path.Base(strings.TrimPrefix(c.setting(file), "md:")), "?")
		t.database = strings.Trim(strings.TrimSuffix(name, path.Ext(name)), ":")
	}
}

func (p *project) report(gap graph.Gap) {
	gap.File, gap.Line, gap.Severity = p.file, 1, graph.Warning
	p.gaps[gap.File] = append(p.gaps[gap.File], gap)
}

var production = lazyRegexp(`(?i)^(?:prod|prd|live)`)

func isProduction(name string) bool { return production().MatchString(name) }

// findOutput looks through the project's profiles for the target of a name, or else for the one most like production.
func (p *project) findOutput(job parsers.Builder, wanted string) (best document, bestName string) {
	bestRank := -1
	for _, name := range p.profileFiles(job) {
		file, ok := job.Head(name)
		if !ok {
			continue
		}
		profiles, broken := decode(file)
		if broken != nil && path.Base(name) == "profiles.yml" && !jinja.HasTags(file.Text) { // else it may be a template for one
			broken[0].Mentions = graph.MentionsOf("")
			p.gaps[p.file] = append(p.gaps[p.file], broken[0])
		}
		profile := profiles.at(p.own.settings.at("profile").text())
		for _, other := range profiles.fields() {
			if !profile.exists() && other.at("outputs").exists() && (path.Dir(name) == cmp.Or(p.own.root, ".") || jinja.HasTags(p.own.settings.at("profile").text())) {
				profile = other
			}
		}
		for name, output := range profile.at("outputs").fields() {
			rank := 0
			switch {
			case name == wanted:
				rank = 200
			case isProduction(name):
				rank = 100 - min(len(name), 50)
			case strings.Contains(name, "prod") && !strings.Contains(name, "dev"):
				rank = 2
			case name == profile.at("target").text():
				rank = 1
			}
			if rank > bestRank {
				best, bestName, bestRank = output, name, rank
			}
		}
	}
	return best, bestName
}

// profileFiles lists where a repository may keep its profiles, the likeliest first. A folder named .dbt may be the
// user's own, and is never opened.
func (p *project) profileFiles(job parsers.Builder) []string {
	files := slices.DeleteFunc(slices.Clone(job.List(p.own.root)), func(file string) bool {
		return !isProfile(path.Base(file)) || isInstalled(file) || slices.Contains(strings.Split(file, "/"), ".dbt") ||
			slices.ContainsFunc(p.own.foldersOf(model), func(folder string) bool { return isBelow(file, folder) })
	})
	distance := func(file string) int {
		return strings.Count(file, "/") + 10*len(strings.TrimPrefix(path.Base(file), "profiles.yml"))
	}
	slices.SortStableFunc(files, func(a, b string) int { return distance(a) - distance(b) })
	for _, folder := range p.foldersAround() {
		for _, inner := range []string{"", "profiles", "config", ".github", "ci"} {
			files = append(files, join(folder, inner, "profiles.yml"))
		}
	}
	return files
}

func (p *project) foldersAround() []string {
	folders := []string{p.own.root}
	for folder := p.own.root; folder != ""; {
		folder = join(folder, "..")
		folders = append(folders, folder)
	}
	return folders
}

var targetTest = lazyRegexp(`target\.name[^%}\n]*?['"]((?i:prod|prd|live)\w*)['"]`)

// productionNameIn gives what macros call production, for a project whose profile does not tell.
func productionNameIn(macros []parsers.File) string {
	counts := map[string]int{"prod": 0}
	for _, file := range macros {
		for _, match := range targetTest().FindAllStringSubmatch(file.Text, -1) {
			counts[match[1]]++
		}
	}
	return commonest(counts)
}

func commonest(counts map[string]int) string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
}
