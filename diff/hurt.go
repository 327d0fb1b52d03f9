package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// weighConsumers finds the consumers that a change breaks, if its policy lets it through or could.
func (d *differ) weighConsumers(change *Change) {
	outcome, _ := Judge(change)
	harmless := AdditiveOutcome(change.Kind) == Pass && change.Forward.Verdict == contract.Safe
	if harmless || change.Kind == contract.MessageAdded || outcome >= Unproven && change.Routines == nil {
		return
	}
	hurt := d.hurtBy(change)
	if hurt != nil {
		change.Routines = nil // nothing is routine that breaks a known consumer
	}
	if outcome < Unproven {
		change.Hurt = hurt
	}
}

// hurtBy returns the consumers that a change of the producer's breaks.
func (d *differ) hurtBy(change *Change) (services []string) {
	if change.readers == nil {
		return nil
	}
	for _, r := range change.readers() {
		if d.losesField(r, change) || d.failsOn(r, change) {
			services = append(services, r.Consumer.ServiceName())
		}
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// losesField reports whether a consumer declares a field that a change takes away.
func (d *differ) losesField(r Reading, change *Change) bool {
	if !dropsField(change, r.sent) {
		return false
	}
	sent, copied := r.sent.shape(change.Part), r.copied.shape(change.Part)
	if copied.Find(change.Path...) != nil && !declares(sent, change.Path) {
		return true
	}
	return d.declaredPaths(d.shapeBefore(change, r), copied)[change.Old] != nil
}

// shapeBefore returns what the kind of message that a consumer reads was in the base, or nil.
func (d *differ) shapeBefore(change *Change, r Reading) *contract.Shape {
	was := change.kind
	if was != nil && change.whole {
		sameMessage := func(k *kind) bool { return k.message == change.kind.message }
		was, _ = closest(r.sent, kindsWhere(d.kinds.of(was.channel), sameMessage))
	}
	if was == nil {
		return nil
	}
	return was.shape(change.Part)
}

// failsOn reports whether a consumer's schema fails where a change is.
func (d *differ) failsOn(r Reading, change *Change) bool {
	if change.Forward.Verdict == contract.Safe {
		return false
	}
	key := mismatchKey{r.sent, r.copied, change.Policy.ContentModel}
	mismatches, known := d.mismatches[key]
	if !known {
		mismatches = r.Mismatches(key.model)
		d.mismatches[key] = mismatches
	}
	return slices.ContainsFunc(mismatches, func(m Change) bool {
		if m.Part != change.Part || m.Backward.Verdict != contract.Breaks {
			return false
		}
		atPath := func(path []string) bool { return slices.Equal(m.Path, path) }
		return m.Old == change.New || slices.ContainsFunc(d.pathsOf(change, r), atPath)
	})
}

type mismatchKey struct {
	sent, copied *kind
	model        contract.ContentModel
}

// pathsOf returns the paths at which a consumer may meet a change. A change to a shared definition
// is reported at one of its uses, and the consumer may declare only another.
func (d *differ) pathsOf(change *Change, r Reading) [][]string {
	paths := [][]string{change.Path}
	was := d.shapeBefore(change, r)
	depth := len(change.Path)
	for depth > 0 && change.Path[depth-1] == contract.Element {
		depth--
	}
	changed := was.Find(change.Path[:depth]...)
	if changed == nil {
		return paths
	}
	for _, path := range d.declaredPaths(was, r.copied.shape(change.Part))[changed.Origin] {
		paths = append(paths, slices.Concat(path, change.Path[depth:]))
	}
	return paths
}

// declaredPaths returns, by the place of each field of a producer's, where a consumer declares it.
func (d *differ) declaredPaths(sent, copied *contract.Shape) map[contract.Origin][][]string {
	key := contract.Pair[*contract.Shape]{sent, copied}
	if d.declared[key] == nil {
		paths := map[contract.Origin][][]string{}
		sent.WalkWith(copied, func(path []string, _ contract.Pair[*contract.Shape], fields contract.Pair[*contract.Field]) {
			place := fields[contract.Old].Origin
			paths[place] = append(paths[place], slices.Clone(path))
		})
		d.declared[key] = paths
	}
	return d.declared[key]
}

// declares reports whether a shape has a field of just that name, and not only of a similar one.
func declares(shape *contract.Shape, path []string) bool {
	field := shape.Find(path...)
	return field != nil && field.Name == path[len(path)-1]
}

func dropsField(change *Change, sent *kind) bool {
	if change.Kind == contract.FieldRenamed {
		schema := sent.schema(change.Part)
		sentByName := change.form != contract.NativeForm && change.Forward.Verdict != contract.Safe
		return schema != nil && (sentByName || !schema.Language().NumberedFields)
	}
	return change.Kind == contract.FieldRemoved
}
