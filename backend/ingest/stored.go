package ingest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Stored offers a store's declarations to the resolver, leaving out those of the jobs to skip, which may be nil.
// It remembers its answers, so it serves one run.
func Stored(ctx context.Context, db store.Reader, skip func(jobID string) bool) resolve.Stored {
	return newDeclarations(ctx, db, skip)
}

type declarations struct {
	ctx       context.Context // resolve.Stored has no place for one
	store     store.Reader
	skip      func(jobID string) bool
	locations func() map[string][]string

	mu     sync.Mutex
	tables map[string]*graph.Table // nil for a name that has no declaration
	failed error
}

func newDeclarations(ctx context.Context, db store.Reader, skip func(string) bool) *declarations {
	d := &declarations{ctx: ctx, store: db, skip: skip, tables: map[string]*graph.Table{}}
	if skip == nil {
		d.skip = func(string) bool { return false }
	}
	d.locations = sync.OnceValue(d.readLocations)
	return d
}

func (d *declarations) Table(name string) (graph.Table, bool) {
	d.mu.Lock()
	table, asked := d.tables[name]
	d.mu.Unlock()
	if !asked {
		if declared, ok := d.fetch([]string{name})[name]; ok {
			table = &declared
		}
	}
	if table == nil {
		return graph.Table{}, false
	}
	return *table, true
}

func (d *declarations) Locations() map[string][]string { return d.locations() }

// readLocations leaves out the locations that only skipped jobs declare.
func (d *declarations) readLocations() map[string][]string {
	all, err := d.store.Locations(d.ctx)
	d.fail(err)
	declared := d.fetch(slices.Concat(slices.Collect(maps.Values(all))...))
	kept := map[string][]string{}
	for folder, tables := range all {
		for _, name := range tables {
			if declared[name].Location == folder {
				kept[folder] = append(kept[folder], name)
			}
		}
	}
	return kept
}

func (d *declarations) fetch(names []string) map[string]graph.Table {
	declared, err := d.store.Declared(d.ctx, names, d.skip)
	d.fail(err)
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, name := range names {
		d.tables[name] = nil
		if table, ok := declared[name]; ok {
			d.tables[name] = &table
		}
	}
	return declared
}

func (d *declarations) fail(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failed == nil {
		d.failed = err
	}
}

// err gives the first failure of the store. Jobs traced since may lack columns, and must not be stored.
func (d *declarations) err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failed
}

// fallback gives the declarations of the stored jobs that no file at hand stands for; nil if there can be none.
func (r *round) fallback(ctx context.Context) (stored resolve.Stored, failure func() error) {
	if r.hasUnrecorded = r.hasUnrecorded || r.anyUnrecorded(); !r.hasUnrecorded || len(r.found) == 0 && r.rounds == 1 {
		return nil, func() error { return nil }
	}
	incoming := make(map[string]bool, len(r.tasks)+len(r.loose))
	for _, task := range r.tasks {
		incoming[task.job.ID()] = true
	}
	for _, job := range r.loose {
		incoming[job.ID()] = true
	}
	ownerOf := r.owners()
	d := newDeclarations(ctx, r.store, func(id string) bool {
		owner := ownerOf(id)
		return incoming[id] || owner == nil && r.replaced[id] || owner != nil && owner.isAtHand() && !r.staysUnreadable(owner)
	})
	return d, d.err
}

func (r *round) staysUnreadable(file *record) bool {
	o := r.outcomes[file]
	return o != nil && o.has(unreadable)
}

// anyUnrecorded reports whether the store holds, or is about to hold, jobs that cannot be traced again from their files.
func (r *round) anyUnrecorded() bool {
	for name, source := range r.found {
		if t := r.treeNamed(name); t == nil || source.Logged || source.Place == uploadsPlace || !t.asked && !t.isTrusted() {
			return true
		}
	}
	for file := range r.records {
		if len(file.Jobs) > 0 && (!file.isAtHand() || r.staysUnreadable(file)) {
			return true
		}
	}
	return len(r.loose) > 0 && len(r.found) > 0
}

// owners finds the record of a job by its ID, as the records now stand. It is safe for concurrent use.
func (u *update) owners() func(id string) *record {
	bySource := map[string]func() map[string]*record{}
	for _, t := range u.trees {
		if t.stored || t.begun {
			bySource[t.Name] = sync.OnceValue(t.jobOwners)
		}
	}
	return func(id string) *record {
		if source, name, _ := strings.Cut(id, "/"); bySource[source] != nil {
			return bySource[source]()[name]
		}
		return nil
	}
}
