// Package review traces two versions of a repository, compares their lineage, and prints the result.
package review

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Options say how both versions are read.
type Options struct {
	ingest.Options
	Store  store.Store // may be nil
	Staged bool        // for Revision: judge what is staged, and not the work tree
}

// A version is one side of a comparison.
type version struct {
	input  ingest.Input
	find   func(name string) (ingest.File, bool) // by its name from the root
	jobs   []diff.Job
	schema []graph.Table
	notes  []graph.Annotation

	sources map[string]*source // filled on demand
}

// Folders compares two folders.
func Folders(ctx context.Context, oldFolder, newFolder string, opts Options) (*diff.Report, error) {
	for _, folder := range []string{oldFolder, newFolder} {
		if err := checkFolder(folder); err != nil {
			return nil, err
		}
	}
	return compareAt(ctx, folderVersion(oldFolder, newFolder), folderVersion(newFolder, newFolder), []string{oldFolder, newFolder}, opts)
}

func checkFolder(folder string) error {
	if err := ingest.Paths(folder).Check(); err != nil {
		return err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", folder)
	}
	return nil
}

// folderVersion takes the folder that flags mean, where they name a file of the version.
func folderVersion(folder, standsFor string) *version {
	return &version{input: ingest.Folder(folder).StandingFor(standsFor), find: func(name string) (ingest.File, bool) { return onDisk(folder, name) }}
}

func onDisk(root, name string) (ingest.File, bool) {
	path := filepath.Join(root, filepath.FromSlash(name))
	info, err := os.Stat(path)
	return ingest.File{Path: name, Open: func() (io.ReadCloser, error) { return os.Open(path) }}, err == nil && info.Mode().IsRegular()
}

// compareAt takes the places on disk from which a store may already hold these jobs.
func compareAt(ctx context.Context, old, now *version, places []string, opts Options) (*diff.Report, error) {
	stored, err := openStored(ctx, places, opts)
	if err != nil {
		return nil, err
	}
	return compare(ctx, old, now, stored, opts)
}

func compare(ctx context.Context, old, now *version, stored *stored, opts Options) (_ *diff.Report, err error) {
	opts.Formulas, opts.Uses, opts.Details = true, true, true
	if stored != nil {
		opts.Stored = ingest.Stored(ctx, opts.Store, func(id string) bool { return stored.own[id] })
		opts.Options = opts.WithMasks(stored.annotations)
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := old.trace(groupCtx, opts.Options); err != nil {
			return fmt.Errorf("the old version: %w", err)
		}
		return nil
	})
	group.Go(func() error { return now.trace(groupCtx, opts.Options) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	in := diff.Input{Old: old.jobs, New: now.jobs, OldSchema: old.schema, NewSchema: now.schema, Edited: editedSince(old, now)}
	in.OldAnnotations, in.NewAnnotations = old.notes, now.notes
	if stored != nil {
		in.OthersAnnotations = stored.annotations
		if in.Others, err = stored.others(ctx, slices.Concat(old.jobs, now.jobs)); err != nil {
			return nil, err
		}
	}
	return diff.Compare(in), nil
}

func (v *version) trace(ctx context.Context, opts ingest.Options) error {
	summary, err := ingest.Trace(ctx, v.input, opts, func(result *resolve.Result) error {
		traced := result.Job
		job := diff.Job{Job: &traced, Formulas: result.Formulas, Statements: make([]diff.Statement, 0, len(result.Statements))}
		for _, statement := range result.Statements {
			note(&job, statement)
		}
		v.jobs, v.notes = append(v.jobs, job), append(v.notes, result.Annotations...)
		return nil
	})
	if err != nil {
		return err
	}
	v.notes = append(v.notes, summary.Rules()...)
	for _, file := range summary.Unread {
		v.jobs = append(v.jobs, diff.Job{Job: &graph.Job{Name: file.Path, File: file.Path, Gaps: []graph.Gap{file.Doubt()}}})
	}
	if opts.Settings != nil {
		opts, err = opts.Resolved(v.input)
	}
	v.schema = opts.Schema.Tables(opts.Options)
	return err
}

var objects = map[resolve.Object]diff.Object{
	resolve.TableObject: diff.TableObject, resolve.DatabaseObject: diff.DatabaseObject, resolve.FunctionObject: diff.FunctionObject,
}

func note(job *diff.Job, traced resolve.Statement) {
	statement := diff.Statement{File: traced.File, Line: traced.Line, Kind: traced.Kind, Text: traced.SQL, Functions: traced.Functions}
	job.Statements = append(job.Statements, statement)
	for _, d := range traced.Definitions {
		job.Definitions = append(job.Definitions, diff.Definition{
			Statement: statement, Object: objects[d.Object], Name: d.Name, Dropped: d.Dropped, Guarded: d.Guarded, Rebuilt: d.Rebuilt, Temporary: d.Temporary,
		})
	}
}
