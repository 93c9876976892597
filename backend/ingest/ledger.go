package ingest

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// A ledger holds the records of all sources, and finds what a change reaches.
type ledger struct {
	trees []*tree
	dirty []*record

	askers, offerers, tied keyIndex // made when first needed
	indexed                bool
	// stranded has the files that a change reaches, but that are not at hand; true if no table's shape tells of it.
	stranded map[*record]bool
}

// A keyIndex lists the records that have had each key.
type keyIndex struct {
	last    map[graph.Key]int32
	entries []indexEntry
}

type indexEntry struct {
	record *record
	before int32 // the place after that of the key's entry before this one
}

func (x *keyIndex) add(key graph.Key, r *record) {
	if x.last == nil {
		x.last = make(map[graph.Key]int32, cap(x.entries)/4)
	}
	x.entries = append(x.entries, indexEntry{r, x.last[key]})
	x.last[key] = int32(len(x.entries))
}

func (x *keyIndex) find(key graph.Key, still func(*record) bool) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for at := x.last[key]; at > 0; at = x.entries[at-1].before {
			if r := x.entries[at-1].record; still(r) && !yield(r) {
				return
			}
		}
	}
}

// records yields the records of all trees, in no order.
func (l *ledger) records(yield func(*record) bool) {
	for _, t := range l.trees {
		for _, r := range t.records {
			if !yield(r) {
				return
			}
		}
	}
}

func (l *ledger) index() {
	if l.indexed {
		return
	}
	asks, offers := 0, 0
	for r := range l.records {
		asks, offers = asks+len(r.asks), offers+len(r.offers)
	}
	l.askers, l.tied = keyIndex{entries: make([]indexEntry, 0, asks)}, keyIndex{}
	l.offerers = keyIndex{last: make(map[graph.Key]int32, offers), entries: make([]indexEntry, 0, offers)}
	for r := range l.records {
		l.add(r)
	}
	l.indexed = true
}

func (l *ledger) add(r *record) {
	for _, key := range r.asks {
		l.askers.add(key, r)
	}
	for _, offer := range r.offers {
		l.offerers.add(offer.Key, r)
	}
	for _, key := range r.ties {
		l.tied.add(key, r)
	}
}

func (l *ledger) asking(key graph.Key) iter.Seq[*record] {
	l.index()
	return l.askers.find(key, func(r *record) bool { return r.asksFor(key) })
}

func (l *ledger) isAsked(key graph.Key) bool {
	for range l.asking(key) {
		return true
	}
	return false
}

func (l *ledger) offering(key graph.Key) iter.Seq[*record] {
	l.index()
	return l.offerers.find(key, func(r *record) bool { return len(r.offered(key)) > 0 })
}

func (l *ledger) tiedBy(key graph.Key) iter.Seq[*record] {
	l.index()
	return l.tied.find(key, func(r *record) bool { return slices.Contains(r.ties, key) })
}

// partners yields the files that one has to be planned with because of calls, as repo.Outcome says.
func (l *ledger) partners(r *record, calls []string, isActive bool) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for _, name := range calls {
			if callee := r.tree.recordCalled(name); callee != nil && callee.has(active) && !yield(callee) {
				return
			}
		}
		if !isActive {
			return
		}
		name := plainName(r.Path)
		for caller := range l.asking(r.tree.key(repo.Edited(name))) {
			if _, calls := slices.BinarySearch(caller.Calls, name); calls && caller.tree == r.tree && !yield(caller) {
				return
			}
		}
	}
}

// mark says that a file's jobs are to be traced.
func (l *ledger) mark(r *record) {
	if !r.dirty {
		r.dirty, l.dirty = true, append(l.dirty, r)
	}
}

// reach marks a file that a change reaches, if it is at hand. Shaped says that the change is one of a table's shape.
func (l *ledger) reach(r *record, shaped bool) {
	switch {
	case r.has(bundle):
		l.touch(r.bundled(), shaped)
	case r.isAtHand():
		l.mark(r)
	case r.has(ingested):
		l.stranded[r] = l.stranded[r] || !shaped
	}
}

// touch reaches the files that asked for what has changed.
func (l *ledger) touch(key graph.Key, shaped bool) {
	for r := range l.asking(key) {
		l.reach(r, shaped)
	}
}

// load reads a tree's records. Where they vouch for nothing, the stored jobs say which files they came from.
func (t *tree) load(ctx context.Context, db store.Reader) error {
	files, err := db.Files(ctx, t.Name)
	if err != nil {
		return err
	}
	records, trusted := make([]record, len(files)), t.isTrusted()
	t.records = make(map[string]*record, len(files))
	for i, file := range files {
		r := &records[i]
		if r.File, r.tree, t.records[file.Path] = file, t, r; !r.decode(file.Lookups) {
			r.memo = memo{marks: outdated}
			t.assume(r)
		}
		r.set(outdated, r.has(outdated) || !trusted && r.has(ingested))
	}
	if trusted || !t.asked {
		return nil
	}
	return t.recordJobs(ctx, db)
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
	for _, r := range t.records {
		for _, name := range r.Jobs {
			owners[name] = r
		}
	}
	return owners
}

// save stores the records that have changed.
func (t *tree) save(ctx context.Context, db store.Writer) error {
	var put []graph.File
	var removed []string
	for _, r := range t.records {
		if r.gone {
			removed = append(removed, r.Path)
		} else if r.unsaved {
			r.Lookups = r.encode()
			put = append(put, r.File)
		}
	}
	if len(put)+len(removed) == 0 {
		return nil
	}
	return db.PutFiles(ctx, t.Name, put, removed)
}
