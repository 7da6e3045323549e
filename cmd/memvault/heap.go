package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapLimit is the size up to which garbage may pile up.
const heapLimit = 256 << 20

// collectLate spares a process that is over in a moment most of its garbage collection.
func collectLate() {
	debug.SetGCPercent(400)
}

// limitHeap keeps a large heap from growing to a multiple of what is in use.
func limitHeap() {
	debug.SetMemoryLimit(heapLimit)
	liftLimitOnceFull()
}

// liftLimitOnceFull looks at the heap after each collection. With more in use
// than the limit allows, the collector would run without pause.
func liftLimitOnceFull() {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		if metrics.Read(live); live[0].Value.Uint64() < heapLimit*3/4 {
			liftLimitOnceFull()
			return
		}
		debug.SetMemoryLimit(math.MaxInt64)
		debug.SetGCPercent(50)
	}, struct{}{})
}
