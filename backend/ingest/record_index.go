package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// To ingest a few files of a large source, a run loads only the parts of its records that an index points to. Whatever
// goes through the records first loads those that it may be looking for, or else all.

// indexedFrom is how many records make an index worth keeping.
var indexedFrom = 1000

// mostLookups is where loading all records has become the quicker.
const mostLookups = 200

// The index finds a record by each of its keys, mixed with one of these.
var (
	byAsk   = graph.KeyOf("index", "ask")
	byOffer = graph.KeyOf("index", "offer")
	byTie   = graph.KeyOf("index", "tie")
)

// It also finds whole kinds of record.
var (
	everyRunNeeds = graph.KeyOf("index", "always")
	thatBrowse    = graph.KeyOf("index", "browses")
	thatAnswer    = graph.KeyOf("index", "answered")
	thatMixUp     = graph.KeyOf("index", "mixed") // their evidence is not all of the warehouse
)

func byPath(name string) graph.Key { return graph.KeyOf("path", name) }
func byCall(name string) graph.Key { return graph.KeyOf("call", name) }

func (r *record) indexKeys() []graph.Key {
	keys := append(make([]graph.Key, 0, 2+len(r.asks)+len(r.offers)), byPath(r.Path))
	for _, key := range r.asks {
		keys = append(keys, key^byAsk)
	}
	for _, offer := range r.offers {
		keys = append(keys, offer.Key^byOffer)
	}
	for _, key := range r.ties {
		keys = append(keys, key^byTie)
	}
	for _, name := range r.Calls {
		keys = append(keys, byCall(name))
	}
	add := func(kind graph.Key, belongs bool) {
		if belongs {
			keys = append(keys, kind)
		}
	}
	add(everyRunNeeds, isSettings(r.Path) || strings.HasSuffix(r.Path, codeOwnersName) || r.Path == strangersPath ||
		r.has(outdated|unreadable) || r.has(ingested) && r.readWith == 0 || !r.isOwn() && r.Digest != 0)
	add(thatBrowse, r.has(browses))
	add(thatAnswer, len(r.answered) > 0)
	add(thatMixUp, r.mixesUp())
	return keys
}

func (r *record) mixesUp() bool {
	return slices.ContainsFunc(r.ballots, func(b ballot) bool {
		var evidence resolve.Evidence
		decodeValue(b.evidence, &evidence)
		return !evidence.IsOfWarehouse()
	})
}

// A loading is how far a tree's records have been loaded.
type loading struct {
	partial bool            // it began without them all
	ctx     context.Context // readers of files have no place for one

	lock      sync.Mutex
	held      store.FileParts
	pointers  map[graph.Key]store.FileParts
	failure   error    // after which nothing may be stored
	concerned []string // the files that were traced, and those that they call or called
}

// mayLoadInPart is false where a run is going to look at every file anyway.
func (t *tree) mayLoadInPart() bool {
	namesFolder := slices.ContainsFunc(t.scope, func(name string) bool { return isDir(absolute(t.root, name)) })
	return t.Indexed != 0 && t.isTrusted() && t.root != "" && (!t.asked || t.opts.Past != nil || !namesFolder)
}

func (t *tree) lacksRecords() bool { return t.partial && slices.Contains(t.held[:], false) }

// unloadedWith gives the parts that are not loaded and may have a record with a key. The caller holds the lock.
func (t *tree) unloadedWith(key graph.Key) (parts store.FileParts) {
	if !t.lacksRecords() {
		return parts
	}
	parts, known := t.pointers[key]
	if !known && len(t.pointers) >= mostLookups {
		parts = store.AllFileParts()
	} else if !known {
		var err error
		parts, err = t.store.PartsWith(t.ctx, t.Name, key)
		t.pointers[key], t.failure = parts, cmp.Or(t.failure, err)
	}
	for i, loaded := range t.held {
		parts[i] = parts[i] && !loaded
	}
	return parts
}

// loadParts is for a caller that holds the lock.
func (t *tree) loadParts(parts store.FileParts) {
	for i, loaded := range t.held {
		parts[i], t.held[i] = parts[i] && !loaded, parts[i] || loaded
	}
	if parts == (store.FileParts{}) {
		return
	}
	files, err := t.store.FilesIn(t.ctx, t.Name, parts)
	t.failure = cmp.Or(t.failure, err)
	t.adopt(files)
}

// loadWith loads the records that have a key in the index.
func (t *tree) loadWith(key graph.Key) {
	if t.partial {
		t.lock.Lock()
		defer t.lock.Unlock()
		t.loadParts(t.unloadedWith(key))
	}
}

func (t *tree) loadAll() {
	if t.partial {
		t.lock.Lock()
		defer t.lock.Unlock()
		t.loadParts(store.AllFileParts())
	}
}

// mayLack reports whether a record with a key may be among those that are not loaded. It is safe for concurrent use.
func (t *tree) mayLack(key graph.Key) bool {
	if !t.partial {
		return false
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.unloadedWith(key) != store.FileParts{}
}

// at gives the record of a path, or nil. It is safe for concurrent use.
func (t *tree) at(name string) *record {
	if t.partial {
		t.lock.Lock()
		defer t.lock.Unlock()
		if t.records[name] == nil {
			t.loadParts(t.unloadedWith(byPath(name)))
		}
	}
	return t.records[name]
}

func (l *ledger) loadEverywhere(key graph.Key) {
	for _, t := range l.trees {
		t.loadWith(key)
	}
}

func (l *ledger) failedToLoad() (err error) {
	for _, t := range l.trees {
		err = cmp.Or(err, t.failure)
	}
	return err
}

// The Indexed of a source is 0 without an index. With one, it is the digest of the zones that all its files were read
// with, or else this.
const zonesUnknown = 1

func (t *tree) zonesDigest() (digest uint64) {
	for start, z := range t.zones {
		digest += xxhash.Sum64String(start)*z.digest + z.digest
	}
	return digest | 2
}

// saveIndex comes before the records are saved, so that it never lacks one. It gives the source's Indexed.
func (t *tree) saveIndex(ctx context.Context) (indexed uint64, err error) {
	unsaved := 0
	for _, r := range t.all {
		unsaved += bit(r.unsaved)
	}
	anew := t.claimed[t.Name] && !t.lacksRecords() && (t.Indexed == 0 || !t.isTrusted() || 4*unsaved > len(t.all))
	if t.root == "" || t.dissolved || t.Indexed == 0 && (!anew || len(t.all) < indexedFrom) {
		return 0, nil
	}
	if indexed = t.zonesDigest(); !t.asked && indexed != t.Indexed {
		indexed = zonesUnknown
	}
	return indexed, t.store.IndexFiles(ctx, t.Name, func(yield func(graph.Key, string) bool) {
		for _, r := range t.all {
			if r.gone || !anew && !r.unsaved {
				continue
			}
			for _, key := range r.indexKeys() {
				if !yield(key, r.Path) {
					return
				}
			}
		}
	}, anew)
}
