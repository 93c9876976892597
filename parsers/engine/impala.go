package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Impala is the record of Apache Impala.
var Impala = &Engine{
	Name:     "impala",
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true},
	Syntax: Syntax{
		AliasedRows: true, ArrayIsAName: true, OneAlteration: true, LineSettings: true, QueryNeedsAs: true,
		NestedTables: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "_c", ValuesPrefix: "_c", PartitionsLast: true,
		RenameLeavesSchema: true, PseudoColumns: hivePseudoColumns,
		ElementColumns: []string{"item", "pos", "key", "value"},
	},
	Functions: builtin.Of("hive", "impala"),
}
