// Package repo turns the files of a repository into jobs: it picks each file's format, follows calls from file to
// file, and expands parameter rows.
package repo

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Values are what a file is run with.
type Values struct {
	Vars    map[string]string
	Params  []map[string]string // the rows of a parameter table, by column name
	Targets []string            // patterns of the paths whose bare SELECT fills a table
}

// Options say how to read the files. Their functions may be nil, and must be safe for concurrent use.
type Options struct {
	Vars   map[string]string
	Params []map[string]string
	// ValuesOf stands in for Vars and Params where files differ in them.
	ValuesOf func(path string) *Values
	// Named tells the files that the user asked for by name. They are read as SQL if no format claims them.
	Named func(path string) bool

	// These reach the rest of the source when the files are only a part of it.
	Has         func(path string) bool
	List        func() []string // called at most once, and only if a file looks for another
	ListIgnored func(folder string) []string
	Load, Head  func(path string) (text string, ok bool)
}

// Planned holds the jobs, sorted by name and without their Source.
type Planned struct {
	Jobs  []*resolve.Job
	Files []*Outcome // in the order given
	// Bundles has the keys that stand for others in the files' Asks, and in each other.
	Bundles map[graph.Key][]graph.Key
	// RowsUnused is set if there is a parameter table, and no job uses its columns.
	RowsUnused bool
}

// An Outcome is what came of one file. Planning it again gives the same, while nothing changes that it Asks for, if
// these are planned with it: the files that share one of its Ties, those that offer what it asks, the Active files that
// it Calls, and if it is Active, those that call it.
type Outcome struct {
	Path    string
	Format  string // empty if none claims it
	Called  bool   // by a job among the files, and so no job itself
	Active  bool   // read by itself, it does something or calls another
	Browses bool   // it has looked for other files
	Jobs    []*resolve.Job
	Calls   []string

	Asks, Offers, Ties []graph.Key
}

// Plan reads each file as a job, unless another of the files calls it.
func Plan(files []parsers.File, opts Options) Planned {
	p := &planner{opts: opts, tree: newTree(files, &opts), values: Values{Vars: opts.Vars, Params: opts.Params}, bundles: map[graph.Key][]graph.Key{}}
	entries, planned := make([]*entry, len(files)), Planned{Files: make([]*Outcome, len(files)), Bundles: p.bundles}
	parallel.Each(len(files), func(i int) {
		entries[i] = p.readEntry(files[i])
		planned.Files[i] = entries[i].Outcome
	})
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return e.format == nil })
	slices.SortFunc(entries, func(a, b *entry) int { return strings.Compare(a.Path, b.Path) })

	p.expandRows(entries)
	for _, e := range entries {
		e.noteLookups()
		e.Calls = e.calls()
		e.Active = !e.empty() || len(e.Calls) > 0
	}
	roots, called := findRoots(entries)
	planned.RowsUnused = slices.ContainsFunc(roots, func(e *entry) bool { return len(e.reading.rows) > 0 }) &&
		!slices.ContainsFunc(roots, (*entry).usesRows)
	planned.Jobs = assemble(draftsOf(roots))
	for _, file := range planned.Files {
		file.Called = called[file.Path]
	}
	return planned
}

type planner struct {
	opts     Options
	tree     *tree
	values   Values
	readings sync.Map // *Values -> *reading
	projects sync.Map // folder -> project
	trees    sync.Map // of shell scripts, by their text

	mutex   sync.Mutex
	bundles map[graph.Key][]graph.Key
}

// A reading is what the files that are run with the same Values share.
type reading struct {
	*Values
	rows      []map[string]string // of the parameter table, by column name in lower case
	reference *regexp.Regexp      // to one of its columns
	targets   []*regexp.Regexp
	runs      sync.Map // callKey -> *run
	scripts   sync.Map // callKey -> *item
	shared    sync.Map // name -> *shared
}

func (p *planner) readingOf(name string) *reading {
	values := &p.values
	if p.opts.ValuesOf != nil {
		values = p.opts.ValuesOf(name)
	}
	known, ok := p.readings.Load(values)
	if !ok {
		known, _ = p.readings.LoadOrStore(values, &reading{
			Values: values, rows: rowsOf(values.Params), reference: columnReference(values.Params), targets: compileTargets(values.Targets),
		})
	}
	return known.(*reading) //nolint:forcetypeassert // nothing else is stored
}

// An entry is a file read by itself, before it is known whether another calls it.
type entry struct {
	*Outcome
	file    parsers.File
	reading *reading
	format  *parsers.Format
	drafts  []*draft
}

func (p *planner) readEntry(file parsers.File) *entry {
	e := &entry{Outcome: &Outcome{Path: file.Path}, file: withLineFeeds(file), reading: p.readingOf(file.Path)}
	if e.format = p.projectFormat(e); e.format == nil {
		e.format = claim(e.file, p.opts.Named != nil && p.opts.Named(file.Path))
	}
	if e.format != nil {
		e.Format, e.drafts = e.format.Name, p.read(e, e.reading.Vars)
	}
	return e
}

// A project is a folder that holds a format's Marker.
type project struct {
	format *parsers.Format
	root   string
}

// projectFormat gives the format of the project that a file lies in, if that owns it.
func (p *planner) projectFormat(e *entry) *parsers.Format {
	around := p.projectAround(path.Dir(e.Path))
	if around.format == nil {
		return nil
	}
	job := &builder{planner: p, reading: e.reading, run: &run{}, file: e.Path, spent: new(int)}
	owns := around.format.Owns(job, around.root, e.file)
	if e.Asks = sortedKeys(job.run.asks); !owns {
		return nil
	}
	return around.format
}

func (p *planner) projectAround(folder string) (found project) {
	if known, ok := p.projects.Load(folder); ok {
		return known.(project) //nolint:forcetypeassert // nothing else is stored
	}
	marked := slices.IndexFunc(formats, func(format *parsers.Format) bool {
		return format.Marker != "" && p.tree.has(path.Join(folder, format.Marker))
	})
	switch {
	case marked >= 0 && folder == ".":
		found = project{formats[marked], ""}
	case marked >= 0:
		found = project{formats[marked], folder}
	case folder != path.Dir(folder):
		found = p.projectAround(path.Dir(folder))
	}
	p.projects.Store(folder, found)
	return found
}

func (p *planner) read(e *entry, vars map[string]string) []*draft {
	first := &draft{name: e.Path, kind: e.format.Name, file: e.Path, owner: e, authors: authorOf(e.file)}
	drafts := []*draft{first}
	job := &builder{planner: p, reading: e.reading, run: &first.run, file: e.Path, draft: first, drafts: &drafts, spent: new(int)}
	spec := specOf(job.files(), e.file, vars)
	if spec.path != "" {
		first.calls = []string{spec.path}
	}
	if job.noteSecrets(e.file, e.format == &sqlFormat); e.format == &sqlFormat {
		readSQL(job, e.file, spec.call, spec.dialect)
	} else {
		e.format.Read(job, e.file, spec.call)
	}
	for _, d := range drafts[1:] {
		d.secrets = d.secrets.And(first.secrets)
	}
	return drafts
}

func (e *entry) empty() bool {
	return !slices.ContainsFunc(e.drafts, func(d *draft) bool { return len(d.items) > 0 })
}

func (e *entry) usesRows() bool {
	return slices.ContainsFunc(e.drafts, func(d *draft) bool { return d.row || d.keyed })
}

// calls lists the other files that the entry's jobs run.
func (e *entry) calls() []string {
	var calls []string
	for _, d := range e.drafts {
		calls = append(calls, d.calls...)
	}
	return sortedWithout(calls, e.file.Path)
}

func sortedWithout(paths []string, own string) []string {
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == own })
}
