package solver

import (
	"encoding/binary"
	"maps"
	resyntax "regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf16"
)

// contextOf returns a character that empty-width assertions cannot tell from r.
func contextOf(r rune) rune {
	switch {
	case resyntax.IsWordChar(r):
		return 'a'
	case r == '\n':
		return r
	}
	return ' '
}

// alphabet returns one character from each set that no program tells apart, readable ones first.
func alphabet(programs []*resyntax.Prog) []rune {
	classes := map[string]*resyntax.Inst{}
	cuts := []rune{0, '\n', '\n' + 1, 0xE000}
	for _, program := range programs {
		for i := range program.Inst {
			inst := &program.Inst[i]
			key := binary.AppendUvarint(nil, uint64(inst.Arg))
			for _, r := range inst.Rune {
				key = binary.AppendVarint(key, int64(r))
			}
			if len(inst.Rune) == 0 || classes[string(key)] != nil {
				continue
			}
			classes[string(key)] = inst
			for _, r := range inst.Rune {
				cuts = append(cuts, r, r+1)
			}
			for r := unicode.SimpleFold(inst.Rune[0]); r != inst.Rune[0]; r = unicode.SimpleFold(r) {
				cuts = append(cuts, r, r+1)
			}
		}
	}
	slices.Sort(cuts)
	candidates := []rune("abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.")
	for r := '~'; r >= ' '; r-- {
		candidates = append(candidates, r)
	}
	insts := slices.Collect(maps.Values(classes))
	var letters []rune
	seen := map[string]bool{}
	for _, r := range slices.Concat(candidates, []rune("é"), slices.Compact(cuts)) {
		signature := []byte{byte(contextOf(r))}
		for _, inst := range insts {
			signature = append(signature, byte(TruthOf(inst.MatchRune(r))+1))
		}
		if r <= unicode.MaxRune && !utf16.IsSurrogate(r) && !seen[string(signature)] {
			seen[string(signature)] = true
			letters = append(letters, r)
		}
	}
	return letters
}
