package store

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/riverhead-lineage/riverhead/graph"
)

// store is the one implementation of Store. Databases differ only in their Backend.
type store struct {
	backend  Backend
	rewriter Rewriter // the backend, if it is one

	cache   *cache      // without one, every index is plain
	sharing atomic.Bool // questions go to the cache first

	unread      atomic.Pointer[unreadFiles]
	annotations atomic.Pointer[knownAnnotations]
}

// NewStore makes a Store of a Backend, and closes that in turn.
func NewStore(backend Backend) Store {
	rewriter, _ := backend.(Rewriter)
	return &store{backend: shelving{backend}, rewriter: rewriter, cache: newCache()}
}

func (s *store) Close() error {
	if s.cache != nil {
		s.cache.close()
	}
	return s.backend.Close()
}

func (s *store) Version(ctx context.Context) (int64, error) { return s.backend.Version(ctx) }

func (s *store) Ping(ctx context.Context) error {
	_, err := s.backend.Version(ctx)
	return err
}

// Ask answers a question from a Reader's index. It may call the question again, which must then start afresh.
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

// view tries the cache. If that lacks anything, the question gets an index of its own, so that nobody waits for its
// fetching, and the cache takes in afterwards what it fetched.
func (s *store) view(ctx context.Context, use func(*Index) error) error {
	if s.sharing.Load() {
		if answered, err := s.viewCached(ctx, use); answered {
			return err
		}
	}
	var ix *Index
	var answer error
	err := s.backend.Read(ctx, func(snapshot Snapshot) error {
		if ix = newIndex(snapshot); s.cache != nil {
			ix.store, *ix.facts = s, s.cache.factsOf(snapshot.Version())
		}
		if answer = use(ix); errors.Is(answer, ErrNotFound) {
			return nil
		}
		return answer
	})
	switch {
	case errors.Is(err, errNeedsWhole):
		if err := s.Preload(ctx); err != nil {
			return err
		}
		return s.view(ctx, use)
	case err != nil:
		return err
	case s.sharing.Load():
		s.cache.adopt(ix)
	}
	return answer
}

func (s *store) viewCached(ctx context.Context, use func(*Index) error) (answered bool, err error) {
	if err := s.follow(ctx); err != nil {
		return true, err
	}
	c := s.cache
	c.mu.RLock()
	defer c.mu.RUnlock()
	ix := &Index{joined: c.jobs, store: s, facts: c.facts.Load()}
	err = use(ix)
	return !ix.missed, err
}

// A version is what holds for the whole store between two writes. One that the cache has is complete.
type version struct {
	number     int64
	directory  *directory
	unfinished *[]graph.Gap
}

func (ix *Index) directory(ctx context.Context) (*directory, error) {
	if ix.facts.directory == nil {
		d, err := readDirectory(ctx, ix.snapshot)
		if err != nil {
			return nil, err
		}
		ix.facts.directory = d
	}
	return ix.facts.directory, nil
}

func (ix *Index) unfinished(ctx context.Context) ([]graph.Gap, error) {
	if ix.facts.unfinished == nil {
		gaps, err := unfinished(ctx, ix.snapshot)
		if err != nil {
			return nil, err
		}
		ix.facts.unfinished = &gaps
	}
	return *ix.facts.unfinished, nil
}

func readVersion(ctx context.Context, snapshot Snapshot) (*version, error) {
	ix := &Index{snapshot: snapshot, facts: &version{number: snapshot.Version()}}
	_, err := ix.directory(ctx)
	if err == nil {
		_, err = ix.unfinished(ctx)
	}
	return ix.facts, err
}
