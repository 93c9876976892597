package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A job's uses say what each statement would fail without. They are noted as each statement ends. A column that only
// goes into a temporary table is written nowhere, unless a step of the job turns out to show it.

// usage is what a session has noted so far.
type usage struct {
	uses     []graph.Use
	onTheWay []int               // the uses that fill a temporary table or a stream
	held     map[heldColumn]bool // the real columns that those name
}

type heldColumn struct{ table, column string }

// need marks the real columns behind those that the statement names.
func (t *tracer) need(columns ...column) {
	if !t.session.options.Uses {
		return
	}
	for i := range columns {
		for _, o := range columns[i].origins {
			if l := &t.leaves[o.column]; l.name != graph.AllColumns {
				whole := &t.leaves[l.whole]
				l.needed, whole.named, whole.inPart = true, true, whole.inPart || l != whole
			}
		}
	}
}

// needOutputs marks what a query hands to its client, whether by name or through a star.
func (t *tracer) needOutputs(rows *relation) {
	for _, c := range t.columnsOf(rows) {
		for _, o := range t.settle(c).origins {
			t.leaves[o.column].needed, t.leaves[o.column].handedOver = true, true
		}
	}
}

func (t *tracer) keepsUses() bool { return t.session.options.Uses && t.session.pass == tracing }

// noteUses comes before the statement's writes are kept, while temporary tables hold what it read from them.
func (t *tracer) noteUses() {
	for _, d := range t.parsed.Dependencies {
		_, def := t.findTable(d.Table)
		columns := slices.DeleteFunc(slices.Concat(d.Columns, d.Words), func(word string) bool { return def.position(word) < 0 })
		if def.isOpen() || len(d.Words) == 0 || t.statement.Kind == "create_index" {
			columns = append(columns, d.Columns...)
		}
		t.noteDDL(d.Table, columns...)
	}
	for i := range t.steps {
		d := &t.steps[i]
		if t.noteReads(d, ""); !d.silent {
			t.noteWrite(d)
		}
	}
	rows, mark := t.relations.New(), len(t.pending)
	for _, ref := range t.tables {
		if ref.read && !ref.drafted {
			t.dependOn(rows, &ref.rows)
		}
	}
	for i := range t.leaves {
		if l := &t.leaves[i]; l.needed && !l.drafted && l.masking == nil && (!l.inPart || l.handedOver) {
			t.pending = append(t.pending, origin{column: int32(i), kind: filter})
		}
	}
	if t.shapeRows(rows, mark); rows.inputs != nil {
		d := t.edges(t.newRef(nowhere.Name, nowhere), nil, rows)
		t.noteReads(&d, graph.Select)
	}
}

var nowhere = unknownTable("nowhere")

// noteReads notes each source of a draft. Its columns are used as their edges say, unless how is given.
func (t *tracer) noteReads(d *draft, how graph.Kind) {
	isHeld := how == "" && d.target.temporary != nil
	for i, ref := range d.sources {
		if ref.temporary != nil && !ref.temporary.unnamed {
			continue
		}
		named, starred := d.edges[i].Columns, []graph.ColumnEdge(nil)
		if isStarred := func(c graph.ColumnEdge) bool { return !t.isNamed(ref, c.From) }; slices.ContainsFunc(named, isStarred) {
			starred, named = split(named, isStarred)
		}
		if isHeld { // whichever statement names such a column later is the one that needs it
			d.unnamed, starred = d.unnamed || len(starred) > 0, nil
		}
		use := graph.Use{Target: d.target.Name}
		if isHeld || how != "" {
			use.Target = ""
		}
		for _, sources := range t.sourcesBehind(ref, named, starred) {
			use.Table, use.Columns = sources.table, sources.columns
			for k := range use.Columns {
				use.Columns[k].How = cmp.Or(how, use.Columns[k].How)
			}
			if use.Table != use.Target || len(use.Columns) > 0 {
				t.addUse(use, isHeld || t.feedsStream)
			}
		}
	}
}

func (t *tracer) isNamed(ref *tableRef, name string) bool {
	return t.leaves[t.named(ref, name).origins[0].column].named
}

type tableUse struct {
	table   string
	columns []graph.ColumnUse
}

// sourcesBehind gives the real columns that some edges start from. Behind a temporary table, it leaves out those that
// were named on their way in.
func (t *tracer) sourcesBehind(ref *tableRef, named, starred []graph.ColumnEdge) (found []tableUse) {
	for _, edges := range [...][]graph.ColumnEdge{named, starred} {
		isStarred := found != nil || len(named) == 0
		if len(edges) == 0 && (found != nil || len(starred) > 0) {
			continue
		}
		feeds := t.appendFeeds(nil, ref.table, edges)
		if ref.temporary != nil {
			feeds = graph.FeedsOf(t.bridge(feeds, ""), nil)
		}
		for _, feed := range feeds {
			use := tableUse{table: feed.From}
			use.columns = slices.Grow(use.columns, len(feed.Columns))
			for _, c := range feed.Columns {
				if ref.temporary == nil || !t.session.held[heldColumn{feed.From, c.From}] {
					use.columns = append(use.columns, graph.ColumnUse{Name: c.From, Field: c.FromField, How: c.Kind, Implied: isStarred})
				}
			}
			if ref.temporary == nil || len(use.columns) > 0 {
				found = append(found, use)
			}
		}
		if found == nil {
			found = []tableUse{}
		}
	}
	return found
}

func (t *tracer) noteWrite(d *draft) {
	target := d.target
	if target.temporary != nil {
		return
	}
	columns := slices.Grow([]graph.ColumnUse(nil), len(d.columns)+len(target.listed))
	for _, c := range d.columns {
		if c.name != "" {
			columns = append(columns, graph.ColumnUse{Name: target.spelling(c.name), How: graph.Write, Implied: !slices.Contains(target.listed, c.name)})
		}
	}
	for _, name := range target.listed {
		columns = append(columns, graph.ColumnUse{Name: target.spelling(name), How: graph.Write})
	}
	if len(d.columns) == 0 && target.filledUnseen {
		columns = append(columns, graph.ColumnUse{Name: graph.AllColumns, How: graph.Write, Implied: true})
	}
	for i, def := range append([]*table{target.table}, target.twins...) {
		if i > 0 {
			columns = slices.Clone(columns)
		}
		t.addUse(graph.Use{Table: def.Name, Target: def.Name, How: graph.Write, Columns: columns}, false)
	}
}

// noteDDL notes a statement that is about a table or some of its columns, and moves none of its data.
func (t *tracer) noteDDL(name sql.Name, columns ...string) {
	if !t.keepsUses() {
		return
	}
	if _, def := t.findTable(name); def.temporary == nil {
		use := graph.Use{Table: def.Name, How: graph.DDL}
		for _, column := range columns {
			use.Columns = append(use.Columns, graph.ColumnUse{Name: def.spelling(column), How: graph.DDL})
		}
		if !slices.Contains(t.statement.Datasets, def.Name) {
			t.statement.Datasets = append(t.statement.Datasets, def.Name)
		}
		t.addUse(use, false)
	}
}

func (t *tracer) addUse(use graph.Use, onTheWay bool) {
	s := t.session
	use.File, use.Line = t.script.File, t.script.fileLine(t.parsed.Line)
	if use.How == "" && use.Target != "" && len(use.Columns) == 0 {
		if use.How = graph.Filter; t.countsRows {
			use.How = graph.Aggregation
		}
	}
	if onTheWay {
		if s.onTheWay = append(s.onTheWay, len(s.uses)); s.held == nil {
			s.held = make(map[heldColumn]bool)
		}
		for _, c := range use.Columns {
			s.held[heldColumn{use.Table, c.Name}] = true
		}
	}
	s.uses = append(s.uses, use)
}

// settledUses gives the job's uses, now that its steps are known.
func (u *usage) settledUses(steps []graph.Step) []graph.Use {
	if len(u.onTheWay) > 0 {
		shown := columnsShown(steps)
		for _, i := range u.onTheWay {
			use := &u.uses[i]
			for k := range use.Columns {
				switch c := &use.Columns[k]; {
				case !shown[heldColumn{use.Table, c.Name}] && !shown[heldColumn{use.Table, graph.AllColumns}]:
					c.How = graph.Select
				case c.How == graph.Select:
					c.How = graph.Identity
				}
			}
			if len(use.Columns) == 0 && shown[heldColumn{table: use.Table}] {
				use.How = graph.Filter
			}
		}
	}
	return mergeUses(u.uses)
}

func columnsShown(steps []graph.Step) map[heldColumn]bool {
	shown := make(map[heldColumn]bool)
	for i := range steps {
		for _, edge := range steps[i].Edges {
			shown[heldColumn{table: edge.From}] = true
			for k := range edge.Columns {
				shown[heldColumn{edge.From, edge.Columns[k].From}] = true
			}
		}
	}
	return shown
}

// mergeUses leaves one use for each statement, table and target, however often a loop or a call has run it.
func mergeUses(uses []graph.Use) []graph.Use {
	type key struct {
		file, table, target string
		line                int
		how                 graph.Kind // if it is no read
	}
	places, merged := make(map[key]int, len(uses)), uses[:0]
	for _, use := range uses {
		k := key{file: use.File, table: use.Table, target: use.Target, line: use.Line}
		if use.How == graph.Write || use.How == graph.DDL {
			k.how = use.How
		}
		if i, known := places[k]; known {
			merged[i].Columns = append(merged[i].Columns, use.Columns...)
		} else {
			places[k], merged = len(merged), append(merged, use)
		}
	}
	for i := range merged {
		tidyUse(&merged[i])
	}
	return merged
}

// usesByDirectness orders the ways to read a column. The first that any column has is that of their table.
var usesByDirectness = append(graphKinds[:len(graphKinds):len(graphKinds)], graph.Select)

func tidyUse(use *graph.Use) {
	slices.SortFunc(use.Columns, func(a, b graph.ColumnUse) int {
		if order := cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Field, b.Field), cmp.Compare(a.How, b.How)); order != 0 || a.Implied == b.Implied {
			return order
		} else if a.Implied {
			return 1
		}
		return -1
	})
	use.Columns = slices.CompactFunc(use.Columns, func(a, b graph.ColumnUse) bool { a.Implied = b.Implied; return a == b })
	if use.How == graph.Write || use.How == graph.DDL {
		return
	}
	for _, how := range usesByDirectness {
		if slices.ContainsFunc(use.Columns, func(c graph.ColumnUse) bool { return c.How == how }) {
			use.How = how
			break
		}
	}
	use.How = cmp.Or(use.How, graph.Select)
}

// noteTransfer notes a write of a stream, which reads whatever its edges start from.
func (t *tracer) noteTransfer(d *draft) {
	for _, edge := range t.statement.Edges {
		use := graph.Use{Table: edge.From, Target: edge.To}
		for _, c := range edge.Columns {
			implied := !t.session.held[heldColumn{edge.From, c.From}]
			use.Columns = append(use.Columns, graph.ColumnUse{Name: c.From, Field: c.FromField, How: c.Kind, Implied: implied})
		}
		t.addUse(use, false)
	}
	t.noteWrite(d)
}
