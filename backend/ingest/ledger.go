package ingest

import (
	"iter"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// A ledger holds the records of all sources, and finds what a change reaches.
type ledger struct {
	trees []*tree
	dirty []*record

	askers, offerers, tied keyIndex // made when first needed
	indexed                bool
	searches               int // for askers; a few are quicker without their index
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
		x.last = map[graph.Key]int32{}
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
		for _, r := range t.all {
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
	offers := 0
	for r := range l.records {
		offers += len(r.offers)
	}
	l.askers, l.tied, l.searches = keyIndex{}, keyIndex{}, 0
	l.offerers = keyIndex{last: make(map[graph.Key]int32, offers), entries: make([]indexEntry, 0, offers)}
	for r := range l.records {
		l.add(r)
	}
	l.indexed = true
}

const fewSearches = 32

func (l *ledger) add(r *record) {
	for _, offer := range r.offers {
		l.offerers.add(offer.Key, r)
	}
	for _, key := range r.ties {
		l.tied.add(key, r)
	}
	if l.searches > fewSearches {
		l.addAsks(r)
	}
}

func (l *ledger) addAsks(r *record) {
	for _, key := range r.asks {
		l.askers.add(key, r)
	}
}

func (l *ledger) asking(key graph.Key) iter.Seq[*record] {
	l.loadEverywhere(key ^ byAsk)
	l.index()
	if l.searches++; l.searches <= fewSearches {
		return func(yield func(*record) bool) {
			l.records(func(r *record) bool { return !r.asksFor(key) || yield(r) })
		}
	}
	if l.searches == fewSearches+1 {
		for r := range l.records {
			l.addAsks(r)
		}
	}
	return l.askers.find(key, func(r *record) bool { return r.asksFor(key) })
}

func (l *ledger) isAsked(key graph.Key) bool {
	for range l.asking(key) {
		return true
	}
	return false
}

func (l *ledger) offering(key graph.Key) iter.Seq[*record] {
	l.loadEverywhere(key ^ byOffer)
	return l.loadedOffering(key)
}

// loadedOffering changes nothing once there is an index, so jobs may ask it while they are traced.
func (l *ledger) loadedOffering(key graph.Key) iter.Seq[*record] {
	l.index()
	return l.offerers.find(key, func(r *record) bool { return len(r.offered(key)) > 0 })
}

func (l *ledger) tiedBy(key graph.Key) iter.Seq[*record] {
	l.loadEverywhere(key ^ byTie)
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
	if !r.dirty && (r.tree.asked || r.tree.opts.Past == nil) {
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
