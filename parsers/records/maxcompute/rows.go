package maxcompute

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/internal/sheet"
	"github.com/riverhead-lineage/riverhead/parsers/records/scan"
)

func (r *reader) readJSON(input io.Reader) {
	for object := range scan.Objects(input) {
		if object.Err != nil {
			r.log.Broken(object.Line, object.Err.Error())
			continue
		}
		task := row{line: object.Line}
		for key, value := range gjson.ParseBytes(object.Text).ForEach {
			if column := slices.Index(columnNames[:], strings.ToLower(key.Str)); column >= 0 {
				task.set(column, strings.TrimSpace(value.String()))
				task.hasStatus = task.hasStatus || column == status
			}
		}
		r.read(&task)
	}
}

// A table is a history with a header.
type table struct {
	*sheet.Reader
	columns [columnCount]int
	// Whether cells are quoted shows only in the rows, so the refusal of an unquoted file has to wait for its end.
	quoted, spills bool
}

var quotedSQL = lazy.Regexp(`(?i)[,;\t\n]"(insert|create|select|with) `)

// readSheet reads rows. Where a control character separates the cells, line breaks in the SQL need no quotes.
func (r *reader) readSheet(input io.Reader, head []byte) error {
	quoted := r.workbook || quotedSQL().Match(head)
	rows, err := sheet.Open(input, wanted...)
	if err != nil {
		return err
	}
	t := table{Reader: rows, quoted: quoted}
	controlled := rows.Separator < '\t' || rows.Separator == '\x1f'
	for i, name := range columnNames {
		t.columns[i] = rows.Column(name)
	}
	var held sheet.Row // the row before, which the next may continue
	for {
		next, err := rows.Next()
		t.spills = t.spills || len(next.Cells) > len(t.Header)
		if rowError := (*sheet.RowError)(nil); errors.As(err, &rowError) {
			r.log.Broken(rowError.Line, inSheet(rowError.Sheet)+rowError.Message)
			continue
		}
		if err == nil && held.Cells != nil && !r.workbook && t.continues(held, next) {
			if controlled && !t.quoted {
				held.Cells[len(held.Cells)-1] += "\n" + next.Cells[0]
				held.Cells = append(held.Cells, next.Cells[1:]...)
				continue
			}
			t.spills = true
		}
		if held.Cells != nil {
			r.read(t.row(held, r.workbook))
		}
		if err != nil {
			return r.end(&t, held.Line, err)
		}
		t.quoted = t.quoted || strings.Contains(next.Get(t.columns[operationText]), "\n") ||
			!controlled && len(next.Cells) == len(t.Header) && t.holdsSeparator(next)
		held = next
	}
}

func inSheet(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("in the sheet %q, ", name)
}

func (r *reader) end(t *table, line int, err error) error {
	if !errors.Is(err, io.EOF) {
		r.log.Broken(line+1, fmt.Sprintf("the rest of the file cannot be read: %v", err))
	}
	if t.spills && !t.quoted {
		return ErrAmbiguous
	}
	return nil
}

// continues reports whether next looks like the rest of a row that a line break has cut.
func (t *table) continues(held, next sheet.Row) bool {
	isOpen := len(held.Cells) < len(t.Header) || t.columns[operationText] == len(t.Header)-1
	if t.columns[status] < 0 {
		return isOpen && len(next.Cells) < len(t.Header)
	}
	return isOpen && outcomeOf(held.Get(t.columns[status])) != unknown && outcomeOf(next.Get(t.columns[status])) == unknown
}

func (t *table) holdsSeparator(cells sheet.Row) bool {
	return slices.ContainsFunc(cells.Cells, func(cell string) bool { return strings.IndexByte(cell, t.Separator) >= 0 })
}

func (t *table) row(cells sheet.Row, workbook bool) *row {
	task := row{line: cells.Line, hasStatus: t.columns[status] >= 0}
	task.cut = !workbook && len(cells.Cells) < len(t.Header) && len(cells.Cells) == t.columns[operationText]+1
	for i, column := range t.columns {
		task.set(i, cells.Get(column))
	}
	return &task
}
