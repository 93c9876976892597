// Package ingest is the one pipeline from files to lineage: it finds and decodes them, traces their jobs, and
// brings a store up to date.
package ingest

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/riverhead-lineage/riverhead/backend/live"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An Input is what a run reads.
type Input struct {
	paths []string
	files []File
	jobs  []*resolve.Job

	catalogs []*live.Catalog
	failure  error // to read one

	alone     bool   // a folder is its own root, even in a repository
	under     string // the part of files to read; the rest can only be called
	standsFor string // a folder on disk, of which the input is a copy or another version
	uploaded  bool
	sentWhole bool
	changed   []string // if not nil, all that has changed at the paths since their last ingest
}

// A File is undecoded content under a name.
type File struct {
	Path string // slash-separated
	Open func() (io.ReadCloser, error)

	named bool   // asked for by name, so it is never skipped, and is SQL unless a format claims it
	skip  Reason // why it is not to be opened
	piped bool   // it can be opened only once

	rows []map[string]string // of a parameter table in a database
}

// Paths reads files and folders on this machine.
func Paths(paths ...string) Input { return Input{paths: paths} }

// Folder reads a folder as if nothing were around it, not even its repository.
func Folder(dir string) Input { return Input{paths: []string{dir}, alone: true} }

// Files reads files from elsewhere as if they were one folder.
func Files(files ...File) Input { return Input{files: files} }

// Upload is Files for a folder as a client sent it. Its .gitignore files count, and its settings can name no file on
// this machine.
func Upload(files ...File) Input { return Input{files: files, uploaded: true} }

// AllOf says that an upload is all that a folder of its source holds now, so that the jobs of its other files go.
func (in Input) AllOf(folder string) Input {
	in.under, in.sentWhole = folder, true
	return in
}

// StandingFor makes an input a version of a folder: settings that name a file in that folder mean the input's own.
func (in Input) StandingFor(dir string) Input {
	in.standsFor = realPath(dir)
	return in
}

// Changed promises that nothing else has changed at the input's paths since their last ingest.
func (in Input) Changed(paths []string) Input {
	in.changed = paths
	return in
}

// Under narrows Files to one folder or file, as Paths does for part of a repository: jobs may still call the rest.
func (in Input) Under(name string) Input {
	in.under = localName(name)
	return in
}

// Stdin reads one nameless file, after any paths.
func Stdin(r io.Reader, paths ...string) Input {
	file := File{Path: "stdin", named: true, piped: true, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
	return Input{paths: paths, files: []File{file}}
}

// SQL reads a text as one job.
func SQL(name, text string) Input {
	job := &resolve.Job{Units: []resolve.Unit{resolve.Script{Origin: resolve.Origin{File: name, Line: 1}, Text: text}}}
	job.Name, job.File, job.Kind = name, name, "sql"
	return Jobs(job)
}

// Jobs takes jobs that have been read already, such as an engine's pushed events.
func Jobs(jobs ...*resolve.Job) Input { return Input{jobs: jobs} }

// Check reports a path that does not exist.
func (in Input) Check() error {
	_, _, err := in.places()
	return err
}

// Bytes is a File in memory.
func Bytes(path string, data []byte) File {
	return File{Path: path, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// OnDisk gives the files at paths, for LoadSchema and LoadParams. A folder stands for the scripts and sheets in it.
func OnDisk(paths ...string) (files []File) {
	for _, at := range paths {
		for _, file := range walk(filepath.Dir(at), []string{filepath.Base(at)}).files {
			if file.named || file.skip == "" && isSchemaName(file.Path) {
				file.Path = absolute(filepath.Dir(at), file.Path)
				files = append(files, file)
			}
		}
	}
	return files
}

func isSchemaName(name string) bool { return isScriptName(name) || isSheetName(name) }

func diskFile(name, path string) File {
	return File{Path: name, Open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

// regularFile is diskFile for what is known to be no pipe. The flag means nothing to such a file, but spares the four
// system calls in which Go would set it and clear it again.
func regularFile(name, path string) File {
	return File{Path: name, Open: func() (io.ReadCloser, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }}
}

func brokenFile(name string, err error) File {
	return File{Path: name, Open: func() (io.ReadCloser, error) { return nil, err }}
}
