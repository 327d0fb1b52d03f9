package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector trades memory for time, since nearly all that a run allocates lives until it
// ends. It runs again after each collection, and a large heap gets less room to grow.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const leastPercent, mostPercent, room = 150, 400, 64 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(leastPercent, min(mostPercent, 100*room/(1+live[0].Value.Uint64())))))
	runtime.AddCleanup(new(*int), func(struct{}) { tuneCollector() }, struct{}{})
}

// boundMemory keeps the collector from letting garbage grow to a multiple of the table of event IDs.
func boundMemory() {
	const streaming = 76 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		debug.SetMemoryLimit(streaming + 2*int64(stats.HeapAlloc))
	}
}
