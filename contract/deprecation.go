package contract

import "time"

// Deprecation says that something is on its way out. The zero Deprecation is none.
type Deprecation struct {
	// Origin is the mark.
	Origin
	// Sunset is the last day on which it is promised, as the contract writes it. It may be no date.
	Sunset Text
}

// Marked reports whether there is a deprecation.
func (d Deprecation) Marked() bool { return d.Known() }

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
