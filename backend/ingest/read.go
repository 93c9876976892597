package ingest

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/internal/sheet"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/records"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A reader opens files, tells what they are and decodes them. It is safe for concurrent use.
type reader struct {
	decoder
	*intake
}

// An intake is what the readers of one run share.
type intake struct {
	limit  int64
	taken  atomic.Int64
	logged records.Sum
}

func newReader(encoding string, shared *intake) (*reader, error) {
	decoder, err := encodingNamed(encoding)
	return &reader{decoder, shared}, err
}

// A content is what one file turned out to hold: text, records, nothing for a reason, or an error.
type content struct {
	File
	text     string
	badLine  int
	format   *parsers.RecordFormat
	unparsed bool // the records have only been digested
	skipped  Reason
	digest   uint64
	err      error
}

// read reads a file, and gives nil if its digest is the known one. With onlyDigest, records are left unparsed, as the
// ingest may yet turn out to be needless.
func (r *reader) read(file File, known uint64, onlyDigest bool) *content {
	o, err := r.open(file)
	if err != nil {
		return &content{File: file, err: err}
	}
	defer o.close()
	digest := o.glance()
	if digest == known && o.isSmall() {
		return nil
	}
	c := &content{File: file, digest: digest}
	switch c.format, c.skipped = r.classify(o, file.named); {
	case c.skipped != "":
	case c.format == nil:
		c.text, c.badLine, c.err = r.text(o)
		if !o.isSmall() {
			c.digest = xxhash.Sum64String(c.text)
		}
	case onlyDigest:
		c.unparsed = true
	default:
		r.readRecords(c, o)
	}
	if c.skipped == Binary && (file.named || isScriptName(o.name)) {
		c.skipped, c.err = "", errors.New("it is not text; if it is UTF-16 with no byte order mark, pass --encoding utf-16le")
	}
	if c.digest == known && c.err == nil {
		return nil
	}
	return c
}

func (r *reader) readRecords(c *content, o *opened) {
	head, _ := r.decode(o.head)
	if !c.piped && r.logged.Defer(c.format, o.name, head, func() (io.ReadCloser, error) { return r.openRows(c.File) }) {
		return
	}
	var jobs []*resolve.Job
	jobs, c.err = r.logged.Read(c.format, o.name, r.rows(o))
	if o.undecoded && len(jobs) > 0 {
		jobs[0].Gaps = append(jobs[0].Gaps, encodingGap(&jobs[0].Job, c.Path, 0))
	}
	r.logged.Add(c.Path, jobs)
	if !c.named && errors.Is(c.err, sheet.ErrNoHeader) { // only a workbook's rows tell whether it holds records
		c.format, c.skipped, c.err = nil, Other, nil
	}
}

func (r *reader) openRows(file File) (io.ReadCloser, error) {
	o, err := r.open(file)
	if err != nil {
		return nil, err
	}
	return closing{r.rows(o), o.close}, nil
}

type closing struct {
	io.Reader
	close func()
}

func (c closing) Close() error {
	c.close()
	return nil
}

// classify gives the format of a file of records, or the reason to skip a file; neither, for the text of jobs.
func (r *reader) classify(o *opened, named bool) (*parsers.RecordFormat, Reason) {
	const sniffed = 8000 // as git does
	start, _ := r.decode(o.head[:min(len(o.head), sniffed)])
	nuls, head := bytes.Count(start, []byte{0}), o.head
	// A stray NUL must not cost a whole script, program or log.
	isBinary := nuls > 1+len(start)/500 || nuls > 0 && !named && !isScriptName(o.name) && bytes.ContainsFunc(start, isControl)
	if !isScriptName(o.name) && (!isBinary || sheet.IsWorkbook(head)) {
		if !isBinary {
			head, _ = r.decode(head)
		}
		for i := range records.Formats {
			if records.Formats[i].Claims(o.name, head) {
				return &records.Formats[i], ""
			}
		}
	}
	switch {
	case isBinary:
		return nil, Binary
	case !named && !repo.Wants(o.name) && !repo.StartsAsSQL(o.name, string(start)):
		return nil, Other
	}
	return nil, ""
}

// isControl is true of the characters, other than NUL, that no text has.
func isControl(r rune) bool { return r > 0 && r < '\a' }

func isScriptName(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".sql", ".hql", ".ddl", ".sh", ".ktr", ".kjb":
		return !strings.HasPrefix(path.Base(name), "._") // macOS keeps a file's attributes under such a name
	}
	return false
}

func (r *reader) text(o *opened) (text string, badLine int, err error) {
	raw, err := o.all()
	decoded, badLine := r.decode(raw)
	return unsafe.String(unsafe.SliceData(decoded), len(decoded)), badLine, err // nothing else holds these bytes
}

// load gives a file that a job looks into, with its text or the head of that, whatever kind of file it is.
func (r *reader) load(file File, onlyHead bool) *content {
	c := r.read(file, 0, true)
	if c.skipped == "" && c.format == nil || c.err != nil {
		return c
	}
	o, err := r.open(file)
	if c.err = err; err != nil {
		return c
	}
	defer o.close()
	if onlyHead {
		head, _ := r.decode(o.head)
		c.text = string(head)
	} else {
		c.text, c.badLine, c.err = r.text(o)
	}
	return c
}

// rows gives a file as readers of records and sheets take it: decoded, unless it is a workbook.
func (r *reader) rows(o *opened) io.Reader {
	if o.stream(); sheet.IsWorkbook(o.head) {
		return o
	}
	text := r.stream(o)
	return readerFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		o.undecoded = o.undecoded || bytes.Contains(p[:n], []byte(undecoded))
		return n, err
	})
}
