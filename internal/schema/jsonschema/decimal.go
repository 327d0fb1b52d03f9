package jsonschema

import (
	"cmp"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
)

// maxDigits bounds the numbers that arithmetic is done on: 1e9999999 would fill the memory.
const maxDigits = 1000

// decimal is an exact number, digits × 10^exponent, with no zero at either end of digits. Equal
// numbers are equal decimals.
type decimal struct {
	digits   string
	exponent int
	negative bool
}

// parseDecimal reads a number in JSON's notation.
func parseDecimal(text string) decimal {
	var d decimal
	text, d.negative = strings.CutPrefix(text, "-")
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, _ := strconv.ParseInt(text[at+1:], 10, 31) // one out of range comes back as the nearest
		text, d.exponent = text[:at], int(exponent)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if d.digits = strings.TrimRight(digits, "0"); d.digits == "" {
		return decimal{}
	}
	d.exponent += len(digits) - len(d.digits) - len(fraction)
	return d
}

func (d decimal) sign() int {
	switch {
	case d.digits == "":
		return 0
	case d.negative:
		return -1
	}
	return 1
}

func (d decimal) isInteger() bool { return d.exponent >= 0 }

func (d decimal) workable() bool { return len(d.digits)+max(d.exponent, -d.exponent) <= maxDigits }

func (d decimal) compare(other decimal) int {
	if d.sign() != other.sign() {
		return cmp.Compare(d.sign(), other.sign())
	}
	return d.sign() * cmp.Or(
		cmp.Compare(len(d.digits)+d.exponent, len(other.digits)+other.exponent),
		strings.Compare(d.digits, other.digits))
}

// rat must only be called on a workable number.
func (d decimal) rat() *big.Rat {
	r, _ := new(big.Rat).SetString(d.String())
	return r
}

// count returns a whole number as an int, or nearly unbounded if it is beyond any real size.
func (d decimal) count() int {
	if n, err := strconv.Atoi(d.String()); err == nil && n < unbounded {
		return n
	}
	return unbounded - 1
}

func (d decimal) float() float64 {
	f, _ := strconv.ParseFloat(d.String(), 64) // one out of range comes back as infinite
	return f
}

func (d decimal) String() string {
	const longestRun = 21
	sign, point := "", len(d.digits)+d.exponent
	if d.negative {
		sign = "-"
	}
	switch {
	case d.digits == "":
		return "0"
	case d.exponent > longestRun || point < -longestRun:
		return sign + d.digits + "e" + strconv.Itoa(d.exponent)
	case d.exponent >= 0:
		return sign + d.digits + strings.Repeat("0", d.exponent)
	case point > 0:
		return sign + d.digits[:point] + "." + d.digits[point:]
	}
	return sign + "0." + strings.Repeat("0", -point) + d.digits
}

// numberOf returns a rational that has a finite decimal form as a JSON number.
func numberOf(r *big.Rat) json.Number {
	places, _ := r.FloatPrec()
	return json.Number(r.FloatString(places))
}
