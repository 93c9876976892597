package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	maxWorkbookBytes = 256 << 20
	maxUnzippedBytes = 2 << 30
	searchedBytes    = 8 << 20
	maxHeldBytes     = 32 << 20 // of a sheet or of the strings; more is read from a temporary file
)

// openWorkbook reads the first visible sheet that has the header. With no columns wanted, a sheet of one column, such
// as notes, gives way to a wider one.
func openWorkbook(r io.Reader, wanted []string) (reader *Reader, err error) {
	start, err := io.ReadAll(io.LimitReader(r, searchedBytes))
	if err != nil {
		return nil, err
	}
	if len(wanted) > 0 && lacksNames(start, wanted[0]) {
		return nil, noHeader(wanted)
	}
	packed := &io.LimitedReader{R: io.MultiReader(bytes.NewReader(start), r), N: maxWorkbookBytes + 1}
	book, err := excelize.OpenReader(packed, excelize.Options{UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxHeldBytes})
	if book != nil {
		defer func() {
			if reader == nil {
				_ = book.Close()
			}
		}()
	}
	if packed.N == 0 {
		return nil, fmt.Errorf("the workbook is larger than %d MB: save it as CSV", maxWorkbookBytes>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("not a readable xlsx workbook: %w", err)
	}
	var chosen *worksheet
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		rows, err := book.Rows(name)
		if err != nil {
			continue // a chart
		}
		sheet := &worksheet{rows: rows}
		top := topRows(sheet)
		i := findHeader(top, wanted)
		if i < 0 || chosen != nil && filled(top[i]) == 1 {
			_ = rows.Close()
			continue
		}
		if chosen != nil {
			_ = chosen.rows.Close()
		}
		sheet.ahead, sheet.book = top[i+1:], book
		if chosen, reader = sheet, newReader(top[i], sheet); len(wanted) > 0 || filled(top[i]) > 1 {
			break
		}
	}
	if reader == nil {
		return nil, noHeader(wanted)
	}
	return reader, nil
}

// lacksNames reports whether data is a whole workbook without the first word of any of some names. Repositories hold
// many workbooks that are of no interest, and this is far quicker than opening each.
func lacksNames(data []byte, names string) bool {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(data) == searchedBytes {
		return false
	}
	budget := int64(maxHeldBytes)
	for _, file := range archive.File {
		limit := int64(headBytes) // of a sheet, for its header
		if name := strings.ToLower(file.Name); strings.Contains(name, "sharedstrings") {
			limit = budget
		} else if !strings.Contains(name, "worksheets") {
			continue
		}
		part, err := file.Open()
		if err != nil {
			return false
		}
		text, err := io.ReadAll(io.LimitReader(part, limit))
		if budget -= int64(len(text)); err != nil || budget <= 0 {
			return false
		}
		text = bytes.ToLower(text)
		for name := range strings.SplitSeq(names, "|") {
			if word, _, _ := strings.Cut(name, "_"); bytes.Contains(text, []byte(word)) {
				return false
			}
		}
	}
	return true
}

type worksheet struct {
	book  *excelize.File // closed after the last row
	rows  *excelize.Rows
	line  int
	ahead []Row // read while looking for the header
	err   error
}

func (w *worksheet) next() (Row, error) {
	if len(w.ahead) > 0 {
		row := w.ahead[0]
		w.ahead = w.ahead[1:]
		return row, nil
	}
	if w.err == nil && !w.rows.Next() {
		if w.err = w.rows.Error(); w.err == nil {
			w.err = io.EOF
		}
	}
	var cells []string
	if w.err == nil {
		w.line++
		if cells, w.err = w.rows.Columns(); w.err != nil {
			w.err = fmt.Errorf("row %d: %w", w.line, w.err)
		}
	}
	if w.err != nil && w.book != nil {
		_, _ = w.rows.Close(), w.book.Close() // only temporary files are at stake
		w.book = nil
	}
	return Row{Line: w.line, Cells: cells}, w.err
}
