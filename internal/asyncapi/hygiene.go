package asyncapi

import (
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

func (d *document) undocumented(n *syntax.Node, key, message string) {
	d.service.Undocumented = append(d.service.Undocumented, contract.Problem{Origin: n.KeyPlace(), Subject: n.Name + " " + key, Message: message})
}

func described(what string) form {
	return func(d *document, n *syntax.Node) {
		if n.Get("description") == nil {
			d.undocumented(n, "description", what+" has no description")
		}
	}
}

func checkInfoHygiene(d *document, info *syntax.Node) {
	for _, name := range []string{"description", "contact", "license"} {
		if info.Get(name) == nil {
			d.undocumented(info, name, "info has no "+name)
		}
	}
}

func (d *document) checkHostHygiene(host *syntax.Node) {
	if strings.HasSuffix(host.Text, "/") {
		d.undocumented(host, "slash", "the server's address ends with a slash")
	}
	if strings.Contains(host.Text, "example.com") {
		d.undocumented(host, "placeholder", "the server's host is a placeholder")
	}
}

// noteUnusedComponents must run once every reference has been followed.
func (d *document) noteUnusedComponents() {
	for _, kind := range d.root.Get("components").Members() {
		for _, component := range kind.Members() {
			if !d.Used[component] && !strings.HasPrefix(kind.Name, "x-") && kind.Ref() == nil {
				d.service.UnusedComponents = append(d.service.UnusedComponents,
					contract.Text{Origin: component.KeyPlace(), Value: kind.Name + "/" + component.Name})
			}
		}
	}
}
