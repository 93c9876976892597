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
	jobs   []*job
	tables map[string]*table // those that are declared, or at an end of an edge
	uses   map[string][]use  // by table
	texts  map[string]bool   // of its statements; filled on demand
}

type job struct {
	Job
	name        string // with its source, if it is elsewhere
	elsewhere   bool
	definitions map[string][]Definition // by name
	byLine      map[line]Statement      // filled on demand
}

type line struct {
	file   string
	number int
}

type step struct {
	*graph.Step
	job *job
}

type reader struct {
	step
	columns []graph.ColumnEdge
}

type use struct {
	*graph.Use
	job *job
}

func index(jobs []Job, elsewhere bool) *version {
	v := &version{tables: map[string]*table{}, uses: map[string][]use{}}
	for _, given := range jobs {
		j := &job{Job: given, name: given.Name, elsewhere: elsewhere}
		if elsewhere {
			j.name = given.ID()
		}
		if len(j.Definitions) > 0 {
			j.definitions = map[string][]Definition{}
		}
		for _, d := range j.Definitions {
			j.definitions[d.Name] = append(j.definitions[d.Name], d)
		}
		v.jobs = append(v.jobs, j)
		for i := range j.Steps {
			s := step{&j.Steps[i], j}
			target := v.enter(s.Target)
			target.writers = append(target.writers, s)
			for _, edge := range s.Edges {
				from := v.enter(edge.From)
				from.readers = append(from.readers, reader{s, edge.Columns})
			}
		}
		for _, declared := range j.Tables {
			v.enter(declared.Name).declare(declared, j)
		}
		for i := range j.Uses {
			v.uses[j.Uses[i].Table] = append(v.uses[j.Uses[i].Table], use{&j.Uses[i], j})
		}
	}
	return v
}

// addSchemas declares the tables that only a schema does.
func (c *comparison) addSchemas() {
	c.overtaken = map[string]bool{}
	schema := &job{Job: Job{Job: &graph.Job{Name: "the schema"}}, name: "the schema"}
	isDeclared := func(t *table) bool { return t.declarer != nil && t.declarer != schema && !t.alters }
	for v, tables := range map[*version][]graph.Table{c.old: c.input.OldSchema, c.new: c.input.NewSchema} {
		for _, t := range tables {
			if before, after := c.old.table(t.Name), c.new.table(t.Name); isDeclared(before) || isDeclared(after) {
				c.overtaken[t.Name] = c.overtaken[t.Name] || v == c.new && !sameNames(after.shape, t.Columns)
			} else if v.table(t.Name).declarer == nil {
				v.enter(t.Name).declare(t, schema)
			}
		}
	}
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
	return &table{name: name}
}

// has reports whether one of the version's statements has just this text.
func (v *version) has(text string) bool {
	if v.texts == nil {
		v.texts = map[string]bool{}
		for _, j := range v.jobs {
			for _, s := range j.Statements {
				v.texts[s.Text] = true
			}
		}
	}
	return text != "" && v.texts[text]
}

func (j *job) place(file string, line int) Place {
	place := Place{Job: j.Name, File: cmp.Or(file, j.File), Line: line}
	if j.elsewhere {
		place.Source = j.Source
	}
	return place
}

// defines finds a statement of the job that makes or alters a table, or that drops it.
func (j *job) defines(table string, dropped bool) (Definition, bool) {
	for _, d := range j.definitions[table] {
		if d.Object == TableObject && d.Dropped == dropped {
			return d, true
		}
	}
	return Definition{}, false
}

// declares is true where the job was traced with a shape of its own for the table.
func (j *job) declares(name string) bool {
	return slices.ContainsFunc(j.Tables, func(t graph.Table) bool { return t.Name == name && len(t.Columns) > 0 })
}

func (s step) place() Place { return s.job.place(s.File, s.Line) }

// fills is false for a step that only changes rows which are already there.
func (s step) fills() bool {
	return !strings.HasSuffix(s.Kind, "delete") && !strings.HasSuffix(s.Kind, "update")
}

func (s step) creates() bool { return strings.HasPrefix(s.Kind, "create") }

// text gives the part of the step's SQL that an edge comes from, or "".
func (s step) text(edge graph.ColumnEdge) string {
	if start, end := int(edge.Span[0]), int(edge.Span[1]); start < end && end <= len(s.SQL) {
		return s.SQL[start:end]
	}
	return ""
}

// selectsAll reports whether a column reaches the target through a star, and not by its name.
func (s step) selectsAll(edge graph.ColumnEdge) bool {
	if text := s.text(edge); text != "" {
		return edge.To != "" && (strings.HasSuffix(text, "*") || strings.HasSuffix(text, ".+`"))
	}
	if s.job.Runs != nil && !strings.Contains(strings.ReplaceAll(s.SQL, "(*)", ""), " * ") {
		return false // the edge is the engine's word
	}
	return edge.Kind == graph.Identity && edge.To != "" && !strings.HasPrefix(s.Kind, "kettle")
}

func (u use) place() Place { return u.job.place(u.File, u.Line) }

func (u use) reads() bool { return u.How != graph.Write && u.How != graph.DDL }

// names reports whether the statement spells a column out.
func (u use) names(column string) bool {
	return slices.ContainsFunc(u.Columns, func(c graph.ColumnUse) bool { return c.Name == column && !c.Implied })
}

// needs also counts a column that a stored step takes, where no star of its own does.
func (u use) needs(column string) bool {
	if u.names(column) || !u.job.elsewhere || !u.reads() {
		return u.names(column)
	}
	s, found := u.step()
	return found && slices.ContainsFunc(s.Edges, func(edge graph.Edge) bool {
		return edge.From == u.Table && slices.ContainsFunc(edge.Columns, func(c graph.ColumnEdge) bool { return c.From == column && !s.selectsAll(c) })
	})
}

// reaches also counts a star and a position.
func (u use) reaches(column string) bool {
	return slices.ContainsFunc(u.Columns, func(c graph.ColumnUse) bool { return c.Name == column || c.Name == graph.AllColumns })
}

// statement gives what stands on the use's line; of several statements, their texts together and the last one's kind.
func (u use) statement() Statement {
	j := u.job
	if j.byLine == nil {
		j.byLine = map[line]Statement{}
		for _, s := range j.Statements {
			s.Text = j.byLine[line{s.File, s.Line}].Text + s.Text
			j.byLine[line{s.File, s.Line}] = s
		}
	}
	return j.byLine[line{u.File, u.Line}]
}

// step finds the step of a use that writes, or that reads for a target.
func (u use) step() (step, bool) {
	i := slices.IndexFunc(u.job.Steps, func(s graph.Step) bool { return s.Target == u.Target && s.Line == u.Line && s.File == u.File })
	if i < 0 {
		return step{}, false
	}
	return step{&u.job.Steps[i], u.job}, true
}

// beside gives the uses of the same statement, this one included.
func (u use) beside() (uses []use) {
	for i, other := range u.job.Uses {
		if other.Line == u.Line && other.File == u.File {
			uses = append(uses, use{&u.job.Uses[i], u.job})
		}
	}
	return uses
}

// uses gives the statements that need a table after the change, here and elsewhere.
func (c *comparison) uses(name string) []use {
	return slices.Concat(c.new.uses[name], c.others.uses[name])
}

func sortedUnion[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
