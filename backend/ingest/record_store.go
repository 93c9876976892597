package ingest

import (
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// load reads a tree's records. Where they vouch for nothing, the stored jobs say which files they came from.
func (t *tree) load(ctx context.Context, db store.Reader) error {
	if t.partial = t.mayLoadInPart(); t.partial {
		t.ctx, t.pointers = ctx, map[graph.Key]store.FileParts{}
		t.loadWith(everyRunNeeds)
		return t.failure
	}
	files, err := db.FilesIn(ctx, t.Name, store.AllFileParts())
	if err != nil {
		return err
	}
	t.records = make(map[string]*record, len(files))
	if t.adopt(files); t.isTrusted() || !t.asked {
		return nil
	}
	return t.recordJobs(ctx, db)
}

// adopt makes records of stored files.
func (t *tree) adopt(files []graph.File) {
	records, trusted := make([]record, len(files)), t.isTrusted()
	t.all = slices.Grow(t.all, len(files))
	for i, file := range files {
		r := &records[i]
		if r.File, r.tree, t.records[file.Path], t.all = file, t, r, append(t.all, r); !r.decode(file.Lookups) {
			r.memo = memo{marks: outdated}
			t.assume(r)
		}
		if r.set(outdated, r.has(outdated) || !trusted && r.has(ingested)); t.indexed {
			t.add(r)
		}
	}
}

// recordJobs makes records for the stored jobs that have none: those of an ingest that was cut short, or of an older store.
func (t *tree) recordJobs(ctx context.Context, db store.Reader) error {
	heads, err := headsUnder(ctx, db, t.Name, []string{"."})
	known, hadRecords := t.jobOwners(), len(t.records) > 0
	for _, head := range heads {
		if _, name, _ := strings.Cut(head.ID, "/"); known[name] == nil {
			r := t.record(head.File)
			r.Jobs, r.Calls, r.Fate = append(r.Jobs, name), sets.Sorted(slices.Concat(r.Calls, head.Calls)), graph.Read
			r.set(outdated, t.Unfinished != "" || hadRecords)
			t.assume(r)
		}
	}
	return err
}

// assume fills in a record of which only the jobs and their calls are known.
func (t *tree) assume(r *record) {
	r.marks, r.unsaved = r.marks|listed|ingested|active, true
	for _, name := range r.Calls {
		r.asks = append(r.asks, t.key(repo.Edited(name)))
	}
	slices.Sort(r.asks)
}

// isTrusted reports whether the records say all about the source's files.
func (t *tree) isTrusted() bool { return t.ReadWith != "" && t.Unfinished == "" }

// jobOwners gives the record of each job, by the job's name.
func (t *tree) jobOwners() map[string]*record {
	owners := make(map[string]*record, len(t.records))
	for _, r := range t.all {
		for _, name := range r.Jobs {
			owners[name] = r
		}
	}
	return owners
}

// save stores the records that have changed, and gives the source's Indexed.
func (t *tree) save(ctx context.Context) (indexed uint64, err error) {
	if err := t.failedToLoad(); err != nil {
		return 0, err
	}
	var put []graph.File
	var removed []string
	for _, r := range t.all {
		if r.gone {
			removed = append(removed, r.Path)
		} else if r.unsaved {
			r.keepText()
			r.Lookups = r.encode()
			put = append(put, r.File)
		}
	}
	if indexed, err = t.saveIndex(ctx); err != nil || len(put)+len(removed) == 0 {
		return indexed, err
	}
	return indexed, t.store.PutFiles(ctx, t.Name, put, removed)
}
