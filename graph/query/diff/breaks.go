package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

func (c *comparison) addBreak(b Break, format string, args ...any) {
	b.Message = fmt.Sprintf(format, args...)
	c.report.Breaks = append(c.report.Breaks, b)
}

// breakConsumers reports each statement that reads a table, other than to write it or in the job named except, and says
// if there is any.
func (c *comparison) breakConsumers(code, name, except, format string, args ...any) bool {
	count := len(c.report.Breaks)
	reported := map[*job]bool{}
	for _, r := range c.readers(name) {
		if reported[r.job] = true; r.Target != name && r.job.name != except {
			c.addBreak(Break{Code: code, Table: name, Target: r.Target, Place: r.place()}, format, args...)
		}
	}
	for _, end := range slices.Concat(c.new.deadEnds[name], c.others.deadEnds[name]) {
		if !reported[end.job] && end.job.name != except {
			reported[end.job] = true
			c.addBreak(Break{Code: code, Table: name, Place: end.place()}, format, args...)
		}
	}
	return len(c.report.Breaks) > count
}

// findBreaks looks at the users of a table that changed.
func (c *comparison) findBreaks(name string) {
	before, after, elsewhere := c.old.table(name), c.new.table(name), c.others.table(name)
	declared := after.declarer != nil || elsewhere.declarer != nil
	filled := after.isFilled() || elsewhere.isFilled()
	switch {
	case before.declarer != nil && !declared && (!filled || !before.derived):
		c.breakConsumers(MissingTable, name, "", "%s is gone, but is still read", name)
		for _, w := range slices.Concat(after.writers, elsewhere.writers) {
			if !strings.HasPrefix(w.Kind, "create") {
				c.addBreak(Break{Code: MissingTable, Table: name, Target: name, Place: w.place()}, "%s is gone, but is still written", name)
			}
		}
	case before.isFilled() && !filled:
		was := before.writers[slices.IndexFunc(before.writers, step.fills)].place()
		if !c.breakConsumers(LostWriter, name, "", "%s lost its only writer (%s), but is still read", name, was.File) && (declared || before.declarer == nil && isExported(name)) {
			c.addBreak(Break{Code: LostWriter, Table: name, Place: was}, "%s lost its only writer, which was here", name)
		}
	case c.reshaped(name):
		c.findMissingColumns(name)
	}
}

// isExported reports whether a table lives in another system, where its readers cannot be seen and where it stays
// when its writer goes.
func isExported(name string) bool {
	return graph.SystemOf(name) != "" && graph.KindOf(name) != graph.Folder
}

func (c *comparison) findMissingColumns(name string) {
	before, after := c.old.table(name), c.new.table(name)
	gone := func(column string) bool { return before.position(column) >= 0 && after.position(column) < 0 }
	for _, r := range c.readers(name) {
		for _, edge := range r.columns {
			if gone(edge.From) && (!r.job.elsewhere || !r.selectsAll(edge)) {
				c.addBreak(Break{Code: MissingColumn, Table: name, Column: edge.From, Target: r.Target, Place: r.place()},
					"%s.%s is gone, but is still read", name, edge.From)
			}
		}
	}
	// The compared jobs are traced again, and there the same dead end is an unknown column.
	for _, end := range c.others.deadEnds[name] {
		for _, column := range end.Columns {
			if gone(column) {
				c.addBreak(Break{Code: MissingColumn, Table: name, Column: column, Place: end.place()}, "%s.%s is gone, but is still read", name, column)
			}
		}
	}
	for _, w := range slices.Concat(after.writers, c.others.table(name).writers) {
		for _, edge := range w.Edges {
			for _, column := range edge.Columns {
				if gone(column.To) {
					c.addBreak(Break{Code: MissingColumn, Table: name, Column: column.To, Target: name, Place: w.place()},
						"%s.%s is gone, but is still written", name, column.To)
				}
			}
		}
	}
}

// findDrops looks for a new DROP or RENAME of a lasting table by a job that has nothing else to do with it.
func (c *comparison) findDrops() {
	dropped := map[string]bool{}
	for _, j := range c.old.jobs {
		for _, drop := range j.Drops {
			dropped[drop.Table] = true
		}
	}
	for _, j := range c.new.jobs {
		for _, drop := range j.Drops {
			t := c.new.table(drop.Table)
			remade := slices.ContainsFunc(j.Tables, func(declared graph.Table) bool { return declared.Name == drop.Table }) ||
				slices.ContainsFunc(t.writers, func(w step) bool { return w.job == j || w.job == t.declarer })
			if !dropped[drop.Table] && !remade {
				c.breakConsumers(MissingTable, drop.Table, j.name, "%s is dropped or renamed by %s, but is still read", drop.Table, j.place(drop.File, 0).File)
			}
		}
	}
}
