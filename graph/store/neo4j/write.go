package neo4j

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Writes are fast because the client works out what exists and what must change. The server then only creates nodes
// and joins them by their internal IDs, which hold for the transaction: no MERGE, and no index on columns.
const (
	logChange = `MATCH (s:Riverhead) SET s.version = $version, s.sequence = s.sequence + 1
		CREATE (:RiverheadChange {sequence: s.sequence, version: $version, jobs: $jobs})
		WITH s MATCH (old:RiverheadChange) WHERE old.sequence <= s.sequence - $kept DELETE old`

	removeJobs = `UNWIND $rows AS id MATCH (j:Job {id: id}) USING INDEX j:Job(id)
		FOREACH (s IN [(j)-[:HAS_STEP|HAS_DEAD_END|HAS_TERM]->(s) | s] | DETACH DELETE s) DETACH DELETE j`

	createJobs = `UNWIND $rows AS row CREATE (j:Job) SET j = row[0]
		FOREACH (deadEnd IN row[3] | CREATE (j)-[:HAS_DEAD_END]->(d:DeadEnd) SET d = deadEnd)
		FOREACH (term IN row[4] | CREATE (j)-[:HAS_TERM]->(:RiverheadTerm {term: term})) WITH j, row
		CALL { WITH j, row UNWIND row[1] AS declared MATCH (t) WHERE id(t) = declared[0]
			CREATE (j)-[:DECLARES {location: declared[1]}]->(t) }
		UNWIND row[2] AS step MATCH (target) WHERE id(target) = step[1]
		CREATE (j)-[:HAS_STEP]->(s:Step)-[:WRITES]->(target) SET s = step[0]
		FOREACH (name IN step[3] | MERGE (f:Function {name: name}) CREATE (s)-[:CALLS]->(f))
		WITH s, step UNWIND step[2] AS read MATCH (source) WHERE id(source) = read CREATE (s)-[:READS]->(source)`

	sweepFunctions = `UNWIND $rows AS name MATCH (f:Function {name: name}) WHERE NOT (f)<-[:CALLS]-() DETACH DELETE f`
)

// A statement is a query over $rows.
type statement struct {
	query string
	rows  []any
}

// run runs those of the statements that have rows.
func (s *snapshot) run(ctx context.Context, statements ...statement) error {
	for _, statement := range statements {
		if len(statement.rows) > 0 {
			if err := s.exec(ctx, statement.query, params{"rows": statement.rows}); err != nil {
				return err
			}
		}
	}
	return nil
}

// apply takes an update, and those of its changes that were not sent ahead.
func (s *snapshot) apply(ctx context.Context, update store.Update, changes []store.Change) error {
	if err := s.changePages(ctx, update.Pages); err != nil {
		return err
	}
	if len(changes) > 0 {
		if err := s.changeJobs(ctx, changes); err != nil {
			return err
		}
	}
	ids := make([]string, len(update.Jobs))
	for i, change := range update.Jobs {
		ids[i] = text(change.ID)
	}
	return s.exec(ctx, logChange, params{"version": 1 + rand.Int64N(1<<62), "jobs": ids, "kept": store.LoggedWrites})
}

func (s *snapshot) changeJobs(ctx context.Context, changes []store.Change) error {
	tables := tablesOf(changes)
	if err := tables.find(ctx, s, changes); err != nil {
		return err
	}
	if err := tables.write(ctx, s); err != nil {
		return err
	}
	var oldJobs, oldFunctions, jobs []any
	for _, change := range changes {
		if change.Old != nil {
			oldJobs = append(oldJobs, indexed(change.ID))
			for _, name := range change.Old.Names(store.ByFunction) {
				oldFunctions = append(oldFunctions, indexed(name))
			}
		}
		if change.New != nil {
			jobs = append(jobs, jobRow(change.New, change.Shelf, tables))
		}
	}
	return s.run(ctx, slices.Concat(
		[]statement{{removeJobs, oldJobs}, {createJobs, jobs}, {sweepFunctions, oldFunctions}},
		changeFeeds(changes, tables), tables.sweep())...)
}

func jobRow(record *store.Record, shelf int64, tables tableSet) []any {
	job, id := record.Job, record.Outline.ID
	properties := params{
		"id": indexed(id), "key": jobKey(id), "source": text(job.Source), "name": text(job.Name), "kind": text(job.Kind),
		"file": optional(indexed(job.File)), "dialect": optional(text(job.Dialect)),
		"calls": optionalList(job.Calls), "callCount": optional(len(job.Calls)), "gapCount": optional(len(job.Gaps)),
		"routine": optional(text(job.Routine)), "invokes": optionalList(record.Outline.Names(store.ByInvoked)),
		"outline": record.Outline.Data(), "detail": s2.EncodeSnappy(nil, record.Detail), "shelf": shelf,
	}
	if runs := job.Runs; runs != nil {
		properties["firstSeen"], properties["lastSeen"] = optional(runs.First.UTC()), optional(runs.Last.UTC())
		properties["runs"] = len(runs.IDs)
	}
	declared := make([]any, len(job.Tables))
	for i, t := range job.Tables {
		declared[i] = []any{tables[t.Name].id, optional(indexed(t.Location))}
	}
	steps := make([]any, len(job.Steps))
	for i, step := range job.Steps {
		reads := make([]int64, len(step.Edges))
		for k, edge := range step.Edges {
			reads[k] = tables[edge.From].id
		}
		functions := mapped(step.Functions, indexed)
		slices.Sort(reads)
		slices.Sort(functions)
		steps[i] = []any{
			params{
				"position": i + 1, "kind": text(step.Kind), "file": optional(text(step.File)), "line": step.Line,
				"dialect": optional(text(step.Dialect)), "sql": text(step.SQL),
			},
			tables[step.Target].id, slices.Compact(reads), slices.Compact(functions),
		}
	}
	deadEnds, terms := []any{}, []string{}
	for _, key := range termKeys {
		for _, name := range record.Outline.Names(key) {
			terms = append(terms, termPrefix(key)+indexed(graph.ShortName(name)))
		}
	}
	for _, end := range graph.DeadEndsOf(job.Uses) {
		deadEnds = append(deadEnds, params{
			"table": indexed(end.Table), "shortName": indexed(graph.ShortName(end.Table)), "columns": optionalList(end.Columns),
			"file": optional(text(end.File)), "line": end.Line,
		})
	}
	return []any{properties, declared, steps, deadEnds, terms}
}
