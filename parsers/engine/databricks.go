package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Databricks is the record of Databricks SQL, with Lakeflow's pipelines.
var Databricks = &Engine{
	Name: "databricks",
	Spelling: Spelling{
		DoubleQuotedStrings: true, BackslashEscapes: true, RawStrings: true, NestedComments: true, DollarQuotes: true,
		Commands: strings.Fields("undrop reorg convert generate"),
	},
	Syntax: Syntax{
		FromFirst: true, MapReduce: true, RegexColumns: true, AliasedRows: true, StringTables: true, PathTables: true,
		TableProperties: true, BareIntervals: true, ArrayIsAName: true, OneAlteration: true, LineSettings: true,
		ResourceCommands: true, FromAlone: true, IdentifierClause: true, AtVersions: true, PivotTakesAll: true,
		StreamReads: true, ColonPaths: true, ChangeType: true, SetVar: true, RoutineBodies: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", ValuesPrefix: "col", ValuesFirst: 1, CastKeepsName: true, ElementIsCol: true,
		PivotNames: ValueAlone, LateralAliases: true, BareVariables: true, PseudoColumns: hivePseudoColumns,
	},
	Naming:     Naming{Branches: true},
	Procedural: SparkScripting,
	Functions:  builtin.Of("spark", "databricks"),
}
