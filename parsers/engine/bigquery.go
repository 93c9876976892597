package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// BigQuery is the record of BigQuery's GoogleSQL.
var BigQuery = &Engine{
	Name:    "bigquery",
	Aliases: []string{"googlesql"},
	Spelling: Spelling{
		DoubleQuotedStrings: true, BackslashEscapes: true, RawStrings: true, TripleQuotes: true, HashComments: true,
		Commands: strings.Fields("undrop assert"),
	},
	Syntax: Syntax{
		DottedQuotes: true, DashedNames: true, FromFirst: true, FromAlone: true, TrailingCommas: true,
		ValueWords: []string{"current_datetime"}, DateParts: DatePartsLast, ModelArguments: true,
		OptionalInto: true,
		NestedTables: true, UnnestGivesValue: true,
	},
	Meaning: Meaning{
		System: "bigquery", UnnamedPrefix: "f", PivotNames: AliasThenValue, RowValues: true, BareVariables: true,
		PseudoColumns: []string{
			"_table_suffix", "_partitiontime", "_partitiondate", "_file_name", "_change_type", "_change_timestamp",
		},
	},
	Naming:     Naming{Schemas: true},
	Procedural: BigQueryScripting,
	Functions:  builtin.Of("bigquery"),
}
