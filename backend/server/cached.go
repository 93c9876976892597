package server

import (
	"context"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A cached value is computed from the whole store, and again only after a write.
type cached[T any] struct {
	mutex   sync.Mutex
	known   bool
	version int64
	value   T
}

// get shares its result between callers, who must not change it.
func (c *cached[T]) get(ctx context.Context, db store.Reader, compute func(context.Context) (T, error)) (value T, err error) {
	version, err := db.Version(ctx)
	if err != nil {
		return value, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.known || c.version != version {
		c.value, err = compute(ctx)
		c.known, c.version = err == nil, version
	}
	return c.value, err
}
