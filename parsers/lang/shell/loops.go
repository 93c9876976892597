package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/graph"
)

type loop struct {
	outer             *loop
	breaks, continues []*eval.Escape
}

// repeat runs rounds until one says that it was the last, or none goes on.
func (e *evaluator) repeat(endless bool, round func(n int) (more bool)) {
	current, depth := &loop{outer: e.loop}, len(e.Decided)
	e.loop = current
	for n, more := 0, true; more && e.State != nil; n++ {
		if n == maxIterations {
			e.gap(graph.GapLimit, "", "a loop goes on for more than %d rounds; the later ones were not read", maxIterations)
			break
		}
		e.Spend(1)
		sent, escapes := len(e.sent), e.escapes()
		more = round(n)
		// Where only something unknown ends a loop, a round that does nothing new stands for all the later ones.
		if endless && n > 0 && e.escapes() > escapes {
			more = more && len(e.sent) > sent
		}
	}
	e.loop = current.outer
	e.Rejoin(current.breaks, depth)
}

func (e *evaluator) loopBody(stmts []*syntax.Stmt) {
	current, depth := e.loop, len(e.Decided)
	current.continues = nil
	e.stmts(stmts)
	e.Rejoin(current.continues, depth)
}

// guarded runs a loop's body if a condition holds, and reports whether it is sure to. Rounds under an unknown
// condition cannot be told apart, so one stands for all.
func (e *evaluator) guarded(holds func() bool, body func()) (sure bool) {
	held, failed := false, false
	e.fork(func() {
		if holds() {
			held = true
			body()
		} else {
			failed = true
		}
	})
	return held && !failed
}

func (e *evaluator) whileClause(clause *syntax.WhileClause) {
	e.repeat(isConstant(clause.Cond), func(int) bool {
		e.stmts(clause.Cond)
		return e.State != nil && e.guarded(func() bool { return e.succeeded() != clause.Until }, func() { e.loopBody(clause.Do) })
	})
}

func (e *evaluator) escapes() int {
	n := len(e.loop.breaks) + len(*e.exits)
	if e.call != nil {
		n += len(e.call.returns)
	}
	return n
}

func isConstant(cond []*syntax.Stmt) bool {
	for _, stmt := range cond {
		for node := range syntax.Preorder(stmt) {
			switch node := node.(type) {
			case *syntax.ParamExp, *syntax.ArithmCmd:
				return false
			case *syntax.Lit:
				if node.Value == "read" || node.Value == "getopts" {
					return false
				}
			}
		}
	}
	return true
}

func (e *evaluator) forClause(clause *syntax.ForClause) {
	switch header := clause.Loop.(type) {
	case *syntax.WordIter:
		items := e.positional()
		if header.InPos.IsValid() {
			items = e.globbed(e.fields(header.Items))
		}
		e.repeat(false, func(n int) bool {
			if n < len(items) {
				e.set(header.Name.Value, items[n])
				e.loopBody(clause.Do)
			}
			return n+1 < len(items)
		})
	case *syntax.CStyleLoop:
		e.fork(func() { e.arithmetic(header.Init) })
		e.repeat(header.Cond == nil, func(int) bool {
			return e.guarded(func() bool { return header.Cond == nil || e.nonZero(e.arithmetic(header.Cond)) }, func() {
				if e.loopBody(clause.Do); e.State != nil {
					e.fork(func() { e.arithmetic(header.Post) })
				}
			})
		})
	}
}

func (e *evaluator) jump(isBreak bool, args []value) {
	target, levels := e.loop, 1
	if len(args) > 0 {
		levels, _ = args[0].Integer()
	}
	if target == nil {
		return
	}
	for ; levels > 1 && target.outer != nil; levels-- {
		target = target.outer
	}
	if isBreak {
		e.Leave(&target.breaks)
	} else {
		e.Leave(&target.continues)
	}
}
