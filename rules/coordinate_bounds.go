package rules

import (
	"fmt"
	"math"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var coordinateBounds = Rule{
	ID:       "coordinate-bounds",
	Code:     "ERR_COORDINATE_BOUNDS",
	Severity: finding.Warning,
	Summary:  "Latitude stays within ±90 and longitude within ±180.",
	Why: `Bounds stop swapped or corrupt coordinates at the producer, and adding them later is a break. A number is
a coordinate when its name ends in lat, latitude, lon, lng or longitude. Avro cannot say bounds. A protobuf field
is judged once a protovalidate or protoc-gen-validate rule gives it one.`,
	Run: checkCoordinateBounds,
}

var coordinateLimits = map[string]float64{"lat": 90, "latitude": 90, "lon": 180, "lng": 180, "longitude": 180}

func checkCoordinateBounds(p *Pass) {
	for c, m := range p.Messages() {
		if m.Payload == nil {
			continue
		}
		language := m.Payload.Language()
		m.Payload.Shape().Walk(func(path []string, field *contract.Field) {
			unbounded := math.IsInf(field.Shape.Minimum, -1) && math.IsInf(field.Shape.Maximum, 1)
			// Where bounds take a library, a missing one is no fault, and integers are scaled, as in latitude × 10⁷.
			exempt := !language.Bounds && (unbounded || field.Shape.Types == contract.Integer)
			if exempt || !field.Shape.Types.Only(contract.Number|contract.Null) {
				return
			}
			name := words(field.Name)
			limit := coordinateLimits[name[strings.LastIndexByte(name, ' ')+1:]]
			if limit > 0 && field.Shape.Values == nil && (field.Shape.Minimum < -limit || field.Shape.Maximum > limit) {
				f := finding.At(field, "%q is not kept within ±%g", field.Name, limit)
				f.Field, f.Help = contract.Pointer(path), fmt.Sprintf("write minimum: -%g and maximum: %g", limit, limit)
				if !language.Bounds {
					f.Help = fmt.Sprintf("give it the rules gte: -%g and lte: %g", limit, limit)
				}
				p.ReportMessage(c, m, f, f.Field)
			}
		})
	}
}
