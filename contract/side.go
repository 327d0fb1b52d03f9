package contract

// Side is one of the two things that are compared.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

// Sides lists both sides.
var Sides = [2]Side{Old, New}

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

func (s Side) String() string { return [...]string{"old", "new"}[s] }

// Pair holds something for each side.
type Pair[T any] [2]T

// Both applies a function to each side of a pair.
func Both[T, R any](p Pair[T], f func(T) R) Pair[R] { return Pair[R]{f(p[Old]), f(p[New])} }
