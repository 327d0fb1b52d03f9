package rules

import "slices"

var lintRules = []*Rule{
	&validDocument,
	&validSchema,
	&unchecked,
	&unknownKeyword,
	&consumerContract,
	&brokerProtocol,
	&topicName,
	&envelopeFields,
	&partitionKey,
	&correlationID,
	&typedPayload,
	&oneProducer,
	&topicOwner,
	&deadLetter,
	&errorTaxonomy,
	&deadLetterContext,
	&eventID,
	&messageSize,
	&coordinateBounds,
	&versionBump,
	&deliveryDeclared,
	&documented,
	&unusedComponent,
	&StaleWaiver,
	&SchemaRegistered,
}

// All lists every rule: the lint rules, and then those for changes.
var All = slices.Concat(lintRules, driftRules)

// Find returns the rule with an ID, or nil.
func Find(id string) *Rule {
	if i := slices.IndexFunc(All, func(r *Rule) bool { return r.ID == id }); i >= 0 {
		return All[i]
	}
	return nil
}

// IDs returns the ID of every rule.
func IDs() []string {
	ids := make([]string, len(All))
	for i, r := range All {
		ids[i] = r.ID
	}
	return ids
}
