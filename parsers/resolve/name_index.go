package resolve

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// A nameIndex finds the position of a name in a list. A bare column is looked for in every table of its query, and
// is in only one, so most searches should end at an empty slot without comparing any text.
type nameIndex []slot

// A slot holds no pointer, as a large catalog has millions.
type slot struct {
	hash     uint32
	position int32 // plus one
}

// hashName ignores letter case. It reads a name's last bytes in one piece, even if that overlaps those before.
func hashName(name string) uint32 {
	const odd = 0x9e3779b97f4a7c15
	hash := uint64(len(name))
	if len(name) < 8 {
		for i := range len(name) {
			hash = hash<<8 | uint64(name[i]|0x20)
		}
		return uint32(hash * odd >> 32)
	}
	for rest := name; len(rest) > 8; rest = rest[8:] {
		hash = bits.RotateLeft64((hash^eightBytes(rest))*odd, 29)
	}
	high, low := bits.Mul64(hash^eightBytes(name[len(name)-8:]), odd)
	return uint32(high ^ low>>32)
}

func eightBytes(s string) uint64 {
	return binary.LittleEndian.Uint64([]byte(s[:8])) | 0x2020202020202020
}

// newNameIndex indexes n names. Of equal names, the first is found.
func newNameIndex(n int, nameAt func(int) string) nameIndex {
	index := make(nameIndex, 2<<bits.Len(uint(n)))
	for position := range n {
		name := nameAt(position)
		hash := hashName(name)
		if s := index.slot(name, hash, nameAt); s.position == 0 {
			*s = slot{hash, int32(position + 1)}
		}
	}
	return index
}

// slot gives the slot that holds a name, or else the empty one that would.
func (index nameIndex) slot(name string, hash uint32, nameAt func(int) string) *slot {
	for at := int(hash); ; at++ {
		if s := &index[at&(len(index)-1)]; s.position == 0 || s.hash == hash && nameAt(int(s.position)-1) == name {
			return s
		}
	}
}

// find gives the position of a name with that hash; else of one in another letter case; else -1.
func (index nameIndex) find(name string, hash uint32, nameAt func(int) string) int {
	alike := -1
	for at := int(hash); ; at++ {
		switch s := &index[at&(len(index)-1)]; {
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
