package ingest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A record is what is known of one file of a source.
type record struct {
	graph.File
	memo
	tree *tree

	content  *content // as this run has read it, while it is needed
	dirty    bool     // its jobs are to be traced
	deferred bool     // that was tried, without all the jobs that they need
	traced   bool     // by this run
	gone     bool
	unsaved  bool
	need     need // in the present round
}

// A memo is the part of a record that only ingest reads. It is stored as the file's Lookups.
type memo struct {
	marks
	skipped      Reason
	readWith     uint64 // the digest of its zone; 0 if nothing is known but its jobs
	asks, ties   []graph.Key
	offers       []resolve.Offer // sorted
	ballots      []ballot        // one for each job that was planned
	gaps, errors int
	answered     []graph.Key    // the answers that its jobs needed; in a settings file, those that no job needs
	mentions     graph.Mentions // while it is read through another file
	text         []byte         // of an object of a database
}

type marks uint16

const (
	listed     marks = 1 << iota // jobs can find it
	ingested                     // it lies in a path that was given, and has not only been seen from one
	named                        // as in File
	active                       // as in repo.Outcome
	logs                         // it holds engines' records
	browses                      // it has looked for other files
	bundle                       // it is no file, and its path is a key that stands for all that it asks
	unreadable                   // it has the jobs that it gave before
	outdated                     // it is to be read again when it can be
)

func (m marks) has(mark marks) bool { return m&mark != 0 }

func (m *marks) set(mark marks, on bool) {
	if *m &^= mark; on {
		*m |= mark
	}
}

// isOwn is true of the files that the source's jobs start from.
func (r *record) isOwn() bool { return r.has(listed) && r.has(ingested) }

// isAtHand reports whether this run can read the file as its source did.
func (r *record) isAtHand() bool {
	switch t := r.tree; {
	case r.dirty:
		return true
	case !r.has(ingested):
		return false
	case t.root == "":
		_, sent := t.inMemory[r.Path]
		return sent && !r.has(unreadable)
	default:
		return t.zones["."] != nil && r.readWith != 0 && !r.has(unreadable)
	}
}

func (r *record) asksFor(key graph.Key) bool {
	_, found := slices.BinarySearch(r.asks, key)
	return found
}

// offered gives what the file's jobs offer under a key.
func (r *record) offered(key graph.Key) []resolve.Offer {
	start, _ := slices.BinarySearchFunc(r.offers, key, func(o resolve.Offer, key graph.Key) int { return cmp.Compare(o.Key, key) })
	end := start
	for end < len(r.offers) && r.offers[end].Key == key {
		end++
	}
	return r.offers[start:end]
}

// plainName is the name by which jobs know a file: a script that is compressed goes by that of its content.
func plainName(name string) string {
	if plain, packed := strings.CutSuffix(name, ".gz"); packed && repo.Wants(plain) {
		return plain
	}
	return name
}
