package neo4jtest

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// Load creates the nodes and relationships that a dump in JSON lists.
func Load(t testing.TB, url string, dump []byte) {
	t.Helper()
	var content struct{ Nodes, Relationships []map[string]any }
	decoder := json.NewDecoder(bytes.NewReader(dump))
	decoder.UseNumber()
	err := decoder.Decode(&content)
	for _, item := range slices.Concat(content.Nodes, content.Relationships) {
		err = errors.Join(err, restoreTypes(item))
	}
	if err != nil {
		t.Fatal(err)
	}
	// Only the newest servers take a label or a type as a parameter.
	for _, node := range content.Nodes {
		node["labels"] = strings.ReplaceAll(strings.Trim(fmt.Sprint(node["labels"]), "[]"), " ", ":")
	}
	ids := map[any]any{}
	for labels, rows := range groupedBy(content.Nodes, "labels") {
		for _, record := range query(t, url, `UNWIND $rows AS row CREATE (n:`+labels+`) SET n = row.properties RETURN row.id, id(n)`, rows) {
			ids[record.Values[0]] = record.Values[1]
		}
	}
	for _, r := range content.Relationships {
		r["from"], r["to"] = ids[r["from"]], ids[r["to"]]
	}
	for kind, rows := range groupedBy(content.Relationships, "type") {
		query(t, url, `UNWIND $rows AS row MATCH (a) WHERE id(a) = row.from MATCH (b) WHERE id(b) = row.to
			CREATE (a)-[r:`+kind+`]->(b) SET r = row.properties`, rows)
	}
}

func groupedBy(rows []map[string]any, key string) map[string][]any {
	groups := map[string][]any{}
	for _, row := range rows {
		groups[fmt.Sprint(row[key])] = append(groups[fmt.Sprint(row[key])], row)
	}
	return groups
}

func restoreTypes(item map[string]any) (err error) {
	for key, value := range item {
		switch typed := value.(type) {
		case map[string]any:
			err = restoreTypes(typed)
		case json.Number:
			item[key], err = typed.Int64()
		case string:
			if key == "outline" || key == "detail" || key == "data" {
				item[key], err = base64.StdEncoding.DecodeString(typed)
			} else if key == "ingested" || strings.HasSuffix(key, "Seen") {
				item[key], err = time.Parse(time.RFC3339Nano, typed)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Texts gives every property of every node, run together.
func Texts(t testing.TB, url string) string {
	t.Helper()
	var all strings.Builder
	for _, record := range query(t, url, `MATCH (n) RETURN properties(n)`, nil) {
		fmt.Fprintf(&all, "%s\n", record.Values[0])
	}
	return all.String()
}

// Lines runs a query as a user would, and gives the first value of each row as text, sorted.
func Lines(t testing.TB, url, cypher string, parameters map[string]any) (lines []string) {
	t.Helper()
	for _, record := range queryWith(t, url, cypher, parameters) {
		lines = append(lines, fmt.Sprint(record.Values[0]))
	}
	slices.Sort(lines)
	return lines
}

func query(t testing.TB, url, cypher string, rows []any) []*driver.Record {
	t.Helper()
	return queryWith(t, url, cypher, map[string]any{"rows": rows})
}

func queryWith(t testing.TB, url, cypher string, parameters map[string]any) (records []*driver.Record) {
	t.Helper()
	err := withDriver(url, func(ctx context.Context, db driver.DriverWithContext) error {
		result, err := driver.ExecuteQuery(ctx, db, cypher, parameters, driver.EagerResultTransformer)
		if err == nil {
			records = result.Records
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return records
}
