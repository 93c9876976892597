package report

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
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

// AppendEdge appends the JSON that encoding/json gives for an edge, many times faster.
func AppendEdge(buf []byte, edge *graph.Edge) []byte { return appendEdge(buf, edge, true) }

func appendEdge(buf []byte, edge *graph.Edge, spans bool) []byte {
	buf = appendText(append(buf, `{"from":"`...), edge.From)
	buf = appendText(append(buf, `","to":"`...), edge.To)
	if len(edge.Columns) == 0 {
		return append(buf, `"}`...)
	}
	buf = append(buf, `","columns":[`...)
	for i := range edge.Columns {
		buf = append(appendColumnEdge(buf, &edge.Columns[i], spans), ',')
	}
	buf[len(buf)-1] = ']'
	return append(buf, '}')
}

func appendColumnEdge(buf []byte, column *graph.ColumnEdge, spans bool) []byte {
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
	buf = append(append(buf, `","kind":"`...), column.Kind...)
	if column.Expression != "" {
		buf = appendText(append(buf, `","expression":"`...), column.Expression)
	}
	if buf = append(buf, '"'); column.KeepsFields {
		buf = append(buf, `,"keepsFields":true`...)
	}
	if !spans || column.Span == (graph.Span{}) {
		return append(buf, '}')
	}
	buf = strconv.AppendInt(append(buf, `,"span":[`...), int64(column.Span[0]), 10)
	buf = strconv.AppendInt(append(buf, ','), int64(column.Span[1]), 10)
	return append(buf, `]}`...)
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

// appendText appends the inside of a JSON string.
func appendText(buf []byte, s string) []byte {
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
	for n+8 <= len(s) && isPlain(s[n:]) {
		n += 8
	}
	if n > 0 && n+8 > len(s) && isPlain(s[len(s)-8:]) {
		return len(s)
	}
	for n < len(s) && s[n]-' ' <= '~'-' ' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}

// isPlain reports whether none of the first eight bytes needs an escape.
func isPlain(s string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	word := binary.LittleEndian.Uint64([]byte(s[:8]))
	// Each term sets a byte's high bit: for one below a space, one from DEL up, a quote, a backslash.
	return ((word-ones*' ')|(word+ones)|word|((word^ones*'"')-ones)|((word^ones*'\\')-ones))&highs == 0
}
