package main

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
)

// A sizeValue is a flag that takes 64MB or 2GiB.
type sizeValue int

func (v *sizeValue) Type() string   { return "size" }
func (v *sizeValue) String() string { return humanize.Bytes(uint64(*v)) }

func (v *sizeValue) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if _, notBare := strconv.ParseFloat(text, 64); err != nil || size > math.MaxInt/2 || size > 0 && notBare == nil {
		return errors.New("give a size with its unit, such as 64MB or 2GB")
	}
	*v = sizeValue(size)
	return nil
}

// keepMemoryNear holds a server to little more than its cache. Go would let the heap double between collections, and
// keep for minutes what one large answer took.
func keepMemoryNear(ctx context.Context, cache int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const (
		leastGarbage = 32 << 20 // or small heaps would be collected all the time
		slack        = 72 << 20
	)
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	var released time.Time
	percent := 0
	for tick := time.Tick(100 * time.Millisecond); ; {
		metrics.Read(samples)
		live, held := int(samples[0].Value.Uint64()), int(samples[1].Value.Uint64()-samples[2].Value.Uint64())
		if wanted := max(20, 100*leastGarbage/max(live, leastGarbage/2)); wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
		if held > cache+slack && time.Since(released) > time.Second {
			debug.FreeOSMemory()
			released = time.Now()
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}
