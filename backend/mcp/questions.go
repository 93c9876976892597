package mcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	usualTables  = 50
	mostTables   = 10_000
	usualChanges = 30
	usualHits    = 20
	mostHits     = 200
	idleDays     = 100
)

func (s *server) addQuestions() {
	ask(s, tool{name: "search", description: "Find tables, columns and jobs by any part of a name or comment."}, search)
	ask(s, tool{name: "table", description: "Describe a table: its columns and comments, its owners, and what writes and reads it."}, table)
	ask(s, tool{name: "upstream", description: "Show where a table or column comes from, as a tree with each column's formula."}, walk(graph.Upstream))
	ask(s, tool{name: "downstream", description: "Show what a table or column feeds, as a tree. To learn what would break, use impact."}, walk(graph.Downstream))
	ask(s, tool{name: "impact", description: "Say whether a table or column is safe to drop or change: in use, unused, or unknown because of doubts. " +
		"Lists each statement that uses it, what lies further downstream, and who to tell."}, impact)
	ask(s, tool{name: "history", description: "List the changes to a table's or column's lineage, the latest first, with commit, author and formulas."}, history)
	ask(s, tool{name: "order", description: "List the jobs to run again after a table's data changes, in waves that may each run together."}, order)
	ask(s, tool{name: "tagged", heavy: true, description: "List the columns that a tag such as pii reaches, with paths, and whether each is a copy, " +
		"derived or masked. Without a tag, list the tags."}, tagged)
	ask(s, tool{name: "unused", heavy: true, description: "List the tables and columns that nothing reads, and the jobs that only feed them."}, unused)
}

// ask adds a tool that answers from the store, and warns of each source that is incomplete.
func ask[In any](s *server, t tool, write func(context.Context, store.Reader, *answer, In) error) {
	add(s, t, func(ctx context.Context, a *answer, in In) error {
		db, err := s.Store(ctx)
		if err != nil {
			return err
		}
		failure := write(ctx, db, a, in)
		gaps, err := query.Incomplete(ctx, db)
		if failure != nil && len(gaps) > 0 {
			return errors.Join(failure, errors.New(gaps[0].Message))
		}
		return cmp.Or(failure, err, report.Incomplete(&a.remarks, gaps))
	})
}

// Subject is the table or column that a tool is asked about.
type Subject struct {
	Table  string `json:"table" jsonschema:"Its name, such as dw.sales, or the last parts of that"`
	Column string `json:"column,omitempty" jsonschema:"Only this column, or a field such as addr.zip"`
}

// Lists says how much of each list an answer shows.
type Lists struct {
	All bool `json:"all,omitempty" jsonschema:"Show the whole of each list, and not only its first 20 rows"`
}

func (l Lists) rows() int {
	if l.All {
		return 0
	}
	return rowsOfAList
}

// Past asks about an earlier date.
type Past struct {
	AsOf string `json:"as_of,omitempty" jsonschema:"Answer as of the end of this day, such as 2025-01-31"`
}

// limited takes 0 for the most that is allowed, as the commands take it for all.
func limited(asked *uint, usual, most int) int {
	if asked == nil {
		return usual
	}
	return cmp.Or(int(min(*asked, uint(most))), most)
}

type searchInput struct {
	Text  string `json:"text" jsonschema:"Words that must all appear"`
	Limit *uint  `json:"limit,omitempty" jsonschema:"The most results; 20 by default"`
}

func search(ctx context.Context, db store.Reader, a *answer, in searchInput) error {
	found, err := query.Find(ctx, db, in.Text, limited(in.Limit, usualHits, mostHits), false)
	if err != nil {
		return err
	}
	return report.Hits(a, in.Text, found)
}

type tableInput struct {
	Table string `json:"table" jsonschema:"Its name, such as dw.sales, or the last parts of that"`
	Lists
}

func table(ctx context.Context, db store.Reader, a *answer, in tableInput) error {
	detail, err := query.Table(ctx, db, in.Table)
	if err != nil {
		return err
	}
	a.doubts, a.doubtCount, a.bodyHasThose = detail.Gaps, len(detail.Gaps), true
	return report.Table(a, detail, in.rows())
}

type walkInput struct {
	Subject
	Depth    uint16 `json:"depth,omitempty" jsonschema:"The most levels to go; all by default"`
	Limit    *uint  `json:"limit,omitempty" jsonschema:"The most tables, nearest first; 50 by default"`
	Indirect bool   `json:"indirect,omitempty" jsonschema:"Also follow a column through joins, filters, groupings, sorts and windows"`
	Jobs     bool   `json:"jobs,omitempty" jsonschema:"Name the jobs behind each edge between tables"`
	Past
}

func walk(direction graph.Direction) func(context.Context, store.Reader, *answer, walkInput) error {
	return func(ctx context.Context, db store.Reader, a *answer, in walkInput) error {
		q := query.Query{
			Direction: direction, Table: in.Table, Column: in.Column, Depth: int(in.Depth), Limit: limited(in.Limit, usualTables, mostTables),
			Indirect: in.Indirect, Jobs: in.Jobs, DeadEnds: true, Gaps: true,
		}
		lineage, err := query.WalkAsOf(ctx, db, in.AsOf, q)
		if err != nil {
			return err
		}
		if gaps := lineage.Gaps; gaps != nil {
			a.doubts, a.doubtCount = gaps.First, gaps.Touching+gaps.Hiding
		}
		if lineage.Truncated {
			a.remarks.WriteString("CUT: only the nearest " + report.Count(q.Limit, "table") + " were followed, and only their doubts are known.\n")
		}
		report.Past(&a.remarks, lineage.AsOf)
		return report.Tree(a, q, lineage)
	}
}

type impactInput struct {
	Subject
	Depth uint16 `json:"depth,omitempty" jsonschema:"The most levels to go downstream; it does not change the verdict"`
	Lists
	Past
}

func impact(ctx context.Context, db store.Reader, a *answer, in impactInput) error {
	found, err := query.ImpactAsOf(ctx, db, in.AsOf, query.ImpactQuery{Table: in.Table, Column: in.Column, Depth: int(in.Depth), Limit: mostTables})
	if err != nil {
		return err
	}
	a.doubtedBy(found.Doubts)
	report.Past(&a.remarks, found.AsOf)
	return report.Impact(a, found, in.rows())
}

type historyInput struct {
	Subject
	Readers bool  `json:"readers,omitempty" jsonschema:"Also tell when other tables began or ceased to read it"`
	Limit   *uint `json:"limit,omitempty" jsonschema:"The most changes; 30 by default"`
}

func history(ctx context.Context, db store.Reader, a *answer, in historyInput) error {
	blame, err := query.History(ctx, db, query.HistoryQuery{
		Table: in.Table, Column: in.Column, Readers: in.Readers, Limit: limited(in.Limit, usualChanges, mostTables),
	})
	if err != nil {
		return err
	}
	return report.History(a, blame)
}

type orderInput struct {
	Subject
	Lists
}

func order(ctx context.Context, db store.Reader, a *answer, in orderInput) error {
	found, err := query.Order(ctx, db, query.OrderQuery{Table: in.Table, Column: in.Column, Limit: mostTables})
	if err != nil {
		return err
	}
	a.doubtedBy(found.Doubts)
	return report.Order(a, found, in.rows())
}

type taggedInput struct {
	Tag    string   `json:"tag,omitempty"`
	Tables []string `json:"tables,omitempty" jsonschema:"Only the columns of these tables; * matches any characters"`
	Lists
}

func tagged(ctx context.Context, db store.Reader, a *answer, in taggedInput) error {
	if in.Tag == "" {
		tags, err := query.Tags(ctx, db)
		if err != nil {
			return err
		}
		return report.Tags(a, tags)
	}
	reach, err := query.FollowTag(ctx, db, in.Tag)
	if err == nil {
		err = query.CheckTables(ctx, db, in.Tables)
	}
	if err != nil {
		return err
	}
	found := reach.Answer(query.TagQuery{Tables: in.Tables})
	a.doubtedBy(found.Doubts)
	return report.Tagged(a, found, in.rows())
}

type unusedInput struct {
	Text string `json:"text,omitempty" jsonschema:"Only the tables with this in their names"`
	Lists
}

func unused(ctx context.Context, db store.Reader, a *answer, in unusedInput) error {
	found, err := query.FindUnused(ctx, db, query.UnusedQuery{Text: in.Text, IdleDays: idleDays})
	if err != nil {
		return err
	}
	a.doubtedBy(found.Doubts)
	return report.Unused(a, found, in.rows())
}
