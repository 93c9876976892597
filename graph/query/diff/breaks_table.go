package diff

import (
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/migrations"
)

// findBreaks looks at the users of a table that either version has.
func (c *comparison) findBreaks(name string) {
	before, after, elsewhere := c.old.table(name), c.new.table(name), c.others.table(name)
	declared := after.declarer != nil || elsewhere.declarer != nil
	filled := after.isFilled() || elsewhere.isFilled()
	switch {
	case before.declarer != nil && !declared && (!filled || !before.derived):
		c.harm(name)
		if !c.mayBeHidden(name) {
			c.findMissingTable(before)
		}
	case before.isFilled() && !filled:
		c.harm(name)
		if !c.mayBeHidden(name) {
			c.findLostWriter(before)
		}
		fallthrough
	default:
		c.findColumnBreaks(before, after)
	}
}

// mayBeHidden is true where the change brings text that cannot be read and names a table. Its DDL or its writer may be
// in there, so that is a doubt and no break.
func (c *comparison) mayBeHidden(name string) bool {
	return slices.ContainsFunc(c.brought, func(gap graph.Gap) bool {
		return gap.HidesStatements() && len(gap.Mentions) > 0 && gap.Mentions.HasTable(name) && gap.Accepted == ""
	})
}

func (c *comparison) findMissingTable(before *table) {
	name := before.name
	if before.derived && !before.view && isOneOff(before) {
		c.addNotice(Break{Code: LostWriter, Table: name, Place: before.origin()}, "the one-off load that made %s is gone", name)
		return
	}
	for _, u := range c.uses(name) {
		if _, drops := u.job.defines(name, true); u.How != graph.DDL || !drops && !u.job.elsewhere {
			c.breakUse(MissingTable, u, "", "%s is gone, but is still %s", name, verbOf(u))
		}
	}
}

func verbOf(u use) string {
	switch u.How {
	case graph.Write:
		return "written"
	case graph.DDL:
		return "used"
	}
	return "read"
}

func (c *comparison) findLostWriter(before *table) {
	name, was := before.name, before.writers[slices.IndexFunc(before.writers, step.fills)].place()
	readers := slices.DeleteFunc(c.uses(name), func(u use) bool { return !u.reads() || u.Target == name })
	at := Break{Code: LostWriter, Table: name, Place: was}
	switch {
	case isOneOff(before):
		c.addNotice(at, "%s lost its only writer, a one-off load that was here", name)
	case len(readers) > 0:
		for _, u := range readers {
			c.breakUse(LostWriter, u, "", "%s lost its only writer (%s), but is still read", name, was.File)
		}
	case isExported(before):
		c.addBreak(at, "%s lost its only writer, which was here; its readers are in another system", name)
	case c.new.table(name).declarer != nil:
		c.addNotice(at, "%s lost its only writer, which was here; nothing known reads it", name)
	}
}

// isOneOff reports whether all that filled a table was done once and for all: no script ran it, and it wrote only
// constants, or its name says so.
func isOneOff(t *table) bool {
	return len(t.writers) > 0 && !slices.ContainsFunc(t.writers, func(w step) bool {
		file := w.place().File
		isSeed := len(w.Edges) == 0 && w.Kind == "insert" && len(w.job.Gaps) == 0
		return w.fills() && (file != w.job.File || !isSeed && !oneOffName().MatchString(file) && !migrations.Is(file))
	})
}

// isExported reports whether a table is filled from the warehouse and lives outside it, where its readers cannot be seen
// and where it stays when its writer goes.
func isExported(t *table) bool {
	fromWarehouse := func(w step) bool {
		return slices.ContainsFunc(w.Edges, func(edge graph.Edge) bool { return graph.SystemOf(edge.From) == "" }) || w.Dialect == ""
	}
	return t.declarer == nil && graph.SystemOf(t.name) != "" && graph.KindOf(t.name) != graph.Folder && slices.ContainsFunc(t.writers, fromWarehouse)
}

// A drop is a statement that removes something which its job does not make again.
type drop struct {
	Definition
	job *job
}

func (v *version) drops() (drops []drop) {
	for _, j := range v.jobs {
		for _, d := range j.Definitions {
			if d.Dropped && !d.Temporary && !j.remakes(d) && !migrations.IsUndo(j.place(d.File, 0).File) {
				drops = append(drops, drop{d, j})
			}
		}
	}
	return drops
}

func (j *job) remakes(dropped Definition) bool {
	if dropped.Object == DatabaseObject {
		return slices.ContainsFunc(j.Statements, func(s Statement) bool { return s.Kind == "create_database" || s.Kind == "create_schema" })
	}
	// A table that a job makes and later drops is its own scratch table.
	return slices.ContainsFunc(j.definitions[dropped.Name], func(d Definition) bool {
		return !d.Dropped && d.Object == dropped.Object && (d.Kind != "alter_table" || d.Line > dropped.Line)
	})
}

// findDrops looks at what the change newly drops or renames.
func (c *comparison) findDrops() {
	type key struct {
		object Object
		name   string
	}
	before := map[key]bool{}
	for _, d := range c.old.drops() {
		before[key{d.Object, d.Name}] = true
	}
	for _, d := range c.new.drops() {
		switch {
		case before[key{d.Object, d.Name}]:
		case d.Object == TableObject:
			c.checkDrop(d, d.Name)
		case d.Object == DatabaseObject:
			for _, name := range slices.Concat(slices.Sorted(maps.Keys(c.new.uses)), slices.Sorted(maps.Keys(c.others.uses))) {
				if isWithin(name, d.Name) {
					c.checkDrop(d, name)
				}
			}
		default:
			c.checkDroppedFunction(d)
		}
	}
}

func (c *comparison) checkDrop(d drop, name string) {
	t, file := c.new.table(name), d.job.place(d.File, 0).File
	// A table that comes with the change is dropped by its own pipeline, when that is done with it.
	isNew := c.old.tables[name] == nil && c.old.uses[name] == nil && c.others.uses[name] == nil
	if isNew || slices.ContainsFunc(t.all, func(made declaration) bool { return c.makesAgain(made, d, t) }) {
		return
	}
	c.harm(name)
	mayMake := func(gap graph.Gap) bool {
		return gap.HidesStatements() && gap.Accepted == "" && gap.Mentions.Has("create") && gap.Mentions.HasTable(name)
	}
	if slices.ContainsFunc(d.job.Gaps, mayMake) || t.declarer == nil && slices.ContainsFunc(c.former, mayMake) {
		return // what was not understood may make it again, and is a doubt
	}
	uses := slices.DeleteFunc(c.uses(name), func(u use) bool { return u.job == d.job || u.How == graph.DDL })
	if d.Guarded && t.declarer != nil && preambleName().MatchString(file) {
		c.addNotice(Break{Code: MissingTable, Table: name, Place: d.job.place(d.File, d.Line)}, "%s is dropped here, so %s must run after this", name, t.declarer.File)
		return
	}
	for _, u := range uses {
		if u.reads() || !slices.ContainsFunc(uses, use.reads) {
			c.breakUse(MissingTable, u, "", "%s is dropped or renamed by %s, but is still %s", name, file, verbOf(u))
		}
	}
}

// makesAgain reports whether a declaration will run after a drop: on each run of the job that fills the table, as the
// next step of a series, or because the change brings it too.
func (c *comparison) makesAgain(made declaration, d drop, t *table) bool {
	j := made.declarer
	definition, _ := j.defines(t.name, false)
	switch {
	case definition.Kind == "alter_table":
		return false
	case isNumberedBefore(d.job.File, j.File):
		return true
	case migrations.Is(j.File):
		return false
	case definition.Text != "" && !c.old.has(definition.Text):
		return true
	}
	return !made.view && slices.ContainsFunc(t.writers, func(w step) bool { return w.job == j && len(w.Edges) > 0 })
}
