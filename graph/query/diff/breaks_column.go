package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

func (c *comparison) findColumnBreaks(before, after *table) {
	sameShape := slices.Equal(before.shape, after.shape)
	if len(after.shape) > 0 && !sameShape {
		for _, column := range before.shape {
			if column.Name != graph.AllColumns && after.lacks(column.Name) {
				c.findMissingColumn(after.name, column.Name)
			}
		}
		for _, column := range after.shape {
			if before.column(column.Name).Partition && !column.Partition {
				c.findFormerPartition(after.name, column.Name)
			}
			if len(before.shape) > 0 && !before.mayHave(column.Name) {
				c.findAmbiguousElsewhere(after.name, column.Name)
			}
		}
	}
	if !sameShape || !sameTexts(before.writers, after.writers) || !sameWriters(after.name, before.writers, after.writers) {
		c.findUnwritten(before, after)
		c.findOmitted(before, after)
	}
	c.findMissingFields(before, after)
}

// findMissingColumn leaves a job that declares the table itself to its gaps, which go by the shape that it has there.
func (c *comparison) findMissingColumn(name, column string) {
	needed := map[string]bool{} // the statements that named it before
	for _, u := range c.old.uses[name] {
		// A trigger that passes a whole row on uses each column, and spells out none.
		if text := u.statement().Text; u.names(column) && graph.MentionsOf(text).Has(column) {
			needed[text] = true
		}
	}
	for _, u := range c.uses(name) {
		switch {
		case u.job.declares(name) && !u.job.elsewhere, u.How == graph.DDL && u.statement().Kind == "alter_table":
		case u.needs(column):
			c.breakUse(MissingColumn, u, column, "%s.%s is gone, but is still %s", name, column, verbOf(u))
		case !u.reads() || u.job.elsewhere:
		case needed[u.statement().Text] && !c.takesItElsewhere(u, column):
			// The name now seems to mean an outer query's column, an alias, or one of a table that is not declared.
			c.breakUse(MissingColumn, u, column, "%s.%s is gone, but is still read", name, column)
		case c.nowMeansUndeclared(u, column):
			c.addDoubt(u.job, u.place(), graph.GapAmbiguousColumn, column, name+"."+column+" is gone, and "+column+" here is now taken for a column of a table that is not declared")
		}
	}
}

var partitionClause = pattern(`\bpartition\s*\(([^)]*)`)

// findFormerPartition looks for a PARTITION clause that names what is now a plain column.
func (c *comparison) findFormerPartition(name, column string) {
	for _, u := range c.uses(name) {
		text := u.statement().Text
		if s, found := u.step(); found {
			text = s.SQL
		}
		clause := partitionClause().FindStringSubmatch(strings.ToLower(text))
		if !u.reads() && u.names(column) && clause != nil && strings.Contains(clause[1], strings.ToLower(column)) {
			c.breakUse(MissingColumn, u, column, "%s.%s is no longer a partition column, but is still named as one", name, column)
		}
	}
}

// takesItElsewhere reports whether a statement names a column that the change adds to another of its tables.
func (c *comparison) takesItElsewhere(u use, column string) bool {
	return slices.ContainsFunc(u.beside(), func(other use) bool {
		return other.names(column) && c.new.table(other.Table).has(column) && !c.old.table(other.Table).has(column)
	})
}

// nowMeansUndeclared is true for a bare name that an edited statement gives to a table only for want of another owner.
func (c *comparison) nowMeansUndeclared(u use, column string) bool {
	return slices.ContainsFunc(u.beside(), func(other use) bool {
		wasSo := slices.ContainsFunc(c.old.uses[other.Table], func(old use) bool { return old.names(column) })
		return other.reads() && other.names(column) && !c.new.table(other.Table).has(column) && !wasSo && !isQualified(u.statement().Text, column)
	})
}

func isQualified(text, column string) bool {
	return strings.Contains(strings.NewReplacer("`", "", `"`, "", "[", "").Replace(strings.ToLower(text)), "."+strings.ToLower(column))
}

// findAmbiguousElsewhere looks at stored statements that name another table's column like a new one. Those of the
// compared jobs are traced again, and have a gap.
func (c *comparison) findAmbiguousElsewhere(name, column string) {
	for _, u := range c.others.uses[name] {
		s, _ := u.step()
		namesRival := func(other use) bool { return other.reads() && other.Table != name && other.names(column) }
		if u.reads() && slices.ContainsFunc(u.beside(), namesRival) && (s.Step == nil || !isQualified(s.SQL, column)) {
			c.addDoubt(u.job, u.place(), graph.GapAmbiguousColumn, column, name+" gains a column "+column+", which this statement may name without its table")
		}
	}
}

// writtenColumns tells, for each column that a table's writers fill, whether one of them names it.
func writtenColumns(uses []use) map[string]bool {
	named := map[string]bool{}
	for _, u := range uses {
		for _, column := range u.Columns {
			if u.How == graph.Write {
				named[column.Name] = named[column.Name] || !column.Implied
			}
		}
	}
	return named
}

// findUnwritten looks for a column that is still read, and no longer filled. Where the table is declared, it goes on
// with NULLs. Where it is not, its writers are all that says which columns it has.
func (c *comparison) findUnwritten(before, after *table) {
	name := after.name
	if !after.isFilled() || !before.isFilled() {
		return
	}
	was, now := writtenColumns(c.old.uses[name]), writtenColumns(c.uses(name))
	if _, all := now[graph.AllColumns]; all || len(now) == 0 {
		return
	}
	for _, column := range slices.Sorted(maps.Keys(was)) {
		if _, still := now[column]; still || column == graph.AllColumns || after.lacks(column) {
			continue
		}
		if !after.has(column) {
			c.harm(name, column)
		}
		for _, u := range c.uses(name) {
			b := Break{Code: UnwrittenColumn, Table: name, Column: column, Target: u.Target, Place: u.place()}
			switch {
			case !u.reads() || !u.names(column):
			case after.has(column):
				c.addNotice(b, "%s.%s is no longer written, but is still read", name, column)
			case was[column] || before.has(column) || len(now) < len(was):
				c.addBreak(b, "%s.%s is no longer written, but is still read", name, column)
			}
		}
	}
}

func sameTexts(before, after []step) bool {
	return slices.EqualFunc(before, after, func(a, b step) bool { return a.SQL == b.SQL })
}

// findOmitted looks for inserts that leave out a column which must be filled.
func (c *comparison) findOmitted(before, after *table) {
	for _, column := range after.shape {
		was := before.column(column.Name)
		isNewKey := column.Partition && len(before.shape) > 0 && !was.Partition
		omits := func(u use) bool {
			if u.How != graph.Write {
				return false
			}
			s, found := u.step()
			if isNewKey && found && s.Kind == "load" {
				return !u.names(column.Name)
			}
			return column.Required && found && len(u.Columns) > 0 && !u.reaches(column.Name) && addsRows(s)
		}
		// Where the old version left it out too, something that cannot be seen fills it.
		if !column.Required && !isNewKey || was.Required && slices.ContainsFunc(slices.Concat(c.old.uses[after.name], c.others.uses[after.name]), omits) {
			continue
		}
		rule := "is NOT NULL and has no default"
		if !column.Required {
			rule = "is a partition column"
		}
		for _, u := range c.uses(after.name) {
			switch {
			case !omits(u) || u.job != after.declarer && u.job.declares(after.name):
			case c.hasTrigger(after.name):
				c.addDoubt(u.job, u.place(), graph.GapUnknownColumn, after.name+"."+column.Name, after.name+"."+column.Name+" "+rule+", and is left out here; a trigger may fill it")
			default:
				c.breakUse(OmittedColumn, u, column.Name, "%s.%s %s, but is left out", after.name, column.Name, rule)
			}
		}
	}
}

func addsRows(s step) bool {
	return s.fills() && !s.creates() && s.Kind != "rename" && (s.Kind != "merge" || strings.Contains(strings.ToLower(s.SQL), "insert"))
}

func (c *comparison) hasTrigger(name string) bool {
	return slices.ContainsFunc(c.uses(name), func(u use) bool { return u.How == graph.DDL && u.job.Routine != "" })
}
