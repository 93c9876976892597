package ingest

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// plan turns the contents into jobs. Those of engines' records belong to no file, and are left with the reader.
func (t *tree) plan(ctx context.Context, r *reader, opts *Options, summary *Summary, keepDuplicates bool) error {
	err := parallel.Until(ctx, len(t.contents), func(i int) {
		if c := &t.contents[i]; c.unparsed {
			*c = r.read(c.File, false)
		}
	})
	if err != nil {
		return err
	}
	byName := make(map[string]*content, len(t.contents))
	for i := range t.contents {
		byName[t.contents[i].Path] = &t.contents[i]
	}
	listed := func(name string) bool { return byName[name] != nil }

	var texts []parsers.File
	var broken []*resolve.Job
	for i := range t.contents {
		switch c := &t.contents[i]; {
		case c.err != nil:
			t.unreadable, broken = append(t.unreadable, c.Path), append(broken, unreadableJob(c.Path, c.err))
		case c.skipped != "":
			summary.skip(c.skipped, c.Path)
			continue
		case c.format != nil:
		case c.name != c.Path && listed(c.name), !c.named && isBackup(c.name, c.text, listed):
			summary.skip(Backup, c.Path)
			continue
		default:
			byName[c.name] = c
			texts = append(texts, parsers.File{Path: c.name, Text: c.text})
		}
		summary.Files++
	}
	if len(broken) == 1 && len(t.contents) == 1 && (t.contents[0].named || t.root == "") {
		t.refused = refuse(ErrBadInput, "%s: %s", broken[0].File, broken[0].Gaps[0].Message)
	}

	planned := repo.Plan(texts, repo.Options{
		Vars: opts.Vars, Params: opts.Params,
		Named: func(name string) bool { return listed(name) && byName[name].named },
		List:  t.callable,
		Has: func(name string) bool {
			_, ok := t.inMemory[name]
			return listed(name) || ok || t.root != "" && !t.isWhole() && exists(absolute(t.root, name))
		},
		Load: func(name string) (string, bool) {
			if listed(name) && byName[name].skipped != "" {
				t.lookedOut.Store(true)
			}
			return r.load(t.file(name))
		},
	})
	if planned.RowsUnused && t.isWhole() && len(texts) > 0 {
		summary.note("no job of %s uses a column of the parameter table; check its header", t.source)
	}
	for _, file := range planned.Files {
		if file.Called {
			summary.skipMany(Called, 1)
		} else if len(file.Jobs) == 0 {
			summary.Files--
			summary.skipMany(Other, 1)
		}
	}
	for _, job := range planned.Jobs {
		warnOfEncoding(job, byName)
		if c := byName[job.File]; c != nil {
			job.File = c.Path
		}
	}
	t.jobs, t.contents = slices.Concat(planned.Jobs, broken), nil
	for _, job := range t.jobs {
		job.Source = t.source
	}
	return nil
}

// callable lists the files that a job may call.
func (t *tree) callable() []string {
	if t.root == "" {
		return slices.Sorted(maps.Keys(t.inMemory))
	}
	files := t.files
	if !t.isWhole() {
		files = walk(t.root, t.homes, func(Reason, string) {}).files
		t.lookedOut.Store(true)
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Path
	}
	return names
}

func (t *tree) file(name string) File {
	if t.root != "" {
		return diskFile(name, absolute(t.root, name))
	}
	if file, ok := t.inMemory[name]; ok {
		return file
	}
	return brokenFile(name, fs.ErrNotExist)
}

// unreadableJob carries a file's gap under a name of its own, so that what the file gave before is kept.
func unreadableJob(name string, err error) *resolve.Job {
	gap := graph.Gap{File: name, Severity: graph.Error, Code: graph.GapUnreadable, Message: secret.Mask(withoutPath(err).Error())}
	if errors.Is(err, ErrTooLarge) {
		gap.Code = graph.GapLimit
	}
	job := &resolve.Job{Job: graph.Job{Name: name + " (unreadable)", Kind: "unreadable", File: name}}
	gap.Job = job.Name
	job.Gaps = []graph.Gap{gap}
	return job
}

// warnOfEncoding gives the first job that reads a file the warning that some of its bytes did not decode.
func warnOfEncoding(job *resolve.Job, byName map[string]*content) {
	for _, name := range append([]string{job.File}, job.Calls...) {
		if c := byName[name]; c != nil && c.badLine > 0 {
			job.Gaps = append(job.Gaps, encodingGap(job, c.Path, c.badLine))
			c.badLine = 0
		}
	}
}

func encodingGap(job *resolve.Job, file string, line int) graph.Gap {
	return graph.Gap{
		Job: job.Name, File: file, Line: line, Severity: graph.Warning, Code: graph.GapEncoding, Subject: file, Message: undecodedAdvice,
	}
}
