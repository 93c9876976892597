package main

import (
	"context"
	"fmt"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

// plainCypher is the yardstick: the same model, written in batches and walked level by level, with no parsing and no
// HTTP in between.
type plainCypher struct {
	driver neo4j.DriverWithContext
	*subject
}

func measureCypher(ctx context.Context, url string, s *subject, record recorder) error {
	driver, err := neo4j.NewDriverWithContext(url, neo4j.BasicAuth(neo4jtest.User, neo4jtest.Password, ""))
	if err != nil {
		return err
	}
	defer driver.Close(ctx)
	c := plainCypher{driver, s}

	start := time.Now()
	if err := c.load(ctx); err != nil {
		return err
	}
	record(rowFirstIngest, "%s", duration(time.Since(start)))
	if !wants("api") {
		return nil
	}
	for _, w := range s.walks {
		var answer warehouse.Answer
		timing, err := measure(func() (err error) {
			answer, err = c.walk(ctx, w.Query)
			return err
		}, func() error { return w.compare(answer) })
		if err != nil {
			return err
		}
		record(viaAPI+w.title, "%v", timing)
	}
	return crowd(record, viaAPI, func() func() error {
		return func() error {
			answer, err := c.walk(ctx, s.walks[0].Query)
			if err != nil {
				return err
			}
			return s.walks[0].compare(answer)
		}
	})
}

func (c plainCypher) query(ctx context.Context, cypher string, rows []any) ([]*neo4j.Record, error) {
	session := c.driver.NewSession(ctx, neo4j.SessionConfig{DatabaseName: "neo4j", FetchSize: neo4j.FetchAll})
	defer session.Close(ctx)
	result, err := session.Run(ctx, cypher, map[string]any{"rows": rows})
	return neo4j.CollectWithContext(ctx, result, err)
}

const (
	createTables = `UNWIND $rows AS row
		CREATE (t:Table {name: row.name, comment: row.comment})
		FOREACH (name IN row.columns | CREATE (t)-[:HAS_COLUMN]->(:Column {id: row.name + '.' + name, name: name}))`
	createSteps = `UNWIND $rows AS row
		MATCH (target:Table {name: row.target})
		CREATE (:Job {id: row.id})-[:HAS_STEP]->(s:Step {sql: row.sql})-[:WRITES]->(target)
		WITH s, row UNWIND row.reads AS name
		MATCH (t:Table {name: name}) CREATE (s)-[:READS]->(t)`
	createFeeds = `UNWIND $rows AS row
		MATCH (a:Column {id: row[0]}) MATCH (b:Column {id: row[1]})
		CREATE (a)-[:FEEDS {kind: row[2], expression: row[3]}]->(b)`

	tablesUpstream   = `UNWIND $rows AS near MATCH (:Table {name: near})<-[:WRITES]-()-[:READS]->(t) RETURN near, t.name`
	tablesDownstream = `UNWIND $rows AS near MATCH (:Table {name: near})<-[:READS]-()-[:WRITES]->(t) RETURN near, t.name`
	columnsUpstream  = `UNWIND $rows AS near MATCH (:Column {id: near})<-[:FEEDS]-(c) RETURN near, c.id`
)

// load has it easy: it knows that the database is empty, never merges, and leaves out row edges.
func (c plainCypher) load(ctx context.Context) error {
	for label, key := range map[string]string{"Job": "id", "Table": "name", "Column": "id"} {
		if _, err := c.query(ctx, fmt.Sprintf("CREATE CONSTRAINT FOR (n:%s) REQUIRE n.%s IS UNIQUE", label, key), nil); err != nil {
			return err
		}
	}
	for _, pass := range []struct {
		cypher string
		rowsOf func(*graph.Job) []any
	}{{createTables, tableRows}, {createSteps, stepRows}, {createFeeds, feedRows}} {
		const jobsInBatch = 1000
		var rows []any
		for i := range c.Len() {
			if rows = append(rows, pass.rowsOf(c.Job(i))...); (i+1)%jobsInBatch != 0 && i+1 < c.Len() {
				continue
			}
			if _, err := c.query(ctx, pass.cypher, rows); err != nil {
				return err
			}
			rows = rows[:0]
		}
	}
	return nil
}

func tableRows(job *graph.Job) []any {
	table := job.Tables[0]
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, column.Name)
	}
	return []any{map[string]any{"name": table.Name, "comment": table.Comment, "columns": columns}}
}

func stepRows(job *graph.Job) (rows []any) {
	for _, step := range job.Steps {
		var reads []string
		for _, edge := range step.Edges {
			reads = append(reads, edge.From)
		}
		rows = append(rows, map[string]any{"id": job.ID(), "sql": step.SQL, "target": step.Target, "reads": reads})
	}
	return rows
}

func feedRows(job *graph.Job) (rows []any) {
	for _, step := range job.Steps {
		for _, edge := range step.Edges {
			for _, column := range edge.Columns {
				if column.To != "" {
					rows = append(rows, []string{edge.From + "." + column.From, edge.To + "." + column.To, string(column.Kind), column.Expression})
				}
			}
		}
	}
	return rows
}

func (c plainCypher) walk(ctx context.Context, q query.Query) (warehouse.Answer, error) {
	start, cypher := q.Table, tablesUpstream
	if q.Column != "" {
		start, cypher = q.Table+"."+q.Column, columnsUpstream
	} else if q.Direction == graph.Downstream {
		cypher = tablesDownstream
	}
	answer := warehouse.NewAnswer(start)
	for level, distance := []any{start}, 1; len(level) > 0 && (q.Depth == 0 || distance <= q.Depth); distance++ {
		records, err := c.query(ctx, cypher, level)
		if err != nil {
			return answer, err
		}
		level = nil
		for _, record := range records {
			near, _ := record.Values[0].(string)
			far, _ := record.Values[1].(string)
			if answer.Follow(q.Direction, near, far) {
				level = append(level, far)
			}
		}
	}
	return answer, nil
}
