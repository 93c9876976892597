package server

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/parsers/records/trino"
)

func (s *Server) addRoutes() {
	open := func(route, id, summary string) operation { return operation{route: route, id: id, summary: summary} }
	handle(s, open("GET /session", "session", "Say what the caller may do"), s.session)
	handle(s, open("POST /session", "signIn", "Trade a token for a cookie"), s.signIn)
	handle(s, open("DELETE /session", "signOut", "Forget the cookie"), s.signOut)

	handle(s, reads("GET /search", "search", "Find tables, columns and jobs by any part of a name or comment"), s.search)
	handle(s, reads("GET /table", "table", "Describe a table, with its writers, readers and gaps"), s.table)
	handle(s, reads("GET /table/tags", "tableTags", "List the tags that reach the columns of a table, given its full name"), s.tableTags)
	handle(s, reads("GET /job", "job", "Give a job whole, with its steps and their SQL"), s.job)
	handle(s, reads("GET /jobs", "jobs", "List jobs, by source or by a function that they call"), s.jobs)
	handle(s, reads("GET /calls", "calls", "List what calls a routine, and what a routine or job calls"), s.calls)
	handle(s, reads("GET /functions", "functions", "List the user-defined functions"), s.functions)

	handle(s, reads("GET /impact", "impact", "Say whether a table or column is safe to drop, and what uses it").giving(export.CSVType), s.impact)
	handle(s, reads("GET /upstream", "upstream", "Trace where a table or column comes from").giving(export.CSVType), s.upstream)
	handle(s, reads("GET /downstream", "downstream", "Trace what a table or column feeds").giving(export.CSVType), s.downstream)
	handle(s, reads("GET /path", "path", "Find a shortest chain between two tables, whichever way it flows"), s.path)
	handle(s, reads("GET /history", "history", "List each change to a table or column, with its date, commit and author"), s.history)
	handle(s, reads("GET /view", "view", "Pick the tables to draw around one, and give every edge among them"), compressed(s.view))
	handle(s, reads("POST /subgraph", "subgraph", "Give some tables and every edge among them"), s.subgraph)
	handle(s, reads("GET /inside", "insideJob", "Give a job's edges through its CTEs, subqueries and temporary tables"), compressed(s.insideJob))
	handle(s, reads("GET /evidence", "evidence", "Give the steps behind an edge"), s.evidence)

	handle(s, reads("GET /order", "order", "List in waves the jobs to run again after a table changes").giving(export.CSVType), s.order)
	handle(s, reads("GET /races", "races", "Find tasks that read a table and do not wait for its writer").giving(export.CSVType).costing(costExport), s.races)
	s.addTagRoutes()
	handle(s, reads("GET /unused", "unused", "List the tables and columns that nothing reads").giving(export.CSVType).costing(costExport), s.unused)

	handle(s, reads("GET /overview", "overview", "Count the databases and the flows between them"), s.overview)
	handle(s, reads("GET /flows", "flows", "List the edges from one database to another"), s.flows)
	handle(s, reads("GET /database", "database", "List a database's tables, best connected first"), s.database)
	handle(s, reads("GET /gaps", "gaps", "Group what could not be read or resolved by cause"), s.gaps)
	handle(s, reads("GET /files", "files", "Say what became of each file"), s.files)

	exports := reads("GET /export", "export", "Download the graph, or the closure of a table").costing(costExport)
	for _, format := range export.Formats {
		exports = exports.giving(format.ContentType)
	}
	handle(s, exports, s.export)

	handle(s, computes("GET /dialects", "dialects", "List the SQL dialects"), dialects)
	handle(s, computes("POST /parse", "parse", "Give the lineage of a script, and store nothing"), s.parse)
	handle(s, computes("POST /inside", "insideScript", "Give a script's edges through its CTEs, subqueries and temporary tables"), compressed(s.insideScript))
	handle(s, computes("POST /trail", "trail", "Follow a column both ways among some edges"), trail)
	handle(s, computes("POST /udfs", "udfs", "Find the user-defined functions that a script calls, and their jars"), s.udfs)
	handle(s, computes("POST /access", "access", "Check the tables that a script reads and writes against grants"), s.access)

	handle(s, writes("POST /ingest", "ingest", "Add or replace jobs from uploaded files", uploadBody).costing(costUpload), s.upload)
	handle(s, reads("GET /uploads", "uploads", "List the sources that hold uploaded files"), s.uploadedSources)
	handle(s, reads("POST /uploads/places", "places", "Find the uploaded files and folders that some names may stand for"), s.places)
	handle(s, writes("DELETE /uploads", "removeUpload", "Remove an uploaded source, with its jobs", nil).costing(costUpload), s.removeUpload)
	openLineage := s.receiving(s.openLineage.Receive)
	handle(s, writes("POST /lineage", "lineage", "Take an OpenLineage event", eventBody("One event")), openLineage)
	handle(s, writes("POST /lineage/batch", "lineageBatch", "Take several OpenLineage events", eventBody("An array of events")), openLineage)
	handle(s, writes("POST /trino", "trino", "Take an event from Trino's HTTP event listener", eventBody("One event, or an array")), s.receiving(trino.Receive))
	handle(s, writes("PUT /trino", "trinoPut", "The same, for a listener that is set to PUT", eventBody("One event, or an array")), s.receiving(trino.Receive))
}

func writes(route, id, summary string, accepts *huma.RequestBody) operation {
	return operation{route: route, id: id, summary: summary, needs: mayWrite, cost: costEvent, accepts: accepts}
}

func reads(route, id, summary string) operation {
	return operation{route: route, id: id, summary: summary, needs: mayRead, fromStore: true}
}

func computes(route, id, summary string) operation {
	return operation{route: route, id: id, summary: summary, needs: mayRead}
}

func (op operation) giving(contentType string) operation {
	if contentType != jsonType {
		op.gives = append(op.gives, contentType)
	}
	return op
}

func (op operation) costing(c cost) operation {
	op.cost = c
	return op
}
