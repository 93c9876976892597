package hivelog

import (
	"bytes"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/records/scan"
)

const commandMark = " command(queryId="

// startsEntry tells the first line of a log entry from a further line of SQL: it starts with a date or a level, or
// is a record of the hook with no prefix at all.
func startsEntry(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte("["))
	if len(line) > len("24/05/01 02:00:07") && isDigit(line[0]) && isDigit(line[1]) {
		top := line[:min(len(line), 120)]
		return bytes.Count(line[:10], []byte("-"))+bytes.Count(line[:10], []byte("/")) == 2 && bytes.Contains(top, []byte(":")) && hasLevel(top)
	}
	level, _, _ := bytes.Cut(line[:min(len(line), len("ERROR : "))], []byte(" "))
	return isLevel(level) && bytes.ContainsAny(line[:min(len(line), len("ERROR : "))], ":[") || bytes.HasPrefix(line, []byte(`{"version"`))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func hasLevel(prefix []byte) bool {
	for word := range bytes.FieldsSeq(prefix) {
		if isLevel(bytes.Trim(word, "[]:")) {
			return true
		}
	}
	return false
}

func isLevel(word []byte) bool {
	switch string(word) {
	case "TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL":
		return true
	}
	return false
}

// unprefixed reads a line in a layout that startsEntry does not know, if it is the hook's or the driver's.
func (r *reader) unprefixed(line scan.Record) {
	if bytes.Contains(line.Text, []byte(commandMark)) || bytes.Contains(line.Text, []byte(`"queryText"`)) ||
		bytes.HasPrefix(line.Text, []byte("FAILED: ")) || bytes.HasPrefix(line.Text, []byte("ATTEMPT: ")) {
		r.entry(line)
	}
}

func (r *reader) entry(line scan.Record) {
	top := line.Text[:min(len(line.Text), 400)]
	has := func(text string) bool { return bytes.Contains(top, []byte(text)) }
	mark, brace := bytes.Index(top, []byte(commandMark)), bytes.Index(top, []byte(`{"`))
	switch {
	case mark >= 0 && (brace < 0 || mark < brace):
		r.driver(line.Line, line.Text[:mark], line.Text[mark+len(commandMark):])
	case brace >= 0 && (has(`{"version"`) && (brace == 0 || has("LineageLogger")) || bytes.Contains(line.Text, []byte(`"queryText"`))):
		r.hook(line.Line, line.Text[:brace], line.Text[brace:])
	case has("ATTEMPT: Execute BackupTask"): // the failed task has a stand-in, so the query goes on
		if c := r.running[string(threadOf(top))]; c != nil {
			c.failed = false
		}
	case has("FAILED: "):
		prefix, _, _ := bytes.Cut(top, []byte("FAILED: "))
		if c := r.running[string(threadOf(prefix))]; c != nil && !bytes.Contains(prefix, []byte("INFO ")) {
			c.failed = true
		}
	case has("Starting HiveServer2"):
		r.finishAll()
		r.sessions = history.Recent[*session]{Limit: remembered}
	case has("Client protocol version") || has("Logging initialized using"):
		r.sessions.Delete(string(threadOf(top))) // the thread now serves another client
	}
}

// driver reads "<prefix> <Verb> command(queryId=" and the rest, "ID): text".
func (r *reader) driver(line int, prefix, rest []byte) {
	id, text, _ := bytes.Cut(rest, []byte(")"))
	thread := threadOf(prefix)
	ends := func(verb string) bool { return bytes.HasSuffix(prefix, []byte(verb)) }
	switch {
	case ends("Compiling"):
		r.finish(r.running[string(thread)])
		s := r.session(sessionOf(thread))
		r.finish(s.current)
		r.compiled.Put(string(id), s, 1)
	case ends("Completed executing") || bytes.HasPrefix(text, []byte(" has been interrupted")):
		r.logsEnds = true
		if c := r.running[string(thread)]; c != nil && c.id == string(id) {
			c.failed = c.failed || !ends("Completed executing")
			r.finish(c)
		}
	case ends("Executing") || ends("Starting"):
		r.finish(r.running[string(thread)])
		r.reading = &command{path: r.log.Path(), line: line, id: string(id), thread: string(thread), at: timeOf(prefix)}
		if r.reading.at.IsZero() {
			r.reading.at = timeOfQuery(r.reading.id)
		}
		r.text = append(r.text[:0], bytes.TrimLeft(text, ": ")...)
		r.start(r.reading)
	}
}

// threadOf gives the first text in brackets that is neither the date nor the level.
func threadOf(prefix []byte) []byte {
	for {
		_, rest, found := bytes.Cut(prefix, []byte("["))
		if !found {
			return nil
		}
		inside, after, _ := bytes.Cut(rest, []byte("]"))
		if !isLevel(bytes.TrimSpace(inside)) && timeOf(inside).IsZero() {
			return inside
		}
		prefix = after
	}
}

// timeOf reads the clock at the start of a line, as written: the log names no time zone.
func timeOf(prefix []byte) time.Time {
	prefix = bytes.TrimPrefix(prefix, []byte("["))
	const short = "06/01/02 15:04:05"
	var at time.Time
	switch {
	case len(prefix) >= len(time.DateTime) && prefix[4] == '-':
		stamp := bytes.Clone(prefix[:min(len(prefix), len(time.DateTime+",000"))])
		if stamp[10] = ' '; !isDigit(stamp[len(stamp)-1]) || stamp[min(len(stamp)-1, len(time.DateTime))] == ' ' {
			stamp = stamp[:len(time.DateTime)]
		}
		at, _ = time.Parse(time.DateTime, string(stamp))
	case len(prefix) >= len(short) && prefix[2] == '/':
		at, _ = time.Parse(short, string(prefix[:len(short)]))
	}
	return at
}

// timeOfQuery reads the clock in an ID such as etl_20240501020000_uuid, for Beeline's lines have none.
func timeOfQuery(id string) time.Time {
	for part := range strings.SplitSeq(id, "_") {
		if at, err := time.Parse("20060102150405", part); err == nil {
			return at
		}
	}
	return time.Time{}
}
