package neo4j_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func emptyDatabase(t testing.TB) storetest.Database { return databaseAt(t, neo4jtest.Empty(t)) }

func databaseAt(t testing.TB, url string) storetest.Database {
	return storetest.Database{
		Open: func() (store.Store, error) { return neo4j.Open(t.Context(), url, neo4jtest.User, neo4jtest.Password) },
		Inspect: func(t testing.TB, jobs []*graph.Job) {
			if diff := cmp.Diff(nativeModel(jobs), cypher(t, url, everyFact, nil)); diff != "" {
				t.Fatalf("the native model (-want +got):\n%s", diff)
			}
		},
		Rounds: 25,
	}
}

func TestConformance(t *testing.T) { storetest.Run(t, emptyDatabase) }

func BenchmarkStore(b *testing.B) { storetest.Benchmark(b, emptyDatabase(b)) }

var cypher = neo4jtest.Lines

const everyFact = `
	MATCH (j:Job) RETURN ['job', j.id] AS fact UNION ALL
	MATCH (s:Step) OPTIONAL MATCH (j:Job)-[:HAS_STEP]->(s)-[r]->(n) RETURN [j.id, s.position, s.sql, type(r), n.name] AS fact UNION ALL
	MATCH (j:Job)-[:DECLARES]->(t:Table) RETURN [j.id, 'DECLARES', t.name] AS fact UNION ALL
	MATCH (d:DeadEnd) OPTIONAL MATCH (j:Job)-[:HAS_DEAD_END]->(d) RETURN [j.id, d.line, d.table, coalesce(d.columns, [])] AS fact UNION ALL
	MATCH (f:Function) RETURN ['function', f.name] AS fact UNION ALL
	MATCH (t:Table) RETURN ['table', t.name, t.kind, coalesce(t.comment, ''), coalesce(t.location, ''), coalesce(t.hosts, [])] AS fact UNION ALL
	MATCH (c:Column) OPTIONAL MATCH (t:Table)-[:HAS_COLUMN]->(c)
	RETURN ['column', t.name, c.name, coalesce(c.position, 0), coalesce(c.type, ''), coalesce(c.comment, ''), coalesce(c.partition, false)] AS fact UNION ALL
	MATCH (t)-[:HAS_COLUMN]->(a:Column)-[f:FEEDS]->(b) OPTIONAL MATCH (u)-[:HAS_COLUMN]->(b) OPTIONAL MATCH (j:Job {key: f.job})
	RETURN [j.id, t.name, a.name, f.kind, coalesce(u.name, b.name), CASE WHEN b:Column THEN b.name ELSE '' END] AS fact`

// nativeModel gives what everyFact must find.
func nativeModel(jobs []*graph.Job) (lines []string) {
	fact := func(parts ...any) { lines = append(lines, "["+strings.TrimSuffix(fmt.Sprintln(parts...), "\n")+"]") }
	declarations, columns := map[string][]graph.Table{}, map[[2]string]bool{}
	mention := func(table string, declared ...graph.Table) {
		declarations[table] = append(declarations[table], declared...)
	}
	for _, job := range jobs {
		fact("job", job.ID())
		for _, table := range job.Tables {
			mention(table.Name, table)
			fact(job.ID(), "DECLARES", table.Name)
		}
		for _, end := range graph.DeadEndsOf(job.Uses) {
			fact(job.ID(), end.Line, end.Table, end.Columns)
		}
		for i, step := range job.Steps {
			mention(step.Target)
			fact(job.ID(), i+1, step.SQL, "WRITES", step.Target)
			for _, function := range step.Functions {
				fact("function", function)
				fact(job.ID(), i+1, step.SQL, "CALLS", function)
			}
			for _, edge := range step.Edges {
				mention(edge.From)
				fact(job.ID(), i+1, step.SQL, "READS", edge.From)
				for _, c := range edge.Columns {
					columns[[2]string{edge.From, c.From}], columns[[2]string{edge.To, c.To}] = true, true
					fact(job.ID(), edge.From, c.From, c.Kind, edge.To, c.To)
				}
			}
		}
	}
	for name, declared := range declarations {
		table := graph.Reconcile(append(declared, graph.Table{Name: name}))
		fact("table", name, table.Kind, table.Comment, table.Location, table.Hosts)
		for i, c := range table.Columns {
			delete(columns, [2]string{name, c.Name})
			fact("column", name, c.Name, i+1, c.Type, c.Comment, c.Partition)
		}
	}
	for column := range columns {
		if column[1] != "" {
			fact("column", column[0], column[1], 0, "", "", false)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
