package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Owners is the unit that says whose a job is.
type Owners []graph.Owner

// Trace implements Unit.
func (o Owners) Trace(s *Session) {
	if s.pass == tracing {
		s.result.Job.Owners = graph.JoinOwners(s.result.Job.Owners, o)
	}
}

// Annotate notes what the job says of a dataset beside its lineage.
func (s *Session) Annotate(d Dataset, annotations []graph.Annotation) {
	if s.pass != tracing || len(annotations) == 0 {
		return
	}
	name := s.Name(d)
	for _, a := range annotations {
		a.Source, a.Job, a.Subject = s.result.Job.Source, s.result.Job.Name, name
		s.result.Annotations = append(s.result.Annotations, a)
	}
}

// A masking makes a leaf stand for another as it is after a masking function. So what keeps the origins of two leaves
// apart also keeps a masked value from standing in for a bare one.
type masking struct {
	function string
	bare     int32
}

// maskedCall is call for a job that has Masks.
func (t *tracer) maskedCall(sc *scope, e *sql.Expr, u use) {
	mark, called := len(t.pending), "."+strings.ToLower(strings.Join(e.Name, "."))
	t.call(sc, e, u)
	masks := t.session.options.Masks
	at := slices.IndexFunc(masks, func(mask string) bool { return strings.HasSuffix(called, "."+mask) })
	for i := mark; at >= 0 && i < len(t.pending); i++ {
		t.pending[i].column = t.maskedLeaf(t.pending[i].column, masks[at])
	}
}

func (t *tracer) maskedLeaf(bare int32, function string) int32 {
	l := t.leaves[bare]
	if l.masking != nil {
		return bare
	}
	key := fieldLeaf{bare, "\x00" + function}
	id, known := t.fields.parts[key]
	if !known {
		if id = int32(len(t.leaves)); t.fields.parts == nil {
			t.fields.parts = make(map[fieldLeaf]int32)
		}
		t.fields.parts[key] = id
		t.leaves = append(t.leaves, leaf{table: l.table, name: l.name, field: l.field, whole: l.whole, masking: &masking{function, bare}})
	}
	return id
}

// joinMaskedTwins makes one edge again of those that only masks kept apart. It is masked if all of them are.
func joinMaskedTwins(edges []graph.Edge) {
	places := map[graph.ColumnEdge]int{}
	for i := range edges {
		clear(places)
		kept := edges[i].Columns[:0]
		for _, c := range edges[i].Columns {
			ends := graph.ColumnEdge{From: c.From, To: c.To, FromField: c.FromField, ToField: c.ToField, Kind: c.Kind}
			at, met := places[ends]
			if !met {
				places[ends], kept = len(kept), append(kept, c)
				continue
			}
			if kept[at].KeepsFields = kept[at].KeepsFields && c.KeepsFields; c.Mask == "" {
				kept[at].Mask = ""
			}
		}
		edges[i].Columns = kept
	}
}
