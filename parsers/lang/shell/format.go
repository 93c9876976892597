// Package shell finds what a shell script would send to SQL clients and transfer tools. It evaluates the script and
// runs nothing. What depends on the outside world is unknown, and both outcomes of an unknown test are followed.
package shell

import (
	"iter"
	"path"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// Root stands for the folder of the source itself, in the paths that a script derives from its own.
const Root = "${repository}"

// The limits. Passing one is a gap.
const (
	maxScriptBytes = 4 << 20
	maxValueBytes  = 8 << 20
	maxBuiltBytes  = 512 << 20 // all the strings that one script builds
	maxSteps       = 200_000
	maxIterations  = 10_000
	maxRecursion   = 32
	maxDepth       = 400 // of statements, functions and sourced files
)

var limits = eval.Limits{Noun: "the script", Steps: maxSteps, ValueBytes: maxValueBytes, BuiltBytes: maxBuiltBytes}

// Format reads shell scripts.
var Format = parsers.Format{Name: "shell", Claims: claims, Read: read}

// A Browser is a parsers.Builder that can look at the source without counting a file as called.
type Browser interface {
	Peek(path, from string) (parsers.File, bool)
	// Glob gives the base names of the files that a pattern on the server matches.
	Glob(pattern, from string) []string
}

// A Cache is a parsers.Builder that keeps a script's syntax tree for its other callers, who may be hundreds.
type Cache interface {
	Trees() *sync.Map // or nil
}

// A ParameterTable is a parsers.Builder that can stand in for the database or service that a script asks for its settings.
type ParameterTable interface {
	// Lookup gives a column's value in the rows that agree with the variables that the script has set.
	Lookup(column string, known iter.Seq2[string, string]) (string, bool)
}

func claims(file parsers.File) bool {
	switch strings.ToLower(path.Ext(file.Path)) {
	case ".sh", ".bash", ".ksh", ".zsh", ".shell":
		return true
	}
	first, _, _ := strings.Cut(strings.TrimLeft(file.Text, " \t\r\n"), "\n")
	return strings.HasPrefix(first, "#") && shebang().MatchString(first)
}

var shebang = lazy.Regexp(`^#\s*[!！]?\s*/?(?:usr/)?(?:local/)?bin/(?:env\s+)?(?:ba|k|z|da)?sh\b`)

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	e := newEvaluator(job, file, call)
	e.withinLimits(func() { e.readScript(file, call) })
}

func (e *evaluator) readScript(file parsers.File, call parsers.Call) {
	stmts, bareSQL := e.parseBesideSQL(file)
	e.script(stmts)
	if bareSQL != "" {
		e.send(session{vars: call.Vars}, fileValue(parsers.File{Path: file.Path, Line: file.Line, Text: bareSQL}))
	}
	if len(call.Args) == 0 {
		e.reportUnsent(file)
	}
}
