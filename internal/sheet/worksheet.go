package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/klauspost/compress/zip"
)

const maxColumns = 16384

// A worksheet gives the rows under its header. Each row under a merged cell has that cell's value.
type worksheet struct {
	file   *xlsx
	part   *zip.File
	name   string
	header Row   // without Cells if it has none
	width  int   // of its first row
	places []int // of its columns in the workbook's table; nil where they are the same

	cells  *cells
	merges map[int][]merge // by top row
	open   []merge
}

// A merge is a cell that spans several rows.
type merge struct {
	column, bottom int
	value          string
}

func (s *worksheet) findHeader(wanted []string) error {
	rows, err := s.file.cellsOf(s.part)
	if err != nil {
		return err
	}
	top := topRows(rows)
	if len(top) > 0 {
		s.width = len(top[0].Cells)
	}
	if i := findHeader(top, wanted); i >= 0 {
		s.header = top[i]
	} else if !errors.Is(rows.err, io.EOF) {
		return rows.err
	}
	return nil
}

func (s *worksheet) next() (row Row, err error) {
	if s.cells == nil {
		if s.merges, err = mergesOf(s.part); err != nil {
			return row, err
		}
		if s.cells, err = s.file.cellsOf(s.part); err != nil {
			return row, err
		}
	}
	for row.Line <= s.header.Line {
		if row, err = s.cells.next(); err != nil {
			return row, err
		}
	}
	spanning := s.open[:0]
	for _, m := range s.open {
		if m.bottom >= row.Line {
			if spanning = append(spanning, m); !row.isEmpty() {
				row.Cells = widened(row.Cells, m.column)
				row.Cells[m.column] = m.value
			}
		}
	}
	for _, m := range s.merges[row.Line] {
		m.value = row.Get(m.column)
		spanning = append(spanning, m)
	}
	s.open = spanning
	return row, nil
}

func widened(cells []string, column int) []string {
	for len(cells) <= column {
		cells = append(cells, "")
	}
	return cells
}

// mergesOf takes a pass of its own, since merged cells are listed after all rows.
func mergesOf(part *zip.File) (map[int][]merge, error) {
	t, err := openTags(part)
	for err == nil {
		window, failure := t.input.Peek(t.input.Size())
		const mark = "mergeCells"
		if at := bytes.Index(window, []byte(mark)); at >= 0 || failure != nil {
			_, _ = t.input.Discard(max(at, 0)) // it is buffered
			_, err = t.piece("")
			break
		}
		_, err = t.input.Discard(len(window) - len(mark))
	}
	merges := map[int][]merge{}
	for err == nil {
		if err = t.next(); err == nil && t.opens("mergeCell") {
			_, span, _ := bytes.Cut(t.attributes, []byte("ref="))
			from, to, _ := bytes.Cut(bytes.Trim(span, `"'/ `), []byte(":"))
			column, top := position(from)
			_, last := position(to)
			if top, bottom := number(top), number(last); bottom > top && column >= 0 {
				merges[top] = append(merges[top], merge{column: column, bottom: bottom})
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return merges, err
}

// position reads a reference such as B7. The column counts from 0, and is -1 if there is none.
func position(reference []byte) (column int, line []byte) {
	for len(reference) > 0 && reference[0] >= 'A' && column < maxColumns {
		column, reference = column*26+int(reference[0]-'A')+1, reference[1:]
	}
	return min(column, maxColumns) - 1, reference
}

func number(digits []byte) int {
	if len(digits) == 0 {
		return 0 // sparing the error
	}
	n, _ := strconv.Atoi(string(digits))
	return n
}

// cells reads the rows of a sheet as they are stored.
type cells struct {
	file  *xlsx
	tags  *tags
	line  int
	width int
	text  []byte
	err   error
}

func (x *xlsx) cellsOf(part *zip.File) (*cells, error) {
	t, err := openTags(part)
	return &cells{file: x, tags: t}, err
}

func (c *cells) next() (Row, error) {
	for c.err == nil {
		if c.err = c.tags.next(); c.err != nil || !c.tags.opens("row") {
			continue
		}
		c.line = max(c.line+1, number(c.tags.attribute('r')))
		row, err := c.row()
		if err == nil {
			return Row{Line: c.line, Cells: row}, nil
		}
		c.err = fmt.Errorf("row %d: %w", c.line, unexpected(err))
	}
	return Row{}, c.err
}

func (c *cells) row() (row []string, err error) {
	t, column, size := c.tags, -1, 0
	for row = make([]string, 0, c.width); !t.closes("row"); {
		if err := t.next(); err != nil {
			return nil, err
		}
		if !t.opens("c") {
			continue
		}
		stated, _ := position(t.attribute('r'))
		column = min(max(stated, column+1), maxColumns-1)
		kind, style := kindOf(t.attribute('t')), 0
		if kind == numberCell {
			style = number(t.attribute('s'))
		}
		if c.text, err = t.value(c.text[:0], "c"); err != nil {
			return nil, err
		}
		if size += len(c.text); size > MaxRowBytes {
			return nil, fmt.Errorf("it is longer than %d MB", MaxRowBytes>>20)
		}
		if len(c.text) > 0 {
			row = widened(row, column)
			row[column] = c.file.shown(c.text, kind, style)
		}
	}
	c.width = len(row)
	return row, nil
}
