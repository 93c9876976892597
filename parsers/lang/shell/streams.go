package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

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
			if comment, ok := input.(*value); ok { // a here-document that serves as one
				e.unused[comment] = true
			}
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
		var content eval.Value = &value{}
		if old := e.State.Get(fileKey(target)); appends && old != nil {
			content = old
		}
		e.with(stdout, content, func() {
			if e.fork(run); e.State != nil {
				e.State.Put(fileKey(target), e.State.Get(stdout))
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
			name, appends = e.word(redirect.Word).Text, op == syntax.AppOut || op == syntax.AppAll
		case op == syntax.DplOut:
			name = "/dev/stderr"
		}
	}
	return name, appends
}

// input is the text of a here-document, or the file to read.
func (e *evaluator) input(stmt *syntax.Stmt) (input eval.Value) {
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = new(e.document(redirect))
		case syntax.WordHdoc:
			input = new(eval.Concat(e.word(redirect.Word), eval.Literal("\n")))
		case syntax.RdrIn:
			input = redirectedFile(e.word(redirect.Word).Text)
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
	return x.current.Result
}

// inputFile names the file that is redirected to the input, if one is.
func (e *evaluator) inputFile() (string, bool) {
	name, ok := e.outcome(stdin).(redirectedFile)
	return string(name), ok
}

func (e *evaluator) readInput() value {
	if name, ok := e.inputFile(); ok {
		return e.readFile(name)
	}
	if input, ok := e.stringAt(stdin); ok {
		return input
	}
	return e.outputOf("input")
}

func (e *evaluator) captured() bool { return e.State.Get(stdout) != nil }

func (e *evaluator) print(v value) {
	if !e.captured() {
		return
	}
	e.fork(func() {
		if before, ok := e.stringAt(stdout); ok {
			e.State.Put(stdout, e.Sized(eval.Concat(before, v)))
		}
	})
}

// capture runs a body in a subshell, and hands its output on.
func (e *evaluator) capture(body func(), then func(output eval.Value)) {
	outer := e.State.Get(stdout)
	inner := e.subshell(func() {
		e.State.Put(stdout, &value{})
		body()
	})
	e.State.Put(stdout, outer)
	then(cmp.Or[eval.Value](inner.Get(stdout), &value{}))
}

func (e *evaluator) pipe(from, to *syntax.Stmt) {
	outer, outerPipe, before := e.target, e.piped, e.incoming
	rows := new([]transfer.Input)
	e.piped = rows
	if target, _ := e.outputFile(to); target != "" && !isMessageFile(target) {
		e.target = target
	}
	e.capture(func() { e.stmt(from) }, func(output eval.Value) {
		e.target, e.piped, e.incoming = outer, outerPipe, *rows
		e.with(stdin, output, func() { e.stmt(to) })
		e.incoming = before
	})
}

func (e *evaluator) commandOutput(stmts []*syntax.Stmt) (v value) {
	target, piped := e.target, e.piped
	e.target, e.piped = "", nil
	e.capture(func() { e.stmts(stmts) }, func(output eval.Value) {
		e.target, e.piped = target, piped
		if text, ok := e.follow(output).(*value); ok {
			v = *text
		}
	})
	trimmed := strings.TrimRight(v.Text, "\n")
	if one := eval.Received(trimmed); one.Whole && !v.Known() && trimmed != v.Text {
		one.ID, one.Nameless = v.ID, trimmed != dateText
		return one
	}
	return v.Slice(0, len(trimmed))
}

// serverPath resolves a relative path against the folder that the script changed to.
func (e *evaluator) serverPath(name string) string {
	if v, ok := e.stringAt(named("PWD")); ok && !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "$") &&
		!strings.HasPrefix(name, "~") && !strings.Contains(name, "://") {
		return v.Text + "/" + name
	}
	return name
}

// open finds a file that the script runs: one that it wrote itself, or else one of the source. A miss is a gap.
func (e *evaluator) open(name string) (parsers.File, bool) {
	if own, ok := e.stringAt(fileKey(name)); ok {
		origin, ok := own.OriginAt(0)
		if !ok {
			origin = eval.Origin{File: e.file, Line: e.line}
		}
		e.markRead(own)
		return parsers.File{Path: origin.File, Line: origin.Line, Text: own.Text}, true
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
		if len(family) <= eval.MaxOutcomes && (i == len(family)-1 || e.Ask(member, eval.Received(name))) {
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
	if own, ok := e.stringAt(fileKey(name)); ok {
		return own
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
	v.Text = strings.ReplaceAll(v.Text, "\r\n", "\n")
	return *e.Sized(v)
}

func fileValue(file parsers.File) value {
	return eval.Written(file.Text, eval.Origin{File: file.Path, Line: max(file.Line, 1)})
}

// markRead counts the files that a text came from as called.
func (e *evaluator) markRead(v value) {
	last := e.file
	for _, m := range v.Marks {
		if m.File != last && m.File != e.main {
			e.job.Open(path.Join(Root, m.File), e.file)
			last = m.File
		}
	}
}

func isSQLName(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".sql", ".hql", ".ddl", ".q", ".btq", ".bteq":
		return !strings.ContainsAny(name, " \n=")
	}
	return false
}

func isScriptName(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return isSQLName(name) || ext == ".sh" || ext == ".json" || ext == ".conf"
}
