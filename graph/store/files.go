package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
)

// fileBuckets is how many pages a source's files are spread over, by their paths: few enough to read them all quickly,
// and enough that one file's change rewrites little. It is part of the format.
const fileBuckets = 128

func bucketOf(path string) int { return int(xxhash.Sum64String(path) % fileBuckets) }

func compareFiles(a, b graph.File) int { return strings.Compare(a.Path, b.Path) }

func (s *store) Files(ctx context.Context, source string) ([]graph.File, error) {
	return read(ctx, s, func(snapshot Snapshot) ([]graph.File, error) {
		return itemsUnder[graph.File](ctx, snapshot, pagesOf(filePages, source), pagesOf(unreadPages, source))
	})
}

// unreadFiles are those of one version of the store.
type unreadFiles struct {
	version int64
	files   []graph.File
}

func (s *store) Unread(ctx context.Context) ([]graph.File, error) {
	if known := s.unread.Load(); known != nil {
		if version, err := s.backend.Version(ctx); err != nil || version == known.version {
			return known.files, err
		}
	}
	unread, err := read(ctx, s, func(snapshot Snapshot) (unreadFiles, error) {
		files, err := itemsUnder[graph.File](ctx, snapshot, unreadPages)
		return unreadFiles{snapshot.Version(), files}, err
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(unread.files, func(a, b graph.File) int { return cmp.Or(strings.Compare(a.Source, b.Source), compareFiles(a, b)) })
	s.unread.Store(&unread)
	return unread.files, nil
}

// fileChanges has the new record of each path, or nil to remove it.
type fileChanges map[string]*graph.File

func (s *store) PutFiles(ctx context.Context, source string, put []graph.File, remove []string) error {
	if err := checkSourceName(source); err != nil {
		return err
	}
	buckets := map[int]fileChanges{}
	change := func(path string, file *graph.File) {
		bucket := bucketOf(path)
		if buckets[bucket] == nil {
			buckets[bucket] = fileChanges{}
		}
		buckets[bucket][path] = file
	}
	for _, path := range remove {
		change(path, nil)
	}
	for i := range put {
		change(put[i].Path, &put[i])
	}
	return writeInParts(ctx, s.backend, slices.Sorted(maps.Keys(buckets)), func(snapshot Snapshot, numbers []int) (update Update, err error) {
		var names []string
		for _, number := range numbers {
			names = append(names, bucketPage(filePages, source, number), bucketPage(unreadPages, source, number))
		}
		pages, err := snapshot.Pages(ctx, names)
		if err != nil {
			return update, err
		}
		files, err := itemsOf[graph.File](pages...)
		if err != nil {
			return update, err
		}
		unread := unreadOutlines(files)
		files = slices.DeleteFunc(files, func(f graph.File) bool { _, changed := buckets[bucketOf(f.Path)][f.Path]; return changed })
		for _, number := range numbers {
			for _, file := range buckets[number] {
				if file != nil {
					files = append(files, *file)
					files[len(files)-1].Source = source
				}
			}
		}
		if update, err = filePagesUpdate(source, files, names, pages); err != nil {
			return update, err
		}
		return rememberFiles(ctx, snapshot, update, unread, unreadOutlines(files))
	})
}

func bucketPage(kind, source string, bucket int) string {
	return fmt.Sprint(pagesOf(kind, source), bucket)
}

// filePagesUpdate makes the named pages hold the files, and leaves out those that already do.
func filePagesUpdate(source string, files []graph.File, names []string, stored []Page) (update Update, err error) {
	content := map[string][]graph.File{}
	for _, file := range files {
		kind := filePages
		if len(file.Mentions) > 0 {
			kind = unreadPages
		}
		name := bucketPage(kind, source, bucketOf(file.Path))
		content[name] = append(content[name], file)
	}
	before := map[string][]byte{}
	for _, page := range stored {
		before[page.Name] = page.Data
	}
	for _, name := range names {
		slices.SortFunc(content[name], compareFiles)
		if err := putIfChanged(&update, name, content[name], before[name]); err != nil {
			return update, err
		}
	}
	return update, nil
}
