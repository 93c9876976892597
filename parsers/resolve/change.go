package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// assigned gives the value of each column of an assignment.
func (t *tracer) assigned(sc *scope, set sql.Assignment) []column {
	values := make([]column, len(set.Columns))
	switch e := set.Value; {
	case len(values) > 1 && e != nil && (e.Kind == sql.Row || isCall(e, "row")) && len(e.Args) == len(values):
		for i, arg := range e.Args {
			values[i] = t.value(sc, arg)
		}
	case len(values) > 1 && e != nil && e.Kind == sql.Subquery:
		rel := t.query(e.Query, sc)
		t.dependOn(sc.result, rel)
		names := make([]string, len(values))
		for i, name := range set.Columns {
			names[i] = name[len(name)-1]
		}
		copy(values, t.columnsOf(t.rename(rel, names, e.Span)))
	default:
		value := t.value(sc, e)
		for i := range values {
			values[i] = value
		}
	}
	return values
}

// byColumn sums the values that go into the same column.
func (t *tracer) byColumn(values []column) []column {
	places := make(map[string]int, len(values))
	var columns []column
	for _, c := range values {
		if i, ok := places[c.name]; ok {
			columns[i] = t.blend(c.name, use{}, columns[i], c)
		} else {
			places[c.name] = len(columns)
			columns = append(columns, c)
		}
	}
	return columns
}

func (t *tracer) update(update *sql.Update) *relation {
	sc := t.newScope(nil, len(update.Tables)+len(update.From))
	t.with(update.With, update.Recursive, sc.parent)
	var targets []source
	if t.dialect.UpdateByAlias && len(update.From) > 0 && len(update.Tables) == 1 && len(update.Tables[0].Table) > 0 {
		t.from(sc, update.From)
		targets = []source{t.changedSource(sc, update.Tables[0].Table, update.Tables[0].Span)}
	} else {
		t.from(sc, update.Tables)
		targets = slices.Clone(sc.sources)
		t.from(sc, update.From)
	}
	if len(targets) == 1 {
		t.noteAssigned(targets[0], update.Set)
	}
	t.shape(sc, filter, update.Where)
	t.shape(sc, sorting, update.OrderBy...)

	var changed []*tableRef
	values := map[*tableRef][]column{}
	if len(t.parsed.Loose) > 0 && len(update.Set) == 0 && len(targets) == 1 && targets[0].relation.table != nil { // the columns that it sets are not known
		changed = append(changed, targets[0].relation.table)
		values[changed[0]] = []column{}
	}
	for _, set := range t.columnAssignments(sc, targets, update.Set) {
		for i, value := range t.assigned(sc, set) {
			target, name := t.assignee(targets, set.Columns[i], spanOfExpr(set.Value))
			if target == nil {
				continue
			}
			if values[target] == nil {
				changed = append(changed, target)
			}
			values[target] = append(values[target], value.as(name))
		}
	}
	for _, target := range changed {
		t.draft(target, t.byColumn(values[target]), sc.result)
	}
	return t.returning(sc, sc.result, update.Returning)
}

// noteAssigned tells that a table of unknown shape owns the columns that are set, for SET n = n + 1 to find.
func (t *tracer) noteAssigned(target source, sets []sql.Assignment) {
	for _, set := range sets {
		if name := set.Columns[0]; isOpenTable(target) {
			t.named(target.relation.table, name[len(name)-1])
		}
	}
}

func spanOfExpr(e *sql.Expr) sql.Span {
	if e == nil {
		return sql.Span{}
	}
	return e.Span
}

// changedSource finds the entry of FROM that UPDATE or DELETE names, by its alias or its table; or else adds it.
func (t *tracer) changedSource(sc *scope, name sql.Name, at sql.Span) source {
	if src := sc.source(name); src != nil {
		return *src
	}
	written := t.qualify(name).written
	for _, src := range sc.sources {
		if src.relation.table != nil && src.relation.table.written == written {
			return src
		}
	}
	t.addSource(sc, &sql.Source{Table: name, Span: at})
	if len(sc.sources) == 0 {
		return source{relation: t.derive(nil, nil)}
	}
	return sc.sources[len(sc.sources)-1]
}

// assignee finds the table and column on the left of an assignment.
func (t *tracer) assignee(targets []source, name sql.Name, at sql.Span) (*tableRef, string) {
	column := name[0] // and then perhaps its fields
	for n := min(len(name)-1, 3); n > 0; n-- {
		if i := slices.IndexFunc(targets, func(src source) bool { return src.answersTo(name[:n]) }); i >= 0 {
			targets, column = targets[i:i+1], name[n]
			break
		}
	}
	if len(targets) == 0 {
		return nil, ""
	}
	owner := slices.IndexFunc(targets, func(src source) bool { return src.relation.position(column) >= 0 })
	if owner < 0 {
		owner = max(0, slices.IndexFunc(targets, isOpenTable))
		if slices.ContainsFunc(targets[owner+1:], isOpenTable) {
			t.warn(graph.GapAmbiguousColumn, column, at, "column "+column+" could be in more than one of the joined tables; "+
				"it is taken to be in the first")
		}
	}
	rel := targets[owner].relation
	if rel.table != nil {
		t.checkWritten(rel.table, column, at)
		return rel.table, column
	}
	// A CTE or subquery is changed through the table behind it.
	if c, ok := t.columnOf(rel, column, at); ok && len(c.origins) > 0 {
		l := t.leaves[c.origins[0].column]
		return l.table, l.name
	}
	t.warn(graph.GapUnknownColumn, column, at, "no table here has a column "+column)
	return nil, ""
}

// tableBehind gives the table that changing a source's rows changes, or nil.
func (t *tracer) tableBehind(src source) *tableRef {
	if src.relation.table != nil {
		return src.relation.table
	}
	for _, c := range src.relation.columns {
		if len(c.origins) > 0 && c.origins[0].kind == identity {
			return t.leaves[c.origins[0].column].table
		}
	}
	t.warn(graph.GapUnsupported, "", sql.Span{}, "the table that this statement changes is not known")
	return nil
}

func (t *tracer) delete(del *sql.Delete) *relation {
	sc := t.newScope(nil, len(del.From))
	t.with(del.With, del.Recursive, sc.parent)
	t.from(sc, del.From)
	targets := slices.Clone(sc.sources[:min(1, len(sc.sources))])
	if len(del.Targets) > 0 {
		targets = targets[:0]
	}
	for _, name := range del.Targets {
		targets = append(targets, t.changedSource(sc, name, sql.Span{}))
	}
	t.shape(sc, filter, del.Where)
	t.shape(sc, sorting, del.OrderBy...)
	for _, src := range targets {
		if target := t.tableBehind(src); target != nil {
			rows, empties := sc.result, target.temporary != nil && emptiesItsTable(del, t.parsed.Text)
			if empties {
				rows = t.derive(nil, nil)
			}
			t.draft(target, nil, rows).replaces = empties
		}
	}
	return t.returning(sc, sc.result, del.Returning)
}

// emptiesItsTable reports whether a DELETE has nothing after the name of its one table but an alias.
func emptiesItsTable(del *sql.Delete, text string) bool {
	if len(del.From) != 1 || del.Where != nil || del.From[0].Table == nil {
		return false
	}
	before, after := strings.Fields(text[:del.From[0].Start]), strings.Fields(text[del.From[0].End:])
	return len(before) <= 2 && !strings.Contains(text[:del.From[0].Start], "(") && len(after) <= 1
}

func (t *tracer) merge(merge *sql.Merge) *relation {
	sc := t.newScope(nil, 1+len(merge.Using))
	t.with(merge.With, false, sc.parent)
	t.from(sc, []*sql.Source{merge.Target})
	if len(sc.sources) == 0 {
		return sc.result
	}
	// WHEN NOT MATCHED has no target row, so its bare names are the source's.
	unmatched := t.newScope(sc, len(merge.Using))
	t.from(unmatched, merge.Using)
	t.dependOn(sc.result, unmatched.result)
	sc.sources = append(sc.sources, unmatched.sources...)
	t.shape(sc, join, merge.On)
	t.joinOnKeys(sc, merge.Keys, merge.Target.Span)
	target := t.tableBehind(sc.sources[0])
	if target == nil {
		return sc.result
	}

	var values []column
	for _, action := range merge.Actions {
		own := sc
		if action.Insert {
			own = unmatched
		}
		t.noteAssigned(sc.sources[0], action.Set)
		t.shape(own, filter, action.Conditions...)
		switch {
		case action.Star:
			mark := len(t.outputs)
			t.star(unmatched, &sql.Expr{Kind: sql.Star, Span: action.Span, Extra: action.Except})
			for _, c := range t.fillByName(target, t.takeColumns(mark)) {
				if target.isOpen() || merge.Evolves || c.isStar() || target.position(c.name) >= 0 {
					values = append(values, c)
				}
			}
		case action.Insert:
			items := make([]sql.Item, len(action.Values))
			for i, e := range action.Values {
				items[i].Expr = e
			}
			spec := &sql.Target{Span: action.Span, Table: sql.Name{target.written}, Columns: action.Columns}
			values = append(values, t.fill(target, spec, t.items(own, items), false)...)
		}
		for _, set := range action.Set {
			for i, value := range t.assigned(own, set) {
				if _, name := t.assignee(sc.sources[:1], set.Columns[i], spanOfExpr(set.Value)); name != "" {
					values = append(values, value.as(name))
				}
			}
		}
	}
	t.draft(target, t.byColumn(values), sc.result)
	return t.returning(sc, sc.result, merge.Returning)
}
