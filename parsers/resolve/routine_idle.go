package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Most calls only start the next step of a load, or write a line of a log. A look at the routine's tree tells so, and
// spares each caller a run of it and of all that it calls.

// A reach says how far what a routine does may go beyond its own job.
type reach struct {
	executes bool // it has dynamic SQL that is not written out in place
	leaves   bool // it may leave temporary tables or variables behind
}

// isIdle reports whether a call of a procedure can neither add to what that does alone, nor change anything for its caller.
func (t *tracer) isIdle(r *closure, call invocation) bool {
	if r.isLocal || r.Routine.Kind != sql.Procedure || call.trigger != nil || t.frame != nil && t.frame.collects ||
		len(t.temporaries) > 0 || slices.ContainsFunc(call.arguments, (*value).hasRows) {
		return false
	}
	own := t.reachOf(r, 0)
	return !own.leaves && (!own.executes || len(call.arguments) == 0) && len(t.valuesFor(r)) == 0
}

func (c *client) reachOf(r *closure, depth int) reach {
	if r.reach != nil {
		return *r.reach
	}
	inner := c.clientFor(r, &state{temporaries: &snapshot{}})
	// IDENTIFIER is dynamic too, and where functions may write, a query may call one that is.
	own := &reach{executes: r.Routine.Executes || r.dialect.IdentifierClause || inner.language().ExecuteIsText, leaves: depth > maxCalls || r.dialect.Procedural.SessionVariables || r.scope.hasVariablesToSet()}
	r.reach = own // which is all that a recursion learns
	var visit func(parsed *sql.Parsed)
	visit = func(parsed *sql.Parsed) {
		switch s := parsed.Statement.(type) {
		case *sql.CreateTable:
			own.leaves = own.leaves || s.Temporary && (!inner.language().LocalTemporaries || strings.HasPrefix(s.Name[len(s.Name)-1], "##"))
		case *sql.Execute:
			own.leaves = own.leaves || !inner.language().Packages
		case *sql.CallProcedure:
			for _, callee := range inner.routinesNamed(s.Name, s.Arguments) {
				theirs := inner.reachOf(callee, depth+1)
				own.executes, own.leaves = own.executes || theirs.executes, own.leaves || theirs.leaves
			}
		case *sql.Definition:
			own.executes = own.executes || s.Routine.Executes
			for _, part := range s.Body {
				visit(part)
			}
		default:
			eachPart(s, visit)
		}
	}
	for _, parsed := range r.Body {
		visit(parsed)
	}
	return *own
}

// hasVariablesToSet reports whether a package has any beside constants and cursors.
func (n *names) hasVariablesToSet() bool {
	for ; n != nil; n = n.parent {
		for _, v := range n.variables {
			if v.cursor == nil && (v.local == nil || !v.local.Constant) {
				return true
			}
		}
	}
	return false
}
