package avro

import (
	"cmp"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// deref follows references, and counts a file that does not parse as a fault of the schema.
func (c *compiler) deref(at *syntax.Node) (*syntax.Node, *contract.Gap) {
	ref := at.Ref()
	if ref == nil {
		return at, nil
	}
	file, gap := c.Locate(ref)
	if gap == nil {
		_, gap = c.Parse(file, contract.InvalidSchema)
	}
	if gap != nil {
		return nil, gap
	}
	target, gap := c.Deref(at)
	if gap != nil || !isProtocol(target) {
		return target, gap
	}
	delete(c.Used, target) // one type is not all that the file promises
	return c.mainOf(target, ref)
}

func (c *compiler) byName(n *syntax.Node, namespace string) *avroType {
	if slices.Contains(primitives, n.Text) {
		return &avroType{at: n, kind: n.Text}
	}
	names := []string{qualify(namespace, n.Text), n.Text}
	for _, name := range names {
		known := c.named[name]
		if known != nil {
			return known
		}
	}
	for _, find := range []func(string, *syntax.File) *syntax.Node{c.inScope, c.anywhere} {
		for _, name := range names {
			found := find(name, n.File)
			if found != nil {
				return c.compileFound(n, found, name)
			}
		}
	}
	return c.unknownName(n, names[0])
}

// scopes returns the files whose own types and imports a name in a file can mean. The schema's own
// file counts too, since an imported file may use what its importer has.
func (c *compiler) scopes(from *syntax.File) []*syntax.File {
	return slices.DeleteFunc(slices.Compact([]*syntax.File{from, c.home}), func(file *syntax.File) bool {
		return !slices.Contains(Extensions, file.Extension())
	})
}

func (c *compiler) inScope(name string, from *syntax.File) *syntax.Node {
	for _, file := range c.scopes(from) {
		found := c.library.namesIn(file)[name]
		if found != nil {
			return found
		}
		for _, root := range c.importsIn(file).roots {
			found = c.library.namesIn(root.File)[name]
			if found != nil {
				return found
			}
		}
	}
	return nil
}

func (c *compiler) anywhere(name string, from *syntax.File) *syntax.Node {
	noteSearch(c.Reader)
	return c.library.nearest(name, from)
}

func (c *compiler) compileFound(use, found *syntax.Node, name string) *avroType {
	c.Touched[found.File.Path] = true
	c.Reach(found)
	if precedes(use, found) && !declaresTypes(use.File) {
		c.report(use, "define it where it is first used", "%s is used before it is defined", name)
	}
	return c.compileTarget(found, namespaceOf(name))
}

func precedes(a, b *syntax.Node) bool { return a.File == b.File && a.Range().Start < b.Range().Start }

func (c *compiler) unknownName(n *syntax.Node, fullName string) *avroType {
	hasMissingImport := func(file *syntax.File) bool { return len(c.importsIn(file).missing) > 0 }
	var t *avroType
	if slices.ContainsFunc(c.scopes(n.File), hasMissingImport) { // which is reported
		t = c.unread(n, &contract.Gap{Origin: n.Place()})
	} else {
		candidates := slices.Concat(primitives, slices.Sorted(maps.Keys(c.named)))
		help := cmp.Or(suggest.DidYouMean(n.Text, candidates), suggest.DidYouMean(fullName, candidates),
			"define it here or in another Avro file")
		t = c.fail(n, help, "there is no Avro type %q", n.Text)
	}
	t.label, t.gap.What = n.Text, fullName
	return t
}

// isCopy reports whether two definitions of a name mean the same. Those of two files may differ in
// their notation, and in which of their types they spell out.
func (c *compiler) isCopy(known *avroType, n *syntax.Node) bool {
	if alike(known.at, n) {
		return true
	}
	if known.at.File == n.File {
		return false
	}
	if c.comparesCopies { // if the copies of an inner type differ, the texts do
		return true
	}
	texts := contract.Both(contract.Pair[*syntax.Node]{known.at, n}, func(at *syntax.Node) string {
		alone := c.library.compiler(syntax.NewReader(c.Tree), at)
		alone.comparesCopies = true
		text := export(alone.compile(at, namespaceOf(known.name)), nil)
		alone.Problems = nil
		c.Include(alone.Reader)
		return text
	})
	return texts[0] == texts[1]
}
