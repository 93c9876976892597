package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A scope holds the names that one query block can see.
type scope struct {
	parent  *scope // for correlated subqueries
	sources []source
	result  *relation // what the block produces; its inputs grow as clauses are read
	windows []*sql.Window
	items   relation       // the select list, once it has been read
	earlier []column       // and until then, its items so far
	places  map[string]int // of the first placed items of earlier
	placed  int
	aliases aliasRule
	named   namedExpressions
	folds   []bool // under GROUP BY ALL, for each output: it is no key
}

// aliasRule says how the current clause sees the select list's aliases.
type aliasRule uint8

const (
	aliasesLast   aliasRule = iota // WHERE and the select list: only if no table can have the column
	aliasesSecond                  // GROUP BY and HAVING: after declared columns
	aliasesFirst                   // ORDER BY
)

// A source is one entry of FROM.
type source struct {
	alias     string
	name      sql.Name // of a table without an alias, which db.t.c may refer to
	relation  *relation
	isElement bool // its first column is an element of an array
	qualified bool // only alias.column reaches it: USING merged it into another, or a semi join dropped it
}

func (t *tracer) newScope(parent *scope, size int) *scope {
	sc := t.scopes.New()
	sc.parent, sc.result = parent, t.relations.New()
	sc.sources = t.sources.Make(size)[:0]
	return sc
}

// answersTo reports whether a qualifier such as t or db.t means this source.
func (s *source) answersTo(qualifier sql.Name) bool {
	if s.alias != qualifier[len(qualifier)-1] {
		return false
	}
	for i := 2; i <= min(len(qualifier), len(s.name)); i++ {
		if qualifier[len(qualifier)-i] != s.name[len(s.name)-i] {
			return false
		}
	}
	return len(qualifier) == 1 || s.name != nil
}

func (sc *scope) source(qualifier sql.Name) *source {
	for ; sc != nil; sc = sc.parent {
		for i := range sc.sources {
			if sc.sources[i].answersTo(qualifier) {
				return &sc.sources[i]
			}
		}
	}
	return nil
}

// lookup finds the column that a name means, and the rest of the name, which goes on into its fields.
func (t *tracer) lookup(sc *scope, name sql.Name, at sql.Span) (c column, fields sql.Name) {
	for _, parameters := range t.lambdas {
		if slices.Contains(parameters, name[0]) {
			return column{}, nil
		}
	}
	var lacking *source
	var lackingAt int
	for n := min(len(name)-1, 3); n > 0; n-- {
		for level := sc; level != nil; level = level.parent {
			t.spend(len(level.sources) / manyTables)
			for i := range level.sources {
				src := &level.sources[i]
				if !src.answersTo(name[:n]) {
					continue
				}
				if c, ok := t.columnOf(src.relation, name[n], at); ok {
					return c, name[n+1:]
				}
				if src.relation == t.inserted && t.inserting != nil && t.inserting.position(name[n]) >= 0 {
					t.need(t.named(t.inserting, name[n]))
					return column{name: name[n]}, nil // the INSERT leaves it to its default
				}
				if lacking == nil {
					lacking, lackingAt = src, n
				}
			}
		}
	}
	if lacking == nil {
		if len(name) > 1 && t.names != nil {
			if c, fields, ok := t.qualifiedVariable(sc, name, at); ok {
				return c, fields
			}
		}
		return t.bare(sc, name[0], at), name[1:]
	}
	if c, ok := t.declaredIn(sc.sources, name[0], at); ok {
		return c, name[1:]
	}
	return t.missing([]source{{relation: lacking.relation}}, name[lackingAt], at), name[lackingAt+1:]
}

// columnOf finds a column that one relation has, or may have.
func (t *tracer) columnOf(rel *relation, name string, at sql.Span) (column, bool) {
	if position := rel.position(name); position >= 0 {
		return t.columnAt(rel, position), true
	}
	return t.undeclaredIn([]source{{relation: rel}}, name, at)
}

// bare finds an unqualified column, from the innermost scope outwards.
func (t *tracer) bare(sc *scope, name string, at sql.Span) column {
	if t.names != nil {
		if c, ok := t.bareVariable(sc, name, at); ok {
			return c
		}
	}
	for level := sc; level != nil; level = level.parent {
		if c, ok := t.engineColumn(level, name, at); ok {
			return c
		}
		rule := level.aliases
		if rule == aliasesFirst {
			if c, ok := level.item(name); ok {
				return c
			}
		}
		if c, ok := t.declaredIn(level.sources, name, at); ok {
			return c
		}
		if rule == aliasesSecond {
			if c, ok := level.item(name); ok {
				return c
			}
		}
		if t.isPseudoColumn(name) {
			continue
		}
		if c, ok := t.loopColumn(name, at, false); ok {
			return c
		}
		if t.dialect.RowValues {
			if src := level.source(sql.Name{name}); src != nil {
				return t.rowOf(name, t.columnsOf(src.relation), at)
			}
		}
		if c, ok := t.undeclaredIn(level.sources, name, at); ok {
			t.checkLateralAlias(level, c, at)
			return c
		}
		if c, ok := level.item(name); ok {
			return c
		}
		if c, ok := level.earlierItem(name); ok {
			return c
		}
	}
	if c, ok := t.loopColumn(name, at, true); ok {
		return c
	}
	if t.names != nil && t.language().Packages {
		if c, ok := t.calledWithoutArguments(sc, sql.Name{name}, at); ok {
			return c
		}
	}
	return t.missing(sc.sources, name, at)
}

// checkLateralAlias reports a column that is given to a table of unknown shape, but may be an alias just before it.
func (t *tracer) checkLateralAlias(sc *scope, c column, at sql.Span) {
	if !t.dialect.LateralAliases {
		return
	}
	for _, item := range sc.earlier[max(0, len(sc.earlier)-wideRelation):] {
		if item.name == c.name && !slices.ContainsFunc(item.origins, func(o origin) bool { return t.leaves[o.column].name == c.name }) {
			t.warn(graph.GapAmbiguousColumn, c.name, at,
				"column "+c.name+" is taken for the table's, which is not declared anywhere, but may be the alias before it")
		}
	}
}

func (sc *scope) earlierItem(name string) (column, bool) {
	for ; sc.placed < len(sc.earlier); sc.placed++ {
		if sc.places == nil {
			sc.places = make(map[string]int)
		}
		if _, taken := sc.places[sc.earlier[sc.placed].name]; !taken {
			sc.places[sc.earlier[sc.placed].name] = sc.placed
		}
	}
	if i, ok := sc.places[name]; ok {
		return sc.earlier[i], true
	}
	return column{}, false
}

func (sc *scope) item(name string) (column, bool) {
	if position := sc.items.position(name); position >= 0 {
		return sc.items.columns[position], true
	}
	return column{}, false
}

// declaredIn finds a column that one of the sources is known to have.
func (t *tracer) declaredIn(sources []source, name string, at sql.Span) (column, bool) {
	var owner *relation
	var found int
	hash := hashName(name)
	t.spend(len(sources) / manyTables)
	for i := range sources {
		rel := sources[i].relation
		if sources[i].qualified || rel == owner {
			continue
		}
		position := rel.find(name, hash)
		if position < 0 {
			continue
		}
		if owner != nil {
			first, second := t.columnAt(owner, found), t.columnAt(rel, position)
			if t.sameLeaves(first, second) {
				continue
			}
			t.ambiguous(name, at, "is in", first, second)
			return column{name: name}, true
		}
		owner, found = rel, position
	}
	if owner == nil {
		return column{}, false
	}
	return t.columnAt(owner, found), true
}

// undeclaredIn gives a column to a source of unknown shape, if only one could own it.
func (t *tracer) undeclaredIn(sources []source, name string, at sql.Span) (column, bool) {
	var buffer [8]column
	stars := buffer[:0]
	for i := range sources {
		if !sources[i].qualified {
			stars = t.stars(sources[i].relation, stars)
		}
	}
	if len(stars) == 0 {
		return column{}, false
	}
	t.spend(len(stars))
	if stars = slices.CompactFunc(stars, t.sameLeaves); len(stars) > 1 && t.session.inside != nil {
		if owner := t.ownerBehind(stars, name); owner >= 0 {
			stars = stars[owner : owner+1]
		}
	}
	if len(stars) > 1 {
		// Where the statement says t.c elsewhere, t has c; and had another table one too, the engine would refuse it.
		owns := func(star column) bool { return t.mentions(star, name) }
		owner := slices.IndexFunc(stars, owns)
		if owner < 0 || slices.ContainsFunc(stars[owner+1:], owns) {
			t.ambiguous(name, at, "could be in", stars...)
			return column{name: name}, true
		}
		stars = stars[owner:]
	}
	return t.pick(stars[0], name), true
}

func (t *tracer) sameLeaves(a, b column) bool {
	return slices.EqualFunc(a.origins, b.origins, func(x, y origin) bool { return x.column == y.column })
}

func (t *tracer) mentions(star column, name string) bool {
	return slices.ContainsFunc(star.origins, func(o origin) bool {
		ref := t.leaves[o.column].table
		_, ok := ref.others[name]
		return ok || slices.Contains(t.script.Used[ref.Name], name)
	})
}

func (t *tracer) ambiguous(name string, at sql.Span, verb string, candidates ...column) {
	const listed = 8
	tables := make([]string, 0, listed)
	for _, c := range candidates[:min(len(candidates), listed)] {
		if len(c.origins) > 0 && t.leaves[c.origins[0].column].table.temporary == nil {
			tables = append(tables, t.leaves[c.origins[0].column].table.Name)
		}
	}
	if t.widenGap(graph.GapAmbiguousColumn, name, tables) {
		return
	}
	tables = sets.Sorted(tables)
	message := "column " + name + " " + verb + " more than one source"
	if len(tables) > 0 {
		message += ": " + strings.Join(tables, ", ")
	}
	t.warn(graph.GapAmbiguousColumn, name, at, message, tables...)
}

// missing reports a column that no source has. If there is just one table to read it from, the edge is kept:
// the DDL may be older than the query.
func (t *tracer) missing(sources []source, name string, at sql.Span) column {
	if t.isPseudoColumn(name) || len(sources) == 0 {
		return column{name: name}
	}
	if c, ok := t.elementField(sources, name, at); ok {
		return c
	}
	if c, ok := t.rowWithField(sources, name); ok {
		return t.fieldOf(c, name, at)
	}
	var tables []*tableRef
	for _, src := range sources {
		if !src.qualified && !slices.Contains(tables, src.relation.table) {
			tables = append(tables, src.relation.table)
		}
	}
	if len(tables) > 1 {
		tables = t.updatedIn(tables, name)
	}
	if len(tables) == 1 && tables[0] != nil {
		t.warn(graph.GapUnknownColumn, tables[0].Name+"."+name, at, tables[0].Name+" has no column "+name)
		return t.named(tables[0], name)
	}
	t.warn(graph.GapUnknownColumn, name, at, "no table or subquery here has a column "+name)
	return column{name: name}
}

// rowWithField finds the ROW column whose field Flink lets a query name directly, as with HBase's families.
func (t *tracer) rowWithField(sources []source, name string) (column, bool) {
	for _, src := range sources {
		if !t.dialect.BareFields || src.qualified {
			continue
		}
		columns := t.columnsOf(src.relation)
		t.spend(len(columns))
		if i := slices.IndexFunc(columns, func(c column) bool { return slices.Contains(t.fieldsOf(c), name) }); i >= 0 {
			return columns[i], true
		}
	}
	return column{}, false
}

func (t *tracer) isPseudoColumn(name string) bool {
	return slices.Contains(t.dialect.PseudoColumns, name) || t.names != nil && slices.Contains(t.language().Values, name)
}
