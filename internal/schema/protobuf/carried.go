package protobuf

import (
	"maps"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// cargo is the types that a revision's topics carry. They are judged with those topics, unless
// something else depends on them too.
type cargo struct {
	set *Set
	// holders has an entry for each carried type: the carried messages that have a field of it.
	holders map[*definition][]*definition
	// mentions holds the files in which each spelling of a carried type stands.
	mentions func() map[string][]*syntax.File
	needs    parallel.Memo[*syntax.File, map[*definition]bool]
	needed   parallel.Memo[*definition, bool]
}

func newCargo(set *Set, payloads []contract.Schema) *cargo {
	c := &cargo{set: set, holders: map[*definition][]*definition{}}
	c.mentions = sync.OnceValue(c.findMentions)
	for _, payload := range payloads {
		if schema, ok := payload.(*Schema); ok {
			c.carry(schema.root)
		}
	}
	return c
}

func (c *cargo) carries(d *definition) bool {
	_, carried := c.holders[d]
	return carried
}

func (c *cargo) carry(n named) {
	if c.carries(n.definition) {
		return
	}
	c.holders[n.definition] = nil
	for _, m := range n.members() {
		if target := m.target.definition; target != nil {
			c.carry(m.target)
			c.holders[target] = append(c.holders[target], n.definition)
		}
	}
}

func (c *cargo) findMentions() map[string][]*syntax.File {
	names, found := nameSet{}, map[string][]*syntax.File{}
	for d := range c.holders {
		names.add(d.name)
	}
	for _, key := range slices.Sorted(maps.Keys(c.set.files)) {
		source := c.set.files[key]
		for word := range words(source.Source.Text) {
			if word = undotted(word); names[string(word)] == nil {
				continue
			}
			if files := found[string(word)]; len(files) == 0 || files[len(files)-1] != source {
				found[string(word)] = append(files, source)
			}
		}
	}
	return found
}

// usedElsewhere reports whether an rpc, or a message that no topic carries, leads to a carried type.
func (c *cargo) usedElsewhere(d *definition) bool {
	queue, seen := []*definition{d}, map[*definition]bool{d: true}
	for i := 0; i < len(queue); i++ { // a type adds its holders
		if c.needed.Get(queue[i], func() bool { return c.namedElsewhere(queue[i]) }) {
			return true
		}
		for _, holder := range c.holders[queue[i]] {
			if !seen[holder] {
				seen[holder], queue = true, append(queue, holder)
			}
		}
	}
	return false
}

func (c *cargo) namedElsewhere(d *definition) bool {
	for spelling := range spellings(d.name) {
		for _, source := range c.mentions()[spelling] {
			if c.needs.Get(source, func() map[*definition]bool { return c.needsOf(c.set.library.unit(source)) })[d] {
				return true
			}
		}
	}
	return false
}

// needsOf returns the types that a file's rpcs and uncarried messages name.
func (c *cargo) needsOf(u *unit) map[*definition]bool {
	needs := map[*definition]bool{}
	for _, d := range u.types {
		if !c.carries(d) {
			for _, f := range d.fields {
				needs[u.typeOf(f).definition] = true
			}
		}
	}
	for _, s := range u.services {
		for _, m := range s.methods {
			for _, name := range m.types {
				needs[u.resolve(u.pkg, name).definition] = true
			}
		}
	}
	return needs
}
