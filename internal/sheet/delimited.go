package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const byteOrderMark = "\ufeff"

// delimited reads text with quoted or bare cells. Unlike encoding/csv it bounds a row's size, takes any line end,
// and reads a cell such as `"a" + 1` from a writer that never quotes as the text that it is.
type delimited struct {
	input     *bufio.Reader
	separator byte
	width     int // of the header; 0 until it is known
	line      int
	record    []byte // the lines of the current row
	cells     []byte // its cells, end to end
	ends      []int
}

func newDelimited(input *bufio.Reader, separator byte) *delimited {
	return &delimited{input: input, separator: separator}
}

func (d *delimited) next() (Row, error) {
	d.record, d.cells, d.ends = d.record[:0], d.cells[:0], d.ends[:0]
	if err := d.readLine(); err != nil {
		return Row{}, err
	}
	row := Row{Line: d.line}
	at := 0
	if bytes.HasPrefix(d.record, []byte(byteOrderMark)) {
		at = len(byteOrderMark)
	}
	for more := true; more; {
		var err error
		if at, more, err = d.readCell(at); errors.Is(err, io.EOF) {
			return row, &RowError{Line: row.Line, Message: "a quoted cell is never closed"}
		} else if err != nil {
			return row, err
		}
		d.ends = append(d.ends, len(d.cells))
	}
	text, start := string(d.cells), 0
	row.Cells = make([]string, len(d.ends))
	for i, end := range d.ends {
		row.Cells[i], start = text[start:end], end
	}
	if d.width > 0 && len(row.Cells) > d.width && !(Row{Cells: row.Cells[d.width:]}).isEmpty() {
		return row, &RowError{Line: row.Line, Message: fmt.Sprintf("the row has %d cells and the header %d: a cell that holds %q must be in double quotes",
			len(row.Cells), d.width, d.separator)}
	}
	return row, nil
}

// readCell reads the cell at record[at:], and gives the offset of the next one, if there is one.
func (d *delimited) readCell(at int) (next int, more bool, err error) {
	if open := d.skipBlanks(at); open < len(d.record) && d.record[open] == '"' {
		mark, line := len(d.cells), d.line
		end, err := d.readQuoted(open + 1)
		if err != nil {
			return 0, false, err
		}
		end = d.skipBlanks(end)
		if end == len(d.record)-1 || d.record[end] == d.separator {
			return end + 1, d.record[end] == d.separator, nil
		}
		if d.line > line {
			return 0, false, &RowError{Line: line, Message: "text follows the end of a quoted cell: a quote inside one must be doubled"}
		}
		d.cells = d.cells[:mark]
	}
	rest := d.record[at : len(d.record)-1]
	cell, _, more := bytes.Cut(rest, []byte{d.separator})
	d.cells = append(d.cells, cell...)
	return at + len(cell) + 1, more, nil
}

func (d *delimited) skipBlanks(at int) int {
	for d.record[at] == ' ' {
		at++
	}
	return at
}

// readQuoted reads up to the closing quote, over as many lines as it takes, and gives the offset after it.
func (d *delimited) readQuoted(at int) (int, error) {
	for {
		text, _, closed := bytes.Cut(d.record[at:], []byte{'"'})
		d.cells = append(d.cells, text...)
		at += len(text)
		switch {
		case !closed:
			if err := d.readLine(); err != nil {
				return 0, err
			}
		case d.record[at+1] == '"':
			d.cells = append(d.cells, '"')
			at += 2
		default:
			return at + 1, nil
		}
	}
}

// readLine appends a line to the record, ending in \n whatever it ended in.
func (d *delimited) readLine() error {
	start := len(d.record)
	for len(d.record) <= MaxRowBytes {
		if _, err := d.input.Peek(1); err != nil {
			if err != io.EOF || len(d.record) == start {
				return err
			}
			d.endLine()
			return nil
		}
		buffered, _ := d.input.Peek(min(d.input.Buffered(), 1024))
		text, _, ended := bytes.Cut(buffered, []byte{'\n'})
		text, _, returned := bytes.Cut(text, []byte{'\r'})
		d.record = append(d.record, text...)
		_, _ = d.input.Discard(len(text)) // it is buffered
		if returned {
			_, _ = d.input.Discard(1)
			after, _ := d.input.Peek(1)
			ended = string(after) == "\n"
		}
		if ended {
			_, _ = d.input.Discard(1)
		}
		if ended || returned {
			d.endLine()
			return nil
		}
	}
	return fmt.Errorf("line %d: a row is longer than %d MB; is a quote left open?", d.line, MaxRowBytes>>20)
}

func (d *delimited) endLine() {
	d.record = append(d.record, '\n')
	d.line++
}
