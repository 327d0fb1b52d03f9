package rules

import "slices"

var lintRules = Set{
	&validDocument,
	&validSchema,
	&unchecked,
	&unknownKeyword,
	&consumerContract,
	&deprecatedUse,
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

// Set is the rules of a run. A program can append its own to Builtin.
type Set []*Rule

// Builtin returns the gate's own rules: the lint rules, and then those for changes.
func Builtin() Set { return slices.Concat(lintRules, driftRules) }

// Find returns the rule with an ID, or nil.
func (s Set) Find(id string) *Rule {
	if i := slices.IndexFunc(s, func(r *Rule) bool { return r.ID == id }); i >= 0 {
		return s[i]
	}
	return nil
}

// IDs returns the ID of every rule.
func (s Set) IDs() []string {
	ids := make([]string, len(s))
	for i, r := range s {
		ids[i] = r.ID
	}
	return ids
}

// IsAboutReading reports whether a rule's findings say why a part of a file could not be read.
func IsAboutReading(id string) bool { return id == validDocument.ID || id == validSchema.ID }
