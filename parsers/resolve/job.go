// Package resolve turns SQL and transfers, with the help of a catalog, into reads, writes and column edges.
package resolve

import (
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A Job is what a reader found in a file or a log, before it is traced.
type Job struct {
	// The reader fills in the identity, Calls, Runs and its own Gaps; tracing adds the rest to a copy.
	graph.Job
	Units   []Unit
	Secrets secret.Known // that its files hold, to be masked wherever they were filled in
	Options *Options     // instead of the catalog's
	Private bool         // what it declares is only for the jobs with the same Options
}

// audience gives the Options of the jobs that see what this one declares, or nil for all.
func (j *Job) audience() *Options {
	if j.Private {
		return j.Options
	}
	return nil
}

// A Unit is one thing that a job does. Trace is called more than once, and from several goroutines, so it must not
// change the unit.
type Unit interface {
	Trace(s *Session)
}

// An Origin is where a unit's text starts.
type Origin struct {
	File string
	Line int  // from 1
	Flat bool // all of the text is on that line, with its line breaks escaped
}

// A Connection says where bare names live.
type Connection struct {
	System   string // mysql, postgres, oracle, sqlserver, doris, kafka, hbase...; empty for the warehouse
	Host     string // with its port, if known
	Database string
	Schema   string // in systems with three-part names
}

// A Script is SQL that one client runs. Its settings and temporary tables end with it.
type Script struct {
	Origin
	// An empty System means the dialect's own; an empty Database, the one in the Options or the engine's default.
	Connection
	Text    string
	Dialect string            // empty: the one in the Options, else decided from the text
	Vars    map[string]string // beside those in the Options
	Lines   []int             // the line in File of each line of Text, where they do not simply count on from Line
	Catalog string            // the current one, in Trino
	// Targets lists, for a table whose shape is not declared, the columns that an INSERT without a list fills.
	Targets map[string][]string
	// Used lists, by table, columns that the engine says were read. They settle bare names that several could own.
	Used      map[string][]string
	Continues bool // in the session of the script before it, as after an init file
	// OfFrames says that the SQL stands for DataFrames, whose stars need no column until one reaches the target.
	OfFrames bool

	written []eval.Origin // where each line was, if some were in other files
}

// A Dataset is a table, topic or folder as a job file names it.
type Dataset struct {
	Connection
	Dialect string // decides what a catalog in Name means; may be empty
	Name    string // as written: may be qualified or quoted
	Path    string // instead of Name: a path or URI; without a scheme it is on HDFS
}

// A Result is a traced job.
type Result struct {
	Job        graph.Job   // what a store keeps: temporary tables folded, names resolved to datasets
	Statements []Statement // every statement, with tables under the names that the SQL gives them
	Routines   []*Result   // the jobs of the routines that it defines
	// Formulas has, by table and column, a hash of the expressions that compute each written column. Aliases, letter
	// case, spacing and comments do not change it. Under "" is a hash of the conditions on its rows.
	Formulas map[string]map[string]uint64
	Lookups  Lookups
	Inside   *Inside

	Annotations []graph.Annotation
}

// A Statement is the lineage of one statement or transfer.
type Statement struct {
	Job       string       `json:"job"`
	File      string       `json:"file,omitempty"`
	Line      int          `json:"line"`
	Kind      string       `json:"kind"` // select, insert, update, delete, merge, create_table, create_view, load, drop...
	Dialect   string       `json:"dialect,omitempty"`
	Reads     []string     `json:"reads"`
	Writes    []string     `json:"writes"`
	Affects   []string     `json:"affects,omitempty"` // tables that it defines, alters, drops or describes, moving no data
	Functions []string     `json:"functions"`         // those not built into the engine
	Edges     []graph.Edge `json:"edges"`
	Datasets  []string     `json:"-"` // with Options.Uses, the datasets that Affects means; for a rename, the old and the new
	SQL       string       `json:"-"` // what the spans of Edges index
	Offset    int          `json:"-"` // of SQL in its script
	Details   `json:"-"`
}

// Options are the settings that hold for every job.
type Options struct {
	Dialect  string
	Database string
	Vars     map[string]string
	Systems  map[string]string // host -> the system name that tells it apart, such as mysql-crm
	Catalogs map[string]string // catalog of Trino, Flink or Spark -> its system; "" for the warehouse
	Masks    []string          // the functions that hide a value, in lower case
	Stored   Stored            // may be nil
	// Results gives a query that writes nothing a target named result:N, so that it can be drawn.
	Results bool
	// Formulas fills Result.Formulas.
	Formulas bool
	// Uses fills the job's Uses.
	Uses bool
	// Inside fills Result.Inside, for which each job is traced twice.
	Inside bool
	// Details fills those of each Statement.
	Details bool
	// WithoutSQL leaves out the text of statements and steps, which spares masking those that have no expression to show.
	WithoutSQL bool
	// Lookups fills Result.Lookups.
	Lookups bool
	// Absent tells the keys that a job offers which the catalog was not given. It may be nil.
	Absent func(graph.Key) bool
}

// Stored tells what earlier ingests declared. The input's own DDL outranks it. It must be safe for concurrent use.
type Stored interface {
	Table(name string) (graph.Table, bool)
	Locations() map[string][]string
}
