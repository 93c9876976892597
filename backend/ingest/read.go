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
	limit  int64
	taken  atomic.Int64
	logged records.Sum
}

// A content is what one file turned out to hold: text, records, nothing for a reason, or an error.
type content struct {
	File
	name     string // Path without the .gz of a compressed file
	text     string
	badLine  int
	format   *parsers.RecordFormat
	unparsed bool // the records have only been digested
	skipped  Reason
	digest   uint64
	err      error
}

// read reads a file. With onlyDigest, records are left unparsed, as the ingest may yet turn out to be needless.
func (r *reader) read(file File, onlyDigest bool) content {
	c := content{File: file, name: file.Path}
	o, err := r.open(file)
	if err != nil {
		c.err = err
		return c
	}
	defer o.close()
	c.name = o.name
	switch c.format, c.skipped = r.classify(o, file.named); {
	case c.skipped != "":
	case c.format == nil:
		c.text, c.badLine, c.err = r.text(o)
		c.digest = xxhash.Sum64String(c.text)
	case onlyDigest:
		digest := xxhash.New()
		_, c.err = io.Copy(digest, o)
		c.digest, c.unparsed = digest.Sum64(), true
	default:
		var jobs []*resolve.Job
		jobs, c.err = r.logged.Read(c.format, o.name, r.rows(o))
		if o.undecoded && len(jobs) > 0 {
			jobs[0].Gaps = append(jobs[0].Gaps, encodingGap(jobs[0], c.Path, 0))
		}
		r.logged.Add(c.Path, jobs)
		if !file.named && errors.Is(c.err, sheet.ErrNoHeader) { // only a workbook's rows tell whether it holds records
			c.skipped, c.err = Other, nil
		}
	}
	if c.skipped == Binary && (file.named || isScriptName(c.name)) {
		c.skipped, c.err = "", errors.New("it is not text; if it is UTF-16 with no byte order mark, pass --encoding utf-16le")
	}
	return c
}

// classify gives the format of a file of records, or the reason to skip a file; neither, for the text of jobs.
func (r *reader) classify(o *opened, named bool) (*parsers.RecordFormat, Reason) {
	const sniffed = 8000 // as git does
	start, _ := r.decode(o.head[:min(len(o.head), sniffed)])
	nuls, head := bytes.Count(start, []byte{0}), o.head
	isBinary := nuls > 0
	if named || isScriptName(o.name) { // a stray NUL must not cost a whole script
		isBinary = nuls > 1+len(start)/500
	}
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
	case !named && !repo.Wants(o.name):
		return nil, Other
	}
	return nil, ""
}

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

// load gives the text of a file that a job calls.
func (r *reader) load(file File) (string, bool) {
	o, err := r.open(file)
	if err != nil {
		return "", false
	}
	defer o.close()
	text, _, err := r.text(o)
	return text, err == nil
}

// rows gives a file as readers of records and sheets take it: decoded, unless it is a workbook.
func (r *reader) rows(o *opened) io.Reader {
	if sheet.IsWorkbook(o.head) {
		return o
	}
	text := r.stream(o)
	return readerFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		o.undecoded = o.undecoded || bytes.Contains(p[:n], []byte(undecoded))
		return n, err
	})
}
