package memory

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	leastGarbage = 24 << 20 // between two collections, or a small heap would be collected all the time
	besideCache  = 64 << 20 // of the memory that Go holds
)

// KeepNear holds a server to little more than its cache. Go would let the heap double between collections, and
// keep for minutes what one large answer took.
func KeepNear(ctx context.Context, cache int) {
	if isSetByUser() {
		return
	}
	var before heapState
	var next time.Time
	for tick := time.Tick(100 * time.Millisecond); ; {
		now := readHeapState()
		if now.live != before.live {
			debug.SetGCPercent(max(20, 100*leastGarbage/max(now.live, leastGarbage/2)))
		}
		// While a large answer is being made, there is nothing to release.
		const little = 1 << 20
		isAnswering := now.live > cache+besideCache && now.allocated-before.allocated > little
		if before = now; now.held > cache+besideCache && !isAnswering && now.time.After(next) {
			debug.FreeOSMemory()
			next = time.Now().Add(max(time.Second, 10*time.Since(now.time))) // so that it takes at most a tenth of the time
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// A heapState is in bytes.
type heapState struct {
	live      int // at the last collection
	held      int // from the system
	allocated int // ever
	time      time.Time
}

func readHeapState() heapState {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int { return int(samples[i].Value.Uint64()) }
	return heapState{value(0), value(1) - value(2), value(3), time.Now()}
}

// GiveBack returns to the system what an ingest inside a server has left behind.
func GiveBack() { debug.FreeOSMemory() }
