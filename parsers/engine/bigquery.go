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
		ValueWords: []string{"current_datetime"}, DateParts: DatePartsLast, ModelArguments: true, OptionalInto: true,
		NestedTables: true, UnnestGivesValue: true,
	},
	Meaning: Meaning{
		System: "bigquery", UnnamedPrefix: "f", PivotNames: AliasThenValue, RowValues: true,
		PseudoColumns: []string{
			"_table_suffix", "_partitiontime", "_partitiondate", "_file_name", "_change_type", "_change_timestamp",
		},
	},
	Naming:     Naming{Schemas: true},
	Procedural: BigQueryScripting,
	Signs: Signs{
		Sure: backtickSigns + replaceSigns + stringTypeSigns +
			`PROJECT; NAME|as int64|float64|bignumeric;
			safe_cast|safe_divide|generate_date_array|farm_fingerprint|format_date|parse_date|format_timestamp|parse_timestamp|timestamp_diff|datetime_diff|generate_array|generate_uuid|logical_or|to_json_string (;
			select as struct|value; ) with offset; [ offset|safe_offset|ordinal|safe_ordinal (; in unnest (;
			_table_suffix|_partitiontime|_partitiondate;
			options ( description|expiration_timestamp|partition_expiration_days|require_partition_filter|model_type|uri|labels =;
			language js; ^ export data options; any type; group by all; create temp function`,
		Usual:      qualifySigns + `* except (; , unnest (; join unnest (; countif (`,
		Headers:    []string{"#standardSQL", "#standardsql"},
		Extensions: strings.Fields(".bqsql"),
	},
	Functions: builtin.Of("bigquery"),
}
