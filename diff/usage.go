package diff

import (
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// use is a place where a message or another definition takes in a definition as a whole.
type use struct {
	// message is set for a use by a topic, and definition for one by a file.
	message    *contract.Message
	document   *contract.Service
	definition *contract.Definition
	part       contract.Part
	path       []string
}

// usage knows the uses of each definition of one side, by the definition's place.
type usage struct {
	uses    map[contract.Origin][]use
	indexed map[any]bool
	// documents holds those that depend on each file.
	documents map[string][]*contract.Service
	exempt    func(path string) bool
}

// usage returns the uses of a side. The documents are looked at only when a file that they depend
// on is asked about.
func (f *fileAccount) usage(side contract.Side) *usage {
	if f.uses[side] != nil {
		return f.uses[side]
	}
	u := &usage{uses: map[contract.Origin][]use{}, indexed: map[any]bool{}, documents: map[string][]*contract.Service{}}
	u.exempt = f.isExempt
	for _, service := range [...]*contract.Catalog{f.base, f.head}[side].Services {
		for path := range service.Uses {
			u.documents[path] = append(u.documents[path], service)
		}
	}
	f.uses[side] = u
	return u
}

func (u *usage) add(schema contract.Schema, by use) {
	if schema == nil {
		return
	}
	for _, reference := range schema.References() {
		by.path = reference.Path
		u.uses[reference.Target] = append(u.uses[reference.Target], by)
	}
}

func (u *usage) addMessage(m *contract.Message, by use) {
	for _, place := range append([]contract.Origin{m.Origin}, m.Traits...) {
		u.uses[place] = append(u.uses[place], by)
	}
	for _, part := range contract.Parts {
		by.part = part
		u.add(m.Schema(part), by)
	}
}

func (u *usage) of(used definition) []use {
	for _, service := range u.documents[used.file.Path] {
		if u.indexed[service] || service.Foreign() {
			continue
		}
		u.indexed[service] = true
		for _, m := range contract.Messages(service.Channels) {
			u.addMessage(m, use{message: m, document: service})
		}
	}
	delete(u.documents, used.file.Path)
	return u.uses[used.Place()]
}

// carries reports whether some topic's messages use a definition, and answer for it. A library
// promises its parts to anyone, unless it lies in a service's own folder.
func (u *usage) carries(used definition) bool {
	return slices.ContainsFunc(u.of(used), func(by use) bool {
		if by.message == nil {
			return false
		}
		isOwn := used.file.Language != nil && strings.HasPrefix(used.file.Path, path.Dir(by.document.Path)+"/")
		return (used.Name == "" || used.file.Piece || isOwn) && contract.AnswersFor(by.document.Path, used.file.Path, u.exempt)
	})
}

// wasInlined reports whether something that used a definition still has a value where it did. The
// comparison of that user then shows what became of the definition.
func (f *fileAccount) wasInlined(was definition) bool {
	u := f.usage(contract.Old)
	if !u.indexed[f] {
		u.indexed[f] = true
		for _, pair := range f.pairs {
			switch user := pair[contract.Old]; {
			case u.exempt(user.file.Path): // its comparison shows nothing
			case user.Message != nil:
				u.addMessage(user.Message, use{definition: user.Definition})
			default:
				u.add(user.Schema, use{definition: user.Definition, part: contract.Payload})
			}
		}
	}
	return slices.ContainsFunc(u.of(was), func(by use) bool {
		successors := f.became[by.message]
		if by.document != nil && !contract.AnswersFor(by.document.Path, was.file.Path, u.exempt) {
			return false
		}
		if by.definition != nil {
			successors = []*contract.Message{f.successors[by.definition].asKind().message}
		}
		return slices.ContainsFunc(successors, func(now *contract.Message) bool {
			return was.Message != nil || stillDescribes(now.Shape(by.part), by.path, was.Schema.Shape())
		})
	})
}

// stillDescribes reports whether a shape has a value at a path that may be what another described.
func stillDescribes(shape *contract.Shape, path []string, was *contract.Shape) bool {
	if shape == nil || shape.Hides(path...) {
		return shape != nil
	}
	if len(was.Fields) == 0 {
		return len(path) == 0 || shape.Find(path...) != nil
	}
	return slices.ContainsFunc(was.Fields, func(field *contract.Field) bool {
		return shape.Find(append(slices.Clip(path), field.Name)...) != nil
	})
}
