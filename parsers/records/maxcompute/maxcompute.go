// Package maxcompute reads exports of MaxCompute's INFORMATION_SCHEMA.TASKS_HISTORY.
package maxcompute

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/internal/sheet"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const (
	source  = "maxcompute"
	dialect = "odps"
)

// Format reads a task history saved as CSV, TSV, xlsx or JSON Lines.
var Format = parsers.RecordFormat{Name: source, Claims: claims, Read: read}

// ErrAmbiguous refuses a download whose cells cannot be told apart.
var ErrAmbiguous = errors.New("this task history has no header or no quotes, so its SQL cannot be told from its other columns: " +
	"download it again with `tunnel download -cf true -h true`")

// wanted are the columns that make a table a task history.
var wanted = []string{"operation_text|output_tables", "inst_id|task_type|status|task_catalog|task_schema|end_time|input_tables"}

// taskCells matches a first line that holds an instance's ID, or the type, instance and status of a task, which stand
// side by side at both levels.
var taskCells = lazy.Regexp(`\A([^\r\n]*[,\t\x01])?"?(20\d{15}g[0-9a-z]{4,}"?[,\t\x01]|` +
	`(SQL\w*|CUPID|LOT|PS|AlgoTask)"?[,\t\x01]"?\w+"?[,\t\x01]"?(Terminated|Failed|Cancelled)\b)`)

func claims(name string, head []byte) bool {
	if sheet.IsWorkbook(head) {
		return strings.EqualFold(path.Ext(name), ".xlsx")
	}
	top := bytes.ToLower(head[:min(len(head), 16<<10)])
	if isJSON(head) {
		return bytes.Contains(top, []byte(`"operation_text"`)) ||
			bytes.Contains(top, []byte(`"inst_id"`)) && bytes.Contains(top, []byte(`"task_type"`))
	}
	before, _, mayHaveHeader := bytes.Cut(top, []byte("operation"))
	if !mayHaveHeader {
		before, _, mayHaveHeader = bytes.Cut(top, []byte("output"))
	}
	// A query of the history names the same columns.
	return mayHaveHeader && !bytes.Contains(before, []byte("select ")) && sheet.HasHeader(head, wanted...) || lacksHeader(head)
}

// firstObject matches the start of JSON, after as much as a title or a comment.
var firstObject = lazy.Regexp(`\A([^\n"]*\n){0,3}[\[\s\x{feff}]*\{\s*"`)

func isJSON(head []byte) bool { return firstObject().Match(head[:min(len(head), 1024)]) }

func lacksHeader(head []byte) bool { return taskCells().Match(head[:min(len(head), 512)]) }

func read(name string, records io.Reader) ([]*resolve.Job, error) {
	input := bufio.NewReader(records)
	head, _ := input.Peek(input.Size()) // a failure comes again on reading
	r := newReader(name)
	switch {
	case isJSON(head):
		r.flat = true
		r.readJSON(input)
	case lacksHeader(head):
		return nil, ErrAmbiguous
	default:
		r.workbook = sheet.IsWorkbook(head)
		r.flat = r.workbook
		if err := r.readSheet(input, head); err != nil {
			return nil, err
		}
	}
	r.endWait()
	return r.log.Jobs(), nil
}

type reader struct {
	workbook bool
	flat     bool // a row is one line, whatever its SQL
	log      *history.Log
	shaper   history.Shaper
	dates
}

func newReader(path string) *reader {
	odps, _ := engine.Named(dialect)
	return &reader{log: history.New(source, path), shaper: history.Shaper{Dialect: odps}}
}
