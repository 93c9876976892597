package dbt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// snapshotColumns are those that dbt adds to a snapshot's query.
const snapshotColumns = "NULL AS dbt_scd_id, NULL AS dbt_updated_at, NULL AS dbt_valid_from, NULL AS dbt_valid_to"

func (n *node) isEphemeral() bool { return n.Config.Materialized == "ephemeral" }

// dataset gives a node's table, named as compiled SQL names it.
func (p *project) dataset(n *node) resolve.Dataset {
	parts := []string{n.Database, n.Schema, cmp.Or(n.Identifier, n.Alias, n.Name)}
	switch p.engine.Dialect {
	case "mysql", "doris", "starrocks", "hive", "oracle":
		parts = parts[1:] // their adapters repeat the schema as the database, or leave it out
	}
	quote := "`"
	if slices.Contains([]string{"postgres", "trino", "oracle", "sqlserver"}, p.engine.Dialect) {
		quote = `"`
	}
	var quoted []string
	for _, part := range parts {
		if part != "" {
			quoted = append(quoted, quote+strings.ReplaceAll(part, quote, quote+quote)+quote)
		}
	}
	return resolve.Dataset{Connection: resolve.Connection{System: p.engine.System}, Name: strings.Join(quoted, "."), Dialect: p.engine.Dialect}
}

// account gives a node's compiled SQL as the statement that builds it, with its dependencies to fall back on.
func (p *project) account(id string, n *node) account.Account {
	table := p.dataset(n)
	told := account.Account{Origin: resolve.Origin{File: cmp.Or(n.File, p.path), Line: 1}}
	write := account.Write{Kind: "dbt_" + n.Type, To: table, Reads: p.parents(n, map[*node]bool{n: true})}
	code := strings.TrimRight(cmp.Or(n.Code, n.OldCode), "; \t\r\n")
	switch {
	case n.Type == "seed":
		file := resolve.Dataset{Path: "file:" + path.Join("/", strings.ReplaceAll(n.File, `\`, "/"))}
		write.Reads = []resolve.Dataset{file}
		for _, column := range p.columns[id] {
			write.AddColumn(account.Column{Name: column.Name, Sources: []account.Source{{Dataset: file, Column: column.Name, Kind: graph.Identity}}})
		}
		told.Shapes = []account.Shape{{Dataset: table, Columns: p.columns[id]}}
	case n.Language == "python":
		told.Why = "the model is written in Python, so its dependencies stand in"
	case code == "":
		told.Why = "the manifest has no compiled SQL for it, so its dependencies stand in: run `dbt compile`"
	default:
		told.Why = "its dependencies stand in"
		create := "CREATE TABLE "
		if strings.HasSuffix(n.Config.Materialized, "view") {
			create = "CREATE VIEW "
		}
		if n.Type == "snapshot" {
			code = "SELECT *, " + snapshotColumns + " FROM (" + code + "\n) snapshot_query"
		}
		// On the SQL's own first line, so that lines keep their numbers.
		told.Script = resolve.Script{Origin: told.Origin, Connection: table.Connection, Dialect: p.engine.Dialect, Text: create + table.Name + " AS " + code}
	}
	told.Writes = []account.Write{write}
	return told
}

// parents gives the tables that a node depends on, through ephemeral models.
func (p *project) parents(n *node, seen map[*node]bool) []resolve.Dataset {
	var tables []resolve.Dataset
	for _, id := range n.DependsOn.Nodes {
		parent := p.nodes[id]
		if parent == nil || seen[parent] {
			continue
		}
		if seen[parent] = true; parent.isEphemeral() {
			tables = append(tables, p.parents(parent, seen)...)
		} else {
			tables = append(tables, p.dataset(parent))
		}
	}
	return tables
}
