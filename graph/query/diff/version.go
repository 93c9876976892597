package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A version is a set of jobs, indexed by table.
type version struct {
	jobs     []*job
	tables   map[string]*table
	deadEnds map[string][]deadEnd // by table
}

type job struct {
	Job
	name      string // with its source, if it is elsewhere
	elsewhere bool
}

type table struct {
	name     string
	shape    []graph.Column // empty if it is not known
	declarer *job
	derived  bool
	ddl      []declaration // every plain one, the winner included
	writers  []step
	readers  []reader
}

type declaration struct {
	columns []graph.Column
	job     *job
}

type step struct {
	*graph.Step
	job *job
}

type reader struct {
	step
	columns []graph.ColumnEdge
}

type deadEnd struct {
	graph.DeadEnd
	job *job
}

func index(jobs []Job, elsewhere bool) *version {
	v := &version{tables: map[string]*table{}, deadEnds: map[string][]deadEnd{}}
	for _, given := range jobs {
		j := &job{given, given.Name, elsewhere}
		if elsewhere {
			j.name = given.ID()
		}
		v.jobs = append(v.jobs, j)
		for _, declared := range j.Tables {
			t := v.enter(declared.Name)
			declared.Columns = distinct(declared.Columns)
			if len(declared.Columns) > 0 && !declared.Derived {
				t.ddl = append(t.ddl, declaration{declared.Columns, j})
			}
			if declared.Outranks(graph.Table{Columns: t.shape, Derived: t.derived}) {
				t.shape, t.declarer, t.derived = declared.Columns, j, declared.Derived
			}
		}
		for i := range j.Steps {
			s := step{&j.Steps[i], j}
			target := v.enter(s.Target)
			target.writers = append(target.writers, s)
			for _, edge := range s.Edges {
				from := v.enter(edge.From)
				from.readers = append(from.readers, reader{s, edge.Columns})
			}
		}
		for _, end := range j.DeadEnds {
			v.deadEnds[end.Table] = append(v.deadEnds[end.Table], deadEnd{end, j})
		}
	}
	return v
}

// distinct keeps the first of the columns that share a name.
func distinct(columns []graph.Column) []graph.Column {
	seen := make(map[string]bool, len(columns))
	return slices.DeleteFunc(slices.Clone(columns), func(column graph.Column) bool {
		repeated := seen[column.Name]
		seen[column.Name] = true
		return repeated
	})
}

func (v *version) enter(name string) *table {
	t := v.tables[name]
	if t == nil {
		t = &table{name: name}
		v.tables[name] = t
	}
	return t
}

// table gives an empty table for a name that the version lacks.
func (v *version) table(name string) *table {
	if t := v.tables[name]; t != nil {
		return t
	}
	return &table{}
}

func (j *job) place(file string, line int) Place {
	place := Place{Job: j.Name, File: cmp.Or(file, j.File), Line: line}
	if j.elsewhere {
		place.Source = j.Source
	}
	return place
}

func (s step) place() Place { return s.job.place(s.File, s.Line) }

func (d deadEnd) place() Place { return d.job.place(d.File, d.Line) }

// fills is false for a step that only changes rows which are already there.
func (s step) fills() bool {
	return !strings.HasSuffix(s.Kind, "delete") && !strings.HasSuffix(s.Kind, "update")
}

// selectsAll reports whether a column reaches the target through a star, and not by its name.
func (s step) selectsAll(edge graph.ColumnEdge) bool {
	if start, end := int(edge.Span[0]), int(edge.Span[1]); start < end && end <= len(s.SQL) {
		text := s.SQL[start:end]
		return edge.To != "" && (strings.HasSuffix(text, "*") || strings.HasSuffix(text, ".+`"))
	}
	return edge.Kind == graph.Identity && edge.To != "" && !strings.HasPrefix(s.Kind, "kettle")
}

func (t *table) isOwned() bool { return t.declarer != nil || len(t.writers) > 0 }

// written gives the columns that the table's writers fill from each table, in the order of their select lists.
func (t *table) written() map[string][]string {
	columns := map[string][]string{}
	for _, w := range t.writers {
		for _, edge := range w.Edges {
			for _, column := range edge.Columns {
				if column.To != "" && !slices.Contains(columns[edge.From], column.To) {
					columns[edge.From] = append(columns[edge.From], column.To)
				}
			}
		}
	}
	return columns
}

func (t *table) isFilled() bool { return slices.ContainsFunc(t.writers, step.fills) }

// position counts from 0, and is -1 for a column that the table lacks.
func (t *table) position(column string) int {
	return slices.IndexFunc(t.shape, func(c graph.Column) bool { return c.Name == column })
}

// origin is where the table is declared, or else written.
func (t *table) origin() Place {
	switch {
	case t.declarer != nil && !t.derived:
		for _, use := range t.declarer.Defines {
			if use.Table == t.name {
				return t.declarer.place(use.File, use.Line)
			}
		}
		return t.declarer.place("", 0)
	case len(t.writers) > 0:
		return t.writers[0].place()
	}
	return Place{}
}

// reshaped reports whether a table that both versions declare has other columns, or another order.
func (c *comparison) reshaped(name string) bool {
	before, after := c.old.table(name).shape, c.new.table(name).shape
	return len(before) > 0 && len(after) > 0 && !sameNames(before, after)
}

func sameNames(a, b []graph.Column) bool {
	return slices.EqualFunc(a, b, func(a, b graph.Column) bool { return a.Name == b.Name })
}

// readers gives the steps that read a table after the change, here and elsewhere.
func (c *comparison) readers(name string) []reader {
	return slices.Concat(c.new.table(name).readers, c.others.table(name).readers)
}

func sortedUnion[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
