// Package octet reads text eight bytes at a time.
package octet

// Multiplied by a byte, Ones repeats it; Highs has the high bit of each.
const (
	Ones  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// Of gives the first eight bytes of a text, the first of them lowest. The compiler makes it one load.
func Of(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Half is Of for four bytes.
func Half(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}
