package adopt

import (
	"context"
	"time"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/reporters"
)

// graceDays is how long init's own waivers last.
const graceDays = 90

// waiveUncommitted waives the lint errors that only-new cannot excuse, because the base does not
// have those contracts yet. A break is never waived.
func (a *adoption) waiveUncommitted(ctx context.Context) error {
	report, err := gate.Check(ctx, a.Base, a.head(), a.options())
	if err != nil {
		return err
	}
	expires, waived, breaks := time.Now().UTC().AddDate(0, 0, graceDays), map[string]bool{}, 0
	for _, f := range report.Findings {
		switch {
		case f.Severity != finding.Error || waived[f.Fingerprint()]:
		case f.Drift != nil:
			breaks++
		default:
			waived[f.Fingerprint()] = true
			reason := "there before the gate: " + f.Rule
			waiver := finding.Waiver{Fingerprint: f.Fingerprint(), Reason: reason, Expires: expires}
			a.add(Setting{
				Key:     "waivers",
				Entry:   "- " + config.WaiverEntry(waiver),
				Because: "errors in contracts that the base does not have yet; remove these once it has them",
			})
		}
	}
	if breaks > 0 {
		a.note("this branch has %s already, which check will show", reporters.Count(breaks, "breaking change"))
	}
	return nil
}
