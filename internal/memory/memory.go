// Package memory holds every adjustment to Go's garbage collector. BenchmarkOneRun shows what each of a command's is
// worth, and `make bench` a server's. GOGC or GOMEMLIMIT turns them off.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

func isSetByUser() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// A tuning says which adjustments are made.
type tuning struct {
	roomy     bool // a small heap has room for garbage all the same
	hugePages bool // under that room
	lean      bool // a large heap keeps less garbage than usual
}

const (
	room        = 64 << 20 // for garbage
	largeHeap   = 256 << 20
	leanPercent = 50
)

// ForOneRun suits a command that holds its whole input and then ends.
func ForOneRun() {
	if !isSetByUser() {
		tuning{roomy: true, hugePages: true, lean: true}.apply()
	}
}

func (t tuning) apply() {
	if t.hugePages {
		debug.SetGCPercent(-1)
		preferHugePages(room)
	}
	t.follow(0)
}

// percent gives the garbage to allow, as a share of the live heap.
func (t tuning) percent(live int) int {
	const leastHeap = 4 << 20 // Go takes a smaller one to be this large
	switch {
	case t.lean && live > largeHeap:
		return leanPercent
	case t.roomy:
		return max(100, room/(max(live, leastHeap)/100))
	}
	return 100
}

// follow sets the collector's pace, now and after each cycle.
func (t tuning) follow(live int) {
	debug.SetGCPercent(t.percent(live))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		t.follow(int(sample[0].Value.Uint64()))
	}, struct{}{})
}
