package resolve

import (
	"math/bits"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/octet"
)

// A nameIndex finds the position of a name in a list. A bare column is looked for in every table of its query, and
// is in only one, so most searches should end at a clear bit of the filter.
type nameIndex struct {
	slots  []slot
	filter [16]uint32 // a bit for the top of each name's hash
}

func filterBit(hash uint32) (word, bit uint32) { return hash >> 28, 1 << (hash >> 23 & 31) }

// likely gives the position of the first name with a hash, or -1.
func (index *nameIndex) likely(hash uint32) int {
	for at := int(hash); ; at++ {
		if s := index.slots[at&(len(index.slots)-1)]; s.hash == hash || s.position == 0 {
			return int(s.position) - 1
		}
	}
}

// A slot holds no pointer, as a large catalog has millions.
type slot struct {
	hash     uint32
	position int32 // plus one
}

// hashName ignores letter case. It reads a name in whole words, which may overlap.
func hashName(name string) uint32 {
	const odd, lower = 0x9e3779b97f4a7c15, octet.Ones * 0x20
	n := len(name)
	hash := uint64(n)
	if n < 8 {
		for i := range n {
			hash = hash<<8 | uint64(name[i]|0x20)
		}
		return uint32(hash * odd >> 32)
	}
	for rest := name[8:]; len(rest) > 8; rest = rest[8:] {
		hash = (hash ^ (octet.Of(rest) | lower)) * odd
	}
	high, low := bits.Mul64(hash^(octet.Of(name[n-8:])|lower), odd^(octet.Of(name)|lower))
	return uint32(high ^ low>>32)
}

// newNameIndex indexes n names. Of equal names, the first is found.
func newNameIndex(n int, nameAt func(int) string) *nameIndex {
	index := &nameIndex{slots: make([]slot, 2<<bits.Len(uint(n)))}
	for position := range n {
		name := nameAt(position)
		hash := hashName(name)
		if s := index.slot(name, hash, nameAt); s.position == 0 {
			*s = slot{hash, int32(position + 1)}
			word, bit := filterBit(hash)
			index.filter[word] |= bit
		}
	}
	return index
}

// slot gives the slot that holds a name, or else the empty one that would.
func (index *nameIndex) slot(name string, hash uint32, nameAt func(int) string) *slot {
	for at := int(hash); ; at++ {
		if s := &index.slots[at&(len(index.slots)-1)]; s.position == 0 || s.hash == hash && nameAt(int(s.position)-1) == name {
			return s
		}
	}
}

// find gives the position of a name with that hash; else of one in another letter case; else -1.
func (index *nameIndex) find(name string, hash uint32, nameAt func(int) string) int {
	alike := -1
	for at := int(hash); ; at++ {
		switch s := &index.slots[at&(len(index.slots)-1)]; {
		case s.position == 0:
			return alike
		case s.hash != hash:
		case nameAt(int(s.position)-1) == name:
			return int(s.position) - 1
		case alike < 0 && strings.EqualFold(nameAt(int(s.position)-1), name):
			alike = int(s.position) - 1
		}
	}
}
