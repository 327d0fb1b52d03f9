package asyncapi

import (
	"cmp"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

func oauthFlow(urls ...string) field {
	scopes := required(mapOf(nil, text))
	flow := fields{"refreshUrl": optional(uri), "scopes": scopes.in2(), "availableScopes": scopes.in3()}
	for _, name := range urls {
		flow[name] = required(uri)
	}
	return optional(objectOf("this OAuth flow", flow))
}

var securitySchemes = func() map[string]form {
	scopes := optional(listOf(text)).in3()
	forms := map[string]form{}
	for kind, own := range map[string]fields{
		"userPassword": nil, "X509": nil, "symmetricEncryption": nil, "asymmetricEncryption": nil,
		"plain": nil, "scramSha256": nil, "scramSha512": nil, "gssapi": nil,
		"apiKey":        {"in": required(oneOf("user", "password"))},
		"httpApiKey":    {"name": required(text), "in": required(oneOf("header", "query", "cookie"))},
		"http":          {"scheme": required(text), "bearerFormat": optional(text)},
		"openIdConnect": {"openIdConnectUrl": required(uri), "scopes": scopes},
		"oauth2": {"scopes": scopes, "flows": required(objectOf("flows", fields{
			"implicit": oauthFlow("authorizationUrl"), "password": oauthFlow("tokenUrl"),
			"clientCredentials": oauthFlow("tokenUrl"), "authorizationCode": oauthFlow("authorizationUrl", "tokenUrl"),
		}))},
	} {
		forms[kind] = objectOf("a security scheme of type "+kind, fields{"type": required(text), "description": optional(prose)}.with(own))
	}
	return forms
}()

func securityScheme(d *document, n *syntax.Node) {
	if n = d.expect(n, syntax.Map); n == nil {
		return
	}
	switch kind := n.Get("type"); {
	case kind == nil:
		d.missing(n, "a security scheme", "type")
	case securitySchemes[kind.Scalar()] == nil:
		oneOf(slices.Sorted(maps.Keys(securitySchemes))...)(d, kind)
	default:
		securitySchemes[kind.Text](d, n)
	}
}

var security = listOf(byMajor(mapOf(nil, securityRequirement), securityScheme))

// securityRequirement checks one entry of a 2.x requirement: a scheme's name and scopes.
func securityRequirement(d *document, n *syntax.Node) {
	listOf(text)(d, n)
	schemes := d.get(d.root, "components", "securitySchemes")
	if schemes.Get(n.Name) == nil {
		d.invalid(n, "scheme", cmp.Or(suggest.DidYouMean(n.Name, schemes.Names()), "declare it under components.securitySchemes"),
			"there is no security scheme %q", n.Name)
		return
	}
	d.Used[schemes.Get(n.Name)] = true
	flows := d.get(schemes, n.Name, "flows").Members()
	for _, scope := range n.Elements() {
		declares := func(flow *syntax.Node) bool { return d.get(flow, "scopes", scope.Scalar()) != nil }
		if len(flows) > 0 && !slices.ContainsFunc(flows, declares) {
			d.invalid(scope, "scope", "declare it under the flow's scopes", "%q has no scope %q", n.Name, scope.Scalar())
		}
	}
}
