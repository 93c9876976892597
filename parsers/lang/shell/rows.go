package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Rows often leave one system and enter the next through a pipe or a few local files. This file keeps that chain whole.

var (
	localOutput  = lazyRegexp(`(?i)\b(?:local\s+directory|into\s+outfile)\s+['"]([^'"]+)`)
	relativeFile = lazyRegexp(`(?i)(\blocal\s+(?:inpath|infile|directory)\s+['"])([^/$~'"][^:'"]*)['"]`)
	copyOut      = lazyRegexp(`(?is)^\s*\\?copy\s+(?:\((.+)\)|([\w."]+))\s+to\s+stdout\b`)
	// Each gives the table, and the columns if it lists them.
	inputLoads = []func() *regexp.Regexp{
		lazyRegexp(`(?is)\bload\s+data\s+(?:local\s+)?infile\s+['"]/dev/stdin['"][^;]*?\binto\s+table\s+([^\s(;]+)(?:'[^']*'|[^;('])*(?:\(([^)]*)\))?[^;]*`),
		lazyRegexp(`(?is)\\?\bcopy\s+([^\s(;]+)\s*(?:\(([^)]*)\)\s*)?from\s+p?stdin\b[^;]*`),
		lazyRegexp(`(?is)\binsert\s+into\s+([^\s(;]+)\s*(?:\(([^)]*)\)\s*)?format\s+\w+`),
	}
	streamLoad = lazyRegexp(`^(?:https?://)?([^/]+)/api/([^/]+)/([^/]+)/_stream_load`)
)

func fileSource(name string) transfer.Input {
	return transfer.Input{Dataset: resolve.Dataset{Path: name}}
}

func (e *evaluator) copyRows(from transfer.Input, to resolve.Dataset, columns []string, text string) {
	if from.Path != "" && from.Path == to.Path || !e.isNew("copy", from.Query.Text, from.Dataset, to) {
		return
	}
	if strings.HasPrefix(to.Path, "file:") {
		e.rowFiles[to.Path] = true
	}
	e.job.Add(transfer.Copy{
		Origin: e.origin(), Kind: "copy", Text: cmp.Or(from.Query.Text, text), From: from, To: to, Columns: columns,
		ByName: from.Name != "" && from.Name == to.Name,
	})
}

// emit hands rows to the next command of a pipe.
func (e *evaluator) emit(rows ...transfer.Input) {
	if e.piped != nil {
		e.Spend(len(rows))
		*e.piped = append(*e.piped, rows...)
	}
}

// inputRows gives the rows on a command's input.
func (e *evaluator) inputRows() []transfer.Input {
	if name, ok := e.inputFile(); ok && !isScriptName(name) {
		return []transfer.Input{fileSource(e.localPath(name))}
	}
	return e.incoming
}

// noteOutput remembers where a client's script leaves rows: in local files, or in a pipe.
func (e *evaluator) noteOutput(script resolve.Script) {
	if slices.ContainsFunc([]string{"irectory", "IRECTORY", "utfile", "UTFILE"}, func(word string) bool { return strings.Contains(script.Text, word) }) {
		for _, match := range localOutput().FindAllStringSubmatch(script.Text, -1) {
			e.rowFiles[e.localPath(match[1])] = true
		}
	}
	if e.piped != nil && isQuery(script.Text) {
		e.emit(transfer.Input{Query: script})
	}
}

// withFullPaths writes out the local files that SQL names from the folder that the script changed to.
func (e *evaluator) withFullPaths(sql string) string {
	if e.State.Get(named("PWD")) == nil || !strings.Contains(sql, "ocal") && !strings.Contains(sql, "OCAL") {
		return sql
	}
	return relativeFile().ReplaceAllStringFunc(sql, func(clause string) string {
		match := relativeFile().FindStringSubmatch(clause)
		return match[1] + strings.TrimPrefix(e.localPath(match[2]), "file:") + clause[len(clause)-1:]
	})
}

func isQuery(text string) bool {
	return onlyQuery().MatchString(text) && !strings.Contains(strings.ToLower(text), "insert")
}

// asQuery gives the query of a COPY ... TO STDOUT, and any other text as it is.
func asQuery(text string) string {
	switch match := copyOut().FindStringSubmatch(text); {
	case match == nil:
		return text
	case match[1] != "":
		return match[1]
	default:
		return "SELECT * FROM " + match[2]
	}
}

// loadInput follows a statement that fills a table from the client's input, and gives the script without it.
func (e *evaluator) loadInput(script resolve.Script) string {
	rows := e.inputRows()
	if len(rows) == 0 {
		return script.Text
	}
	for _, load := range inputLoads {
		at := load().FindStringSubmatchIndex(script.Text)
		if at == nil {
			continue
		}
		statement, columns := script.Text[at[0]:at[1]], ""
		if at[4] >= 0 {
			columns = script.Text[at[4]:at[5]]
		}
		for _, from := range rows {
			e.copyRows(from, resolve.Dataset{Connection: script.Connection, Name: script.Text[at[2]:at[3]]}, columnList(columns), statement)
		}
		return script.Text[:at[0]] + strings.Repeat("\n", strings.Count(statement, "\n")) + script.Text[at[1]:]
	}
	return script.Text
}

// columnList leaves out the columns that are computed, as in a, b, c=a+b.
func columnList(text string) (columns []string) {
	plain, _, computes := strings.Cut(text, "=")
	columns = strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune(", \t\n`\"", r) })
	if computes && len(columns) > 0 {
		return columns[:len(columns)-1]
	}
	return columns
}

// passRows follows rows through the programs that copy, pack or tidy text. Among local files it follows only those that
// this script filled, as other copies are mostly of logs and settings.
func (e *evaluator) passRows(program string, args []value) {
	moves := program == "cp" || program == "mv"
	if !moves && !listed("cat zcat gzip gunzip sed tr awk cut sort uniq grep egrep head tail iconv dos2unix tee pv", program) ||
		len(e.rowFiles) == 0 && e.piped == nil {
		return
	}
	words, target := texts(args), e.target
	if at := slices.Index(words, "-o"); program == "iconv" && at >= 0 && at+1 < len(words) {
		target, words = words[at+1], slices.Concat(words[:at], words[at+2:])
	} else if moves && len(words) > 1 {
		target, words = words[len(words)-1], words[:len(words)-1]
	}
	if name, ok := e.inputFile(); ok {
		words = append(words, name)
	}
	e.emit(e.incoming...)
	for _, word := range words {
		from, filled := e.rowFile(word)
		if filled && target != "" {
			to := target
			if moves && strings.HasSuffix(to, "/") && from == e.localPath(word) {
				to += path.Base(word)
			}
			e.copyRows(fileSource(from), resolve.Dataset{Path: e.localPath(to)}, nil, program+" "+word+" → "+to)
		}
		if filled || strings.HasSuffix(program, "cat") && !strings.HasPrefix(word, "-") && !isScriptName(word) {
			e.emit(fileSource(from))
		}
	}
}

// rowFile gives the file or folder that the script filled and that a path is, or is in.
func (e *evaluator) rowFile(name string) (found string, filled bool) {
	local := e.localPath(name)
	for found = local; !e.rowFiles[found]; found = found[:strings.LastIndexByte(found, '/')] {
		if !strings.Contains(found, "/") {
			return local, false
		}
	}
	return found, true
}

// runMySQLDump matters only in a pipe; a dump that goes to a file is a backup.
func (e *evaluator) runMySQLDump(args []value) {
	o := parseOptions(args, "-h --host -P --port -u --user -w --where", "-h -P -u -p")
	if len(o.operands) < 2 || slices.Contains(texts(args), "--databases") {
		e.emit(transfer.Input{Dialect: "mysql"})
		return
	}
	place := resolve.Connection{System: "mysql", Host: o.last("-h --host").Text, Database: o.operands[0].Text}
	for _, table := range o.operands[1:] {
		e.emit(transfer.Input{Dataset: resolve.Dataset{Connection: place, Name: table.Text}, Dialect: "mysql"})
	}
}

// restoreDump reports whether a client's input is a dump, which alone has a Dialect, and copies its tables.
func (e *evaluator) restoreDump(to resolve.Connection) bool {
	if len(e.incoming) == 0 || e.incoming[0].Dialect == "" {
		return false
	}
	for _, from := range e.incoming {
		if from.Name == "" {
			e.gap(graph.GapUnsupported, "", "mysqldump copies tables that only the database can list")
		} else if from.Database != to.Database || from.Host != to.Host {
			e.copyRows(from, resolve.Dataset{Connection: to, Name: from.Name}, nil, "mysqldump "+from.Database+" "+from.Name+" | mysql "+to.Database)
		}
	}
	return true
}

// runCurl follows the stream load of Doris and StarRocks.
func (e *evaluator) runCurl(args []value) {
	o := parseOptions(args, "-T --upload-file -H --header -u --user -X", "-T -H -u -X")
	for _, operand := range o.operands {
		match := streamLoad().FindStringSubmatch(e.filled(operand.Text))
		if match == nil {
			continue
		}
		to := resolve.Dataset{Connection: transfer.Connection(connection.Product("doris")), Name: match[3]}
		to.Database = match[2]
		var columns []string
		for _, header := range o.all("-H --header") {
			if list, ok := strings.CutPrefix(header.Text, "columns:"); ok {
				columns = columnList(list)
			}
		}
		rows := e.inputRows()
		if file := o.last("-T --upload-file").Text; file != "-" {
			rows = []transfer.Input{fileSource(e.localPath(file))}
		}
		for _, from := range rows {
			e.copyRows(from, to, columns, "stream load into "+match[2]+"."+match[3])
		}
	}
}
