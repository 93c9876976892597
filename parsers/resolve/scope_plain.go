package resolve

import "github.com/riverhead-lineage/riverhead/parsers/sql"

// This file is the short cut for the commonest name: c or t.c, where just one source of its own query block is known to
// have the column. Whatever it leaves, tracer.lookup finds, and a test holds the two to the same results.

// plainColumn collects the origins of such a name, and reports whether it was one.
func (t *tracer) plainColumn(sc *scope, e *sql.Expr, u use) bool {
	if !t.takesShortCuts || len(t.lambdas) > 0 || u.want|u.into != 0 {
		return false
	}
	var owner *relation
	position := -1
	switch name := e.Name; len(name) {
	case 1:
		owner, position = t.plainOwner(sc, name[0])
	case 2:
		for i := range sc.sources {
			if src := &sc.sources[i]; src.alias == name[0] {
				owner, position = src.relation, src.relation.position(name[1])
				break
			}
		}
	}
	if position < 0 {
		return false
	}
	if u.span.End == 0 {
		u.span = e.Span
	}
	mark := len(t.pending)
	if owner.table != nil {
		t.work++
		t.pending = append(t.pending, origin{t.declaredLeaf(owner.table, position), u.kind, originFields{mixed: u.mixes()}, u.span})
	} else if c := &owner.columns[position]; !c.unsettled && c.shape == 0 {
		t.push(c.origins, u)
	} else {
		return false
	}
	if t.session.options.Uses {
		t.need(column{origins: t.pending[mark:]})
	}
	return true
}

// plainOwner gives the relation and position of a bare name, or -1 for the latter.
func (t *tracer) plainOwner(sc *scope, name string) (owner *relation, position int) {
	if t.names != nil || name == "" || name[0] == '$' || sc.named.block != nil && len(sc.named.block.Named) > 0 ||
		t.dialect.RowValues && sc.source(sql.Name{name}) != nil || sc.aliases == aliasesFirst && sc.items.columns == nil {
		return nil, -1
	}
	hash := hashName(name)
	if sc.aliases == aliasesFirst {
		if position = sc.items.find(name, hash); position >= 0 {
			return &sc.items, position
		}
	}
	position = -1
	sources := sc.sources
	t.work += len(sources) / manyTables
	word, bit := filterBit(hash)
	for i := range sources {
		rel := sources[i].relation
		if rel.index != nil && rel.index.filter[word]&bit == 0 || sources[i].qualified {
			continue
		}
		if at := rel.find(name, hash); at >= 0 {
			if position >= 0 {
				return nil, -1
			}
			owner, position = rel, at
		}
	}
	return owner, position
}
