package jsonschema

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// scope is the dynamic anchors in force, as a list. The outermost binding of a name stays.
type scope struct {
	outer  *scope
	name   string
	target *syntax.Node
}

func (s *scope) find(name string) *syntax.Node {
	for ; s != nil; s = s.outer {
		if s.name == name {
			return s.target
		}
	}
	return nil
}

// recursiveAnchor is the name under which $recursiveAnchor is bound.
const recursiveAnchor = ""

// resourceIndex holds the identifiers of one file.
type resourceIndex struct {
	byURL   map[string]*syntax.Node
	anchors map[anchorKey]*syntax.Node
	dynamic map[*syntax.Node][]scope
}

type anchorKey struct {
	resource *syntax.Node
	name     string
}

// identifier returns a schema's $id, split at the #.
func identifier(at *syntax.Node, dialect Dialect) (location, anchor string) {
	name := "$id"
	if dialect == Draft4 {
		name = "id"
	}
	id := at.Get(name)
	if !id.Is(syntax.String) || dialect < Draft2019 && at.Ref() != nil && at.Parent != nil {
		return "", ""
	}
	location, anchor, _ = strings.Cut(id.Text, "#")
	return location, anchor
}

// startsResource reports whether "#" means this node for the references inside it.
func startsResource(at *syntax.Node, dialect Dialect) bool {
	if at.Parent == nil {
		return true
	}
	location, _ := identifier(at, dialect)
	return location != "" && dialect == dialect.draft()
}

func resourceRoot(at *syntax.Node, dialect Dialect) *syntax.Node {
	for !startsResource(at, dialect) {
		at = at.Parent
	}
	return at
}

func baseURL(at *syntax.Node, dialect Dialect) *url.URL {
	return baseFrom(&url.URL{Scheme: "file", Path: "/" + at.File.Path}, at, dialect)
}

// baseFrom returns what the IDs around a node make of the URL that its file was read from.
func baseFrom(base *url.URL, at *syntax.Node, dialect Dialect) *url.URL {
	at = resourceRoot(at, dialect)
	if at.Parent != nil {
		base = baseFrom(base, at.Parent, dialect)
	}
	location, _ := identifier(at, dialect)
	return join(base, location)
}

func join(base *url.URL, location string) *url.URL {
	if joined, err := base.Parse(location); err == nil && location != "" {
		return joined
	}
	return base
}

func (c *Compiler) index(at *syntax.Node, dialect Dialect) *resourceIndex {
	top := at.Top()
	if c.indexes[top] == nil {
		c.indexes[top] = newResourceIndex(top, dialect)
	}
	return c.indexes[top]
}

func newResourceIndex(top *syntax.Node, dialect Dialect) *resourceIndex {
	x := &resourceIndex{map[string]*syntax.Node{}, map[anchorKey]*syntax.Node{}, map[*syntax.Node][]scope{}}
	x.add(top, top, dialect, false)
	return x
}

// add indexes everything under a node. Named is set where keys are the user's names.
func (x *resourceIndex) add(at, resource *syntax.Node, dialect Dialect, named bool) {
	if !named && at.Is(syntax.Map) {
		dialect = dialectAt(at, dialect)
		location, anchor := identifier(at, dialect)
		if startsResource(at, dialect) {
			resource = at
		}
		if location != "" && resource == at {
			x.byURL[baseURL(at, dialect).String()] = at
		} else if syntax.IsURL(location) {
			x.byURL[location] = at
		}
		dynamic := at.Get("$dynamicAnchor").Scalar()
		for _, name := range []string{anchor, at.Get("$anchor").Scalar(), dynamic} {
			if name != "" {
				x.anchors[anchorKey{resource, name}] = at
			}
		}
		if dynamic != "" || at == resource && at.Get("$recursiveAnchor").True() {
			x.dynamic[resource] = append(x.dynamic[resource], scope{name: dynamic, target: at})
		}
	}
	for _, item := range at.Items {
		spec, isKeyword := keywordSpecs[item.Name]
		isKeyword = isKeyword && !named
		if !isKeyword || spec.form >= aSchema {
			x.add(item, resource, dialect, isKeyword && (spec.form == aSchemaMap || spec.form == aPatternMap || spec.form == aDependencyMap))
		}
	}
}

// enter binds the dynamic anchors of a resource. Compiling a node once for each scope makes
// dynamic references plain ones.
func (c *Compiler) enter(at *syntax.Node, dialect Dialect, s *scope) *scope {
	if dialect < Draft2019 || !startsResource(at, dialect) {
		return s
	}
	for _, binding := range c.index(at, dialect).dynamic[at] {
		if s.find(binding.name) == nil {
			binding.outer = s
			if c.scopes[binding] == nil {
				c.scopes[binding] = &binding
			}
			s = c.scopes[binding]
		}
	}
	return s
}

func (c *Compiler) resolve(ref *syntax.Node, dialect Dialect, dynamic *scope) (*syntax.Node, *contract.Gap) {
	location, fragment, _ := strings.Cut(ref.Text, "#")
	resource, gap := c.findResource(ref, location, dialect)
	if gap != nil {
		return nil, gap
	}
	if ref.Name == "$recursiveRef" && resource.Get("$recursiveAnchor").True() {
		return cmp.Or(dynamic.find(recursiveAnchor), resource), nil
	}
	if fragment != "" && fragment[0] != '/' {
		if target := c.index(resource, dialect).anchors[anchorKey{resource, fragment}]; target != nil {
			if ref.Name == "$dynamicRef" && target.Get("$dynamicAnchor").Scalar() == fragment {
				return cmp.Or(dynamic.find(fragment), target), nil
			}
			return target, nil
		}
	}
	if location == "" {
		return c.reader.Descend(ref, pointerRoot(ref, resource, fragment))
	}
	return c.reader.Descend(ref, resource)
}

// pointerRoot returns where a local pointer starts. People paste schemas with an $id into larger
// files, and then point from either top; whichever has the target is the one meant.
func pointerRoot(ref, resource *syntax.Node, fragment string) *syntax.Node {
	steps, _ := contract.SplitPointer(fragment)
	if len(steps) == 0 || resource.Step(steps[0]) != nil {
		return resource
	}
	for outer := ref.Parent; outer != nil; outer = outer.Parent {
		if (outer.Parent == nil || outer.Get("$id") != nil || outer.Get("$schema") != nil) && outer.Step(steps[0]) != nil {
			return outer
		}
	}
	return resource
}

func (c *Compiler) findResource(ref *syntax.Node, location string, dialect Dialect) (*syntax.Node, *contract.Gap) {
	if location == "" {
		return resourceRoot(ref.Parent, dialect), nil
	}
	base := baseURL(ref.Parent, dialect)
	wanted := join(base, location)
	if dialect == dialect.draft() || syntax.IsURL(location) {
		if embedded := c.index(ref, dialect).byURL[wanted.String()]; embedded != nil && wanted != base {
			return embedded, nil
		}
	}
	if !c.reader.LeadsToFile(ref) {
		beside := c.besideByID(ref.File, location, base, wanted)
		if beside == nil || statesAnotherID(beside, wanted) {
			holder := c.reader.Identified(ref, idsMeantBy(ref, dialect))
			if holder != nil {
				return holder, nil
			}
		}
		if beside != nil {
			return c.reader.Parse(beside, contract.InvalidSchema)
		}
	}
	file, gap := c.reader.Locate(ref)
	if gap != nil {
		return nil, gap
	}
	return c.reader.Parse(file, contract.InvalidSchema)
}

func statesAnotherID(file *syntax.File, wanted *url.URL) bool {
	root, _ := file.Parse()
	stated := statedID(root)
	return stated != "" && canonical(join(wanted, stated)) != canonical(wanted)
}

// besideByID finds a schema that is referred to by a URL beside the referrer's own $id, in the
// file of that name beside the referrer.
func (c *Compiler) besideByID(from *syntax.File, location string, base, wanted *url.URL) *syntax.File {
	rest, beside := strings.CutPrefix(wanted.String(), join(base, ".").String())
	if !beside || !syntax.IsURL(location) || base.Scheme == "file" || len(c.reader.Candidates(from, location)) > 0 {
		return nil
	}
	file, _ := c.reader.Open(path.Join(path.Dir(from.Path), rest))
	return file
}
