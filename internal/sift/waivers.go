package sift

import (
	"slices"
	"time"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/rules"
)

// Waivers lets findings through, and remembers which waivers it has used.
type Waivers struct {
	all  []finding.Waiver
	now  time.Time
	live map[string]*finding.Waiver
	used map[string]bool
	// fresh holds the waivers that the change itself adds.
	fresh map[string]bool
}

// NewWaivers returns the waivers of a config as they stand at some time. The base lacks the fresh ones.
func NewWaivers(all, fresh []finding.Waiver, now time.Time) *Waivers {
	w := &Waivers{all: all, now: now, live: map[string]*finding.Waiver{}, used: map[string]bool{}, fresh: map[string]bool{}}
	for _, waiver := range fresh {
		w.fresh[waiver.Fingerprint] = true
	}
	for i := range all {
		if !all[i].Expired(now) {
			w.live[all[i].Fingerprint] = &all[i]
		}
	}
	return w
}

// Mark puts findings in order, gives each a fingerprint of its own, and sets the Waiver of those
// that have one. Earlier returns the base's findings, and is called only if they are needed.
func (w *Waivers) Mark(findings []finding.Finding, earlier func() []finding.Finding) {
	finding.Sort(findings)
	finding.Distinguish(findings)
	if len(w.live) == 0 {
		return
	}
	before, withheld := &past{findings: earlier}, map[*finding.Finding]bool{}
	for i := range findings {
		f := &findings[i]
		if f.Crowded && w.live[f.Fingerprint()] != nil && before.hadOnlyLookAlikes(f) {
			f.Ambiguous, withheld[f] = true, true
		}
		w.use(f, f.Fingerprint())
		w.useParts(f)
	}
	// A waiver outlives the coming and going of a finding's look-alikes, which changes its fingerprint.
	heirs := map[string][]*finding.Finding{}
	for i := range findings {
		f := &findings[i]
		unused := func(fingerprint string) bool { return w.live[fingerprint] != nil && !w.used[fingerprint] }
		switch {
		case f.Waiver != nil || withheld[f]:
		case unused(f.Qualified()):
			heirs[f.Qualified()] = append(heirs[f.Qualified()], f)
		case unused(f.Stem()) && (w.fresh[f.Stem()] || before.mayHaveHad(f)):
			heirs[f.Stem()] = append(heirs[f.Stem()], f)
		}
	}
	for fingerprint, claimants := range heirs {
		for _, f := range before.writtenFor(claimants) {
			w.use(f, fingerprint)
		}
	}
}

// past knows the fingerprints of the base's findings.
type past struct {
	// findings is nil where there is no base.
	findings         func() []finding.Finding
	stems, qualified map[string]bool
}

func (p *past) read() {
	if p.stems != nil || p.findings == nil {
		return
	}
	p.stems, p.qualified = map[string]bool{}, map[string]bool{}
	findings := slices.Clone(p.findings())
	finding.Sort(findings)
	finding.Distinguish(findings)
	for _, f := range findings {
		p.stems[f.Stem()], p.qualified[f.Qualified()] = true, true
	}
}

// hadOnlyLookAlikes reports whether a finding's stem meant another finding in the base.
func (p *past) hadOnlyLookAlikes(f *finding.Finding) bool {
	p.read()
	return !f.Ambiguous && p.stems[f.Stem()] && !p.qualified[f.Qualified()]
}

// mayHaveHad is false for a finding that is known to be younger than the base's waivers.
func (p *past) mayHaveHad(f *finding.Finding) bool {
	p.read()
	return p.findings == nil || p.qualified[f.Qualified()]
}

// writtenFor returns those of some look-alikes that a waiver was written for: the ones that the
// base has too, or else the first.
func (p *past) writtenFor(claimants []*finding.Finding) []*finding.Finding {
	if len(claimants) == 1 {
		return claimants
	}
	p.read()
	known := slices.DeleteFunc(slices.Clone(claimants), func(f *finding.Finding) bool { return !p.qualified[f.Qualified()] })
	if len(known) == 0 {
		return claimants[:1]
	}
	return known
}

func (w *Waivers) use(f *finding.Finding, fingerprint string) {
	f.Waiver = w.live[fingerprint]
	if f.Waiver != nil {
		w.used[fingerprint] = true
	}
}

func (w *Waivers) useParts(f *finding.Finding) {
	stands := func(part finding.Finding) bool { return w.live[part.Fingerprint()] == nil }
	if f.Waiver != nil || slices.ContainsFunc(f.Parts, stands) {
		return
	}
	for _, part := range f.Parts {
		w.use(f, part.Fingerprint())
	}
}

// Unwaived splits marked findings.
func Unwaived(findings []finding.Finding) (standing, waived []finding.Finding) {
	for _, f := range findings {
		if f.Waiver == nil {
			standing = append(standing, f)
		} else {
			waived = append(waived, f)
		}
	}
	return standing, waived
}

// Stale reports the expired waivers. Only a run that saw everything can call one unused.
func (w *Waivers) Stale(policy *rules.Policy, sawEverything bool) (findings []finding.Finding) {
	rule := &rules.StaleWaiver
	severity := policy.Severity(rule)
	for _, waiver := range w.all {
		var f finding.Finding
		switch {
		case severity == finding.Off:
			return nil
		case waiver.Expired(w.now):
			f = finding.At(waiver, "the waiver %s expired on %s and waives nothing", waiver.Fingerprint, waiver.Expires.Format(time.DateOnly))
			f.Help = "mend what it was for and remove it, or give it a later date"
		case sawEverything && !w.used[waiver.Fingerprint]:
			f = finding.At(waiver, "the waiver %s matches no finding", waiver.Fingerprint)
			f.Help = "remove it"
		default:
			continue
		}
		f.Rule, f.Code, f.Severity, f.Subjects = rule.ID, rule.Code, severity, []string{waiver.Fingerprint}
		findings = append(findings, f)
	}
	return findings
}
