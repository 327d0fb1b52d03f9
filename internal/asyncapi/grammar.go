package asyncapi

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// version is ten times the major version plus the minor one.
type version int

const (
	v20 version = 20 + iota
	v21
	v22
	v23
	v24
	v25
	v26
	v30 version = 30
	v31 version = 31
)

func (v version) String() string { return fmt.Sprintf("%d.%d", v/10, v%10) }

// form checks that a node is what the specification asks for at its place.
type form func(d *document, n *syntax.Node)

// field is a key of an object, in the versions that have it.
type field struct {
	form         form
	since, until version
	needed       bool
}

type fields map[string]field

func optional(f form) field { return field{form: f, since: v20, until: v31} }
func required(f form) field { return field{form: f, since: v20, until: v31, needed: true} }

func (f field) from(v version) field { f.since = v; return f }
func (f field) in2() field           { f.until = v26; return f }
func (f field) in3() field           { return f.from(v30) }

func (f fields) with(more fields) fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (d *document) invalid(n *syntax.Node, code, help, format string, args ...any) {
	d.ReportWithHelp(n.Problem(contract.InvalidDocument, code, format, args...), help)
}

func nameOf(n *syntax.Node) string {
	switch {
	case n.Parent.Is(syntax.List):
		return "each entry of " + nameOf(n.Parent)
	case n.Parent == nil:
		return "the file"
	}
	return strconv.Quote(n.Name)
}

// expect follows a reference, and returns the node if it is of a kind.
func (d *document) expect(n *syntax.Node, kind syntax.Kind) *syntax.Node {
	if ref := n.Get("$ref"); ref != nil && !ref.Is(syntax.String) {
		d.invalid(ref, "type", "quote it: a bare # starts a comment in YAML", "$ref must be a string, not %s", ref.Kind)
		return nil
	}
	n, _ = d.Deref(n)
	if n == nil || n.Is(kind) {
		return n
	}
	help := "write " + kind.String() + " here"
	if kind == syntax.String && n.Kind < syntax.List && n.Kind != syntax.Null {
		help = "put it in quotes"
	}
	d.invalid(n, "type", help, "%s must be %s, not %s", nameOf(n), kind, n.Kind)
	return nil
}

func anything(*document, *syntax.Node) {}

func boolean(d *document, n *syntax.Node) { d.expect(n, syntax.Bool) }

func text(d *document, n *syntax.Node) { d.expect(n, syntax.String) }

// prose may be a reference to a file of text.
func prose(d *document, n *syntax.Node) {
	if ref := n.Ref(); ref != nil && !strings.Contains(ref.Text, "#") {
		d.Locate(ref)
		return
	}
	text(d, n)
}

// label is a string that people leave unquoted when it looks like a number, such as a version.
func label(d *document, n *syntax.Node) {
	if !n.Is(syntax.Number) || syntax.Extension(n.File.Path) == ".json" {
		text(d, n)
	}
}

func textThat(what string, fits func(string) bool) form {
	return func(d *document, n *syntax.Node) {
		if n = d.expect(n, syntax.String); n != nil && !fits(n.Text) {
			d.invalid(n, "value", "write "+what, "%s must be %s, and is %q", nameOf(n), what, n.Text)
		}
	}
}

func oneOf(values ...string) form {
	return func(d *document, n *syntax.Node) {
		if n.Kind != syntax.Number {
			n = d.expect(n, syntax.String)
		}
		if n != nil && !slices.Contains(values, n.Text) {
			d.invalid(n, "value", suggest.Among(n.Text, values), "%s cannot be %q", nameOf(n), n.Text)
		}
	}
}

func integerFrom(least int64) form {
	return func(d *document, n *syntax.Node) {
		if n = d.expect(n, syntax.Number); n == nil {
			return
		}
		if value, err := strconv.ParseFloat(n.Text, 64); err != nil || value < float64(least) || value != math.Trunc(value) {
			d.invalid(n, "value", "correct the number", "%s must be a whole number from %d up, and is %s", nameOf(n), least, n.Text)
		}
	}
}

func listOf(element form) form {
	return func(d *document, n *syntax.Node) {
		for _, item := range d.expect(n, syntax.List).Elements() {
			element(d, item)
		}
	}
}

// mapOf checks a mapping whose keys are the user's. A nil pattern allows any key.
func mapOf(keys *regexp.Regexp, value form) form {
	return func(d *document, n *syntax.Node) {
		for _, member := range d.expect(n, syntax.Map).Members() {
			if keys != nil && !keys.MatchString(member.Name) {
				d.invalid(member, "key", "rename it", "the key %q must match %s", member.Name, keys)
			}
			value(d, member)
		}
	}
}

// reference checks a place where only a reference may stand.
func reference(target form) form {
	return func(d *document, n *syntax.Node) {
		if n.Get("$ref") == nil {
			d.invalid(n, "type", "write {$ref: '#/…'}", "%s must be a $ref", nameOf(n))
			return
		}
		target(d, n)
	}
}

// byMajor picks a form by the document's major version.
func byMajor(two, three form) form {
	return func(d *document, n *syntax.Node) {
		if d.version >= v30 {
			three(d, n)
		} else {
			two(d, n)
		}
	}
}

// object is a mapping with fixed keys.
type object struct {
	name   string
	fields fields
	// open objects allow keys that they do not know, unless those look like a typo.
	open bool
	// rules check how the keys agree with each other and with the rest of the document.
	rules []form
}

type checkedKey struct {
	node   *syntax.Node
	object *object
}

func (o *object) form() form {
	var needed []string
	names := slices.Sorted(maps.Keys(o.fields))
	for _, name := range names {
		if o.fields[name].needed {
			needed = append(needed, name)
		}
	}
	return func(d *document, n *syntax.Node) {
		if n = d.expect(n, syntax.Map); n == nil || d.checked[checkedKey{n, o}] {
			return
		}
		d.checked[checkedKey{n, o}] = true
		var meant []string
		for _, member := range n.Items {
			if f, known := o.fields[member.Name]; known && d.has(f) {
				f.form(d, member)
			} else if !strings.HasPrefix(member.Name, "x-") && (!o.open || suggest.Closest(member.Name, names) != "") {
				meant = append(meant, o.reportUnknown(d, member))
			}
		}
		for _, name := range needed {
			if d.has(o.fields[name]) && n.Get(name) == nil && !slices.Contains(meant, name) {
				d.missing(n, o.name, name)
			}
		}
		for _, rule := range o.rules {
			rule(d, n)
		}
	}
}

func (d *document) has(f field) bool { return f.since <= d.version && d.version <= f.until }

func (d *document) missing(n *syntax.Node, what, name string) {
	problem := n.Problem(contract.InvalidDocument, "missing "+name, "%s needs %q", what, name)
	problem.Origin = n.KeyPlace()
	d.ReportWithHelp(problem, "add "+name)
}

// reportUnknown returns the key that was probably meant, so that one typo is one finding.
func (o *object) reportUnknown(d *document, member *syntax.Node) string {
	var allowed []string
	for _, name := range slices.Sorted(maps.Keys(o.fields)) {
		if d.has(o.fields[name]) {
			allowed = append(allowed, name)
		}
	}
	help := "remove it, or make it an extension: x-" + member.Name
	if f, other := o.fields[member.Name]; other && f.since > d.version {
		help = fmt.Sprintf("it came with AsyncAPI %s, and this document is %s", f.since, d.version)
	} else if other {
		help = fmt.Sprintf("it left with AsyncAPI 3.0, and this document is %s", d.version)
	} else if question := suggest.DidYouMean(member.Name, allowed); question != "" {
		help = question
	}
	problem := member.Problem(contract.InvalidDocument, "unknown", "%s has no field %q", o.name, member.Name)
	problem.Origin = member.KeyPlace()
	d.ReportWithHelp(problem, help)
	return suggest.Closest(member.Name, allowed)
}

func objectOf(name string, f fields, rules ...form) form {
	return (&object{name: name, fields: f, rules: rules}).form()
}
