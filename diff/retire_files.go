package diff

import "github.com/contract-gate/contract-gate/contract"

func (f *fileAccount) noteRemoved(was definition, context Context) {
	f.add(context, Removed, contract.Change{
		Kind: contract.SchemaRemoved, Summary: "the " + was.noun() + " " + was.label() + " was removed",
		Old: was.Place(), Forward: loss("whatever still uses it has no definition"),
	})
}
