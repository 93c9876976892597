// Package engine holds one record for each SQL engine. Other packages ask a record how its engine behaves, and never
// which engine it is.
package engine

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// An Engine says how one engine differs from the others.
type Engine struct {
	Name    string
	Aliases []string
	Spelling
	Syntax
	Meaning
	Naming
	Signs Signs
	Access
	Procedural *Procedural // nil where there are neither routines nor scripts
	Functions  *builtin.Set
}

// All lists the engines. Of two that the evidence speaks for equally, the earlier is taken.
// Stores keep Sets, so a new one goes last.
var All = []*Engine{
	Hive, Spark, ODPS, Flink, Trino, MySQL, Postgres, Doris, StarRocks, Oracle, SQLServer,
	Snowflake, BigQuery, Redshift, Databricks, ClickHouse, DuckDB, Teradata, Impala,
}

// Named finds an engine by its name or another that it goes by.
func Named(name string) (*Engine, bool) {
	name = strings.ToLower(name)
	for _, e := range All {
		if e.Name == name || slices.Contains(e.Aliases, name) {
			return e, true
		}
	}
	return nil, false
}

// Names lists the engines.
func Names() []string {
	names := make([]string, len(All))
	for i, e := range All {
		names[i] = e.Name
	}
	return names
}
