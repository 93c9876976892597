package resolve

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// To see inside a job, each CTE and subquery is cut off once it is traced: its readers see the columns of a table that
// stands in for it. Every edge is then one step long.

// A dissection collects the pieces of a job.
type dissection struct {
	pieces   []*piece          // in the order that they are filled
	standIns map[string]*piece // by the name of the table
	empties  map[string]*piece // by the name of the temporary table
	stars    map[*table]column // what each stand-in of unknown shape stands for, within its statement
	work     int               // spent on finding the writers of temporary tables
}

// A table that is written and read in turns, hundreds of times, costs the square of that.
const mostWork = 400_000

func (d *dissection) isTooLarge() bool { return d.work > mostWork }

func newDissection() *dissection {
	return &dissection{standIns: map[string]*piece{}, empties: map[string]*piece{}, stars: map[*table]column{}}
}

// A piece is one filling of a part, or of a dataset.
type piece struct {
	pieceKey
	born     int // its place among the pieces of its job
	line     int // of the part itself
	offset   int
	columns  []PartColumn
	inputs   []pieceInput
	account  *Result
	replaces bool
	picked   map[string]bool // the names that its readers have taken from its stars
}

// A pieceKey is the same in each pass through a loop.
type pieceKey struct {
	graph.Passage
	kind PartKind // empty for a dataset
	name string
	at   sql.Span
}

// A pieceInput is an edge into a piece, from a dataset or else from all the pieces that have filled a part by then.
type pieceInput struct {
	from    string
	writers []*piece
	columns []graph.ColumnEdge
}

// asPart gives a subquery's rows as its readers are to see them.
func (t *tracer) asPart(rel *relation, q *sql.Query, alias string) *relation {
	if t.session.inside == nil {
		return rel
	}
	return t.cutSubquery(rel, q, alias)
}

func (t *tracer) cutSubquery(rel *relation, q *sql.Query, alias string) *relation {
	if q == nil || alias == "" && q.Select != nil && len(q.Select.From) == 0 {
		return rel
	}
	return t.cut(rel, q, Subquery, cmp.Or(alias, string(Subquery)))
}

func (t *tracer) cutCTE(c *cte) *relation {
	c.tracing = false
	return t.cut(c.relation, c.Query, CTE, c.Name)
}

// mayRecur reports whether the query at hand is in a CTE that is traced until its origins settle, which takes them whole.
func (t *tracer) mayRecur() bool {
	for c := t.ctes; c != nil; c = c.previous {
		if c.tracing && c.Query != nil && len(c.Query.Branches) > 1 {
			return true
		}
	}
	return false
}

// cut notes a query as a piece, and gives the relation of its stand-ins.
func (t *tracer) cut(rel *relation, q *sql.Query, kind PartKind, name string) *relation {
	if t.mayRecur() {
		return rel
	}
	items := firstItems(q)
	var at sql.Span
	if len(items) > 0 && items[0].Expr != nil {
		at = items[0].Expr.Span
	}
	p := t.newPiece(kind, name, at)
	own, seen := t.newStandIn(p), t.columns.Copy(t.columnsOf(rel))
	filled, listed := slices.Clone(seen), map[string]bool{}
	for i := range filled {
		c := &filled[i]
		if *c = t.settle(*c); !c.isStar() {
			c.name = distinctName(c.positional(i).name, listed)
			own.Columns = append(own.Columns, graph.Column{Name: c.name, Type: t.typeOf(*c)})
		}
		if !listed[c.name] {
			listed[c.name] = true
			p.columns = append(p.columns, PartColumn{Name: c.name, Type: t.typeOf(*c), Formula: t.constantFormula(*c, items)})
		}
	}
	for i := range seen {
		switch c := &seen[i]; {
		case c.unsettled: // its name is still to come, so its readers go by its own origins
		case !c.isStar():
			c.origins = t.named(own, filled[i].name).origins
		case t.isOfTable(*c):
			star := t.newStandIn(p)
			t.session.inside.stars[star.table], c.origins = *c, t.named(star, graph.AllColumns).origins
		}
	}
	t.noteInputs(p, t.edges(own, filled, rel))
	return t.derive(&own.rows, seen)
}

func distinctName(name string, taken map[string]bool) string {
	distinct := cmp.Or(name, "_")
	for n := 2; taken[distinct]; n++ {
		distinct = name + " #" + strconv.Itoa(n)
	}
	return distinct
}

// firstItems gives the select list that names a query's columns.
func firstItems(q *sql.Query) []sql.Item {
	for q != nil && len(q.Branches) > 0 {
		q = q.Branches[0].Query
	}
	if q == nil || q.Select == nil {
		return nil
	}
	return q.Select.Items
}

func (t *tracer) constantFormula(c column, items []sql.Item) string {
	for i := 0; i < len(items) && len(c.origins) == 0; i++ {
		if items[i].Alias == c.name && items[i].Expr != nil {
			return t.textOf(items[i].Expr.Span)
		}
	}
	return ""
}

func (t *tracer) newPiece(kind PartKind, name string, at sql.Span) *piece {
	line := t.script.fileLine(t.parsed.Line)
	p := &piece{born: len(t.session.inside.pieces), line: line, offset: t.parsed.Offset, account: t.session.result, picked: map[string]bool{}}
	p.pieceKey = pieceKey{graph.Passage{File: t.script.File, Line: line, SQL: t.masked(), Flat: t.parsed.Statement == nil || t.script.Flat}, kind, name, at}
	if at.End > 0 {
		_, p.line, _ = t.position(at.Start)
	}
	t.session.inside.pieces = append(t.session.inside.pieces, p)
	return p
}

func (t *tracer) newStandIn(p *piece) *tableRef {
	standIns := t.session.inside.standIns
	name := "part:" + strconv.Itoa(len(standIns))
	standIns[name] = p
	return t.newRef(name, unknownTable(name))
}

// pieceOf notes a write to a dataset, a temporary table or a variable.
func (t *tracer) pieceOf(d *draft) *piece {
	t.notePicks()
	var kind PartKind
	switch {
	case isVariable(d.target.Name):
		kind = Variable
	case d.target.temporary != nil:
		kind = Temporary
	}
	if kind == "" && len(d.sources) == 0 { // rows of data, of which a dump has thousands
		return nil
	}
	var at sql.Span // tells the branches of a multi-insert apart
	if len(d.columns) > 0 {
		at = spanOf(d.columns[0])
	}
	p := t.newPiece(kind, d.target.Name, sql.Span{})
	p.at, p.replaces = at, d.creates || d.replaces
	p.columns = partColumns(d.target.table)
	t.noteInputs(p, *d)
	return p
}

func partColumns(def *table) (columns []PartColumn) {
	for _, c := range def.Columns {
		columns = append(columns, PartColumn{Name: c.Name, Type: c.Type})
	}
	return columns
}

// emptyPiece gives the piece of a temporary table that holds nothing but constants.
func (t *tracer) emptyPiece(def *table) *piece {
	empties := t.session.inside.empties
	if empties[def.Name] == nil {
		empties[def.Name] = t.newPiece(Temporary, def.Name, sql.Span{})
		empties[def.Name].columns, empties[def.Name].at = partColumns(def), sql.Span{Start: -1} // its reader may write it too
	}
	return empties[def.Name]
}

func (t *tracer) noteInputs(p *piece, d draft) {
	for i, ref := range d.sources {
		columns := d.edges[i].Columns
		if held := ref.temporary; held != nil && held.filler != nil {
			p.inputs = append(p.inputs, pieceInput{writers: t.session.inside.writersOf(held.filler), columns: columns})
			continue
		} else if held != nil && held.isEmpty() && !isVariable(ref.Name) && ref.read {
			p.inputs = append(p.inputs, pieceInput{writers: []*piece{t.emptyPiece(ref.table)}, columns: columns})
		}
		for _, edge := range t.bridge(t.appendFeeds(nil, ref.table, columns), "") {
			in := pieceInput{from: edge.From, columns: edge.Columns}
			if part := t.session.inside.standIns[edge.From]; part != nil {
				in.from, in.writers = "", []*piece{part}
			}
			p.inputs = append(p.inputs, in)
		}
	}
}

func (d *dissection) writersOf(f *filler) (pieces []*piece) {
	met := map[*filler]bool{}
	for waiting := []*filler{f}; len(waiting) > 0 && !d.isTooLarge(); waiting = waiting[1:] {
		if d.work++; !met[waiting[0]] {
			f := waiting[0]
			if met[f], waiting = true, append(waiting, f.before...); f.piece != nil {
				pieces = append(pieces, f.piece)
			}
		}
	}
	return pieces
}

// notePicks gives each part the columns that its readers have taken from its stars.
func (t *tracer) notePicks() {
	for i := 0; i < len(t.leaves); i++ { //nolint:intrange // to pick a column adds leaves
		l := t.leaves[i]
		star, isStar := t.session.inside.stars[l.table.table]
		if !isStar || l.name == graph.AllColumns {
			continue
		}
		p, key := t.session.inside.standIns[l.table.Name], l.table.Name+" "+l.name
		if p.picked[key] {
			continue
		}
		p.picked[key], p.columns = true, append(p.columns, PartColumn{Name: l.name})
		t.noteInputs(p, t.edges(l.table, []column{t.pick(star, l.name)}, t.derive(nil, nil)))
	}
}

// ownerBehind gives the one of several stars that has a column, by the real tables behind them, or -1.
func (t *tracer) ownerBehind(stars []column, name string) int {
	t.notePicks()
	owner, first, differ := -1, t.uncut(stars[0]), false
	var owning column
	for i, star := range stars {
		star = t.uncut(star)
		differ = differ || !t.sameLeaves(first, star)
		switch {
		case !t.mentions(star, name):
		case owner < 0:
			owner, owning = i, star
		case !t.sameLeaves(owning, star):
			return -1
		}
	}
	if !differ {
		return 0
	}
	return owner
}

// uncut gives a star the origins that it has when nothing is cut off.
func (t *tracer) uncut(star column) column {
	var origins []origin
	for _, o := range star.origins {
		if behind, isCut := t.session.inside.stars[t.leaves[o.column].table.table]; isCut {
			origins = append(origins, t.uncut(behind).origins...)
		} else {
			origins = append(origins, o)
		}
	}
	t.spend(len(origins))
	return column{origins: origins}
}
