package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
)

// tags reads the XML of cells, which is most of a workbook. Unlike encoding/xml it allocates nothing, which a
// million rows need. Its slices are valid until the next tag.
type tags struct {
	input          *bufio.Reader
	long           []byte
	name           []byte // without its prefix
	attributes     []byte
	text           []byte // that follows the tag
	closing, empty bool
	raw            bool // the text is a CDATA section, and what follows it
}

func openTags(part *zip.File) (*tags, error) {
	content, err := part.Open()
	if err != nil {
		return nil, err
	}
	t := &tags{input: bufio.NewReaderSize(content, 64<<10)}
	_, err = t.piece("")
	return t, err
}

// piece reads up to the next < that comes after some text.
func (t *tags) piece(after string) ([]byte, error) {
	for {
		more, err := t.input.ReadSlice('<')
		if err == nil && after == "" && len(t.long) == 0 {
			return more[:len(more)-1], nil
		}
		start := max(0, len(t.long)-len(after))
		if t.long = append(t.long, more...); bytes.Contains(t.long[start:], []byte(after)) {
			after = ""
		}
		switch {
		case len(t.long) > MaxRowBytes:
			return nil, fmt.Errorf("a cell is longer than %d MB", MaxRowBytes>>20)
		case err == nil && after == "":
			return t.long[:len(t.long)-1], nil
		case errors.Is(err, io.EOF) && len(t.long) > 0:
			return t.long, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}

func (t *tags) next() error {
	t.long, t.raw = t.long[:0], false
	if mark, _ := t.input.Peek(2); len(mark) == 2 && mark[0] == '!' {
		return t.section(mark[1] == '[')
	}
	piece, err := t.piece("")
	end := bytes.IndexByte(piece, '>')
	if err != nil || end < 1 {
		return cmp.Or(err, errors.New("its XML is broken"))
	}
	tag := piece[:end]
	t.text, t.closing, t.empty = piece[end+1:], tag[0] == '/', tag[end-1] == '/'
	start, i := 0, 0
	if t.closing {
		start, i = 1, 1
	}
	for ; i < end && tag[i] > ' ' && tag[i] != '/'; i++ {
		if tag[i] == ':' {
			start = i + 1
		}
	}
	t.name, t.attributes = tag[start:i], tag[i:]
	return nil
}

// section reads a comment or a CDATA section, in which a < is only text.
func (t *tags) section(isData bool) error {
	end := "-->"
	if isData {
		end = "]]>"
	}
	piece, err := t.piece(end)
	inside, after, _ := bytes.Cut(piece, []byte(end))
	if t.name, t.text, t.raw = nil, after, true; isData {
		t.text = append(bytes.ReplaceAll(bytes.TrimPrefix(inside, []byte("![CDATA[")), []byte("&"), []byte("&amp;")), after...)
	}
	return err
}

func (t *tags) opens(name string) bool  { return !t.closing && string(t.name) == name }
func (t *tags) closes(name string) bool { return (t.closing || t.empty) && string(t.name) == name }

// attribute finds one whose name is a single letter.
func (t *tags) attribute(name byte) []byte {
	a := t.attributes
	for i := 1; i+3 < len(a); i++ {
		if a[i] == name && a[i+1] == '=' && a[i-1] <= ' ' {
			return a[i+3:][:max(0, bytes.IndexByte(a[i+3:], a[i+2]))]
		}
	}
	return nil
}

// value appends the escaped text of the element that has just opened, without formulas and phonetic guides.
func (t *tags) value(text []byte, element string) ([]byte, error) {
	// Nearly every cell is a value and nothing else.
	const start, end = "v>", "</v></c><"
	if ahead, _ := t.input.Peek(min(t.input.Buffered(), 64)); !t.empty && element == "c" && bytes.HasPrefix(ahead, []byte(start)) {
		if stop := bytes.IndexByte(ahead, '<'); stop > 0 && bytes.HasPrefix(ahead[stop:], []byte(end)) {
			text = append(text, ahead[len(start):stop]...)
			_, err := t.input.Discard(stop + len(end))
			t.name = nil
			return text, err
		}
	}
	inText, inGuide := false, false
	for !t.closes(element) {
		if err := t.next(); err != nil {
			return text, unexpected(err)
		}
		if string(t.name) == "rPh" {
			inGuide = !t.closes("rPh")
		}
		if inText = t.raw && inText || (t.opens("v") || t.opens("t")) && !t.empty && !inGuide; inText {
			text = append(text, t.text...)
		}
		if len(text) > MaxRowBytes {
			return text, fmt.Errorf("a cell is longer than %d MB", MaxRowBytes>>20)
		}
	}
	return text, nil
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

var controlCharacter = lazy.Regexp(`_x[[:xdigit:]]{4}_`)

func unescaped(escaped []byte) string {
	text := html.UnescapeString(string(escaped))
	if strings.Contains(text, "_x0") {
		text = controlCharacter().ReplaceAllStringFunc(text, func(code string) string {
			n, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(n))
		})
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
