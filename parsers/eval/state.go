package eval

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// A State holds all that may differ between the arms of a test. It is a trie whose copies share what neither has
// changed, so that to fork and join costs as much as the arms change, however many variables there are.
// A nil State has no variables.
type State struct {
	root  *node
	size  int
	stamp uint64 // of the nodes that no other State has
}

// A node has kids, by the next bits of a hash, or else entries.
type node struct {
	stamp   uint64
	kids    *[1 << nodeBits]*node
	entries []entry
}

type entry struct {
	hash  uint32
	key   Key
	value Value
}

const (
	nodeBits    = 3
	leafEntries = 6
	hashBits    = 32
)

var stamps atomic.Uint64

// NewState gives a State with no variables.
func NewState() *State { return &State{stamp: stamps.Add(1)} }

// Clone gives a State that changes on its own.
func (s *State) Clone() *State {
	if s == nil {
		return nil
	}
	s.stamp = stamps.Add(2)
	return &State{root: s.root, size: s.size, stamp: s.stamp - 1}
}

// Len counts the variables.
func (s *State) Len() int {
	if s == nil {
		return 0
	}
	return s.size
}

func (k Key) hash() uint32 {
	return uint32((xxhash.Sum64String(k.Name) + uint64(k.Owner.order())) * 0x9e3779b97f4a7c15 >> hashBits)
}

// Get gives a variable, or nil.
func (s *State) Get(key Key) Value {
	if s == nil || s.root == nil {
		return nil
	}
	return s.root.get(key, key.hash(), 0)
}

func (n *node) get(key Key, hash uint32, shift int) Value {
	for ; n != nil && n.kids != nil; shift += nodeBits {
		n = n.kids[hash>>shift%(1<<nodeBits)]
	}
	if i := n.find(key, hash); i >= 0 {
		return n.entries[i].value
	}
	return nil
}

func (n *node) find(key Key, hash uint32) int {
	for i := 0; n != nil && i < len(n.entries); i++ {
		if e := &n.entries[i]; e.hash == hash && e.key == key {
			return i
		}
	}
	return -1
}

// Put sets a variable, or unsets it with nil. See also Machine.Set.
func (s *State) Put(key Key, v Value) { s.swap(key, v) }

// swap is Put that gives the value before.
func (s *State) swap(key Key, v Value) (old Value) {
	hash := key.hash()
	if old = s.root.get(key, hash, 0); old != nil || v != nil {
		s.put(&s.root, entry{hash, key, v}, 0)
	}
	return old
}

func (s *State) put(link **node, e entry, shift int) {
	n := s.own(link)
	for ; n.kids != nil; shift += nodeBits {
		n = s.own(&n.kids[e.hash>>shift%(1<<nodeBits)])
	}
	switch i := n.find(e.key, e.hash); {
	case e.value == nil:
		n.entries, s.size = slices.Delete(n.entries, i, i+1), s.size-1
	case i >= 0:
		n.entries[i].value = e.value
	case len(n.entries) < leafEntries || shift >= hashBits:
		n.entries, s.size = append(n.entries, e), s.size+1
	default:
		entries := n.entries
		n.entries, n.kids, s.size = nil, new([1 << nodeBits]*node), s.size-len(entries)
		for _, moved := range append(entries, e) {
			s.put(&n, moved, shift)
		}
	}
}

// own makes a node one that the State may change.
func (s *State) own(link **node) *node {
	switch n := *link; {
	case n == nil:
		*link = &node{stamp: s.stamp}
	case n.stamp == s.stamp:
	case n.kids != nil:
		*link = &node{stamp: s.stamp, kids: new(*n.kids)}
	default:
		*link = &node{stamp: s.stamp, entries: slices.Clone(n.entries)}
	}
	return *link
}

// All yields the variables, in no useful order.
func (s *State) All() iter.Seq2[Key, Value] {
	return func(yield func(Key, Value) bool) {
		if s != nil {
			s.root.each(func(e *entry) bool { return yield(e.key, e.value) })
		}
	}
}

func (n *node) each(yield func(*entry) bool) bool {
	if n == nil {
		return true
	}
	for i := range n.entries {
		if !yield(&n.entries[i]) {
			return false
		}
	}
	return n.kids == nil || !slices.ContainsFunc(n.kids[:], func(kid *node) bool { return !kid.each(yield) })
}

// differences visits each variable that is not the same under two nodes.
func differences(a, b *node, shift int, visit func(key Key, a, b Value)) {
	switch {
	case a == b:
	case a != nil && b != nil && a.kids != nil && b.kids != nil:
		for i := range a.kids {
			differences(a.kids[i], b.kids[i], shift+nodeBits, visit)
		}
	default:
		a.each(func(e *entry) bool {
			if other := b.get(e.key, e.hash, shift); other != e.value {
				visit(e.key, e.value, other)
			}
			return true
		})
		b.each(func(e *entry) bool {
			if a.get(e.key, e.hash, shift) == nil {
				visit(e.key, nil, e.value)
			}
			return true
		})
	}
}
