package backup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// The reasons to refuse a restore, beside store.ErrNewerFormat.
var (
	ErrNotEmpty  = errors.New("the store is not empty: restore into a new one, or pass --replace to remove what it holds")
	ErrNotBackup = errors.New("it is not a backup that `riverhead backup` wrote")
	ErrDamaged   = errors.New("the backup is damaged or cut short")
)

// Restore puts a backup into a store, and gives the number of jobs. The store must be empty, unless replace is set.
// If anything fails, the store stays as it was.
func Restore(ctx context.Context, db store.Store, backup io.Reader, replace bool) (jobs int, err error) {
	if !replace {
		if err := checkEmpty(ctx, db); err != nil {
			return 0, err
		}
	}
	r, err := open(backup)
	if err != nil {
		return 0, err
	}
	if r.Version > formatVersion {
		return 0, fmt.Errorf("%w (format %d); upgrade to restore it", store.ErrNewerFormat, r.Version)
	}
	err = db.Replace(ctx, r.entries)
	return len(r.jobs), err
}

func checkEmpty(ctx context.Context, db store.Reader) error {
	if sources, err := db.Sources(ctx); err != nil || len(sources) > 0 {
		return cmp.Or(err, ErrNotEmpty)
	}
	for _, err := range db.Jobs(ctx) {
		return cmp.Or(err, ErrNotEmpty)
	}
	for _, err := range db.Pages(ctx) { // history outlives its sources
		return cmp.Or(err, ErrNotEmpty)
	}
	return nil
}

type reader struct {
	header[json.RawMessage]
	unpacked io.Reader
	lines    *json.Decoder
	jobs     map[string]bool
}

func open(backup io.Reader) (*reader, error) {
	unpacked, err := gzip.NewReader(backup)
	if err != nil {
		return nil, ErrNotBackup
	}
	r := &reader{unpacked: unpacked, lines: json.NewDecoder(unpacked), jobs: map[string]bool{}}
	if err := r.lines.Decode(&r.header); err != nil || r.Format != formatName {
		return nil, fmt.Errorf("it is damaged, or %w", ErrNotBackup)
	}
	return r, nil
}

func (r *reader) entries(yield func(store.Entry, error) bool) {
	if r.Version == 1 && !r.sources1(yield) {
		return
	}
	for number := 2; ; number++ {
		entry, more, err := r.next()
		if err != nil {
			yield(entry, fmt.Errorf("%w at line %d: %w", ErrDamaged, number, err))
		}
		if !more || !yield(entry, nil) {
			return
		}
	}
}

// sources1 takes the sources from the header. Later formats have their pages too.
func (r *reader) sources1(yield func(store.Entry, error) bool) bool {
	for _, text := range r.Sources {
		var source store.Source1
		unreadable := json.Unmarshal(text, &source)
		page, err := store.SourcePage(source.Upgrade())
		if !yield(store.Entry{Page: page}, cmp.Or(unreadable, err)) {
			return false
		}
	}
	return true
}

func (r *reader) next() (entry store.Entry, more bool, err error) {
	var l line[store.Job1] // a later job only lacks its dead ends
	switch err := r.lines.Decode(&l); {
	case err != nil:
		return entry, false, err
	case l.Page != nil:
		entry.Page = store.Page{Name: string(l.Page), Data: l.Data}
		if entry.Page.Check() != nil {
			return entry, false, errors.New("a page does not match its checksum")
		}
		return entry, true, nil
	case l.Job != nil:
		entry.Job, err = r.job(l)
		return entry, err == nil, err
	case l.Jobs == nil || *l.Jobs != len(r.jobs):
		return entry, false, errors.New("some jobs are missing")
	}
	_, err = io.Copy(io.Discard, r.unpacked) // the checksum is at the very end
	return entry, false, err
}

func (r *reader) job(l line[store.Job1]) (job *graph.Job, err error) {
	if job = &l.Job.Job; job.Runs != nil {
		job.Runs.IDs, job.Runs.Tasks = l.RunIDs, l.Tasks
	}
	if r.Version == 1 {
		job = l.Job.Upgrade()
	} else if l.Exact != nil {
		job = new(graph.Job)
		err = gob.NewDecoder(bytes.NewReader(l.Exact)).Decode(job)
	}
	// Format 1 wrote every byte that is not UTF-8 alike, so two files' jobs may have come to share a name.
	for r.jobs[job.ID()] {
		job.Name += "\ufffd"
	}
	r.jobs[job.ID()] = true
	return job, err
}
