package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// StarRocks is the record of StarRocks.
var StarRocks = &Engine{
	Name:     "starrocks",
	Access:   Access{SettableEscapes: true, OpenInformationSchema: true},
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true},
	Syntax: Syntax{
		NamedPartitions: true, IntoVariables: true, ConvertTypeLast: true, OptionalInto: true, ReplaceInserts: true,
		ValueWords: utcWords, Arrow: ArrowDoesEither,
	},
	Meaning: Meaning{System: "starrocks", ValuesPrefix: "column_", LateralAliases: true},
	Signs: Signs{
		Sure: olapSigns + mySQLSigns + stringTypeSigns +
			`refresh async; ^ submit task; from files ( STRING;
			'enable_persistent_index|'replicated_storage|'datacache.enable =; ^ set catalog NAME;
			DDL ) primary key (`,
	},
	Functions: builtin.Of("doris-starrocks", "starrocks"),
}
