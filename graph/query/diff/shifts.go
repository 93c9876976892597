package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// findShifts looks for inserts by position whose values land in other columns because a table's columns, or the
// items of a select list, moved.
func (c *comparison) findShifts() {
	for _, changed := range c.report.Tables {
		t := c.new.table(changed.Name)
		for _, w := range t.writers {
			c.checkShift(w)
		}
		if !c.reshaped(changed.Name) {
			continue
		}
		for _, r := range t.readers {
			c.checkShift(r.step)
		}
		for _, u := range c.new.uses[changed.Name] {
			c.checkUnionOfQuery(u)
		}
		for _, r := range c.others.table(changed.Name).readers {
			c.checkStarElsewhere(changed.Name, r)
		}
	}
}

func (c *comparison) checkShift(s step) {
	// A table that takes its columns from its query keeps each under its name, but for those of a union's later branches.
	derived := c.new.table(s.Target).derived && s.creates()
	if derived && !unites().MatchString(s.SQL) {
		return
	}
	misfit := func(gap graph.Gap) bool {
		return gap.Code == graph.GapColumnCount && gap.Subject == s.Target && gap.File == s.place().File
	}
	if slices.ContainsFunc(c.old.table(s.Target).writers, func(w step) bool { return w.SQL == s.SQL && slices.ContainsFunc(w.job.Gaps, misfit) }) {
		return // it did not fit before, so where its values went was a guess
	}
	var shifts []string
	cause, what := s.Target, "the select list changed"
	for _, edge := range s.Edges {
		for _, now := range edge.Columns {
			was, rerouted := c.formerTarget(s, edge, now)
			if !rerouted {
				continue
			}
			sourceMoved := c.old.table(edge.From).position(now.From) != c.new.table(edge.From).position(now.From) && s.selectsAll(now)
			targetMoved := c.old.table(s.Target).position(was) == c.new.table(s.Target).position(now.To) && c.reshaped(s.Target)
			if sourceMoved {
				cause = edge.From
			}
			if sourceMoved || targetMoved {
				what = "the columns of " + cause + " moved"
			}
			shifted := sourceMoved || targetMoved || was == now.From && c.isCrossed(s, was)
			if other := c.movedUnderStar(s); other != "" && !sourceMoved && unites().MatchString(s.SQL) {
				cause, what, shifted = other, "the columns of "+other+" moved in one branch of a union", true
			}
			isRight := now.From == now.To || derived && !c.new.table(s.Target).has(was)
			if shift := fmt.Sprintf("%s goes to %s instead of %s", now.From, now.To, was); shifted && !isRight && !slices.Contains(shifts, shift) {
				shifts = append(shifts, shift)
			}
		}
	}
	if len(shifts) > 0 {
		const shown = 3
		if more := len(shifts) - shown; more > 0 {
			shifts = append(shifts[:shown], fmt.Sprintf("and %d more", more))
		}
		c.addBreak(Break{Code: ShiftedValues, Table: cause, Target: s.Target, Place: s.place()},
			"%s, so values shift in %s: %s", what, s.Target, strings.Join(shifts, ", "))
	}
}

var unites = pattern(`\b(union|intersect)\b`)

// checkUnionOfQuery judges a query that writes nothing, and so has no edges, by the tables under its stars.
func (c *comparison) checkUnionOfQuery(u use) {
	takesAll := func(u use) bool {
		return u.How == graph.Select && slices.ContainsFunc(u.Columns, func(column graph.ColumnUse) bool { return column.Implied })
	}
	if !takesAll(u) || !unites().MatchString(u.statement().Text) {
		return
	}
	before, after := c.old.table(u.Table), c.new.table(u.Table)
	for _, other := range u.beside() {
		was, now := c.old.table(other.Table), c.new.table(other.Table)
		misplaced := func(column graph.Column) bool {
			return now.has(column.Name) && now.position(column.Name) != after.position(column.Name)
		}
		if takesAll(other) && sameNames(before.shape, was.shape) && len(after.shape) == len(now.shape) && slices.ContainsFunc(after.shape, misplaced) {
			c.breakUse(ShiftedValues, u, "", "the columns of %s no longer line up with those of %s in a union", u.Table, other.Table)
		}
	}
}

// movedUnderStar gives a table whose columns changed, and of which a step selects all.
func (c *comparison) movedUnderStar(s step) string {
	for _, edge := range s.Edges {
		if c.reshaped(edge.From) && slices.ContainsFunc(edge.Columns, s.selectsAll) {
			return edge.From
		}
	}
	return ""
}

// isCrossed reports whether a column is now filled from one that is named like another of its table, and does not fill that.
func (c *comparison) isCrossed(s step, column string) bool {
	return slices.ContainsFunc(s.Edges, func(edge graph.Edge) bool {
		return slices.ContainsFunc(edge.Columns, func(e graph.ColumnEdge) bool {
			return e.To == column && e.Kind.IsValue() && c.new.table(s.Target).position(e.From) >= 0 &&
				!slices.ContainsFunc(edge.Columns, func(own graph.ColumnEdge) bool { return own.From == e.From && own.To == e.From })
		})
	})
}

// formerTarget gives the column that an edge's source fed before and feeds no longer, unless that was only renamed.
func (c *comparison) formerTarget(s step, edge graph.Edge, now graph.ColumnEdge) (was string, rerouted bool) {
	if !now.Kind.IsValue() {
		return "", false
	}
	before, after := c.old.table(s.Target), c.new.table(s.Target)
	stillFed := func(column string) bool {
		return slices.ContainsFunc(edge.Columns, func(e graph.ColumnEdge) bool { return e.From == now.From && e.To == column })
	}
	for _, r := range c.old.table(edge.From).readers {
		for _, old := range r.columns {
			switch {
			case r.Target != s.Target:
			case old.From != now.From || !old.Kind.IsValue():
			case old.To == now.To:
				return "", false
			case !stillFed(old.To) && (after.position(old.To) >= 0 || before.position(now.To) >= 0):
				was = old.To
			}
		}
	}
	return was, was != ""
}

// checkStarElsewhere judges a stored step, which was traced when the table had its old columns.
func (c *comparison) checkStarElsewhere(name string, r reader) {
	if r.creates() && !unites().MatchString(r.SQL) || !slices.ContainsFunc(r.columns, r.selectsAll) {
		return
	}
	before, after := c.old.table(name), c.new.table(name)
	b := Break{Table: name, Target: r.Target, Place: r.place()}
	kept := func(column graph.Column) bool {
		now := after.position(column.Name)
		return now < 0 || now == before.position(column.Name)
	}
	switch {
	case len(before.shape) != len(after.shape):
		b.Code = ColumnCount
		c.addBreak(b, "all columns of %s go into %s by position, and there are now %d instead of %d", name, r.Target, len(after.shape), len(before.shape))
	case slices.ContainsFunc(before.shape, func(column graph.Column) bool { return !kept(column) }):
		b.Code = ShiftedValues
		c.addBreak(b, "the columns of %s moved, so values shift in %s", name, r.Target)
	}
}
