package query

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// ErrBadDate is the failure of a date that cannot be read, or of two in the wrong order.
var ErrBadDate = errors.New("bad date")

// askAsOf asks the store as it was at a date that a user wrote, and dates the answer. With no date, it asks it as it is.
func askAsOf[T any](ctx context.Context, r store.Reader, date string, ask func(store.Reader) (*T, error), dateOf func(*T) **store.Dated) (*T, error) {
	if date == "" {
		return ask(r)
	}
	when, err := parseDate(date)
	if err != nil {
		return nil, err
	}
	past, err := store.AsOf(ctx, r, when)
	if err != nil {
		return nil, err
	}
	answer, err := ask(past)
	if err != nil {
		return nil, withLifetime(ctx, r, when, err)
	}
	*dateOf(answer) = &past.Dated
	return answer, nil
}

// withLifetime says when a table that was not found at a time came or went, if history knows it.
func withLifetime(ctx context.Context, r store.Reader, when time.Time, err error) error {
	missing, ok := errors.AsType[*store.NotFoundError](err)
	if !ok || missing.Table != "" || missing.Ambiguous {
		return err
	}
	blame, failure := History(ctx, r, HistoryQuery{Table: missing.Name, Readers: true})
	if failure != nil || len(blame.Changes) == 0 {
		return err
	}
	for _, edit := range slices.Backward(blame.Changes) {
		if edit.Time.After(when) {
			return fmt.Errorf("%w; it appears at %s", err, graph.FormatDate(edit.Time))
		}
	}
	return fmt.Errorf("%w; it went at %s", err, graph.FormatDate(blame.Changes[0].Time))
}

func dateOfLineage(l *Lineage) **store.Dated { return &l.AsOf }

// WalkAsOf is Walk as of a date, which may be empty.
func WalkAsOf(ctx context.Context, r store.Reader, date string, q Query) (*Lineage, error) {
	return askAsOf(ctx, r, date, func(r store.Reader) (*Lineage, error) { return Walk(ctx, r, q) }, dateOfLineage)
}

// PathAsOf is Path as of a date, which may be empty.
func PathAsOf(ctx context.Context, r store.Reader, date, from, to string) (*Lineage, error) {
	return askAsOf(ctx, r, date, func(r store.Reader) (*Lineage, error) { return Path(ctx, r, from, to) }, dateOfLineage)
}

// ImpactAsOf is Impact as of a date, which may be empty. Its doubts are those of that date, and what history lacks.
func ImpactAsOf(ctx context.Context, r store.Reader, date string, q ImpactQuery) (*Assessment, error) {
	return askAsOf(ctx, r, date, func(r store.Reader) (*Assessment, error) { return Impact(ctx, r, q) },
		func(a *Assessment) **store.Dated { return &a.AsOf })
}

func parseDate(date string) (time.Time, error) {
	when, err := graph.ParseDate(date)
	if err != nil {
		return when, fmt.Errorf("%w: %w", ErrBadDate, err)
	}
	return when, nil
}

// DrawBetween is Draw as of a date, or of today. Given an earlier date too, it also draws what has been removed since
// then, and marks what differs.
func DrawBetween(ctx context.Context, r store.Reader, scope Scope, since, asOf string) (*View, error) {
	if since == "" {
		return askAsOf(ctx, r, asOf, func(r store.Reader) (*View, error) { return Draw(ctx, r, scope) }, func(v *View) **store.Dated { return &v.AsOf })
	}
	from, until, err := parsePeriod(since, asOf)
	if err != nil {
		return nil, err
	}
	before, after, both, err := store.Between(ctx, r, from, until)
	if err != nil {
		return nil, err
	}
	view, err := Draw(ctx, both, scope)
	if err != nil {
		return nil, err
	}
	if view.Since = &before.Dated; asOf != "" {
		view.AsOf = &after.Dated
	}
	return view, view.mark(ctx, before, after)
}

func parsePeriod(since, asOf string) (from, until time.Time, err error) {
	if from, err = parseDate(since); err != nil || asOf == "" {
		return from, time.Now().AddDate(1, 0, 0), err // past any clock that runs ahead
	}
	if until, err = parseDate(asOf); err == nil && until.Before(from) {
		err = fmt.Errorf("%w: %s is before %s", ErrBadDate, asOf, since)
	}
	return from, until, err
}

// A still is the tables and edges of a view at one date.
type still struct {
	tables map[string]graph.Table
	edges  map[[2]string]graph.Edge
}

func (v *View) stillIn(ctx context.Context, r store.Reader) (still, error) {
	var names []string
	drawn := map[string]bool{}
	for _, card := range v.Tables {
		names, drawn[card.Name] = append(names, card.Name), true
	}
	for _, link := range v.Edges {
		for _, hop := range link.Hops {
			names = append(names, hop.From, hop.To)
		}
	}
	s := still{map[string]graph.Table{}, map[[2]string]graph.Edge{}}
	drawing, err := Subgraph(ctx, r, sets.Sorted(names), true)
	if err != nil {
		return s, err
	}
	for _, card := range drawing.Tables {
		s.tables[card.Name] = card.Table
	}
	if v.Hidden > 0 {
		drawing.Edges = graph.Fold(drawing.Edges, func(table string) bool { return !drawn[table] })
	}
	for _, link := range drawing.Edges {
		s.edges[[2]string{link.From, link.To}] = link.Edge
	}
	return s, nil
}

func (v *View) mark(ctx context.Context, before, after store.Reader) error {
	then, err := v.stillIn(ctx, before)
	if err != nil {
		return err
	}
	now, err := v.stillIn(ctx, after)
	if err != nil {
		return err
	}
	for i := range v.Tables {
		card := &v.Tables[i]
		a, was := then.tables[card.Name]
		b, is := now.tables[card.Name]
		columns := markColumns(a.Columns, b.Columns)
		card.Change = graph.ChangeOf(was, is, slices.ContainsFunc(columns, func(c graph.Column) bool { return c.Change != graph.Unchanged }))
		if v.Columns {
			card.Columns = columns
		}
	}
	marked := v.Edges[:0]
	for _, link := range v.Edges {
		a, was := then.edges[[2]string{link.From, link.To}]
		b, is := now.edges[[2]string{link.From, link.To}]
		link.Change = graph.ChangeOf(was, is, !maps.Equal(setOfEdges(a.Columns), setOfEdges(b.Columns)))
		if link.markColumns(a.Columns, b.Columns); was || is { // a way through hidden tables may be whole at neither date
			marked = append(marked, link)
		}
	}
	v.Edges = marked
	return nil
}

// markColumns gives the later columns, and then those that were removed.
func markColumns(before, after []graph.Column) []graph.Column {
	gone := make(map[string]graph.Column, len(before))
	for _, c := range before {
		gone[c.Name] = c
	}
	for i, c := range after {
		earlier, was := gone[c.Name]
		after[i].Change = graph.ChangeOf(was, true, earlier.Type != c.Type)
		delete(gone, c.Name)
	}
	for _, c := range before {
		if _, removed := gone[c.Name]; removed {
			c.Change = graph.Removed
			after = append(after, c)
		}
	}
	return after
}

func (l *ViewLink) markColumns(before, after []graph.ColumnEdge) {
	was, is, kept := setOfEdges(before), setOfEdges(after), 0
	for i, edge := range l.Columns {
		if key := plainEdge(edge); was[key] || is[key] {
			edge.Change = graph.ChangeOf(was[key], is[key], false)
			if l.Columns[kept] = edge; l.ColumnJobs != nil {
				l.ColumnJobs[kept] = l.ColumnJobs[i]
			}
			kept++
		}
	}
	l.Columns, l.ColumnJobs = l.Columns[:kept], l.ColumnJobs[:min(kept, len(l.ColumnJobs))]
}

// plainEdge leaves out what can differ though the lineage does not.
func plainEdge(edge graph.ColumnEdge) graph.ColumnEdge {
	edge.Expression, edge.Mask = oneLine(edge.Expression), ""
	return edge
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func setOfEdges(edges []graph.ColumnEdge) map[graph.ColumnEdge]bool {
	set := make(map[graph.ColumnEdge]bool, len(edges))
	for _, edge := range edges {
		set[plainEdge(edge)] = true
	}
	return set
}
