// Package sheet streams the rows of a CSV, TSV or xlsx file, as people save them, under a header found by its names.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// The limits of a sheet.
const (
	MaxRowBytes  = 64 << 20
	maxTitleRows = 50
	headBytes    = 256 << 10 // holds the header, and the rows that settle the separator
)

// ErrNoHeader means that no row near the top has the wanted names.
var ErrNoHeader = errors.New("no header row")

// A RowError is a row that could not be read. Next can be called again after it.
type RowError struct {
	Line    int
	Sheet   string // as in a Row
	Message string
}

func (e *RowError) Error() string {
	if e.Sheet != "" {
		return fmt.Sprintf("sheet %q, row %d: %s", e.Sheet, e.Line, e.Message)
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// A Row is one record.
type Row struct {
	Line  int    // where it starts, from 1; in a workbook, its row number
	Sheet string // of a workbook, unless it is the table's first
	Cells []string
}

// Get gives a cell without the space around it, or "" if the column is -1 or past the row's end.
func (r Row) Get(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[column])
}

func (r Row) isEmpty() bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// A Reader gives the rows under a header.
type Reader struct {
	Header    []string // as written, without the space around each name
	Separator byte     // between the cells; 0 in a workbook
	rows      source
}

type source interface {
	next() (Row, error)
}

// IsWorkbook reports whether a file that starts so is an xlsx file, which must reach Open undecoded.
func IsWorkbook(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// Open finds the header in UTF-8 text or in a workbook. The header is the first row that has all the wanted columns,
// where "sql|query" wants either. With none wanted, it is the first row that is as wide as the table.
func Open(r io.Reader, wanted ...string) (*Reader, error) {
	input := bufio.NewReaderSize(r, headBytes)
	head, err := input.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")) {
		return nil, errors.New("this is an old .xls or an encrypted workbook: save it as .xlsx or .csv")
	}
	if IsWorkbook(head) {
		return openWorkbook(input, wanted)
	}
	separator, line, ok := findLayout(head, wanted)
	if !ok {
		return nil, noHeader(wanted)
	}
	rows := newDelimited(input, separator)
	for {
		row, err := rows.next()
		if rowError := (*RowError)(nil); err != nil && !errors.As(err, &rowError) {
			return nil, err
		}
		if row.Line >= line {
			reader := newReader(row, rows)
			rows.width, reader.Separator = len(reader.Header), separator
			return reader, nil
		}
	}
}

// HasHeader reports whether text that starts with head has a header with the wanted columns.
func HasHeader(head []byte, wanted ...string) bool {
	_, _, ok := findLayout(head, wanted)
	return ok
}

func noHeader(wanted []string) error {
	if len(wanted) == 0 {
		return ErrNoHeader
	}
	return fmt.Errorf("%w: none of the first %d rows names the columns %s",
		ErrNoHeader, maxTitleRows, strings.ReplaceAll(strings.Join(wanted, ", "), "|", " or "))
}

func newReader(header Row, rows source) *Reader {
	r := &Reader{rows: rows}
	for i := range header.Cells {
		r.Header = append(r.Header, header.Get(i))
	}
	return r
}

// Column gives the index of the first of the names that the header has, or -1. Letter case, blanks, underscores and a
// table's prefix are not compared: "Job Name" and "t.job_name" are both job_name.
func (r *Reader) Column(names ...string) int { return column(r.Header, names) }

// Next gives the next row that is neither empty nor the header again, a *RowError, or io.EOF.
func (r *Reader) Next() (Row, error) {
	for {
		row, err := r.rows.next()
		if err != nil || !row.isEmpty() && !r.repeatsHeader(row) {
			return row, err
		}
	}
}

// Each visits the remaining rows, and stops at the first that is broken or refused.
func (r *Reader) Each(visit func(Row) error) error {
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return &RowError{Line: row.Line, Sheet: row.Sheet, Message: err.Error()}
		}
	}
}

// repeatsHeader is true where exports were joined end to end.
func (r *Reader) repeatsHeader(row Row) bool {
	for i, name := range r.Header {
		if strings.TrimPrefix(row.Get(i), byteOrderMark) != name {
			return false
		}
	}
	return true
}

func column(header, names []string) int {
	for _, alternatives := range names {
		for name := range strings.SplitSeq(alternatives, "|") {
			name = canonical(name)
			if i := slices.IndexFunc(header, func(cell string) bool { return canonical(cell) == name }); i >= 0 {
				return i
			}
		}
	}
	return -1
}

func canonical(name string) string {
	const longestName = 128
	if len(name) > longestName || strings.ContainsAny(name, ",;|") {
		return ""
	}
	name = strings.TrimSpace(name)
	if table, own, ok := strings.Cut(name, "."); ok && !strings.ContainsFunc(table, unicode.IsSpace) {
		name = own
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
