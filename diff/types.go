package diff

import (
	"cmp"

	"github.com/contract-gate/contract-gate/contract"
)

// compareTypes accounts for the files whose types are compared as one set.
func (d *differ) compareTypes() {
	if d.base.Types == nil || d.head.Types == nil {
		d.compareWithoutSet()
		return
	}
	files := contract.Both(contract.Pair[*contract.Catalog]{d.base, d.head}, filesInSet)
	if len(files[contract.Old])+len(files[contract.New]) == 0 {
		return
	}
	for _, was := range files[contract.Old] {
		d.keep(d.fileContext(was))
	}
	for _, compared := range d.base.Types.Compare(d.head.Types, d.typesEnd) {
		was, now := files[contract.Old][compared.Keys[contract.Old]], files[contract.New][compared.Keys[contract.New]]
		d.files = append(d.files, contract.Pair[*contract.File]{was, now})
		context := d.fileContext(cmp.Or(was, now))
		if was == nil {
			context.promise, context.Paths[contract.Old] = promise{}, ""
		}
		context.Deleted = now == nil
		if now != nil {
			context.Paths[contract.New] = now.Path
		}
		for _, each := range compared.Changes {
			change := d.weighed(inContext(each, context))
			if AdditiveOutcome(each.Kind) != Pass {
				change.Twin = compared.HasTwin(each.Element)
				d.guardUses(change, compared, files[contract.Old])
			}
			if context.Policy.Mode != None {
				d.record(change)
			}
		}
	}
}

func filesInSet(catalog *contract.Catalog) map[string]*contract.File {
	files := make(map[string]*contract.File, len(catalog.Files))
	for _, file := range catalog.Files {
		if file.InSet {
			files[file.Key] = file
		}
	}
	return files
}

// guardUses holds a change that its own file may let through to the policy of each file that uses
// the type, so that an exemption does not spread.
func (d *differ) guardUses(change Change, compared contract.FileChanges, files map[string]*contract.File) {
	if outcome, _ := Judge(&change); !d.Varies || outcome >= Unproven && !change.Policy.Lenient {
		return
	}
	for _, key := range compared.Users(change.Element) {
		user := change
		user.File, user.Policy, user.Indirect = files[key].Name, d.policyFor("", files[key].Path), true
		user.promise, user.Paths[contract.Old] = promise{holder: files[key]}, files[key].Path
		if user.Policy.Mode != None {
			d.record(user)
		}
	}
}

// compareWithoutSet is for a head that was put together by hand, and has no types at all.
func (d *differ) compareWithoutSet() {
	for _, was := range d.base.Files {
		if was.InSet && len(filesInSet(d.head)) == 0 {
			d.add(d.fileContext(was), Removed, contract.Change{
				Kind: contract.SchemaRemoved, Summary: "the schema " + was.Key + " was removed", Old: was.Source.Start(),
			})
		}
	}
}
