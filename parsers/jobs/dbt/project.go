package dbt

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A project is all that its models share. It does not change once it is loaded.
type project struct {
	file     string // its dbt_project.yml, or the manifest
	own      *pkg
	packages []*pkg // its own first
	given    map[string]string
	target   target
	// fromManifest is set where names are settled, and the values of variables are not known.
	fromManifest bool
	filesRoot    string // that the paths of entries start from

	entries      []*entry
	byName       map[string][]*entry
	byFile       map[string][]*entry
	unversioned  map[entryKey]*entry // by the name of its file
	describedIn  map[string][]*entry // by their properties file
	sources      []*source
	sourcesIn    map[string][]*source // by their properties file
	bySource     map[[2]string]*source
	groups       map[string]document       // by name
	properties   map[string]document       // by file
	columns      map[string][]graph.Column // of catalog.json, by unique ID
	gaps         map[string][]graph.Gap    // by the file that reports them
	configuring  map[string]bool           // the names through which config may be called
	ownMacros    map[string]macroText
	macrosIn     map[string][]macroText // by file
	graphSources jinja.Value
	decodings    sync.Map // text -> jinja.Value

	// Of a manifest, by unique ID.
	byID      map[string]*node
	relations map[string]relation
}

// A pkg is the project itself, or one that it installs.
type pkg struct {
	name, root string
	settings   document // its dbt_project.yml
	gaps       []graph.Gap
	macros     map[string]func() *jinja.Macro
	otherFiles []string // of macros and properties
}

// The kinds of entry.
const (
	model    = "model"
	seed     = "seed"
	snapshot = "snapshot"
	test     = "test"
	analysis = "analysis"
)

// An entry is a model, seed, snapshot, singular test or analysis, as far as it is known without rendering it.
type entry struct {
	kind, name, file string
	pkg              *pkg
	fqn              []string // its package, folders and name
	properties       document
	version          document // its item among the versions
	latest           bool
	block            *jinja.Macro // of a snapshot
	settled          *node        // by a manifest
}

func (e *entry) id() string {
	if e.settled != nil {
		return e.settled.uniqueID
	}
	if v := e.version.at("v").text(); v != "" {
		return e.kind + "." + e.pkg.name + "." + e.name + ".v" + v
	}
	return e.kind + "." + e.pkg.name + "." + e.name
}

func (e *entry) hasTable() bool { return e.kind != test && e.kind != analysis }

func (e *entry) definedInYAML() bool { return e.kind == snapshot && e.block == nil && e.settled == nil }

func packageAt(job parsers.Builder, root string) *pkg {
	return once(job, "dbt settings "+root, func(job parsers.Builder) *pkg {
		p := &pkg{root: root}
		if file, ok := job.At(join(root, projectFile)); ok {
			p.settings, p.gaps = decode(file)
		}
		p.name = cmp.Or(p.settings.at("name").text(), path.Base(root))
		return p
	})
}

// paths gives the folders that a setting lists, under its name or an older one.
func (p *pkg) paths(fallback string, settings ...string) (folders []string) {
	for _, folder := range p.settings.at(settings...).or(document{value: jinja.Str(fallback)}).texts() {
		if jinja.HasTags(folder) {
			folder = fallback
		}
		folders = append(folders, join(p.root, folder))
	}
	return folders
}

func (p *pkg) foldersOf(kind string) []string {
	switch kind {
	case model:
		return p.paths("models", "model-paths", "source-paths")
	case seed:
		return p.paths("seeds", "seed-paths", "data-paths")
	case analysis:
		return append(p.paths("analyses", "analysis-paths"), join(p.root, "analysis"))
	}
	return p.paths(kind+"s", kind+"-paths")
}

// folders lists those that dbt reads or writes.
func (p *pkg) folders() []string {
	folders := p.paths("target", "target-path")
	for _, kind := range []string{model, seed, snapshot, test, "macro", analysis} {
		folders = append(folders, p.foldersOf(kind)...)
	}
	return folders
}

func newProject(file string, given map[string]string) *project {
	return &project{
		file: file, given: given, byName: map[string][]*entry{}, byFile: map[string][]*entry{}, bySource: map[[2]string]*source{},
		properties: map[string]document{}, groups: map[string]document{}, gaps: map[string][]graph.Gap{},
		unversioned: map[entryKey]*entry{}, describedIn: map[string][]*entry{}, sourcesIn: map[string][]*source{},
		configuring: map[string]bool{"config": true}, ownMacros: map[string]macroText{}, macrosIn: map[string][]macroText{},
		byID: map[string]*node{}, relations: map[string]relation{},
	}
}

func loadProject(job parsers.Builder, root string, given map[string]string) *project {
	p := newProject(join(root, projectFile), given)
	p.install(job, root)
	p.own = p.packages[0]
	p.gaps[p.file] = slices.Clip(p.own.gaps)
	var macros []parsers.File
	for _, installed := range p.packages {
		macros = append(macros, p.scan(job, installed)...)
	}
	p.spreadConfiguring()
	p.chooseTarget(job, macros)
	for _, e := range p.entries {
		if e.kind != analysis { // it may have a model's name
			p.unversioned[entryKey{e.pkg, e.name}] = e
		}
	}
	for _, installed := range p.packages {
		for _, file := range installed.otherFiles {
			p.applyProperties(installed, p.properties[file])
		}
	}
	for _, e := range p.entries {
		p.index(e)
	}
	p.readCatalog(job, join(p.own.paths("target", "target-path")[0], "catalog.json"))
	p.listSources()
	return p
}

func (p *project) index(e *entry) {
	if e.hasTable() {
		p.byName[e.name] = append(p.byName[e.name], e)
	}
	p.byFile[e.file] = append(p.byFile[e.file], e)
	p.describedIn[e.properties.file] = append(p.describedIn[e.properties.file], e)
}

// install adds the package in a folder, and those that it has installed or names by their paths.
func (p *project) install(job parsers.Builder, root string) {
	found := *packageAt(job, root)
	if len(p.packages) > 0 && (found.settings.file == "" || p.packageNamed(found.name) != nil) {
		return
	}
	found.macros = map[string]func() *jinja.Macro{}
	p.packages = append(p.packages, &found)
	for _, name := range []string{"packages.yml", "dependencies.yml"} {
		file, _ := job.At(join(root, name))
		listed, _ := decode(file)
		for _, item := range listed.at("packages").items() {
			if local := item.at("local").text(); local != "" && !strings.HasPrefix(path.Join(root, local), "..") && !path.IsAbs(local) {
				p.install(job, join(root, local))
			}
		}
	}
	for _, folder := range append(found.paths("dbt_packages", "packages-install-path", "modules-path"), join(root, "dbt_modules")) {
		for _, file := range job.List(folder) {
			if path.Base(file) == projectFile && join(file, "../..") == folder {
				p.install(job, path.Dir(file))
			}
		}
	}
}

func (p *project) packageNamed(name string) *pkg {
	if i := slices.IndexFunc(p.packages, func(p *pkg) bool { return p.name == name }); i >= 0 {
		return p.packages[i]
	}
	return nil
}

// A part is a file of macros, snapshots or properties.
type part struct {
	parsers.File
	fqn      []string
	template *jinja.Template
	document document
	gaps     []graph.Gap
}

// scan lists a package's entries, and reads the files that they share. It gives those of its macros.
func (p *project) scan(job parsers.Builder, in *pkg) (macros []parsers.File) {
	var parts []*part
	seen, ignored := map[string]bool{}, ignoredBy(job, in.root)
	for _, kind := range []string{"macro", snapshot, test, seed, model, analysis} {
		for _, folder := range in.foldersOf(kind) {
			for _, file := range job.List(folder) {
				inner := strings.TrimPrefix(file[len(folder):], "/")
				extension := strings.ToLower(path.Ext(file))
				fqn := strings.Split(in.name+"/"+inner[:len(inner)-len(extension)], "/")
				switch isGeneric := kind == test && strings.HasPrefix(inner, "generic/"); {
				case seen[file] || ignored(file) || kind == test && strings.HasPrefix(inner, "fixtures/"):
					continue
				case extension == ".yml" || extension == ".yaml" || extension == ".sql" && (kind == "macro" || kind == snapshot || isGeneric):
					if text, ok := job.At(file); ok {
						parts = append(parts, &part{File: text, fqn: fqn})
					}
				case kind == seed && extension == ".csv", kind != seed && extension == ".sql", kind == model && extension == ".py":
					p.entries = append(p.entries, &entry{kind: kind, name: fqn[len(fqn)-1], file: file, pkg: in, fqn: fqn, latest: true})
				default:
					continue
				}
				seen[file] = true
			}
		}
	}
	parallel.Each(len(parts), func(i int) { parts[i].parse() })
	for _, found := range parts {
		in.otherFiles, p.gaps[found.Path] = append(in.otherFiles, found.Path), found.gaps
		if found.template == nil {
			p.properties[found.Path] = found.document
			continue
		}
		setsConfig := strings.Contains(found.Text, "config(") || strings.Contains(found.Text, "config (") || strings.Contains(found.Text, "config.set")
		for _, m := range found.template.Macros {
			in.macros[m.Name] = func() *jinja.Macro { return m }
			if setsConfig && m.Mentions(isConfig) {
				p.markConfiguring(in, m.Name)
			}
		}
		if in == p.own {
			p.noteMacros(found.Path, found.template.Macros, found.Text)
		}
		for _, block := range found.template.Snapshots {
			p.entries = append(p.entries, &entry{
				kind: snapshot, name: block.Name, file: found.Path, pkg: in, fqn: slices.Concat(found.fqn, []string{block.Name}), latest: true, block: block,
			})
		}
		macros = append(macros, found.File)
	}
	return macros
}

func (p *part) parse() {
	if !strings.EqualFold(path.Ext(p.Path), ".sql") {
		p.document, p.gaps = decodeProperties(p.File)
		return
	}
	var errs []error
	p.template, errs = jinja.ParseDefinitions(p.Text, eval.Origin{File: p.Path, Line: 1})
	for _, err := range errs {
		p.gaps = append(p.gaps, jinja.SyntaxGap(err, p.Text))
	}
}

// ignoredBy reads .dbtignore.
func ignoredBy(job parsers.Builder, root string) func(file string) bool {
	list, found := job.At(join(root, ".dbtignore"))
	if !found {
		return func(string) bool { return false }
	}
	var patterns []gitignore.Pattern
	for line := range strings.Lines(list.Text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, nil))
		}
	}
	matcher := gitignore.NewMatcher(patterns)
	return func(file string) bool {
		return matcher.Match(strings.Split(strings.TrimPrefix(file[len(root):], "/"), "/"), false)
	}
}
