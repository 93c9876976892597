// Package hivelog reads Hive's log: the records of its LineageLogger hook, and the commands that its driver logs.
package hivelog

import (
	"bytes"
	"io"
	"time"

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
	log      *history.Log
	shaper   history.Shaper
	parser   sql.Parser
	sessions history.Recent[*session]
	compiled history.Recent[*session] // by query ID
	running  map[string]*command      // by thread
	reading  *command                 // whose text may go on in the next line
	text     []byte
	clock    time.Time // of the latest entry
	logsEnds bool      // as Hive 1 does not
}

func read(path string, records io.Reader) ([]*resolve.Job, error) {
	r := newReader()
	r.read(path, records)
	return r.end(), nil
}

func newReader() *reader {
	r := &reader{shaper: history.Shaper{Dialect: engine.Hive}, running: map[string]*command{}}
	r.sessions.Limit, r.compiled.Limit = remembered, remembered
	return r
}

func (r *reader) read(path string, records io.Reader) {
	r.log = history.New(source, path)
	var stamp []byte
	for line := range scan.Lines(records) {
		if line.Err != nil {
			r.log.Broken(line.Line, line.Err.Error())
			r.abandon()
			continue
		}
		for line.Text = range bytes.SplitSeq(line.Text, []byte("\r")) { // a terminal's capture may end lines so
			if !startsEntry(line.Text) {
				r.furtherLine(line)
				continue
			}
			if isDigit(line.Text[1]) {
				stamp = append(stamp[:0], line.Text[:min(len(line.Text), len("[2006-01-02 15:04:05,000"))]...)
			}
			r.endText()
			r.entry(line)
		}
	}
	r.clock = timeOf(stamp)
}

// end gives the jobs of the log's last file.
func (r *reader) end() []*resolve.Job {
	r.endText()
	r.finishAll()
	return r.log.Jobs()
}

func (r *reader) furtherLine(line scan.Record) {
	switch {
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
