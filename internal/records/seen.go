package records

import (
	"hash/crc32"
	"hash/fnv"
	"math/bits"
)

// seenIDs remembers event IDs in a fixed amount of memory. Each takes eight bytes: 40 bits of the
// ID's hash beside those that chose its slot, and 24 of its payload's.
type seenIDs struct {
	slots []uint64
	used  int
	// forgotten is set once the table has been full and begun again.
	forgotten bool
}

const (
	// RememberedIDs is how many event IDs are compared with each other.
	RememberedIDs = 6_000_000
	idSlots       = 7_000_000
	payloadBits   = 24
)

// sighting is an event ID with its payload, as hashes.
type sighting struct {
	slot  uint32
	entry uint64
}

func sight(topic, id string, payload []byte) sighting {
	hash := fnv.New64a()
	hash.Write([]byte(topic + "\x00" + id))
	// FNV leaves the last bytes badly mixed, and IDs often differ only there.
	high, low := bits.Mul64(hash.Sum64(), 0x9E3779B97F4A7C15)
	mixed := high ^ low
	return sighting{
		slot:  uint32(mixed % idSlots),
		entry: (mixed>>payloadBits|1)<<payloadBits | uint64(crc32.ChecksumIEEE(payload))&(1<<payloadBits-1),
	}
}

// add reports whether the ID was seen before, and if so whether with the same payload.
func (s *seenIDs) add(v sighting) (repeated, samePayload bool) {
	if s.slots == nil {
		s.slots = make([]uint64, idSlots)
	}
	if s.used == RememberedIDs {
		clear(s.slots)
		s.used, s.forgotten = 0, true
	}
	for i := v.slot; ; i = (i + 1) % idSlots {
		if s.slots[i] == 0 {
			s.slots[i] = v.entry
			s.used++
			return false, false
		}
		if s.slots[i]>>payloadBits == v.entry>>payloadBits {
			return true, s.slots[i] == v.entry
		}
	}
}
