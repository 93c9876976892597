package kettle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// quietEntries move no rows between datasets. A name stands for every type that starts with it.
var quietEntries = strings.Fields(`SPECIAL SUCCESS ABORT DUMMY DELAY MAIL GET_POP WRITE_ MSGBOX SIMPLE_EVAL EVAL_ CHECK_ WAIT_
	FILE FOLDER CREATE_ DELETE_ COPY_ MOVE_ ADD_RESULT ZIP UNZIP PGP_ DOS_UNIX FTP SFTP SSH2 HTTP PING TELNET SNMP SYSLOG
	SEND_NAGIOS TABLE_EXISTS COLUMNS_EXIST TRUNCATE_TABLES CONNECTED_TO EXPORT_REPOSITORY WEBSERVICE_ XML_WELL XSD_ DTD_ XSLT`)

// runEntries reads each entry that an enabled hop can lead to, whether on success or on failure.
func (r *run) runEntries() {
	entries := slices.Collect(r.root.all("entries/entry"))
	starts := slices.DeleteFunc(slices.Clone(entries), func(e *element) bool { return e.get("type") != "SPECIAL" || !e.is("start") })
	if len(starts) == 0 && len(entries) > 0 {
		r.gap(r.origin(r.root), graph.GapUnsupported, "", "the job has no START entry, so none of its entries runs")
	}
	for _, entry := range newNetwork(r.root, entries, "hops/hop").order(starts) {
		r.runEntry(entry)
	}
}

func (r *run) runEntry(entry *element) {
	switch kind := entry.get("type"); kind {
	case "TRANS":
		r.runCalls(entry, ".ktr")
	case "JOB":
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
	default:
		if !slices.ContainsFunc(quietEntries, func(prefix string) bool { return strings.HasPrefix(kind, prefix) }) {
			r.gap(r.origin(entry), graph.GapUnsupported, kind, "the entry %q is of the type %s, which is not traced", entry.get("name"), kind)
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
		r.call(entry, extension, passed, entry.get("parameters/pass_all_parameters") != "N").without(unknown).execute()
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
	script := r.connection(entry).script(r, entry.find("sql"))
	if entry.is("sqlfromfile") {
		file, ok := r.open(entry, entry.get("sqlfilename"))
		if !ok {
			return
		}
		script.Origin, script.Text = resolve.Origin{File: file.Path, Line: 1}, r.vars.expand(file.Text)
	}
	r.job.Add(script)
}

func (r *run) runShell(entry *element) {
	call := parsers.Call{Vars: map[string]string{}}
	for name, value := range r.vars {
		call.Vars[name] = r.vars.expand(value)
	}
	for i := 0; entry.find("argument"+strconv.Itoa(i)) != nil; i++ {
		call.Args = append(call.Args, r.vars.expand(entry.get("argument"+strconv.Itoa(i))))
	}
	file := parsers.File{Path: r.file, Line: entry.line}
	if script := entry.find("script"); entry.is("insertScript") && script != nil {
		// The shell fills in the rest, so that the quotes in a value are not taken for its own.
		file.Line, file.Text = script.line, r.dottedVariables().expand(script.text())
	} else {
		file.Text = "'" + strings.ReplaceAll(cleanPath(r.vars.expand(entry.get("filename"))), "'", `'\''`) + `' "$@"`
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

// A bulkCopy moves a whole file into a table, or a table into a file.
type bulkCopy struct {
	from    resolve.Dataset
	columns []string // of from; empty for all
	write   resolve.Write
}

func (r *run) runBulkCopy(entry *element, toFile bool) {
	table := r.connection(entry).table(r.vars.expand(entry.get("schemaname")), r.vars.expand(entry.get("tablename")))
	file := fileDataset(r.vars.expand(entry.get("filename")))
	unit := bulkCopy{from: file, write: resolve.Write{Origin: r.origin(entry), Kind: stepKind, Text: "-- Kettle: " + entry.get("name"), To: table}}
	if toFile {
		unit.from, unit.write.To = table, file
		unit.columns = strings.FieldsFunc(entry.get("listcolumn"), func(c rune) bool { return strings.ContainsRune(", `", c) })
	}
	r.job.Add(unit)
}

func (c bulkCopy) Trace(s *resolve.Session) {
	whole := s.Read(c.from)
	c.write.From = whole
	if len(c.columns) > 0 {
		c.write.From = resolve.Stream{Reads: whole.Reads}
		for _, name := range c.columns {
			c.write.From.Fields = append(c.write.From.Fields, columnOf(s.Name(c.from), name))
		}
	}
	s.Write(c.write)
}
