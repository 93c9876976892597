// Package parsers says what a reader of job files or engine records looks like. The readers are in its subfolders.
package parsers

import (
	"io"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A File is a decoded text file of a source.
type File struct {
	Path string // slash-separated, from the source's root
	Text string
	Line int // where Text starts, if it is embedded in the file at Path; else 0
}

// A Call is what a file is run with.
type Call struct {
	Args []string
	Vars map[string]string
}

// A Format reads one kind of job file.
type Format struct {
	Name   string
	Claims func(file File) bool
	Read   func(job Builder, file File, call Call)

	// Marker names the file at the top of a project. Owns is asked before any format's Claims, of each file below the
	// nearest one; root is that folder, and "" at the top of the source.
	Marker string
	Owns   func(job Builder, root string, file File) bool
}

// A Builder gathers what one job does, through all the files that it runs. It notes each file that is looked for, so that
// the job is read again when that changes: a reader must keep nothing of one file for another, except through Once.
type Builder interface {
	Add(unit resolve.Unit)
	Gap(gap graph.Gap)
	// Open finds the file that a path on the server means, seen from the file at from, by the longest matching
	// suffix. The file then counts as called, and is not read again as a job of its own.
	Open(path, from string) (File, bool)
	// Run reads a file into this job, in the named format, or with "" in the one that claims it. Calls that nest
	// too deep are a gap.
	Run(format string, file File, call Call)
	// Job starts another job of the same file, for files that hold several.
	Job(name string) Builder

	// At gives the file at a path from the source's root, even one that git ignores. It does not count as called.
	At(path string) (File, bool)
	// Head is At for the first 64 KB. A data file, of which that is all there is to read, counts as called.
	Head(path string) (File, bool)
	// List gives the sorted paths of the files below a folder; "" is the root. Those that git ignores are listed only
	// if the folder has no others.
	List(folder string) []string
	// ListTyped gives the sorted paths of the source's files that have one of some extensions, given in lower case.
	// Unlike one that lists the root, its caller is not read again when any other file comes or goes.
	ListTyped(extensions ...string) []string
	// Once gives what work made for the first to ask by that name. All that work did with its Builder counts for each
	// who asks. It may nest, but must not come back to its own name.
	Once(name string, work func(Builder) any) any
}

// A RecordFormat reads one kind of engine record, as a stream.
type RecordFormat struct {
	Name string
	// Claims sees the path without any .gz, and the first decoded bytes; an xlsx file comes undecoded.
	Claims func(path string, head []byte) bool
	// Read gives one job for each recurring job in the records, with its Source and Runs set. Broken records are
	// gaps; an error means that the whole file is refused.
	Read func(path string, records io.Reader) ([]*resolve.Job, error)
}
