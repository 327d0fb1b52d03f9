package syntax

import "github.com/contract-gate/contract-gate/contract"

// Deprecation returns what a mapping says of its own retirement.
func (n *Node) Deprecation() contract.Deprecation {
	for _, key := range []string{"x-deprecated", "deprecated"} {
		if mark := n.Get(key); mark.True() {
			return contract.Deprecation{Origin: mark.Place(), Sunset: n.Get("x-sunset").Stated()}
		}
	}
	return contract.Deprecation{}
}
