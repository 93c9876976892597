// Package store keeps jobs in a database, and caches the graph that they form.
package store

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
)

// The failures that callers tell apart.
var (
	ErrNotFound    = errors.New("not found")
	ErrUnavailable = errors.New("the store cannot be reached")
	ErrNewerFormat = errors.New("the store was written by a newer Riverhead")
	ErrNoStore     = errors.New("nothing has been ingested yet")
	ErrForeign     = errors.New("it holds something other than a Riverhead store")
	ErrDamaged     = errors.New("the store is damaged")
	ErrUnfinished  = errors.New("the restore is cut short, and the next command that opens the store will finish or undo it")
	ErrTooLarge    = errors.New("a write is too large for the store's memory")
)

// A Store keeps jobs and answers questions about the graph that they form. It is safe for concurrent use, also
// between processes, and a reader never sees half a job. Lists come sorted, so all stores answer alike.
type Store interface {
	Reader
	Writer
	Close() error
}

// A Reader is the reading half of a Store. Walk, Path and Search are written once on top of it.
//
// A question about a few tables fetches only the jobs that touch them. One about the whole graph (Stats, Links, Nodes,
// Search, the suggestions for an unknown name) reads the listings of its shelves.
type Reader interface {
	Ping(ctx context.Context) error
	// SetCache makes questions keep what they fetch, in about so many bytes of memory. It comes before any of them.
	SetCache(bytes int)
	// Preload does that too, by default in DefaultCache, and brings the whole graph into memory if it fits.
	Preload(ctx context.Context) error
	// Version is a cheap token that changes with every write, by any process.
	Version(ctx context.Context) (int64, error)
	Stats(ctx context.Context) (Stats, error)
	// CountJobs is that one figure of Stats, at almost no cost.
	CountJobs(ctx context.Context) (int, error)
	// Census counts the tables and edges of each database. Callers share it, and must not change it.
	Census(ctx context.Context) (*Census, error)
	Sources(ctx context.Context) ([]graph.Source, error)
	// Table looks a name up as Walk does, and gives a *NotFoundError for one that no job declares, reads or writes.
	Table(ctx context.Context, name string) (*TableDetail, error)
	// Declared gives the winning declaration of each of the names that has one, leaving out the jobs to skip.
	Declared(ctx context.Context, names []string, skip func(jobID string) bool) (map[string]graph.Table, error)
	// Locations maps each declared folder to the tables stored in it.
	Locations(ctx context.Context) (map[string][]string, error)
	// Folders lists the datasets that are folders or files.
	Folders(ctx context.Context) ([]string, error)
	// Functions lists the user-defined functions that jobs declare or call.
	Functions(ctx context.Context) ([]FunctionUse, error)
	// Job gives ErrNotFound for an unknown ID.
	Job(ctx context.Context, id string) (*graph.Job, error)
	// Jobs yields every job whole, by ID.
	Jobs(ctx context.Context) iter.Seq2[*graph.Job, error]
	// JobsByID yields those of the jobs that exist; in order, if the IDs are sorted.
	JobsByID(ctx context.Context, ids []string) iter.Seq2[*graph.Job, error]
	// JobHeads lists the jobs that match, without their content.
	JobHeads(ctx context.Context, filter JobFilter) ([]JobHead, error)
	// FirstJobs is JobHeads for the first of the jobs whose ID or routine holds a text, in any letter case. It counts
	// them all. A limit of 0 gives all.
	FirstJobs(ctx context.Context, filter JobFilter, text string, limit int) (first []JobHead, total int, err error)
	// Gaps gives those of unfinished sources, and then those of jobs.
	Gaps(ctx context.Context) ([]graph.Gap, error)
	// Files says what became of each file of a source, in an order that depends only on the files.
	Files(ctx context.Context, source string) ([]graph.File, error)
	// FilesIn is Files for some parts alone.
	FilesIn(ctx context.Context, source string, parts FileParts) ([]graph.File, error)
	// PartsWith gives at least the parts that hold the paths which IndexFiles was given under a key.
	PartsWith(ctx context.Context, source string, key graph.Key) (FileParts, error)
	// Unread gives the files that have Mentions, by source and path. Callers share the list, and must not change it.
	Unread(ctx context.Context) ([]graph.File, error)
	// Annotations gives those with the keys, or all, by source and key. Callers share the list, and must not change it.
	Annotations(ctx context.Context, keys ...string) ([]Annotation, error)
	// Pages yields, for a backup, all that the store holds beside its jobs and sources.
	Pages(ctx context.Context) iter.Seq2[Page, error]
	// Links gives every table edge, without columns.
	Links(ctx context.Context) ([]graph.Edge, error)

	// view lends out an index that stands for one version of the store. It may call use more than once.
	view(ctx context.Context, use func(*Index) error) error
	base() *store
}

// A Writer is the writing half of a Store. Its writes keep history under a context from At.
type Writer interface {
	// Put stores jobs, in one transaction if they fit, each replacing the job of the same ID. A job with Runs is merged
	// instead: the runs add up, and the content of the later Runs.Last is kept; of two equal ones, the incoming.
	Put(ctx context.Context, jobs []*graph.Job) error
	// Delete removes jobs, and the tables and columns that only they mentioned.
	Delete(ctx context.Context, ids []string) error
	PutSource(ctx context.Context, source graph.Source) error
	// ChangeSource replaces a source by what change makes of it, with no other write between. One that is not stored is empty.
	ChangeSource(ctx context.Context, name string, change func(stored graph.Source) graph.Source) error
	// PutFiles removes the records of some paths, then stores each record in place of that of its path.
	PutFiles(ctx context.Context, source string, put []graph.File, remove []string) error
	// IndexFiles adds to the index of a source's files. With anew, it may drop all that the index held.
	IndexFiles(ctx context.Context, source string, paths iter.Seq2[graph.Key, string], anew bool) error
	// Annotate replaces a source's annotations.
	Annotate(ctx context.Context, source string, annotations []Annotation) error
	// DeleteSource removes a source with all its jobs, files and annotations.
	DeleteSource(ctx context.Context, name string) error
	// Replace puts entries, no two of one job or page, in place of all that the store holds. If it fails, the store is as
	// it was, unless the error Is ErrUnfinished.
	Replace(ctx context.Context, content iter.Seq2[Entry, error]) error
}

// A JobFilter selects jobs; every field that is set must match.
type JobFilter struct {
	Source   string
	Under    string   // a file or folder that holds the job's File or one of its Calls
	Function string   // a function that one of its steps calls, with or without its database
	Touches  []string // it reads, writes or uses one of these tables; "hdfs:/in/" stands for every folder under that one
	Routines bool     // it is a procedure, function or trigger
}

// A JobHead identifies a stored job.
type JobHead struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	File     string    `json:"file,omitempty"`
	Calls    []string  `json:"calls,omitempty"`
	Routine  string    `json:"routine,omitempty"`
	LastSeen time.Time `json:"lastSeen,omitzero"` // for a logged job
	Digest   uint64    `json:"-"`                 // Job.Digest, to skip writing a job that has not changed
}

// A FunctionUse is a function, as the first job to declare it does, and the number of jobs that call it.
type FunctionUse struct {
	graph.Function
	Jobs int `json:"jobs"`
}

// Stats counts what a store holds.
type Stats struct {
	Jobs   int `json:"jobs"`
	Tables int `json:"tables"`
	Edges  int `json:"edges"`
	Gaps   int `json:"gaps"`
}

// A TableDetail is a table with everything that touches it. Columns known only from their uses follow the declared ones.
type TableDetail struct {
	graph.Table
	Writers []StepRef   `json:"writers"`
	Readers []StepRef   `json:"readers"`
	Gaps    []graph.Gap `json:"gaps"`
}

// A StepRef points at one step of a stored job.
type StepRef struct {
	Job    string `json:"job"`  // its ID
	Step   int    `json:"step"` // an index into Job.Steps
	Kind   string `json:"kind"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line"`
	Target string `json:"target"`
}
