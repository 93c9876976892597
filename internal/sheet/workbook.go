package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// A workbook gives the rows of its sheets as one table, whose columns are those of all of them.
type workbook struct {
	header []string
	sheets []*worksheet // those that are still to be read
}

// openWorkbook reads the visible sheets that have the wanted columns. With none wanted, it reads the first that is
// wider than a column of notes, and those that share a column with it.
func openWorkbook(r io.Reader, wanted []string) (*Reader, error) {
	file, err := openPackage(r)
	if err != nil {
		return nil, err
	}
	if len(wanted) > 0 && file.lacksNames(wanted[0]) {
		return nil, noHeader(wanted)
	}
	sheets, err := file.worksheets()
	if err != nil {
		return nil, fmt.Errorf("not a readable xlsx workbook: %w", err)
	}
	var first *worksheet
	for _, s := range sheets {
		if err := s.findHeader(wanted); err != nil {
			return nil, fmt.Errorf("not a readable xlsx workbook: sheet %q: %w", s.name, err)
		}
		if s.header.Cells != nil && (first == nil || filled(first.header) == 1 && filled(s.header) > 1) {
			first = s
		}
	}
	if first == nil {
		return nil, noHeader(wanted)
	}
	book := &workbook{header: first.header.Cells}
	for _, s := range sheets {
		if s == first || book.takes(s, wanted) {
			book.sheets = append(book.sheets, s)
		}
	}
	return newReader(Row{Cells: book.header}, book), nil
}

// takes decides whether a further sheet belongs to the table, and lays its columns under the table's.
func (w *workbook) takes(s *worksheet, wanted []string) bool {
	if s.header.Cells == nil {
		const wide = 4 // narrower sheets match by chance
		return len(w.header) >= wide && s.width == len(w.header)
	}
	place := func(i int) int {
		for _, alternatives := range wanted {
			if column(s.header.Cells, []string{alternatives}) == i {
				return column(w.header, []string{alternatives})
			}
		}
		if name := s.header.Get(i); canonical(name) != "" {
			return column(w.header, []string{name})
		}
		return -1
	}
	for i := range s.header.Cells {
		s.places = append(s.places, place(i))
	}
	if !slices.ContainsFunc(s.places, func(at int) bool { return at >= 0 }) {
		return false
	}
	for i, at := range s.places {
		if at < 0 && s.header.Get(i) != "" {
			s.places[i], w.header = len(w.header), append(w.header, s.header.Get(i))
		}
	}
	return true
}

func (w *workbook) next() (Row, error) {
	for ; len(w.sheets) > 0; w.sheets = w.sheets[1:] {
		s := w.sheets[0]
		if s.header.Cells == nil {
			w.sheets = w.sheets[1:]
			return Row{}, &RowError{Line: 1, Sheet: s.name, Message: "the sheet is as wide as the table but has no header: copy the header to it, or hide it"}
		}
		row, err := s.next()
		if errors.Is(err, io.EOF) {
			continue
		}
		if s.places != nil {
			cells := make([]string, len(w.header))
			for i, cell := range row.Cells[:min(len(row.Cells), len(s.places))] {
				if s.places[i] >= 0 {
					cells[s.places[i]] = cell
				}
			}
			row.Cells, row.Sheet = cells, s.name
		}
		return row, err
	}
	return Row{}, io.EOF
}
