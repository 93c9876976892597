package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A Spot is a column in a drawing, or a field of one. With no column it is the choice of the table's rows.
type Spot struct {
	Table  string `json:"table"`
	Column string `json:"column"`
	Field  string `json:"field,omitempty"`
}

// A Trail is all in a drawing that feeds one column, and all that the column feeds.
type Trail struct {
	Start Spot         `json:"start"`
	Spots []Spot       `json:"spots"`
	Edges []graph.Edge `json:"edges"` // each with the column edges that were followed, without their expressions
}

// A TrailQuery asks for a Trail among edges that need not be stored. It follows them as Walk does.
type TrailQuery struct {
	Edges    []graph.Edge `json:"edges"`
	Start    Spot         `json:"start"`
	Indirect bool         `json:"indirect,omitempty"`
	// Listed has, for each part of a statement, the columns that a copy of all columns does not stand for.
	Listed map[string][]string `json:"listed,omitempty"`
}

// Follow gives the trail.
func (q TrailQuery) Follow() *Trail {
	f := follower{TrailQuery: q, listed: map[Spot]bool{}, lit: map[Spot]bool{}, crossed: map[int]map[graph.ColumnEdge]bool{}}
	for table, columns := range q.Listed {
		for _, column := range columns {
			f.listed[Spot{Table: table, Column: column}] = true
		}
	}
	f.walk(graph.Upstream)
	f.walk(graph.Downstream)
	trail := &Trail{Start: q.Start, Edges: []graph.Edge{}}
	trail.Spots = slices.SortedFunc(maps.Keys(f.lit), func(a, b Spot) int {
		return cmp.Or(strings.Compare(a.Table, b.Table), compareParts(part{a.Column, a.Field}, part{b.Column, b.Field}))
	})
	for _, i := range slices.Sorted(maps.Keys(f.crossed)) {
		edge := graph.Edge{From: q.Edges[i].From, To: q.Edges[i].To, Columns: slices.Collect(maps.Keys(f.crossed[i]))}
		edge.Tidy()
		trail.Edges = append(trail.Edges, edge)
	}
	return trail
}

// everyColumn is reached in a table whose rows are chosen. Unlike graph.AllColumns, it takes in the listed ones.
const everyColumn = "\x00"

type follower struct {
	TrailQuery
	listed, lit map[Spot]bool
	starting    []map[string][]graph.ColumnEdge   // of each edge, by the column at their near end
	crossed     map[int]map[graph.ColumnEdge]bool // by the place of the edge
}

// plainly gives a column edge without what tells how it is written.
func plainly(c graph.ColumnEdge) graph.ColumnEdge {
	return graph.ColumnEdge{From: c.From, FromField: c.FromField, To: c.To, ToField: c.ToField, Kind: c.Kind}
}

func (f *follower) walk(direction graph.Direction) {
	leaving := map[string][]int{}
	f.starting = make([]map[string][]graph.ColumnEdge, len(f.Edges))
	for i, edge := range f.Edges {
		near, _ := direction.Ends(edge.From, edge.To)
		leaving[near], f.starting[i] = append(leaving[near], i), map[string][]graph.ColumnEdge{}
		for _, c := range edge.Columns {
			column, _ := direction.Ends(c.From, c.To)
			f.starting[i][column] = append(f.starting[i][column], c)
		}
	}
	met, waiting := map[Spot]bool{f.Start: true}, []Spot{f.Start}
	reach := func(spot Spot) {
		if !met[spot] {
			met[spot], waiting = true, append(waiting, spot)
		}
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if waiting[0].Column != everyColumn {
			f.lit[waiting[0]] = true
		}
		for _, i := range leaving[waiting[0].Table] {
			f.cross(i, waiting[0], direction, reach)
		}
	}
}

func (f *follower) cross(place int, at Spot, direction graph.Direction, reach func(Spot)) {
	edge := &f.Edges[place]
	_, peer := direction.Ends(edge.From, edge.To)
	note := func() map[graph.ColumnEdge]bool {
		if f.crossed[place] == nil {
			f.crossed[place] = map[graph.ColumnEdge]bool{}
		}
		return f.crossed[place]
	}
	countsRows := len(edge.Columns) == 0
	if f.Indirect && peer != at.Table && (at.Column == "" || countsRows && direction == graph.Upstream) {
		if reach(Spot{Table: peer}); countsRows {
			note()
		}
		if countsRows && direction == graph.Downstream {
			reach(Spot{Table: peer, Column: everyColumn})
		}
	}
	candidates := edge.Columns
	if own := f.starting[place]; at.Column != everyColumn && at.Column != graph.AllColumns {
		candidates = slices.Concat(own[at.Column], own[graph.AllColumns], own[""])
	}
	for _, c := range candidates {
		far, leads := f.across(edge, c, at, direction)
		if !leads || !f.Indirect && !c.Kind.IsValue() {
			continue
		}
		note()[plainly(c)] = true
		f.lit[Spot{edge.From, c.From, c.FromField}], f.lit[Spot{edge.To, c.To, c.ToField}] = true, true
		if reach(Spot{peer, far.column, far.field}); far.column == "" {
			reach(Spot{Table: peer, Column: everyColumn})
		}
	}
}

// across gives the far end of a column edge, if the edge carries what is at a spot.
func (f *follower) across(edge *graph.Edge, c graph.ColumnEdge, at Spot, direction graph.Direction) (_ part, leads bool) {
	near, far := direction.Ends(c.From, c.To)
	switch {
	case near == "":
		at.Field = ""
	case at.Column == "":
		return part{}, false
	case c.CopiesAll():
		far = at.Column
		if f.listed[Spot{Table: edge.To, Column: far}] && far != graph.AllColumns {
			return part{}, false
		}
	case near == graph.AllColumns || at.Column == everyColumn:
		at.Field = ""
	case at.Column == graph.AllColumns && !f.listed[Spot{Table: at.Table, Column: near}]:
	case near != at.Column:
		return part{}, false
	}
	field, leads := c.FollowField(direction, at.Field)
	return part{far, field}, leads
}

// narrow leaves of a view nothing but its trail.
func (v *View) narrow() {
	lit, crossed := map[Spot]bool{}, map[[2]string][]graph.ColumnEdge{}
	for _, spot := range v.Trail.Spots {
		lit[Spot{Table: spot.Table}], lit[Spot{Table: spot.Table, Column: spot.Column}] = true, true
	}
	for _, edge := range v.Trail.Edges {
		crossed[[2]string{edge.From, edge.To}] = edge.Columns
	}
	v.Tables = slices.DeleteFunc(v.Tables, func(card ViewCard) bool { return !lit[Spot{Table: card.Name}] })
	for i := range v.Tables {
		card := &v.Tables[i]
		card.Unseen = graph.Degree{}
		card.Columns = slices.DeleteFunc(slices.Clone(card.Columns), func(c graph.Column) bool { return !lit[Spot{Table: card.Name, Column: c.Name}] })
	}
	v.Edges = slices.DeleteFunc(v.Edges, func(link ViewLink) bool {
		_, isCrossed := crossed[[2]string{link.From, link.To}]
		return !isCrossed
	})
	for i := range v.Edges {
		followed := crossed[[2]string{v.Edges[i].From, v.Edges[i].To}]
		v.Edges[i].keepColumns(func(c graph.ColumnEdge) bool { return slices.Contains(followed, plainly(c)) })
	}
}
