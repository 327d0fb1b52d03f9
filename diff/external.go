package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// IsExternal reports whether another project holds the contract of a channel's topic: its policy
// says so, and no document of this project sends there.
func IsExternal(catalog *contract.Catalog, c *contract.Channel, policy Policy) bool {
	sendsHere := func(other *contract.Channel) bool { return other.Does(contract.Send) && !other.Service.Foreign() }
	return policy.External && !c.Does(contract.Send) && !slices.ContainsFunc(catalog.Meeting(c), sendsHere)
}
