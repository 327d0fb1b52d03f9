package protobuf

import (
	"fmt"
	"unicode/utf8"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

const (
	onlyASCII = `^[\x00-\x7f]*$`
	noASCII   = `^[^\x00-\x7f]*$`
)

// bytesAsText returns a string with one character for each byte.
func bytesAsText(data string) string {
	characters := make([]rune, len(data))
	for i := range len(data) {
		characters[i] = rune(data[i])
	}
	return string(characters)
}

func textAsBytes(characters string) (data []byte) {
	for _, r := range characters {
		data = append(data, byte(r))
	}
	return data
}

func (l *lowering) stringRule(r rule, set *ruleSet) solver.Formula {
	switch r.name {
	case "pattern":
		return l.pattern(r)
	case "min_bytes":
		return l.maxBytes(l.size(r) - 1).Not()
	case "max_bytes":
		return l.maxBytes(l.size(r))
	case "len_bytes":
		return l.And(l.maxBytes(l.size(r)), l.maxBytes(l.size(r)-1).Not())
	case "well_known_regex":
		return l.headerRule(r, set.find("strict"))
	case "strict":
		return solver.Anything
	}
	if _, isFormat := formats[r.name]; isFormat {
		return l.format(r.name, l.assumed[r.String()])
	}
	return l.textRule(r, r.operands[0])
}

// byteFormats holds the sizes of the formats that bytes can have.
var byteFormats = map[string][]int{"ip": {4, 16}, "ipv4": {4}, "ipv6": {16}, "uuid": {16}}

func (l *lowering) bytesRule(r rule) solver.Formula {
	if r.name == "pattern" { // it is matched against the bytes as UTF-8
		ascii := l.Matches(onlyASCII)
		return l.Or(l.And(ascii, l.pattern(r)), l.And(ascii.Not(), l.opaque(r.String())))
	}
	var sizes []solver.Formula
	for _, size := range byteFormats[r.name] {
		sizes = append(sizes, l.length(size))
	}
	if sizes != nil {
		return l.Or(sizes...)
	}
	return l.textRule(r, bytesAsText(r.operands[0]))
}

func (l *lowering) length(size int) solver.Formula {
	return l.And(l.MinSize(contract.String, size), l.MaxSize(contract.String, size))
}

// textRule lowers a rule that strings and bytes share.
func (l *lowering) textRule(r rule, operand string) solver.Formula {
	switch r.name {
	case "len":
		return l.length(l.size(r))
	case "min_len":
		return l.MinSize(contract.String, l.size(r))
	case "max_len":
		return l.MaxSize(contract.String, l.size(r))
	case "prefix":
		return l.Matches("^" + escapeText(operand))
	case "suffix":
		return l.Matches(escapeText(operand) + "$")
	case "contains":
		return l.Matches(escapeText(operand))
	default:
		return l.Matches(escapeText(operand)).Not()
	}
}

func (l *lowering) pattern(r rule) solver.Formula {
	translated, ok := translatePattern(r.operands[0])
	if !ok {
		return l.opaque(r.String())
	}
	return l.Matches(translated)
}

// maxBytes holds for a string of at most so many bytes. The solver counts characters, which is exact
// for ASCII. Of other strings it is told enough to order two limits, and to find one that is too long.
func (l *lowering) maxBytes(limit int) solver.Formula {
	if limit < 0 {
		return solver.Nothing
	}
	fits := []solver.Formula{l.Or(l.Matches(noASCII).Not(), l.MaxSize(contract.String, limit/2))}
	for _, other := range l.sizes {
		if other >= limit {
			fits = append(fits, l.Unread(fmt.Sprintf("a limit of %d bytes", other)))
		}
	}
	surely := l.Or(l.Matches(onlyASCII), l.MaxSize(contract.String, limit/utf8.UTFMax))
	return l.And(l.MaxSize(contract.String, limit), l.Or(surely, l.And(fits...)))
}

func (l *lowering) headerRule(r rule, strict *rule) solver.Formula {
	loose := strict != nil && !(&optionValue{text: strict.operands[0]}).isTrue()
	isName := r.operands[0] == "HTTP_HEADER_NAME" || r.operands[0] == "KNOWN_REGEX_HTTP_HEADER_NAME"
	isValue := r.operands[0] == "HTTP_HEADER_VALUE" || r.operands[0] == "KNOWN_REGEX_HTTP_HEADER_VALUE"
	switch {
	case isName && loose:
		return l.Matches(`^[^\x00\n\r]+$`)
	case isName:
		return l.Matches("^:?[0-9a-zA-Z!#$%&'*+.^_|~`-]+$")
	case isValue && loose:
		return l.Matches(`^[^\x00\n\r]*$`)
	case isValue:
		return l.Matches(`^[^\x00-\x08\x0a-\x1f\x7f]*$`)
	}
	return l.opaque(r.String())
}

// format is a well-known kind of string. All that matches inner has it, and all that has it matches
// outer. Without an outer pattern, the inner one is exact.
type format struct {
	inner, outer string
	// includes names the formats whose strings have this one too.
	includes []string
}

const (
	hexDigit  = `[0-9a-fA-F]`
	octet     = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4      = octet + `(\.` + octet + `){3}`
	plainHost = `[a-z]{1,40}(\.[a-z]{1,40}){0,3}`
	outerIPv6 = `[0-9a-fA-F.]*:[0-9a-fA-F:.]+`
	protoName = `[A-Za-z_]\w*(\.[A-Za-z_]\w*)*`
)

var formats = map[string]format{
	"uuid":             {inner: hexDigit + "{8}(-" + hexDigit + "{4}){3}-" + hexDigit + "{12}"},
	"tuuid":            {inner: hexDigit + "{32}"},
	"ulid":             {inner: `[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}`},
	"protobuf_fqn":     {inner: protoName},
	"protobuf_dot_fqn": {inner: `\.` + protoName},
	"email":            {inner: `[a-z]{1,40}@` + plainHost, outer: `[^]+@[^]+`},
	"hostname":         {inner: plainHost, outer: `[A-Za-z0-9.-]+`},
	"ipv4":             {inner: ipv4},
	"ipv6":             {inner: `::|::1|` + hexDigit + `{1,4}(:` + hexDigit + `{1,4}){7}`, outer: outerIPv6 + `(%[^]+)?`},
	"ip":               {includes: []string{"ipv4", "ipv6"}},
	"address":          {includes: []string{"hostname", "ip"}},
	"uri":              {inner: `https?://` + plainHost + `(/\w*)*`, outer: `[A-Za-z][A-Za-z0-9+.-]*:[^]*`},
	"uri_ref":          {inner: `\w*(/\w+)*`, outer: `[^\x00-\x1f]*`, includes: []string{"uri"}},
	"host_and_port":    {inner: plainHost + `:[1-9]\d{0,3}`, outer: `[^]+:\d+`},

	"ipv4_with_prefixlen": {inner: ipv4 + `/(3[0-2]|[12]?\d)`},
	"ipv6_with_prefixlen": {inner: `::1/64`, outer: outerIPv6 + `/\d+`, includes: []string{"ipv6_prefix"}},
	"ip_with_prefixlen":   {includes: []string{"ipv4_with_prefixlen", "ipv6_with_prefixlen"}},
	"ipv4_prefix":         {inner: ipv4 + `/32`, outer: ipv4 + `/(3[0-2]|[12]?\d)`},
	"ipv6_prefix":         {inner: `::/0|::1/128`, outer: outerIPv6 + `/\d+`},
	"ip_prefix":           {includes: []string{"ipv4_prefix", "ipv6_prefix"}},
}

func formatRules() ruleTypes {
	rules := ruleTypes{}
	for name := range formats {
		rules[name] = flag
	}
	return rules
}

// format lowers a format. Where that is assumed, all that may have it has it.
func (l *lowering) format(name string, assumed bool) solver.Formula {
	f := formats[name]
	var options []solver.Formula
	if f.inner != "" {
		options = append(options, l.Matches("^("+f.inner+")$"))
	}
	if f.outer != "" {
		possible := l.Matches("^(" + f.outer + ")$")
		if !assumed {
			possible = l.And(possible, l.Unread("the format "+name))
		}
		options = append(options, possible)
	}
	for _, included := range f.includes {
		options = append(options, l.format(included, assumed))
	}
	return l.Or(options...)
}
