package ingest

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// conclude makes the outcomes the records, and marks the files for the next round.
func (r *round) conclude() {
	traced, later := r.dirty[:r.traced], r.dirty[r.traced:]
	var changes []resolve.Offer
	r.dirty = slices.Clone(later)
	for _, file := range traced {
		if o := r.outcomes[file]; o.lacks {
			file.deferred, r.dirty = true, append(r.dirty, file)
			file.keepFor(o)
		} else {
			changes = append(changes, file.become(o)...)
		}
	}
	// The files of this round have seen all its changes.
	if r.store != nil && (r.rounds > 1 || len(r.dirty) > 0 || slices.ContainsFunc(r.trees, func(t *tree) bool { return t.stored })) {
		for _, offer := range changes {
			for file := range r.asking(offer.Key) {
				if !file.dirty {
					r.reach(file, offer.Stored)
				}
			}
		}
	}
	// Most runs end here, and after a large round it is as quick to index anew.
	r.indexed = r.indexed && 2*len(traced) < len(r.offerers.entries)
	for _, file := range traced {
		if o := r.outcomes[file]; !o.lacks {
			if file.dirty, file.deferred = false, false; r.indexed && !file.gone {
				r.add(file)
			}
		}
	}
	for _, file := range r.members {
		file.need = needsNothing
	}
}

// keepFor notes what a try at tracing the file has shown, so that the next try finds it as it was read.
func (r *record) keepFor(o *outcome) {
	r.Digest, r.readWith, r.marks = o.Digest, o.readWith, r.marks&^(named|outdated|unreadable)|o.marks&named
	r.Jobs = sets.Sorted(slices.Concat(r.Jobs, o.Jobs))
}

// become takes an outcome, and gives the offers that have come, gone or changed.
func (r *record) become(o *outcome) (changes []resolve.Offer) {
	o.asks, o.ties, o.answered = sets.Sorted(o.asks), sets.Sorted(o.ties), sets.Sorted(o.answered)
	slices.SortFunc(o.offers, compareOffers)
	if o.has(unreadable) {
		o.Jobs, o.Calls = sets.Sorted(slices.Concat(o.Jobs, r.Jobs)), r.Calls
		o.asks, o.offers = r.asks, r.offers
	}
	if !o.has(listed) && !r.gone {
		o.Digest = r.Digest // of a look into it
	}
	changes = changedOffers(r.offers, o.offers)
	if r.tree.replace(r); r.tree.partial {
		r.tree.concerned = append(append(append(r.tree.concerned, r.Path), r.Calls...), o.Calls...)
	}
	o.ballots = r.ballots
	r.File, r.memo, r.unsaved, r.traced = o.File, o.memo, true, true
	return changes
}

// changedOffers gives those that only one of two sorted lists has.
func changedOffers(a, b []resolve.Offer) (changes []resolve.Offer) {
	for _, pair := range [][2][]resolve.Offer{{a, b}, {b, a}} {
		for _, offer := range pair[0] {
			if _, same := slices.BinarySearchFunc(pair[1], offer, compareOffers); !same {
				changes = append(changes, offer)
			}
		}
	}
	return changes
}

func compareOffers(a, b resolve.Offer) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Digest, b.Digest), bit(a.Derived)-bit(b.Derived), bit(a.Stored)-bit(b.Stored))
}
