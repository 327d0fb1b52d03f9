package contract_test

import (
	"testing"

	"github.com/contract-gate/contract-gate/contract"
)

func TestSearchesVisitASharedBranchOnce(t *testing.T) {
	id := &contract.Field{Name: "id", Required: true, Shape: contract.NewShape(contract.String)}
	shape := contract.NewShape(contract.Object)
	shape.Fields = []*contract.Field{id}
	for range 200 { // twice as many ways down at each level
		outer := contract.NewShape(contract.Object)
		outer.AddChoice([]*contract.Shape{shape, shape})
		shape = outer
	}
	if shape.Find("id") != id || !shape.Requires("id") {
		t.Error("the field that every branch requires was not found")
	}
	if shape.Find("name") != nil || shape.Requires("name") || shape.Hides("name") {
		t.Error("a field that no branch has was found")
	}
}

func TestSearchesEndInAUnionThatHoldsItself(t *testing.T) {
	shape := contract.NewShape(contract.Object)
	shape.AddChoice([]*contract.Shape{shape, contract.NewShape(contract.String)})
	if shape.Find("id") != nil || shape.Requires("id") || shape.Hides("id") {
		t.Error("a field that no branch has was found")
	}
}
