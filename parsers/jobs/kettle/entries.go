package kettle

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
)

// quietEntries move no rows between datasets. A name stands for every type that starts with it.
var quietEntries = strings.Fields(`SPECIAL SUCCESS ABORT DUMMY DELAY MAIL GET_POP WRITE_ MSGBOX SIMPLE_EVAL EVAL_ CHECK_ WAIT_
	FILE FOLDER CREATE_ DELETE_ COPY_ MOVE_ ADD_RESULT ZIP UNZIP PGP_ DOS_UNIX FTP SFTP SSH2 HTTP PING TELNET SNMP SYSLOG
	SEND_NAGIOS TABLE_EXISTS COLUMNS_EXIST CONNECTED_TO EXPORT_REPOSITORY WEBSERVICE_ XML_WELL XSD_ DTD_ XSLT
	JOIN EndRepeat RunPipelineTests DOCUMENTATION SET_PASSWORD NEO4J_CHECK SnowflakeWarehouse`)

// runEntries reads each entry that an enabled hop can lead to, whether on success or on failure.
func (r *run) runEntries() {
	entries := slices.Collect(r.root.all("entries/entry"))
	starts := slices.DeleteFunc(slices.Clone(entries), func(e *element) bool { return e.get("type") != "SPECIAL" || !e.is("start") && e.find("start") != nil })
	if len(starts) == 0 && len(entries) > 0 {
		r.gap(r.origin(r.root), graph.GapUnsupported, "", "the job has no START entry, so none of its entries runs")
	}
	for _, entry := range newNetwork(r.root, entries, "hops/hop").order(starts) {
		r.runEntry(entry)
	}
}

func (r *run) runEntry(entry *element) {
	switch kind := entry.get("type"); kind {
	case "TRANS", "PIPELINE", "Repeat":
		r.runCalls(entry, ".ktr")
	case "JOB", "WORKFLOW":
		r.runCalls(entry, ".kjb")
	case "SQL":
		r.runSQL(entry)
	case "SHELL":
		r.runShell(entry)
	case "SET_VARIABLES":
		r.setVariables(entry)
	case "EVAL":
		r.setByScript(entry.get("script"), nil, "CURRENT_JOB")
	case "MYSQL_BULK_LOAD", "MSSQL_BULK_LOAD", "MYSQL_BULK_FILE":
		r.runBulkCopy(entry, kind == "MYSQL_BULK_FILE")
	case "TRUNCATE_TABLES":
		r.runOnTables(entry, "TRUNCATE TABLE ", entry.all("fields/field"), "schemaname", "name")
	case "EVAL_TABLE_CONTENT", "WAIT_FOR_SQL":
		if entry.is("is_custom_sql") {
			r.runSQL(entry)
		} else {
			r.runOnTables(entry, "SELECT count(*) FROM ", entry.all(""), "schemaname", "tablename")
		}
		if entry.is("add_rows_result") {
			r.result = result{}
		}
	case "COPY_FILES", "MOVE_FILES", "HadoopCopyFilesPlugin":
		r.runFileCopy(entry)
	case "FTP", "FTPS_GET", "SFTP", "FTP_PUT", "FTPS_PUT", "SFTPPUT":
		r.runFileTransfer(entry, kind)
	default:
		if !slices.ContainsFunc(quietEntries, func(prefix string) bool { return strings.HasPrefix(kind, prefix) }) {
			r.job.Gap(newGap(r.origin(entry), graph.GapUnsupported, kind, "the entry %q is of the type %s, which is not traced", entry.get("name"), kind))
		}
	}
}

// runCalls runs a job or transformation, once for each result row if it is set to and the files state the rows.
func (r *run) runCalls(entry *element, extension string) {
	before := r.result
	rows := []constantRow{nil}
	if len(before.values) > 0 {
		rows = before.values
		if !entry.is("exec_per_row") {
			rows = rows[:1]
		}
	}
	for _, row := range rows {
		if entry.is("exec_per_row") && row != nil {
			r.result = result{before.flow, []constantRow{row}}
		}
		passed, unknown := r.arguments(entry.find("parameters"), row)
		r.call(entry, r.calleeName(entry), extension, passed, entry.get("parameters/pass_all_parameters") != "N").without(unknown).execute()
	}
}

// arguments gives the values that an entry or a step passes, and the names of those that come from unknown rows.
func (r *run) arguments(list *element, row constantRow) (passed variables, unknown []string) {
	passed = variables{}
	for argument := list.firstChild(); argument != nil; argument = argument.next {
		name, field := argument.get("name", "variable"), argument.get("stream_name", "field")
		value, known := row[strings.ToLower(field)]
		if field == "" {
			value = r.vars.expand(argument.get("value", "input"))
			known = value != ""
		} else if !known {
			value, known = r.givenFor(name, field)
		}
		if known {
			passed.set(name, value)
		} else if field != "" {
			unknown = append(unknown, name)
		}
	}
	return passed, unknown
}

// without keeps a default from standing in for a value that is passed but not known.
func (r *run) without(names []string) *run {
	for _, name := range names {
		if r != nil {
			delete(r.vars, name)
		}
	}
	return r
}

func (r *run) runSQL(entry *element) {
	name := ""
	if entry.is("sqlfromfile") {
		name = cmp.Or(entry.get("sqlfilename"), "${sqlfilename}")
	}
	if script := r.sqlOf(entry, r.connection(entry), name); script.Text != "" {
		r.job.Add(script)
	}
}

// runOnTables traces a statement about each table that an entry lists.
func (r *run) runOnTables(entry *element, verb string, list iter.Seq[*element], schemaPath, tablePath string) {
	for each := range list {
		if name := r.vars.expand(each.get(tablePath)); name != "" {
			on := r.connection(entry)
			script := r.sqlOf(entry, on, "")
			script.Origin, script.Text = r.origin(entry), verb+on.table(r.vars.expand(each.get(schemaPath)), name).Name
			r.job.Add(script)
		}
	}
}

func (r *run) runShell(entry *element) {
	call := parsers.Call{Vars: map[string]string{}}
	for name, value := range r.vars {
		call.Vars[name] = r.vars.expand(value)
	}
	for i := 0; entry.find("argument"+strconv.Itoa(i)) != nil; i++ {
		call.Args = append(call.Args, r.vars.expand(entry.get("argument"+strconv.Itoa(i))))
	}
	for _, argument := range entry.texts("arguments/argument", "argument") {
		call.Args = append(call.Args, r.vars.expand(argument))
	}
	file := parsers.File{Path: r.file, Line: entry.line}
	if script := entry.find("script"); entry.is("insertScript") && script != nil {
		// The shell fills in the rest, so that the quotes in a value are not taken for its own.
		file.Line, file.Text = script.line, r.dottedVariables().expand(script.text())
	} else {
		file.Text = schedule.Quote(cleanPath(r.vars.expand(entry.get("filename")))) + ` "$@"`
	}
	r.job.Run("shell", file, call)
}

// dottedVariables are those whose names a shell does not allow.
func (r *run) dottedVariables() variables {
	dotted := variables{}
	for name, value := range r.vars {
		if strings.ContainsAny(name, ".- ") {
			dotted[name] = r.vars.expand(value)
		}
	}
	return dotted
}

func (r *run) setVariables(entry *element) {
	if name := entry.get("filename"); name != "" {
		if file, ok := r.open(entry, name); ok {
			for name, value := range r.properties(file) {
				r.assign(entry.get("file_variable_type"), name, value)
			}
		}
	}
	for field := range entry.all("fields/field") {
		r.assign(field.get("variable_type"), r.vars.expand(field.get("variable_name")), r.vars.expand(field.get("variable_value")))
	}
}
