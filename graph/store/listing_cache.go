package store

import (
	"maps"
	"slices"
	"sync"
)

// listingShares are the parts of a cache, in hundredths, that each kind may take. What is read from the others is kept
// in a shorter form.
var listingShares = [listingKinds]int{tableListing: 31, columnListing: 11, jobListing: 12, gapListing: 10, functionListing: 2}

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
