// Package repo turns the files of a repository into jobs: it picks each file's format, follows calls from file to
// file, and expands parameter rows.
package repo

import (
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Options say how to read the files.
type Options struct {
	Vars   map[string]string
	Params []map[string]string // the rows of a parameter table, by column name
	// Named tells the files that the user asked for by name. They are read as SQL if no format claims them.
	Named func(path string) bool
	// KeepDuplicates makes a job of every copy of a file.
	KeepDuplicates bool
	// List and Load reach the rest of the source when the files are only a part of it. List is called at most once,
	// and only if a file calls another. Load must be safe for concurrent use.
	List func() []string
	Load func(path string) (text string, ok bool)
}

// Planned holds the jobs, sorted by name and without their Source, and counts the files that are not one.
type Planned struct {
	Jobs       []*resolve.Job
	Called     int // read as part of the jobs that call them
	Duplicates int // exact copies of a file that was read
	Other      int // empty, in no known format, or moving no data
	// RowsUnused is set if there is a parameter table, and no job uses its columns.
	RowsUnused bool
}

// Plan reads each file as a job, unless another of the files calls it.
func Plan(files []parsers.File, opts Options) Planned {
	p := &planner{opts: opts, tree: newTree(files, opts), rows: rowsOf(opts.Params)}
	p.hasSpecs = opts.Load != nil || slices.ContainsFunc(files, func(f parsers.File) bool { return strings.HasSuffix(f.Path, specSuffix) })
	entries := make([]*entry, len(files))
	parallel.Each(len(files), func(i int) { entries[i] = p.readEntry(files[i]) })
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return e == nil })
	slices.SortFunc(entries, func(a, b *entry) int { return strings.Compare(a.file.Path, b.file.Path) })

	p.expandRows(entries)
	roots, called := findRoots(entries)
	planned := Planned{RowsUnused: len(p.rows) > 0 && !slices.ContainsFunc(roots, (*entry).usesRows)}
	if !opts.KeepDuplicates {
		roots, planned.Duplicates = dropDuplicates(roots, entries, called)
	}
	planned.Jobs = assemble(draftsOf(roots))

	for _, file := range files {
		if called[file.Path] {
			planned.Called++
		}
	}
	planned.Other = len(files) - planned.Called - planned.Duplicates
	for _, root := range roots {
		if !root.empty() {
			planned.Other--
		}
	}
	return planned
}

type planner struct {
	opts     Options
	tree     *tree
	rows     []map[string]string // of the parameter table, by column name in lower case
	hasSpecs bool
	runs     sync.Map // callKey -> *run
	scripts  sync.Map // callKey -> *item
	trees    sync.Map // of shell scripts, by their text
}

// An entry is a file read by itself, before it is known whether another calls it.
type entry struct {
	file   parsers.File
	format *parsers.Format
	drafts []*draft
}

func (p *planner) readEntry(file parsers.File) *entry {
	file = withLineFeeds(file)
	format := claim(file, p.opts.Named != nil && p.opts.Named(file.Path))
	if format == nil {
		return nil
	}
	return &entry{file: file, format: format, drafts: p.read(format, file, p.opts.Vars)}
}

func (p *planner) read(format *parsers.Format, file parsers.File, vars map[string]string) []*draft {
	first := &draft{name: file.Path, kind: format.Name, file: file.Path}
	drafts := []*draft{first}
	job := &builder{planner: p, run: &first.run, file: file.Path, draft: first, drafts: &drafts, spent: new(int)}
	spec := p.specOf(file, vars)
	if spec.path != "" {
		first.calls = []string{spec.path}
	}
	if format == &sqlFormat {
		readSQL(job, file, spec.call, spec.dialect)
	} else {
		format.Read(job, file, spec.call)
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
