package syntax

import "github.com/contract-gate/contract-gate/contract"

// Deprecation returns what a mapping says of its own retirement.
func (n *Node) Deprecation() contract.Deprecation {
	for _, key := range []string{"x-deprecated", "deprecated"} {
		if mark := n.Get(key); mark.True() {
			return contract.Deprecation{Origin: mark.Place(), Sunset: sunsetOf(n.Get("x-sunset"))}
		}
	}
	return contract.Deprecation{}
}

// sunsetOf keeps a list or a mapping as its text, so that it does not pass for no sunset at all.
func sunsetOf(stated *Node) contract.Text {
	if stated.Is(List) || stated.Is(Map) {
		return contract.Text{Origin: stated.Place(), Value: string(stated.JSON())}
	}
	return stated.Stated()
}
