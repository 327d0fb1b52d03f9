// Package parallel spreads independent work over the cores and keeps its results in order.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns the result of work for each item, in the order of the items.
func Map[T, R any](items []T, work func(T) R) []R {
	return MapOn(runtime.GOMAXPROCS(0), items, work)
}

// MapOn is Map with a given number of workers, for work that waits.
func MapOn[T, R any](workers int, items []T, work func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			results[i] = work(items[i])
		}
	}
	var group sync.WaitGroup
	for range min(workers, len(items)) - 1 {
		group.Go(drain)
	}
	drain()
	group.Wait()
	return results
}

// Memo computes the value of each key once, even when several goroutines ask for it together.
// The zero Memo is ready to use.
type Memo[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	once  sync.Once
	value V
}

// Get returns the value of key. Compute must not ask for the same key.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	e := m.entries[key]
	if e == nil {
		if m.entries == nil {
			m.entries = map[K]*entry[V]{}
		}
		e = &entry[V]{}
		m.entries[key] = e
	}
	m.mu.Unlock()
	e.once.Do(func() { e.value = compute() })
	return e.value
}
