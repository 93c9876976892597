// Package hivelog reads Hive's log: the records of its LineageLogger hook, and the commands that its driver logs.
package hivelog

import (
	"bytes"
	"io"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/records/scan"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

const (
	source  = "hive"
	dialect = "hive"
	// remembered is how many sessions, and how many compiled commands, may be open at once.
	remembered = 50_000
)

// Format reads the log of HiveServer2, of the Hive command line or of Beeline.
var Format = parsers.RecordFormat{Name: source, Claims: claims, Read: read}

func claims(_ string, head []byte) bool {
	has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
	if has(`"queryText"`) && has(`"vertices"`) {
		return true
	}
	// A server logs for a long time before its first query.
	first, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return has(commandMark) && (has("INFO") || startsEntry(first)) || has("hooks.LineageLogger:") ||
		startsEntry(first) && (has("HiveServer2") || has("conf.HiveConf"))
}

type reader struct {
	path     string
	log      *history.Log
	shaper   history.Shaper
	parser   sql.Parser
	sessions history.Recent[*session]
	compiled history.Recent[*session] // by query ID
	running  map[string]*command      // by thread
	reading  *command                 // whose text may go on in the next line
	text     []byte
}

func read(path string, records io.Reader) ([]*resolve.Job, error) {
	hive, _ := engine.Named(dialect)
	r := reader{path: path, log: history.New(source, path), shaper: history.Shaper{Dialect: hive}, running: map[string]*command{}}
	r.sessions.Limit, r.compiled.Limit = remembered, remembered
	for line := range scan.Lines(records) {
		if line.Err != nil {
			r.log.Broken(line.Line, line.Err.Error())
			r.abandon()
			continue
		}
		for line.Text = range bytes.SplitSeq(line.Text, []byte("\r")) { // a terminal's capture may end lines so
			r.line(line)
		}
	}
	r.endText()
	r.finishAll()
	return r.log.Jobs(), nil
}

func (r *reader) line(line scan.Record) {
	switch {
	case startsEntry(line.Text):
		r.endText()
		r.entry(line)
	case r.reading == nil:
		r.unprefixed(line)
	case len(r.text) > scan.MaxRecordBytes:
		r.log.Broken(r.reading.line, scan.ErrTooLong.Error())
		r.abandon()
	default:
		r.text = append(append(r.text, '\n'), line.Text...)
	}
}

func (r *reader) endText() {
	if r.reading != nil {
		r.reading.text, r.reading = string(r.text), nil
	}
}

// abandon forgets a command whose text cannot be had whole.
func (r *reader) abandon() {
	if r.reading != nil {
		r.reading.failed, r.reading = true, nil
	}
}
