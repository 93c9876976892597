package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Spark is the record of Spark SQL.
var Spark = &Engine{
	Name:    "spark",
	Aliases: []string{"sparksql", "spark-sql"},
	Access:  Access{CaselessNames: true},
	Spelling: Spelling{
		DoubleQuotedStrings: true, BackslashEscapes: true, RawStrings: true, NestedComments: true,
		Commands: strings.Fields("reorg convert generate"),
	},
	Syntax: Syntax{
		FromFirst: true, MapReduce: true, RegexColumns: true, AliasedRows: true, StringTables: true, PathTables: true,
		TableProperties: true, BareIntervals: true, ArrayIsAName: true, OneAlteration: true, LineSettings: true,
		ResourceCommands: true, FromAlone: true, IdentifierClause: true, AtVersions: true, PivotTakesAll: true,
		StreamReads: true, ColonPaths: true, ChangeType: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", ValuesPrefix: "col", ValuesFirst: 1, CastKeepsName: true, ElementIsCol: true,
		PivotNames: ValueAlone, PartitionsLast: true, LateralAliases: true, PseudoColumns: hivePseudoColumns,
		DataFrames: true, Embedded: true,
	},
	Naming:     Naming{Branches: true},
	Procedural: SparkScripting,
	Signs: Signs{
		Sure: hiveSigns + backtickSigns + stringTypeSigns +
			`DDL using parquet|orc|delta|iceberg|hudi|csv|json|jdbc|hive|paimon|avro;
			^ cache|uncache table|lazy; ^ set spark . sql; ^ refresh table; version as of; zorder by;
			parquet|delta|json|csv . QUOTED; create global temp|temporary view; when matched then update set *;
			when not matched then insert *; use catalog NAME; group by all;
			^ use schema|database NAME; identifier ( STRING|:`,
		Usual:      `temp|temporary view`,
		Extensions: strings.Fields(".sparksql"),
	},
	Functions: builtin.Of("spark"),
}
