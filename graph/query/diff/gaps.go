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
type gapKey struct{ code, subject, tables, message string }

func keyOf(gap graph.Gap) gapKey {
	key := gapKey{code: gap.Code, subject: gap.Subject, tables: strings.Join(gap.Tables, " ")}
	if gap.Code == graph.GapColumnCount {
		key.message = gap.Message // it has the two widths
	}
	return key
}

// gaps gives the version's gaps, each with its job and file.
func (v *version) gaps() []graph.Gap {
	var gaps []graph.Gap
	for _, j := range v.jobs {
		for _, gap := range j.Gaps {
			gap.Job, gap.File = j.name, cmp.Or(gap.File, j.File)
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// sortGaps parts the new version's gaps into those that the change brought and those that were there before.
func (c *comparison) sortGaps() (brought, former []graph.Gap) {
	type inFile struct {
		gapKey
		file string
	}
	anywhere, here := map[gapKey]int{}, map[inFile]int{}
	for _, gap := range c.old.gaps() {
		anywhere[keyOf(gap)]++
		here[inFile{keyOf(gap), gap.File}]++
	}
	var unmatched []graph.Gap
	for _, gap := range c.new.gaps() {
		if key := (inFile{keyOf(gap), gap.File}); here[key] > 0 {
			here[key]--
			anywhere[key.gapKey]--
			former = append(former, gap)
		} else {
			unmatched = append(unmatched, gap)
		}
	}
	for _, gap := range unmatched {
		if anywhere[keyOf(gap)]--; anywhere[keyOf(gap)] >= 0 {
			former = append(former, gap)
		} else {
			brought = append(brought, gap)
		}
	}
	return brought, former
}

// breaksFromGaps takes in what was found wrong in the new version and not in the old, and gives the other gaps.
func (c *comparison) breaksFromGaps(brought []graph.Gap) (rest []graph.Gap) {
	// Where the old version did not fit a table's DDL in the same way, it is likely the DDL that is out of date.
	doubted := map[[2]string]bool{}
	for _, gap := range c.old.gaps() {
		if gap.Code == graph.GapColumnCount || gap.Code == graph.GapUnknownColumn && strings.Contains(gap.Subject, ".") {
			doubted[[2]string{gap.Code, gap.Subject}] = true
		}
	}
	type use struct{ file, table, column, target string }
	known := map[use]int{}
	for i, b := range c.report.Breaks {
		known[use{b.File, b.Table, b.Column, b.Target}] = i
	}
	wrongWidth := map[[2]string]bool{}
	for _, gap := range brought {
		b := Break{Code: ColumnCount, Table: gap.Subject, Place: Place{Job: gap.Job, File: gap.File, Line: gap.Line}, Message: gap.Message}
		if len(gap.Tables) > 0 {
			b.Target = gap.Tables[0]
		}
		if gap.Code == graph.GapColumnCount {
			wrongWidth[[2]string{b.Job, b.Table}] = true
		}
		switch {
		case doubted[[2]string{gap.Code, gap.Subject}]:
			gap.Message += "; the old version did not fit this DDL either"
			rest = append(rest, gap)
			continue
		case gap.Code == graph.GapColumnCount:
		case gap.Code == graph.GapMissingFile && c.formerFile(gap) != "":
			b.Code, b.Table, b.Message = MissingFile, "", c.formerFile(gap)+" is gone, but is still run"
		case gap.Code == graph.GapUnknownColumn:
			dot := strings.LastIndexByte(gap.Subject, '.')
			b.Code, b.Column = MissingColumn, gap.Subject[dot+1:]
			b.Table = cmp.Or(gap.Subject[:max(dot, 0)], c.formerOwner(b.Column, b.Target))
			if i, found := known[use{b.File, b.Table, b.Column, b.Target}]; found {
				c.report.Breaks[i].Line = gap.Line // of the column, and not of its statement
				continue
			}
			if c.old.table(b.Table).position(b.Column) >= 0 {
				b.Message = fmt.Sprintf("%s.%s is gone, but is still used", b.Table, b.Column)
			}
		default:
			rest = append(rest, gap)
			continue
		}
		c.report.Breaks = append(c.report.Breaks, b)
	}
	// With the wrong width, the names of the select list stand in for the target's, and prove nothing.
	c.report.Breaks = slices.DeleteFunc(c.report.Breaks, func(b Break) bool {
		return b.Code == MissingColumn && b.Table == b.Target && wrongWidth[[2]string{b.Job, b.Table}]
	})
	return rest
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

// formerOwner finds the table that lost a column which a writer of target used to read, or gives "".
func (c *comparison) formerOwner(column, target string) string {
	for _, w := range c.old.table(target).writers {
		for _, edge := range w.Edges {
			if c.old.table(edge.From).position(column) >= 0 && c.new.table(edge.From).position(column) < 0 {
				return edge.From
			}
		}
	}
	return ""
}
