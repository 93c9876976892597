package maxcompute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// content gives the task as a unit. The target is what its SQL seems to write.
func (t *task) content(target string) history.Content {
	targets := tables(t.Outputs)
	if len(targets) == 0 {
		targets = []string{target}
	}
	for i, name := range targets {
		targets[i] = strings.TrimPrefix(name, t.Project+".")
	}
	return history.Content{Units: []resolve.Unit{t}, Targets: targets}
}

// Trace traces the SQL as far as it can be trusted, and lets the table lists stand in for the rest.
func (t *task) Trace(s *resolve.Session) {
	script := resolve.Script{Origin: t.origin(), Connection: resolve.Connection{Database: t.Project}, Text: t.SQL, Dialect: dialect}
	if t.Settings != "" {
		setup := script
		setup.Text, script.Continues = t.Settings, true
		setup.Trace(s)
	}
	whole, reason := t.trusted()
	if reason == "" {
		script.Trace(s)
		return
	}
	script.Text = t.SQL[:whole]
	steps, _ := s.Try(script)
	script.Trace(s)
	outputs := t.datasets(t.Outputs)
	if len(outputs) == 0 {
		s.Gap(graph.Gap{
			File: t.File, Line: t.Line, Severity: graph.Error, Code: graph.GapUnreadable,
			Message: reason + ", and the row has no output_tables to stand in for it",
		})
		return
	}
	rest := slices.DeleteFunc(slices.Clone(outputs), func(output resolve.Dataset) bool {
		return slices.ContainsFunc(steps, func(step graph.Step) bool { return step.Target == s.Name(output) })
	})
	if len(rest) == 0 {
		rest = outputs
	}
	lists := account.Account{Origin: t.origin(), Text: t.SQL, Why: reason + ", so input_tables and output_tables stand in"}
	for _, output := range rest {
		lists.Writes = append(lists.Writes, account.Write{Kind: "task_tables", To: output, Reads: t.datasets(t.Inputs)})
	}
	lists.Trace(s)
}

func (t *task) datasets(list string) (datasets []resolve.Dataset) {
	for _, name := range tables(list) {
		datasets = append(datasets, resolve.Dataset{Connection: resolve.Connection{Database: t.Project}, Dialect: dialect, Name: name})
	}
	return datasets
}

var parserPool = sync.Pool{New: func() any { return new(sql.Parser) }}

// trusted gives the length of the statements at the start of the SQL that are whole, and why any others are not.
// The last statement of a cut script may well parse, with half a table's name.
func (t *task) trusted() (length int, reason string) {
	switch {
	case !t.Cut && !t.hasOutputs(): // nothing could stand in, and the SQL's own gaps say more
		return len(t.SQL), ""
	case t.SQL == "":
		return 0, fmt.Sprintf("a %s task records no SQL", cmp.Or(t.Type, "SQL"))
	}
	odps, _ := engine.Named(dialect)
	parser := parserPool.Get().(*sql.Parser)
	defer parserPool.Put(parser)
	parser.Reset(t.SQL, odps)
	for parsed := parser.Next(); parsed != nil; parsed = parser.Next() {
		if length = parsed.Offset; parsed.Err != nil {
			reason = fmt.Sprintf("the SQL is cut off or does not parse (at its line %d)", parsed.Err.Line)
			break
		}
	}
	if t.Cut {
		reason = "the SQL is cut off"
	}
	return length, reason
}
