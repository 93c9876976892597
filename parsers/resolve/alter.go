package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// keyOf gives the name under which the session knows a table.
func (c *client) keyOf(name sql.Name) string {
	p := c.qualify(name)
	if p.local && c.session.find(p.localKey()) != nil {
		return p.localKey()
	}
	return p.key
}

// replaceTemporary puts another table, or nil, in the place of a temporary one, and reports whether def was one.
func (c *client) replaceTemporary(name sql.Name, def, replacement *table) bool {
	p, found := c.qualify(name), false
	for _, key := range [...]string{temporaryKey(name, p), p.written, name[len(name)-1]} {
		if c.temporaries[key] == def {
			c.temporaries[key], found = replacement, true
		}
	}
	return found
}

func (t *tracer) alterTable(alter *sql.AlterTable) {
	written, def := t.findTable(alter.Name)
	t.statement.Affects = append(t.statement.Affects, written)
	t.noteDDL(alter.Name)
	t.checkPartitions(def, alter.Partitions, sql.Span{})
	s, key := t.session, t.keyOf(alter.Name)
	var changes []sql.Change
	var options []sql.Option
	var computed []sql.ColumnDef
	for _, change := range alter.Changes {
		switch change.Kind {
		case sql.AddLocation:
			if strings.HasPrefix(change.Text, "/") || strings.Contains(change.Text, ":/") {
				locationShelf.Offer(s, s.folderAt(change.Text, false), key)
			}
		case sql.SetOption:
			options = append(options, sql.Option{Key: change.Old, Value: change.Text})
			if change.Old == "comment" {
				changes = append(changes, sql.Change{Kind: sql.SetComment, Text: change.Text})
			}
		case sql.SetLocation:
			change.Text = s.folderAt(change.Text, false)
			changes = append(changes, change)
		default:
			if change.Column.Computed != nil {
				computed = append(computed, change.Column)
			}
			change.Column.Computed = nil // the tree does not outlive the statement
			changes = append(changes, change)
		}
	}
	if len(changes) == 0 && (len(options) == 0 || !def.external) {
		return
	}
	if len(computed) == 0 && !def.external && def.temporary == nil {
		s.alterLater(key, def, changes)
		return
	}
	s.finishAltering()
	_, def = t.findTable(alter.Name)
	altered := t.reconnected(def.altered(changes), written, options, sql.Span{})
	altered.computed = maps.Clone(altered.computed)
	if t.computeColumns(altered, &sql.CreateTable{Columns: computed}); !t.replaceTemporary(alter.Name, def, altered) {
		d := s.declare(key, altered)
		d.changes = append(d.changes, changes...)
	}
}

func (t *tracer) drop(drop *sql.Drop) {
	t.statement.Kind = "drop"
	if drop.Truncate {
		t.statement.Kind = "truncate"
	}
	// A real table keeps its lineage: it is there again on the next run.
	for _, name := range drop.Names {
		t.affect(name)
		s := t.session
		if def := t.findTemporary(name, t.qualify(name)); def != nil {
			if drop.Truncate && def.temporary != nil && def.Kind != graph.View {
				*def.temporary = temporary{}
			} else if !drop.Truncate && t.replaceTemporary(name, def, nil) {
				continue
			}
		}
		if !drop.Truncate && s.known != nil {
			s.noteDropped(t.qualify(name).key)
			delete(s.known, t.qualify(name).localKey())
			delete(s.known, t.qualify(name).key)
		}
	}
}

// renameTable follows RENAME. A table that the job made only to publish it under another name becomes that table;
// any other feeds it.
func (t *tracer) renameTable(from, to sql.Name) {
	s, p := t.session, t.qualify(to)
	if len(to) == 1 && len(from) > 1 && !t.dialect.RenameLeavesSchema {
		to = append(slices.Clone(from[:len(from)-1]), to[0]) // it stays in its database
		p = t.qualify(to)
	}
	t.noteDDL(from)
	t.noteDDL(to)
	old := t.tableNamed(from, sql.Span{})
	def := old.clone()
	if t.replaceTemporary(from, old.table, nil) {
		t.keepTemporary(temporaryKey(to, p), def)
		return
	}
	oldKey := t.keyOf(from)
	if def.external || def.temporary != nil {
		s.create(p.localKey(), def)
		delete(s.known, oldKey)
		return
	}
	def.Name, def.Derived = p.key, true
	own := s.own[oldKey]
	if own != nil && own.scratch && s.retarget(old.Name, def.Name) {
		own.folded = true
		t.statement.Reads, t.statement.Writes = []string{old.written}, []string{p.written}
	} else {
		old.read = true
		t.draft(t.newRef(p.written, def), t.copiedColumns(old, sql.Span{}), &old.rows)
	}
	delete(s.known, oldKey)
	if len(def.Columns) > 0 || s.pass == declaring {
		d := s.create(p.key, def)
		d.scratch, d.folded = own != nil && own.scratch, false
	} else {
		delete(s.known, p.key)
	}
}

// retarget gives the steps so far another name for a table, and reports whether one of them wrote it.
func (s *Session) retarget(old, name string) bool {
	if s.pass != tracing {
		return false
	}
	steps := s.result.Job.Steps
	first := slices.IndexFunc(steps, func(step graph.Step) bool { return step.Target == old })
	if first < 0 {
		return false
	}
	swap := func(table *string) {
		if *table == old {
			*table = name
		}
	}
	for i := range steps[first:] {
		step := &steps[first+i]
		swap(&step.Target)
		step.Edges = slices.Clone(step.Edges)
		for j := range step.Edges {
			swap(&step.Edges[j].From)
			swap(&step.Edges[j].To)
		}
		step.Edges = graph.MergeStep(step.Edges)
	}
	if formulas, ok := s.result.Formulas[old]; ok {
		s.result.Formulas[name] = formulas
		delete(s.result.Formulas, old)
	}
	return true
}
