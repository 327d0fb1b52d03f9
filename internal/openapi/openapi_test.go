package openapi

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// Each level refers to the next twice, so a loader that decodes a part for each reference never ends.
func TestSharedSchemasAreLoadedOnce(t *testing.T) {
	const levels = 60
	var types strings.Builder
	for i := range levels {
		next := fmt.Sprintf("{$ref: '#/T%d'}", (i+1)%levels)
		fmt.Fprintf(&types, "T%d: {allOf: [%s, %s], properties: {f%d: %s}}\n", i, next, next, i, next)
	}
	revision, err := source.Memory{
		"types.yaml": types.String(),
		"api.yaml": `openapi: 3.0.3
paths: {/a: {post: {requestBody: {content: {a/b: {schema: {$ref: 'types.yaml#/T0'}}}}}}}`,
	}.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	tree := syntax.NewTree(revision, &syntax.Cache{}, nil)
	file, err := tree.Open("api.yaml")
	if err != nil {
		t.Fatal(err)
	}
	root, _ := file.Parse()
	rest := Read(tree, schema.NewLibrary(tree, &schema.Cache{}, nil), root)
	body := rest.Bodies(rest.Routes, func(name string) bool { return name == "f1" })[rest.Routes[0]][0]
	field := body.Shape.Find("f0", "f1", "f2")
	if field == nil || field.File() != "types.yaml" || field.Line != 3 {
		t.Errorf("the third field down is %+v, want it on line 3 of types.yaml (%s)", field, body.Refusal)
	}
}

func TestOnlyExcerptsAreRead(t *testing.T) {
	e := (&document{}).newExcerpt()
	_, err := e.read(nil, &url.URL{Path: "openapi_test.go"})
	if err == nil {
		t.Error("a file on the disk was read")
	}
}

func TestAPanicOfTheLoaderIsAnError(t *testing.T) {
	e := (&document{}).newExcerpt()
	_, err := e.load(object{"/0": panicking{}})
	if err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Errorf("the error is %v", err)
	}
}

type panicking struct{}

func (panicking) MarshalJSON() ([]byte, error) { panic("out of order") }
