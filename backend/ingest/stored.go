package ingest

import (
	"context"
	"maps"
	"slices"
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
