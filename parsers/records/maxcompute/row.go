package maxcompute

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// The columns that are read.
const (
	taskCatalog = iota
	taskSchema
	taskType
	instID
	status
	startTime
	endTime
	inputTables
	outputTables
	operationText
	settings
	extNodeName
	extTaskID
	ds
	ownerName
	columnCount
)

var columnNames = [columnCount]string{
	"task_catalog", "task_schema", "task_type", "inst_id", "status", "start_time", "end_time", "input_tables",
	"output_tables", "operation_text", "settings", "ext_node_name", "ext_task_id", "ds", "owner_name",
}

// A row is one task as exported.
type row struct {
	line      int
	cells     [columnCount]string
	hasStatus bool
	cut       bool // the row ends within its SQL
}

func (r *row) set(column int, value string) {
	if value != `\N` && !strings.EqualFold(value, "null") {
		r.cells[column] = value
	}
}

// No marker says that SQL was cut off, so text this close to a limit is taken to be.
const (
	viewLimit  = 256 << 10 // bytes
	cellLimit  = 32767     // characters, in Excel
	limitSlack = 64        // for the blanks that were trimmed, and a character that did not fit
)

type outcome uint8

const (
	unknown outcome = iota
	succeeded
	failed
	unfinished
)

func outcomeOf(status string) outcome {
	is := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, status) })
	}
	switch {
	case is("Terminated"):
		return succeeded
	case is("Failed", "Cancelled", "Canceled"):
		return failed
	case is("Running", "Waiting", "Suspended"):
		return unfinished
	}
	return unknown
}

// read takes the task of a row, if it has ended and did more than estimate.
func (r *reader) read(from *row) {
	if r.mustWait(from) {
		return
	}
	result := succeeded
	if from.hasStatus {
		result = outcomeOf(from.cells[status])
	}
	if result == unknown {
		r.log.Broken(from.line, "the row's status is none of Terminated, Failed and Cancelled")
	}
	if result == unknown || result == unfinished || strings.EqualFold(from.cells[taskType], "SQLCost") {
		return
	}
	t := &task{
		File: r.log.Path(), Line: from.line, Flat: r.flat, ID: from.cells[instID], Project: from.project(), Type: from.cells[taskType],
		Node:   cmp.Or(from.cells[extNodeName], from.setting("SKYNET_NODENAME"), from.setting("EXT_NODE_NAME")),
		Failed: result == failed, user: from.cells[ownerName],
	}
	t.Start, t.End = r.times(from)
	if t.Node != "" {
		if run := cmp.Or(from.cells[extTaskID], from.setting("SKYNET_TASKID"), from.setting("EXT_TASK_ID")); run != "-1" && run != "0" {
			t.NodeRun = run
		}
	}
	if !t.Failed {
		t.Inputs, t.Outputs = from.cells[inputTables], from.cells[outputTables]
		if t.isSQL() {
			t.SQL, t.Settings = from.cells[operationText], from.nameSettings()
		}
		t.Cut = from.cut || isAtLimit(t.SQL)
	}
	r.add(t)
}

func (r *row) setting(key string) string {
	if !strings.Contains(r.cells[settings], key) {
		return ""
	}
	return strings.TrimSpace(gjson.Get(r.cells[settings], gjson.Escape(key)).String())
}

func (r *row) nameSettings() (statements string) {
	for _, key := range []string{"odps.namespace.schema", "odps.default.schema"} {
		if value := r.setting(key); value != "" {
			statements += "SET " + key + "=" + value + ";"
		}
	}
	return statements
}

func (r *row) project() string {
	return strings.ToLower(cmp.Or(r.cells[taskSchema], r.cells[taskCatalog]))
}

// isAtLimit also knows Excel's limit in a CSV file, which may have been saved from Excel.
func isAtLimit(script string) bool {
	near := func(size, limit int) bool { return limit-limitSlack <= size && size <= limit+limitSlack }
	if len(script) < cellLimit-limitSlack {
		return false
	}
	characters := 0
	for _, r := range script {
		characters += utf16.RuneLen(r)
	}
	return near(len(script), viewLimit) || near(characters, viewLimit) || near(characters, cellLimit)
}
