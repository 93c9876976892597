package neo4j

import (
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	// A job's column edges all end in a table that it writes, or in one of its columns.
	removeFeeds = `UNWIND $rows AS row MATCH (t) WHERE id(t) = row[0]
		MATCH (t)-[:HAS_COLUMN*0..1]->()<-[f:FEEDS]-() WHERE f.job IN row[1] DELETE f`
	createFeeds = `UNWIND $rows AS row WITH row[0] AS job, row[1] AS kind, row[2] AS pairs
		UNWIND range(0, size(pairs) - 1, 2) AS i MATCH (a) WHERE id(a) = pairs[i] MATCH (b) WHERE id(b) = pairs[i + 1]
		CREATE (a)-[:FEEDS {kind: kind, job: job}]->(b)`
)

// jobKey marks a job's FEEDS. Unlike its ID, it fits in the relationship's one property record.
func jobKey(id string) int64 { return int64(xxhash.Sum64String(id)) }

// changeFeeds replaces the FEEDS of the jobs whose column edges differ. A new run, or most edits, leave them the same.
func changeFeeds(changes []store.Change, tables tableSet) []statement {
	var removed, created []any
	writers := map[*table][]int64{}
	for _, change := range changes {
		var before, after feeds
		if change.Old != nil {
			before = feedsOf(change.Old.Job(), tables)
		}
		if change.New != nil {
			after = feedsOf(change.New.Job, tables)
		}
		if maps.EqualFunc(before, after, slices.Equal) {
			continue
		}
		key := jobKey(change.ID)
		if len(before) > 0 {
			for _, name := range change.Old.Names(store.ByWrite) {
				writers[tables[name]] = append(writers[tables[name]], key)
			}
		}
		for kind, pairs := range after {
			ends := make([]int64, 0, 2*len(pairs))
			for _, pair := range pairs {
				ends = append(ends, pair[0], pair[1])
			}
			created = append(created, []any{key, text(string(kind)), ends})
		}
	}
	for t, keys := range writers {
		if t.exists { // unless someone deleted it by hand
			removed = append(removed, []any{t.id, keys})
		}
	}
	return []statement{{removeFeeds, removed}, {createFeeds, created}}
}

// feeds are the distinct pairs of nodes that a job joins, sorted. A row edge ends in the table itself.
type feeds map[graph.Kind][][2]int64

func feedsOf(job *graph.Job, tables tableSet) feeds {
	pairs := feeds{}
	for _, step := range job.Steps {
		target := tables[step.Target]
		for _, edge := range step.Edges {
			source := tables[edge.From]
			for _, c := range edge.Columns {
				to := target.id
				if c.To != "" {
					to = target.columns[c.To].id
				}
				pairs[c.Kind] = append(pairs[c.Kind], [2]int64{source.columns[c.From].id, to})
			}
		}
	}
	for kind, list := range pairs {
		slices.SortFunc(list, func(a, b [2]int64) int { return slices.Compare(a[:], b[:]) })
		pairs[kind] = slices.Compact(list)
	}
	return pairs
}
