package report

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math/bits"
	"strconv"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/octet"
)

// JSON writes a value, indented.
func JSON(w io.Writer, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder lets through control characters beyond ASCII's first 32, which a terminal obeys too.
	for rest := text.Bytes(); ; {
		at := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && isControl(r) })
		if at < 0 {
			_, err := w.Write(rest)
			return err
		}
		r, size := utf8.DecodeRune(rest[at:])
		if _, err := fmt.Fprintf(w, `%s\u%04x`, rest[:at], r); err != nil {
			return err
		}
		rest = rest[at+size:]
	}
}

// appendEdge appends the JSON that encoding/json gives for an edge, many times faster: see BenchmarkEdgeJSON.
func appendEdge(buf []byte, edge *graph.Edge, spans bool) []byte {
	buf = appendText(append(buf, `{"from":"`...), edge.From)
	buf = appendText(append(buf, `","to":"`...), edge.To)
	if len(edge.Columns) == 0 {
		return append(buf, `"}`...)
	}
	buf = append(buf, `","columns":[`...)
	var last struct { // the edges of one expression follow each other
		expression string
		start, end int
	}
	for i := range edge.Columns {
		column := &edge.Columns[i]
		buf = appendText(append(buf, `{"from":"`...), column.From)
		if column.To != "" {
			buf = appendText(append(buf, `","to":"`...), column.To)
		}
		if column.FromField != "" {
			buf = appendText(append(buf, `","fromField":"`...), column.FromField)
		}
		if column.ToField != "" {
			buf = appendText(append(buf, `","toField":"`...), column.ToField)
		}
		if buf = appendKind(buf, column.Kind); column.Expression != "" {
			if buf = append(buf, `","expression":"`...); column.Expression == last.expression {
				buf = append(buf, buf[last.start:last.end]...)
			} else {
				last.expression, last.start = column.Expression, len(buf)
				buf = appendText(buf, column.Expression)
				last.end = len(buf)
			}
		}
		if column.Mask != "" {
			buf = appendText(append(buf, `","mask":"`...), column.Mask)
		}
		if column.Change != 0 {
			buf = append(append(buf, `","change":"`...), column.Change.String()...)
		}
		if buf = append(buf, '"'); column.KeepsFields {
			buf = append(buf, `,"keepsFields":true`...)
		}
		if spans && column.Span != (graph.Span{}) {
			buf = appendOffset(append(buf, `,"span":[`...), column.Span[0])
			buf = append(appendOffset(append(buf, ','), column.Span[1]), ']')
		}
		buf = append(buf, `},`...)
	}
	buf[len(buf)-1] = ']'
	return append(buf, '}')
}

// appendKind spells out the commonest kinds, as a constant is copied without a call.
func appendKind(buf []byte, kind graph.Kind) []byte {
	const key = `","kind":"`
	switch kind { //nolint:exhaustive // the others take the general way
	case graph.Identity:
		return append(append(buf, key...), graph.Identity...)
	case graph.Filter:
		return append(buf, key+graph.Filter...)
	}
	return append(append(buf, key...), kind...)
}

func appendOffset(buf []byte, offset int32) []byte {
	switch n := uint32(offset); {
	case n < 100 || n >= 10000:
		return strconv.AppendInt(buf, int64(offset), 10)
	case n < 1000:
		return append(buf, '0'+byte(n/100), '0'+byte(n/10%10), '0'+byte(n%10))
	default:
		return append(buf, '0'+byte(n/1000), '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
	}
}

func appendStrings(buf []byte, list []string) []byte {
	buf = append(buf, '[')
	for i, s := range list {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = AppendString(buf, s)
	}
	return append(buf, ']')
}

// AppendString appends a JSON string.
func AppendString(buf []byte, s string) []byte {
	return append(appendText(append(buf, '"'), s), '"')
}

// appendText appends the inside of a JSON string. Most are names, which two or three words that overlap cover.
func appendText(buf []byte, s string) []byte {
	const room = 24
	n, at := len(s), len(buf)
	if n < 4 || n > room || cap(buf)-at < room {
		return appendAnyText(buf, s)
	}
	out := buf[at : at+room]
	var unlike uint64
	if n < 8 {
		first, last := octet.Half(s), octet.Half(s[n-4:])
		binary.LittleEndian.PutUint32(out, first)
		binary.LittleEndian.PutUint32(out[n-4:], last)
		unlike = unlikeName(uint64(first)<<32 | uint64(last))
	} else {
		first, last := octet.Of(s), octet.Of(s[n-8:n])
		binary.LittleEndian.PutUint64(out, first)
		if unlike = unlikeName(first) | unlikeName(last); n > 16 {
			binary.LittleEndian.PutUint64(out[8:], octet.Of(s[8:]))
			unlike |= unlikeName(octet.Of(s[8:]))
		}
		binary.LittleEndian.PutUint64(out[n-8:n], last)
	}
	if unlike&highs != 0 {
		return appendAnyText(buf, s)
	}
	return buf[:at+n]
}

func appendAnyText(buf []byte, s string) []byte {
	for {
		n := plainPrefix(s)
		buf = append(buf, s[:n]...)
		if n == len(s) {
			return buf
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		switch {
		case r == '"' || r == '\\':
			buf = append(buf, '\\', byte(r))
		case r == '\n':
			buf = append(buf, `\n`...)
		case r == '\r':
			buf = append(buf, `\r`...)
		case r == '\t':
			buf = append(buf, `\t`...)
		case isControl(r) || r == '\u2028' || r == '\u2029':
			buf = fmt.Appendf(buf, `\u%04x`, r)
		default:
			buf = utf8.AppendRune(buf, r)
		}
		s = s[n+size:]
	}
}

// plainPrefix counts the leading bytes that are printable ASCII and need no escape, eight at a time.
func plainPrefix(s string) int {
	n := 0
	for ; n <= len(s)-8; n += 8 {
		if found := needsEscape(octet.Of(s[n : n+8])); found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	if n > 0 && needsEscape(octet.Of(s[len(s)-8:])) == 0 {
		return len(s)
	}
	for n < len(s) && s[n]-' ' <= '~'-' ' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}

const ones, highs = octet.Ones, octet.Highs

// needsEscape sets the high bit of the first byte that does, and perhaps of later ones.
func needsEscape(word uint64) uint64 {
	// The terms are for a byte below a space, one from DEL up, a quote and a backslash.
	return ((word - ones*' ') | (word + ones) | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & highs
}

// unlikeName is needsEscape made quicker by taking in a space and "!" too, with the other bits left to clear.
func unlikeName(word uint64) uint64 {
	return (word - ones*'#') | (word + ones) | ((word ^ ones*'\\') - ones)
}
