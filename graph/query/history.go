package query

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A HistoryQuery asks how a table, or one of its columns, came to be as it is. Neither need exist any more.
type HistoryQuery struct {
	Table   string
	Column  string
	Readers bool // also tell when other tables began or ceased to read it
	Limit   int  // changes; 0 for all
}

// A Blame answers a HistoryQuery.
type Blame struct {
	Table     string    `json:"table"`
	Column    string    `json:"column,omitempty"`
	Changes   []Edit    `json:"changes"`   // the latest first; those of one moment stand together
	Begins    time.Time `json:"begins"`    // nothing is known of the time before
	Truncated bool      `json:"truncated"` // the limit left out older ones
}

// An Edit is one change to a table's lineage.
type Edit struct {
	graph.Moment
	Change graph.Change `json:"change" enum:"added,removed,changed"`
	What   Aspect       `json:"what" enum:"table,input,column,rows,reader"`
	Name   string       `json:"name"` // of the column, or else of the table that What speaks of
	Before *Definition  `json:"before,omitempty"`
	After  *Definition  `json:"after,omitempty"`
	Jobs   []string     `json:"jobs"` // the IDs of those that made it
}

// An Aspect is what an Edit concerns.
type Aspect string

// The aspects, in the order that they are listed.
const (
	OfTable  Aspect = "table"  // a job writes or declares it
	OfInput  Aspect = "input"  // another table feeds it
	OfColumn Aspect = "column" // one of its columns
	OfRows   Aspect = "rows"   // the columns that join, filter, group and sort its rows
	OfReader Aspect = "reader" // it feeds another table
)

var aspects = []Aspect{OfTable, OfInput, OfColumn, OfRows, OfReader}

// A Definition is what a column, or the choice of a table's rows, was at one time.
type Definition struct {
	Formula string   `json:"formula,omitempty"` // for a plain copy, the column that it copies; several are joined by "; "
	Type    string   `json:"type,omitempty"`
	From    []string `json:"from,omitempty"` // the columns behind it, each as db.table.column
}

// History gives each change to a table or column. A name that history has never known gives a *NotFoundError.
func History(ctx context.Context, r store.Reader, q HistoryQuery) (*Blame, error) {
	table, lastSeen, err := lookUpEver(ctx, r, q.Table)
	if err != nil {
		return nil, err
	}
	keys := []store.Key{store.ByWrite, store.ByDeclared}
	if q.Readers {
		keys = append(keys, store.ByRead)
	}
	var events []event
	err = store.EachTimeline(ctx, r, table, keys, func() { events = nil }, func(t *store.Timeline) {
		events = appendEvents(events, t, func(job *store.Outline) []fact { return factsOf(job, table, q) })
	})
	span, failure := store.Known(ctx, r)
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	blame := &Blame{Table: table, Changes: editsOf(events)}
	if span != nil {
		blame.Begins = span.First.Truncate(time.Second)
	}
	if q.Column != "" {
		if err := blame.narrow(ctx, r, q.Column, lastSeen); err != nil {
			return nil, err
		}
	}
	if blame.Truncated = q.Limit > 0 && len(blame.Changes) > q.Limit; blame.Truncated {
		blame.Changes = blame.Changes[:q.Limit]
	}
	return blame, nil
}

// lookUpEver finds a table of today or of the past. Of the past, it also gives a time at which that existed.
func lookUpEver(ctx context.Context, r store.Reader, typed string) (table string, lastSeen time.Time, err error) {
	lookUp := func(r store.Reader) (string, error) {
		return store.Ask(ctx, r, func(ix *store.Index) (string, error) {
			n, err := ix.LookUp(ctx, typed)
			if err != nil {
				return "", err
			}
			return n.Name, nil
		})
	}
	table, err = lookUp(r)
	plain := store.Unquoted(typed)
	missing, isMissing := errors.AsType[*store.NotFoundError](err)
	if strings.EqualFold(table, plain) || err != nil && (!isMissing || missing.Ambiguous) {
		return table, lastSeen, err
	}
	ended := map[string]time.Time{}
	failure := store.EachTimeline(ctx, r, plain, store.TableKeys, func() { clear(ended) }, func(t *store.Timeline) {
		for i := 1; i < len(t.Versions); i++ {
			for _, name := range tablesOf(t.Versions[i-1].Job) {
				if until := t.Versions[i].From.Time; until.After(ended[name]) && (strings.EqualFold(name, plain) || err != nil && store.EndsInParts(name, plain)) {
					ended[strings.Clone(name)] = until
				}
			}
		}
	})
	names := slices.Sorted(maps.Keys(ended))
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, plain) }); i >= 0 {
		names = names[i : i+1]
	}
	switch {
	case failure != nil || len(names) == 0:
		return table, lastSeen, cmp.Or(failure, err)
	case len(names) > 1:
		return "", lastSeen, &store.NotFoundError{Name: typed, Ambiguous: true, Suggestions: names}
	}
	return names[0], ended[names[0]].Add(-1), nil
}

func tablesOf(job *store.Outline) (names []string) {
	for i := 0; job != nil && i < len(store.TableKeys); i++ {
		names = append(names, job.Names(store.TableKeys[i])...)
	}
	return names
}

// narrow keeps the changes of one column. One that has none must at least exist, or have existed with its table.
func (b *Blame) narrow(ctx context.Context, r store.Reader, typed string, lastSeen time.Time) (err error) {
	b.Column = strings.ToLower(store.Unquoted(typed))
	isNamed := func(column string) func(Edit) bool {
		return func(e Edit) bool { return e.What == OfColumn && strings.EqualFold(e.Name, column) }
	}
	if !slices.ContainsFunc(b.Changes, isNamed(b.Column)) {
		if !lastSeen.IsZero() {
			if r, err = store.AsOf(ctx, r, lastSeen); err != nil {
				return err
			}
		}
		b.Column, err = store.Ask(ctx, r, func(ix *store.Index) (string, error) {
			n, err := ix.LookUp(ctx, b.Table)
			if err != nil {
				return "", err
			}
			found, err := lookUpPart(ctx, ix, n, typed)
			return found.column, err
		})
		if errors.Is(err, store.ErrNotFound) && slices.ContainsFunc(b.Changes, func(e Edit) bool { return e.What == OfReader }) {
			b.Column, err = strings.ToLower(store.Unquoted(typed)), nil // only its readers knew it
		}
	}
	column := b.Column
	if !slices.ContainsFunc(b.Changes, isNamed(column)) {
		column = graph.AllColumns // it may come by a copy of a table of unknown shape
	}
	b.Changes = slices.DeleteFunc(b.Changes, func(e Edit) bool { return e.What != OfReader && !isNamed(column)(e) })
	return err
}

// A topic is something about a table that can come, go or change.
type topic struct {
	what Aspect
	name string
}

// A fact is what one job says of a topic.
type fact struct {
	topic
	formula, from, declared string
}

func factsOf(outline *store.Outline, table string, q HistoryQuery) (facts []fact) {
	if outline == nil {
		return nil
	}
	job, itself := outline.Job(), fact{topic: topic{OfTable, table}}
	for _, declared := range job.Tables {
		if declared.Name == table {
			facts = append(facts, itself)
			for _, c := range declared.Columns {
				if c.Name != graph.AllColumns {
					facts = append(facts, fact{topic: topic{OfColumn, c.Name}, declared: c.Type})
				}
			}
		}
	}
	asked := graph.ParseColumnPath(store.Unquoted(q.Column)).Column
	isAsked := func(c graph.ColumnEdge) bool { return strings.EqualFold(c.From, asked) || c.From == graph.AllColumns }
	for _, step := range job.Steps {
		if step.Target == table {
			facts = append(facts, itself)
		}
		for _, edge := range step.Edges {
			if edge.To == table {
				facts = appendInput(facts, edge)
			} else if q.Readers && edge.From == table && (q.Column == "" || slices.ContainsFunc(edge.Columns, isAsked)) {
				facts = append(facts, fact{topic: topic{OfReader, edge.To}})
			}
		}
	}
	return facts
}

func appendInput(facts []fact, edge graph.Edge) []fact {
	if !edge.OnlyPicksRows() {
		facts = append(facts, fact{topic: topic{OfInput, edge.From}})
	}
	for _, c := range edge.Columns {
		f := fact{topic: topic{OfColumn, c.To}, from: edge.From + "." + graph.JoinFields(c.From, c.FromField)}
		if f.formula = cmp.Or(oneLine(c.Expression), f.from); c.To == "" {
			f.topic, f.formula = topic{OfRows, edge.To}, string(c.Kind)+" "+f.formula
		} else if c.ToField != "" {
			f.formula = c.ToField + ": " + f.formula
		}
		facts = append(facts, f)
	}
	return facts
}

// An event is a job's change to the facts about a table.
type event struct {
	graph.Moment
	job   string
	facts map[fact]int // 1 for one that came, -1 for one that went
}

func appendEvents(events []event, t *store.Timeline, factsOf func(*store.Outline) []fact) []event {
	var before map[fact]bool
	for _, v := range t.Versions {
		e, after := event{v.From, t.ID, map[fact]int{}}, map[fact]bool{}
		for _, f := range factsOf(v.Job) {
			if after[f] = true; !before[f] {
				e.facts[f.clone()] = 1
			}
		}
		for f := range before {
			if !after[f] {
				e.facts[f.clone()] = -1
			}
		}
		if before = after; len(e.facts) > 0 {
			events = append(events, e)
		}
	}
	return events
}

// clone lets go of the outline that the texts point into.
func (f fact) clone() fact {
	f.name, f.formula, f.declared = strings.Clone(f.name), strings.Clone(f.formula), strings.Clone(f.declared)
	return f
}

// editsOf plays the events of each moment together, so that a statement which only moves to another file changes nothing.
func editsOf(events []event) []Edit {
	slices.SortStableFunc(events, func(a, b event) int { return a.Time.Compare(b.Time) })
	edits, held := []Edit{}, map[topic]map[fact]int{}
	for len(events) > 0 {
		moment, touched := events[0].Moment, map[topic]*Edit{}
		for ; len(events) > 0 && events[0].Time.Equal(moment.Time); events = events[1:] {
			for f, count := range events[0].facts {
				if touched[f.topic] == nil {
					touched[f.topic] = &Edit{Moment: events[0].Moment, What: f.what, Name: f.name, Before: definitionOf(held[f.topic])}
				}
				touched[f.topic].Jobs = append(touched[f.topic].Jobs, events[0].job)
				if held[f.topic] == nil {
					held[f.topic] = map[fact]int{}
				}
				if held[f.topic][f] += count; held[f.topic][f] == 0 {
					delete(held[f.topic], f)
				}
			}
		}
		for _, t := range slices.SortedFunc(maps.Keys(touched), func(a, b topic) int {
			return cmp.Or(slices.Index(aspects, b.what)-slices.Index(aspects, a.what), strings.Compare(b.name, a.name))
		}) {
			if e := touched[t]; e.complete(definitionOf(held[t])) {
				edits = append(edits, *e)
			}
		}
	}
	slices.Reverse(edits)
	return edits
}

// complete reports whether anything has changed.
func (e *Edit) complete(after *Definition) bool {
	before := e.Before
	differs := before != nil && after != nil && (before.Formula != after.Formula || before.Type != after.Type || !slices.Equal(before.From, after.From))
	e.Change, e.After, e.Jobs = graph.ChangeOf(before != nil, after != nil, differs), after, sets.Sorted(e.Jobs)
	if e.What != OfColumn && e.What != OfRows {
		e.Before, e.After = nil, nil
	}
	if e.Commit != "" && e.Time.Nanosecond() < int(time.Millisecond) { // that only orders the commits of one second
		e.Time = e.Time.Truncate(time.Second)
	}
	return e.Change != graph.Unchanged
}

func definitionOf(facts map[fact]int) *Definition {
	if len(facts) == 0 {
		return nil
	}
	var formulas, types, from []string
	for f := range facts {
		formulas, types, from = append(formulas, f.formula), append(types, f.declared), append(from, f.from)
	}
	distinct := func(texts []string) []string {
		return slices.DeleteFunc(sets.Sorted(texts), func(text string) bool { return text == "" })
	}
	return &Definition{strings.Join(distinct(formulas), "; "), strings.Join(distinct(types), "; "), distinct(from)}
}
