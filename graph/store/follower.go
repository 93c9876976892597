package store

import "sync"

// A Follower derives something from a whole Index, such as the terms of a search. It is told of each change while
// nobody reads the index.
type Follower interface {
	TableChanged(name string)
	JobChanged(id string)
}

type follower struct {
	started sync.Once
	Follower
}

// Follower gives the one that the index has, and starts it if there is none. It needs the whole graph.
func (ix *Index) Follower(start func() Follower) (Follower, error) {
	if ix.snapshot != nil {
		return nil, errNeedsWhole
	}
	ix.follower.started.Do(func() { ix.follower.Follower = start() })
	return ix.follower.Follower, nil
}

func (f *follower) tableChanged(name string) {
	if f.Follower != nil {
		f.TableChanged(name)
	}
}

func (f *follower) jobChanged(id string) {
	if f.Follower != nil {
		f.JobChanged(id)
	}
}
