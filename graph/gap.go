package graph

// A Gap is something that could not be read or resolved. It is stored and shown beside the lineage.
type Gap struct {
	Source   string   `json:"source,omitempty"` // of the job; a store fills it in where it lists gaps apart from their jobs
	Job      string   `json:"job"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line"`
	Column   int      `json:"column,omitempty"` // in characters, from 1
	Severity Severity `json:"severity"`
	Code     string   `json:"code"`
	Message  string   `json:"message"`
	Subject  string   `json:"subject,omitempty"` // what is missing: the variable, table, column or file
	Tables   []string `json:"tables,omitempty"`  // the tables whose lineage is incomplete because of it
	// Mentions has the words of the text that was not understood. It is empty where there is no text, as for a jar.
	Mentions Mentions `json:"mentions,omitempty"`
	Accepted string   `json:"accepted,omitempty"` // the user's reason why it does not count
}

// HidesStatements is true where not even the tables are known, so that the gap may concern any of them.
func (g *Gap) HidesStatements() bool {
	return g.Severity == Error || g.Code == GapOpaqueProgram || g.Code == GapMissingFile ||
		g.Code == GapUnsupported || g.Code == GapSkippedText || g.Code == GapUnreadFile
}

// Severity is Error when a statement or file was not understood, else Warning.
type Severity string

// The severities of a gap.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// The codes of a gap. Where a code has a Subject, the comment names it.
const (
	GapSyntax           = "syntax"
	GapUnsupported      = "unsupported"       // a construct that is recognised but not traced
	GapLimit            = "limit"             // input past a stated limit
	GapUnreadable       = "unreadable"        // a file or record
	GapEncoding         = "encoding"          // bytes that did not decode
	GapSkippedText      = "skipped_text"      // prose between statements
	GapUnknownVariable  = "unknown_variable"  // the variable
	GapUnknownSchema    = "unknown_schema"    // the table whose columns were needed
	GapUnknownColumn    = "unknown_column"    // table.column, or the column when several tables lack it
	GapAmbiguousColumn  = "ambiguous_column"  // the column
	GapColumnCount      = "column_count"      // the target, whose width the select list does not match
	GapMissingFile      = "missing_file"      // the path that was called
	GapOpaqueProgram    = "opaque_program"    // the jar or program
	GapHostConflict     = "host_conflict"     // the table seen on two hosts
	GapUncertainDialect = "uncertain_dialect" // the engine that came second
	GapTablesOnly       = "tables_only"       // an engine's table lists stand in for the SQL
	GapStale            = "stale"             // the table whose shape changed after the job was traced
	GapIncomplete       = "incomplete"        // the source whose last ingest was cut short
	GapPartialRun       = "partial_run"       // a logged job whose newest run is known only in part
	GapHidden           = "hidden"            // the objects of a live database that its user may not see
)
