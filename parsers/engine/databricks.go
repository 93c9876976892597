package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Databricks is the record of Databricks SQL, with Lakeflow's pipelines.
var Databricks = &Engine{
	Name:   "databricks",
	Access: Access{CaselessNames: true},
	Spelling: Spelling{
		DoubleQuotedStrings: true, BackslashEscapes: true, RawStrings: true, NestedComments: true, DollarQuotes: true,
		Commands: strings.Fields("undrop reorg convert generate"),
	},
	Syntax: Syntax{
		FromFirst: true, MapReduce: true, RegexColumns: true, AliasedRows: true, StringTables: true, PathTables: true,
		TableProperties: true, BareIntervals: true, ArrayIsAName: true, OneAlteration: true, LineSettings: true,
		ResourceCommands: true, FromAlone: true, IdentifierClause: true, AtVersions: true, PivotTakesAll: true,
		StreamReads: true, ColonPaths: true, ChangeType: true, LiveSchema: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", ValuesPrefix: "col", ValuesFirst: 1, CastKeepsName: true, ElementIsCol: true,
		PivotNames: ValueAlone, LateralAliases: true, PseudoColumns: hivePseudoColumns, ReusesAliases: true,
		OwnCatalogs: true,
	},
	Naming:     Naming{Branches: true},
	Procedural: SparkScripting,
	Signs: Signs{
		Sure: hiveSigns + backtickSigns + stringTypeSigns + castSigns + replaceSigns +
			`DDL using parquet|orc|delta|iceberg|hudi|csv|json|jdbc|hive|paimon|avro;
			^ cache|uncache table|lazy; ^ set spark . sql; ^ refresh table; version as of; zorder by;
			parquet|delta|json|csv . QUOTED; create global temp|temporary view; when matched then update set *;
			when not matched then insert *; use catalog NAME; create or refresh; streaming|live table;
			from|join stream (; from|join live .; apply changes into; auto cdc; cloud_files|read_files (;
			fileformat =; deep|shallow clone; on violation; create widget|volume; '/volumes/; 'dbfs:;
			^ set spark . databricks; ^ use schema|database NAME; NAME : NAME ::; group by all; ^ copy into;
			identifier ( STRING|:`,
		Usual:   qualifySigns + `temp|temporary view`,
		Headers: []string{"-- Databricks notebook source"},
	},
	Functions: builtin.Of("spark", "databricks"),
}
