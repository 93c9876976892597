// Package dbt reads dbt projects, from their files or from a manifest. Each model, snapshot, seed and test is a job.
// Nothing is run: templates are rendered by parsers/lang/jinja, and what they ask of a warehouse, the catalog answers.
package dbt

import (
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
)

// Format reads the files of a project, and manifests.
var Format = parsers.Format{Name: "dbt", Claims: isManifest, Read: read, Marker: projectFile, Owns: owns}

const projectFile = "dbt_project.yml"

// owns takes the files that dbt reads or writes. Other scripts in a project's folder are left to their own readers.
func owns(job parsers.Builder, root string, file parsers.File) bool {
	switch name := path.Base(file.Path); {
	case isManifest(file):
		return false
	case name == projectFile || isProfile(name) || isInstalled(root):
		return true
	case !slices.Contains([]string{".sql", ".py", ".yml", ".yaml", ".md"}, strings.ToLower(path.Ext(name))):
		return false
	}
	own := packageAt(job, root)
	return slices.ContainsFunc(own.folders(), func(folder string) bool { return isBelow(file.Path, folder) })
}

// isInstalled tells the folder of a package, which is read as part of the project that installs it.
func isInstalled(root string) bool {
	return slices.ContainsFunc(strings.Split(root, "/"), func(folder string) bool {
		return folder == "dbt_packages" || folder == "dbt_modules" || folder == "dbt_internal_packages"
	})
}

func isBelow(file, folder string) bool {
	return folder == "" || len(file) > len(folder) && file[len(folder)] == '/' && strings.HasPrefix(file, folder)
}

// join gives a path from the source's root, for which "" stands.
func join(parts ...string) string {
	return strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(path.Join(parts...), `\`, "/")), "/")
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	if isManifest(file) {
		readManifest(job, file, call.Vars)
		return
	}
	root := join(file.Path, "..")
	for ; root != ""; root = join(root, "..") {
		if _, found := job.Head(join(root, projectFile)); found {
			break
		}
	}
	if isInstalled(root) {
		return
	}
	p := once(job, "dbt project "+root, func(job parsers.Builder) *project { return loadProject(job, root, call.Vars) })
	p.readFile(job, file.Path)
	if path.Base(file.Path) == projectFile {
		p.readRest(job)
	}
}

func once[T any](job parsers.Builder, name string, work func(parsers.Builder) T) T {
	made, _ := job.Once(name, func(job parsers.Builder) any { return work(job) }).(T)
	return made
}

// readFile adds what one file of the project defines.
func (p *project) readFile(job parsers.Builder, file string) {
	for _, gap := range p.gaps[file] {
		job.Gap(gap)
	}
	entries := p.byFile[file]
	for _, e := range entries {
		if len(entries) > 1 || e.definedInYAML() {
			p.addNode(job.Job(e.id()), e)
		} else {
			p.addNode(job, e)
		}
	}
	p.addProperties(job, file)
	p.addUnitTests(job, file)
	p.addOperations(job, file, func(macro string) bool { return p.isCalled(job, macro) })
}

// readRest adds, to the project's own file, its hooks and what stands in files that are read by nobody else.
func (p *project) readRest(job parsers.Builder) {
	for _, e := range p.entries {
		if e.pkg != p.own || e.kind == seed {
			p.addNode(job.Job(e.id()), e)
		}
	}
	for _, installed := range p.packages {
		for _, file := range installed.otherFiles {
			if installed != p.own {
				for _, gap := range p.gaps[file] {
					job.Gap(gap)
				}
				p.addProperties(job, file)
			}
		}
		p.addRunHooks(job, installed)
	}
}
