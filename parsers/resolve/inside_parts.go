package resolve

import (
	"fmt"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A version is a part in the making: the pieces that fill it, by their places in the job.
type version struct {
	writers []int
	name    string
}

// A joiner turns pieces into parts.
type joiner struct {
	pieces   []*piece
	places   map[*piece]int
	lives    []int // for each piece, an earlier one that some reader gets with it, or itself
	apart    bool  // a table has a part for each state in which it is read
	versions map[string]*version
	inside   Inside
	written  map[graph.Passage]int // the places of statements
}

func joinPieces(pieces []*piece, apart bool, names numbering) *Inside {
	j := &joiner{pieces: pieces, places: map[*piece]int{}, apart: apart, versions: map[string]*version{}, written: map[graph.Passage]int{}}
	j.inside = Inside{Parts: []Part{}, Statements: []InsideStatement{}}
	for i, p := range pieces {
		j.places[p], j.lives = i, append(j.lives, i)
	}
	j.eachRead(func(writers []*piece) {
		for _, writer := range writers[1:] {
			a, b := j.lifeOf(j.places[writers[0]]), j.lifeOf(j.places[writer])
			j.lives[max(a, b)] = min(a, b)
		}
	})
	read := map[*piece]bool{}
	j.eachRead(func(writers []*piece) {
		j.versionOf(writers)
		for _, writer := range writers {
			read[writer] = true
		}
	})
	for _, p := range pieces {
		if p.kind != "" && !read[p] {
			j.versionOf([]*piece{p})
		}
	}
	versions := slices.SortedFunc(maps.Values(j.versions), func(a, b *version) int { return slices.Compare(a.writers, b.writers) })
	for _, v := range versions {
		v.name = names.next(pieces[v.writers[0]].name)
	}
	filled := make([][]*version, len(pieces))
	for i, v := range versions {
		for _, writer := range j.addPart(v, versions[:i]) {
			filled[writer] = append(filled[writer], v)
		}
	}
	for i, p := range pieces {
		if p.kind == "" {
			j.fill(p, p.name)
		}
		for _, v := range filled[i] {
			j.fill(p, v.name)
		}
	}
	for i := range j.inside.Statements {
		j.inside.Statements[i].Edges = graph.MergeStep(j.inside.Statements[i].Edges)
	}
	return &j.inside
}

func (j *joiner) eachRead(visit func(writers []*piece)) {
	for _, p := range j.pieces {
		for _, in := range p.inputs {
			if len(in.writers) > 0 {
				visit(in.writers)
			}
		}
	}
}

func (j *joiner) lifeOf(place int) int {
	for j.lives[place] != place {
		j.lives[place], place = j.lives[j.lives[place]], j.lives[place]
	}
	return place
}

// versionOf gives the part that a reader of some pieces reads.
func (j *joiner) versionOf(writers []*piece) *version {
	places := make([]int, len(writers))
	for i, writer := range writers {
		places[i] = j.places[writer]
	}
	slices.Sort(places)
	key := fmt.Sprint(j.lifeOf(places[0]))
	if places = slices.Compact(places); j.apart {
		key = fmt.Sprint(places)
	}
	v := j.versions[key]
	if v == nil {
		v = new(version)
		j.versions[key] = v
	}
	v.writers = slices.Compact(slices.Sorted(slices.Values(append(v.writers, places...))))
	return v
}

// addPart gives the writers that are still to fill a part. One that goes on from an earlier state takes that whole.
func (j *joiner) addPart(v *version, earlier []*version) []int {
	first := j.pieces[v.writers[0]]
	part := Part{Name: v.name, Kind: first.kind, File: first.File, Line: first.line, Columns: []PartColumn{}}
	for _, writer := range v.writers {
		part.Columns = withColumns(part.Columns, j.pieces[writer].columns)
	}
	j.inside.Parts = append(j.inside.Parts, part)
	for _, before := range slices.Backward(earlier) {
		n := len(before.writers)
		if before.writers[0] != v.writers[0] {
			break
		}
		if n < len(v.writers) && slices.Equal(before.writers, v.writers[:n]) {
			next := j.pieces[v.writers[n]]
			j.inside.Parts[len(j.inside.Parts)-1].Line = next.line
			s := j.statementOf(next, v.name)
			s.Edges = append(s.Edges, graph.Edge{From: before.name, To: v.name, Columns: j.carriedOver(before)})
			return v.writers[n:]
		}
	}
	return v.writers
}

func (j *joiner) carriedOver(v *version) (copies []graph.ColumnEdge) {
	for _, writer := range v.writers {
		for _, in := range j.pieces[writer].inputs {
			for _, c := range in.columns {
				if c.To != "" {
					copies = append(copies, graph.ColumnEdge{From: c.To, To: c.To, Kind: graph.Identity})
				}
			}
		}
	}
	return copies
}

func (j *joiner) fill(p *piece, target string) {
	s := j.statementOf(p, target)
	for _, in := range p.inputs {
		edge := graph.Edge{From: in.from, To: target, Columns: in.columns}
		if len(in.writers) > 0 {
			edge.From = j.versionOf(in.writers).name
		}
		if edge.From != edge.To || len(edge.Columns) > 0 {
			s.Edges = append(s.Edges, edge)
		}
	}
}

func (j *joiner) statementOf(p *piece, target string) *InsideStatement {
	place, known := j.written[p.Passage]
	if !known {
		place, j.written[p.Passage] = len(j.inside.Statements), len(j.inside.Statements)
		j.inside.Statements = append(j.inside.Statements, InsideStatement{File: p.File, Line: p.Line, SQL: p.SQL, Offset: p.offset, Flat: p.Flat})
	}
	s := &j.inside.Statements[place]
	if !slices.Contains(s.Writes, target) {
		s.Writes = append(s.Writes, target)
	}
	return s
}
