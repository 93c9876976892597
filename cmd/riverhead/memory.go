package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// collectLazily suits a command that holds its whole input and then ends. The collector, whose first cycles would come
// close together, waits until the heap is worth collecting; once the heap is large, it keeps less garbage than usual.
func collectLazily() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstAtMegabytes = 64
	debug.SetGCPercent(-1)
	preferHugePages(firstAtMegabytes << 20)
	debug.SetGCPercent(100 * firstAtMegabytes / 4) // Go's first cycle is at 4 MB times this share
	afterNextCycle()
}

func afterNextCycle() {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		const large = 1 << 30
		var stats runtime.MemStats
		if runtime.ReadMemStats(&stats); stats.HeapAlloc > large {
			debug.SetGCPercent(50)
			return
		}
		debug.SetGCPercent(100)
		afterNextCycle()
	}, struct{}{})
}
