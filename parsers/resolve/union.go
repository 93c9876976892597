package resolve

import (
	"slices"
	"strconv"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// setOperation traces UNION, INTERSECT and EXCEPT. The first branch names the columns.
func (t *tracer) setOperation(sc *scope, branches []sql.Branch) {
	var merged union
	subtracting := false
	for i, branch := range branches {
		rel := t.query(branch.Query, sc.parent)
		if i > 0 && !branch.All {
			t.rowRule(sc.result, "set operation "+strconv.Itoa(int(branch.Op)), nil)
		}
		t.dependOn(sc.result, rel)
		// INTERSECT binds tighter, so in a EXCEPT b INTERSECT c, c is subtracted too.
		subtracting = branch.Op == sql.Except || subtracting && branch.Op == sql.Intersect
		if !subtracting {
			if t.keepsUses() && (!branch.ByName || !branch.All) {
				t.needOutputs(rel) // without one, the branches no longer line up
			}
			merged.add(t, t.columnsOf(rel), branch.ByName)
			continue
		}
		mark := len(t.pending)
		for _, c := range t.columnsOf(rel) {
			t.push(c.origins, use{kind: filter, span: spanOf(c)})
		}
		t.shapeRows(sc.result, mark)
	}
	sc.result.columns = merged.columns(t)
}

func spanOf(c column) sql.Span {
	if len(c.origins) == 0 {
		return sql.Span{}
	}
	return c.origins[0].span
}

// A union gathers, for each output of a set operation, the column that each branch gives it.
type union struct {
	heads    []column
	branches [][]column // lined up with heads; shorter ones lack the last
}

func (u *union) add(t *tracer, columns []column, byName bool) {
	t.spend(len(columns))
	switch {
	case u.branches == nil:
		u.heads = columns
	case byName:
		columns = u.byName(t, columns)
	case firstStar(columns) < len(columns) || firstStar(u.heads) < len(u.heads):
		columns = u.withStars(t, columns)
	case len(columns) != len(u.heads):
		t.warn(graph.GapColumnCount, "", spanOf(t.blend("", use{}, columns...)), "the branches of a set operation have "+
			strconv.Itoa(len(u.heads))+" and "+strconv.Itoa(len(columns))+" columns")
	}
	u.branches = append(u.branches, columns)
}

// byName orders a branch's columns as the heads are, and adds those that are new.
func (u *union) byName(t *tracer, columns []column) []column {
	heads := t.derive(nil, u.heads)
	for _, c := range columns {
		if heads.position(c.name) < 0 {
			u.heads = append(slices.Clip(u.heads), column{name: c.name})
		}
	}
	return t.pairByName(u.heads, columns)
}

// pairByName gives, for each head, the column of its name.
func (t *tracer) pairByName(heads, columns []column) []column {
	t.spend(len(heads))
	branch, paired := t.derive(nil, columns), t.columns.Make(len(heads))
	stars := t.stars(branch, nil)
	for i, head := range heads {
		switch position := branch.position(head.name); {
		case head.isStar() && len(stars) > 1:
			paired[i], stars = stars[0], stars[1:]
		case position >= 0:
			paired[i] = columns[position]
		case len(stars) == 1:
			paired[i] = stars[0]
			paired[i].unsettled = true
		}
	}
	return paired
}

// withStars lines a branch up where it or the heads have a star of unknown width: by position at both ends, and by
// name between. A branch without a star tells what the heads' star stands for.
func (u *union) withStars(t *tracer, columns []column) []column {
	head, tail := min(firstStar(columns), firstStar(u.heads)), 0
	for tail < min(len(columns), len(u.heads))-head &&
		!columns[len(columns)-1-tail].isStar() && !u.heads[len(u.heads)-1-tail].isStar() {
		tail++
	}
	middle := func(list []column) []column { return list[head : len(list)-tail] }
	replaced := func(list, between []column) []column {
		return slices.Concat(list[:head], between, list[len(list)-tail:])
	}
	if firstStar(columns) < len(columns) {
		return replaced(columns, t.pairByName(middle(u.heads), middle(columns)))
	}
	for i, branch := range u.branches {
		if len(branch) == len(u.heads) {
			u.branches[i] = replaced(branch, t.pairByName(middle(columns), middle(branch)))
		}
	}
	u.heads = replaced(u.heads, middle(columns))
	return columns
}

func (u *union) columns(t *tracer) []column {
	columns := t.columns.Make(len(u.heads))
	for i, head := range u.heads {
		mark := len(t.pending)
		head.formula = 0
		for _, branch := range u.branches {
			if i < len(branch) {
				t.push(t.likeHead(branch[i], u.heads[i]).origins, use{})
				head.unsettled = head.unsettled || branch[i].unsettled
				head.formula = combine(head.formula, branch[i].formula)
			}
		}
		head.origins = t.take(mark)
		columns[i] = head
	}
	return columns
}

// likeHead gives a branch's struct the fields of the first branch's.
func (t *tracer) likeHead(c, head column) column {
	if head.shape == 0 && c.shape == 0 {
		return c
	}
	if names := t.fieldsOf(head); names != nil {
		return t.withFields(c, names)
	}
	if t.fields.shapes[c.shape-1].made {
		return t.mixedUp(c)
	}
	return c
}
