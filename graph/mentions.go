package graph

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// Mentions are the words of a text that was not understood, as sorted hashes, since a word may be a password. A hash
// is too short to confirm a guess at one, and a collision only adds a doubt. The hashes are part of the stored format.
type Mentions []uint32

// MentionsOf finds the words of a text in any language. Its result is never empty.
func MentionsOf(text string) Mentions {
	found := map[uint32]struct{}{hashWord(""): {}}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		found[hashWord(word)] = struct{}{}
	}
	if strings.Contains(text, AllColumns) {
		found[hashWord(AllColumns)] = struct{}{}
	}
	return sets.Sorted(slices.Collect(maps.Keys(found)))
}

// Has reports whether the text may hold a word, in any letter case.
func (m Mentions) Has(word string) bool {
	_, found := slices.BinarySearch(m, hashWord(word))
	return found
}

func hashWord(word string) uint32 { return uint32(xxhash.Sum64String(strings.ToLower(word)) >> 40) }
