package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/s2"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
)

// A listing is unpacked, and never changes.
type listing struct {
	sum     uint32
	content string
	names   NameList
	gaps    []jobGap
	size    int // in memory
}

// listings are those of one shelf that were asked for.
type listings [listingKinds]*listing

func unpackListing(page Page, kind listingKind, sum uint32) (*listing, error) {
	if page.Check() != nil || listingSum(page) != sum {
		return nil, fmt.Errorf("%w: a list of names is missing, or does not match its checksum", ErrDamaged)
	}
	data, err := s2.Decode(nil, page.Data[checksumSize:])
	if err != nil {
		return nil, fmt.Errorf("%w: its page %s cannot be read: %w", ErrDamaged, page.Name, err)
	}
	l := &listing{sum: sum, content: string(data)}
	switch c := (cursor{l.content, 0, len(l.content)}); kind {
	case tableListing, columnListing, jobListing:
		l.names.texts = c.joinedTexts()
		l.names.extras = c.joinedTexts()
	case gapListing:
		l.gaps = readGaps(l.content)
	}
	l.size = len(data)*9/8 + 4*(l.names.texts.len()+l.names.extras.len()) + 8*l.names.Len()
	for i := range l.gaps {
		l.size += int(unsafe.Sizeof(l.gaps[i])) + 16*len(l.gaps[i].Tables) + 4*len(l.gaps[i].Mentions)
	}
	return l, nil
}

// eachShelf visits the listings of each shelf that has all of some kinds.
func (ix *Index) eachShelf(ctx context.Context, visit func(*listings), kinds ...listingKind) error {
	d, err := ix.directory(ctx)
	if err != nil {
		return err
	}
	var kept *listingCache
	if ix.store != nil {
		kept = &ix.store.cache.listings
	}
	if ix.snapshot == nil {
		// They are all found first, since half a visit would be wasted.
		found, missing := kept.find(d.Shelves, kinds)
		if len(missing) > 0 {
			_, err = ix.source()
			return err
		}
		for i := range found {
			visit(&found[i])
		}
		return ctx.Err()
	}
	return eachShelf(ctx, ix.snapshot, kept, d.Shelves, kinds, visit)
}

func eachShelf(ctx context.Context, snapshot Snapshot, kept *listingCache, shelves []shelf, kinds []listingKind, visit func(*listings)) error {
	const shelvesAtOnce = 64
	for some := range slices.Chunk(shelves, shelvesAtOnce) {
		found, missing := kept.find(some, kinds)
		if err := fetchListings(ctx, snapshot, kept, found, missing); err != nil {
			return err
		}
		for i := range found {
			visit(&found[i])
		}
	}
	return ctx.Err()
}

// A missingListing belongs in some listings that were found.
type missingListing struct {
	shelf *shelf
	kind  listingKind
	place int
}

func fetchListings(ctx context.Context, snapshot Snapshot, kept *listingCache, found []listings, missing []missingListing) error {
	names := make([]string, len(missing))
	for i, m := range missing {
		names[i] = m.shelf.page(m.kind)
	}
	pages, err := snapshot.Pages(ctx, names)
	if err != nil {
		return err
	}
	named := make(map[string]Page, len(pages))
	for _, page := range pages {
		named[page.Name] = page
	}
	failures := make([]error, len(missing))
	parallel.Each(len(missing), func(i int) {
		m := missing[i]
		if found[m.place][m.kind], failures[i] = unpackListing(named[names[i]], m.kind, m.shelf.Sums[m.kind]); failures[i] == nil {
			kept.keep(m.shelf.Number, m.kind, found[m.place][m.kind])
		}
	})
	return cmp.Or(append(failures, nil)...)
}

// listingShares are the parts of a cache, in hundredths, that each kind may take. What is read from the others is kept
// in a shorter form.
var listingShares = [listingKinds]int{tableListing: 20, columnListing: 6, jobListing: 7, gapListing: 10, functionListing: 2}

// A listingCache keeps listings until its room is taken. Every scan reads them all in one order, so making room for
// the later ones would only ever drop those that are needed next. A nil one keeps nothing.
type listingCache struct {
	mu      sync.RWMutex
	kept    [listingKinds]map[int64]*listing // by shelf
	size    [listingKinds]int
	room    int
	signing bool // they will be searched again and again
}

// find gives the listings of each shelf that has all the kinds, and what they lack.
func (c *listingCache) find(shelves []shelf, kinds []listingKind) (found []listings, missing []missingListing) {
	if c == nil {
		c = new(listingCache)
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	found = make([]listings, 0, len(shelves))
	for i := range shelves {
		s := &shelves[i]
		if slices.ContainsFunc(kinds, func(kind listingKind) bool { return s.Sums[kind] == 0 }) {
			continue
		}
		var l listings
		for _, kind := range kinds {
			if l[kind] = c.kept[kind][s.Number]; l[kind] == nil || l[kind].sum != s.Sums[kind] {
				missing = append(missing, missingListing{s, kind, len(found)})
			}
		}
		found = append(found, l)
	}
	return found, missing
}

func (c *listingCache) hasRoom(number int64, kind listingKind, l *listing) bool {
	size := c.size[kind] + l.size
	if old := c.kept[kind][number]; old != nil {
		size -= old.size
	}
	return size <= c.room/100*listingShares[kind]
}

func (c *listingCache) keep(number int64, kind listingKind, l *listing) {
	if c == nil {
		return
	}
	c.mu.RLock()
	signing := c.signing && c.hasRoom(number, kind, l)
	c.mu.RUnlock()
	if signing {
		l.names.sign()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.hasRoom(number, kind, l) {
		return
	}
	if c.kept[kind] == nil {
		c.kept[kind] = map[int64]*listing{}
	} else if old := c.kept[kind][number]; old != nil {
		c.size[kind] -= old.size
	}
	c.kept[kind][number], c.size[kind] = l, c.size[kind]+l.size
}

// dropStale keeps only the listings of one directory.
func (c *listingCache) dropStale(d *directory) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for kind, kept := range c.kept {
		maps.DeleteFunc(kept, func(number int64, l *listing) bool {
			place, found := d.find(number)
			stale := !found || d.Shelves[place].Sums[kind] != l.sum
			if stale {
				c.size[kind] -= l.size
			}
			return stale
		})
	}
}
