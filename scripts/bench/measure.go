package main

import (
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A timing keeps the first run apart, because it meets cold caches.
type timing struct{ first, median time.Duration }

func (t timing) String() string {
	if t.median == t.first {
		return duration(t.first)
	}
	return duration(t.median) + " (" + duration(t.first) + ")"
}

// measure runs work once, and then again for a while: at least three times, unless it is slow. After each run,
// untimed, it checks.
func measure(work, check func() error) (timing, error) {
	const slow = time.Second
	var times []time.Duration
	for total := time.Duration(0); len(times) < 4 && total < slow || total < *repeatFor; {
		start := time.Now()
		if err := work(); err != nil {
			return timing{}, err
		}
		took := time.Since(start)
		if times = append(times, took); len(times) > 1 {
			total += took
		}
		if err := check(); err != nil || times[0] > 3*slow {
			return timing{first: took, median: took}, err
		}
	}
	warm := slices.Sorted(slices.Values(times[1:]))
	return timing{times[0], warm[len(warm)/2]}, nil
}

const clients = 32

// crowd has many clients ask again and again, each with the function that newClient gives it.
func crowd(record recorder, via string, newClient func() func() error) error {
	var answered atomic.Int64
	var group errgroup.Group
	start := time.Now()
	for range clients {
		ask := newClient()
		group.Go(func() error {
			for time.Since(start) < 4**repeatFor {
				if err := ask(); err != nil {
					return err
				}
				answered.Add(1)
			}
			return nil
		})
	}
	err := group.Wait()
	record(via+rowCrowd, "%.0f a second", float64(answered.Load())/time.Since(start).Seconds())
	return err
}
