// Package slab hands out memory that is all reused for the next statement, so that reading one allocates next to
// nothing.
package slab

// Of is a slab of values. The zero value is empty.
type Of[T any] struct{ block []T }

// Make gives n zero values.
func (s *Of[T]) Make(n int) []T {
	if cap(s.block)-len(s.block) < n {
		s.block = make([]T, 0, max(2*cap(s.block), n, 64))
	}
	start := len(s.block)
	s.block = s.block[:start+n]
	return s.block[start : start+n : start+n]
}

// New gives one zero value.
func (s *Of[T]) New() *T {
	n := len(s.block)
	if n == cap(s.block) {
		s.block, n = make([]T, 0, max(2*n, 64)), 0
	}
	s.block = s.block[:n+1]
	return &s.block[n]
}

// Copy gives a copy of items.
func (s *Of[T]) Copy(items []T) []T {
	out := s.Make(len(items))
	copy(out, items)
	return out
}

// Append is append, growing into the slab.
func (s *Of[T]) Append(list []T, item T) []T {
	n := len(list)
	if n == cap(list) {
		grown := s.Make(max(2*n, 4))
		for i := range list { //nolint:staticcheck // most lists are too short for copy to pay
			grown[i] = list[i]
		}
		list = grown
	}
	list = list[:n+1]
	list[n] = item
	return list
}

// Reset takes everything back.
func (s *Of[T]) Reset() {
	if len(s.block) > 0 {
		clear(s.block)
		s.block = s.block[:0]
	}
}
