package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// Calls prints what calls a routine, and what it calls.
func Calls(w io.Writer, list *query.CallList) error {
	p := newPage(w)
	switch {
	case list.Routine == "":
		p.line(span{bold, list.Jobs[0]})
	case len(list.Jobs) == 0:
		p.line(span{bold, list.Routine}, span{yellow, "  was not read"})
	default:
		p.line(span{bold, list.Routine}, span{faint, "  " + some(list.Jobs, len(list.Jobs))})
	}
	if list.Routine != "" {
		p.calls("Called by", "Nothing that was read calls it.", list.CalledBy, func(call query.Call) []span {
			return []span{{plain, cmp.Or(call.Caller, call.Job)}}
		})
	}
	if len(list.Jobs) > 0 {
		p.calls("Calls", "It calls no routine.", list.Calls, func(call query.Call) []span {
			if len(call.Defined) == 0 {
				return []span{{plain, call.Routine}, {yellow, "was not read"}}
			}
			return []span{{plain, call.Routine}}
		})
	}
	return p.flush()
}

func (p *page) calls(title, none string, calls []query.Call, describe func(query.Call) []span) {
	if p.line(); len(calls) == 0 {
		p.line(span{plain, none})
		return
	}
	rows := make([][]span, len(calls))
	for i, call := range calls {
		_, job, _ := strings.Cut(call.Job, "/")
		rows[i] = append([]span{{cyan, place(graph.Gap{Job: job, File: call.File, Line: call.Line})}}, describe(call)...)
	}
	p.line(span{bold, title})
	p.table("  ", rows)
}
