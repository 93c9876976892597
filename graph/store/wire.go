package store

import (
	"encoding/binary"
	"time"
)

// An encoder writes a pool of distinct texts, and a body of varints in which a text is its offset in the pool.
// That lets a cursor start anywhere in the body, and read texts without copying them.
type encoder struct {
	pool, body []byte
	offsets    map[string]int
	solid      int // where the last list that holds anything ends
}

func (e *encoder) reset() {
	if e.offsets == nil || len(e.offsets) > 1024 { // clearing a large map would cost every later job
		e.offsets = make(map[string]int)
	}
	clear(e.offsets)
	e.solid = 0
	e.pool, e.body = append(e.pool[:0], 0), e.body[:0] // the empty text is at offset 0
}

// appendTo writes the size of the pool, the pool and the body.
func (e *encoder) appendTo(out []byte) []byte {
	return append(append(binary.AppendUvarint(out, uint64(len(e.pool))), e.pool...), e.body...)
}

func (e *encoder) uint(n uint64) { e.body = binary.AppendUvarint(e.body, n) }
func (e *encoder) int(n int)     { e.uint(uint64(n)) }

func (e *encoder) bool(b bool) {
	if b {
		e.int(1)
	} else {
		e.int(0)
	}
}

func (e *encoder) time(t time.Time) {
	e.uint(uint64(t.Unix()))
	e.int(t.Nanosecond())
}

func (e *encoder) text(s string) { e.int(e.offsetOf(s)) }

func (e *encoder) offsetOf(s string) int {
	if s == "" {
		return 0
	}
	offset, known := e.offsets[s]
	if !known {
		offset = len(e.pool)
		e.offsets[s] = offset
		e.pool = append(binary.AppendUvarint(e.pool, uint64(len(s))), s...)
	}
	return offset
}

func (e *encoder) texts(list []string) {
	e.int(len(list))
	for _, s := range list {
		e.text(s)
	}
}

// section puts the size in front of what write writes, so that a cursor can pass over it.
func (e *encoder) section(write func()) {
	start := len(e.body)
	write()
	e.prefixSize(start)
}

// item writes fields as a section, without the zeros at its end. A cursor reads zeros past the end and passes over
// fields that it does not know, so an item can gain a field at its end without a new format.
func (e *encoder) item(write func()) {
	start := len(e.body)
	write()
	e.trim(start)
	e.prefixSize(start)
}

func (e *encoder) trim(start int) {
	for len(e.body) > max(start, e.solid) && e.body[len(e.body)-1] == 0 {
		e.body = e.body[:len(e.body)-1]
	}
}

// list writes a section of items.
func list[T any](e *encoder, items []T, write func(*encoder, *T)) {
	e.section(func() {
		for i := range items {
			e.item(func() { write(e, &items[i]) })
		}
	})
}

func (e *encoder) prefixSize(start int) {
	size := len(e.body) - start
	var buffer [binary.MaxVarintLen64]byte
	prefix := binary.AppendUvarint(buffer[:0], uint64(size))
	e.body = append(e.body, prefix...)
	copy(e.body[start+len(prefix):], e.body[start:start+size])
	copy(e.body[start:], prefix)
	if size > 0 {
		e.solid = len(e.body)
	}
}

// A cursor reads what an encoder wrote. It trusts its input, whose checksum has been checked.
type cursor struct {
	data    string // from the start of the pool
	at, end int
}

func newCursor(data string) cursor {
	c := cursor{data: data, end: len(data)}
	size := c.int()
	return cursor{data[c.at:], size, len(data) - c.at}
}

func (c *cursor) more() bool { return c.at < c.end }

func (c *cursor) uint() uint64 {
	if c.at >= c.end {
		return 0
	}
	var n uint64
	for shift := 0; ; shift += 7 {
		b := c.data[c.at]
		c.at++
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (c *cursor) int() int   { return int(c.uint()) }
func (c *cursor) bool() bool { return c.uint() != 0 }

func (c *cursor) time() time.Time { return time.Unix(int64(c.uint()), int64(c.uint())).UTC() }

func (c *cursor) text() string { return c.textAt(c.uint()) }

func (c *cursor) textAt(offset uint64) string {
	entry := cursor{c.data, int(offset), len(c.data)}
	size := entry.int()
	return c.data[entry.at : entry.at+size]
}

func (c *cursor) texts() []string {
	var list []string
	for range c.int() {
		list = append(list, c.text())
	}
	return list
}

func (c *cursor) section() cursor {
	size := c.int()
	c.at += size
	return cursor{c.data, c.at - size, c.at}
}

// count gives the number of items in a list.
func (c cursor) count() (items int) {
	for ; c.more(); c.section() {
		items++
	}
	return items
}

// skip passes over fields that are one number or text each.
func (c *cursor) skip(fields int) {
	for range fields {
		c.uint()
	}
}

// all reads the items of a list.
func all[T any](c cursor, read func(cursor) T) []T {
	var items []T
	for c.more() {
		items = append(items, read(c.section()))
	}
	return items
}
