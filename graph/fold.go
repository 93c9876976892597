package graph

import (
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// Fold bridges over the tables that drop picks: what fed one of them now feeds what it fed, column by column.
// The result is merged and sorted as by Merge.
func Fold(edges []Edge, drop func(table string) bool) []Edge {
	var links []Link
	for _, edge := range Merge(edges) {
		links = append(links, Link{Edge: edge})
	}
	folded := []Edge{}
	for _, link := range FoldLinks(links, drop) {
		folded = append(folded, link.Edge)
	}
	return folded
}

// A linkSet holds one link per pair of tables, found from either end.
type linkSet struct {
	into, outOf map[string]map[string]*Link
}

func (s linkSet) add(link Link) {
	sum := s.into[link.To][link.From]
	if sum == nil {
		sum = &Link{Edge: Edge{From: link.From, To: link.To}}
		put(s.into, link.To, link.From, sum)
		put(s.outOf, link.From, link.To, sum)
	}
	sum.Columns, sum.Jobs = append(sum.Columns, link.Columns...), append(sum.Jobs, link.Jobs...)
}

func put(ends map[string]map[string]*Link, near, far string, link *Link) {
	if ends[near] == nil {
		ends[near] = map[string]*Link{}
	}
	ends[near][far] = link
}

// take removes the links at one end of a table, and gives them tidy.
func take(table string, near, far map[string]map[string]*Link) map[string]*Link {
	links := near[table]
	delete(near, table)
	for peer, link := range links {
		delete(far[peer], table)
		link.Tidy()
	}
	return links
}

// FoldLinks is Fold for links, whose jobs add up.
func FoldLinks(links []Link, drop func(table string) bool) []Link {
	set := linkSet{map[string]map[string]*Link{}, map[string]map[string]*Link{}}
	var tables []string
	for _, link := range links {
		set.add(link)
		tables = append(tables, link.From, link.To)
	}
	for _, table := range sets.Sorted(tables) {
		if !drop(table) {
			continue
		}
		into, outOf := take(table, set.into, set.outOf), take(table, set.outOf, set.into)
		loop := into[table]
		delete(into, table)
		for _, first := range into {
			first.passThrough(loop)
			for _, second := range outOf {
				set.add(bridge(first, second))
			}
		}
	}
	folded := []Link{}
	for _, ends := range set.into {
		for link := range maps.Values(ends) {
			link.Tidy()
			folded = append(folded, *link)
		}
	}
	slices.SortFunc(folded, func(a, b Link) int { return compareEdges(a.Edge, b.Edge) })
	return folded
}

// passThrough adds to a link what becomes of its columns when its target feeds itself, any number of times.
func (l *Link) passThrough(loop *Link) {
	for size := -1; loop != nil && size != len(l.Columns); l.Tidy() {
		size = len(l.Columns)
		again := bridge(l, loop)
		l.Columns, l.Jobs = append(l.Columns, again.Columns...), again.Jobs
	}
}

// bridge joins two links that meet at a table.
func bridge(first, second *Link) Link {
	return Link{Edge{first.From, second.To, Chain(first.Columns, second.Columns)}, slices.Concat(first.Jobs, second.Jobs)}
}

// Chain gives the column edges from A to B, given those from A to some table and from that table to B.
// Spans are those of the second. The result is unsorted, and may repeat itself.
func Chain(first, second []ColumnEdge) []ColumnEdge {
	var chained, named []ColumnEdge
	feeding := make(map[string][]ColumnEdge, len(first))
	for _, a := range first {
		if a.To == "" { // what chose the rows of the table between chose those of B
			chained = append(chained, ColumnEdge{From: a.From, Kind: a.Kind, Expression: a.Expression})
		} else {
			named, feeding[a.To] = append(named, a), append(feeding[a.To], a)
		}
	}
	for _, b := range second {
		sources := named
		if b.From != AllColumns {
			sources = slices.Concat(feeding[b.From], feeding[AllColumns])
		}
		for _, a := range sources {
			edge := joinAt(a, b)
			if a.CopiesAll() {
				edge.From = b.From
			}
			if b.CopiesAll() {
				edge.To = a.To
			}
			chained = append(chained, edge)
		}
	}
	return chained
}

// kindsByStrength says which kind describes a chain of two.
var kindsByStrength = []Kind{Identity, Transformation, Aggregation, Conditional, Window}

// joinAt joins two column edges that meet at a column. The one that decides the kind gives the expression.
func joinAt(a, b ColumnEdge) ColumnEdge {
	b.From = a.From
	if b.To != "" && slices.Index(kindsByStrength, a.Kind) > slices.Index(kindsByStrength, b.Kind) {
		b.Kind, b.Expression = a.Kind, a.Expression
	}
	return b
}
