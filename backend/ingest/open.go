package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/gzip"
)

const (
	headBytes    = 1 << 20 // tells what a file is; a log may start with much noise
	maxFileBytes = 2 << 30 // of a job file, which is held in memory; engines' records are streamed, and have no limit
)

// An opened file is unpacked but not decoded.
type opened struct {
	*bufio.Reader
	name   string
	head   []byte
	nuls   int64 // before the head
	close  func()
	disk   fs.File    // nil if it is not on one
	packed *recording // of a compressed file

	undecoded bool // its rows held bytes that did not decode
}

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, headBytes) }}

func (r *reader) open(file File) (*opened, error) {
	raw, err := file.Open()
	if err != nil {
		return nil, err
	}
	o := &opened{name: file.Path, close: func() { _ = raw.Close() }}
	o.disk, _ = raw.(fs.File)
	err = o.buffer(raw)
	if err == nil && bytes.HasPrefix(o.head, []byte("\x1f\x8b")) {
		o.packed = &recording{from: o.Reader, on: true}
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(o.packed); err == nil {
			o.name = strings.TrimSuffix(o.name, ".gz")
			err = o.buffer(r.metered(unpacked))
		}
	}
	if err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

// buffer makes from the file's content, and reads its head.
func (o *opened) buffer(from io.Reader) (err error) {
	buffered, closeInner := buffers.Get().(*bufio.Reader), o.close
	buffered.Reset(from)
	o.Reader, o.close = buffered, func() { closeInner(); buffered.Reset(nil); buffers.Put(buffered) }
	// A log that was truncated while it was being written starts with a hole.
	const hole = "\x00\x00\x00\x00\x00\x00\x00\x00"
	o.head, err = buffered.Peek(headBytes)
	for more := bytes.HasPrefix(o.head, []byte(hole)) && !isScriptName(o.name); more && o.nuls < maxFileBytes; {
		n, _ := buffered.Discard(len(o.head) - len(bytes.TrimLeft(o.head, "\x00")))
		o.nuls += int64(n)
		o.head, err = buffered.Peek(headBytes)
		more = len(o.head) > 0 && o.head[0] == 0
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// isSmall reports whether the head is all of it.
func (o *opened) isSmall() bool { return len(o.head) < headBytes }

// glance gives a digest without reading further: of all of a small file, and else of its head, size and time.
func (o *opened) glance() uint64 {
	digest := xxhash.Sum64(o.head)
	if info := o.stat(); info != nil {
		digest ^= xxhash.Sum64String(fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
	}
	return digest
}

// stat tells of a large file on a disk, and is nil for others.
func (o *opened) stat() fs.FileInfo {
	if o.disk == nil || o.isSmall() {
		return nil
	}
	info, _ := o.disk.Stat()
	return info
}

// all gives the content in a slice of its own.
func (o *opened) all() ([]byte, error) {
	if o.isSmall() {
		return bytes.Clone(o.head), nil
	}
	from, size, err := io.Reader(o), int64(0), error(nil)
	if o.packed != nil {
		from, size, err = o.measure()
	} else if info := o.stat(); info != nil {
		size = info.Size()
	}
	if err != nil {
		return nil, err
	}
	if size <= maxFileBytes {
		whole := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if _, err := whole.ReadFrom(io.LimitReader(from, maxFileBytes+1)); err != nil || whole.Len() <= maxFileBytes {
			return whole.Bytes(), err
		}
	}
	return nil, refuse(ErrTooLarge, "it is larger than %d GB", maxFileBytes>>30)
}

// measure unpacks a file once without keeping it, so that one past the limit costs no memory, and starts it anew.
func (o *opened) measure() (again io.Reader, size int64, err error) {
	if size, err = io.Copy(io.Discard, io.LimitReader(o.Reader, maxFileBytes+1)); err == nil {
		again, err = gzip.NewReader(&o.packed.kept)
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, again, o.nuls)
	}
	return again, size, err
}

// stream says that the file will not be held in memory.
func (o *opened) stream() {
	if o.packed != nil {
		o.packed.on = false
	}
}

// A recording keeps what is read while it is on.
type recording struct {
	from io.Reader
	kept bytes.Buffer
	on   bool
}

func (r *recording) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if r.on {
		r.kept.Write(p[:n])
	}
	return n, err
}

// metered counts what is unpacked towards the limit.
func (r *reader) metered(from io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := from.Read(p)
		r.taken.Add(int64(n))
		return n, cmp.Or(r.overLimit(), err)
	})
}

func (r *intake) overLimit() error {
	if r.limit > 0 && r.taken.Load() > r.limit {
		return refuse(ErrTooLarge, "the input unpacks to more than %d MB", r.limit>>20)
	}
	return nil
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
