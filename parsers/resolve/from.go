package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// from adds the entries of a FROM clause to a scope.
func (t *tracer) from(sc *scope, entries []*sql.Source) {
	for _, entry := range entries {
		left := len(sc.sources)
		t.addSource(sc, entry)
		t.shape(sc, join, entry.On, entry.AsOf)
		if entry.Sample != nil {
			sampled := *sc // its bare columns are the entry's own
			sampled.sources = sc.sources[left:]
			t.shape(&sampled, filter, entry.Sample...)
		}
		if entry.Join != sql.Inner {
			t.rowRule(sc.result, "join "+strconv.Itoa(int(entry.Join)), entry.Table)
		}
		if entry.Natural || len(entry.Using) > 0 {
			t.joinUsing(sc, entry, left)
			continue
		}
		switch entry.Join {
		case sql.LeftSemi:
			hide(sc.sources[left:])
		case sql.RightSemi:
			hide(sc.sources[:left])
		default:
		}
	}
}

func hide(sources []source) {
	for i := range sources {
		sources[i].qualified = true
	}
}

func (t *tracer) addSource(sc *scope, entry *sql.Source) {
	src := source{alias: entry.Alias}
	columns := entry.Columns
	switch elements := t.elementRows(sc, entry); {
	case elements != nil:
		src.relation, columns = elements, nil
		if len(entry.Table) > 0 {
			src.alias = cmp.Or(src.alias, entry.Table[len(entry.Table)-1])
		}
		if elements.position(src.alias) == 0 && t.dialect.NestedTables { // the alias is the element, and no table
			src.alias, src.isElement = "", true
		}
	case len(entry.Table) > 0:
		if src.relation = t.readTable(entry.Table, entry.Span); src.relation == nil {
			return
		}
		if ref := src.relation.table; ref != nil {
			src.relation = &t.withOptions(ref, entry.Options, entry.Span).rows
		}
		if src.alias == "" {
			src.alias, src.name = strings.TrimPrefix(entry.Table[len(entry.Table)-1], "@"), entry.Table
		}
	case entry.Path != "":
		ref := t.folderAt(entry.Path, false, entry.Span)
		for i, path := range entry.MorePaths {
			if i == 0 {
				ref.table = ref.clone()
			}
			if other := t.folderAt(path, false, entry.Span); other != ref && !slices.Contains(ref.twins, other.table) {
				other.read, ref.twins = true, append(slices.Clip(ref.twins), other.table)
			}
		}
		ref.read, src.relation = true, &ref.rows
	case entry.Remote != nil:
		ref := t.remoteTable(entry.Remote, entry.Span)
		ref.read, src.relation = true, &ref.rows
	case entry.Query != nil && entry.Lateral:
		src.relation = t.query(entry.Query, sc)
	case entry.Query != nil:
		src.relation = t.query(entry.Query, sc.parent)
	case entry.Call != nil:
		src.relation, columns = t.tableFunction(sc, entry), nil
		if src.alias == "" && len(entry.Call.Name) > 0 {
			src.alias = entry.Call.Name[len(entry.Call.Name)-1]
		}
	case entry.Reshape != nil:
		src.relation = t.reshape(sc, entry)
	default:
		src.relation = t.group(sc, entry)
	}
	if src.relation = t.rename(src.relation, columns, entry.Span); entry.Query != nil {
		src.relation = t.asPart(src.relation, entry.Query, entry.Alias)
	}
	t.dependOn(sc.result, src.relation)
	sc.sources = append(sc.sources, src)
}

// readTable gives the rows of a CTE or table, and nil for DUAL unless someone has made one.
func (t *tracer) readTable(name sql.Name, at sql.Span) *relation {
	if len(name) == 1 {
		if c := t.findCTE(name[0]); c != nil {
			return t.cteRelation(c)
		}
		if name[0] == "dual" {
			if _, def := t.findTable(name); len(def.Columns) == 0 {
				return nil
			}
		}
	}
	ref := t.withShards(t.tableNamed(name, at))
	ref.read = true
	t.noteFunctions(ref.functions...)
	return &ref.rows
}

// group traces joins in parentheses. Without an alias of its own, the names inside stay usable.
func (t *tracer) group(sc *scope, entry *sql.Source) *relation {
	inner := t.newScope(sc, len(entry.Group))
	t.from(inner, entry.Group)
	mark := len(t.outputs)
	t.visibleColumns(inner.sources)
	inner.result.columns = t.takeColumns(mark)
	if entry.Alias == "" {
		hide(inner.sources)
		sc.sources = append(sc.sources, inner.sources...)
	}
	return inner.result
}

// joinUsing replaces both sides of USING or NATURAL by one source, in which each key comes once, and first.
func (t *tracer) joinUsing(sc *scope, entry *sql.Source, split int) {
	side := func(sources []source) *relation {
		mark := len(t.outputs)
		t.visibleColumns(sources)
		return t.derive(nil, t.takeColumns(mark))
	}
	left, right := side(sc.sources[:split]), side(sc.sources[split:])
	keys := entry.Using
	if entry.Natural {
		keys = t.commonColumns(left, right, entry.Span)
	}
	key := func(rel *relation, sources []source, name string) column {
		if c, ok := t.columnOf(rel, name, entry.Span); ok {
			return c
		}
		return t.missing(sources, name, entry.Span)
	}
	mark, rows := len(t.outputs), len(t.pending)
	for _, name := range keys {
		l, r := key(left, sc.sources[:split], name), key(right, sc.sources[split:], name)
		t.need(l, r)
		t.push(l.origins, use{kind: join, span: entry.Span})
		t.push(r.origins, use{kind: join, span: entry.Span})
		switch entry.Join {
		case sql.Full:
			l = t.blend(name, use{}, l, r)
		case sql.Right, sql.RightSemi:
			l = r
		default:
		}
		t.outputs = append(t.outputs, l)
	}
	t.shapeRows(sc.result, rows)
	for _, rel := range []*relation{left, right} {
		if rel == right && entry.Join == sql.LeftSemi || rel == left && entry.Join == sql.RightSemi {
			continue
		}
		for _, c := range rel.columns {
			if !slices.Contains(keys, c.name) {
				t.outputs = append(t.outputs, c)
			}
		}
	}
	hide(sc.sources)
	sc.sources = append(sc.sources, source{alias: entry.UsingAlias, relation: t.derive(nil, t.takeColumns(mark))})
}

func (t *tracer) commonColumns(left, right *relation, at sql.Span) (names []string) {
	for _, star := range t.stars(right, t.stars(left, nil)) {
		t.reportStar(star, at)
	}
	for _, c := range left.columns {
		if c.name != graph.AllColumns && right.position(c.name) >= 0 {
			names = append(names, c.name)
		}
	}
	return names
}

// joinOnKeys traces MERGE's USING (keys), which each of its sources has.
func (t *tracer) joinOnKeys(sc *scope, keys []string, at sql.Span) {
	rows := len(t.pending)
	for _, name := range keys {
		for _, src := range sc.sources {
			if c, ok := t.columnOf(src.relation, name, at); ok {
				t.need(c)
				t.push(c.origins, use{kind: join, span: at})
			}
		}
	}
	t.shapeRows(sc.result, rows)
}
