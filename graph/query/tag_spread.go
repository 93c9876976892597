package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A TagGraph is what a tag is followed through: a store, or one version of a repository.
type TagGraph interface {
	// TableNames gives, sorted, the names that keep picks.
	TableNames(ctx context.Context, keep func(name string) bool) ([]string, error)
	// Shapes gives the columns that those of the tables which exist are known to have, and AllColumns if there may be more.
	Shapes(ctx context.Context, tables []string) (map[string][]string, error)
	// Leaving visits the column edges that leave some tables. It may pass over those whose first column is not wanted.
	Leaving(ctx context.Context, tables []string, wanted func(table, column string) bool, visit func(Carrier)) error
}

// A Carrier is one job's column edge between two tables.
type Carrier struct {
	From, To, Job string
	Edge          graph.ColumnEdge
}

// An Arrival says in what form a column holds a tagged value.
type Arrival string

// The arrivals, from the most exposed to the least.
const (
	Declared Arrival = "tagged" // a rule names the column itself
	Copied   Arrival = "copy"
	Derived  Arrival = "derived"
	Masked   Arrival = "masked"
)

var byExposure = [...]Arrival{Declared, Copied, Derived, Derived, Masked}

// A form is a place in byExposure.
type form uint8

const (
	declared form = iota
	copied
	derived
	doubtful // masked on every known way, but a gap may hide another
	masked
)

// A spot is a column of a table, a field of one, or AllColumns.
type spot struct {
	table string
	part
}

// A holding is one way in which a tagged value comes to a spot.
type holding struct {
	spot
	form     form
	distance int
	mask     string
	rule     *graph.Annotation
	start    *holding // the declared one that it comes from
	before   *holding
	job      string
	kind     graph.Kind
	formula  string
}

// A spread follows values level by level. A spot is entered again when a value reaches it in a more exposed form, so it
// ends up masked only if every way to it is.
type spread struct {
	graph   TagGraph
	masks   []string
	apart   bool            // it follows each declared spot on its own
	doubted map[string]bool // the tables into which a gap may hide a way

	starts   map[spot]*holding
	arrivals map[arrivalKey]*holding
}

type arrivalKey struct {
	spot
	start *holding
}

func (s *spread) follow(ctx context.Context, starts []*holding) error {
	s.starts, s.arrivals = make(map[spot]*holding, len(starts)), map[arrivalKey]*holding{}
	for _, start := range starts {
		s.starts[start.spot] = start
	}
	for level := starts; len(level) > 0; {
		held := map[string]map[string][]*holding{} // by table and column
		for _, h := range level {
			if held[h.table] == nil {
				held[h.table] = map[string][]*holding{}
			}
			held[h.table][h.column] = append(held[h.table][h.column], h)
		}
		wanted := func(table, column string) bool {
			return column == graph.AllColumns || held[table][column] != nil || held[table][graph.AllColumns] != nil
		}
		next := map[arrivalKey]*holding{}
		err := s.graph.Leaving(ctx, slices.Sorted(maps.Keys(held)), wanted, func(c Carrier) {
			if !c.Edge.Kind.IsValue() || c.Edge.To == "" {
				return
			}
			if c.Edge.From != graph.AllColumns {
				s.cross(held[c.From][c.Edge.From], &c, next)
				s.cross(held[c.From][graph.AllColumns], &c, next)
				return
			}
			for _, some := range held[c.From] {
				s.cross(some, &c, next)
			}
		})
		if err != nil {
			return err
		}
		maps.Copy(s.arrivals, next)
		level = slices.DeleteFunc(slices.Collect(maps.Values(next)), func(h *holding) bool { return !s.apart && s.starts[h.spot] != nil })
	}
	return nil
}

// cross takes some holdings over an edge, and keeps those that tell something new.
func (s *spread) cross(from []*holding, c *Carrier, next map[arrivalKey]*holding) {
	for _, h := range from {
		edge, field := c.Edge, h.field
		if edge.CopiesAll() {
			edge.From, edge.To = h.column, h.column
		} else if edge.From == graph.AllColumns || h.column == graph.AllColumns {
			field = ""
		}
		field, leads := edge.FollowField(graph.Downstream, field)
		if edge.To == graph.AllColumns {
			field = ""
		}
		to := holding{
			spot: spot{c.To, part{edge.To, field}}, form: max(h.form, copied), distance: h.distance + 1, mask: h.mask, start: h.start,
			before: h, job: c.Job, kind: edge.Kind, formula: edge.Expression,
		}
		if edge.Mask != "" && slices.Contains(s.masks, edge.Mask) {
			to.form, to.mask = masked, cmp.Or(h.mask, edge.Mask)
		} else if edge.Kind != graph.Identity {
			to.form = max(to.form, derived)
		}
		if to.form == masked && s.doubted[to.table] {
			to.form = doubtful
		}
		key := arrivalKey{spot: to.spot}
		if s.apart {
			key.start = h.start
		}
		if known := s.arrivals[key]; !leads || to.spot == h.start.spot || known != nil && known.form <= to.form {
			continue
		}
		if rival := next[key]; rival == nil || compareWays(&to, rival) < 0 {
			next[key] = new(to)
		}
	}
}

// compareWays puts first the most exposed of the ways to a spot, then the shortest, and is the same in every store.
func compareWays(a, b *holding) int {
	if order := cmp.Or(cmp.Compare(a.form, b.form), a.distance-b.distance); order != 0 || a.before == nil {
		return order
	}
	return cmp.Or(compareSpots(a.before.spot, b.before.spot), cmp.Compare(a.before.form, b.before.form), compareSpots(a.start.spot, b.start.spot),
		strings.Compare(a.job, b.job), cmp.Compare(a.kind, b.kind), strings.Compare(a.formula, b.formula), strings.Compare(a.mask, b.mask))
}

func compareSpots(a, b spot) int {
	return cmp.Or(strings.Compare(a.table, b.table), compareParts(a.part, b.part))
}

// holds reports whether all of another part lies in this one.
func (p part) holds(other part) bool {
	_, within := graph.FieldWithin(other.field, p.field)
	return p.column == graph.AllColumns || p.column == other.column && within
}

// withoutOvershadowed drops, from the holdings of one table, a part of one that is as exposed, and a masked one that
// shares anything with one that is not.
func withoutOvershadowed(all []*holding) []*holding {
	if !slices.ContainsFunc(all, func(h *holding) bool { return h.field != "" || h.column == graph.AllColumns }) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(h *holding) bool {
		return slices.ContainsFunc(all, func(other *holding) bool {
			isInside := other.holds(h.part) && (other.form < h.form || other.form == h.form && other.column != graph.AllColumns)
			return other != h && (isInside || h.form == masked && other.form != masked && h.column == other.column && h.holds(other.part))
		})
	})
}

// A Hop is one column on the way of a value, with the job that writes it there.
type Hop struct {
	Table      string     `json:"table"`
	Column     string     `json:"column" doc:"With its field, as in addr.zip; * for every column"`
	Job        string     `json:"job,omitempty"`
	Kind       graph.Kind `json:"kind,omitempty"`
	Expression string     `json:"expression,omitempty"`
}

func (h *holding) path() []Hop {
	hops := make([]Hop, h.distance+1)
	for ; h != nil; h = h.before {
		hops[h.distance] = Hop{h.table, graph.JoinFields(h.column, h.field), h.job, h.kind, h.formula}
	}
	return hops
}
