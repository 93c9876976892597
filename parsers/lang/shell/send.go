package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var (
	sqlStart    = lazyRegexp(`(?is)^\s*(?:--[^\n]*\n\s*|(?:set|use|add)\s[^;]*;\s*)*(?:insert\s+(?:into|overwrite)|create\s+(?:external\s+)?table|load\s+data|with\s+\w+\s+as|(?:drop|truncate|alter)\s+table)\b`)
	includeLine = lazyRegexp(`(?im)(?:^|;)[ \t]*(source[ \t]+|\\\.[ \t]+|\\ir?[ \t]+|(?:!run|!source|!load|:r|\.read)[ \t]+|\.run[ \t]+file[ \t]*=?[ \t]*|@@?)["']?([^\s;"']+\.\w+)["']?[ \t]*;?`)
	onlyQuery   = lazyRegexp(`(?is)^\s*(?:--[^\n]*\n\s*|(?:set|use|add)\s[^;]*;\s*)*(?:select|with)\b`)
	writeLine   = lazyRegexp(`(?i)^(?:[\w ]+=)?[\s"']*insert\s+(?:overwrite\s|into\s+(?:table\s+)?[^\s(]+\s*(?:$|partition|select))`)
)

func looksLikeSQL(text string) bool { return len(text) > 16 && sqlStart().MatchString(text) }

// send gives the job the scripts that one client runs, unless it already has them.
func (e *evaluator) send(s session, scripts ...value) {
	var expanded []value
	for _, script := range scripts {
		expanded = e.withIncludes(expanded, script, 0)
	}
	repeated := !e.isNew("sql", s, e.target, fingerprints(expanded))
	for i, text := range expanded {
		script, ok := e.scriptOf(s, text)
		if !ok {
			continue
		}
		if s.client != nil && s.client.copiesToOutput {
			script.Text = asQuery(script.Text)
		}
		script.Text = e.withFullPaths(script.Text)
		e.noteOutput(script)
		switch script.Text = e.loadInput(script); {
		case repeated:
		case e.target != "" && i == len(expanded)-1 && isQuery(script.Text):
			e.rowFiles[e.localPath(e.target)] = true
			e.job.Add(transfer.Copy{
				Origin: script.Origin, Kind: "export", Text: script.Text,
				From: transfer.Input{Query: script}, To: resolve.Dataset{Path: e.localPath(e.target)},
			})
		default:
			e.job.Add(script)
			s.continues = true
		}
	}
}

func fingerprints(scripts []value) (all []uint64) {
	for _, text := range texts(scripts) {
		all = append(all, xxhash.Sum64String(text))
	}
	return all
}

// ReadWithIncludes reads a SQL file that has its client read others, as by SOURCE, and reports whether it is one.
func ReadWithIncludes(job parsers.Builder, file parsers.File, call parsers.Call, dialect string) bool {
	if len(file.Text) > maxScriptBytes || len(includesIn(file.Text)) == 0 {
		return false
	}
	e := newEvaluator(job, file, call)
	e.withinLimits(func() {
		e.send(session{client: ownClients[dialect], dialect: dialect, vars: call.Vars}, fileValue(file))
	})
	return true
}

// includesIn gives, for each command that reads a file, where it starts and ends, and where the file's name does.
func includesIn(sql string) (found [][4]int) {
	// The regular expression is slow, so it sees only the lines that name a SQL file.
	for rest := sql; ; {
		dot := strings.IndexByte(rest, '.')
		if rest = rest[dot+1:]; dot < 0 || len(rest) < len("sql") {
			return found
		}
		if last := rest[2] | 0x20; (last != 'l' || !isSQLName("."+rest[:3])) && !hasBTEQExtension(rest) {
			continue
		}
		start := strings.LastIndexByte(sql[:len(sql)-len(rest)], '\n') + 1
		_, rest, _ = strings.Cut(rest, "\n")
		line := sql[start : len(sql)-len(rest)]
		for _, at := range includeLine().FindAllStringSubmatchIndex(line, -1) {
			if isSQLName(line[at[4]:at[5]]) {
				found = append(found, [4]int{start + at[2], start + at[1], start + at[4], start + at[5]})
			}
		}
	}
}

func hasBTEQExtension(afterDot string) bool {
	return afterDot[0] == 'b' && (strings.HasPrefix(afterDot, "btq") || strings.HasPrefix(afterDot, "bteq"))
}

// withIncludes appends a script in pieces, with the files that it has its client read between them.
func (e *evaluator) withIncludes(pieces []value, script value, depth int) []value {
	start := 0
	e.Spend(len(script.Text) / 16384)
	for _, at := range includesIn(script.Text) {
		if depth == 8 {
			e.Stop("SQL files include each other more than 8 deep")
		}
		e.Spend(10 + at[0]/4096)
		if origin, ok := script.OriginAt(at[0]); ok && origin.File == e.file {
			e.line = origin.Line
		}
		pieces = e.withIncludes(append(pieces, script.Slice(start, at[0])), e.scriptFile(script.Text[at[2]:at[3]]), depth+1)
		start = at[1]
	}
	return append(pieces, script.Slice(start, len(script.Text)))
}

func (e *evaluator) scriptOf(s session, text value) (resolve.Script, bool) {
	text = oneStatementALine(text)
	script := resolve.Script{
		Origin: e.origin(), Connection: s.Connection, Text: s.withOwnVariables(oneDate(text.Text)), Dialect: s.dialect, Catalog: s.catalog,
		Vars: s.vars, Continues: s.continues,
	}
	trimmed := strings.Trim(text.Text, " \t\r\n;")
	if name := strings.Trim(trimmed, "${}"); eval.Received(trimmed).Whole && s.vars[name] == "" {
		e.gap(graph.GapUnknownVariable, name, "the SQL that is run is in %s, whose value is not known", trimmed)
		return script, false
	}
	e.markRead(text)
	e.locate(&script, text)
	return script, trimmed != ""
}

// oneStatementALine breaks a line where statements that were written in different places meet, so that each keeps its
// own line number.
func oneStatementALine(v value) value {
	var j eval.Joiner
	start := 0
	for _, m := range v.Marks {
		rest := strings.TrimLeft(v.Text[m.Offset:], "; ")
		at := len(v.Text) - len(rest)
		if strings.HasSuffix(strings.TrimRight(v.Text[start:max(start, at)], " "), ";") && looksLikeSQL(rest[:min(len(rest), 100)]) {
			j.Add(v.Slice(start, at))
			j.Add(eval.Literal("\n"))
			start = at
		}
	}
	j.Add(v.Slice(start, len(v.Text)))
	return j.Result
}

// locate says where a script's lines were written: in the file that has most of them.
func (e *evaluator) locate(script *resolve.Script, text value) {
	if len(text.Marks) == 1 && text.Marks[0].Offset == 0 && text.Marks[0].File != e.main {
		script.File, script.Line = text.Marks[0].File, text.Marks[0].Line
		return
	}
	origins := text.Lines()
	counts := map[string]int{}
	for _, origin := range origins {
		e.sentLines[origin] = true
		if counts[origin.File]++; origin.File != "" && counts[origin.File] > counts[script.File] {
			script.File = origin.File
		}
	}
	script.Locate(origins)
}

// reportUnsent raises a gap for an INSERT that stands in the script and was not seen to reach any client. Text that
// nothing uses is dead code, unless the script was not seen to do anything.
func (e *evaluator) reportUnsent(file parsers.File) {
	for text := range e.unused {
		if len(e.sent) > 0 {
			for _, origin := range text.Lines() {
				e.sentLines[origin] = true
			}
		}
	}
	e.file, e.line = file.Path, max(file.Line, 1)-1
	for text := range strings.Lines(file.Text) {
		if e.line++; mentionsInsert(text) && !e.sentLines[eval.Origin{File: e.file, Line: e.line}] && writeLine().MatchString(strings.TrimSpace(text)) {
			gap := e.gapHere(graph.GapUnsupported, "", "this INSERT was not seen to reach a SQL client, so it adds no lineage")
			gap.Mentions = graph.MentionsOf(file.Text)
			e.job.Gap(gap)
		}
	}
}

func mentionsInsert(text string) bool {
	return strings.Contains(text, "nsert") || strings.Contains(text, "NSERT")
}
