package shell

import (
	"cmp"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
)

// redirected runs a statement with its input and output in place.
func (e *evaluator) redirected(stmt *syntax.Stmt) {
	run := func() {
		if simple, ok := stmt.Cmd.(*syntax.CallExpr); ok {
			e.simple(simple)
		} else {
			e.compound(stmt.Cmd)
		}
	}
	if len(stmt.Redirs) == 0 {
		run()
		return
	}
	target, appends := e.outputFile(stmt)
	if simple, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(simple.Args) == 1 && simple.Args[0].Lit() == "cat" &&
		(isMessageFile(target) || target == "" && !e.captured()) {
		return
	}
	if input := e.input(stmt); input != nil {
		if simple, ok := stmt.Cmd.(*syntax.CallExpr); stmt.Cmd == nil || ok && len(simple.Args) > 0 && simple.Args[0].Lit() == ":" {
			e.unused[input] = input.value // a here-document that serves as a comment
		}
		e.incoming = nil
		command := run
		run = func() { e.with(stdin, input, command) }
		if stmt.Cmd == nil { // $(< file)
			run = func() { e.with(stdin, input, func() { e.print(e.readInput()) }) }
		}
	}
	switch {
	case target == "":
		run()
	case isMessageFile(target):
		e.target = ""
		e.with(stdout, nil, run)
	default:
		e.target = target
		content := &variable{}
		if old := e.vars[filePrefix+target]; appends && old != nil {
			content = old
		}
		e.with(stdout, content, func() {
			if e.fork(run); e.vars != nil {
				e.vars[filePrefix+target] = e.vars[stdout]
			}
		})
	}
}

// isMessageFile tells the files that are written for people to read.
func isMessageFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasPrefix(name, "/dev/") || listed(".log .out .err .html .md", path.Ext(base)) ||
		strings.Contains(base, "log") && !isScriptName(name) && !listed(".csv .tsv .txt .dat", path.Ext(base))
}

func (e *evaluator) outputFile(stmt *syntax.Stmt) (name string, appends bool) {
	for _, redirect := range stmt.Redirs {
		switch op := redirect.Op; {
		case redirect.N != nil && redirect.N.Value != "1":
		case op == syntax.RdrOut || op == syntax.AppOut || op == syntax.RdrAll || op == syntax.AppAll || op == syntax.RdrClob:
			name, appends = e.word(redirect.Word).text, op == syntax.AppOut || op == syntax.AppAll
		case op == syntax.DplOut:
			name = "/dev/stderr"
		}
	}
	return name, appends
}

// input is the text of a here-document, or a list that holds the name of the file to read.
func (e *evaluator) input(stmt *syntax.Stmt) (input *variable) {
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = &variable{value: e.document(redirect)}
		case syntax.WordHdoc:
			input = &variable{value: concat(e.word(redirect.Word), literal("\n"))}
		case syntax.RdrIn:
			input = &variable{list: &list{items: []value{e.word(redirect.Word)}}}
		default:
		}
	}
	return input
}

func (e *evaluator) document(redirect *syntax.Redirect) value {
	if redirect.Hdoc == nil || len(redirect.Hdoc.Parts) == 0 {
		return value{}
	}
	if end := redirect.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		return e.written(redirect.Hdoc, redirect.Hdoc.Lit())
	}
	var x expansion
	e.parts(&x, redirect.Hdoc.Parts, inDocument)
	return x.current.result
}

// inputFile names the file that is redirected to the input, if one is.
func (e *evaluator) inputFile() (string, bool) {
	if input := e.outcome(e.vars[stdin]); input != nil && input.list != nil {
		return input.list.items[0].text, true
	}
	return "", false
}

func (e *evaluator) readInput() value {
	if name, ok := e.inputFile(); ok {
		return e.readFile(name)
	}
	if input := e.outcome(e.vars[stdin]); input != nil {
		return input.value
	}
	return e.outputOf("input")
}

func (e *evaluator) captured() bool { return e.vars[stdout] != nil }

func (e *evaluator) print(v value) {
	if !e.captured() {
		return
	}
	e.fork(func() {
		if before := e.outcome(e.vars[stdout]); before != nil {
			e.vars[stdout] = &variable{value: e.sized(concat(before.value, v))}
		}
	})
}

// capture runs a body in a subshell, and hands its output on.
func (e *evaluator) capture(body func(), then func(output *variable)) {
	outer := e.vars[stdout]
	inner := e.subshell(func() {
		e.vars[stdout] = &variable{}
		body()
	})
	e.vars[stdout] = outer
	then(cmp.Or(inner[stdout], &variable{}))
}

func (e *evaluator) pipe(from, to *syntax.Stmt) {
	outer, outerPipe, before := e.target, e.piped, e.incoming
	rows := new([]transfer.Source)
	e.piped = rows
	if target, _ := e.outputFile(to); target != "" && !isMessageFile(target) {
		e.target = target
	}
	e.capture(func() { e.stmt(from) }, func(output *variable) {
		e.target, e.piped, e.incoming = outer, outerPipe, *rows
		e.with(stdin, output, func() { e.stmt(to) })
		e.incoming = before
	})
}

func (e *evaluator) commandOutput(stmts []*syntax.Stmt) (v value) {
	target, piped := e.target, e.piped
	e.target, e.piped = "", nil
	e.capture(func() { e.stmts(stmts) }, func(output *variable) {
		e.target, e.piped = target, piped
		if output = e.outcome(output); output != nil {
			v = output.value
		}
	})
	trimmed := strings.TrimRight(v.text, "\n")
	if one := received(trimmed); one.whole && !v.known() && trimmed != v.text {
		one.id, one.nameless = v.id, trimmed != dateText
		return one
	}
	return v.slice(0, len(trimmed))
}

// serverPath resolves a relative path against the folder that the script changed to.
func (e *evaluator) serverPath(name string) string {
	if v := e.outcome(e.vars["PWD"]); v.isString() && !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "$") &&
		!strings.HasPrefix(name, "~") && !strings.Contains(name, "://") {
		return v.text + "/" + name
	}
	return name
}

// open finds a file that the script runs: one that it wrote itself, or else one of the source. A miss is a gap.
func (e *evaluator) open(name string) (parsers.File, bool) {
	if own := e.outcome(e.vars[filePrefix+name]); own != nil {
		origin, ok := own.originAt(0)
		if !ok {
			origin = e.origin()
		}
		e.markRead(own.value)
		return parsers.File{Path: origin.File, Line: origin.Line, Text: own.text}, true
	}
	file, ok := e.job.Open(e.serverPath(name), e.file)
	if !ok {
		e.missing(name)
	}
	return file, ok
}

var unknownPart = lazyRegexp(`\$\{[^}]*\}`)

// oneOfFamily gives, for a name such as load_${table}.sql, each file in turn that it could be. A name of which only
// the extension is known could be any file, and stays unknown.
func (e *evaluator) oneOfFamily(name string) string {
	folder, base := path.Split(name)
	glob := unknownPart().ReplaceAllLiteralString(base, "*")
	browser, ok := e.job.(Browser)
	if !ok || glob == base || !isSQLName(glob) || strings.Trim(strings.TrimSuffix(glob, path.Ext(glob)), "*_-.") == "" {
		return name
	}
	family := browser.Glob(e.serverPath(folder+glob), e.file)
	for i, member := range family {
		if len(family) <= maxOutcomes && (i == len(family)-1 || e.ask(member, received(name))) {
			return folder + member
		}
	}
	return name
}

func (e *evaluator) missing(name string) {
	name = strings.TrimPrefix(name, Root+"/")
	if base := path.Base(name); strings.Contains(base, "${") {
		e.gap(graph.GapMissingFile, name, "the name of the file that is run is not known: %s", name)
	} else {
		e.gap(graph.GapMissingFile, name, "%s is run, but no one file of the source has that path", name)
	}
}

// readFile gives the text of a file that the script only reads. A job file counts as called once it is run.
func (e *evaluator) readFile(name string) value {
	if own := e.outcome(e.vars[filePrefix+name]); own != nil {
		return own.value
	}
	find := e.job.Open
	if browser, ok := e.job.(Browser); ok && isScriptName(name) {
		find = browser.Peek
	}
	file, ok := find(e.serverPath(name), e.file)
	if !ok || len(file.Text) > maxValueBytes/2 {
		return e.outputOf("file")
	}
	v := fileValue(file)
	v.text = strings.ReplaceAll(v.text, "\r\n", "\n")
	return e.sized(v)
}

func fileValue(file parsers.File) value {
	v := value{text: file.Text, marks: []mark{{}}}
	v.marks[0].File, v.marks[0].Line = file.Path, max(file.Line, 1)
	return v
}

// markRead counts the files that a text came from as called.
func (e *evaluator) markRead(v value) {
	last := e.file
	for _, m := range v.marks {
		if m.File != last && m.File != e.main {
			e.job.Open(path.Join(Root, m.File), e.file)
			last = m.File
		}
	}
}

func isSQLName(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".sql", ".hql", ".ddl", ".q":
		return !strings.ContainsAny(name, " \n=")
	}
	return false
}

func isScriptName(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return isSQLName(name) || ext == ".sh" || ext == ".json" || ext == ".conf"
}
