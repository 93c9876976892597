package diff

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// harm notes that the change could break the users of some columns, or with none of a whole table.
func (c *comparison) harm(name string, columns ...string) {
	asset, known := c.harmed[name]
	if known && len(asset.Columns) == 0 || graph.ParseName(name).Job != "" {
		return
	}
	if len(columns) > 0 {
		columns = append(columns, asset.Columns...)
	}
	c.harmed[name] = graph.Asset{Table: name, Columns: columns, Location: c.old.table(name).location}
}

// harmReshaped also notes new columns, for a star or a bare name may meet them.
func (c *comparison) harmReshaped(t Table) {
	if !c.reshaped(t.Name) {
		return
	}
	wider := graph.Asset{Table: t.Name}
	for _, change := range t.Changes {
		switch change.Kind {
		case ColumnRemoved, ColumnMoved:
			c.harm(t.Name, change.Column)
		case ColumnAdded:
			wider.Columns = append(wider.Columns, change.Column)
		}
	}
	if wider.Columns != nil {
		c.widened = append(c.widened, wider)
	}
}

func (c *comparison) addDoubt(j *job, at Place, code, subject, message string) {
	c.doubts = append(c.doubts, graph.Gap{
		Source: at.Source, Job: j.name, File: at.File, Line: at.Line, Severity: graph.Warning, Code: code, Subject: subject, Message: message,
	})
}

// findUnjudged lists the gaps that could hide a break, the most telling first: those that the change brought, those on
// or naming what it harms, and those behind which anything may be read.
func (c *comparison) findUnjudged(brought []graph.Gap) {
	c.findUnknownSources()
	c.findRivalDeclarations()
	c.findBlindUsers()
	var own, near, far []graph.Gap
	mayFail, mayBeHurt := c.failureTest(), c.harmTest()
	for i, gap := range slices.Concat(brought, c.former, c.others.gaps()) {
		switch {
		case i < len(brought) && mayFail(gap):
			own = append(own, gap)
		case !mayBeHurt(gap):
		case gap.DoubtsAll():
			far = append(far, gap)
		default:
			near = append(near, gap)
		}
	}
	seen := map[string]bool{}
	add := func(gap graph.Gap, place string) {
		cause := gap.Code + " " + cmp.Or(gap.Subject, gap.Message)
		if seen[cause+place] {
			return
		}
		if seen[cause], seen[cause+place], gap.Mentions = true, true, nil; gap.Accepted != "" {
			c.report.Accepted = append(c.report.Accepted, gap)
		} else {
			c.report.Unjudged = append(c.report.Unjudged, gap)
		}
	}
	for _, b := range c.report.Breaks {
		if b.Code == MissingFunction {
			own = slices.DeleteFunc(own, func(gap graph.Gap) bool { return gap.File == b.File && gap.Line == b.Line })
			far = slices.DeleteFunc(far, func(gap graph.Gap) bool { return gap.File == b.File && gap.Line == b.Line })
		}
	}
	for _, gap := range slices.Concat(own, c.doubts, near) {
		add(gap, fmt.Sprint(" ", cmp.Or(gap.File, gap.Job), gap.Line))
	}
	for _, gap := range far { // each jar, script or variable once
		add(gap, "")
	}
}

// failureTest tells the gaps that a change brings which may themselves be its fault. A table that is merely not
// declared is none, nor is a program that names no table.
func (c *comparison) failureTest() func(graph.Gap) bool {
	var all []graph.Asset
	for _, name := range sortedUnion(c.old.tables, c.new.tables) {
		if graph.KindOf(name) != graph.Folder && !strings.Contains(graph.ShortName(name), "${") { // which any text may mean
			all = append(all, graph.Asset{Table: name})
		}
	}
	known := graph.NewAssets(all)
	unsetBefore := map[string]bool{}
	for _, gap := range c.old.gaps() {
		unsetBefore[gap.Subject] = unsetBefore[gap.Subject] || gap.Code == graph.GapUnknownVariable
	}
	return func(gap graph.Gap) bool {
		if gap.Code == graph.GapUnknownVariable {
			return !unsetBefore[gap.Subject]
		}
		return gap.Severity == graph.Error || gap.DoubtsAll() || gap.HidesStatements() && known.DoubtedBy(&gap, nil) >= 0
	}
}

// harmTest tells the gaps behind which something that the change harms may be used.
func (c *comparison) harmTest() func(graph.Gap) bool {
	rewired := map[string]bool{}
	for _, t := range c.report.Tables {
		before, after := c.old.table(t.Name), c.new.table(t.Name)
		rewired[t.Name] = before.isFilled() && after.isFilled() && after.isOpen() &&
			(!sameColumns(before.written(), after.written()) || slices.ContainsFunc(t.Changes, func(change Change) bool { return change.Kind == ColumnMoved }))
	}
	assets := slices.Collect(maps.Values(c.harmed))
	readBy := map[[2]string]bool{}
	for _, asset := range slices.Concat(assets, c.widened) {
		for _, u := range c.uses(asset.Table) {
			readBy[[2]string{asset.Table, u.job.name}] = true
		}
	}
	queries := c.editedQueries()
	return func(gap graph.Gap) bool {
		switch {
		case gap.Code == graph.GapUnknownSchema:
			return rewired[gap.Subject] && !c.isOnlyCopiedByName(gap)
		case gap.HidesStatements() && slices.ContainsFunc(c.harmedFunctions, func(name string) bool { return gap.DoubtsAll() || gap.Mentions.Has(name) }),
			gap.HidesStatements() && slices.ContainsFunc(queries, gap.Mentions.Has):
			return true
		}
		doubts := func(asset graph.Asset) bool {
			if gap.Mentions.Has("insert") && gap.Mentions.HasTable(asset.Table) && !c.new.table(asset.Table).derived {
				asset.Columns = nil // it may fill the table by position
			}
			return gap.Doubts(asset, readBy[[2]string{asset.Table, gap.Job}])
		}
		// A new column seldom breaks anything, so only a gap that means this very table speaks against it.
		return slices.ContainsFunc(assets, doubts) || slices.ContainsFunc(c.widened, func(asset graph.Asset) bool {
			return doubts(asset) && !gap.Doubts(graph.Asset{Table: graph.DatabaseOf(asset.Table) + ".some_other_table"}, false)
		})
	}
}

// isOnlyCopiedByName is true where a star over an undeclared table makes a new table, whatever its columns are.
func (c *comparison) isOnlyCopiedByName(gap graph.Gap) bool {
	return !slices.Contains(gap.Tables, gap.Subject) && len(gap.Tables) > 0 && c.new.table(gap.Tables[0]).derived
}

// editedQueries names the files with a new or edited query whose rows go nowhere that is known. A program that was not
// read may run such a file, and store them.
func (c *comparison) editedQueries() (files []string) {
	for _, j := range c.new.jobs {
		if len(j.Steps) == 0 && slices.ContainsFunc(j.Statements, func(s Statement) bool { return s.Kind == "select" && !c.old.has(s.Text) }) {
			files = append(files, path.Base(j.File))
		}
	}
	return files
}

func sameColumns(a, b map[string][]string) bool {
	all := func(written map[string][]string) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(written))...))))
	}
	return slices.Equal(all(a), all(b))
}

// findUnknownSources looks for new reads of tables that should be known and are not: those whose names are a slip
// away from a known one, and those in a database of which every other table is known.
func (c *comparison) findUnknownSources() {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(c.new.uses)) {
		isNew := c.old.uses[name] == nil && c.old.tables[name] == nil && c.others.tables[name] == nil && c.others.uses[name] == nil
		if isNew && !c.new.table(name).isOwned() && graph.KindOf(name) == graph.PlainTable && !strings.Contains(name, "${") && c.shouldBeKnown(name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		for _, u := range c.new.uses[name] {
			if u.reads() {
				c.addDoubt(u.job, u.place(), graph.GapUnknownSchema, name, name+" is now read, but nothing declares or writes it")
			}
		}
	}
}

func (c *comparison) shouldBeKnown(name string) bool {
	database, owned, foreign := graph.DatabaseOf(name), false, false
	for other, t := range c.old.tables {
		if isSlip(name, other) {
			return true
		}
		if isWithin(other, database) {
			owned, foreign = owned || t.isOwned(), foreign || !t.isOwned()
		}
	}
	return owned && !foreign
}

// isSlip reports whether two names differ by one letter, or by two that changed places. Digits number real tables.
func isSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (len(a) <= 1 && len(b) <= 1 || swapped) && !strings.ContainsAny(a+b, "0123456789")
}

// findRivalDeclarations finds the tables that are declared in several files, and lost or moved a column in only some.
func (c *comparison) findRivalDeclarations() {
	for _, name := range slices.Sorted(maps.Keys(c.new.tables)) {
		before, after := c.old.table(name), c.new.table(name)
		if len(after.all) < 2 {
			continue
		}
		for _, d := range append(after.rivals(), after.declaration) {
			i := slices.IndexFunc(before.all, func(old declaration) bool { return old.declarer.name == d.declarer.name })
			if i < 0 || len(d.shape) >= len(before.all[i].shape) && sameNames(d.shape[:len(before.all[i].shape)], before.all[i].shape) {
				continue
			}
			other := slices.IndexFunc(append(after.rivals(), after.declaration), func(rival declaration) bool { return sameNames(rival.shape, before.all[i].shape) })
			usedElsewhere := slices.ContainsFunc(c.uses(name), func(u use) bool { return !u.job.declares(name) })
			if other >= 0 && usedElsewhere {
				file := append(after.rivals(), after.declaration)[other].declarer.File
				c.addDoubt(d.declarer, d.declarer.place("", 0), graph.GapUnknownSchema, name, fmt.Sprintf("%s now has other columns here than in %s", name, file))
			}
		}
	}
}

// findBlindUsers finds the steps whose use of a reshaped table cannot be checked, though they raised no gap.
func (c *comparison) findBlindUsers() {
	for _, t := range c.report.Tables {
		if !c.reshaped(t.Name) {
			continue
		}
		for _, r := range c.new.table(t.Name).readers {
			isKnown := len(c.new.table(r.Target).shape) > 0 || graph.KindOf(r.Target) == graph.Folder
			if !isKnown && slices.ContainsFunc(r.columns, r.selectsAll) {
				c.addDoubt(r.job, r.place(), graph.GapUnknownSchema, r.Target, fmt.Sprintf("all columns of %s go into %s, whose own columns are not known", t.Name, r.Target))
			}
		}
		for _, u := range c.others.uses[t.Name] {
			if u.How == graph.Write && slices.ContainsFunc(u.Columns, func(column graph.ColumnUse) bool { return column.Implied }) && !u.job.declares(t.Name) {
				c.addDoubt(u.job, u.place(), graph.GapUnknownSchema, t.Name, fmt.Sprintf("the columns of %s changed, and this job elsewhere fills them by position", t.Name))
			}
		}
	}
}
