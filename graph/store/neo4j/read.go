package neo4j

import (
	"context"
	"fmt"

	"github.com/klauspost/compress/s2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A snapshot is a transaction.
type snapshot struct {
	runner
	version   int64
	writing   bool // it sees pending jobs
	migrating bool // some jobs are still of format 1
}

func (s *snapshot) Version() int64 { return s.version }

// The hints keep a plan that was made for an empty database from scanning a full one.
const (
	eachTerm    = `UNWIND $terms AS term `
	tablesByEnd = eachTerm + `MATCH (t:Table {shortName: term}) USING INDEX t:Table(shortName) `
	jobsByID    = eachTerm + `MATCH (j:Job {id: term}) USING INDEX j:Job(id) `
	outline     = `RETURN j.outline, j:RiverheadPending`
	outlines    = ` WITH DISTINCT j ` + outline
	jobsByTerm  = eachTerm + `MATCH (t:RiverheadTerm {term: $prefix + term}) USING INDEX t:RiverheadTerm(term) MATCH (t)<-[:HAS_TERM]-(j)` + outlines
)

var outlineQueries = [...]string{
	store.AllJobs:  `MATCH (j:Job) ` + outline,
	store.ByID:     jobsByID + outline,
	store.BySource: eachTerm + `MATCH (j:Job) USING INDEX j:Job(id) WHERE j.id STARTS WITH term + '/' ` + outline,
	store.ByFile: eachTerm + `MATCH (j:Job) USING INDEX j:Job(file) WHERE j.file STARTS WITH term ` + outline + ` UNION ALL
		MATCH (j:Job) USING INDEX j:Job(callCount) WHERE j.callCount > 0
		AND any(file IN j.calls WHERE any(term IN $terms WHERE file STARTS WITH term)) ` + outline,
	store.ByFunction: eachTerm + `MATCH (f:Function) WHERE toLower(f.name) ENDS WITH term MATCH (f)<-[:CALLS]-()<-[:HAS_STEP]-(j)` + outlines,
	store.ByRead:     tablesByEnd + `MATCH (t)<-[:READS]-()<-[:HAS_STEP]-(j)` + outlines,
	store.ByWrite:    tablesByEnd + `MATCH (t)<-[:WRITES]-()<-[:HAS_STEP]-(j)` + outlines,
	store.ByDeclared: tablesByEnd + `MATCH (t)<-[:DECLARES]-(j)` + outlines,
	store.WithGaps:   `MATCH (j:Job) USING INDEX j:Job(gapCount) WHERE j.gapCount > 0 ` + outline,
	store.ByDeadEnd:  eachTerm + `MATCH (d:DeadEnd {shortName: term})<-[:HAS_DEAD_END]-(j)` + outlines,
	store.ByOtherUse: jobsByTerm,
	store.ByRoutine:  jobsByTerm,
	store.ByInvoked:  jobsByTerm,
}

// termKeys are those that the documented model has no node for. A job has a RiverheadTerm for each of its terms.
var termKeys = []store.Key{store.ByOtherUse, store.ByRoutine, store.ByInvoked}

func termPrefix(key store.Key) string { return fmt.Sprint(key, ":") }

func (s *snapshot) Outlines(ctx context.Context, key store.Key, terms []string, visit func(*store.Outline)) error {
	return s.eachOutline(ctx, outlineQueries[key], params{"terms": mapped(terms, indexed), "prefix": termPrefix(key)}, visit)
}

func (s *snapshot) eachOutline(ctx context.Context, query string, parameters params, visit func(*store.Outline)) error {
	parse := store.ParseOutline
	if s.migrating {
		parse = store.ParseAnyOutline
	}
	return s.each(ctx, query, parameters, func(row []any) error {
		if !s.writing && (row[0] == nil || as[bool](row[1])) { // pending, and maybe still being committed
			return nil
		}
		job, err := parse(string(as[[]byte](row[0])))
		if err == nil {
			visit(job)
		}
		return err
	})
}

// A FEEDS names its job by a key, and that job writes the table in which it ends.
const (
	eachColumn = `UNWIND $rows AS row MATCH (t:Table {name: row[0]}) USING INDEX t:Table(name)
		MATCH (t)-[:HAS_COLUMN]->(c) WHERE c.name IN row[1] `
	writerByKey = ` MATCH (target)<-[:WRITES]-()<-[:HAS_STEP]-(j) WHERE j.key = key` + outlines
)

var carryingQueries = [...]string{
	graph.Upstream: eachColumn + `MATCH (c)<-[f:FEEDS]-() WITH DISTINCT f.job AS key, t AS target` + writerByKey,
	graph.Downstream: eachColumn + `MATCH (c)-[f:FEEDS]->(far) OPTIONAL MATCH (far)<-[:HAS_COLUMN]-(owner)
		WITH DISTINCT f.job AS key, coalesce(owner, far) AS target` + writerByKey,
}

func (s *snapshot) Carrying(ctx context.Context, direction graph.Direction, columns map[string][]string, visit func(*store.Outline)) error {
	var rows []any
	for table, names := range columns {
		rows = append(rows, []any{indexed(table), mapped(names, text)})
	}
	return s.eachOutline(ctx, carryingQueries[direction], params{"rows": rows}, visit)
}

func (s *snapshot) Details(ctx context.Context, ids []string) (map[string][]byte, error) {
	details := make(map[string][]byte, len(ids))
	query := `UNWIND range(0, size($ids) - 1) AS i MATCH (j:Job {id: $ids[i]}) USING INDEX j:Job(id) RETURN i, j.detail`
	return details, s.each(ctx, query, params{"ids": mapped(ids, indexed)}, func(row []any) (err error) {
		id := ids[as[int64](row[0])]
		if details[id], err = s2.Decode(nil, as[[]byte](row[1])); err != nil {
			return fmt.Errorf("%w: the SQL of job %s cannot be read", store.ErrDamaged, id)
		}
		return nil
	})
}

func (s *snapshot) Shelves(ctx context.Context, ids []string) (map[string]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	shelves := make(map[string]int64, len(ids))
	query := `UNWIND range(0, size($ids) - 1) AS i MATCH (j:Job {id: $ids[i]}) USING INDEX j:Job(id) RETURN i, j.shelf`
	return shelves, s.each(ctx, query, params{"ids": mapped(ids, indexed)}, func(row []any) error {
		shelves[ids[as[int64](row[0])]] = as[int64](row[1])
		return nil
	})
}

func (s *snapshot) Changed(ctx context.Context, since int64) (ids []string, logged bool, err error) {
	query := `MATCH (known:RiverheadChange {version: $since})
		OPTIONAL MATCH (later:RiverheadChange) WHERE later.sequence > known.sequence RETURN later.jobs`
	err = s.each(ctx, query, params{"since": since}, func(row []any) error {
		logged = true
		for _, id := range as[[]any](row[0]) {
			ids = append(ids, original(id))
		}
		return nil
	})
	return ids, logged, err
}

func (s *snapshot) Folders(ctx context.Context) (folders []string, err error) {
	err = s.each(ctx, `MATCH (t:Table:Folder) USING SCAN t:Folder RETURN t.name`, nil, func(row []any) error {
		folders = append(folders, original(row[0]))
		return nil
	})
	return folders, err
}

func (s *snapshot) Locations(ctx context.Context) (map[string][]string, error) {
	locations := map[string][]string{}
	query := `MATCH ()-[d:DECLARES]->(t) USING INDEX d:DECLARES(location) WHERE d.location IS NOT NULL RETURN d.location, t.name`
	return locations, s.each(ctx, query, nil, func(row []any) error {
		folder := original(row[0])
		locations[folder] = append(locations[folder], original(row[1]))
		return nil
	})
}
