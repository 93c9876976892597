package store

import "iter"

// numbered gives its items numbers, so that the millions of references to them need not be pointers, which the garbage
// collector would have to follow. The number of a removed item is given out again.
type numbered[T any] struct {
	items   []*T // by number
	numbers map[string]int32
	free    []int32
}

func (r *numbered[T]) size() int { return len(r.numbers) }

// get gives nil for an unknown name.
func (r *numbered[T]) get(name string) *T {
	if number, known := r.numbers[name]; known {
		return r.items[number]
	}
	return nil
}

func (r *numbered[T]) add(name string, item *T) (number int32) {
	if last := len(r.free) - 1; last >= 0 {
		number, r.free = r.free[last], r.free[:last]
	} else {
		number, r.items = int32(len(r.items)), append(r.items, nil)
	}
	if r.numbers == nil {
		r.numbers = map[string]int32{}
	}
	r.numbers[name], r.items[number] = number, item
	return number
}

func (r *numbered[T]) remove(name string) {
	number := r.numbers[name]
	r.items[number], r.free = nil, append(r.free, number)
	delete(r.numbers, name)
}

func (r *numbered[T]) all() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, item := range r.items {
			if item != nil && !yield(item) {
				return
			}
		}
	}
}
