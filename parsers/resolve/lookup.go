package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// All that one job learns from another passes through the Catalog under a key. Each job's result says which keys it
// asked for and which it offers, so that an ingest can tell what a change reaches, and which jobs it needs to trace that.

// Lookups are what ties a traced job to others.
type Lookups struct {
	Asks   []graph.Key // sorted
	Offers []Offer
	// Lacks has keys that were needed while Options.Absent held for them. The job must be traced again with their jobs.
	Lacks []graph.Key
}

// An Offer is something that a job declares for others.
type Offer struct {
	Key graph.Key
	// Digest changes whenever the thing does. With none, it may have changed whenever its job is traced again.
	Digest  uint64
	Derived bool // it is worked out from what the job asks for
	Stored  bool // Options.Stored tells all of it
}

// A Shelf is one kind of thing that jobs declare for each other by name, such as routines or synonyms.
type Shelf[V any] string

// An Offered is a value on a Shelf, with the job that put it there.
type Offered[V any] struct {
	Job   *Job
	Value V
}

// A shelved is an Offered of any shelf.
type shelved struct {
	key   graph.Key
	job   *Job
	only  *Options // of the jobs that may see it; nil for all
	value any
}

// The shelves of this package that hold no tables.
const (
	locationShelf Shelf[string]  = "location" // by folder, the tables stored in it
	catalogShelf  Shelf[catalog] = "catalog"
)

// Offer declares a value for all jobs. It counts in the declaring pass alone, in which nothing of other jobs is known.
// The value is shared between goroutines, and outlives the statement's tree.
func (shelf Shelf[V]) Offer(s *Session, name string, value V) {
	if s.pass == declaring {
		s.shelved = append(s.shelved, shelved{graph.KeyOf(string(shelf), name), s.job, s.job.audience(), value})
	}
}

// All gives what the jobs offer under a name, this one included, in the order of their IDs.
func (shelf Shelf[V]) All(s *Session, name string) (all []Offered[V]) {
	if s.pass == declaring {
		return nil
	}
	key := graph.KeyOf(string(shelf), name)
	s.ask(key)
	for _, item := range s.catalog.shelves[key] {
		if value, ok := item.value.(V); ok && s.sees(item.only) {
			all = append(all, Offered[V]{item.job, value})
		}
	}
	return all
}

// Nearest gives the value whose job is nearest in the tree of files; of equals, the last.
func (shelf Shelf[V]) Nearest(s *Session, name string) (value V, found bool) {
	best := -1
	for _, offered := range shelf.All(s, name) {
		if near := nearness(offered.Job, s.job); near >= best {
			value, best = offered.Value, near
		}
	}
	return value, best >= 0
}

func (s *Session) sees(only *Options) bool { return only == nil || only == s.options }

func tableKey(name string) graph.Key { return graph.KeyOf("table", name) }

// KeysOf gives the keys under which jobs ask for stored tables and folders.
func KeysOf(datasets ...string) (keys []graph.Key) {
	for _, name := range datasets {
		keys = append(keys, tableKey(name), graph.KeyOf(string(locationShelf), name))
	}
	return keys
}

func (s *Session) ask(key graph.Key) {
	if n := len(s.asks); !s.options.Lookups || n > 0 && s.asks[n-1] == key {
		return
	}
	s.asks = append(s.asks, key)
	if absent := s.catalog.options.Absent; absent != nil && absent(key) {
		s.lacks = append(s.lacks, key)
	}
}

// entry gives all that the jobs say about a table, or nil.
func (s *Session) entry(name string) *entry {
	if s.pass == declaring {
		return nil
	}
	if s.options.Lookups {
		s.ask(tableKey(name))
	}
	e := s.catalog.entries[name]
	hidden := func(d *declaration) bool { return !s.sees(d.only) }
	if e == nil || !e.restricted || !slices.ContainsFunc(e.creations, hidden) && !slices.ContainsFunc(e.alterations, hidden) {
		return e
	}
	e = &entry{
		creations:   slices.DeleteFunc(slices.Clone(e.creations), hidden),
		alterations: slices.DeleteFunc(slices.Clone(e.alterations), hidden),
	}
	if len(e.creations)+len(e.alterations) == 0 {
		return nil
	}
	return e
}

// tablesStoredIn gives the tables whose location is a folder.
func (s *Session) tablesStoredIn(folder string) (names []string) {
	for _, offered := range locationShelf.All(s, folder) {
		if !slices.Contains(names, offered.Value) {
			names = append(names, offered.Value)
		}
	}
	return names
}

// lookups completes the record of a traced job.
func (s *Session) lookups() Lookups {
	offers := s.offers() // first, as it may ask for more
	slices.Sort(s.asks)
	slices.Sort(s.lacks)
	return Lookups{Asks: slices.Compact(s.asks), Offers: offers, Lacks: slices.Compact(s.lacks)}
}
