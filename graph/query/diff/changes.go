package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

func (c *comparison) compareTable(name string) (Table, bool) {
	before, after := c.old.table(name), c.new.table(name)
	result := Table{Name: name, Status: Changed, OnlyRead: !before.isOwned() && !after.isOwned(), Changes: []Change{}}
	switch {
	case c.old.tables[name] == nil:
		result.Status = Added
	case c.new.tables[name] == nil, before.declarer != nil && !after.isOwned():
		result.Status = Removed
	case before.declarer != nil || after.declarer != nil:
		result.Changes = append(result.Changes, compareShapes(before, after)...)
	}
	if !sameWriters(name, before.writers, after.writers) {
		result.Changes = append(result.Changes, compareFeeds(feedsOf(name, before), feedsOf(name, after))...)
		result.Changes = append(result.Changes, reordered(before, after)...)
	}
	return result, result.Status != Changed || len(result.Changes) > 0 || before.isFilled() != after.isFilled()
}

func compareShapes(before, after *table) []Change {
	var changes []Change
	var keptBefore, keptAfter []string
	for _, column := range before.shape {
		if after.position(column.Name) < 0 {
			changes = append(changes, Change{Kind: ColumnRemoved, Column: column.Name, Old: column.Type, Place: cmp.Or(after.origin(), before.origin())})
		} else {
			keptBefore = append(keptBefore, column.Name)
		}
	}
	for _, column := range after.shape {
		was := before.position(column.Name)
		if was < 0 {
			changes = append(changes, Change{Kind: ColumnAdded, Column: column.Name, New: column.Type, Place: after.origin()})
			continue
		}
		keptAfter = append(keptAfter, column.Name)
		if old := before.shape[was]; old.Partition != column.Partition || old.Required != column.Required {
			changes = append(changes, Change{Kind: TypeChanged, Column: column.Name, Old: described(old), New: described(column), Place: after.origin()})
		} else if old := old.Type; old != "" && column.Type != "" && plain(old) != plain(column.Type) {
			changes = append(changes, Change{Kind: TypeChanged, Column: column.Name, Old: old, New: column.Type, Place: after.origin()})
		}
	}
	for _, name := range moved(keptBefore, keptAfter) {
		changes = append(changes, Change{
			Kind: ColumnMoved, Column: name, Place: after.origin(),
			Old: strconv.Itoa(before.position(name) + 1), New: strconv.Itoa(after.position(name) + 1),
		})
	}
	return changes
}

func described(column graph.Column) string {
	text := column.Type
	if column.Required {
		text += " not null"
	}
	if column.Partition {
		text += " (partition)"
	}
	return strings.TrimSpace(text)
}

// reordered finds the items that changed places in an insert by position into a table whose columns are not known.
func reordered(before, after *table) []Change {
	if len(after.shape) > 0 || len(before.writers) != 1 || len(after.writers) != 1 ||
		!slices.ContainsFunc(after.writers[0].job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapUnknownSchema && gap.Subject == after.name }) {
		return nil
	}
	var names []string
	was := before.written()
	for from, now := range after.written() {
		names = append(names, moved(sharedWith(was[from], now), sharedWith(now, was[from]))...)
	}
	slices.Sort(names)
	var changes []Change
	for _, name := range slices.Compact(names) {
		changes = append(changes, Change{Kind: ColumnMoved, Column: name, Place: after.writers[0].place()})
	}
	return changes
}

func sharedWith(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(others, name) })
}

// moved gives the fewest names that must move to turn one order into the other: those outside a longest run that
// both have in common.
func moved(before, after []string) []string {
	var ends []int // for each length, the index in after that ends the best run so far
	previous, rank := make([]int, len(after)), make([]int, len(after))
	for i, name := range after {
		rank[i] = slices.Index(before, name)
		length, _ := slices.BinarySearchFunc(ends, rank[i], func(end, wanted int) int { return rank[end] - wanted })
		if previous[i] = -1; length > 0 {
			previous[i] = ends[length-1]
		}
		ends = slices.Replace(ends, length, min(length+1, len(ends)), i)
	}
	names := slices.Clone(after)
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
			names = slices.Delete(names, i, i+1)
		}
	}
	return names
}

// plain drops spacing and letter case.
func plain(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

// sameWriters is the quick test that most tables pass.
func sameWriters(name string, before, after []step) bool {
	return slices.EqualFunc(before, after, func(a, b step) bool {
		return maps.Equal(a.job.Formulas[name], b.job.Formulas[name]) && slices.EqualFunc(a.Edges, b.Edges, func(a, b graph.Edge) bool {
			return a.From == b.From && slices.Equal(a.Columns, b.Columns)
		})
	})
}

// feeds is all that the writers of one table put into it.
type feeds struct {
	tables  map[string]Place
	edges   map[columnEdge]Place
	columns map[string]*filling // "" for the conditions on its rows
}

type columnEdge struct {
	to, from, fromColumn string
	kind                 graph.Kind
}

type filling struct {
	place    Place
	formulas map[uint64]bool
	texts    map[string]string // as written, by their plain form
	unhashed bool              // some writer has no formula for it
}

func feedsOf(name string, t *table) feeds {
	f := feeds{map[string]Place{}, map[columnEdge]Place{}, map[string]*filling{}}
	for _, s := range t.writers {
		fill := func(column string) *filling {
			if f.columns[column] == nil {
				f.columns[column] = &filling{place: s.place(), formulas: map[uint64]bool{}, texts: map[string]string{}}
			}
			return f.columns[column]
		}
		formulas := s.job.Formulas[name]
		for column, formula := range formulas {
			fill(column).formulas[formula] = true
		}
		for _, edge := range s.Edges {
			if !edge.OnlyPicksRows() {
				f.tables[edge.From] = s.place()
			}
			for _, column := range edge.Columns {
				f.edges[columnEdge{column.To, edge.From, column.From, column.Kind}] = s.place()
				text, to := cmp.Or(column.Expression, column.From), fill(column.To)
				if _, hashed := formulas[column.To]; !hashed {
					to.unhashed = true
				}
				if column.To != "" {
					to.texts[plain(text)] = strings.Join(strings.Fields(text), " ")
				}
			}
		}
	}
	return f
}

func (f *filling) equals(other *filling) bool {
	sameTexts := maps.EqualFunc(f.texts, other.texts, func(string, string) bool { return true })
	return maps.Equal(f.formulas, other.formulas) && (sameTexts || !f.unhashed && !other.unhashed)
}

// textsBeside gives the expressions that other lacks, or all if there is none.
func (f *filling) textsBeside(other *filling) string {
	own := maps.Clone(f.texts)
	if maps.DeleteFunc(own, func(key, _ string) bool { return other.texts[key] != "" }); len(own) == 0 {
		own = f.texts
	}
	return strings.Join(slices.Sorted(maps.Values(own)), "; ")
}

func compareFeeds(before, after feeds) []Change {
	changes := slices.Concat(onlyIn(before, after, EdgeRemoved, ColumnEdgeRemoved), onlyIn(after, before, EdgeAdded, ColumnEdgeAdded))
	for _, column := range sortedUnion(before.columns, after.columns) {
		old, now := before.columns[column], after.columns[column]
		switch {
		case old == nil || now == nil || old.equals(now):
		case column == "":
			changes = append(changes, Change{Kind: ConditionChanged, Place: now.place})
		default:
			changes = append(changes, Change{Kind: ExpressionChanged, Column: column, Old: old.textsBeside(now), New: now.textsBeside(old), Place: now.place})
		}
	}
	return changes
}

// onlyIn lists the edges that one side has and the other lacks.
func onlyIn(one, other feeds, tableKind, columnKind string) []Change {
	var changes []Change
	for from, place := range one.tables {
		if _, both := other.tables[from]; !both {
			changes = append(changes, Change{Kind: tableKind, From: from, Place: place})
		}
	}
	for edge, place := range one.edges {
		if !other.has(edge) {
			changes = append(changes, Change{Kind: columnKind, Column: edge.to, From: edge.from, FromColumn: edge.fromColumn, EdgeKind: edge.kind, Place: place})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Column, b.Column), cmp.Compare(a.FromColumn, b.FromColumn), cmp.Compare(a.EdgeKind, b.EdgeKind))
	})
	return changes
}

// has takes the value kinds for one: a copy that becomes a sum is a changed expression, not another edge.
func (f feeds) has(edge columnEdge) bool {
	kinds := []graph.Kind{edge.kind}
	if edge.kind.IsValue() {
		kinds = []graph.Kind{graph.Identity, graph.Transformation, graph.Aggregation, graph.Conditional}
	}
	return slices.ContainsFunc(kinds, func(kind graph.Kind) bool {
		edge.kind = kind
		_, found := f.edges[edge]
		return found
	})
}
