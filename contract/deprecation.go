package contract

import (
	"fmt"
	"time"
)

// Deprecation says that something is on its way out. The zero Deprecation is none.
type Deprecation struct {
	// Origin is the mark.
	Origin
	// Sunset is the last day on which it is promised, as the contract writes it. It may be no date.
	Sunset Text
}

// Marked reports whether there is a deprecation.
func (d Deprecation) Marked() bool { return d.Known() }

// Dated reports whether it states a sunset.
func (d Deprecation) Dated() bool { return d.Sunset.Value != "" }

// End returns the moment at which the sunset has passed, and whether a date is stated. A plain date
// lasts to the end of its day in UTC.
func (d Deprecation) End() (time.Time, bool) {
	day, err := time.Parse(time.DateOnly, d.Sunset.Value)
	if err == nil {
		return day.AddDate(0, 0, 1), true
	}
	moment, err := time.Parse(time.RFC3339, d.Sunset.Value)
	return moment, err == nil
}

// Within returns the deprecation of a part, given that of what holds it. The part's own mark and
// date come first.
func (d Deprecation) Within(outer Deprecation) Deprecation {
	if !d.Marked() {
		return outer
	}
	if !d.Dated() {
		d.Sunset = outer.Sunset
	}
	return d
}

// SaysSameAs reports whether two deprecations differ in their places at most.
func (d Deprecation) SaysSameAs(other Deprecation) bool {
	return d.Marked() == other.Marked() && d.Sunset.Value == other.Sunset.Value
}

// DeprecationChange returns what became of the deprecation of something, which a phrase such as
// `field "id"` names. It reports whether there is a change that anyone need know of.
func DeprecationChange(subject string, marks Pair[Deprecation]) (Change, bool) {
	was, now := marks[Old], marks[New]
	if !now.Marked() || was.SaysSameAs(now) {
		return Change{}, false
	}
	change := Change{
		Kind:   Deprecated,
		Before: was.Sunset.Value, After: now.Sunset.Value,
		Old: was.Sunset.Or(was.Origin), New: now.Sunset.Or(now.Origin),
	}
	promised, wasDated := was.End()
	end, isDated := now.End()
	switch {
	case !isDated && change.After != "":
		change.Kind = Undecided
		change.Summary = fmt.Sprintf("%s got the sunset %q", subject, change.After)
		change.SetBothWays(Unknown, "that is no date; write it as YYYY-MM-DD")
	case wasDated && !isDated:
		change.Kind = SunsetAdvanced
		change.Summary = fmt.Sprintf("%s lost its sunset of %s", subject, change.Before)
	case wasDated && end.Before(promised):
		change.Kind = SunsetAdvanced
		change.Summary = fmt.Sprintf("the sunset of %s was brought forward from %s to %s", subject, change.Before, change.After)
	case was.Marked() && isDated:
		change.Summary = fmt.Sprintf("the sunset of %s was set to %s", subject, change.After)
	case isDated:
		change.Summary = fmt.Sprintf("%s was deprecated with a sunset of %s", subject, change.After)
	default:
		change.Summary = subject + " was deprecated"
	}
	if change.Kind == SunsetAdvanced {
		change.Forward.Reason = "consumers were promised it until " + change.Before
	}
	return change, true
}
