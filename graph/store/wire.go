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
}

func (e *encoder) reset() {
	if e.offsets == nil || len(e.offsets) > 1024 { // clearing a large map would cost every later job
		e.offsets = make(map[string]int)
	}
	clear(e.offsets)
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

func (e *encoder) text(s string) {
	if s == "" {
		e.int(0)
		return
	}
	offset, known := e.offsets[s]
	if !known {
		offset = len(e.pool)
		e.offsets[s] = offset
		e.pool = append(binary.AppendUvarint(e.pool, uint64(len(s))), s...)
	}
	e.int(offset)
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
	size := len(e.body) - start
	var buffer [binary.MaxVarintLen64]byte
	prefix := binary.AppendUvarint(buffer[:0], uint64(size))
	e.body = append(e.body, prefix...)
	copy(e.body[start+len(prefix):], e.body[start:start+size])
	copy(e.body[start:], prefix)
}

// A cursor reads what an encoder wrote. It trusts its input, whose checksum has been checked.
type cursor struct {
	data    string // from the start of the pool
	at, end int
}

func newCursor(data string) cursor {
	c := cursor{data: data}
	size := c.int()
	return cursor{data[c.at:], size, len(data) - c.at}
}

func (c *cursor) more() bool { return c.at < c.end }

func (c *cursor) uint() uint64 {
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
	entry := cursor{data: c.data, at: int(offset)}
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

// all reads items until a section ends.
func all[T any](c cursor, read func(*cursor) T) []T {
	var list []T
	for c.more() {
		list = append(list, read(&c))
	}
	return list
}
