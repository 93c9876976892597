package diff

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// gapKey is what stays of a gap when its file is moved or reformatted.
type gapKey struct{ code, subject, detail string }

func keyOf(gap graph.Gap) gapKey {
	key := gapKey{code: gap.Code, subject: gap.Subject}
	switch gap.Code {
	case graph.GapColumnCount:
		key.detail = gap.Message // it has the two widths
	case graph.GapAmbiguousColumn:
		key.detail = strings.Join(gap.Tables, " ")
	case graph.GapUnreadFile:
		key.subject = ""
	}
	return key
}

// gaps gives the version's gaps, each with its job and file.
func (v *version) gaps() []graph.Gap {
	var gaps []graph.Gap
	for _, j := range v.jobs {
		for _, gap := range j.Gaps {
			gap.Job, gap.File = j.name, cmp.Or(gap.File, j.File)
			if gap.Source = ""; j.elsewhere {
				gap.Source = j.Source
			}
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// sortGaps parts the new version's gaps into those that the change brought, or whose text it edited, and the rest.
func (c *comparison) sortGaps() {
	type inFile struct {
		gapKey
		file string
	}
	anywhere, here := map[gapKey]int{}, map[inFile]int{}
	for _, gap := range c.old.gaps() {
		anywhere[keyOf(gap)]++
		here[inFile{keyOf(gap), gap.File}]++
	}
	keep := func(gap graph.Gap, wasThere bool) {
		if wasThere && (!gap.HidesStatements() || c.input.Edited == nil || !c.input.Edited(gap)) {
			c.former = append(c.former, gap)
		} else {
			c.brought = append(c.brought, gap)
		}
	}
	var unmatched []graph.Gap
	for _, gap := range c.new.gaps() {
		if key := (inFile{keyOf(gap), gap.File}); here[key] > 0 {
			here[key]--
			anywhere[key.gapKey]--
			keep(gap, true)
		} else {
			unmatched = append(unmatched, gap)
		}
	}
	for _, gap := range unmatched {
		anywhere[keyOf(gap)]--
		keep(gap, anywhere[keyOf(gap)] >= 0)
	}
}

// breaksFromGaps takes in what was found wrong in the new version and not in the old, and gives the other gaps.
func (c *comparison) breaksFromGaps() (rest []graph.Gap) {
	// Where the old version did not fit a table's DDL either, it is likely the DDL that is out of date.
	stale := map[gapKey]bool{}
	for _, gap := range c.old.gaps() {
		stale[c.staleKey(gap)] = true
	}
	wrongWidth := map[[2]string]bool{}
	for _, gap := range c.brought {
		b := Break{Place: Place{Job: gap.Job, File: gap.File, Line: gap.Line}, Message: gap.Message}
		if i := slices.IndexFunc(gap.Tables, func(name string) bool { return c.isWrittenBy(name, gap.Job) }); i >= 0 {
			b.Target = gap.Tables[i]
		}
		switch gap.Code {
		case graph.GapColumnCount:
			b.Code, b.Table = ColumnCount, gap.Subject
			wrongWidth[[2]string{b.Job, b.Table}] = true
			c.takeMisfit(b, gap, stale[c.staleKey(gap)] && gap.Subject != "" && !c.fittedBefore(gap), false)
		case graph.GapUnknownColumn:
			c.takeUnknownColumn(b, gap, stale[c.staleKey(gap)])
		case graph.GapAmbiguousColumn:
			owners := slices.DeleteFunc(slices.Clone(gap.Tables), func(name string) bool { return !c.new.table(name).has(gap.Subject) })
			if b.Code, b.Column = AmbiguousColumn, gap.Subject; strings.Contains(gap.Message, " is in more") {
				if i := slices.IndexFunc(owners, func(name string) bool { return !c.old.table(name).has(gap.Subject) && name != b.Target }); i >= 0 {
					b.Table = owners[i]
				}
				c.takeMisfit(b, gap, stale[c.staleKey(gap)] && b.Table == "", false)
			} else {
				rest = append(rest, gap)
			}
		case graph.GapMissingFile:
			if file := c.formerFile(gap); file != "" {
				b.Code, b.Target = MissingFile, ""
				c.addBreak(b, "%s is gone, but is still run", file)
				continue
			}
			fallthrough
		default:
			rest = append(rest, gap)
		}
	}
	// With the wrong width, the names of the select list stand in for the target's, and prove nothing.
	c.report.Breaks = slices.DeleteFunc(c.report.Breaks, func(b Break) bool {
		return (b.Code == MissingColumn || b.Code == OmittedColumn) && b.Table == b.Target && wrongWidth[[2]string{b.Job, b.Table}]
	})
	return rest
}

// fittedBefore reports whether a gap's job used to fill a table that the change reshapes, with the right width.
func (c *comparison) fittedBefore(gap graph.Gap) bool {
	misfit := func(old graph.Gap) bool { return old.Code == graph.GapColumnCount && old.Subject == gap.Subject }
	return c.reshaped(gap.Subject) && slices.ContainsFunc(c.old.table(gap.Subject).writers, func(w step) bool {
		return w.job.name == gap.Job && !slices.ContainsFunc(w.job.Gaps, misfit)
	})
}

func (c *comparison) isWrittenBy(name, job string) bool {
	return slices.ContainsFunc(c.new.table(name).writers, func(w step) bool { return w.job.name == job })
}

// staleKey is the same for the gaps that put one piece of DDL in doubt.
func (c *comparison) staleKey(gap graph.Gap) gapKey {
	key := gapKey{code: gap.Code, subject: gap.Subject}
	if table, _ := c.columnOf(gap); gap.Code == graph.GapUnknownColumn && table != "" && !c.old.table(table).derived {
		key.subject = table
	}
	return key
}

// columnOf takes the subject of an unknown_column gap apart.
func (c *comparison) columnOf(gap graph.Gap) (table, column string) {
	dot := strings.LastIndexByte(gap.Subject, '.')
	for cut := dot; cut > 0; cut = strings.LastIndexByte(gap.Subject[:cut], '.') {
		if c.new.tables[gap.Subject[:cut]] != nil {
			dot = cut // the rest is a column with a field
			break
		}
	}
	return gap.Subject[:max(dot, 0)], gap.Subject[dot+1:]
}

func (c *comparison) takeUnknownColumn(b Break, gap graph.Gap, stale bool) {
	b.Code = MissingColumn
	b.Table, b.Column = c.columnOf(gap)
	found := -1
	for i, known := range c.report.Breaks {
		if known.Job == b.Job && known.File == b.File && known.Column == b.Column && known.Line <= b.Line && (b.Table == "" || known.Table == b.Table) &&
			(found < 0 || known.Line > c.report.Breaks[found].Line) {
			found = i
		}
	}
	if found >= 0 {
		c.report.Breaks[found].Line = gap.Line // of the column, and not of its statement
		return
	}
	t := c.new.table(b.Table)
	usedBefore := slices.ContainsFunc(c.old.uses[b.Table], func(u use) bool { return u.names(b.Column) && u.job.name == b.Job })
	hadIt := slices.ContainsFunc(c.old.table(b.Table).all, func(d declaration) bool { return d.has(b.Column) })
	isOwn := slices.ContainsFunc(t.all, func(d declaration) bool { return d.declarer.name == b.Job })
	switch {
	case (t.rebuilt || c.overtaken[b.Table]) && t.has(b.Column) && !isOwn: // the gap goes by a shape that is out of date
	case usedBefore && hadIt && !stale:
		if !t.has(b.Column) || t.column(b.Column).Partition == c.old.table(b.Table).column(b.Column).Partition {
			b.Message = fmt.Sprintf("%s.%s is gone, but is still used", b.Table, b.Column)
		}
		c.takeMisfit(b, gap, false, true)
	default:
		c.takeMisfit(b, gap, stale, isOwn || t.lacks(b.Column))
	}
}

// takeMisfit makes a break of a statement that does not fit a table, unless the table's DDL is itself in doubt.
func (c *comparison) takeMisfit(b Break, gap graph.Gap, stale, certain bool) {
	t := c.new.table(b.Table)
	differs := func(d declaration) bool { return !sameNames(d.shape, t.shape) }
	switch {
	case c.isHistory(b):
	case stale:
		gap.Message += "; the old version did not fit this DDL either"
		c.doubts = append(c.doubts, gap)
	case !certain && slices.ContainsFunc(t.all, differs) && !slices.ContainsFunc(t.all, func(d declaration) bool { return d.declarer.name == b.Job }) && !c.reshaped(b.Table):
		gap.Message += "; but the table is declared in several ways"
		c.doubts = append(c.doubts, gap)
	case c.overtaken[b.Table] && b.Code == ColumnCount:
		gap.Message += " in the schema, which differs from the DDL here"
		c.doubts = append(c.doubts, gap)
	case b.Code == ColumnCount && c.isBuiltAt(b.Place):
		gap.Message += "; but this SQL is built as it runs, and its list may be known only in part"
		c.doubts = append(c.doubts, gap)
	case gap.Accepted != "":
		c.doubts = append(c.doubts, gap)
	default:
		c.report.Breaks = append(c.report.Breaks, b)
	}
}

// isBuiltAt reports whether what stands at a place only runs other SQL.
func (c *comparison) isBuiltAt(at Place) bool {
	runs := func(s Statement) bool {
		return s.File == at.File && s.Line == at.Line && (s.Kind == "call" || strings.HasPrefix(s.Kind, "exec"))
	}
	return slices.ContainsFunc(c.new.jobs, func(j *job) bool { return j.name == at.Job && slices.ContainsFunc(j.Statements, runs) })
}

// formerFile gives the file that the gap's job used to find under the name that it now misses, or "".
func (c *comparison) formerFile(gap graph.Gap) string {
	for _, j := range c.old.jobs {
		if j.name != gap.Job {
			continue
		}
		if i := slices.IndexFunc(j.Calls, func(file string) bool { return path.Base(file) == path.Base(gap.Subject) }); i >= 0 {
			return j.Calls[i]
		}
	}
	return ""
}
