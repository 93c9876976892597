package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A Moment is when facts were seen, and in which commit if that is known.
type Moment struct {
	Time           time.Time
	Commit, Author string
}

// A Period is when one fact about a table held, such as a column that it had or an edge into it.
type Period struct {
	Table, Fact string
	From, Until Moment // Until is zero while it holds
}

// HeldAt reports whether a time lies in the period.
func (p Period) HeldAt(t time.Time) bool {
	return !t.Before(p.From.Time) && (p.holds() || t.Before(p.Until.Time))
}

func (p Period) holds() bool { return p.Until.Time.IsZero() }

// historyPage is shared by the tables whose names have one hash.
func historyPage(table string) string {
	return fmt.Sprintf("%s%x", historyPages, xxhash.Sum64String(table))
}

func (s *store) History(ctx context.Context, table string) ([]Period, error) {
	periods, err := read(ctx, s, func(snapshot Snapshot) ([]Period, error) { return itemsIn[Period](ctx, snapshot, historyPage(table)) })
	return slices.DeleteFunc(periods, func(p Period) bool { return p.Table != table }), err
}

func (s *store) Observe(ctx context.Context, now Moment, facts map[string][]string) error {
	now.Time = now.Time.UTC()
	return writeInParts(ctx, s.backend, slices.Sorted(maps.Keys(facts)), func(snapshot Snapshot, tables []string) (update Update, err error) {
		names := make([]string, len(tables))
		for i, table := range tables {
			names[i] = historyPage(table)
		}
		stored, err := itemsIn[Period](ctx, snapshot, names...)
		if err != nil {
			return update, err
		}
		pages, changed := map[string][]Period{}, map[string]bool{}
		for _, period := range stored {
			name := historyPage(period.Table)
			pages[name] = append(pages[name], period)
		}
		for i, table := range tables {
			if after := observed(pages[names[i]], table, facts[table], now); !slices.Equal(after, pages[names[i]]) {
				pages[names[i]], changed[names[i]] = after, true
			}
		}
		for name := range changed {
			page, err := newPage(name, pages[name])
			if err != nil {
				return update, err
			}
			update.Pages = append(update.Pages, page)
		}
		return update, nil
	})
}

// observed ends the table's periods whose facts are gone, and begins one for each new fact.
func observed(periods []Period, table string, facts []string, now Moment) []Period {
	periods, facts = slices.Clone(periods), sets.Sorted(slices.Clone(facts))
	known := map[string]bool{}
	for i, p := range periods {
		if p.Table != table || !p.holds() {
			continue
		}
		if _, known[p.Fact] = slices.BinarySearch(facts, p.Fact); !known[p.Fact] {
			periods[i].Until = now
		}
	}
	for _, fact := range facts {
		if !known[fact] {
			periods = append(periods, Period{Table: table, Fact: fact, From: now})
		}
	}
	return periods
}
