// Package review traces two versions of a repository, compares their lineage, and prints the result.
package review

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	// The paths that Schema and Params were loaded from. Where one lies in the new version, the old one has its own.
	SchemaPaths, ParamPaths []string
	Store                   store.Store // may be nil
}

// A version is one side of a comparison.
type version struct {
	input ingest.Input
	root  string                                // on disk; empty for a revision
	find  func(name string) (ingest.File, bool) // by its name from the root
	jobs  []diff.Job

	sources map[string]*source // filled on demand
}

// Folders compares two folders.
func Folders(ctx context.Context, oldFolder, newFolder string, opts Options) (*diff.Report, error) {
	for _, folder := range []string{oldFolder, newFolder} {
		if err := checkFolder(folder); err != nil {
			return nil, err
		}
	}
	return compare(ctx, folderVersion(oldFolder), folderVersion(newFolder), []string{oldFolder, newFolder}, opts)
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

func folderVersion(folder string) *version {
	return &version{input: ingest.Folder(folder), root: folder, find: func(name string) (ingest.File, bool) { return onDisk(folder, name) }}
}

func onDisk(root, name string) (ingest.File, bool) {
	path := filepath.Join(root, filepath.FromSlash(name))
	info, err := os.Stat(path)
	return ingest.File{Path: name, Open: func() (io.ReadCloser, error) { return os.Open(path) }}, err == nil && info.Mode().IsRegular()
}

// compare takes the places on disk from which a store may already hold these jobs.
func compare(ctx context.Context, old, now *version, places []string, opts Options) (*diff.Report, error) {
	opts.Formulas, opts.Uses, opts.Details = true, true, true
	stored, err := openStored(ctx, places, opts)
	if err != nil {
		return nil, err
	}
	if stored != nil {
		opts.Stored = ingest.Stored(ctx, opts.Store, func(id string) bool { return stored.own[id] })
	}
	oldOpts, err := old.ownSettings(now.root, opts)
	if err != nil {
		return nil, fmt.Errorf("the old version: %w", err)
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return old.trace(groupCtx, oldOpts) })
	group.Go(func() error { return now.trace(groupCtx, opts.Options) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	in := diff.Input{Old: old.jobs, New: now.jobs, Edited: editedSince(old, now)}
	if len(opts.SchemaPaths) > 0 {
		in.Undeclared = func(tables []string) []string { return undeclared(ctx, tables, opts.Options) }
	}
	if stored != nil {
		if in.Others, err = stored.others(ctx, slices.Concat(old.jobs, now.jobs)); err != nil {
			return nil, err
		}
	}
	return diff.Compare(in), nil
}

// undeclared asks for all columns of each table, which is a gap for those that the schema lacks.
func undeclared(ctx context.Context, tables []string, opts ingest.Options) (lacking []string) {
	var probe strings.Builder
	for _, table := range tables {
		fmt.Fprintf(&probe, "CREATE TABLE probe AS SELECT * FROM %s;\n", table)
	}
	opts.Dialect = "hive"
	_, err := ingest.Trace(ctx, ingest.SQL("probe", probe.String()), opts, func(result *resolve.Result) error {
		lacking = slices.DeleteFunc(slices.Clone(tables), func(table string) bool {
			return !slices.ContainsFunc(result.Job.Gaps, func(gap graph.Gap) bool { return gap.Subject == table })
		})
		return nil
	})
	if err != nil {
		return tables
	}
	return lacking
}

// ownSettings loads this version's copies of the schemas and parameter tables that lie under root.
func (v *version) ownSettings(root string, opts Options) (own ingest.Options, err error) {
	copies := func(paths []string) []ingest.File {
		files := ingest.OnDisk(paths...)
		for i, file := range files {
			if name, err := filepath.Rel(realPath(root), realPath(file.Path)); err == nil && filepath.IsLocal(name) {
				if found, ok := v.find(filepath.ToSlash(name)); ok {
					files[i].Open = found.Open
				}
			}
		}
		return files
	}
	own = opts.Options
	if len(opts.SchemaPaths) > 0 {
		own.Schema, err = ingest.LoadSchema(copies(opts.SchemaPaths), own)
	}
	if len(opts.ParamPaths) > 0 && err == nil {
		own.Params, err = ingest.LoadParams(copies(opts.ParamPaths), own)
	}
	return own, err
}

func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (v *version) trace(ctx context.Context, opts ingest.Options) error {
	_, err := ingest.Trace(ctx, v.input, opts, func(result *resolve.Result) error {
		traced := result.Job
		job := diff.Job{Job: &traced, Formulas: result.Formulas}
		for _, statement := range result.Statements {
			note(&job, statement)
		}
		v.jobs = append(v.jobs, job)
		return nil
	})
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
