package jsonschema

import (
	"cmp"
	"fmt"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// format is a string format that can be checked.
type format struct {
	name, sample string
	// Every string of the format matches outer, and every string that matches inner has the format.
	// Where there is no inner, outer is exact.
	outer, inner string
	longest      int
	implies      []string
}

const (
	outerDate = `\d{4}-\d\d-\d\d`
	innerDate = `2\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])`
	outerTime = `[-+\d]\d:[-+\d]\d:[-+\d]\d(\.\d+)?([Zz]|[+-][-+\d]\d:[-+\d]\d)`
	innerTime = `([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)`
	octet     = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	innerHost = `[a-z0-9]{1,20}(\.[a-z0-9]{1,20}){0,9}`
	innerURI  = `^(https?://[a-z]+(\.[a-z]+)*(/[\w.-]*)*|[a-z]+:[a-z0-9:]+)$`
	innerLink = innerURI + `|^[\w/]*$`
	hex       = `[0-9a-fA-F]`
	base64    = `[A-Za-z0-9+/]`
)

var formats = func() map[string]*format {
	all := map[string]*format{}
	for _, f := range []*format{
		{name: "uuid", sample: "3f2b8c1e-5d47-4a9b-8c10-6e7f0a1b2c3d", outer: "^" + hex + "{8}(-" + hex + "{4}){3}-" + hex + "{12}$"},
		{name: "date", sample: "2025-01-31", outer: "^" + outerDate + "$", inner: "^" + innerDate + "$"},
		{name: "time", sample: "12:00:00Z", outer: "^" + outerTime + "$", inner: "^" + innerTime + "$"},
		{name: "date-time", sample: "2025-01-31T12:00:00Z", outer: "^" + outerDate + "[Tt]" + outerTime + "$", inner: "^" + innerDate + "T" + innerTime + "$"},
		{name: "duration", sample: "PT30S", outer: `^P[\dYMDTHSW]+$`, inner: `^P(\d+[YMDW]|T\d+[HMS])$`},
		{name: "email", sample: "user@example.com", outer: "@", inner: `^[a-z0-9]{1,40}@` + innerHost + "$", longest: 254},
		{name: "hostname", sample: "example.com", outer: `^[A-Za-z0-9.-]+$`, inner: "^" + innerHost + "$", longest: 254},
		{name: "ipv4", sample: "192.0.2.1", outer: `^[-+\d]+(\.[-+\d]+){3}$`, inner: "^" + octet + `(\.` + octet + "){3}$"},
		{name: "ipv6", sample: "2001:db8::1", outer: `^[0-9a-fA-F.]*:[0-9a-fA-F:.]+$`, inner: "^(::|" + hex + "{1,4}(:" + hex + "{1,4}){7})$", longest: 45},
		{name: "uri", sample: "https://example.com/a", outer: ":", inner: innerURI, implies: []string{"iri", "uri-reference", "iri-reference"}},
		{name: "iri", sample: "https://example.com/é", outer: ":", inner: innerURI, implies: []string{"iri-reference"}},
		{name: "uri-reference", sample: "/a", inner: innerLink, implies: []string{"iri-reference"}},
		{name: "iri-reference", sample: "/é", inner: innerLink},
		{name: "uri-template", sample: "/a/{id}", inner: innerLink},
		{name: "json-pointer", sample: "/a", outer: `^(/([^~]|~[01])*)?$`},
		{name: "relative-json-pointer", sample: "0/a", outer: `^(0|[1-9]\d*)(#|/([^~]|~[01])*)?$`},
		{name: "regex", sample: "^a+$", inner: `^\w*$`},
		{name: "byte", sample: "ZXhhbXBsZQ==", outer: "^(" + base64 + "{4})*(" + base64 + "{2}==|" + base64 + "{3}=)?$"},
	} {
		f.longest = cmp.Or(f.longest, unbounded)
		all[f.name] = f
	}
	return all
}()

// numericFormats are the formats that are ranges of numbers.
var numericFormats = map[string]struct {
	least, most string
	whole       bool
}{
	"int32":  {"-2147483648", "2147483647", true},
	"int64":  {"-9223372036854775808", "9223372036854775807", true},
	"uint32": {"0", "4294967295", true},
	"uint64": {"0", "18446744073709551615", true},
	"float":  {"-3.4028235e38", "3.4028235e38", false},
}

// isKnownFormat reports whether it is known which values a format allows.
func isKnownFormat(name string) bool {
	_, numeric := numericFormats[name]
	return numeric || formats[name] != nil || name == "double" || name == "password" || name == "binary"
}

func (t *table) lowerFormat(name string) literal {
	if f := formats[name]; f != nil {
		return t.intern(atom{op: opFormat, on: contract.String, name: name}, func(a *term) { a.format = f })
	}
	limits, numeric := numericFormats[name]
	if !numeric {
		return anything
	}
	within := t.and(t.numeric(opAtLeast, parseDecimal(limits.least)), t.numeric(opAtMost, parseDecimal(limits.most)))
	if limits.whole {
		return t.and(within, t.types(contract.Fraction).not())
	}
	return within
}

func (f *format) approximation(more bool) *pattern {
	if more || f.inner == "" {
		return compilePattern(f.outer)
	}
	return compilePattern(f.inner)
}

var formatChecks parallel.Memo[*format, func(string) bool]

// accepts asks the validator library, wherever it knows the format.
func (f *format) accepts(text string) bool {
	return formatChecks.Get(f, func() func(string) bool {
		compiler := validator.NewCompiler()
		compiler.AssertFormat()
		compiler.UseRegexpEngine(patternEngine)
		_ = compiler.AddResource(resourceURL(0), map[string]any{"format": f.name}) // the URL is new and well formed
		if known := compiler.MustCompile(resourceURL(0)).Format; known != nil {
			return func(text string) bool { return known.Validate(text) == nil }
		}
		return compilePattern(f.outer).MatchString
	})(text)
}

// IsFormat and validate offer the format to the two validator libraries.
func (f *format) IsFormat(value any) bool {
	text, ok := value.(string)
	return !ok || f.accepts(text)
}

func (f *format) validate(value any) error {
	if f.IsFormat(value) {
		return nil
	}
	return fmt.Errorf("not a %s", f.name)
}

// HasFormat reports whether a text has a format that the package knows, such as date-time.
func HasFormat(name, text string) bool { return formats[name].accepts(text) }
