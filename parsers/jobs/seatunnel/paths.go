package seatunnel

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A tablePath is what the engine calls a table in passing. Sinks name their tables after it.
type tablePath struct{ database, schema, table string }

// tablePlaceholders are filled for each table that reaches a sink, unless the command line gives them.
var tablePlaceholders = strings.Fields("database_name schema_name table_name schema_full_name table_full_name primary_key unique_key field_names")

// pathOf completes a dataset's name. Of two parts, the first is a schema if the system has those.
func pathOf(d resolve.Dataset) tablePath {
	if graph.KindOf(d.System+":x") == graph.Topic {
		return tablePath{table: d.Name}
	}
	switch parts := strings.Split(d.Name, "."); {
	case len(parts) >= 3:
		return tablePath{parts[0], parts[1], strings.Join(parts[2:], ".")}
	case len(parts) == 2 && engine.NamingOf(d.System).Schemas:
		return tablePath{d.Database, parts[0], parts[1]}
	case len(parts) == 2:
		return tablePath{database: parts[0], table: parts[1]}
	}
	return tablePath{d.Database, d.Schema, d.Name}
}

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

func (p tablePath) String() string { return dotted(p.database, p.schema, p.table) }

func (p tablePath) fill(text string) string {
	return fill(text, map[string]string{
		"database_name": p.database, "schema_name": p.schema, "table_name": p.table,
		"schema_full_name": dotted(p.database, p.schema), "table_full_name": p.String(),
	}, func(name string) bool { return slices.Contains(tablePlaceholders, name) })
}
