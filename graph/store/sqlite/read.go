package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

type snapshot struct {
	tx      *sql.Tx
	version int64
}

func (s *snapshot) Version() int64 { return s.version }

// each runs a query, and calls visit after scanning each row into the destinations.
func (s *snapshot) each(ctx context.Context, query string, args, destinations []any, visit func() error) error {
	rows, err := s.tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(destinations...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// eachIn is each for a query with "IN (?)", and any number of values.
func (s *snapshot) eachIn(ctx context.Context, query string, values []string, destinations []any, visit func() error) error {
	for some := range slices.Chunk(values, 500) {
		args := make([]any, len(some))
		for i, value := range some {
			args[i] = value
		}
		if err := s.each(ctx, strings.Replace(query, "?", "?"+strings.Repeat(",?", len(some)-1), 1), args, destinations, visit); err != nil {
			return err
		}
	}
	return nil
}

// As text, the driver hands over its own copy of an outline, which saves making another.
const selectOutlines = `SELECT CAST(outline AS TEXT) FROM outlines`

func (s *snapshot) Outlines(ctx context.Context, key store.Key, terms []string, visit func(*store.Outline)) error {
	var data string
	row := []any{&data}
	parse := func() error {
		outline, err := store.ParseOutline(data)
		if err == nil {
			visit(outline)
		}
		return err
	}
	// A join would give a schema dump once for each of its tables.
	byTerm := func(condition string) string {
		return fmt.Sprintf(selectOutlines+` WHERE number IN (SELECT job FROM terms WHERE key = %d AND %s)`, key, condition)
	}
	switch key {
	case store.AllJobs:
		return s.each(ctx, selectOutlines, nil, row, parse)
	case store.ByID:
		return s.eachIn(ctx, selectOutlines+` WHERE id IN (?)`, terms, row, parse)
	case store.BySource, store.ByFile:
		// What starts with "a/" sorts before "a0".
		query := selectOutlines + ` WHERE id >= ?1 || '/' AND id < ?1 || '0'`
		if key == store.ByFile {
			query = byTerm(`term >= ?1 AND term < ?1 || '0'`)
		}
		for _, term := range terms {
			if err := s.each(ctx, query, []any{term}, row, parse); err != nil {
				return err
			}
		}
		return nil
	default:
		return s.eachIn(ctx, byTerm(`term IN (?)`), terms, row, parse)
	}
}

func (s *snapshot) Details(ctx context.Context, ids []string) (map[string][]byte, error) {
	var id string
	var detail []byte
	details := make(map[string][]byte, len(ids))
	return details, s.eachIn(ctx, `SELECT id, detail FROM outlines JOIN details ON job = number WHERE id IN (?)`, ids, []any{&id, &detail},
		func() error { details[id] = detail; return nil })
}

func (s *snapshot) Shelves(ctx context.Context, ids []string) (map[string]int64, error) {
	var id string
	var shelf int64
	shelves := make(map[string]int64, len(ids))
	return shelves, s.eachIn(ctx, `SELECT id, shelf FROM outlines WHERE id IN (?) AND shelf IS NOT NULL`, ids, []any{&id, &shelf},
		func() error { shelves[id] = shelf; return nil })
}

func (s *snapshot) Changed(ctx context.Context, since int64) (ids []string, logged bool, err error) {
	var jobs []byte
	query := `SELECT jobs FROM writes WHERE sequence >= (SELECT sequence FROM writes WHERE version = ?) ORDER BY sequence`
	err = s.each(ctx, query, []any{since}, []any{&jobs}, func() error {
		if logged && len(jobs) > 0 { // the first row is the write that the reader already has
			ids = append(ids, strings.Split(string(jobs), idSeparator)...)
		}
		logged = true
		return nil
	})
	return ids, logged, err
}

func (s *snapshot) Folders(ctx context.Context) (folders []string, err error) {
	var folder string
	err = s.each(ctx, `SELECT DISTINCT folder FROM folders WHERE holds = ''`, nil, []any{&folder},
		func() error { folders = append(folders, folder); return nil })
	return folders, err
}

func (s *snapshot) Locations(ctx context.Context) (map[string][]string, error) {
	var folder, table string
	locations := map[string][]string{}
	return locations, s.each(ctx, `SELECT folder, holds FROM folders WHERE holds > ''`, nil, []any{&folder, &table},
		func() error { locations[folder] = append(locations[folder], table); return nil })
}
