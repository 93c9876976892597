package store

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/riverhead-lineage/riverhead/graph"
)

// DefaultCache is how many bytes of the graph a store keeps in memory, unless it is told otherwise.
const DefaultCache = 1_000_000_000

// A cache holds the jobs that questions have fetched, or all if they fit, and the listings of shelves.
type cache struct {
	mu    sync.RWMutex
	jobs  *joined                 // only one who also holds following may replace it
	facts atomic.Pointer[version] // that the jobs are of; it changes under mu
	room  int                     // for the jobs and the listings
	hand  int                     // the number of the job to drop next

	listings listingCache

	census    *Census
	counting  *semaphore.Weighted // held by the one who reads or makes that
	following *semaphore.Weighted // held by the one caller that catches up
	loading   *semaphore.Weighted // held by the one that loads the whole graph
	open      context.Context     // ends work in the background
	closing   context.CancelFunc
	work      sync.WaitGroup
}

func newCache() *cache {
	c := &cache{jobs: newJoined(), following: semaphore.NewWeighted(1), loading: semaphore.NewWeighted(1), counting: semaphore.NewWeighted(1)}
	c.open, c.closing = context.WithCancel(context.Background())
	c.resize(DefaultCache)
	return c
}

// resize leaves a fifth for the garbage that gathers between two collections.
func (c *cache) resize(bytes int) {
	c.room = bytes / 5 * 4
	c.listings.room = c.room
}

func (c *cache) close() {
	c.closing()
	c.work.Wait()
}

func (s *store) SetCache(bytes int) {
	if s.cache != nil {
		s.cache.resize(bytes)
		s.cache.listings.signing = true
		s.sharing.Store(true)
	}
}

// What a job costs in memory beside its outline, as measured on the benchmark's warehouse.
const (
	bytesPerJob   = 330 // with its arcs and uses
	bytesPerTable = 370
	bytesPerTerm  = 70
)

func sizeOf(outlineBytes, jobs, tables, terms int) int {
	return outlineBytes*17/16 + jobs*bytesPerJob + tables*bytesPerTable + terms*bytesPerTerm
}

func (ix *joined) size() int {
	return sizeOf(ix.outlineBytes, ix.jobs.size(), ix.nodes.size(), len(ix.fetched))
}

// roomForJobs is what the listings of a store leave. They take about a quarter of the size of its outlines.
func (c *cache) roomForJobs(d *directory) int {
	most := 0
	for _, share := range listingShares {
		most += c.room / 100 * share
	}
	c.listings.mu.RLock()
	defer c.listings.mu.RUnlock()
	taken := 0
	for _, size := range c.listings.size {
		taken += size
	}
	return c.room - max(taken, min(most, d.outlineBytes()/4))
}

func (d *directory) outlineBytes() (bytes int) {
	for i := range d.Shelves {
		bytes += d.Shelves[i].Bytes
	}
	return bytes
}

func (s *store) fits(d *directory) bool {
	return sizeOf(d.outlineBytes(), d.jobs(), d.jobs(), 0) <= s.cache.roomForJobs(d)
}

// factsOf gives what is known of a version without reading it.
func (c *cache) factsOf(number int64) version {
	if facts := c.facts.Load(); facts != nil && facts.number == number {
		return *facts
	}
	return version{number: number}
}

// adopt takes in what a question fetched, unless that would push out most of the rest.
func (c *cache) adopt(fetched *Index) {
	facts := c.facts.Load()
	if len(fetched.fetched) == 0 || facts == nil || facts.number != fetched.facts.number {
		return
	}
	room := c.roomForJobs(facts.directory)
	if fetched.size() > room*3/4 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.jobs.whole || c.facts.Load() != facts {
		return
	}
	c.shrinkTo(room - fetched.size())
	for job := range fetched.jobs.all() {
		c.jobs.add(job)
	}
	c.jobs.settle()
	for term, keys := range fetched.fetched {
		c.jobs.fetched[strings.Clone(term)] |= keys & cachedKeys
	}
}

// cachedKeys are those that forget can take back.
const cachedKeys keySet = 1<<ByID | 1<<ByFunction | 1<<ByRead | 1<<ByWrite | 1<<ByDeclared | 1<<WithGaps | 1<<ByDeadEnd |
	1<<ByOtherUse | 1<<ByRoutine | 1<<ByInvoked

// shrinkTo drops jobs in turn by their numbers. A new job takes a number that has just been freed, so the oldest go first.
func (c *cache) shrinkTo(size int) {
	ix := c.jobs
	for ix.size() > size {
		if ix.whole || len(ix.fetched)*bytesPerTerm > size/2 { // terms that found no job stay until then
			ix.whole, ix.fetched = false, map[string]keySet{}
		}
		if ix.jobs.size() == 0 {
			return
		}
		var ids []string
		for len(ids) <= ix.jobs.size()/16 {
			c.hand = (c.hand + 1) % len(ix.jobs.items)
			if job := ix.jobs.items[c.hand]; job != nil {
				ids = append(ids, job.ID)
				ix.forget(job)
			}
		}
		ix.remove(ids)
		ix.settle()
	}
}

// forget notes that the terms of a job are no longer complete.
func (ix *joined) forget(job *Outline) {
	unset := func(term string, key Key) {
		switch keys := ix.fetched[term]; {
		case keys&^(1<<key) == 0:
			delete(ix.fetched, term)
		case keys&(1<<key) != 0:
			ix.fetched[strings.Clone(term)] = keys &^ (1 << key)
		}
	}
	unset(job.ID, ByID)
	job.eachColumnTerm(unset)
	for _, name := range job.gapTables() {
		unset(graph.ShortName(name), WithGaps)
	}
	for key := ByFunction; key <= ByInvoked; key++ {
		for _, name := range job.Names(key) {
			unset(graph.ShortName(name), key)
		}
	}
}
