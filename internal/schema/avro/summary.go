package avro

import (
	"sync"

	"github.com/contract-gate/contract-gate/contract"
)

// summary is what is known of a named type with all that it holds. It is worked out once, so that
// the many types that use one do not each walk it again.
type summary struct {
	digest     func() uint64
	deprecates func() bool
}

// summarize gives a summary to each named type that leads to no cycle. One on a cycle would wait
// for itself.
func (c *compiler) summarize() {
	entered := map[*avroType]bool{}
	for _, t := range c.named {
		t.summarize(entered)
	}
}

// summarize reports whether a type leads to no cycle.
func (t *avroType) summarize(entered map[*avroType]bool) bool {
	if t == nil {
		return true
	}
	if entered[t] {
		return t.summary != nil
	}
	if t.name != "" {
		entered[t] = true
	}
	finite := t.element.summarize(entered)
	for _, branch := range t.branches {
		finite = branch.summarize(entered) && finite
	}
	for _, f := range t.fields {
		finite = f.of.summarize(entered) && finite
	}
	if finite && t.name != "" {
		t.summary = newSummary(t)
	}
	return finite
}

func newSummary(t *avroType) *summary {
	return &summary{
		digest:     sync.OnceValue(func() uint64 { return contract.Hash(exportAs(t, nil, true)) }),
		deprecates: sync.OnceValue(func() bool { return t.holdsDeprecations(map[*avroType]bool{t: true}) }),
	}
}

// isSameAs reports whether two types are known to be equal, without a walk through them.
func (t *avroType) isSameAs(other *avroType) bool {
	return t.summary != nil && other.summary != nil && t.summary.digest() == other.summary.digest()
}
