package store

import (
	"context"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// follow makes the cache stand for every write that was committed before the call.
func (s *store) follow(ctx context.Context) error {
	c := s.cache
	latest, err := s.backend.Version(ctx)
	current := func() bool { facts := c.facts.Load(); return facts != nil && facts.number == latest }
	if err != nil || current() {
		return err
	}
	if err := c.following.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.following.Release(1)
	if current() {
		return nil
	}
	return s.catchUp(ctx, c.jobs, c.facts.Load())
}

// catchUp brings some jobs from their version to the latest, and makes them the cache's. Its caller holds following.
func (s *store) catchUp(ctx context.Context, jobs *joined, known *version) error {
	c := s.cache
	news, err := read(ctx, s, func(snapshot Snapshot) (news, error) { return c.readNews(ctx, snapshot, known) })
	if err != nil {
		return err
	}
	c.listings.dropStale(news.facts.directory)
	c.mu.Lock()
	defer c.mu.Unlock()
	if news.tooMany {
		if jobs.whole && jobs == c.jobs && c.open.Err() == nil {
			c.work.Go(func() { _ = s.Preload(c.open) }) // until then, or if it fails, questions go to the store
		}
		jobs = newJoined()
	}
	jobs.remove(news.changed)
	for _, job := range news.jobs {
		jobs.add(job)
	}
	jobs.settle()
	c.jobs = jobs
	c.shrinkTo(c.roomForJobs(news.facts.directory))
	c.facts.Store(news.facts)
	return nil
}

// news is what brings a cache to a version. With every job that changed, whatever it had all of stays complete.
type news struct {
	facts   *version
	changed []string
	jobs    []*Outline
	tooMany bool // to follow, so the cache starts empty
}

func (c *cache) readNews(ctx context.Context, snapshot Snapshot, known *version) (n news, err error) {
	if known != nil && known.number == snapshot.Version() {
		return news{facts: known}, nil
	}
	if n.facts, err = readVersion(ctx, snapshot); err != nil || known == nil {
		return n, err
	}
	changed, logged, err := snapshot.Changed(ctx, known.number)
	d := n.facts.directory
	changed = sets.Sorted(changed)
	size := sizeOf(d.outlineBytes()/max(d.jobs(), 1)*len(changed), len(changed), len(changed), 0)
	if n.tooMany = !logged || size > c.roomForJobs(d)/2; err != nil || n.tooMany {
		return n, err
	}
	n.changed = changed
	n.jobs, err = outlines(ctx, snapshot, changed)
	return n, err
}

func (s *store) Preload(ctx context.Context) error {
	c := s.cache
	if c == nil {
		return nil
	}
	s.sharing.Store(true)
	if err := c.loading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.loading.Release(1)
	if err := s.follow(ctx); err != nil {
		return err
	}
	c.mu.RLock()
	isWhole := c.jobs.whole
	c.mu.RUnlock()
	if isWhole || !s.fits(c.facts.Load().directory) {
		return nil
	}
	var facts *version
	whole, err := read(ctx, s, func(snapshot Snapshot) (whole *joined, err error) {
		if facts, err = readVersion(ctx, snapshot); err != nil {
			return nil, err
		}
		return readWhole(ctx, snapshot, c.roomForJobs(facts.directory))
	})
	if err != nil || !whole.whole {
		return err
	}
	if err := c.following.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.following.Release(1)
	return s.catchUp(ctx, whole, facts)
}

// readWhole gives up if the jobs turn out to need more room, as they do where they have many tables each.
func readWhole(ctx context.Context, snapshot Snapshot, room int) (*joined, error) {
	// Reading and indexing take about as long as each other, so they share the cores.
	ix, jobs, indexed := newJoined(), make(chan *Outline, 1024), make(chan struct{})
	go func() {
		defer close(indexed)
		for job := range jobs {
			if ix.size() <= room {
				ix.add(job)
			}
		}
		ix.whole = ix.size() <= room
		ix.settle()
	}()
	err := snapshot.Outlines(ctx, AllJobs, nil, func(job *Outline) { jobs <- job })
	close(jobs)
	<-indexed
	return ix, err
}
