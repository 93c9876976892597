// Package parallel spreads numbered pieces of work over all processors.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below n.
func Each(n int, work func(i int)) { _ = Until(context.Background(), n, work) }

// Until is Each until ctx ends. It leaves no index out below one that it has begun. A panic in work is raised again in
// the caller, where a server can survive it.
func Until(ctx context.Context, n int, work func(i int)) error {
	var next atomic.Int64
	var fault atomic.Pointer[error]
	run := func() {
		err := caught(func() error {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					break
				}
				work(i)
			}
			return nil
		})
		if err != nil {
			fault.Store(&err)
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(run)
	}
	run()
	others.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

// InOrder is Until with each outcome handed to take, in order and one at a time. Work waits rather than run far
// ahead of take, which bounds the memory held. Work must not panic.
func InOrder[T any](ctx context.Context, n int, work func(i int) T, take func(T) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	window := min(n, 32*runtime.GOMAXPROCS(0))
	var (
		mu      sync.Mutex
		room    = sync.NewCond(&mu)
		waiting = make([]*T, window)
		taken   int
		taking  bool
	)
	_ = Until(ctx, n, func(i int) {
		mu.Lock()
		for i >= taken+window {
			room.Wait()
		}
		mu.Unlock()
		outcome := work(i)

		// Whoever finishes the next outcome takes it, while it is still in that processor's cache.
		mu.Lock()
		defer mu.Unlock()
		if waiting[i%window] = &outcome; taking {
			return
		}
		for taking = true; waiting[taken%window] != nil; taken++ {
			next := waiting[taken%window]
			waiting[taken%window] = nil
			mu.Unlock()
			if ctx.Err() == nil {
				if err := caught(func() error { return take(*next) }); err != nil {
					cancel(err)
				}
			}
			mu.Lock()
			room.Broadcast()
		}
		taking = false
	})
	return context.Cause(ctx)
}

// caught turns a panic into an error that holds its stack.
func caught(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v\n\n%s", cause, debug.Stack())
		}
	}()
	return do()
}
