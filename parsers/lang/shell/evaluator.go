package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

type evaluator struct {
	*eval.Machine
	frame
	job      parsers.Builder
	main     string            // the script that is $0
	given    map[string]string // by the user or the caller
	exported map[string]bool
	funcs    map[string]function
	parsed   map[string][]*syntax.Stmt

	sent      map[string]bool      // what has been given to the job
	sentLines map[eval.Origin]bool // the lines that SQL came from
	unused    map[*value]bool      // SQL that was set aside and not read since
	rowFiles  map[string]bool      // the local files and folders that the script filled with rows
	aliases   map[string]value
	rendered  map[string][]value // the texts of templated SQL files
}

// A frame is the place that is being evaluated.
type frame struct {
	file      string
	firstLine int
	line      int
	depth     int
	assigning string            // the variable whose new value is being expanded
	target    string            // the file that output goes to
	piped     *[]transfer.Input // takes the rows that go to the next command of a pipe
	incoming  []transfer.Input  // the rows from the command before
	loop      *loop
	call      *call
	exits     *[]*eval.Escape
}

func newEvaluator(job parsers.Builder, file parsers.File, with parsers.Call) *evaluator {
	args := &list{open: len(with.Args) == 0}
	for _, arg := range with.Args {
		args.items = append(args.items, eval.Received(arg))
	}
	if len(args.items) > 0 {
		args = argumentList(args.items)
	}
	e := &evaluator{
		Machine: eval.New(limits),
		frame:   frame{file: file.Path, firstLine: max(file.Line, 1), line: max(file.Line, 1), exits: new([]*eval.Escape)},
		job:     job, main: file.Path, given: with.Vars,
		exported: map[string]bool{}, funcs: map[string]function{}, parsed: map[string][]*syntax.Stmt{},
		sent: map[string]bool{}, sentLines: map[eval.Origin]bool{}, unused: map[*value]bool{},
		rowFiles: map[string]bool{}, aliases: map[string]value{}, rendered: map[string][]value{},
	}
	e.State.Put(arguments, args)
	e.State.Put(status, success)
	e.Join = e.join
	return e
}

var success, failure = &value{Text: "0"}, &value{Text: "1"}

// fork starts each way through an action at the same place.
func (e *evaluator) fork(action func()) {
	start := e.frame
	e.Fork(func() {
		e.frame = start
		action()
	})
}

// script runs the top level of a file. A check that exits before anything was done is a usage check, and what it
// guards is read anyway: the real caller passes it.
func (e *evaluator) script(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		*e.exits = nil
		decided := e.Decided
		if e.stmt(stmt); e.State != nil {
			continue
		}
		if simple, ok := stmt.Cmd.(*syntax.CallExpr); len(e.sent) > 0 || len(*e.exits) == 0 || ok && len(simple.Args) > 0 && simple.Args[0].Lit() == "exit" {
			return
		}
		e.Decided = decided
		e.Rejoin(*e.exits, len(decided))
	}
}

func (e *evaluator) stmts(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		e.stmt(stmt)
	}
}

func (e *evaluator) stmt(stmt *syntax.Stmt) {
	if e.State == nil || stmt == nil {
		return
	}
	saved := e.frame
	e.line = e.lineOf(stmt)
	if e.depth++; e.depth > maxDepth {
		e.Stop("functions or blocks nest more than %d deep", maxDepth)
	}
	e.fork(func() {
		e.Spend(1)
		e.redirected(stmt)
	})
	if stmt.Negated && e.State != nil {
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
	if e.stmts(clause.Cond); e.State == nil {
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
	if e.stmt(cmd.X); e.State != nil {
		e.fork(func() {
			if e.succeeded() == (cmd.Op == syntax.AndStmt) {
				e.stmt(cmd.Y)
			}
		})
	}
}

func (e *evaluator) succeeded() bool { return e.equal(e.lookup(status.Name), eval.Literal("0")) }

func (e *evaluator) setStatus(ok bool) {
	if e.State.Put(status, failure); ok {
		e.State.Put(status, success)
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

// outputOf is what an unknown command prints.
func (e *evaluator) outputOf(command string) value {
	v := e.Fresh(strings.Trim(command, "${}"))
	v.Nameless = v.Text != dateText
	return v
}

func (e *evaluator) gapHere(code, subject, message string) graph.Gap {
	return graph.Gap{File: e.file, Line: e.line, Severity: graph.Warning, Code: code, Subject: subject, Message: message}
}

func (e *evaluator) gap(code, subject, format string, args ...any) {
	e.job.Gap(e.gapHere(code, subject, fmt.Sprintf(format, args...)))
}

func (e *evaluator) withinLimits(read func()) {
	if err := e.Run(read); err != nil {
		e.gap(graph.GapLimit, "", "%v; the rest of the script was not read", err)
	}
}
