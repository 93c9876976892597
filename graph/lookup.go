package graph

import "github.com/cespare/xxhash/v2"

// A Key stands for something that one job can learn from another job or file. It is a hash, so it may be stored
// whatever the name holds, and a collision only makes an ingest read more.
type Key uint64

// KeyOf gives the key of a name among those of its kind, such as "table" or "file".
func KeyOf(kind, name string) Key {
	return Key(xxhash.Sum64String(kind)*0x9e3779b97f4a7c15 ^ xxhash.Sum64String(name))
}
