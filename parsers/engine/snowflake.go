package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Snowflake is the record of Snowflake.
var Snowflake = &Engine{
	Name: "snowflake",
	Spelling: Spelling{
		BackslashEscapes: true, DollarQuotes: true, SlashComments: true, Commands: strings.Fields("undrop ls rm"),
		ClauseWords:   strings.Fields("match_condition"),
		VariableMarks: []string{"&", "<%"},
	},
	Syntax: Syntax{
		EmptySchemas: true, IdentifierClause: true, Stages: true, TrailingCommas: true, DateParts: DatePartsFirst,
		ColonPaths: true, Sequences: true, OneAlteration: true, PositionalColumns: true,
	},
	Meaning: Meaning{
		System: "snowflake", ValuesPrefix: "column", ValuesFirst: 1, RenameLeavesSchema: true,
		InsertsSkipComputed: true, AlwaysRecursive: true, LateralAliases: true, ReusesAliases: true, DataFrames: true,
		PseudoColumns: []string{
			"level", "metadata$action", "metadata$isupdate", "metadata$row_id", "metadata$filename",
			"metadata$file_row_number", "metadata$file_content_key", "metadata$file_last_modified",
			"metadata$start_scan_time",
		},
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "public", OwnSchema: OwnSchemaOnly, QuotedCase: MixedCaseKept},
	Procedural: SnowflakeScripting,
	Signs: Signs{
		Sure: quotedNameSigns + castSigns + replaceSigns + stringTypeSigns +
			`insert overwrite into; ^ use warehouse|role NAME|DOUBLE; ^ use schema|database NAME;
			^ create|alter warehouse; create|replace stage|pipe|task|stream|warehouse NAME;
			create|replace file format; transient|dynamic table; secure view; lateral flatten (;
			table ( flatten|generator|result_scan; DDL NAME timestamp_ntz|timestamp_ltz|timestamp_tz|variant;
			:: variant|timestamp_ntz|timestamp_ltz|number;
			file_format =; target_lag|warehouse|data_retention_time_in_days =; ^ copy into; copy grants;
			object_construct|zeroifnull|div0|try_to_number|array_construct|system$stream_has_data (;
			language javascript|sql as $$; execute as caller|owner as; NAME : NAME ::; group by all;
			identifier ( STRING|:; ^ let NAME`,
		Usual:      qualifySigns + datePartSigns + `:: string; iff (; ^ use schema; ^ use database; NAME number (`,
		Extensions: strings.Fields(".snowsql"),
	},
	Functions: builtin.Of("snowflake"),
}
