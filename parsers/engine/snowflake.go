package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Snowflake is the record of Snowflake.
var Snowflake = &Engine{
	Name: "snowflake",
	Spelling: Spelling{
		BackslashEscapes: true, DollarQuotes: true, SlashComments: true,
		Commands:    strings.Fields("undrop ls rm"),
		ClauseWords: strings.Fields("match_condition"),
	},
	Syntax: Syntax{
		EmptySchemas: true, IdentifierClause: true, Stages: true, TrailingCommas: true, DateParts: DatePartsFirst,
		ColonPaths: true, Sequences: true, OneAlteration: true,
		PositionalColumns: true,
	},
	Meaning: Meaning{
		System: "snowflake", ValuesPrefix: "column", ValuesFirst: 1, RenameLeavesSchema: true,
		InsertsSkipComputed: true, AlwaysRecursive: true, LateralAliases: true,
		PseudoColumns: []string{
			"level", "metadata$action", "metadata$isupdate", "metadata$row_id", "metadata$filename",
			"metadata$file_row_number", "metadata$file_content_key", "metadata$file_last_modified",
			"metadata$start_scan_time",
		},
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "public", OwnSchema: OwnSchemaOnly, QuotedCase: MixedCaseKept},
	Procedural: SnowflakeScripting,
	Functions:  builtin.Of("snowflake"),
}
