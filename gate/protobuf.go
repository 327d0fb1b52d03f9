package gate

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// compareProtobufFiles adds the .proto files that changed to both sides.
func (r *run) compareProtobufFiles() {
	changed := func(s, other *side) []*candidate {
		contents := map[string]string{}
		for _, c := range other.ofKind(protobufFile) {
			contents[c.key] = other.Revision.KnownID(c.file.Path)
		}
		return slices.DeleteFunc(s.ofKind(protobufFile), func(c *candidate) bool {
			// A file that is named may be the same and import others that are not.
			return contents[c.key] == s.Revision.KnownID(c.file.Path) && (!c.named || r.job != diffing) || !r.selects(s, c.path, nil)
		})
	}
	if was, now := changed(r.base, r.head), changed(r.head, r.base); len(was)+len(now) > 0 {
		r.result.Touched = true
		r.addProtobuf(r.base, was)
		r.addProtobuf(r.head, now)
	}
}

// addProtobuf adds .proto files as one contract.
func (r *run) addProtobuf(s *side, candidates []*candidate) {
	files, unlinted := map[string]*syntax.File{}, map[*contract.Source]bool{}
	referenced := s.referenced()
	for _, c := range candidates {
		files[c.key] = c.file
		unlinted[c.file.Source] = c.unlinted || referenced[c.file.Path] // its documents report on it
	}
	var payloads []contract.Schema
	for _, topic := range s.catalog.Topics() {
		for _, m := range contract.Messages(topic.Channels) {
			payloads = append(payloads, m.Payload, m.Headers, m.Key)
		}
	}
	set, problems := s.protobuf.Set(files, payloads)
	s.catalog.Schemas = append(s.catalog.Schemas, &contract.Standalone{Path: "*.proto", Schema: set})
	s.addProblems(slices.DeleteFunc(problems, func(p contract.Problem) bool { return unlinted[p.Source] }))
}
