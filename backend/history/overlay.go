package history

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// An overlay is a replay's store, in which the other sources show through as they are today. It never writes to them.
type overlay struct {
	store.Store
	today  store.Reader
	source string
	others []graph.Source
	index  map[graph.Key]store.FileParts // of its own files, which every commit asks some dozen times
}

func (o *overlay) isOther(source string) bool {
	return slices.ContainsFunc(o.others, func(s graph.Source) bool { return s.Name == source })
}

func (o *overlay) Sources(ctx context.Context) ([]graph.Source, error) {
	own, err := o.Store.Sources(ctx)
	return append(own, o.others...), err
}

func (o *overlay) FilesIn(ctx context.Context, source string, parts store.FileParts) ([]graph.File, error) {
	if o.isOther(source) {
		return o.today.FilesIn(ctx, source, parts)
	}
	return o.Store.FilesIn(ctx, source, parts)
}

func (o *overlay) PartsWith(ctx context.Context, source string, key graph.Key) (store.FileParts, error) {
	if o.isOther(source) {
		return o.today.PartsWith(ctx, source, key)
	}
	return o.index[key], nil
}

func (o *overlay) IndexFiles(_ context.Context, source string, paths iter.Seq2[graph.Key, string], _ bool) error {
	for key, path := range paths {
		if parts := o.index[key]; source == o.source {
			parts.Add(path)
			o.index[key] = parts
		}
	}
	return nil
}

func (o *overlay) PutFiles(ctx context.Context, source string, put []graph.File, remove []string) error {
	if o.isOther(source) {
		return nil
	}
	return o.Store.PutFiles(ctx, source, put, remove)
}

func (o *overlay) Declared(ctx context.Context, names []string, skip func(string) bool) (map[string]graph.Table, error) {
	tables, err := o.Store.Declared(ctx, names, skip)
	if err != nil || len(o.others) == 0 {
		return tables, err
	}
	others, err := o.today.Declared(ctx, names, func(id string) bool { return strings.HasPrefix(id, o.source+"/") || skip != nil && skip(id) })
	for name, table := range others {
		if own, declared := tables[name]; declared {
			table = graph.Reconcile([]graph.Table{own, table})
		}
		tables[name] = table
	}
	return tables, err
}

// Locations has too many, which only means that more declarations are asked for.
func (o *overlay) Locations(ctx context.Context) (map[string][]string, error) {
	own, err := o.Store.Locations(ctx)
	today, failure := o.today.Locations(ctx)
	for folder, tables := range today {
		if own != nil {
			own[folder] = slices.Compact(slices.Sorted(slices.Values(append(own[folder], tables...))))
		}
	}
	return own, cmp.Or(err, failure)
}
