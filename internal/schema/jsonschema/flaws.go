package jsonschema

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// flaw is a malformed part of a schema.
type flaw struct {
	// what is the part's text, and pointer where it stands in its file.
	what, pointer string
	at            contract.Origin
}

// flaws are those of one side.
type flaws struct {
	all []flaw
	// count is by what, and placed by pointer and what.
	count    map[string]int
	placed   map[[2]string]bool
	pointers map[string]bool
}

func flawsOf(root *node) *flaws {
	found := &flaws{count: map[string]int{}, placed: map[[2]string]bool{}, pointers: map[string]bool{}}
	add := func(f flaw) {
		found.all = append(found.all, f)
		found.count[f.what]++
		found.placed[[2]string{f.pointer, f.what}], found.pointers[f.pointer] = true, true
	}
	root.reach(map[*node]bool{}, func(n *node) {
		for _, at := range n.flaws {
			add(flaw{at.Name + ": " + solver.Canonical(at.Value()), contract.Pointer(at.Path()), at.Place()})
		}
		if n.gap != nil && n.gap.Broken {
			add(flaw{n.gap.What, contract.Pointer(n.at.Path()), n.gap.Origin})
		}
	})
	return found
}

// lostSome reports whether some flaw is rarer on another side.
func (f *flaws) lostSome(other *flaws) bool {
	for what, count := range f.count {
		if other.count[what] < count {
			return true
		}
	}
	return false
}

// compareFlaws reports the malformed parts that only one side has. It returns whether there are
// none, which is when the two sides can be compared as wholes.
func (c *comparison) compareFlaws() bool {
	sides := contract.Both(c.roots, flawsOf)
	was, now := sides[contract.Old], sides[contract.New]
	before := len(c.edits)
	for _, f := range was.all {
		if now.count[f.what] == 0 {
			change := contract.Change{
				Kind: contract.Repaired, Summary: "a faulty part of the schema was mended", Before: f.what, Old: f.at,
			}
			c.edits = append(c.edits, &edit{Change: change, judged: true})
		}
	}
	lostSome := was.lostSome(now)
	for _, f := range now.all {
		// A flaw that the old side has elsewhere may have moved or been copied, but may not replace another.
		spreads := lostSome && now.count[f.what] > was.count[f.what]
		replaces := !was.placed[[2]string{f.pointer, f.what}] && (was.pointers[f.pointer] || spreads)
		if was.count[f.what] == 0 || replaces {
			change := contract.Change{
				Kind: contract.Undecided, Summary: "the schema has a new faulty part", After: f.what, New: f.at,
			}
			change.SetBothWays(contract.Unknown, "this part is not a valid schema; `contract-gate lint` says why")
			c.edits = append(c.edits, &edit{Change: change, judged: true})
		}
	}
	return len(c.edits) == before
}
