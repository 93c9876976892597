package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Flink is the record of Flink SQL.
var Flink = &Engine{
	Name:     "flink",
	Spelling: Spelling{SlashComments: true},
	Syntax: Syntax{
		ConvertTypeLast: true, ModelArguments: true, AlterRedefines: true, StatementSets: true, OptionHints: true,
		ResourceCommands: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "expr$", ValuesPrefix: "expr$", LocalCatalog: true,
		InsertsSkipComputed: true, BareFields: true, BuiltinsOutrankTemps: true, PseudoColumns: []string{"pi"},
		DataFrames: true, Embedded: true,
	},
	Naming: Naming{Branches: true},
	Signs: Signs{
		Sure: overwriteSigns + backtickSigns + stringTypeSigns +
			`partitioned by (; 'connector'|'connector.type =;
			'execution.|'table.exec.|'pipeline.|'sql-client.|'table.sql-dialect =; watermark for;
			begin|execute statement set; proctime|descriptor|tumble_start (; create catalog NAME with;
			use catalog NAME; system_time as of NAME . NAME`,
		Usual:      `temporary view`,
		Extensions: strings.Fields(".fql"),
	},
	Functions: builtin.Of("flink"),
}
