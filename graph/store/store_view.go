package store

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// store is the one implementation of Store. Databases differ only in their Backend.
type store struct {
	backend Backend

	following *semaphore.Weighted // held by the one caller that loads or catches up
	loaded    atomic.Bool
	version   atomic.Int64 // that whole stands for

	mu    sync.RWMutex
	whole *Index

	unread      atomic.Pointer[unreadFiles]
	annotations atomic.Pointer[knownAnnotations]
}

// NewStore makes a Store of a Backend, and closes that in turn.
func NewStore(backend Backend) Store {
	return &store{backend: backend, following: semaphore.NewWeighted(1)}
}

func (s *store) Close() error { return s.backend.Close() }

func (s *store) Version(ctx context.Context) (int64, error) { return s.backend.Version(ctx) }

func (s *store) Ping(ctx context.Context) error {
	_, err := s.backend.Version(ctx)
	return err
}

func (s *store) Preload(ctx context.Context) error { return s.follow(ctx) }

// Ask answers a question from a Reader's index.
func Ask[T any](ctx context.Context, r Reader, question func(*Index) (T, error)) (T, error) {
	var answer, none T
	err := r.view(ctx, func(ix *Index) (err error) {
		answer, err = question(ix)
		return err
	})
	if err != nil {
		return none, err
	}
	return answer, nil
}

// read answers a question from the backend.
func read[T any](ctx context.Context, s *store, question func(Snapshot) (T, error)) (T, error) {
	var answer T
	err := s.backend.Read(ctx, func(snapshot Snapshot) (err error) {
		answer, err = question(snapshot)
		return err
	})
	return answer, err
}

func (s *store) view(ctx context.Context, use func(*Index) error) error {
	if !s.loaded.Load() {
		err := s.backend.Read(ctx, func(snapshot Snapshot) error { return use(newIndex(snapshot)) })
		if !errors.Is(err, errNeedsWhole) {
			return err
		}
	}
	if err := s.follow(ctx); err != nil {
		return err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return use(s.whole)
}

// follow makes the whole index hold every write that was committed before the call.
func (s *store) follow(ctx context.Context) error {
	latest, err := s.backend.Version(ctx)
	current := func() bool { return s.loaded.Load() && s.version.Load() == latest }
	if err != nil || current() {
		return err
	}
	if err := s.following.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.following.Release(1)
	if current() {
		return nil
	}
	// A caller that leaves must not abandon a reload that others are queued for.
	if s.loaded.Load() {
		ctx = context.WithoutCancel(ctx)
	}
	news, err := read(ctx, s, func(snapshot Snapshot) (news, error) { return s.readNews(ctx, snapshot) })
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if news.whole != nil {
		s.whole = news.whole
	}
	s.whole.remove(news.changed)
	for _, job := range news.jobs {
		s.whole.add(job)
	}
	s.whole.settle()
	s.whole.setUnfinished(news.unfinished)
	s.version.Store(news.version)
	s.loaded.Store(true)
	return nil
}

// news is what brings an index to a version: the jobs that changed, or else a whole new index.
type news struct {
	version    int64
	changed    []string
	jobs       []*Outline
	whole      *Index
	unfinished []graph.Gap
}

func (s *store) readNews(ctx context.Context, snapshot Snapshot) (news, error) {
	gaps, err := unfinished(ctx, snapshot)
	n := news{version: snapshot.Version(), unfinished: gaps}
	if err != nil {
		return n, err
	}
	if s.loaded.Load() {
		changed, logged, err := snapshot.Changed(ctx, s.version.Load())
		if err != nil {
			return n, err
		}
		if logged {
			n.changed = sets.Sorted(changed)
			n.jobs, err = outlines(ctx, snapshot, ByID, n.changed)
			return n, err
		}
	}
	// Reading and indexing take about as long as each other, so they share the cores.
	n.whole = newIndex(nil)
	jobs, indexed := make(chan *Outline, 4096), make(chan struct{})
	go func() {
		defer close(indexed)
		for job := range jobs {
			n.whole.add(job)
		}
		n.whole.settle()
	}()
	err = snapshot.Outlines(ctx, AllJobs, nil, func(job *Outline) { jobs <- job })
	close(jobs)
	<-indexed
	return n, err
}
