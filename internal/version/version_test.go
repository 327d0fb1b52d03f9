package version

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func parsed(t *testing.T, text string) Version {
	t.Helper()
	v, isVersion := Parse(text)
	if !isVersion {
		t.Fatalf("%q is no version", text)
	}
	return v
}

func TestVersionsAreOrderedByNumber(t *testing.T) {
	ranks := [][]string{
		{"0", "0.0.0"}, {"0.9"}, {"1.0.0-alpha"}, {"1.0.0-alpha.1", "v1alpha1"}, {"v1beta2"}, {"1.0.0-rc.2"},
		{"1.0.0-RC10"}, {"1", "v1", "1.0.0", "01", "1.0.0+build.7"}, {"1-0-3", "1_0_3"}, {"v1p1", "1.1"},
		{"1.9.0"}, {"1.10.0-nightly"}, {"1.10.0"}, {"V2"}, {"10"}, {"123456789012345678901234567890"},
	}
	for i, lower := range ranks {
		for j, higher := range ranks {
			for _, a := range lower {
				for _, b := range higher {
					if got := Compare(parsed(t, a), parsed(t, b)); got != cmp.Compare(i, j) {
						t.Errorf("Compare(%s, %s) = %d", a, b, got)
					}
				}
			}
		}
	}
}

func TestPatternsFindTheVersion(t *testing.T) {
	for _, test := range []struct{ pattern, path, want string }{
		{"s/{name}/{version}.json", "s/order/1.10.0.json", "s/order/{version} 1.10.0"},
		{"s/{name}/{version}.json", "s/shop/v1/order/2.0.0-rc.1.json", "s/shop/v1/order/{version} 2.0.0-rc.1"},
		{"s/{name}/{version}.json", "s/order/latest.json", " "},
		{"s/{name}/{version}.json", "s/1.0.0.json", " "},
		{"s/{name}/{version}.json", "old/s/order/1.0.0.json", " "},
		{"{name}/jsonschema/{version}", "com.acme/click/jsonschema/1-0-3", "com.acme/click/jsonschema/{version} 1-0-3"},
		{"{name}-{version}.json", "s3-put-1-0-3.json", "s3-put-{version} 1-0-3"},
		{"{name}-{version}.json", "step-2-done-1.0.json", "step-2-done-{version} 1.0"},
		{"{name}/{name}.{version}.json", "main/main.4.json", "main/main.{version} 4"},
		{"{name}/{name}.{version}.json", "main/other.4.json", " "},
		{"{name}.{version}.json", "main.4.sample.json", " "},
		{"v{version}/{name}.v{version}.avsc", "v2/a.v3.avsc", " "},
		{"{version}/{name}", "1-1-0/a/b.yaml", "{version}/a/b 1-1-0"},
		{"order.{version}", "order.3", "order.{version} 3"},
	} {
		pattern, err := ParsePattern(test.pattern)
		if err != nil {
			t.Fatal(err)
		}
		series, version := pattern.Match(test.path)
		if got := series + " " + version; got != test.want {
			t.Errorf("%s on %s gives %q, want %q", test.pattern, test.path, got, test.want)
		}
	}
}

func TestABadPatternSaysWhatToWrite(t *testing.T) {
	for pattern, want := range map[string]string{
		"s/{name}.json":            "where the version stands",
		"s/{name/{version}.json":   "braces",
		"s/**/{version}.json":      "no glob",
		"s/{topic}/{version}.json": "{topic} is no placeholder",
	} {
		_, err := ParsePattern(pattern)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: have %v, want %q", pattern, err, want)
		}
	}
}

func TestStepsAreTheOnlyDifference(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{"https://x.example/s3/1-0-0/A.json", "https://x.example/s3/2-0-0/A.json", "[{1-0-0 2-0-0}]"},
		{"shop.v1", "shop.v1_1", "[{1 1_1}]"},
		{"/order/1.0.0-draft", "/order/2.0.0", "[{1.0.0-draft 2.0.0}]"},
		{"/order/1.0.0", "/invoice/2.0.0", "[]"},
		{"/order/1.0.0", "/order/", "[]"},
		{"", "2", "[]"},
	} {
		if got := fmt.Sprint(Steps(test.before, test.after)); got != test.want {
			t.Errorf("%s to %s: have %s, want %s", test.before, test.after, got, test.want)
		}
	}
}
