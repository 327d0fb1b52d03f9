package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

var validSchema = Rule{
	ID:       "valid-schema",
	Code:     "ERR_ASYNC_SCHEMA_INVALID",
	Severity: finding.Error,
	Minimal:  true,
	Summary:  "Every schema compiles and accepts some message, and its examples and defaults fit it.",
	Why: `A schema that does not compile guards nothing, and an example that does not fit it misleads whoever
copies it. A payload or a schema file that accepts nothing fails every consumer that validates.`,
	Run: checkValidSchema,
}

func checkValidSchema(p *Pass) {
	reportProblems(contract.InvalidSchema)(p)
	contradictions := parallel.Map(p.Head.Services, contradictionsOf)
	for i, service := range p.Head.Services {
		for _, problem := range contradictions[i] {
			p.ReportService(service, describeProblem(problem), problem.Subject)
		}
	}
}

// contradictionsOf returns why any of a service's payloads accept nothing.
func contradictionsOf(service *contract.Service) (problems []contract.Problem) {
	if service.Foreign() {
		return nil
	}
	for _, c := range service.Channels {
		for _, m := range c.Messages {
			problems = append(problems, contract.ContradictionIn(m.Payload)...)
		}
	}
	return problems
}
