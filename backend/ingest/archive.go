package ingest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A backup is gzipped JSON Lines: a header, a line for each job, and a last line that counts them.
const (
	archiveName    = "riverhead-backup"
	archiveVersion = 1
)

type archiveHeader struct {
	Format  string         `json:"format"`
	Version int            `json:"version"`
	Sources []graph.Source `json:"sources"`
}

type archiveLine struct {
	Job    *graph.Job `json:"job,omitempty"`
	RunIDs []uint64   `json:"runIds,omitempty"`
	Tasks  string     `json:"tasks,omitempty"`
	Jobs   *int       `json:"jobs,omitempty"`
}

// BackUp writes all that a store holds to a file, and gives the number of jobs. Ingests may go on meanwhile.
// It replaces no file but an earlier backup, and that only once the new one is whole.
func BackUp(ctx context.Context, db store.Reader, path string) (jobs int, err error) {
	if exists(path) && !isArchiveOrEmpty(path) {
		return 0, refuse(ErrBadInput, "%s exists and is not a backup: name another file", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.part")
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	defer os.Remove(file.Name())
	jobs, err = writeBackup(ctx, db, file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return jobs, os.Rename(file.Name(), path)
}

func isArchiveOrEmpty(path string) bool {
	if !isReadable(path) {
		return false
	}
	o, err := new(reader).open(diskFile(path, path))
	if err != nil {
		return false
	}
	defer o.close()
	return len(o.head) == 0 || isArchive(o.head)
}

func isArchive(head []byte) bool { return bytes.HasPrefix(head, []byte(`{"format":"`+archiveName)) }

func writeBackup(ctx context.Context, db store.Reader, w io.Writer) (jobs int, err error) {
	sources, err := db.Sources(ctx)
	if err != nil {
		return 0, err
	}
	for i := range sources { // the jobs may change while they are copied, so no digest can vouch for them
		s := parseSource(sources[i])
		s.content = ""
		sources[i] = s.stored()
	}
	packed := gzip.NewWriter(w)
	lines := json.NewEncoder(packed)
	lines.SetEscapeHTML(false)
	if err := lines.Encode(archiveHeader{archiveName, archiveVersion, sources}); err != nil {
		return 0, err
	}
	for job, err := range db.Jobs(ctx) {
		if err != nil {
			return 0, err
		}
		line := archiveLine{Job: job}
		if job.Runs != nil {
			line.RunIDs, line.Tasks = job.Runs.IDs, job.Runs.Tasks
		}
		if err := lines.Encode(line); err != nil {
			return 0, err
		}
		jobs++
	}
	return jobs, errors.Join(lines.Encode(archiveLine{Jobs: &jobs}), packed.Close())
}

// Restore puts a backup into a store, and gives the number of jobs. It changes nothing unless the whole backup is
// sound. The store must be empty; with replace, all that it holds is removed first.
func Restore(ctx context.Context, db store.Store, backup io.ReadSeeker, replace bool) (jobs int, err error) {
	present, err := db.Sources(ctx)
	if err != nil {
		return 0, err
	}
	if len(present) > 0 && !replace {
		return 0, refuse(ErrSourceTaken, "the store is not empty: restore into a new one, or pass --replace to remove what it holds")
	}
	sources, err := readBackup(backup, func(*graph.Job) error { jobs++; return ctx.Err() })
	if err != nil {
		return 0, err
	}
	if _, err := backup.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	for _, s := range present {
		if err := db.DeleteSource(ctx, s.Name); err != nil {
			return 0, err
		}
	}
	for _, s := range sources {
		if err := db.PutSource(ctx, s); err != nil {
			return 0, err
		}
	}
	return jobs, inBatches(ctx, db.Put, func(_ context.Context, add func(*graph.Job) error) error {
		_, err := readBackup(backup, add)
		return err
	})
}

func readBackup(r io.Reader, add func(*graph.Job) error) ([]graph.Source, error) {
	var header archiveHeader
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, refuse(ErrBadInput, "it is not a backup that `riverhead backup` wrote")
	}
	lines := json.NewDecoder(unpacked)
	if err := lines.Decode(&header); err != nil || header.Format != archiveName {
		return nil, refuse(ErrBadInput, "it is damaged, or not a backup that `riverhead backup` wrote")
	}
	if header.Version > archiveVersion {
		return nil, refuse(store.ErrNewerFormat, "a newer Riverhead wrote this backup (format %d); upgrade to restore it", header.Version)
	}
	for jobs := 0; ; jobs++ {
		var line archiveLine
		err := lines.Decode(&line)
		switch {
		case err != nil:
		case line.Job != nil:
			if line.Job.Runs != nil {
				line.Job.Runs.IDs, line.Job.Runs.Tasks = line.RunIDs, line.Tasks
			}
			if err := add(line.Job); err != nil {
				return nil, err
			}
			continue
		case line.Jobs == nil || *line.Jobs != jobs:
			err = errors.New("some jobs are missing")
		default:
			if _, err = io.Copy(io.Discard, unpacked); err == nil { // the checksum is at the very end
				return header.Sources, nil
			}
		}
		return nil, refuse(ErrBadInput, "the backup is damaged or cut short at line %d: %w", jobs+2, err)
	}
}
