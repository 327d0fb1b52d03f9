package rules

import (
	"github.com/contract-gate/contract-gate/finding"
)

var documented = Rule{
	ID:       "documented",
	Code:     "ERR_HYGIENE",
	Severity: finding.Off,
	Summary:  "A document has its descriptions, contact, licence and content types, and real hosts.",
	Why: `A contract is read by people who do not know the service. This covers descriptions on info, operations,
parameters and tags, a contact and a licence, a content type, and hosts that are no placeholder and have
no trailing slash.`,
	Run: checkDocumented,
}

func checkDocumented(p *Pass) {
	for _, service := range p.Head.Services {
		for _, lack := range service.Undocumented {
			f := finding.At(lack, "%s", lack.Message)
			f.Help = "write it for someone who does not know the service"
			p.ReportService(service, f, lack.Subject)
		}
	}
}
