package ingest

import (
	"encoding/binary"
	"reflect"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// memoFormat changes with the encoding. A memo of another is dropped, and its file read again.
const memoFormat = 1

func (m *memo) encode() []byte {
	w := memoWriter(append(make([]byte, 0, 48+8*len(m.asks)+17*len(m.offers)), memoFormat))
	w.number(int(m.marks), m.gaps, m.errors)
	w.text(string(m.skipped))
	w.hash(m.readWith)
	for _, keys := range [][]graph.Key{m.asks, m.ties, m.answered} {
		w.number(len(keys))
		for _, key := range keys {
			w.hash(uint64(key))
		}
	}
	w.number(len(m.offers))
	for _, offer := range m.offers {
		w.hash(uint64(offer.Key), offer.Digest)
		w.number(bit(offer.Derived) | bit(offer.Stored)<<1)
	}
	w.number(len(m.ballots))
	for _, b := range m.ballots {
		w.text(string(b.evidence), string(b.decision))
	}
	w.number(len(m.mentions))
	for _, mention := range m.mentions {
		w.number(int(mention))
	}
	w = append(w, m.text...)
	return w
}

// decode reports whether the data was a whole memo. It may keep a part of it.
func (m *memo) decode(data []byte) bool {
	if len(data) == 0 || data[0] != memoFormat {
		return false
	}
	r := memoReader{rest: data[1:]}
	m.marks, m.gaps, m.errors = marks(r.number()), r.number(), r.number()
	m.skipped, m.readWith = Reason(r.bytes()), r.hash()
	for _, keys := range []*[]graph.Key{&m.asks, &m.ties, &m.answered} {
		*keys = listOf(&r, func() graph.Key { return graph.Key(r.hash()) })
	}
	m.offers = listOf(&r, func() resolve.Offer {
		key, digest, bits := r.hash(), r.hash(), r.number()
		return resolve.Offer{Key: graph.Key(key), Digest: digest, Derived: bits&1 != 0, Stored: bits&2 != 0}
	})
	m.ballots = listOf(&r, func() ballot { return ballot{r.bytes(), r.bytes()} })
	m.mentions = listOf(&r, func() uint32 { return uint32(r.number()) })
	m.text = r.rest
	return !r.broken
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

type memoWriter []byte

func (w *memoWriter) number(numbers ...int) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, uint64(n))
	}
}

func (w *memoWriter) hash(hashes ...uint64) {
	for _, hash := range hashes {
		*w = binary.LittleEndian.AppendUint64(*w, hash)
	}
}

func (w *memoWriter) text(texts ...string) {
	for _, text := range texts {
		w.number(len(text))
		*w = append(*w, text...)
	}
}

// A memoReader gives zeros once it is broken.
type memoReader struct {
	rest   []byte
	broken bool
}

func (r *memoReader) take(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.rest, r.broken = nil, true
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *memoReader) number() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		size = -1
	}
	r.take(size)
	return int(n)
}

func (r *memoReader) hash() uint64 {
	if taken := r.take(8); taken != nil {
		return binary.LittleEndian.Uint64(taken)
	}
	return 0
}

func (r *memoReader) bytes() []byte { return r.take(r.number()) }

// length reads that of a list, each of whose items takes a byte at least.
func (r *memoReader) length() int {
	n := r.number()
	if r.broken = r.broken || n < 0 || n > len(r.rest); r.broken {
		return 0
	}
	return n
}

func listOf[T any](r *memoReader, next func() T) []T {
	n := r.length()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = next()
	}
	return list
}

// encodeValue encodes what a pointer leads to: structs, slices, strings, booleans and integers.
func encodeValue(pointer any) []byte {
	w := make(memoWriter, 0, 128)
	w.value(reflect.ValueOf(pointer).Elem())
	return w
}

func (w *memoWriter) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			w.value(v.Field(i))
		}
	case kind == reflect.Slice:
		w.number(v.Len())
		for i := range v.Len() {
			w.value(v.Index(i))
		}
	case kind == reflect.String:
		w.text(v.String())
	case kind == reflect.Bool:
		w.number(bit(v.Bool()))
	case v.CanInt():
		w.number(int(v.Int()))
	default:
		w.number(int(v.Uint()))
	}
}

// decodeValue is the reverse of encodeValue. What another program encoded otherwise gives the zero value.
func decodeValue(data []byte, pointer any) {
	r, v := memoReader{rest: data}, reflect.ValueOf(pointer).Elem()
	if r.value(v); r.broken || len(r.rest) > 0 {
		v.SetZero()
	}
}

func (r *memoReader) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			r.value(v.Field(i))
		}
	case kind == reflect.Slice:
		n := r.length()
		v.Grow(n)
		v.SetLen(n)
		for i := range n {
			r.value(v.Index(i))
		}
	case kind == reflect.String:
		v.SetString(string(r.bytes()))
	case kind == reflect.Bool:
		v.SetBool(r.number() != 0)
	case v.CanInt():
		v.SetInt(int64(r.number()))
	default:
		v.SetUint(uint64(r.number()))
	}
}
