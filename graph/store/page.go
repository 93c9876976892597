package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A Page holds something that belongs to no job. Its value is in gob, which matches fields by name, so the types
// in pages gain and lose fields freely; renaming one changes the format.
type Page struct {
	Name string
	Data []byte // empty where an update removes the page
}

// What the names of pages start with. Those of a source go on with its name and a slash.
const (
	sourcePages     = "source/"
	filePages       = "files/"
	unreadPages     = "unread/" // the files that have Mentions
	keyPages        = "keys/"   // the index of files
	annotationPages = "annotations/"
	historyPages    = "history/"
)

var (
	sourcesOwnPages    = []string{sourcePages, filePages, unreadPages, keyPages, annotationPages}
	pagesBesideSources = []string{filePages, unreadPages, keyPages, annotationPages, historyPages}
	contentPages       = append([]string{sourcePages}, pagesBesideSources...)
)

func pagesOf(kind, source string) string { return kind + source + "/" }

func newPage[T any](name string, items []T) (Page, error) {
	if len(items) == 0 {
		return Page{Name: name}, nil
	}
	out := bytes.NewBuffer(make([]byte, checksumSize))
	if err := gob.NewEncoder(out).Encode(items); err != nil {
		return Page{}, fmt.Errorf("encoding %s: %w", name, err)
	}
	binary.LittleEndian.PutUint64(out.Bytes(), xxhash.Sum64(out.Bytes()[checksumSize:]))
	return Page{name, out.Bytes()}, nil
}

// Check gives ErrDamaged for a page that is not as it was written.
func (p Page) Check() error {
	if len(p.Data) < checksumSize || binary.LittleEndian.Uint64(p.Data) != xxhash.Sum64(p.Data[checksumSize:]) {
		return fmt.Errorf("%w: its page %s does not match its checksum", ErrDamaged, p.Name)
	}
	return nil
}

// itemsOf decodes pages, in the order given.
func itemsOf[T any](pages ...Page) ([]T, error) {
	lists := make([][]T, len(pages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, page := range pages {
		group.Go(func() error {
			if err := page.Check(); err != nil {
				return err
			}
			if err := gob.NewDecoder(bytes.NewReader(page.Data[checksumSize:])).Decode(&lists[i]); err != nil {
				return fmt.Errorf("%w: its page %s cannot be read: %w", ErrDamaged, page.Name, err)
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(lists...), err
}

// pageNames gives, sorted, the names that have one of the prefixes.
func pageNames(ctx context.Context, snapshot Snapshot, prefixes ...string) (names []string, err error) {
	for _, prefix := range prefixes {
		found, err := snapshot.PageNames(ctx, prefix)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return sets.Sorted(names), nil
}

func sortedPages(ctx context.Context, snapshot Snapshot, names []string) ([]Page, error) {
	pages, err := snapshot.Pages(ctx, names)
	slices.SortFunc(pages, func(a, b Page) int { return strings.Compare(a.Name, b.Name) })
	return pages, err
}

func itemsUnder[T any](ctx context.Context, snapshot Snapshot, prefixes ...string) ([]T, error) {
	names, err := pageNames(ctx, snapshot, prefixes...)
	if err != nil {
		return nil, err
	}
	return itemsIn[T](ctx, snapshot, names...)
}

func itemsIn[T any](ctx context.Context, snapshot Snapshot, names ...string) ([]T, error) {
	pages, err := sortedPages(ctx, snapshot, names)
	if err != nil {
		return nil, err
	}
	return itemsOf[T](pages...)
}

func removalOf(names []string) []Page {
	pages := make([]Page, len(names))
	for i, name := range names {
		pages[i].Name = name
	}
	return pages
}

// pageUpdate is the update that writes one page, or removes it if there are no items.
func pageUpdate[T any](name string, items ...T) (Update, error) {
	page, err := newPage(name, items)
	return Update{Pages: []Page{page}}, err
}

// putIfChanged adds a page of items to an update, unless the stored data already holds them.
func putIfChanged[T any](update *Update, name string, items []T, stored []byte) error {
	page, err := newPage(name, items)
	if err == nil && !bytes.Equal(page.Data, stored) {
		update.Pages = append(update.Pages, page)
	}
	return err
}
