package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

// These use only the documented model. Each row is a list, to be compared as text.
const (
	// Going level by level is what keeps a traversal from trying every path through the diamonds.
	levels      = `WITH reduce(levels = [[first]], _ IN range(1, 40) | levels + [COLLECT { UNWIND levels[-1] AS near MATCH (near)`
	farEnds     = ` AND none(level IN levels WHERE far IN level) RETURN DISTINCT far }]) AS levels UNWIND range(1, 40) AS distance UNWIND levels[distance] AS n `
	firstTable  = `MATCH (first:Table {name: $table}) ` + levels
	otherTables = `(far) WHERE far:Table` + farEnds + `RETURN [n.name, n.kind, distance]`
	tablesAbove = firstTable + `<-[:WRITES]-()-[:READS]->` + otherTables
	tablesBelow = firstTable + `<-[:READS]-()-[:WRITES]->` + otherTables

	firstColumn  = `MATCH (:Table {name: $table})-[:HAS_COLUMN]->(first {name: $column}) ` + levels
	otherColumns = `(far:Column) WHERE f.kind IN ['identity', 'transformation', 'aggregation', 'conditional']` + farEnds +
		`MATCH (t)-[:HAS_COLUMN]->(n) RETURN [t.name, n.name, distance]`
	columnsAbove = firstColumn + `<-[f:FEEDS]-` + otherColumns
	columnsBelow = firstColumn + `-[f:FEEDS]->` + otherColumns

	edgesInto = `MATCH (s)-[:HAS_COLUMN]->(a)-[f:FEEDS]->(b)<-[:HAS_COLUMN*0..1]-(:Table {name: $table})
		RETURN DISTINCT [s.name, a.name, f.kind, CASE WHEN b:Column THEN b.name ELSE '' END]`
	writersOf = `MATCH (j)-[:HAS_STEP]->(s)-[:WRITES]->(:Table {name: $table}) RETURN [j.id, s.line]`
	readersOf = `MATCH (j)-[:HAS_STEP]->(s)-[:READS]->(:Table {name: $table}) RETURN [j.id, s.line]`
	degreesOf = `MATCH (t:Table {name: $table}) RETURN [
		COUNT { MATCH (t)<-[:WRITES]-()-[:READS]->(u) WHERE u <> t RETURN DISTINCT u },
		COUNT { MATCH (t)<-[:READS]-()-[:WRITES]->(u) WHERE u <> t RETURN DISTINCT u }]`

	someColumns = `MATCH (:Table {name: $table})-[:HAS_COLUMN]->(c) WHERE EXISTS { (c)-[:FEEDS]-() } RETURN c.name ORDER BY c.name DESC LIMIT 2`

	// A star stands for columns that nobody has named, which a traversal carries through it and a pattern cannot.
	starredTables = `MATCH (t)-[:HAS_COLUMN]->(:Column {name: '*'}) RETURN t.name`
)

// A comparison holds plain Cypher to the API.
type comparison struct {
	*served
	store      string
	parameters map[string]any
}

func (c comparison) cypher(query string) []string {
	return neo4jtest.Lines(c.t, c.store, query, c.parameters)
}

func (c comparison) same(query string, fromAPI []string) {
	c.t.Helper()
	slices.Sort(fromAPI)
	if diff := cmp.Diff(c.cypher(query), slices.Compact(fromAPI), cmpopts.EquateEmpty()); diff != "" {
		c.t.Errorf("%s with %v (-Cypher +API):\n%s", query, c.parameters, diff)
	}
}

func (c comparison) walk(direction, rest string) (lineage query.Lineage) {
	_, body := c.get(fmt.Sprintf("/api/v1/%s?table=%s&%s", direction, url.QueryEscape(fmt.Sprint(c.parameters["table"])), rest))
	if err := json.Unmarshal([]byte(body), &lineage); err != nil || len(lineage.Tables) == 0 {
		c.t.Fatalf("%s of %v gives %s", direction, c.parameters, body)
	}
	return lineage
}

func (c comparison) listed(path, items string) (lines []string) {
	_, body := c.get("/api/v1/" + path)
	for _, item := range gjson.Get(body, items).Array() {
		lines = append(lines, fmt.Sprint(item.Value()))
	}
	return lines
}

func line(parts ...any) string { return fmt.Sprintf("%v", parts) }

func TestCypherGivesTheAnswersOfTheAPI(t *testing.T) {
	store, generated := neo4jtest.Empty(t), filepath.Join(t.TempDir(), "generated")
	must(warehouse.New(120, 1).Write(generated))(t)
	outputOf(t, store, "ingest", examples+"/warehouse", generated)
	c := comparison{serveOn(t, store, "--cache", "0"), store, nil}

	c.same(`MATCH (j:Job) RETURN j.id`, c.listed("jobs", "jobs.#.id"))
	c.same(`MATCH (t:Table) WHERE t.name CONTAINS 'trip' RETURN t.name`, c.listed("search?q=trip&kind=table&limit=1000", `results.#(name%"*trip*")#.name`))
	for _, function := range c.cypher(`MATCH (f:Function) RETURN f.name`) {
		c.parameters = map[string]any{"name": function}
		c.same(`MATCH (j)-[:HAS_STEP]->()-[:CALLS]->(:Function {name: $name}) RETURN DISTINCT j.id`, c.listed("jobs?function="+function, "jobs.#.id"))
	}
	columns, starred := 0, c.cypher(starredTables)
	for i, table := range c.cypher(`MATCH (t:Table) RETURN t.name`) {
		if i%6 != 0 {
			continue
		}
		c.parameters = map[string]any{"table": table}
		c.compareTable(table)
		for _, column := range c.cypher(someColumns) {
			c.parameters["column"] = column
			columns += c.compareColumn(column, starred)
		}
	}
	if columns < 40 {
		t.Errorf("only %d traversals of columns were compared", columns)
	}
}

func (c comparison) compareTable(table string) {
	for direction, query := range map[string]string{"upstream": tablesAbove, "downstream": tablesBelow} {
		var lines []string
		for _, n := range c.walk(direction, "").Tables[1:] {
			lines = append(lines, line(n.Name, n.Kind, n.Distance))
		}
		c.same(query, lines)
	}
	var edges []string
	near := c.walk("upstream", "depth=1&columns=true")
	for _, link := range near.Edges {
		for _, edge := range link.Columns {
			edges = append(edges, line(link.From, edge.From, edge.Kind, edge.To))
		}
	}
	c.same(edgesInto, edges)
	c.same(degreesOf, []string{line(near.Tables[0].Upstream, near.Tables[0].Downstream)})
	c.same(writersOf, c.listed("table?name="+url.QueryEscape(table), "writers.#.[job,line]"))
	c.same(readersOf, c.listed("table?name="+url.QueryEscape(table), "readers.#.[job,line]"))
}

func (c comparison) compareColumn(column string, starred []string) (compared int) {
	for direction, query := range map[string]string{"upstream": columnsAbove, "downstream": columnsBelow} {
		var lines []string
		meetsStar := false
		for _, n := range c.walk(direction, "column="+url.QueryEscape(column)).Tables {
			meetsStar = meetsStar || slices.Contains(starred, n.Name)
			for _, reached := range n.Columns {
				if reached.Distance > 0 {
					lines = append(lines, line(n.Name, reached.Name, reached.Distance))
				}
			}
		}
		if !meetsStar {
			compared++
			c.same(query, lines)
		}
	}
	return compared
}
