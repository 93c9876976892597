package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Doris is the record of Apache Doris.
var Doris = &Engine{
	Name:     "doris",
	Access:   Access{SettableEscapes: true, OpenInformationSchema: true},
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true},
	Syntax: Syntax{
		NamedPartitions: true, IntoVariables: true, ConvertTypeLast: true, OptionalInto: true, ReplaceInserts: true,
		ValueWords: utcWords,
	},
	Meaning: Meaning{System: "doris"},
	Signs: Signs{
		Sure: olapSigns + mySQLSigns + stringTypeSigns + lateralViewSigns +
			`'replication_allocation|'enable_unique_key_merge_on_write|'light_schema_change =;
			using inverted; build immediate|deferred refresh auto|complete; ^ switch NAME;
			create catalog NAME properties`,
	},
	Functions: builtin.Of("doris-starrocks", "doris"),
}
