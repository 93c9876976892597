package report

import (
	"io"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// A twig is a table, a column or a field in a printed tree. A twig without a column, in a tree of columns, is all of a
// table's rows.
type twig struct{ table, column, field string }

func (t twig) String() string { return graph.JoinFields(t.table, graph.JoinFields(t.column, t.field)) }

// A branch leads from one twig to the next.
type branch struct {
	to   twig
	note string
}

type treePrinter struct {
	*page
	branches func(twig) []branch
	byRows   map[twig][]branch // to the tables that no column leads to, such as one of counts
	home     map[twig]twig     // the twig under which each is opened: the first on a shortest way to it
	opened   map[twig]bool
	above    map[twig]bool
	kinds    map[string]graph.TableKind
}

// Tree prints the answer to a query as a tree. A table that is reached in several ways is opened once, on a shortest.
func Tree(w io.Writer, question query.Query, lineage *query.Lineage) error {
	start := lineage.Tables[0]
	root := twig{table: start.Name}
	p := treePrinter{page: newPage(w), opened: map[twig]bool{}, above: map[twig]bool{}, kinds: map[string]graph.TableKind{}}
	if p.branches = tableBranches(question.Direction, lineage); question.Column != "" {
		root.column = graph.AllColumns
		if first := start.Columns; len(first) > 0 && strings.TrimSpace(question.Column) != graph.AllColumns {
			root.column, root.field = first[0].Name, first[0].Field
		}
		p.branches = columnBranches(question.Direction, lineage)
	}
	for _, table := range lineage.Tables {
		p.kinds[table.Name] = table.Kind
	}
	p.settle(root, question.Direction, lineage.Edges)
	p.line(span{bold, root.String()})
	p.open(root, "")
	p.line()
	p.line(span{faint, closing(question, lineage)})
	p.deadEnds(lineage.DeadEnds)
	return p.flush()
}

// settle finds each twig's home.
func (p *treePrinter) settle(root twig, direction graph.Direction, links []graph.Link) {
	p.home, p.byRows = map[twig]twig{}, map[twig][]branch{}
	first := map[string]twig{} // of each table
	grow := func(from, parent twig) {
		p.home[from] = parent
		for queue := []twig{from}; len(queue) > 0; queue = queue[1:] {
			if _, known := first[queue[0].table]; !known {
				first[queue[0].table] = queue[0]
			}
			for _, b := range p.branches(queue[0]) {
				if _, placed := p.home[b.to]; !placed {
					p.home[b.to], queue = queue[0], append(queue, b.to)
				}
			}
		}
	}
	grow(root, root)
	for _, link := range links {
		near, far := direction.Ends(link.From, link.To)
		parent, placed := first[near]
		if _, known := first[far]; placed && !known {
			p.byRows[parent] = append(p.byRows[parent], branch{twig{table: far}, "(rows)"})
			grow(twig{table: far}, parent)
		}
	}
}

func (p *treePrinter) open(parent twig, indent string) {
	p.opened[parent], p.above[parent] = true, true
	defer delete(p.above, parent)
	branches := slices.Concat(p.branches(parent), p.byRows[parent])
	for i, b := range branches {
		joint, below := "├── ", "│   "
		if i == len(branches)-1 {
			joint, below = "└── ", "    "
		}
		isHome := p.home[b.to] == parent && !p.opened[b.to]
		var marks string
		if b.to.column == "" && p.kinds[b.to.table] == graph.View {
			marks = " (view)"
		}
		switch {
		case isHome:
		case b.to == parent:
			marks += " (itself)"
		case p.above[b.to]:
			marks += " (cycle)"
		case len(p.branches(b.to)) == 0:
		case p.opened[b.to]:
			marks += " (see above)"
		default:
			marks += " (see below)"
		}
		if b.note != "" {
			marks += "  " + b.note
		}
		p.line(span{faint, indent + joint}, span{plain, b.to.String()}, span{faint, marks})
		if isHome {
			p.open(b.to, indent+below)
		}
	}
}

func tableBranches(direction graph.Direction, lineage *query.Lineage) func(twig) []branch {
	branches := map[twig][]branch{}
	for _, link := range lineage.Edges {
		near, far := orient(direction, twig{table: link.From}, twig{table: link.To})
		branches[near] = append(branches[near], branch{far, some(link.Jobs, len(link.Jobs))})
	}
	return func(t twig) []branch { return branches[t] }
}

func columnBranches(direction graph.Direction, lineage *query.Lineage) func(twig) []branch {
	type end struct {
		graph.ColumnEdge
		far string
	}
	ends := map[string][]end{}
	for _, link := range lineage.Edges {
		near, far := direction.Ends(link.From, link.To)
		for _, edge := range link.Columns {
			ends[near] = append(ends[near], end{edge, far})
		}
	}
	isWhole := func(column string) bool { return column == "" || column == graph.AllColumns }
	return func(t twig) (branches []branch) {
		for _, e := range ends[t.table] {
			near, far := direction.Ends(e.From, e.To)
			if near != t.column && !isWhole(near) && !isWhole(t.column) {
				continue
			}
			own := t.field
			if near != t.column {
				own = ""
			}
			field, leads := e.FollowField(direction, own)
			b := branch{twig{e.far, far, field}, noteOf(e.ColumnEdge)}
			if !leads || e.To == "" && b.to == t {
				continue
			}
			if i := slices.IndexFunc(branches, func(other branch) bool { return other.to == b.to }); i < 0 {
				branches = append(branches, b)
			} else if !strings.Contains(branches[i].note, b.note) {
				branches[i].note = strings.TrimPrefix(branches[i].note+"; "+b.note, "; ")
			}
		}
		return branches
	}
}

func noteOf(edge graph.ColumnEdge) string {
	note := excerpt(edge.Expression)
	if edge.Kind != graph.Identity && (note == "" || !edge.Kind.IsValue()) {
		return strings.TrimSpace("(" + kindLabel(edge.Kind) + ") " + note)
	}
	return note
}

func orient(direction graph.Direction, from, to twig) (near, far twig) {
	if direction == graph.Upstream {
		return to, from
	}
	return from, to
}

func closing(question query.Query, lineage *query.Lineage) string {
	way := "upstream"
	if question.Direction == graph.Downstream {
		way = "downstream"
	}
	tables, depth := len(lineage.Tables)-1, lineage.Tables[len(lineage.Tables)-1].Distance
	text := Count(tables, "table") + " " + way + ", " + Count(depth, "level") + " deep."
	if tables == 0 {
		text = "No other table is " + way + "."
	}
	if question.Column != "" && !question.Indirect {
		text += " Joins, filters and groupings count too with --indirect."
	}
	if lineage.Truncated {
		text += " There are more: pass --limit 0 for all."
	}
	return text
}
