package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// ClickHouse is the record of ClickHouse.
var ClickHouse = &Engine{
	Name: "clickhouse",
	Spelling: Spelling{
		BackslashEscapes: true, DollarQuotes: true, HashComments: true, SlashComments: true, NestedComments: true,
		Commands:    strings.Fields("attach detach system exchange exists undrop watch"),
		ClauseWords: strings.Fields("settings format final array global any all paste"),
		Synonyms:    map[string]string{"prewhere": "where"},
	},
	Syntax: Syntax{
		FromFirst: true, TrailingCommas: true, DateParts: DatePartsFirst, FileTables: true, NamedExpressions: true,
		ColumnsFunction: true, Ternary: true, ParametricCalls: true, TypedParameters: true, TablesAfterIn: true,
	},
	Meaning: Meaning{
		System: "clickhouse", DefaultDatabase: "default", ValuesPrefix: "c", ValuesFirst: 1, RenameLeavesSchema: true,
		InsertsSkipComputed: true, LateralAliases: true,
		PseudoColumns: []string{
			"_part", "_part_index", "_part_offset", "_partition_id", "_partition_value", "_sample_factor", "_shard_num",
			"_table", "_database", "_path", "_file", "_size", "_time", "_topic", "_key", "_offset", "_partition",
			"_timestamp", "_timestamp_ms", "_error", "_raw_message", "_row_exists", "_block_number",
		},
	},
	Procedural: ViewAliases,
	Signs: Signs{
		Sure: backtickSigns + quotedNameSigns + stringTypeSigns + castSigns + replaceSigns +
			`engine = *mergetree; engine *mergetree;
			engine = memory|archive; engine = distributed|kafka|buffer|null|log|tinylog|s3|atomic|replicated|url;
			NAME|( uint8|uint16|uint32|uint64|uint256|int32|float32|datetime64|fixedstring;
			lowcardinality|nullable|aggregatefunction|codec (; on cluster STRING|NAME; array join; prewhere NAME;
			todate|todatetime|toyyyymm|tostartofday|tostartofhour|tostartofmonth|touint32|touint64|arrayjoin|arraymap|grouparray|multiif|uniqexact|dictget|argmax|sumif|tostring (;
			create dictionary; ^ system reload|flush|stop|start|sync;
			format jsoneachrow|tabseparated|csvwithnames|vertical|pretty; materialized view NAME to;
			materialized view NAME . NAME to`,
		Usual: `countif (; count ( )`,
	},
	Functions: builtin.Of("clickhouse").Combining(),
}
