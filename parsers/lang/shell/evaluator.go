package shell

import (
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Whatever else may depend on a choice is kept among the variables, under names that no variable can have.
const (
	status     = "?"
	arguments  = "@"
	stdin      = "<"
	stdout     = ">" // unset unless something takes the output
	filePrefix = "/" // before the path of a file that the script wrote
)

type evaluator struct {
	frame
	job      parsers.Builder
	main     string            // the script that is $0
	given    map[string]string // by the user or the caller
	vars     variables         // nil where no statement is reached
	decided  []decision
	escaped  map[uint64][]*escape // by the subjects that they depend on
	exported map[string]bool
	funcs    map[string]function
	parsed   map[string][]*syntax.Stmt
	unknowns uint64
	steps    int
	built    int

	sent      map[string]bool         // what has been given to the job
	sentLines map[resolve.Origin]bool // the lines that SQL came from
	unused    map[*variable]value     // SQL that was set aside and not read since
	rowFiles  map[string]bool         // the local files and folders that the script filled with rows
	aliases   map[string]value
}

// A frame is the place that is being evaluated.
type frame struct {
	file      string
	firstLine int
	line      int
	depth     int
	blurred   bool               // the statement has run in so many ways that variables with several values now count as unknown
	assigning string             // the variable whose new value is being expanded
	target    string             // the file that output goes to
	piped     *[]transfer.Source // takes the rows that go to the next command of a pipe
	incoming  []transfer.Source  // the rows from the command before
	loop      *loop
	call      *call
	exits     *[]*escape
}

func newEvaluator(job parsers.Builder, file parsers.File, with parsers.Call) *evaluator {
	args := &list{open: len(with.Args) == 0}
	for _, arg := range with.Args {
		args.items = append(args.items, received(arg))
	}
	if len(args.items) > 0 {
		args = argumentList(args.items)
	}
	return &evaluator{
		frame: frame{file: file.Path, firstLine: max(file.Line, 1), line: max(file.Line, 1), exits: new([]*escape)},
		job:   job, main: file.Path, given: with.Vars,
		vars:    variables{arguments: {list: args}, status: success},
		escaped: map[uint64][]*escape{}, exported: map[string]bool{}, funcs: map[string]function{}, parsed: map[string][]*syntax.Stmt{},
		sent: map[string]bool{}, sentLines: map[resolve.Origin]bool{}, unused: map[*variable]value{},
		rowFiles: map[string]bool{}, aliases: map[string]value{},
	}
}

var success, failure = &variable{value: value{text: "0"}}, &variable{value: value{text: "1"}}

// script runs the top level of a file. A check that exits before anything was done is a usage check, and what it
// guards is read anyway: the real caller passes it.
func (e *evaluator) script(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		*e.exits = nil
		decided := e.decided
		if e.stmt(stmt); e.vars != nil {
			continue
		}
		if simple, ok := stmt.Cmd.(*syntax.CallExpr); len(e.sent) > 0 || len(*e.exits) == 0 || ok && len(simple.Args) > 0 && simple.Args[0].Lit() == "exit" {
			return
		}
		e.decided = decided
		e.rejoin(*e.exits, len(decided))
	}
}

func (e *evaluator) stmts(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		e.stmt(stmt)
	}
}

func (e *evaluator) stmt(stmt *syntax.Stmt) {
	if e.vars == nil || stmt == nil {
		return
	}
	saved := e.frame
	e.line = e.lineOf(stmt)
	if e.depth++; e.depth > maxDepth {
		e.stop("functions or blocks nest more than %d deep", maxDepth)
	}
	e.fork(func() {
		e.spend(1)
		e.redirected(stmt)
	})
	if stmt.Negated && e.vars != nil {
		e.fork(func() { e.setStatus(!e.succeeded()) })
	}
	e.frame = saved
}

func (e *evaluator) compound(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		e.stmts(cmd.Stmts)
	case *syntax.Subshell:
		e.subshell(func() { e.stmts(cmd.Stmts) })
	case *syntax.TimeClause:
		e.stmt(cmd.Stmt)
	case *syntax.IfClause:
		e.ifClause(cmd)
	case *syntax.CaseClause:
		e.caseClause(cmd)
	case *syntax.WhileClause:
		e.whileClause(cmd)
	case *syntax.ForClause:
		e.forClause(cmd)
	case *syntax.BinaryCmd:
		e.binary(cmd)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			e.funcs[cmd.Name.Value] = function{cmd.Body, e.file, e.firstLine}
		}
	case *syntax.DeclClause:
		e.declare(cmd)
	case *syntax.TestClause:
		e.setStatus(e.testExpr(cmd.X))
	case *syntax.ArithmCmd:
		e.setStatus(e.nonZero(e.arithmetic(cmd.X)))
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			e.fork(func() { e.arithmetic(expr) })
		}
	}
}

func (e *evaluator) ifClause(clause *syntax.IfClause) {
	if e.stmts(clause.Cond); e.vars == nil {
		return
	}
	e.fork(func() {
		switch {
		case len(clause.Cond) == 0 || e.succeeded():
			e.stmts(clause.Then)
		case clause.Else != nil:
			e.ifClause(clause.Else)
		default:
			e.setStatus(true)
		}
	})
}

func (e *evaluator) caseClause(clause *syntax.CaseClause) {
	subject := e.word(clause.Word)
	e.fork(func() {
		for i, item := range clause.Items {
			for _, pattern := range item.Patterns {
				if !e.matches(subject, pattern) {
					continue
				}
				for _, item := range clause.Items[i:] {
					if e.stmts(item.Stmts); item.Op != syntax.Fallthrough {
						break
					}
				}
				return
			}
		}
	})
}

func (e *evaluator) binary(cmd *syntax.BinaryCmd) {
	if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
		e.pipe(cmd.X, cmd.Y)
		return
	}
	if e.stmt(cmd.X); e.vars != nil {
		e.fork(func() {
			if e.succeeded() == (cmd.Op == syntax.AndStmt) {
				e.stmt(cmd.Y)
			}
		})
	}
}

func (e *evaluator) succeeded() bool { return e.equal(e.lookup(status), literal("0")) }

func (e *evaluator) setStatus(ok bool) {
	if e.vars[status] = failure; ok {
		e.vars[status] = success
	}
}

func (e *evaluator) lineOf(node syntax.Node) int {
	if line := int(node.Pos().Line()); line > 0 {
		return e.firstLine + line - 1
	}
	return e.line
}

func (e *evaluator) origin() resolve.Origin { return resolve.Origin{File: e.file, Line: e.line} }

func (e *evaluator) scriptFolder() string { return path.Join(Root, path.Dir(e.main)) }

// fresh makes an unknown that need not equal any other.
func (e *evaluator) fresh(name string) value {
	e.unknowns += 2 // even, unlike the ids that come from names
	return value{text: "${" + name + "}", id: e.unknowns, whole: true}
}

// outputOf is what an unknown command prints.
func (e *evaluator) outputOf(command string) value {
	v := e.fresh(strings.Trim(command, "${}"))
	v.nameless = v.text != dateText
	return v
}

func (e *evaluator) gap(code, subject, format string, args ...any) {
	e.job.Gap(graph.Gap{File: e.file, Line: e.line, Severity: graph.Warning, Code: code, Subject: subject, Message: fmt.Sprintf(format, args...)})
}

// A limitPassed unwinds the whole script.
type limitPassed struct{}

func (e *evaluator) stop(format string, args ...any) {
	e.gap(graph.GapLimit, "", format+"; the rest of the script was not read", args...)
	panic(limitPassed{})
}

func (e *evaluator) recoverLimit() {
	if thrown := recover(); thrown != nil && thrown != (limitPassed{}) {
		panic(thrown)
	}
}

func (e *evaluator) spend(steps int) {
	if e.steps += steps; e.steps > maxSteps {
		e.stop("the script takes more than %d steps", maxSteps)
	}
}

// reserve accounts for a string that is built or scanned.
func (e *evaluator) reserve(size int) {
	if size > maxValueBytes {
		e.stop("a string grows past %d MB", maxValueBytes>>20)
	}
	if e.built += size; e.built > maxBuiltBytes {
		e.stop("the script builds more than %d MB of text", maxBuiltBytes>>20)
	}
}

func (e *evaluator) sized(v value) value {
	e.reserve(len(v.text) + 32*len(v.marks))
	return v
}
