// Package backup copies all that a store holds to a file, and back into a store of either kind.
package backup

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A backup is gzipped JSON Lines: a header, a line for each job and each page, and a last line that counts the jobs.
const (
	formatName    = "riverhead-backup"
	formatVersion = 2
)

type header[Source any] struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Sources []Source `json:"sources"`
}

type line[Job any] struct {
	Job    *Job     `json:"job,omitempty"`
	RunIDs []uint64 `json:"runIds,omitempty"`
	Tasks  string   `json:"tasks,omitempty"`
	Exact  []byte   `json:"exact,omitempty"` // the job again, in gob, if it has bytes that are not UTF-8, which JSON cannot hold

	Page []byte `json:"page,omitempty"` // its name
	Data []byte `json:"data,omitempty"`

	Jobs *int `json:"jobs,omitempty"`
}

// Write copies a store to a file that only its owner can read, and gives the number of jobs. Ingests may go on
// meanwhile. It replaces no file but an earlier backup, and that only once the new one is whole.
func Write(ctx context.Context, db store.Reader, path string) (jobs int, err error) {
	if !isReplaceable(path) {
		return 0, fmt.Errorf("%s exists and is not a backup: name another file", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.part")
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	jobs, err = write(ctx, db, file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return jobs, os.Rename(file.Name(), path)
}

func isReplaceable(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return errors.Is(err, fs.ErrNotExist)
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = open(file)
	return info.Size() == 0 || err == nil
}

func write(ctx context.Context, db store.Reader, w io.Writer) (jobs int, err error) {
	sources, err := db.Sources(ctx)
	if err != nil {
		return 0, err
	}
	for i := range sources { // the jobs may change while they are copied, so the files cannot vouch for them
		sources[i].ReadWith = ""
	}
	packed := gzip.NewWriter(w)
	lines := newEncoder(packed)
	if err := lines.Encode(header[graph.Source]{formatName, formatVersion, sources}); err != nil {
		return 0, err
	}
	for job, err := range db.Jobs(ctx) {
		if err == nil {
			err = writeJob(packed, job)
		}
		if jobs++; err != nil {
			return 0, err
		}
	}
	writePage := func(page store.Page, err error) error {
		if err != nil {
			return err
		}
		return lines.Encode(line[graph.Job]{Page: []byte(page.Name), Data: page.Data})
	}
	for _, source := range sources {
		if err := writePage(store.SourcePage(source)); err != nil {
			return 0, err
		}
	}
	for page, err := range db.Pages(ctx) {
		if err := writePage(page, err); err != nil {
			return 0, err
		}
	}
	return jobs, errors.Join(lines.Encode(line[graph.Job]{Jobs: &jobs}), packed.Close())
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func writeJob(w io.Writer, job *graph.Job) error {
	l := line[graph.Job]{Job: job}
	if job.Runs != nil {
		l.RunIDs, l.Tasks = job.Runs.IDs, job.Runs.Tasks
	}
	var text bytes.Buffer
	if err := newEncoder(&text).Encode(l); err != nil {
		return err
	}
	if !bytes.Contains(text.Bytes(), []byte(`\ufffd`)) {
		_, err := text.WriteTo(w)
		return err
	}
	text.Reset()
	if err := gob.NewEncoder(&text).Encode(job); err != nil {
		return err
	}
	l.Exact = text.Bytes()
	return newEncoder(w).Encode(l)
}
