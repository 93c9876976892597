package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unsafe"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sync/errgroup"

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
	l := &listing{sum: sum, content: unsafe.String(unsafe.SliceData(data), len(data))} //nolint:gosec // nothing else has the data, and a copy is a fifth of a search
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

// eachShelf reads the pages of some shelves while it visits those before. The visit must not use the snapshot.
func eachShelf(ctx context.Context, snapshot Snapshot, kept *listingCache, shelves []shelf, kinds []listingKind, visit func(*listings)) error {
	const shelvesAtOnce = 32
	var group errgroup.Group
	batches := make(chan listingBatch, 1)
	group.Go(func() error {
		defer close(batches)
		for some := range slices.Chunk(shelves, shelvesAtOnce) {
			var batch listingBatch
			batch.found, batch.missing = kept.find(some, kinds)
			if err := cmp.Or(ctx.Err(), batch.read(ctx, snapshot)); err != nil {
				return err
			}
			batches <- batch
		}
		return nil
	})
	var failure error
	for batch := range batches {
		if failure == nil {
			failure = batch.unpack(kept)
		}
		for i := 0; failure == nil && i < len(batch.found); i++ {
			visit(&batch.found[i])
		}
	}
	return cmp.Or(group.Wait(), failure)
}

// A missingListing belongs in some listings that were found.
type missingListing struct {
	shelf *shelf
	kind  listingKind
	place int
}

type listingBatch struct {
	found   []listings
	missing []missingListing
	pages   map[string]Page
}

func (b *listingBatch) read(ctx context.Context, snapshot Snapshot) error {
	names := make([]string, len(b.missing))
	for i, m := range b.missing {
		names[i] = m.shelf.page(m.kind)
	}
	pages, err := snapshot.Pages(ctx, names)
	b.pages = make(map[string]Page, len(pages))
	for _, page := range pages {
		b.pages[page.Name] = page
	}
	return err
}

func (b *listingBatch) unpack(kept *listingCache) error {
	failures := make([]error, len(b.missing))
	parallel.Each(len(b.missing), func(i int) {
		m := b.missing[i]
		if b.found[m.place][m.kind], failures[i] = unpackListing(b.pages[m.shelf.page(m.kind)], m.kind, m.shelf.Sums[m.kind]); failures[i] == nil {
			kept.keep(m.shelf.Number, m.kind, b.found[m.place][m.kind])
		}
	})
	return cmp.Or(failures...)
}
