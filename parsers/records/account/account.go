// Package account traces what an engine says that it did. Where it gives both the SQL and the edges, the SQL comes
// first, since it tells more and engines err; the edges settle what the SQL leaves open for want of a schema.
package account

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An Account is a unit made of an engine's record of one query.
type Account struct {
	resolve.Origin
	Script resolve.Script // may have no Text
	Text   string         // the evidence to show where there is no Script
	Writes []Write
	Reads  []resolve.Dataset // all that it reads, where some may feed no Write
	Used   []Source          // columns that were read, for whatever purpose, beside the sources of the Writes
	Shapes []Shape
	Why    string // what to say of a Write that has no columns

	NamesOnly bool // the Writes lack sources, and only name the target columns
	Binding   bool // the Script counts only if it names the tables as the Writes do
}

// A Write is what the engine says of one target.
type Write struct {
	Kind    string          // of the step, unless the SQL tells
	To      resolve.Dataset // empty for the folder that the SQL writes, if it writes nothing else
	Columns []Column        // in order
	Rows    []Source
	Reads   []resolve.Dataset // beside the sources
	Exact   bool              // each of the Reads is stated for this target, and not only for its run

	several bool // it sums up several inserts, so the Columns are in no one's order
}

// A Column is a column that is written.
type Column struct {
	Name    string
	Sources []Source
	Loose   bool // the sources include some that are not
}

// A Source is a column that is read or, without a Column, only its table.
type Source struct {
	Dataset    resolve.Dataset
	Column     string
	Kind       graph.Kind // empty if the engine does not say
	Expression string
}

// A Shape is a dataset as the engine describes it.
type Shape struct {
	Dataset resolve.Dataset
	Folder  string
	Kind    graph.TableKind // empty if the engine does not say
	Columns []graph.Column
}

// A Gap is a unit that only raises itself.
type Gap graph.Gap

// Trace raises the gap.
func (g Gap) Trace(s *resolve.Session) { s.Gap(graph.Gap(g)) }

// AddColumn adds a column, or further sources to one that it has.
func (w *Write) AddColumn(column Column) {
	column.Name = strings.ToLower(column.Name)
	i := slices.IndexFunc(w.Columns, func(c Column) bool { return c.Name == column.Name })
	if i < 0 {
		w.Columns = append(w.Columns, column)
		return
	}
	w.several = w.several || i < len(w.Columns)-1
	w.Columns[i].Sources = slices.Concat(w.Columns[i].Sources, column.Sources)
}

// AddRows adds columns that filter, join, group or sort the rows. Engines repeat them for each target column.
func (w *Write) AddRows(sources ...Source) {
	for _, source := range sources {
		if !slices.Contains(w.Rows, source) {
			w.Rows = append(w.Rows, source)
		}
	}
}

func (w *Write) columnNames() (names []string) {
	for _, column := range w.Columns {
		names = append(names, column.Name)
	}
	return names
}

// Sources yields the sources of the columns and of the rows.
func (w *Write) Sources() iter.Seq[Source] {
	all := slices.Clone(w.Rows)
	for _, column := range w.Columns {
		all = append(all, column.Sources...)
	}
	return slices.Values(all)
}

// Trace implements resolve.Unit.
func (a Account) Trace(s *resolve.Session) {
	for _, shape := range a.Shapes {
		// A record may be old or list only some columns, so DDL outranks it.
		table := graph.Table{Kind: shape.Kind, Columns: shape.Columns, Derived: true}
		if shape.Folder != "" {
			table.Location = s.Folder(shape.Folder)
		}
		s.Define(shape.Dataset, table)
	}
	a.noteIdleReads(s)
	var steps []graph.Step
	var gaps []graph.Gap
	failure := ""
	if a.Script.Text != "" {
		script := a.informedScript(s)
		if len(a.Writes) == 0 || a.NamesOnly {
			script.Trace(s)
			return
		}
		steps, gaps = s.Try(script)
		a.Writes = withFolder(a.Writes, steps)
		switch i := slices.IndexFunc(gaps, func(g graph.Gap) bool { return g.Severity == graph.Error || len(steps) == 0 }); {
		case len(a.Writes) == 0:
			script.Trace(s)
			return
		case i >= 0:
			steps, failure = nil, gaps[i].Message
		case a.Binding && !a.agrees(s, steps):
			steps = nil
		case len(steps) == 0 && slices.ContainsFunc(a.Writes, func(w Write) bool { return len(w.Reads) > 0 && len(w.Columns) > 0 }):
			// Only the engine knows what a statement such as REFRESH MATERIALIZED VIEW writes.
		case len(gaps) == 0 || !a.hasColumnsFor(s, steps):
			script.Trace(s)
			return
		}
	}
	for _, write := range a.Writes {
		a.write(s, write, steps)
		a.mark(s, write, failure)
	}
	for _, gap := range gaps {
		if len(steps) > 0 && !slices.Contains(settled, gap.Code) {
			s.Gap(gap)
		}
	}
}

// noteIdleReads keeps the datasets that feed no target as uses.
func (a Account) noteIdleReads(s *resolve.Session) {
	if len(a.Reads) == 0 {
		return
	}
	feeding := map[resolve.Dataset]bool{}
	for _, write := range a.Writes {
		for source := range write.Sources() {
			feeding[source.Dataset] = true
		}
		for _, read := range write.Reads {
			feeding[read] = true
		}
	}
	var idle []string
	for _, read := range a.Reads {
		if !feeding[read] {
			s.Use(a.Origin, read)
			idle = append(idle, s.Name(read))
		}
	}
	if idle != nil && a.Script.Text == "" {
		s.Gap(graph.Gap{
			File: a.File, Line: a.Line, Severity: graph.Warning, Code: graph.GapTablesOnly, Tables: idle,
			Message: "the record says that these tables were read, but not which of their columns",
		})
	}
}

// settled are the gaps of the SQL that the engine's edges make up for. An ambiguous column is not one of them: it may
// join or filter, which those edges do not always tell.
var settled = []string{graph.GapUnknownSchema, graph.GapUnknownColumn, graph.GapColumnCount}

// informedScript gives the script with what the engine tells of its tables' columns.
func (a Account) informedScript(s *resolve.Session) resolve.Script {
	script := a.Script
	script.Targets, script.Used = map[string][]string{}, map[string][]string{}
	used := slices.Clip(a.Used)
	for _, write := range a.Writes {
		if write.To.Name != "" && len(write.Columns) > 0 && !write.several {
			script.Targets[s.Name(write.To)] = write.columnNames()
		}
		used = slices.AppendSeq(used, write.Sources())
	}
	byDataset := map[resolve.Dataset][]string{}
	for _, source := range used {
		byDataset[source.Dataset] = append(byDataset[source.Dataset], strings.ToLower(source.Column))
	}
	for dataset, columns := range byDataset {
		name := s.Name(dataset)
		script.Used[name] = append(script.Used[name], columns...)
	}
	return script
}

// withFolder gives a Write without a target the folder that the steps write, or else leaves it out.
func withFolder(writes []Write, steps []graph.Step) []Write {
	var named []Write
	for _, write := range writes {
		if write.To == (resolve.Dataset{}) && len(steps) == 1 && graph.KindOf(steps[0].Target) == graph.Folder {
			write.To.Path = steps[0].Target
		}
		if write.To != (resolve.Dataset{}) {
			named = append(named, write)
		}
	}
	return named
}

// hasColumnsFor reports whether the engine states columns for each step, and has a Write for each.
func (a Account) hasColumnsFor(s *resolve.Session, steps []graph.Step) bool {
	return !slices.ContainsFunc(steps, func(step graph.Step) bool {
		return !slices.ContainsFunc(a.Writes, func(w Write) bool { return len(w.Columns) > 0 && s.Name(w.To) == step.Target })
	})
}

// agrees reports whether steps write just the tables that the engine names, and read just those that it names.
func (a Account) agrees(s *resolve.Session, steps []graph.Step) bool {
	var traced, stated []string
	for _, step := range steps {
		traced = append(traced, "write "+step.Target)
		for _, edge := range step.Edges {
			if !edge.OnlyPicksRows() {
				traced = append(traced, "read "+edge.From)
			}
		}
	}
	for _, write := range a.Writes {
		stated = append(stated, "write "+s.Name(write.To))
		for _, read := range write.Reads {
			stated = append(stated, "read "+s.Name(read))
		}
	}
	slices.Sort(traced)
	slices.Sort(stated)
	return slices.Equal(slices.Compact(traced), slices.Compact(stated))
}

// mark says so where a step rests on the engine's word alone, and that is less than the SQL would have told.
func (a Account) mark(s *resolve.Session, write Write, failure string) {
	gap := graph.Gap{File: a.File, Line: a.Line, Severity: graph.Warning, Code: graph.GapTablesOnly, Tables: []string{s.Name(write.To)}}
	switch {
	case len(write.Columns) > 0 && failure != "":
		gap.Code, gap.Message = graph.GapUnsupported, "the engine's own edges stand in"
	case len(write.Columns) == 0 && (failure != "" || a.Why != "" && len(write.Reads) > 0):
		gap.Message = cmp.Or(a.Why, "the engine's own tables stand in")
		if len(a.Writes) > 1 && len(write.Reads) > 1 && !write.Exact {
			gap.Message += "; each input is joined to each output, so some of these edges may not exist"
		}
	default:
		return
	}
	if failure != "" {
		gap.Message = "the SQL is not understood (" + failure + "); " + gap.Message
	}
	s.Gap(gap)
}
