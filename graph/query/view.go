package query

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Scope says which tables to draw around one.
type Scope struct {
	Table      string
	Directions []graph.Direction
	Depth      int // 0 for all
	Limit      int // tables on each side
	Grown      []Growth
	Hide       func(table string) bool // those to bridge over, which count towards neither depth nor limit; may be nil

	Column, ColumnOf string // a column whose path is drawn too, and its table
	PathOnly         bool   // nothing but that path
	Indirect         bool
	Routines         bool  // tell which jobs are routines, and what calls them
	Columns          *bool // whether to give columns; nil leaves it to the size of the drawing
}

// A Growth adds a few more neighbours of one table.
type Growth struct {
	Table     string
	Direction graph.Direction
}

// A View is the drawing of a Scope.
type View struct {
	Table     string        `json:"table"` // as the store spells it
	Tables    []ViewCard    `json:"tables"`
	Edges     []ViewLink    `json:"edges"`
	Columns   bool          `json:"columns"`
	Followed  *ColumnPath   `json:"followed,omitempty"` // unless the table has no such column
	Trail     *Trail        `json:"trail,omitempty"`    // of that column, among the edges that are drawn
	Routines  []ViewRoutine `json:"routines,omitempty"`
	Truncated bool          `json:"truncated"`       // a table that the scope asks for is not drawn
	Hidden    int           `json:"hidden"`          // how many tables next to the drawn ones are bridged over
	AsOf      *store.Dated  `json:"asOf,omitempty"`  // if it is of the past
	Since     *store.Dated  `json:"since,omitempty"` // the date that its changes are marked against
}

// A ViewCard is a table in a View.
type ViewCard struct {
	Card
	Unseen   graph.Degree `json:"unseen"`                                        // its neighbours that are not drawn
	Visiting bool         `json:"visiting,omitempty"`                            // only the followed column leads to it
	Change   graph.Change `json:"change,omitempty" enum:"added,removed,changed"` // between two dates; changed if only its columns differ

	Owners []string  `json:"owners,omitempty"`
	Tagged []TagMark `json:"tagged,omitempty"` // for the tag that is asked for
}

// A ColumnPath describes the column that a View follows.
type ColumnPath struct {
	Table   string `json:"table"`
	Column  string `json:"column"`
	Field   string `json:"field,omitempty"`
	Tables  int    `json:"tables"`  // the others on its path
	Shaped  int    `json:"shaped"`  // those that it joins, filters, groups or sorts, where its path leaves them out
	Queries int    `json:"queries"` // the statements that read it and write nothing from it
}

const (
	mostTablesDrawn       = 1500
	mostTablesHidden      = 5000
	mostTablesWithColumns = 60
	tablesPerGrowth       = 12
)

type viewer struct {
	Scope
	ix     *store.Index
	kept   []*store.Vertex        // never hidden
	drawn  map[*store.Vertex]bool // false for a table that is only visiting
	hidden map[*store.Vertex]bool
	view   View
}

// Draw picks the tables of a scope, and gives them with every edge between them.
func Draw(ctx context.Context, r store.Reader, scope Scope) (*View, error) {
	return store.Ask(ctx, r, func(ix *store.Index) (*View, error) {
		start, err := ix.LookUp(ctx, scope.Table)
		if err != nil {
			return nil, err
		}
		v := &viewer{Scope: scope, ix: ix, kept: []*store.Vertex{start}, drawn: map[*store.Vertex]bool{}, hidden: map[*store.Vertex]bool{}}
		v.view.Table = start.Name
		path, beyond, err := v.followColumn(ctx)
		if err != nil {
			return nil, err
		}
		v.PathOnly = v.PathOnly && path != nil
		v.view.Columns = true
		if !v.PathOnly {
			if err := v.pick(ctx, start); err != nil {
				return nil, err
			}
		}
		for _, n := range path {
			if _, drawn := v.drawn[n]; !drawn && !v.isHidden(n) && len(v.drawn) < mostTablesDrawn {
				v.drawn[n] = v.PathOnly
			}
		}
		v.view.Truncated = v.view.Truncated || slices.ContainsFunc(beyond, v.isUndrawn) ||
			slices.ContainsFunc(path, func(n *store.Vertex) bool { return v.isUndrawn(n) && !v.isHidden(n) })
		for i := 0; !v.PathOnly && err == nil && i < len(v.Directions); i++ {
			err = v.spread(ctx, start, v.Directions[i], v.passDrawn)
		}
		if err != nil {
			return nil, err
		}
		return &v.view, v.describe(ctx)
	})
}

func (v *viewer) isHidden(n *store.Vertex) bool {
	return v.Hide != nil && !slices.Contains(v.kept, n) && v.Hide(n.Name)
}

func (v *viewer) isUndrawn(n *store.Vertex) bool {
	_, drawn := v.drawn[n]
	return !drawn
}

// pick takes the nearest tables on each side, and then those that the user has asked for.
func (v *viewer) pick(ctx context.Context, start *store.Vertex) error {
	v.drawn[start] = true
	take := func(tables []*store.Vertex, room int) []*store.Vertex {
		tables = tables[:max(0, min(len(tables), room, mostTablesDrawn-len(v.drawn)))]
		for _, n := range tables {
			v.drawn[n] = true
		}
		return tables
	}
	for _, direction := range v.Directions {
		room := v.Limit
		err := v.spread(ctx, start, direction, func(level []*store.Vertex) []*store.Vertex {
			level = take(level, room)
			room -= len(level)
			return level
		})
		if err != nil {
			return err
		}
	}
	if v.view.Columns = v.Column != "" || len(v.drawn) <= mostTablesWithColumns; v.Columns != nil {
		v.view.Columns = *v.Columns
	}
	for _, growth := range v.Grown {
		// A link may outlive a name in it, and the rest is still worth drawing.
		named, err := v.ix.Named(ctx, []string{growth.Table}, store.TableKeys...)
		if err == nil {
			named, err = v.neighbours(ctx, named, growth.Direction)
		}
		if err != nil {
			return err
		}
		take(slices.DeleteFunc(named, func(n *store.Vertex) bool { return !v.isUndrawn(n) }), tablesPerGrowth)
	}
	return nil
}

// passDrawn goes on from the drawn tables of a level, and notes whether it has others.
func (v *viewer) passDrawn(level []*store.Vertex) []*store.Vertex {
	v.view.Truncated = v.view.Truncated || slices.ContainsFunc(level, v.isUndrawn)
	return slices.DeleteFunc(level, v.isUndrawn)
}

// spread goes level by level as far as the depth, on from those of each level's new tables that pass gives.
func (v *viewer) spread(ctx context.Context, start *store.Vertex, direction graph.Direction, pass func([]*store.Vertex) []*store.Vertex) error {
	met := map[*store.Vertex]bool{start: true}
	for level, distance := []*store.Vertex{start}, 1; len(level) > 0 && (v.Depth <= 0 || distance <= v.Depth); distance++ {
		next, err := v.neighbours(ctx, level, direction)
		if err != nil {
			return err
		}
		next = slices.DeleteFunc(next, func(n *store.Vertex) bool { return met[n] })
		for _, n := range next {
			met[n] = true
		}
		level = pass(next)
	}
	return nil
}

// neighbours gives, by name, the other tables that are next to some, or behind nothing but hidden ones.
func (v *viewer) neighbours(ctx context.Context, tables []*store.Vertex, direction graph.Direction) ([]*store.Vertex, error) {
	var found []*store.Vertex
	met := placesOf(tables)
	for len(tables) > 0 {
		if err := v.ix.Complete(ctx, tables, store.ArcKeys[direction]); err != nil {
			return nil, err
		}
		var behind []*store.Vertex
		for _, n := range tables {
			for _, a := range n.Arcs[direction] {
				if _, known := met[a.Peer]; known {
					continue
				}
				met[a.Peer] = refused
				switch peer := n.Peer(a); {
				case !v.hidden[peer] && !v.isHidden(peer):
					found = append(found, peer)
				case v.hidden[peer] || len(v.hidden) < mostTablesHidden:
					v.hidden[peer], behind = true, append(behind, peer)
				default:
					v.view.Truncated = true
				}
			}
		}
		tables = behind
	}
	slices.SortFunc(found, store.CompareVertices)
	return found, nil
}

// followColumn gives the tables on the column's path, and those that its limit cut off.
func (v *viewer) followColumn(ctx context.Context) (path, beyond []*store.Vertex, err error) {
	if v.Column == "" {
		return nil, nil, nil
	}
	question := Query{Table: v.ColumnOf, Column: v.Column, Direction: graph.Downstream, Depth: 1, Indirect: true}
	near := &walk{ix: v.ix, Query: question}
	if err := near.follow(ctx); errors.Is(err, store.ErrNotFound) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	start := near.nodes[0]
	followed := &ColumnPath{Table: start.Name, Column: near.starts[0].column, Field: near.starts[0].field}
	for _, link := range near.Edges {
		if !v.Indirect && slices.ContainsFunc(link.Columns, func(edge graph.ColumnEdge) bool { return !edge.Kind.IsValue() }) {
			followed.Shaped++
		}
	}
	followed.Queries, _ = countStatements(slices.DeleteFunc(usesOf(near.nodes[:1], near.starts), func(u Usage) bool { return u.How != graph.Select }))

	question.Depth, question.Indirect, question.Limit = 0, v.Indirect, 2*v.Limit
	for _, question.Direction = range [...]graph.Direction{graph.Upstream, graph.Downstream} {
		w := &walk{ix: v.ix, Query: question, brief: true}
		if err := w.follow(ctx); err != nil {
			return nil, nil, err
		}
		path = append(path, w.nodes...)
		for number, place := range w.places {
			if place == refused {
				beyond = append(beyond, v.ix.Vertex(number))
			}
		}
	}
	followed.Tables = len(placesOf(path)) - 1
	v.view.Followed, v.kept = followed, append(v.kept, start)
	return path, beyond, nil
}

// describe fills in the cards and the edges.
func (v *viewer) describe(ctx context.Context) error {
	drawn := slices.SortedFunc(maps.Keys(v.drawn), store.CompareVertices)
	degrees, err := v.ix.Describe(ctx, drawn)
	if err != nil {
		return err
	}
	v.view.Tables = make([]ViewCard, len(drawn))
	for i, n := range drawn {
		card := ViewCard{Card: cardOf(n, v.view.Columns), Visiting: !v.drawn[n]}
		card.Degree = degrees[i]
		for direction, unseen := range [...]*int{graph.Upstream: &card.Unseen.Upstream, graph.Downstream: &card.Unseen.Downstream} {
			if v.Hide == nil && graph.Direction(direction) == graph.Downstream { // without fetching all that read a hub
				*unseen = card.Downstream - len(slices.DeleteFunc(n.Peers(graph.Downstream), func(p *store.Vertex) bool { return p == n || v.isUndrawn(p) }))
				continue
			}
			neighbours, err := v.neighbours(ctx, drawn[i:i+1], graph.Direction(direction))
			if err != nil {
				return err
			}
			*unseen = len(slices.DeleteFunc(neighbours, func(n *store.Vertex) bool { return !v.isUndrawn(n) }))
		}
		v.view.Tables[i] = card
	}
	all := slices.Concat(drawn, slices.SortedFunc(maps.Keys(v.hidden), store.CompareVertices))
	if err := v.ix.Complete(ctx, all, store.ByWrite); err != nil {
		return err
	}
	v.view.Hidden, v.view.Edges = len(v.hidden), v.links(all)
	if v.view.Followed != nil && v.view.Columns {
		v.light()
	}
	if v.Routines {
		return v.findRoutines(ctx)
	}
	return nil
}

func (v *viewer) light() {
	start := v.view.Followed
	q := TrailQuery{Start: Spot{start.Table, start.Column, start.Field}, Indirect: v.Indirect}
	for _, link := range v.view.Edges {
		q.Edges = append(q.Edges, link.Edge)
	}
	if v.view.Trail = q.Follow(); v.PathOnly {
		v.view.narrow()
	}
}
